"""Lay out one worded chart: legend, frame, marks."""

from dataclasses import replace

import numpy as np

from pipeline.formatting import decimals
from pipeline.report.charts.axis import as_numbers, axis_for, category_axis
from pipeline.report.charts.canvas import COLOURS, INK, WIDTH, Canvas, own_settings
from pipeline.report.charts.frame import EDGE, ROOM, Frame
from pipeline.report.charts.lettering import LINE, shorten, width
from pipeline.report.charts.marks import Marks, key
from pipeline.results.charts import Chart, Layer

KEY_WIDTH = 24
SHADES = 8
LARGEST_WRITTEN_MATRIX = 5


@own_settings()
def svg(chart: Chart) -> bytes:
    canvas = Canvas()
    if chart.layers and chart.layers[0].kind == "matrix":
        return canvas.svg(_matrix(canvas, chart.layers[0], str(chart.x_label)))
    chart = _bars_as_columns(chart)
    layers, x_label, y_label = list(chart.layers), str(chart.x_label), str(chart.y_label)
    top = _legend(canvas, layers)
    if chart.x_categories:
        x_axis = category_axis(x_label, [str(name) for name in chart.x_categories])
    else:
        x_axis = axis_for(x_label, chart.x_unit, [x for each in layers for x in _xs(each)])
    y_axis = axis_for(y_label, chart.y_unit, [y for each in layers for y in _ys(each)])
    # Names read best one to a row, unless a line runs through them in order.
    rows = bool(chart.x_categories) and not any(each.kind in ("line", "band") for each in layers)
    frame = Frame(canvas, *((y_axis, x_axis) if rows else (x_axis, y_axis)), top)
    Marks(frame, layers).draw()
    return canvas.svg(frame.height)


def _bars_as_columns(chart: Chart) -> Chart:
    """Level bars are columns over categories, and their limits are rules at a value."""
    names = next((layer.names for layer in chart.layers if layer.kind == "bars"), None)
    if names is None:
        return chart
    layers = tuple(
        replace(layer, kind="columns", x=np.arange(len(names)))
        if layer.kind == "bars"
        else replace(layer, kind="hline", x=None, y=layer.x if layer.y is None else layer.y)
        for layer in chart.layers
    )
    label, unit = (chart.x_label, chart.x_unit) if chart.x_label else (chart.y_label, chart.y_unit)
    return replace(chart, layers=layers, x_categories=names, x_label="", y_label=label, y_unit=unit)


def _xs(layer: Layer) -> list[np.ndarray]:
    if layer.x is None:
        return []
    if layer.kind == "columns" and len(layer.x) > 1:
        x = as_numbers(layer.x)
        whole = bool((x == x.round()).all())  # the axis keeps whole ticks, and its padding is room
        half = 0 if whole and len(x) > 12 else (x[1] - x[0]) / 2
        return [layer.x, x - half, x + half]
    return [layer.x]


def _ys(layer: Layer) -> list[np.ndarray]:
    foot = np.zeros(1) if layer.kind == "columns" else None
    return [each for each in (layer.y, layer.lower, layer.upper, foot) if each is not None]


def _legend(canvas: Canvas, layers: list[Layer]) -> float:
    """Draw it above the plot, where it hides nothing, and return the height used."""
    labelled = {str(layer.label): layer for layer in layers if layer.label}
    x, y = float(EDGE), EDGE + LINE / 2
    for label, layer in labelled.items():
        words = shorten(label, ROOM - KEY_WIDTH)
        if x > EDGE and x + KEY_WIDTH + width(words) > WIDTH - EDGE:
            x, y = EDGE, y + LINE + 2
        key(canvas, x, y, layer, layers)
        canvas.text(x + KEY_WIDTH, y, words)
        x += KEY_WIDTH + width(words) + 8
    return y + LINE if labelled else EDGE


def _matrix(canvas: Canvas, layer: Layer, key: str) -> float:
    """Correlations as tinted cells. Columns carry the numbers of the rows."""
    assert layer.y is not None
    count, values = len(layer.names), layer.y
    numbers = [str(at) for at in range(1, count + 1)]
    names = [f"{name} · {number}" for name, number in zip(layer.names, numbers, strict=True)]
    across = category_axis(key, numbers)
    frame = Frame(canvas, across, category_axis("", names), 0)
    shades = np.round(np.nan_to_num(values) * SHADES)
    for shade in np.unique(shades[shades != 0]):
        row, column = np.nonzero(shades == shade)
        y, colour = frame.y(row), COLOURS["recommended" if shade > 0 else "declared"]
        height = (frame.bottom - frame.top) / count - 1
        left, right = frame.x(column - 0.48), frame.x(column + 0.48)
        canvas.strokes((left, y), (right, y), colour, height, opacity=0.55 * abs(shade) / SHADES)
    if count <= LARGEST_WRITTEN_MATRIX:
        xs, ys = frame.x(range(count)), frame.y(range(count))
        for (i, j), value in np.ndenumerate(values):
            if i != j and np.isfinite(value):
                canvas.text(xs[j], ys[i], decimals(value), "center", INK)
    return frame.height
