"""Layers for charts, thinned so that any number of rows costs about the same to draw."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import special

from pipeline.analysis.design import naming
from pipeline.analysis.design.response import event_of, kind_of
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term, column
from pipeline.results.charts import Chart, Layer, Role
from pipeline.results.messages import Words, say

MOST_POINTS = 1_000
MOST_LINE_POINTS = 1_200
EXTREMES = 25
ZERO = Layer("hline", y=np.zeros(1), role="guide")


def spread_out(n: int, most: int = MOST_POINTS) -> np.ndarray:
    """Positions of a seeded sample. Every n-th row could fall in step with a season."""
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False))


def points(x: np.ndarray, y: np.ndarray, role: Role = "data", label: Words = "") -> Layer:
    shown = spread_out(len(x))
    if len(shown) < len(x):
        shown = np.unique(np.r_[shown, _extremes(x), _extremes(y)])
    return Layer("points", x[shown], y[shown], role, label)


def _extremes(values: np.ndarray) -> np.ndarray:
    """The lowest and highest of each of a few stretches of the rows."""
    stretches = np.array_split(values, EXTREMES)
    starts = np.cumsum([0, *map(len, stretches[:-1])])
    return (starts + np.array([[each.argmin(), each.argmax()] for each in stretches]).T).ravel()


def series(x: np.ndarray, y: np.ndarray, role: Role = "data", label: Words = "") -> Layer:
    """A line in time. A long one keeps the highest and lowest row of each stretch."""
    if len(x) > MOST_LINE_POINTS:
        width = -(-2 * len(x) // MOST_LINE_POINTS)
        stretches = np.pad(y, (0, -len(y) % width), mode="edge").reshape(-1, width)
        starts = width * np.arange(len(stretches))
        shown = np.unique(np.r_[starts + stretches.argmin(1), starts + stretches.argmax(1)])
        x, y = x[shown], y[shown]
    return Layer("line", x, y, role, label)


def over_time(sample: Sample, y: np.ndarray, role: Role = "data", label: Words = "") -> Layer:
    """Where several rows share a time, the line follows their mean."""
    assert sample.timeline
    starts = np.r_[0, np.flatnonzero(np.diff(sample.timeline.periods)) + 1]
    means = np.add.reduceat(y, starts) / np.diff(np.r_[starts, len(y)])
    return series(sample.timeline.times[starts], means, role, label)


def local_average(x: np.ndarray, y: np.ndarray, role: Role) -> Layer:
    """Straight lines fitted near each of a few places, as lowess does, on a sample of the rows."""
    shown = spread_out(len(x), 5_000)
    x, y = x[shown], y[shown]
    first, last = np.quantile(x, [0.01, 0.99])
    places = np.linspace(first, last, 25)
    offsets = (x - places[:, None]) / (np.ptp(x) or 1)
    reach = np.quantile(np.abs(offsets), 0.7 if len(x) < 200 else 0.35, axis=1, keepdims=True)
    weights = np.exp(-2.5 * (offsets / (reach + 1e-9)) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    middle = (weights * offsets).sum(axis=1)
    centred = offsets - middle[:, None]
    slopes = (weights * centred) @ y / ((weights * centred**2).sum(axis=1) + 1e-9)
    return Layer("line", places, weights @ y - slopes * middle, role, say("legend.local_average"))


def axis_values(term: Term, values: np.ndarray, sample: Sample) -> np.ndarray:
    return (values * 86_400).astype("datetime64[s]") if naming.is_date(term, sample) else values


def time_label(sample: Sample) -> Words:
    name = sample.table.time or ""
    return naming.label(column(name), sample)


def chart(
    name: str,
    /,
    x: Words,
    y: Words,
    layers: Iterable[Layer],
    units: tuple[str, str] = ("", ""),
    **values: object,
) -> Chart:
    """Its title and caption are the sentences `chart.<name>.…`, filled with `values`."""
    title, caption = say(f"chart.{name}.title", **values), say(f"chart.{name}.caption", **values)
    return Chart(name.replace("_", "-"), title, caption, x, y, tuple(layers), (), *units)


def of_response(
    name: str, x: Words, layers: list[Layer], fit: Fit, x_unit: str = "", **values: object
) -> Chart:
    """A chart with the response up its side: a chance in per cent, a rate per its exposure."""
    sample, spec = fit.whole, fit.spec
    response, unit = naming.label(spec.outcome, sample), naming.unit(spec.outcome, sample)
    if kind_of(spec, sample) == "chance":
        event = event_of(spec.outcome, sample.table)
        response, unit = (
            say("label.chance", label=response, name=spec.outcome.text, event=event),
            "%",
        )
        layers = [layer.times(100) for layer in layers]
    elif spec.exposure:
        response = say("label.rate", label=response, per=naming.label(spec.exposure, sample))
    return chart(name, x, response, layers, (x_unit, unit), response=response, **values)


def against_fitted(name: str, fit: Fit, y: np.ndarray, y_label: Words, role: Role) -> Chart:
    x, response = fit.expected, fit.spec.response
    x = x if fit.is_linear else fit.scale.back(x)
    x_label = say("axis.fitted", name=naming.label(response, fit.sample))
    layers = [ZERO] * bool(y.min() < 0) + [points(x, y), local_average(x, y, role)]
    return chart(name, x_label, y_label, layers, (naming.unit(response, fit.sample), ""))


def residuals_chart(fit: Fit, name: str, role: Role) -> Chart:
    found = against_fitted("residuals", fit, fit.standardised, say("axis.error"), role)
    return replace(found, name=name)


def in_bands(
    x: np.ndarray, shares: np.ndarray, trials: np.ndarray, most: int = 10
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In a few bands of `x`: its mean, the share seen, and the trials."""
    rounded = np.round((x - x.min()) / (np.ptp(x) or 1), 9)
    cuts = np.unique(np.quantile(rounded, np.linspace(0, 1, min(most, len(x) // 10) + 1)[1:-1]))
    bands = np.unique(np.searchsorted(cuts, rounded), return_inverse=True)[1]
    sizes = np.bincount(bands, trials)
    middles, seen = (np.bincount(bands, each * trials) / sizes for each in (x, shares))
    return middles, seen, sizes


def calibration_chart(
    name: str, chances: np.ndarray, shares: np.ndarray, trials: np.ndarray
) -> Chart:
    said, seen, sizes = in_bands(chances, shares, trials)
    low, high = 100 * special.betaincinv(
        seen * sizes + 0.5, (1 - seen) * sizes + 0.5, [[0.025], [0.975]]
    )
    layers = (
        Layer("line", 100 * said[[0, -1]], 100 * said[[0, -1]], "guide", say("legend.perfect")),
        Layer("ranges", 100 * said, 100 * seen, "data", "", low, high),
    )
    found = chart(
        "calibration", say("axis.chance_given"), say("axis.share_seen"), layers, ("%", "%")
    )
    return replace(found, name=name)
