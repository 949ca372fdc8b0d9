"""The predictions that a config asks for."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.forecast.outlook import Outlook
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.predict import Predicted, predict
from pipeline.analysis.prediction.notes import (
    Note,
    distinct_notes,
    extrapolations,
    on_inputs,
    on_outputs,
)
from pipeline.config.terms import column
from pipeline.results import Interval, Prediction, Predictions, finite
from pipeline.results.messages import Words, say

MOST_SHOWN = 30
OUTPUTS = ("value", "low", "high", "note")


@dataclass(frozen=True)
class Made:
    summary: Predictions
    frame: pd.DataFrame
    ids: list[str | None]
    horizons: list[int | None]
    predicted: Predicted
    notes: tuple[Words, ...]  # the frame's `note` column holds places in this
    rows: Sample


def predictions(
    recommended: Inference, declared: Inference, asked: Sample, outlook: Outlook | None
) -> Made:
    fit, given = recommended.fit, asked
    said, steps = predict(recommended, asked).stacked, np.zeros(len(asked), int)
    parts = {name: np.full(len(asked), np.nan) for name in (outlook.parts if outlook else ())}
    inputs, ids = _inputs_of(asked, fit)
    flags: list[Note] = []
    if outlook:
        said[:, outlook.which] = outlook.predicted.stacked
        steps[outlook.which] = outlook.ahead.steps
        for name, values in outlook.parts.items():
            parts[name][outlook.which] = values
        asked, inputs, flags = _with_assumed(given, inputs, outlook, fit)
    found, beyond = Predicted(*said), list(extrapolations(fit, asked))
    flags += [
        *on_inputs(fit, asked, np.isnan(found.value)),
        *beyond,
        *on_outputs(fit, asked, found),
    ]
    places, notes = distinct_notes(flags, len(asked))
    is_split = np.isfinite(sum(parts.values(), found.value))

    def cases(chosen: np.ndarray) -> tuple[Prediction, ...]:
        rival, timeline = _by_declared(declared, fit, given.take(chosen)), asked.timeline
        return tuple(
            Prediction(
                _written(inputs.iloc[at], asked),
                finite(found.value[at]),
                finite(found.low[at]),
                finite(found.high[at]),
                note=notes[places[at]],
                declared=_interval(rival, place),
                case=at + 1,
                when=timeline.label(at) if timeline and timeline.dated[at] else None,
                parts={name: float(each[at]) for name, each in parts.items() if is_split[at]},
            )
            for place, at in enumerate(chosen.tolist())
        )

    shown, quoted = np.arange(min(len(asked), MOST_SHOWN)), _quoted(found.value, asked)
    every = cases(np.r_[shown, quoted])
    summary = Predictions(
        len(asked),
        int((places > 0).sum()),
        "mean" if fit.scale.is_plain or not fit.is_linear else "median",
        every[: len(shown)],
        asked=bool(outlook or (asked.rows < 0).any()),
        blank=int(np.isnan(found.value).sum()),
        extrapolated=int(np.any([rows for rows, _ in beyond], axis=0).sum()),
        forecast=outlook.summary if outlook else None,
        quoted=every[len(shown) :],
    )
    extra = asked.table.asked_extra
    frame = inputs if extra is None else pd.concat([inputs, extra.reset_index(drop=True)], axis=1)
    frame = frame.rename(columns={name: f"{name} (input)" for name in OUTPUTS})
    frame = frame.assign(value=found.value, low=found.low, high=found.high, note=places)
    return Made(summary, frame, ids, [step or None for step in steps.tolist()], found, notes, asked)


def _with_assumed(
    asked: Sample, inputs: pd.DataFrame, outlook: Outlook, fit: Fit
) -> tuple[Sample, pd.DataFrame, list[Note]]:
    """The rows and their cells, with the values that a forecast filled in."""
    flags: list[Note] = []
    for variable in (v for v in fit.spec.inputs if not is_calendar(v)):
        own = asked.value(variable).copy()
        assumed = np.isnan(own) & outlook.which
        own[outlook.which] = outlook.ahead.rows.value(variable)
        asked = asked.setting({variable: own})
        if variable.function == "column" and assumed.any():
            flags.append((assumed, say("flag.assumed", name=naming.label(variable, asked))))
            if variable not in asked.levels and not naming.is_date(variable, asked):
                inputs = inputs.assign(**{variable.name: own})
    return asked, inputs, flags


def _by_declared(declared: Inference, fit: Fit, rows: Sample) -> Predicted | None:
    """What the declared model says, if it is another model and the rows give what it needs."""
    spec = declared.fit.spec
    same = spec.is_fitted_as(fit.spec) and spec.intervals == fit.spec.intervals
    if (same and not fit.spec.adaptive) or set(spec.inputs) - {*rows.values, *fit.spec.inputs}:
        return None
    return predict(declared, rows)


def _quoted(values: np.ndarray, asked: Sample) -> np.ndarray:
    """Rows that were asked for come before those whose response happens to be blank."""
    known = np.isfinite(values)
    wanted = known & (asked.rows < 0)
    among = np.flatnonzero(wanted if wanted.any() else known)
    if not len(among):
        return among
    if asked.timeline and asked.timeline.dated[among].all():
        periods = asked.timeline.periods[among]
        first = among[periods == periods.min()]
        if len(np.unique(periods)) == len(among):
            return pd.unique(np.r_[first, among[np.abs(values[among] - values[first]).argmax()]])
        among = first
    return pd.unique(among[[values[among].argmin(), values[among].argmax()]])


def _interval(found: Predicted | None, at: int) -> Interval | None:
    if not found or not np.isfinite(found.value[at]):
        return None
    return Interval(float(found.value[at]), finite(found.low[at]), finite(found.high[at]))


def _inputs_of(asked: Sample, fit: Fit) -> tuple[pd.DataFrame, list[str | None]]:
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
