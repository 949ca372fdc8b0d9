"""The predictions that a config asks for, with a note on each that needs care."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.least_squares import solve, with_intercept
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.predict import Predicted, limits, predict
from pipeline.config.terms import IN_TIME, Term, column
from pipeline.results import Interval, Prediction, Predictions, finite
from pipeline.results.messages import Words, say

MOST_SHOWN = 30
OUTPUTS = ("value", "low", "high", "note")
# Which rows a note is for, and its words.
Note = tuple[np.ndarray, Words]


@dataclass(frozen=True)
class Made:
    summary: Predictions
    frame: pd.DataFrame
    ids: list[str | None]
    forecast: Predicted
    notes: tuple[Words, ...]  # the frame's `note` column holds places in this


def predictions(recommended: Inference, declared: Inference, asked: Sample) -> Made:
    fit = recommended.fit
    found = predict(recommended, asked)
    places, notes = _notes([*_on_inputs(fit, asked), *_on_outputs(fit, asked, found)], len(asked))
    inputs, ids = _inputs(asked, fit)
    frame = inputs.rename(columns={name: f"{name} (input)" for name in OUTPUTS})
    frame = frame.assign(value=found.value, low=found.low, high=found.high, note=places)
    shown = asked.take(np.arange(min(len(asked), MOST_SHOWN)))
    rival = predict(declared, shown) if declared.fit.spec != fit.spec else None
    first = tuple(
        Prediction(
            _written(inputs.iloc[at], asked),
            finite(found.value[at]),
            finite(found.low[at]),
            finite(found.high[at]),
            note=notes[places[at]],
            declared=_interval(rival, at),
        )
        for at in range(len(shown))
    )
    summary = Predictions(
        len(asked), int((places > 0).sum()), "mean" if fit.scale.is_plain else "median", first
    )
    return Made(summary, frame, ids, found, notes)


def _notes(flags: list[Note], rows: int) -> tuple[np.ndarray, tuple[Words, ...]]:
    """Each distinct note once, and which of them each row has. The first is empty."""
    places, notes = np.zeros(rows, np.intp), list[tuple[Words, ...]]([()])
    for flagged, flag in flags:
        earlier, own = np.unique(places[flagged], return_inverse=True)
        places[flagged] = len(notes) + own
        notes += [(*notes[at], flag) for at in earlier]
    return places, ("", *(say("flag.all", flags=each) for each in notes[1:]))


def _interval(found: Predicted | None, at: int) -> Interval | None:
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


def _written(cells: pd.Series, sample: Sample) -> dict[Words, str]:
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
            say("flag.blank", name=name, earlier=variable.function in IN_TIME),
        )
        if variable in asked.filled:
            yield asked.filled[variable], say("flag.filled", name=name)
        if variable in sample.levels:
            for at in np.setdiff1d(values[~np.isnan(values)], sample.present(variable)):
                level = asked.levels[variable][int(at)]
                yield values == at, say("flag.unseen", name=name, level=level)
        elif not is_calendar(variable):
            least, most = sample.percentiles(variable)[[0, 100]]
            outside = (values < least) | (values > most)
            low, high = (naming.value(variable, end, sample) for end in (least, most))
            yield outside, say("flag.outside", name=name, low=low, high=high)
            if variable.function == "column":
                keys = sample.config.column(variable.name)
                wrong = np.clip(values, keys.min, keys.max) != values
                yield wrong & ~np.isnan(values), say("flag.impossible_input", name=name)
            outside_any |= outside
            numbers.append(variable)
    if len(numbers) > 1:
        unusual = _unusual(numbers, sample, asked) & ~outside_any
        yield unusual, say("flag.unlike")
    uses_time = fit.spec.differences or any(map(is_calendar, fit.spec.variables))
    if asked.timeline and uses_time:
        yield (
            ~asked.timeline.dated,
            say("flag.undated", period=naming.period(sample)),
        )


def _unusual(numbers: list[Term], sample: Sample, asked: Sample) -> np.ndarray:
    """Further from the middle of the data than any row, given how the predictors go together."""
    seen, new = (with_intercept(*(rows.value(v) for v in numbers)) for rows in (sample, asked))
    cloud = solve(seen, seen[:, 0])
    # One wild row would otherwise excuse everything.
    edge = min(cloud.leverage.max(), 4 * np.quantile(cloud.leverage, 0.99))
    return ((new @ cloud.root) ** 2).sum(axis=1) > edge * (1 + 1e-9)


def _on_outputs(fit: Fit, asked: Sample, found: Predicted) -> Iterator[Note]:
    outcome, (least, most) = fit.spec.outcome, limits(fit)
    name = naming.label(outcome, fit.sample)
    for side, limit, value, end in (
        ("below", least, found.value < least, found.low < least),
        ("above", most, found.value > most, found.high > most),
    ):
        if np.isfinite(limit):
            bound = naming.value(outcome, limit, fit.sample)
            yield value, say("flag.impossible", name=name, side=side, bound=bound)
            yield end & ~value, say("flag.impossible_end", side=side, bound=bound)
    yield np.isnan(found.value), say("flag.no_value")
    if fit.spec.weights:
        weightless = ~(asked.value(fit.spec.weights) > 0) & ~np.isnan(found.value)
        yield (
            weightless,
            say("flag.weightless", name=naming.label(fit.spec.weights, asked)),
        )
