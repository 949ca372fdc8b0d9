"""From a table to the rows that a model can use, and the rows that it must predict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.analysis.design import imputation, naming
from pipeline.analysis.design.response import check_response, read_response, refuse_rows
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, bare_term, is_calendar, variables_of
from pipeline.analysis.design.timeline import Timeline, place
from pipeline.config.schema import Config
from pipeline.config.terms import IN_TIME, Term, column
from pipeline.data.table import Omission, Table, refuse_blanks
from pipeline.errors import ConfigError, DataError
from pipeline.formatting import counted, listed
from pipeline.results.messages import Message, say

DOMAINS = {"log": "above 0", "log1p": "above −1", "sqrt": "of 0 or more", "power": "of 0 or more"}


@dataclass(frozen=True)
class Selection:
    sample: Sample
    left_out: tuple[Omission, ...]


def gather(table: Table, config: Config, specs: Sequence[ModelSpec]) -> Sample:
    """Every row, then those under `predict`, with each variable that any of the models needs."""
    frame = table.frame
    if table.asked is not None:
        frame = _with_asked(frame, table.asked)
    pool = Sample(table, config, frame.index.to_numpy(), {}, {}, _timeline(frame, table))
    for name in filter(
        None, (table.series, table.time if specs[0].helpers or table.series else None)
    ):
        _add(column(name), pool, frame)
    if (response := specs[0].response).function == "column":
        _add(response, pool, frame)
        read_response(response, pool)
    for spec in specs:
        for variable in (*variables_of(spec.response), *spec.inputs, *spec.helpers):
            if not (spec.trials and variable.function in IN_TIME):
                _add(variable, pool, frame)
        _check_kinds(spec, pool)
        check_response(spec, pool)
    if trials := specs[0].trials:  # from here on, the response is a share, as are its lags
        pool.values[specs[0].response] = pool.values[specs[0].response] / np.fmax(
            pool.values[trials], 1
        )
        for variable in (each for spec in specs for each in spec.inputs):
            _add(variable, pool, frame)
    if pool.timeline:
        _add(bare_term("trend", table), pool, frame)
        if pool.timeline.calendar.season_length > 1:
            _add(bare_term("season", table), pool, frame)
    return pool


def _with_asked(frame: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
    joined = pd.concat([frame, asked.set_axis(-1 - np.arange(len(asked)))])
    for name in frame.select_dtypes("category"):
        known = list(frame[name].cat.categories)
        new = sorted(set(asked[name].dropna()) - set(known)) if name in asked else []
        joined[name] = pd.Categorical(joined[name], [*known, *new])
    return joined


def _timeline(frame: pd.DataFrame, table: Table) -> Timeline | None:
    if not (table.time and table.calendar and len(table.frame)):
        return None
    times, known = frame[table.time], len(table.frame)
    dated = times.notna().to_numpy()
    if not dated.all():
        times = times.fillna(table.calendar.following(times.iloc[known - 1], 1).iloc[0])
    periods = np.asarray(table.calendar.periods(times))
    series = np.zeros(len(frame), np.int32)
    sequential = bool((np.diff(periods[:known]) > 0).all())
    if table.series and table.series != table.time:
        series = pd.factorize(frame[table.series], sort=True)[0]
        sequential = (
            not pd.Series(place(series, periods)[:known][series[:known] >= 0]).duplicated().any()
        )
    return Timeline(table.calendar, times.to_numpy(), periods, series, dated, sequential)


def _add(variable: Term, pool: Sample, frame: pd.DataFrame) -> None:
    if variable in pool.values or variable.function == "after":
        return
    if variable.function == "column":
        _add_cells(variable, frame[variable.name], pool)
        return
    assert pool.timeline
    timeline = pool.timeline
    if variable.function == "trend":
        pool.values[variable] = (timeline.periods - timeline.periods[0] + 1).astype(float)
    elif variable.function == "season":
        _add_cells(variable, pd.Series(timeline.calendar.seasons(pd.Series(timeline.times))), pool)
    else:
        for inner in variables_of(variable.parts[0]):
            _add(inner, pool, frame)
        _sequence(pool, f"`{variable.text}`")
        values = pool.value(variable)
        if variable.function == "lag" and variable.parts[0] in pool.levels:
            pool.levels[variable] = pool.levels[variable.parts[0]]
        if variable.text in frame:  # a row under `predict` may give it outright
            values = np.where(frame[variable.text].notna(), frame[variable.text], values)
        pool.values[variable] = values


def _add_cells(variable: Term, cells: pd.Series, pool: Sample) -> None:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = cells.cat.codes.to_numpy()
        pool.levels[variable] = tuple(map(str, cells.cat.categories))
        pool.values[variable] = np.where(codes < 0, np.nan, codes.astype(float))
    elif cells.dtype.kind == "M":
        pool.values[variable] = ((cells - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy(float)
    else:
        pool.values[variable] = cells.to_numpy(float)


def _sequence(pool: Sample, what: str) -> Timeline:
    if not pool.in_sequence:
        raise ConfigError(
            f"{what} needs one row per period, but times repeat in `{pool.table.time}`; "
            "name the column that tells the series apart, with `entity`, `cluster` or `by`",
            ("time",),
        )
    return pool.in_sequence


def _check_kinds(spec: ModelSpec, pool: Sample) -> None:
    numbers = [
        *variables_of(spec.response),
        *filter(None, [spec.weights, spec.exposure, spec.trials]),
    ]
    for term in (spec.response, *spec.terms, *spec.variance):
        wrappers = (part for part in term.walk() if part.function not in ("product", "lag"))
        numbers += [inner for wrapper in wrappers for inner in wrapper.parts]
    for term in numbers:
        if term in pool.levels:
            shown = listed([f"`{level}`" for level in pool.levels[term]], 3)
            raise DataError(f"`{term.text}` must be a number here, but it holds text: {shown}")
    if spec.autoregression or spec.differences:
        _sequence(pool, "`differences`" if spec.differences else "`autoregression`")


def select(pool: Sample, specs: Sequence[ModelSpec]) -> Selection:
    """The observed rows that all of these models can use, and why the others cannot be."""
    keep, left_out, faults = pool.rows > 0, [], []

    def leave_out(unusable: np.ndarray, term: Term, reason: Message) -> None:
        if len(rows := np.sort(pool.rows[keep & unusable])):
            left_out.append(pool.table.omission(reason, rows))
            faults.append(f"{counted(len(rows), 'row')} with no value for `{term.text}`")
            keep[unusable] = False

    fillable = imputation.fillable(specs) if pool.config.missing == "impute" else ()
    for spec in specs:
        for variable in (*variables_of(spec.response), *spec.inputs, *spec.helpers):
            if variable in fillable or is_calendar(variable):
                continue
            blank, label = np.isnan(pool.values[variable]), naming.label(variable, pool)
            if blank.any() and variable not in variables_of(spec.response):
                _refuse_blanks(variable, blank & keep, pool)
            earlier = variable.function in IN_TIME
            leave_out(blank, variable, say("left_out.blank", name=label, earlier=earlier))
        for size in filter(None, (spec.weights, spec.exposure, spec.trials)):
            refuse_rows(pool.value(size) < 0, size, pool, "it cannot be negative")
            leave_out(
                pool.value(size) == 0, size, say("left_out.zero", name=naming.label(size, pool))
            )
    for spec in specs:
        _check_domains(spec, pool, keep)
    sample = pool.take(keep)
    if not len(sample):
        why = listed(faults)
        raise DataError(f"no row can be used{': ' if why else ''}{why}; check the data and `where`")
    if fillable:
        sample = imputation.fill(imputation.mark(sample, fillable))
    return Selection(sample, tuple(left_out))


def _refuse_blanks(variable: Term, blank: np.ndarray, pool: Sample) -> None:
    for name in variable.columns:
        refuse_blanks(pool.config, name, pool.rows[blank & np.isnan(pool.values[column(name)])])


def _check_domains(spec: ModelSpec, pool: Sample, keep: np.ndarray) -> None:
    """Dropping the zeros that a logarithm cannot take would quietly bias the model."""
    for term in (spec.response, *spec.terms):
        # Inside a lag, the value of a row that is left out still reaches a later row.
        reach = pool.rows > 0 if any(part.function in IN_TIME for part in term.walk()) else keep
        for part in term.walk():
            if part.function in DOMAINS:
                inner = part.parts[0]
                outside = reach & np.isnan(pool.value(part)) & ~np.isnan(pool.value(inner))
                mend = "use `log1p`, or " if part.function == "log" else ""
                problem = f"`{part.text}` needs values {DOMAINS[part.function]}"
                refuse_rows(
                    outside, inner, pool, f"{problem}; {mend}leave such rows out with `where`"
                )


def rows_to_predict(pool: Sample, spec: ModelSpec, basis: Sample) -> Sample | None:
    """The rows under `predict`, in order, then the dataset's rows whose response is blank."""
    blank = np.any([np.isnan(pool.values[column(name)]) for name in spec.response.columns], axis=0)
    index = np.r_[
        np.flatnonzero(pool.rows < 0),
        np.flatnonzero(blank & (pool.rows > 0) & (not pool.config.forecast)),
    ]
    if not len(index):
        return None
    asked = pool.take(index)
    if pool.config.missing == "impute":
        # What the future lacks is forecast from its own past instead.
        later = np.full(len(asked), bool(pool.config.forecast))
        if asked.timeline and basis.in_sequence:
            later |= asked.timeline.dated & (asked.timeline.periods > basis.in_sequence.periods[-1])
        asked = imputation.fill(imputation.mark(asked, imputation.fillable([spec]), ~later), basis)
    return asked
