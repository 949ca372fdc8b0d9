"""A note on each prediction that needs care."""

from collections.abc import Iterator

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.least_squares import solve, with_intercept
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.predict import Predicted, limits
from pipeline.config.terms import IN_TIME, Term
from pipeline.results.messages import Words, say

# Which rows a note is for, and its words.
Note = tuple[np.ndarray, Words]


def distinct_notes(flags: list[Note], rows: int) -> tuple[np.ndarray, tuple[Words, ...]]:
    """Each distinct note once, and which of them each row has. The first is empty."""
    places, notes = np.zeros(rows, np.intp), list[tuple[Words, ...]]([()])
    for flagged, flag in flags:
        earlier, own = np.unique(places[flagged], return_inverse=True)
        places[flagged] = len(notes) + own
        notes += [(*notes[at], flag) for at in earlier]
    return places, ("", *(say("flag.all", flags=each) for each in notes[1:]))


def on_inputs(fit: Fit, asked: Sample, unpredicted: np.ndarray) -> Iterator[Note]:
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


def extrapolations(fit: Fit, asked: Sample) -> Iterator[Note]:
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


def on_outputs(fit: Fit, asked: Sample, found: Predicted) -> Iterator[Note]:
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
        weightless = np.isnan(found.low) & ~np.isnan(found.value)
        yield (
            weightless,
            say("flag.weightless", name=naming.label(fit.spec.weights, asked)),
        )
