"""The predictions that a config asks for, with a note on each that needs care."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.forecast.outlook import Outlook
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
    horizons: list[int | None]
    predicted: Predicted
    notes: tuple[Words, ...]  # the frame's `note` column holds places in this


def predictions(
    recommended: Inference, declared: Inference, asked: Sample, outlook: Outlook | None
) -> Made:
    fit, given = recommended.fit, asked
    said, steps = predict(recommended, asked).stacked, np.zeros(len(asked), int)
    parts = {name: np.full(len(asked), np.nan) for name in (outlook.parts if outlook else ())}
    inputs, ids = _inputs(asked, fit)
    flags: list[Note] = []
    if outlook:
        said[:, outlook.which], steps[outlook.which] = (
            outlook.predicted.stacked,
            outlook.ahead.steps,
        )
        for name, values in outlook.parts.items():
            parts[name][outlook.which] = values
        for variable in (v for v in fit.spec.inputs if not is_calendar(v)):
            own = given.value(variable).copy()
            assumed = np.isnan(own) & outlook.which
            own[outlook.which] = outlook.ahead.rows.value(variable)
            asked = asked.setting({variable: own})
            if variable.function == "column" and assumed.any():
                flags.append((assumed, say("flag.assumed", name=naming.label(variable, asked))))
                if variable not in asked.levels and not naming.is_date(variable, asked):
                    inputs[variable.name] = own
    found = Predicted(*said)
    extrapolated = list(_extrapolations(fit, asked))
    flags += [
        *_on_inputs(fit, asked, np.isnan(found.value)),
        *extrapolated,
        *_on_outputs(fit, asked, found),
    ]
    places, notes = _notes(flags, len(asked))
    table = asked.table
    frame = (
        inputs
        if table.asked_extra is None
        else pd.concat([inputs, table.asked_extra.reset_index(drop=True)], axis=1)
    )
    frame = frame.rename(columns={name: f"{name} (input)" for name in OUTPUTS})
    frame = frame.assign(value=found.value, low=found.low, high=found.high, note=places)
    shown = given.take(np.arange(min(len(asked), MOST_SHOWN)))
    differs = (
        not (
            declared.fit.spec.is_fitted_as(fit.spec)
            and declared.fit.spec.intervals == fit.spec.intervals
        )
        or fit.spec.adaptive
    )
    rival = (
        predict(declared, shown)
        if differs and set(declared.fit.spec.inputs) <= {*shown.values, *fit.spec.inputs}
        else None
    )
    first = tuple(
        Prediction(
            _written(inputs.iloc[at], asked),
            finite(found.value[at]),
            finite(found.low[at]),
            finite(found.high[at]),
            note=notes[places[at]],
            declared=_interval(rival, at),
            when=asked.timeline.label(at) if asked.timeline and asked.timeline.dated[at] else None,
            parts={name: float(each[at]) for name, each in parts.items() if np.isfinite(each[at])},
        )
        for at in range(len(shown))
    )
    summary = Predictions(
        len(asked),
        int((places > 0).sum()),
        "mean" if fit.scale.is_plain or not fit.is_linear else "median",
        first,
        asked=bool(outlook or (asked.rows < 0).any()),
        blank=int(np.isnan(found.value).sum()),
        extrapolated=int(np.any([rows for rows, _ in extrapolated], axis=0).sum()),
        forecast=outlook.summary if outlook else None,
    )
    return Made(summary, frame, ids, [step or None for step in steps.tolist()], found, notes)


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
    used = (*fit.spec.inputs, *filter(None, [fit.spec.exposure]))
    wanted = [table.id, table.series, table.time, *(name for term in used for name in term.columns)]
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


def _on_inputs(fit: Fit, asked: Sample, unpredicted: np.ndarray) -> Iterator[Note]:
    sample = fit.sample
    for variable in (*fit.spec.inputs, *filter(None, [fit.spec.exposure])):
        name, values = naming.label(variable, sample), asked.value(variable)
        yield (
            np.isnan(values) & unpredicted,
            say("flag.blank", name=name, earlier=variable.function in IN_TIME),
        )
        if variable in asked.filled:
            yield asked.filled[variable], say("flag.filled", name=name)
        if variable in sample.levels:
            for at in np.setdiff1d(values[~np.isnan(values)], sample.present(variable)):
                yield (
                    values == at,
                    say("flag.unseen", name=name, level=asked.levels[variable][int(at)]),
                )
        elif variable.function == "column":
            keys = sample.config.column(variable.name)
            wrong = np.clip(values, keys.min, keys.max) != values
            yield wrong & ~np.isnan(values), say("flag.impossible_input", name=name)
    for factor in (each for each in fit.spec.fixed_effects if each.name != sample.table.time):
        new = ~np.isin(asked.value(factor), sample.value(factor))
        yield new, say("flag.new_level", name=naming.label(factor, sample))
    uses_time = fit.spec.differences or any(map(is_calendar, fit.spec.variables))
    if asked.timeline and uses_time:
        yield ~asked.timeline.dated, say("flag.undated", period=naming.period(sample))


def _extrapolations(fit: Fit, asked: Sample) -> Iterator[Note]:
    sample, outside_any = fit.sample, np.zeros(len(asked), bool)
    numbers = [
        v
        for v in fit.spec.variables
        if v not in sample.levels and not is_calendar(v) and v.function != "carry"
    ]
    for variable in numbers:
        least, most = sample.percentiles(variable)[[0, 100]]
        outside = (asked.value(variable) < least) | (asked.value(variable) > most)
        low, high = (naming.value(variable, end, sample) for end in (least, most))
        yield outside, say("flag.outside", name=naming.label(variable, sample), low=low, high=high)
        outside_any |= outside
    unusual = _unusual(numbers, sample, asked) if len(numbers) > 1 else outside_any
    yield unusual & ~outside_any, say("flag.unlike")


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
