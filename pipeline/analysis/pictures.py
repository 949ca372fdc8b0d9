"""The charts that belong to no single check: the link itself, time, validation and predictions."""

from dataclasses import replace

import numpy as np

from pipeline.analysis import naming, plotting
from pipeline.analysis.forecast import Forecast, forecast
from pipeline.analysis.inference import Inference
from pipeline.analysis.sample import Sample
from pipeline.analysis.spec import is_calendar
from pipeline.analysis.validation import Outcome
from pipeline.config.terms import Term
from pipeline.formatting import percent
from pipeline.results.charts import Chart, Layer, Role

GRID = 40
ROWS_AVERAGED = 100
MOST_LEVELS = 10
MOST_PREDICTIONS = 60
NAMES: dict[Role, str] = {"declared": "Declared model", "recommended": "Recommended model"}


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
    confidence = percent(sample.config.confidence, 3)
    caption = "Each dot is a row."
    if recommended and _depends_on_time(recommended, variable):
        tested = recommended.fit.tested
        fitted = recommended.fit.scale.back(recommended.fit.expected)
        if not levels:
            along = plotting.axis_values(variable, tested.value(variable), sample)
            layers.append(plotting.points(along, fitted, "recommended", NAMES["recommended"]))
            caption += (
                " The recommended model also uses the date, so it gives a mark for each "
                "row, not a line."
            )
    elif recommended:
        layers += _model_layers(recommended, variable, grid, "recommended", with_bands=True)
    if len(fit.spec.variables) > 1:
        caption += " The model is drawn with the other predictors held at their averages."
    if any(layer.kind == "band" and layer.role != "guide" for layer in layers):
        caption += f" The band along the line shows how unsure the line is ({confidence})."
    if levels and len(levels) < len(sample.present(variable)):
        caption += f" Only the {len(levels)} commonest values are shown."
    response, predictor = (naming.label(term, sample) for term in (fit.spec.outcome, variable))
    return Chart(
        name,
        f"{response} against {predictor}",
        caption,
        predictor,
        response,
        tuple(sorted(layers, key=lambda layer: layer.kind != "band")),
        levels,
        "" if naming.is_date(variable, sample) else naming.unit(variable, sample),
        naming.unit(fit.spec.outcome, sample),
    )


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
    label = NAMES[role] if role == "recommended" or not with_bands else "Model"
    if variable in sample.levels:
        places = np.arange(len(grid)) + (0 if label == "Model" else 0.12 if with_bands else -0.12)
        return [Layer("ranges", places, value, role, label, low, high)]
    along = plotting.axis_values(variable, grid, sample)
    layers = [Layer("line", along, value, role, label)]
    if with_bands and inference.df and not (fit.solution.exact or fit.spec.differences):
        layers.append(Layer("band", along, low, role, upper=high))
        if fit.spec.inputs == (variable,) and not fit.spec.weights:
            found = forecast(inference, _undated(rows))
            share = f"Range for {percent(sample.config.confidence, 3)} of rows"
            layers.insert(0, Layer("band", along, found.low, "guide", share, upper=found.high))
    return layers


def _undated(rows: Sample) -> Sample:
    timeline = rows.timeline and replace(rows.timeline, dated=np.zeros(len(rows), bool))
    return replace(rows, timeline=timeline)


def time_chart(models: dict[Role, Inference]) -> Chart:
    fit = models["declared"].fit
    sample, outcome = fit.whole, fit.spec.outcome
    layers = [plotting.over_time(sample, sample.value(outcome), "data", "Actual")]
    for role, inference in models.items():
        fitted = inference.fit.scale.back(inference.fit.expected)
        label = NAMES[role] if len(models) > 1 else "Model"
        layers.append(plotting.over_time(inference.fit.tested, fitted, role, label))
    caption = "Good: the model follows the actual values closely."
    if any(inference.fit.memory for inference in models.values()):
        caption += " A model with memory also uses the periods just before each one."
    if not sample.in_sequence or sample.in_sequence.is_panel:
        caption += " Each point is the mean of the rows at that time."
    name = naming.label(outcome, sample)
    return Chart(
        "over-time", f"{name} over time", caption, plotting.time_label(sample), name,
        tuple(layers), y_unit=naming.unit(outcome, sample),
    )  # fmt: skip


def validation_chart(held_out: Outcome, outcome: Term, sample: Sample) -> Chart:
    actual, (value, low, high) = held_out.actual, held_out.recommended
    shown = plotting.spread_out(len(actual))
    missed = ((actual < low) | (actual > high))[shown]
    ends = np.array([actual.min(), actual.max()])
    layers = [
        Layer("line", ends, ends, "guide", "A perfect prediction"),
        Layer("points", value[shown][~missed], actual[shown][~missed], "data", "Inside its range"),
        Layer("points", value[shown][missed], actual[shown][missed], "alert", "Outside"),
    ]
    name, unit = naming.label(outcome, sample), naming.unit(outcome, sample)
    return Chart(
        "validation",
        "Predictions for rows that the model had not seen",
        "Good: the dots hug the line, and few fall outside their range.",
        f"Predicted {name}",
        f"Actual {name}",
        tuple(layer for layer in layers if layer.x is not None and len(layer.x)),
        x_unit=unit,
        y_unit=unit,
    )


def forecast_charts(
    found: Forecast, asked: Sample, outcome: Term, sample: Sample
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
    chart = Chart(
        "forecast",
        f"{name}: the recent past and the forecast",
        f"Each whisker is the range that should hold {percent(sample.config.confidence, 3)} "
        "of outcomes.",
        plotting.time_label(sample),
        name,
        (
            Layer("line", past.times[recent], sample.value(outcome)[recent], "data", "Actual"),
            Layer("ranges", timeline.times[shown], value, "recommended", "Predicted", low, high),
        ),
        y_unit=naming.unit(outcome, sample),
    )
    return (chart,)
