"""A canvas to draw on, measured in pixels from its top left corner.

Marks go straight to Matplotlib's SVG renderer. A Figure and its artists would take several times
as long, and would take their looks from the user's matplotlibrc.
"""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from matplotlib import rcParams
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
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
# Every setting that the renderer and the tick locator read.
SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text, so that the reader's own fonts supply any script
    "svg.id": None,
    "path.simplify": False,
    "axes.autolimit_mode": "data",
}
NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
Cap = Literal["butt", "round"]
DOT = re.compile(r"M (\S+ \S+) \nL \1 \n")


@contextmanager
def own_settings() -> Iterator[None]:
    """As `rc_context`, which copies every setting, and takes a fifth as long as a whole chart."""
    theirs = {name: rcParams[name] for name in SETTINGS}
    rcParams.update(SETTINGS)
    try:
        yield
    finally:
        rcParams.update(theirs)


class Canvas:
    def __init__(self) -> None:
        self._marks: list[Callable[[RendererSVG], None]] = []
        self._downward = Affine2D()  # completed once the height is known
        self._anchor = Text()  # tells the renderer how to align each text in turn

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        width: float = 1,
        dashed: bool = False,
        opacity: float = 1,
        cap: Cap = "butt",
    ) -> None:
        """NaN breaks the line."""
        pen, path = _pen(colour, width, opacity, dashed, cap), _path(x, y)
        self._marks.append(lambda renderer: renderer.draw_path(pen, path, self._downward))

    def strokes(
        self,
        start: tuple[ArrayLike, ArrayLike],
        end: tuple[ArrayLike, ArrayLike],
        colour: str,
        width: float = 1,
        dashed: bool = False,
        opacity: float = 1,
        cap: Cap = "butt",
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
        pen, path, fill = _pen(colour, 0), _path(x, y), to_rgba(colour, opacity)
        self._marks.append(lambda renderer: renderer.draw_path(pen, path, self._downward, fill))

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
        x, y = round(x, 1), round(y + 0.35 * SIZE, 1)

        def write(renderer: RendererSVG) -> None:
            self._anchor.set_x(x)
            self._anchor.set_horizontalalignment(align)
            if halo:
                renderer.open_group("halo")
            renderer.draw_text(_pen(colour), x, y, words, FONT, 0, mtext=self._anchor)
            if halo:
                renderer.close_group("halo")

        self._marks.append(write)

    def svg(self, height: float) -> bytes:
        """Call it within `own_settings`."""
        self._downward.scale(1, -1).translate(0, height)
        self.area([0, WIDTH, WIDTH, 0], [0, 0, height, height], PAPER, 1)
        *marks, paper = self._marks
        written = io.StringIO()
        renderer = RendererSVG(WIDTH, height, written, metadata=NO_METADATA)
        for mark in (paper, *marks):
            mark(renderer)
        renderer.finalize()
        image = written.getvalue()
        image = image[image.index("<svg") :].replace("</style>", f"{STYLE}</style>", 1)
        return DOT.sub(r"M\1h.01", image).encode()


def on_paper(svg: bytes) -> bytes:
    """In the font that it was measured in, with no dark colours."""
    halo = f'style="paint-order:stroke;stroke:{PAPER};stroke-width:3px" id="halo'
    return svg.replace(STYLE.encode(), b"", 1).replace(b'<g id="halo', f"<g {halo}".encode())


@lru_cache(maxsize=256)
def _pen(
    colour: str, width: float = 1, opacity: float = 1, dashed: bool = False, cap: Cap = "butt"
) -> GraphicsContextBase:
    pen = GraphicsContextBase()
    pen.set_foreground(to_rgba(colour, opacity))
    pen.set_linewidth(width)
    pen.set_capstyle(cap)
    if dashed:
        pen.set_dashes(0, (3.5 * width, 2.5 * width))
    return pen


def _path(x: ArrayLike, y: ArrayLike) -> Path:
    return Path(np.array([x, y], float).T.round(1))
