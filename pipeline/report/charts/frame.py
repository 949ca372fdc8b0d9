"""The frame of a plot: margins that fit its labels, then grid, ticks and axis titles."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pipeline.report.charts.axis import Axis
from pipeline.report.charts.canvas import COLOURS, GRID, INK, WIDTH, Canvas
from pipeline.report.charts.lettering import LINE, shorten, width, wrap

EDGE = 6
GAP = 7
ROOM = WIDTH - 2 * EDGE
PLOT_HEIGHT = 200
WIDEST_NAMES = 190
MOST_ROWS = 60


class Frame:
    """An upright axis of names makes rows, which read from the top down."""

    def __init__(self, canvas: Canvas, across: Axis, up: Axis, top: float) -> None:
        self.canvas, self.across, self.up, self.rows = canvas, across, up, up.named
        lines = 8 if len(up.ticks) <= 14 else 2 if len(up.ticks) <= 30 else 1
        names = [wrap(label, WIDEST_NAMES, lines) for label in up.labels]
        self.left = EDGE + GAP + max((width(line) for name in names for line in name), default=0)
        self.right = WIDTH - EDGE - 4.0
        for line in wrap(up.title, ROOM):
            canvas.text(EDGE, top + LINE / 2, line, colour=INK)
            top += LINE
        self.top = top + 12
        self.bottom = self.top + (_rows_height(names) if self.rows else PLOT_HEIGHT)
        self._upright_ticks(names)
        self.height = self._level_ticks()

    def x(self, values: np.ndarray | Sequence[float]) -> np.ndarray:
        return self.across.place(values, self.left, self.right)

    def y(self, values: np.ndarray | Sequence[float]) -> np.ndarray:
        ends = (self.top, self.bottom) if self.rows else (self.bottom, self.top)
        return self.up.place(values, *ends)

    def _upright_ticks(self, names: list[list[str]]) -> None:
        heights = self.y(self.up.ticks)
        if not self.rows:
            self.canvas.strokes((self.left, heights), (self.right, heights), GRID)
        every = math.ceil(len(names) / MOST_ROWS) or 1
        for y, name in zip(heights[::every], names[::every], strict=True):
            for at, line in enumerate(name):
                middle = y + (at - (len(name) - 1) / 2) * (LINE - 1)
                self.canvas.text(self.left - GAP, middle, line, "right")

    def _level_ticks(self) -> float:
        """Draw the bottom axis, and return the height that the whole chart needs."""
        canvas, y = self.canvas, self.bottom
        labelled = _spaced(self.x(self.across.ticks), self.across.labels)
        places = [place for place, _, _ in labelled]
        if self.rows and not self.across.named:
            canvas.strokes((places, self.top), (places, y), GRID)
        canvas.strokes(
            ([self.left, *places], y),
            ([self.right, *places], [y] + [y + 4] * len(places)),
            COLOURS["guide"],
        )
        for _, centre, label in labelled:
            canvas.text(centre, y + 16, label, "center")
        y += 29
        for line in wrap(self.across.title, ROOM):
            canvas.text(
                _inside((self.left + self.right) / 2, line), y + LINE / 2, line, "center", INK
            )
            y += LINE
        return math.ceil(y + EDGE)


def _rows_height(names: list[list[str]]) -> float:
    tallest = max(map(len, names), default=1)
    row = (
        6 + (LINE - 1) * tallest
        if tallest > 1
        else max(18, min(40, PLOT_HEIGHT / max(len(names), 1)))
    )
    return row * min(len(names), MOST_ROWS)


def _inside(centre: float, label: str) -> float:
    half = width(label) / 2
    return min(max(centre, 2 + half), WIDTH - 2 - half)


def _spaced(places: np.ndarray, labels: Sequence[str]) -> list[tuple[float, float, str]]:
    """Every tick, or every second or third..., so that no labels touch: (tick, centre, label)."""
    texts = [shorten(label, WIDEST_NAMES) for label in labels]
    ticks = [(x, _inside(x, text), text) for x, text in zip(places, texts, strict=True)]
    zero = next((at for at, text in enumerate(texts) if text.strip("$€£¥%") == "0"), 0)
    for every in range(1, len(ticks)):
        kept = ticks[zero % every :: every]
        if all(b[1] - a[1] >= (width(a[2]) + width(b[2])) / 2 + 6 for a, b in pairwise(kept)):
            return kept
    return ticks[:1]
