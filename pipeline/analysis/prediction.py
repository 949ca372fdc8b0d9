"""The predictions that a config asks for, with a note on each that needs care."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.analysis import naming
from pipeline.analysis.forecast import Forecast, forecast, limits
from pipeline.analysis.inference import Inference, finite
from pipeline.analysis.least_squares import solve, with_intercept
from pipeline.analysis.model import Fit
from pipeline.analysis.sample import Sample
from pipeline.analysis.spec import IN_TIME, is_calendar
from pipeline.config.terms import Term, column
from pipeline.results import Interval, Prediction, Predictions

MOST_SHOWN = 30
OUTPUTS = ("value", "low", "high", "note")
# Which rows a note is for, and its text: one for all, or one for each of those rows.
Note = tuple[np.ndarray, str | list[str]]


@dataclass(frozen=True)
class Predicted:
    summary: Predictions
    frame: pd.DataFrame
    ids: list[str | None]
    forecast: Forecast


def predict(recommended: Inference, declared: Inference, asked: Sample) -> Predicted:
    fit = recommended.fit
    found = forecast(recommended, asked)
    notes = np.full(len(asked), "", dtype=object)
    for rows, text in (*_on_inputs(fit, asked), *_on_outputs(fit, asked, found)):
        notes[rows] += np.array(text, dtype=object) + " "
    notes = np.array([note.strip() for note in notes], dtype=object)
    inputs, ids = _inputs(asked, fit)
    frame = inputs.rename(columns={name: f"{name} (input)" for name in OUTPUTS})
    frame = frame.assign(value=found.value, low=found.low, high=found.high, note=notes)
    shown = asked.take(np.arange(min(len(asked), MOST_SHOWN)))
    rival = forecast(declared, shown) if declared.fit.spec != fit.spec else None
    first = tuple(
        Prediction(
            _written(inputs.iloc[at], asked),
            finite(found.value[at]),
            finite(found.low[at]),
            finite(found.high[at]),
            note=notes[at],
            declared=_interval(rival, at),
        )
        for at in range(len(shown))
    )
    summary = Predictions(
        len(asked), int((notes != "").sum()), "mean" if fit.scale.is_plain else "median", first
    )
    return Predicted(summary, frame, ids, found)


def _interval(found: Forecast | None, at: int) -> Interval | None:
    if not found or not np.isfinite(found.value[at]):
        return None
    return Interval(float(found.value[at]), finite(found.low[at]), finite(found.high[at]))


def _inputs(asked: Sample, fit: Fit) -> tuple[pd.DataFrame, list[str | None]]:
    """The cells that each row gave, and the name that it has or will have in the table."""
    table = asked.table
    blank = asked.rows[asked.rows > 0]
    wanted = [table.id, table.time, *(name for term in fit.spec.inputs for name in term.columns)]
    names = [name for name in dict.fromkeys(wanted) if name and column(name) != fit.spec.outcome]
    parts, ids = [], []
    if table.asked is not None:
        parts.append(table.asked)
        ids += table.names_of(table.asked).tolist()
    if len(blank):
        own = table.frame.loc[blank, names]
        parts.append(own if table.id or table.time else own.assign(row=blank))
        ids += table.ids.loc[blank].tolist()
    inputs = pd.concat(parts, ignore_index=True)
    if table.calendar and table.time in inputs:
        dated = inputs[table.time].dropna()
        inputs[table.time] = pd.Series(table.calendar.labels(dated), dated.index, dtype="str")
    return inputs, [None if pd.isna(name) else str(name) for name in ids]


def _written(cells: pd.Series, sample: Sample) -> dict[str, str]:
    written = {}
    for name, cell in cells.items():
        term = column(str(name))
        text = (
            ""
            if pd.isna(cell)
            else f"{cell:%Y-%m-%d}"
            if isinstance(cell, pd.Timestamp)
            else str(cell)
        )
        if text and isinstance(cell, float):
            known = term in sample.values
            text = naming.value(term, cell, sample, 6) if known else text.removesuffix(".0")
        written[naming.label(term, sample)] = text
    return written


def _on_inputs(fit: Fit, asked: Sample) -> Iterator[Note]:
    sample, outside_any = fit.sample, np.zeros(len(asked), bool)
    numbers = []
    for variable in fit.spec.inputs:
        name, values = naming.label(variable, sample), asked.value(variable)
        yield (
            np.isnan(values),
            f"{name} is not {'known' if variable.function in IN_TIME else 'given'}.",
        )
        if variable in asked.filled:
            yield asked.filled[variable], f"{name} was blank, and has been filled in."
        if variable in sample.levels:
            unseen = ~np.isin(values, sample.present(variable)) & ~np.isnan(values)
            levels = asked.levels[variable]
            yield (
                unseen,
                [
                    f"The data has no rows where {name} is {levels[int(at)]}."
                    for at in values[unseen]
                ],
            )
        elif not is_calendar(variable):
            least, most = sample.percentiles(variable)[[0, 100]]
            outside = (values < least) | (values > most)
            span = " to ".join(naming.value(variable, end, sample) for end in (least, most))
            yield outside, f"Extrapolation: {name} is outside the data's range ({span})."
            if variable.function == "column":
                keys = sample.config.column(variable.name)
                wrong = (values < _or(keys.min, -np.inf)) | (values > _or(keys.max, np.inf))
                yield wrong, f"That value of {name} is impossible."
            outside_any |= outside
            numbers.append(variable)
    if len(numbers) > 1:
        unusual = _unusual(numbers, sample, asked) & ~outside_any
        yield unusual, "Extrapolation: this combination of values is unlike any row of the data."
    uses_time = fit.spec.differences or any(map(is_calendar, fit.spec.variables))
    if asked.timeline and uses_time:
        yield (
            ~asked.timeline.dated,
            f"No date is given, so this is for the next {naming.period(sample)}.",
        )


def _or(limit: float | None, default: float) -> float:
    return default if limit is None else limit


def _unusual(numbers: list[Term], sample: Sample, asked: Sample) -> np.ndarray:
    """Further from the middle of the data than any row, given how the predictors go together."""
    seen, new = (with_intercept(*(rows.value(v) for v in numbers)) for rows in (sample, asked))
    cloud = solve(seen, seen[:, 0])
    # One wild row would otherwise excuse everything.
    edge = min(cloud.leverage.max(), 4 * np.quantile(cloud.leverage, 0.99))
    return ((new @ cloud.root) ** 2).sum(axis=1) > edge * (1 + 1e-9)


def _on_outputs(fit: Fit, asked: Sample, found: Forecast) -> Iterator[Note]:
    outcome, (least, most) = fit.spec.outcome, limits(fit)
    name = naming.label(outcome, fit.sample)
    for side, limit, value, end in (
        ("below", least, found.value < least, found.low < least),
        ("above", most, found.value > most, found.high > most),
    ):
        if np.isfinite(limit):
            bound = f"{side} {naming.value(outcome, limit, fit.sample)}"
            yield value, f"Impossible value: {name} cannot be {bound}."
            yield end & ~value, f"The range reaches {bound}, which is impossible."
    yield np.isnan(found.value), "The model cannot predict this row."
    if fit.spec.weights:
        weightless = ~(asked.value(fit.spec.weights) > 0) & ~np.isnan(found.value)
        yield (
            weightless,
            f"It has no weight ({naming.label(fit.spec.weights, asked)}), so no range.",
        )
