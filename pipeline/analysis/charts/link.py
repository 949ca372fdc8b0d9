"""The charts that belong to no single check: the link itself, time, validation and predictions."""

from dataclasses import replace

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.predict import Predicted, predict
from pipeline.analysis.validation.trials import HeldOut
from pipeline.config.terms import Term
from pipeline.results.charts import Chart, Layer, Role
from pipeline.results.messages import Words, say

GRID = 40
ROWS_AVERAGED = 100
MOST_LEVELS = 10
MOST_PREDICTIONS = 60
NAMES: dict[Role, Words] = {
    "declared": say("legend.declared"),
    "recommended": say("legend.recommended"),
}


def link_chart(
    name: str, variable: Term, declared: Inference, recommended: Inference | None
) -> Chart:
    """The response against one predictor, with the declared model, or with both overlaid."""
    fit, sample = declared.fit, declared.fit.whole
    x, y = sample.value(variable), sample.value(fit.spec.outcome)
    levels: tuple[str, ...] = ()
    if variable in sample.levels:
        common = np.argsort(-fit.sample.counts(variable), kind="stable")[:MOST_LEVELS]
        grid = np.sort(common[fit.sample.counts(variable)[common] > 0]).astype(float)
        levels, shown = tuple(sample.levels[variable][int(at)] for at in grid), np.isin(x, grid)
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, int(shown.sum()))
        layers = [plotting.points(np.searchsorted(grid, x[shown]) + jitter, y[shown])]
    else:
        grid = np.linspace(x.min(), x.max(), GRID)
        layers = [plotting.points(plotting.axis_values(variable, x, sample), y)]
    layers += _model_layers(declared, variable, grid, "declared", with_bands=not recommended)
    dated = False
    if recommended and _depends_on_time(recommended, variable):
        tested = recommended.fit.tested
        fitted = recommended.fit.scale.back(recommended.fit.expected)
        if not levels:
            along = plotting.axis_values(variable, tested.value(variable), sample)
            layers.append(plotting.points(along, fitted, "recommended", NAMES["recommended"]))
            dated = True
    elif recommended:
        layers += _model_layers(recommended, variable, grid, "recommended", with_bands=True)
    response, predictor = naming.labels((fit.spec.outcome, variable), sample)
    unit = "" if naming.is_date(variable, sample) else naming.unit(variable, sample)
    found = plotting.chart(
        "link", predictor, response, sorted(layers, key=lambda layer: layer.kind != "band"),
        (unit, naming.unit(fit.spec.outcome, sample)),
        response=response, predictor=predictor, dated=dated, others=len(fit.spec.variables) > 1,
        band=any(layer.kind == "band" and layer.role != "guide" for layer in layers),
        cut=len(levels) if levels and len(levels) < len(sample.present(variable)) else 0,
    )  # fmt: skip
    return replace(found, name=name, x_categories=levels)


def _depends_on_time(inference: Inference, variable: Term) -> bool:
    spec = inference.fit.spec
    return spec.differences or any(is_calendar(v) for v in spec.variables if v != variable)


def _model_layers(
    inference: Inference, variable: Term, grid: np.ndarray, role: Role, with_bands: bool
) -> list[Layer]:
    fit, sample = inference.fit, inference.fit.sample
    alone = fit.spec.variables == (variable,)
    others = plotting.spread_out(len(sample), 1 if alone else ROWS_AVERAGED)
    rows = sample.take(np.tile(others, len(grid))).setting({variable: np.repeat(grid, len(others))})
    x = fit.matrix(rows).reshape(len(grid), len(others), -1).mean(axis=1)
    centre = x @ fit.coefficients + (np.mean(fit.y - fit.fitted) if fit.spec.differences else 0)
    margin = inference.critical * np.sqrt(inference.variance(x))
    value, low, high = (fit.scale.back(centre + side * margin) for side in (0, -1, 1))
    label = NAMES[role] if role == "recommended" or not with_bands else say("legend.model")
    if variable in sample.levels:
        places = np.arange(len(grid)) + (
            0 if label != NAMES[role] else 0.12 if with_bands else -0.12
        )
        return [Layer("ranges", places, value, role, label, low, high)]
    along = plotting.axis_values(variable, grid, sample)
    layers = [Layer("line", along, value, role, label)]
    if with_bands and inference.df and not (fit.exact or fit.spec.differences):
        layers.append(Layer("band", along, low, role, upper=high))
        if fit.spec.inputs == (variable,) and not fit.spec.weights:
            undated = rows.timeline and replace(rows.timeline, dated=np.zeros(len(rows), bool))
            found = predict(inference, replace(rows, timeline=undated))
            share = say("legend.range", share=sample.config.confidence)
            layers.insert(0, Layer("band", along, found.low, "guide", share, upper=found.high))
    return layers


def time_chart(models: dict[Role, Inference]) -> Chart:
    fit = models["declared"].fit
    sample, outcome = fit.whole, fit.spec.outcome
    layers = [plotting.over_time(sample, sample.value(outcome), "data", say("legend.actual"))]
    for role, inference in models.items():
        fitted = inference.fit.scale.back(inference.fit.expected)
        label = NAMES[role] if len(models) > 1 else say("legend.model")
        layers.append(plotting.over_time(inference.fit.tested, fitted, role, label))
    name = naming.label(outcome, sample)
    return plotting.chart(
        "over_time", plotting.time_label(sample), name, layers, ("", naming.unit(outcome, sample)),
        response=name, memory=any(inference.fit.memory for inference in models.values()),
        means=not sample.in_sequence or sample.in_sequence.is_panel,
    )  # fmt: skip


def validation_chart(held_out: HeldOut, rung: int, outcome: Term, sample: Sample) -> Chart:
    actual, (value, low, high) = held_out.actual, held_out.rungs[rung]
    shown = plotting.spread_out(len(actual))
    missed = ((actual < low) | (actual > high))[shown]
    ends = np.array([actual.min(), actual.max()])
    layers = [
        Layer("line", ends, ends, "guide", say("legend.perfect")),
        Layer(
            "points", value[shown][~missed], actual[shown][~missed], "data", say("legend.inside")
        ),
        Layer(
            "points", value[shown][missed], actual[shown][missed], "alert", say("legend.outside")
        ),
    ]
    name, unit = naming.label(outcome, sample), naming.unit(outcome, sample)
    x, y = say("axis.predicted", name=name), say("axis.actual", name=name)
    drawn = (layer for layer in layers if layer.x is not None and len(layer.x))
    return plotting.chart("validation", x, y, drawn, (unit, unit))


def forecast_charts(
    found: Predicted, asked: Sample, outcome: Term, sample: Sample
) -> tuple[Chart, ...]:
    """Dated predictions for a single series, beside its recent past."""
    timeline, past = asked.timeline, sample.in_sequence
    if not (timeline and past) or past.is_panel:
        return ()
    shown = np.flatnonzero(timeline.dated & np.isfinite(found.high))[:MOST_PREDICTIONS]
    if not len(shown):
        return ()
    recent = slice(-max(36, 3 * len(shown)), None)
    value, low, high = (values[shown] for values in vars(found).values())
    name = naming.label(outcome, sample)
    layers = (
        Layer(
            "line", past.times[recent], sample.value(outcome)[recent], "data", say("legend.actual")
        ),
        Layer(
            "ranges",
            timeline.times[shown],
            value,
            "recommended",
            say("legend.predicted"),
            low,
            high,
        ),
    )
    time, units = plotting.time_label(sample), ("", naming.unit(outcome, sample))
    share = sample.config.confidence
    return (plotting.chart("forecast", time, name, layers, units, response=name, share=share),)
