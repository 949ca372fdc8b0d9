"""Pictures along time: the model's fit, a forecast, and what a step changed."""

from dataclasses import replace

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.design import naming
from pipeline.analysis.effects.margins import Margins, held
from pipeline.analysis.effects.panel import MOST_GAPS, EventStudy
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.prediction.requests import Made
from pipeline.config.terms import Term
from pipeline.results.charts import Chart, Layer, Role
from pipeline.results.messages import say

FEWEST_PERIODS_BEFORE = 36
ACTUAL = say("legend.actual")


def fit_chart(models: dict[Role, Fit]) -> Chart:
    fit = models["declared"]
    sample = fit.whole
    layers = [plotting.over_time(sample, sample.value(fit.spec.outcome), "data", ACTUAL)]
    for role, each in models.items():
        label = say(f"legend.{role}" if len(models) > 1 else "legend.model")
        layers.append(plotting.over_time(each.tested, each.scale.back(each.expected), role, label))
    memory = any(each.memory for each in models.values())
    means = not sample.in_sequence or sample.in_sequence.is_panel
    return _chart("over_time", layers, fit, memory=memory, means=means)


def forecast_charts(made: Made, fit: Fit) -> tuple[Chart, ...]:
    """Predictions that follow one series: its recent past, then a fan."""
    timeline, past = made.rows.timeline, fit.whole.in_sequence
    if not (timeline and past) or past.is_panel:
        return ()
    later = timeline.dated & (timeline.periods > past.periods[-1])
    shown = np.flatnonzero(later & np.isfinite(made.predicted.high))
    shown = shown[np.argsort(timeline.periods[shown])]
    if not len(shown) or (np.diff(timeline.periods[shown]) == 0).any():
        return ()
    recent, actual = (
        slice(-max(FEWEST_PERIODS_BEFORE, 3 * len(shown)), None),
        fit.whole.value(fit.spec.outcome),
    )
    times = np.r_[past.times[-1], timeline.times[shown]]
    value, low, high = (np.r_[actual[-1], each[shown]] for each in made.predicted.stacked)
    layers = [
        plotting.series(past.times[recent], actual[recent], "data", ACTUAL),
        Layer("line", times, value, "recommended", say("legend.predicted")),
        Layer("band", times, low, "recommended", upper=high),
    ]
    joined = len(shown) > 1 and timeline.periods[shown[0]] == past.periods[-1] + 1
    if not joined or fit.whole.config.anonymous:  # a fan opens at the last row's value
        ends = low[1:], high[1:]
        layers[1:] = [Layer("ranges", times[1:], value[1:], "recommended", layers[1].label, *ends)]
    return (_chart("forecast", layers, fit, share=fit.whole.config.confidence),)


def step_chart(variable: Term, inference: Inference) -> Chart:
    """What happened, against what the model expects without the step."""
    fit, sample = inference.fit, inference.fit.sample
    assert sample.timeline
    values, actual = sample.value(variable), sample.value(fit.spec.outcome)
    off = sample.setting(held(variable, values.min(), sample, fit))
    removed = (
        (fit.matrix(sample) - fit.matrix(off)) @ fit.coefficients * Margins(inference).multiplier
    )
    # A model of changes has no level of its own.
    expected = fit.scale.back((fit.y if fit.spec.differences else fit.fitted) - removed)
    periods, on = sample.timeline.periods, values == values.max()
    start = periods[on].min()
    shown = periods >= start - max(FEWEST_PERIODS_BEFORE, 3 * (periods[-1] - start))
    rows = sample.take(shown)
    layers = [
        plotting.over_time(rows, actual[shown], "data", ACTUAL),
        plotting.over_time(rows, expected[shown], "recommended", say("legend.without")),
        Layer("vline", sample.timeline.times[[on.argmax()]], role="guide"),
    ]
    return _chart("step", layers, fit)


def gaps_chart(study: EventStudy, fit: Fit) -> Chart:
    """Those who took a step against those who did not, period by period."""
    sample, times = fit.sample, np.array(sorted(study.gaps), float)
    gaps = (study.gaps[int(at)].interval for at in times)
    ends = np.array([[gap.estimate, gap.low, gap.high] for gap in gaps], float).T
    gap, low, high = 100 * np.expm1(ends) if fit.scale.is_log else ends
    layers = (
        plotting.ZERO,
        Layer("vline", np.array([-0.5]), role="guide"),
        Layer("points", -np.ones(1), np.zeros(1), "guide"),
        Layer("ranges", times, gap, "recommended", "", low, high),
    )
    response = naming.label(fit.spec.outcome if fit.scale.is_log else fit.spec.response, sample)
    names = {"name": naming.label(study.variable, sample), "period": naming.period(sample)}
    unit = "%" if fit.scale.is_log else naming.unit(fit.spec.response, sample)
    x, y = say("axis.since", **names), say("axis.gap", name=response)
    pooled = bool(np.abs(times + 0.5).max() > MOST_GAPS - 1)
    return plotting.chart("gaps", x, y, layers, ("", unit), pooled=pooled, **names)


def _chart(name: str, layers: list[Layer], fit: Fit, **values: object) -> Chart:
    counts = replace(fit, spec=replace(fit.spec, exposure=None))
    return plotting.of_response(name, plotting.time_label(fit.whole), layers, counts, "", **values)
