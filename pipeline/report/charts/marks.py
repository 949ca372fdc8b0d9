"""Draw each kind of layer within a frame."""

import numpy as np

from pipeline.report.charts.canvas import COLOURS, INK, PAPER, WIDTH, Canvas
from pipeline.report.charts.frame import Frame
from pipeline.report.charts.lettering import LINE, shorten, width
from pipeline.results.charts import Layer

BAND_OPACITY = 0.16
COLUMN_OPACITY = 0.7
MOST_NAMES = 8
Box = tuple[float, float, float]  # left, right, middle height


class Marks:
    """In a frame of rows, a layer's x runs down the page and its y across."""

    def __init__(self, frame: Frame, layers: list[Layer]) -> None:
        self.frame, self.canvas, self.layers = frame, frame.canvas, layers

    def draw(self) -> None:
        back_to_front = {
            "band": self.band,
            "columns": self.columns,
            "hline": self.rule,
            "vline": self.rule,
            "points": self.points,
            "line": self.line,
            "ranges": self.ranges,
        }
        for kind, draw in back_to_front.items():
            # A model that fits well would hide the line of the data.
            for layer in sorted(
                self.layers, key=lambda each: (each.kind, each.role) == ("line", "data")
            ):
                if layer.kind == kind:
                    draw(layer)
        taken: list[Box] = []
        for layer in self.layers:
            if layer.kind == "points":
                self.names(layer, taken)

    def at(self, x: np.ndarray | None, y: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        assert x is not None and y is not None
        frame = self.frame
        return (frame.x(y), frame.y(x)) if frame.rows else (frame.x(x), frame.y(y))

    def band(self, layer: Layer) -> None:
        edges = np.array([*self.at(layer.x, layer.y), *self.at(layer.x, layer.upper)])
        gaps = np.flatnonzero(np.isnan(edges).any(axis=0))
        for piece in np.split(edges, gaps, axis=1):
            x0, y0, x1, y1 = piece[:, ~np.isnan(piece).any(axis=0)]
            if len(x0):
                x, y = np.r_[x0, x1[::-1]], np.r_[y0, y1[::-1]]
                self.canvas.area(x, y, COLOURS[layer.role], BAND_OPACITY)

    def columns(self, layer: Layer) -> None:
        assert layer.y is not None
        foot, head = self.at(layer.x, np.zeros(len(layer.y))), self.at(layer.x, layer.y)
        if self.frame.rows:
            thickness = min(
                18, 0.7 * (self.frame.bottom - self.frame.top) / len(self.frame.up.ticks)
            )
        else:
            thickness = 0.85 * float(np.abs(np.diff(head[0])).min(initial=40))
        self.canvas.strokes(foot, head, COLOURS[layer.role], thickness, opacity=COLUMN_OPACITY)

    def rule(self, layer: Layer) -> None:
        frame, colour = self.frame, COLOURS[layer.role]
        values = layer.y if layer.kind == "hline" else layer.x
        assert values is not None
        if (layer.kind == "hline") != frame.rows:
            y = frame.y(values)
            self.canvas.strokes((frame.left, y), (frame.right, y), colour, 1.3, dashed=True)
        else:
            x = frame.x(values)
            self.canvas.strokes((x, frame.top), (x, frame.bottom), colour, 1.3, dashed=True)

    def points(self, layer: Layer) -> None:
        x, y = self.at(layer.x, layer.y)
        if layer.role == "alert":
            rings(self.canvas, x, y, 9 if len(x) <= 15 else 5.5)
            return
        if is_overlaid(layer, self.layers):
            half = 4 if len(x) <= 80 else 2.5
            self.canvas.strokes((x - half, y), (x + half, y), COLOURS[layer.role], half / 2)
            return
        size, opacity = (
            (6.5, 0.7) if len(x) <= 80 else (4.6, 0.55) if len(x) <= 600 else (3.8, 0.42)
        )
        if layer.role != "data" and len(x) <= 80:
            opacity = 1
        # One path is evenly tinted however its dots overlap; several show where they crowd.
        paths = 1 if opacity == 1 else 3 if len(x) <= 80 else 8
        for start in range(min(paths, len(x))):
            self.canvas.dots(x[start::paths], y[start::paths], COLOURS[layer.role], size, opacity)

    def line(self, layer: Layer) -> None:
        x, y = self.at(layer.x, layer.y)
        thickness = 1.3 if layer.role in ("data", "guide") else 2.2 if len(x) <= 200 else 1.3
        self.canvas.line(x, y, COLOURS[layer.role], thickness, is_lesser(layer, self.layers))

    def ranges(self, layer: Layer) -> None:
        colour, (x, y) = COLOURS[layer.role], self.at(layer.x, layer.y)
        (x0, y0), (x1, y1) = self.at(layer.x, layer.lower), self.at(layer.x, layer.upper)
        self.canvas.strokes((x0, y0), (x1, y1), colour, 2)
        estimates(self.canvas, x, y, layer, self.layers)

    def names(self, layer: Layer, taken: list[Box]) -> None:
        """Put each name beside its point, where it covers no other name."""
        points = zip(layer.names, *self.at(layer.x, layer.y), strict=False)
        named = [(name, x, y) for name, x, y in points if name and not np.isnan(x + y)][:MOST_NAMES]
        taken += [(x - 3, x + 3, y) for _, x, y in named]
        for name, x, y in named:
            label = shorten(str(name), 130)
            size = width(label)
            for left, middle in (
                (x + 8, y),
                (x - 8 - size, y),
                (x - size / 2, y - LINE),
                (x - size / 2, y + LINE),
            ):
                inside = (
                    self.frame.left <= left <= WIDTH - 2 - size
                    and self.frame.top <= middle <= self.frame.bottom - 4
                )
                if inside and not any(
                    left < end and start < left + size and abs(middle - height) < LINE - 3
                    for start, end, height in taken
                ):
                    self.canvas.text(left + size / 2, middle, label, "center", INK, halo=True)
                    taken.append((left, left + size, middle))
                    break


def rings(canvas: Canvas, x: np.ndarray | float, y: np.ndarray | float, size: float = 9) -> None:
    canvas.dots(x, y, COLOURS["alert"], size)
    canvas.dots(x, y, PAPER, size / 2 - 0.5)


def estimates(
    canvas: Canvas, x: np.ndarray | float, y: np.ndarray | float, layer: Layer, layers: list[Layer]
) -> None:
    """The marks of a range: hollow for the lesser of two kinds, and edged among the data."""
    size = 8
    if any(each.kind == "points" for each in layers):
        size = 10
        canvas.dots(x, y, PAPER, size + 3)
    canvas.dots(x, y, COLOURS[layer.role], size)
    if is_lesser(layer, layers):
        canvas.dots(x, y, PAPER, size - 3.5)


def is_overlaid(layer: Layer, layers: list[Layer]) -> bool:
    """A model's points among the data's are dashes, so that colour is not the only difference."""
    among_data = any(each.kind == "points" and each.role == "data" for each in layers)
    return among_data and layer.role in ("declared", "recommended")


def is_lesser(layer: Layer, layers: list[Layer]) -> bool:
    """A guide, or the declared model beside the recommended one: drawn dashed or hollow."""
    outranked = any((each.kind, each.role) == (layer.kind, "recommended") for each in layers)
    return layer.role == "guide" or (layer.role == "declared" and outranked)


def key(canvas: Canvas, x: float, y: float, layer: Layer, layers: list[Layer]) -> None:
    """A small sample of the layer, 18 pixels wide, for the legend."""
    colour, ends = COLOURS[layer.role], ([x, x + 18], [y, y])
    if layer.kind in ("band", "columns"):
        opacity = 1.5 * BAND_OPACITY if layer.kind == "band" else COLUMN_OPACITY
        canvas.line(*ends, colour, 11, opacity=opacity)
    elif layer.kind == "points" and layer.role == "alert":
        rings(canvas, x + 11, y)
    elif layer.kind == "points" and is_overlaid(layer, layers):
        canvas.line([x + 9, x + 17], [y, y], colour, 2)
    elif layer.kind == "points":
        canvas.dots(x + 11, y, colour, 7)
    elif layer.kind == "ranges":
        canvas.line(*ends, colour, 2)
        estimates(canvas, x + 9, y, layer, layers)
    else:
        canvas.line(*ends, colour, 1.8, layer.kind != "line" or is_lesser(layer, layers))
