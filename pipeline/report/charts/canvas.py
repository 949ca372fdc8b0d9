"""A canvas to draw on, measured in pixels from its top left corner.

Matplotlib's Axes cost three times as much to lay out and draw as all of a chart's own marks, so
the marks go straight onto a Figure.
"""

import io
import re
import warnings
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from pipeline.report.charts.lettering import FONT, SIZE

WIDTH = 420  # scaled to a phone's width, the lettering is still 11 pixels high
PAPER, INK, MUTED, GRID = "#ffffff", "#1d2329", "#555f6a", "#e4e7ea"
# Blue and orange stay apart for colour-blind readers; dashes and rings say the same again.
COLOURS = {
    "data": "#4a5866",
    "declared": "#c96a00",
    "recommended": "#0b62b0",
    "guide": "#7d8791",
    "alert": "#b8185a",
}
IN_THE_DARK = {
    PAPER: "#15191d",
    INK: "#e6e9ec",
    MUTED: "#a9b2bb",
    GRID: "#2e353c",
    COLOURS["data"]: "#b4c0cc",
    COLOURS["declared"]: "#f0a23c",
    COLOURS["recommended"]: "#6db3f2",
    COLOURS["alert"]: "#ff7fb0",
}
# The image brings its own paper, so it stays legible where a viewer ignores this stylesheet.
STYLE = (
    "text{font-family:-apple-system,'Segoe UI',Roboto,Arial,sans-serif!important}"
    f"[id^=halo] text{{paint-order:stroke;stroke:{PAPER};stroke-width:3px}}"
    "@media (prefers-color-scheme:dark){"
    + "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in IN_THE_DARK.items()
        for paint in ("fill", "stroke")
    )
    + f"[id^=halo] text{{stroke:{IN_THE_DARK[PAPER]}}}}}"
)
# Text stays text, so that the reader's own fonts supply any script.
SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "path.simplify": False,
    "path.snap": False,
    "text.usetex": False,
}
NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
DOT = re.compile(r"M (\S+ \S+) \nL \1 \n")


class Canvas:
    def __init__(self) -> None:
        self._marks: list[Artist] = []
        self._downward = Affine2D()  # completed once the height is known

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        width: float = 1,
        dashed: bool = False,
        opacity: float = 1,
        cap: Literal["butt", "round"] = "butt",
    ) -> None:
        """NaN breaks the line."""
        line = Line2D(
            *np.round(np.array([x, y], float), 1), linewidth=width, color=colour, alpha=opacity
        )
        line.set_solid_capstyle(cap)
        if dashed:
            line.set_dashes((3.5, 2.5))
        self._marks.append(line)

    def strokes(
        self,
        start: tuple[ArrayLike, ArrayLike],
        end: tuple[ArrayLike, ArrayLike],
        colour: str,
        width: float = 1,
        dashed: bool = False,
        opacity: float = 1,
        cap: Literal["butt", "round"] = "butt",
    ) -> None:
        """Separate straight strokes, as one path."""
        x0, y0, x1, y1, gap = np.broadcast_arrays(*start, *end, np.nan)
        x, y = np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()
        self.line(x, y, colour, width, dashed, opacity, cap)

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str, size: float, opacity: float = 1
    ) -> None:
        """Strokes of no length with round ends: an eighth of the bytes that markers take."""
        self.strokes((x, y), (x, y), colour, size, opacity=opacity, cap="round")

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float) -> None:
        outline = Path(np.round(np.column_stack([x, y]), 1))
        self._marks.append(PathPatch(outline, facecolor=colour, alpha=opacity, linewidth=0))

    def text(
        self,
        x: float,
        y: float,
        words: str,
        align: Literal["left", "center", "right"] = "left",
        colour: str = MUTED,
        halo: bool = False,
    ) -> None:
        """One line, whose middle is at height `y`."""
        text = Text(round(x, 1), round(y + 0.35 * SIZE, 1), words, color=colour, ha=align)
        text.set_fontproperties(FONT)
        text.set_parse_math(False)
        if halo:
            text.set_gid(f"halo{len(self._marks)}")
        self._marks.append(text)

    def svg(self, height: float) -> bytes:
        self._downward.scale(1, -1).translate(0, height)
        figure = Figure((WIDTH / 72, height / 72), dpi=72, facecolor=PAPER)
        for order, mark in enumerate(self._marks):
            mark.set_transform(self._downward)
            mark.set_zorder(order)
            figure.add_artist(mark)
        written = io.StringIO()
        with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
            # Matplotlib's font only measures the text; the reader's browser draws it.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            FigureCanvasSVG(figure).print_svg(written, metadata=NO_METADATA)
        image = written.getvalue()
        image = image[image.index("<svg") :].replace("</style>", f"{STYLE}</style>", 1)
        return DOT.sub(r"M\1h.01", image).encode()
