"""The mean response along one predictor, over the rows that it rests on."""

from dataclasses import replace

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.design import naming
from pipeline.analysis.effects.margins import Margins, held
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.predict import predict
from pipeline.config.terms import Term
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

GRID = 24
ROWS_AVERAGED = 2_000
MOST_LEVELS = 24
ROWS_AT_AN_END = 10  # with fewer beyond it, a curve would be drawn through next to nothing


def effect_chart(variable: Term, inference: Inference, declared: Inference) -> Chart:
    """The reported effect of a number. Each row keeps its miss, with all else held equal."""
    fit, sample = inference.fit, inference.fit.sample
    if fit.spec.differences:
        return _changes_chart(variable, fit)
    x, adjusted = sample.value(variable), fit.spec.variables != (variable,) or bool(fit.absorber)
    grid = _grid(x, fit, min(ROWS_AT_AN_END, len(x) // 100))
    line, low, high = means_along(variable, grid, inference)
    y = _per_exposure(sample.value(fit.spec.outcome), fit)
    if adjusted:
        inside = (grid[0] <= x) & (x <= grid[-1])
        own = _per_exposure(fit.scale.back(fit.fitted), fit)[inside]
        x, y, on_line = x[inside], y[inside], np.interp(x[inside], grid, line)
        y = on_line * y / own * own.sum() / y.sum() if fit.scale.is_log else on_line + y - own
    along = plotting.axis_values(variable, grid, sample)
    layers = [
        Layer("band", along, low, "recommended", upper=high),
        _rows(variable, x, y, fit),
        Layer("line", along, line, "recommended"),
    ]
    if not adjusted and not fit.shares_estimates_with(declared.fit):
        straight = means_along(variable, grid, declared)[0]
        if np.abs(straight - line).max() > 0.05 * np.ptp(line):
            layers[-1] = replace(layers[-1], label=say("legend.recommended"))
            layers.append(Layer("line", along, straight, "declared", say("legend.declared")))
    return _chart("effect", variable, fit, layers, adjusted=adjusted)


def scatter_chart(name: str, variable: Term, declared: Inference) -> Chart:
    """The rows as they are, with the declared model."""
    fit, sample = declared.fit, declared.fit.sample
    x, y = sample.value(variable), _per_exposure(sample.value(fit.spec.outcome), fit)
    label, others = say("legend.declared"), len(fit.spec.variables) > 1
    if variable in sample.levels:
        counts = sample.counts(variable)
        common = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
        grid = np.sort(common[counts[common] > 0]).astype(float)
        shown, places = np.isin(x, grid), np.arange(len(grid))
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, int(shown.sum()))
        mean, low, high = means_along(variable, grid, declared)
        layers = [
            plotting.points(np.searchsorted(grid, x[shown]) + jitter, y[shown]),
            Layer("ranges", places, mean, "declared", label, low, high),
        ]
        cut = 0 if shown.all() else len(grid)
        found = _chart("link", variable, fit, layers, others=others, cut=cut)
        levels = tuple(sample.levels[variable][int(at)] for at in grid)
        return replace(found, name=name, x_categories=levels)
    grid = _grid(x, fit)
    along, (mean, low, high) = (
        plotting.axis_values(variable, grid, sample),
        means_along(variable, grid, declared),
    )
    layers = [
        *_range_for_rows(variable, grid, along, declared),
        Layer("band", along, low, "declared", upper=high),
        _rows(variable, x, y, fit),
        Layer("line", along, mean, "declared", label),
    ]
    return replace(_chart("link", variable, fit, layers, others=others, cut=0), name=name)


def means_along(variable: Term, grid: np.ndarray, inference: Inference) -> np.ndarray:
    """The mean response and its two ends, were every row at each of these values."""
    fit, among = inference.fit, np.zeros(len(inference.fit.sample), bool)
    among[plotting.spread_out(len(among), ROWS_AVERAGED)] = True
    margins = Margins(replace(inference, refine=None), among)
    settings = [held(variable, at, margins.rows, fit) for at in np.r_[grid, grid[-1]]]
    found = map(margins.compare, settings[::2], settings[1::2])
    levels = [margins.level(end) for each in found for end in (each.low, each.high)]
    return np.array([[e.estimate, e.low, e.high] for e in levels[: len(grid)]], float).T


def _grid(x: np.ndarray, fit: Fit, cut: int = 0) -> np.ndarray:
    """From end to end but for `cut` rows at each. An anonymous chart must not end at a row."""
    first, last = np.partition(x, [cut, -1 - cut])[[cut, -1 - cut]]
    if fit.sample.config.anonymous and np.ptp(typical := np.percentile(x, [10, 90])):
        first, last = typical
    return np.linspace(first, last, GRID)


def _per_exposure(values: np.ndarray, fit: Fit) -> np.ndarray:
    return values / fit.sample.value(fit.spec.exposure) if fit.spec.exposure else values


def _rows(variable: Term, x: np.ndarray, y: np.ndarray, fit: Fit) -> Layer:
    """Dots at 0 and 1 would show nothing, so a yes-or-no is shown by bands of rows."""
    if _is_yes_or_no(fit):
        x, y, _ = plotting.in_bands(x, y, np.ones(len(x)), 20)
        y = y.clip(0, 1)
    return plotting.points(plotting.axis_values(variable, x, fit.sample), y)


def _is_yes_or_no(fit: Fit) -> bool:
    return fit.sample.two_values(fit.spec.outcome) == (0, 1)


def _range_for_rows(
    variable: Term, grid: np.ndarray, along: np.ndarray, declared: Inference
) -> list[Layer]:
    fit, sample = declared.fit, declared.fit.sample
    alone = fit.spec.variables == fit.spec.inputs == (variable,) and not fit.spec.helpers
    if (
        not (alone and fit.is_linear and declared.df)
        or fit.exact
        or fit.memory
        or _is_yes_or_no(fit)
    ):
        return []
    rows = sample.take(np.zeros(len(grid), int)).setting({variable: grid})
    undated = rows.timeline and replace(rows.timeline, dated=np.zeros(len(rows), bool))
    found = predict(declared, replace(rows, timeline=undated))
    share = say("legend.range", share=sample.config.confidence)
    return [Layer("band", along, found.low, "guide", share, upper=found.high)]


def _changes_chart(variable: Term, fit: Fit) -> Chart:
    """Series that drift are compared by their changes, so that is what is drawn."""
    sample = fit.sample
    assert sample.timeline
    x, y = (
        fit.on_tested(values - sample.timeline.lagged(values, 1, np.nan))
        for values in (sample.value(variable), sample.value(fit.spec.outcome))
    )
    pair, period = (variable, fit.spec.outcome), naming.period(sample)
    predictor, response = naming.labels(pair, sample)
    across, up = (say("axis.change", name=name, period=period) for name in (predictor, response))
    units = naming.unit(variable, sample), naming.unit(fit.spec.outcome, sample)
    layers = [plotting.ZERO, plotting.points(x, y)]
    return plotting.chart(
        "changes", across, up, layers, units, predictor=predictor, response=response
    )


def _chart(name: str, variable: Term, fit: Fit, layers: list[Layer], **values: object) -> Chart:
    sample = fit.sample
    predictor = naming.label(variable, sample)
    unit = "" if naming.is_date(variable, sample) else naming.unit(variable, sample)
    banded = _is_yes_or_no(fit) and variable not in sample.levels
    return plotting.of_response(
        name, predictor, layers, fit, unit, predictor=predictor, banded=banded, **values
    )
