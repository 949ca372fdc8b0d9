"""Whether the response is what its family needs: two classes, counts, or successes."""

from typing import Literal

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.config.terms import Term
from pipeline.data.table import Table
from pipeline.errors import DataError
from pipeline.formatting import listed, number


def event_of(response: Term, table: Table) -> str | None:
    """Of a response in two words, the one whose chance is modelled."""
    cells = table.frame.get(response.name) if response.function == "column" else None
    return (
        str(cells.cat.categories[-1]) if cells is not None and cells.dtype == "category" else None
    )


def read_response(response: Term, pool: Sample) -> None:
    """Two words become 0 and 1. The reference comes first, so their codes already are that."""
    classes = pool.levels.pop(response, ())
    shown = listed([f"`{name}`" for name in classes], 4)
    if len(classes) == 1:
        raise DataError(
            f"`{response.text}` is {shown} in every row, so there is nothing to explain"
        )
    if len(classes) > 2:
        raise DataError(
            f"`{response.text}` has {len(classes):,} classes ({shown}), and a response may have "
            "only two; keep two with `where`, or make a yes-or-no with `compute`"
        )


def check_response(spec: ModelSpec, pool: Sample) -> None:
    if spec.trials != (pool.config.trials and Term("column", name=pool.config.trials)):
        raise DataError("every model must have the same `trials`; set it at the top level alone")
    if spec.family == "normal":
        return
    y, family = pool.value(spec.response), f"`family: {spec.family}`"

    def refuse(wrong: np.ndarray, problem: str) -> None:
        refuse_rows(wrong, spec.response, pool, problem)

    refuse(y < 0, f"it cannot be negative under {family}; correct it, or use `family: normal`")
    if spec.trials:
        refuse_rows(pool.value(spec.trials) % 1 > 0, spec.trials, pool, "`trials` must be whole")
        refuse(y > pool.value(spec.trials), f"it cannot be more than `{spec.trials.text}`")
    elif spec.family == "binomial":
        refuse(y > 1, f"{family} needs 0 or 1; for a count of successes, name the `trials`")
    if spec.trials or spec.family == "negative_binomial":
        mend = "give the number of successes" if spec.trials else "use `family: poisson`"
        refuse(y % 1 > 0, f"it must be a whole number; {mend}")
    if spec.exposure:
        nothing = pool.value(spec.exposure) == 0
        refuse(
            nothing & (y > 0), f"`{spec.exposure.text}`, its exposure, is 0; correct one of them"
        )


def refuse_rows(wrong: np.ndarray, term: Term, pool: Sample, problem: str) -> None:
    if len(at := np.flatnonzero(wrong & (pool.rows > 0))):
        value = number(pool.value(term)[at[0]], 6)
        raise DataError(f"row {pool.rows[at[0]]}: `{term.text}` is {value}, but {problem}")


def kind_of(spec: ModelSpec, sample: Sample) -> Literal["number", "chance", "count"]:
    if spec.family == "binomial" or (
        sample.two_values(spec.outcome) == (0, 1) and spec.family == "normal"
    ):
        return "chance"
    return "number" if spec.family == "normal" or not sample.is_count(spec.outcome) else "count"
