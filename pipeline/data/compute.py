"""Work out the columns under `compute`. What rests on a blank, or has no answer, is blank."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.config.expressions import COMPARISONS, TESTS, parse_expression
from pipeline.data.cells import Cells, Origin
from pipeline.data.needs import at_key
from pipeline.data.parsing.categories import find_category, no_category
from pipeline.data.parsing.kinds import Values
from pipeline.data.where import compared, span_of
from pipeline.errors import ConfigError

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda a, b=0: a + b,
    "-": lambda a, b=None: -a if b is None else a - b,
    "*": np.multiply,
    "/": np.divide,
    "%": np.mod,
    "^": lambda a, b: _unless_blank(np.power(a, b), a, b),  # NumPy has 1 for a blank to the 0
    "==": lambda a, b: _unless_blank(a == b, a, b),
    "!=": lambda a, b: _unless_blank(a != b, a, b),
    "<": lambda a, b: _unless_blank(a < b, a, b),
    "<=": lambda a, b: _unless_blank(a <= b, a, b),
    ">": lambda a, b: _unless_blank(a > b, a, b),
    ">=": lambda a, b: _unless_blank(a >= b, a, b),
    # One false side settles `and`, and one true side `or`, even if the other is blank.
    "and": lambda a, b: np.where((a == 0) | (b == 0), 0, _unless_blank(1, a, b)),
    "or": lambda a, b: np.where((abs(a) > 0) | (abs(b) > 0), 1, _unless_blank(0, a, b)),
    "not": lambda a: _unless_blank(a == 0, a),
    "if": lambda test, a, b: _unless_blank(np.where(test != 0, a, b), test),
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "round": lambda a, digits=0: np.rint(a * 10.0**digits) / 10.0**digits,
    "abs": np.abs,
    "log": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
}
MIRRORED = str.maketrans("<>", "><")
TRUTH = {"false": "0", "true": "1"}


@dataclass(frozen=True)
class Operand:
    values: Any  # a number, a piece of text, or a column of any kind
    name: str = "the result"  # for messages

    @property
    def is_words(self) -> bool:
        return isinstance(self.values, str | pd.Categorical)

    @property
    def is_dates(self) -> bool:
        return not self.is_words and self.values.dtype.kind == "M"


def computed(
    name: str,
    text: str,
    column: Callable[[str], Values],
    rows: pd.Index,
    origin: Origin,
    check_spelling: bool = True,
) -> Cells:
    """As cells, so that the column is then typed by its role and its keys, as any other is."""
    expression, stack = parse_expression(text), list[Operand]()
    inputs = {each: column(each) for each in expression.columns}
    with at_key(("compute", name)), np.errstate(all="ignore"):
        for step in expression.steps:
            if step.kind == "operation":
                operands = stack[-step.operands :]
                stack[-step.operands :] = [Operand(_apply(step.text, operands, check_spelling))]
            elif step.kind == "number":
                stack.append(Operand(_finite(np.float64(step.text)), step.text))
            else:
                value = inputs[step.text] if step.kind == "column" else step.text
                stack.append(Operand(value, step.text))
    result = stack[0].values
    if stack[0].is_words:
        array = pa.array(_as_category(stack[0])).dictionary_decode().cast(pa.large_string())
    else:
        array = pa.array(np.ascontiguousarray(np.atleast_1d(result)))
    if len(array) != len(rows):
        array = pa.repeat(array[0], len(rows))
    # The source's marks for a missing value are no marks here.
    origin = replace(origin, source=origin.source.model_copy(update={"na": ()}))
    cells = Cells(name, pa.chunked_array([array]), rows, origin)
    if np.any(blank := pd.isna(result)):
        unanswered = reduce(np.logical_and, map(pd.notna, inputs.values()), blank)
        if count := int(np.broadcast_to(unanswered, len(rows)).sum()):
            cells.note("data.not_computable", count=count)
    return cells


def _apply(operation: str, operands: list[Operand], check_spelling: bool) -> Any:
    first, last = operands[0], operands[-1]
    if operation in TESTS:
        return np.asarray(pd.isna(first.values) == (operation == "is missing"), float)
    if operation == "if" and any(each.is_words for each in operands[1:]):
        return _either(_numbers(first), *map(_as_category, operands[1:]))
    if operation in COMPARISONS and isinstance(first.values, str):
        first, last, operation = last, first, operation.translate(MIRRORED)
    if operation in ("==", "!=") and first.is_words and last.is_words:
        same = _same_words(first, last, check_spelling)
        return same if operation == "==" else 1 - same
    if operation in COMPARISONS and first.is_dates and isinstance(last.values, str):
        span = span_of(last.values, first.name, first.values)
        return _unless_blank(compared(first.values, operation, span), first.values)
    if first.is_dates and last.is_dates and len(operands) == 2:
        if operation == "-":
            return (first.values - last.values) / np.timedelta64(1, "D")
        if operation in (*COMPARISONS, "min", "max"):
            return OPERATIONS[operation](first.values, last.values)
    return _finite(OPERATIONS[operation](*map(_numbers, operands)))


def _numbers(operand: Operand) -> Any:
    values = operand.values
    if isinstance(values, pd.Categorical):
        with suppress(ValueError):
            levels = [float(TRUTH.get(level.lower(), level)) for level in values.categories]
            return np.array([*levels, np.nan])[values.codes]
    if operand.is_dates:
        raise ConfigError(
            f"`{operand.name}` holds dates, which can be subtracted from other dates, or compared "
            'with one in quotes, such as "2020-03-01"'
        )
    if operand.is_words:
        raise ConfigError(
            f"`{operand.name}` is text, where a number is needed; text can be compared with other "
            'text, as in `region == "North"`'
        )
    return values


def _as_category(operand: Operand) -> pd.Categorical:
    if not operand.is_words:
        raise ConfigError("`if` must give text either way, or a number either way")
    values = operand.values
    return pd.Categorical([values]) if isinstance(values, str) else values


def _same_words(first: Operand, second: Operand, check_spelling: bool) -> np.ndarray:
    ours, theirs = _as_category(first), _as_category(second)
    if isinstance(second.values, str):
        found = find_category(second.values, ours.categories)
        if found is None and check_spelling:
            raise ConfigError(no_category(second.values, first.name, ours.categories))
        return _unless_blank(ours.isin([found]), ours)
    codes = pd.factorize(ours.categories.append(theirs.categories).str.lower())[0]
    codes = np.append(codes, -1)
    return _unless_blank(
        codes[ours.codes] == codes[len(ours.categories) :][theirs.codes], ours, theirs
    )


def _either(test: Any, yes: pd.Categorical, no: pd.Categorical) -> pd.Categorical:
    levels = yes.categories.union(no.categories)
    codes = np.where(test != 0, yes.set_categories(levels).codes, no.set_categories(levels).codes)
    return pd.Categorical.from_codes(np.where(np.isnan(test), -1, codes), levels)


def _unless_blank(result: Any, *operands: Any) -> np.ndarray:
    return np.where(reduce(np.logical_or, map(pd.isna, operands)), np.nan, result)


def _finite(result: Any) -> np.ndarray:
    infinite = np.isinf(result)
    return np.where(infinite, np.nan, result) if infinite.any() else np.asarray(result)
