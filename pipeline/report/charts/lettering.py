"""Measure, shorten and wrap text, so that margins can be computed without a layout engine."""

import re
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from matplotlib import get_data_path
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font, LoadFlags

SIZE = 14
LINE = 17
PLAIN: dict[str, Any] = dict.fromkeys(("style", "variant", "weight", "stretch"), "normal")
# It is wider than the fonts that browsers use instead, so what fits here fits there.
FONT = FontProperties(family="DejaVu Sans", size=SIZE, **PLAIN)
FONTS = Path(get_data_path(), "fonts", "ttf")
# XML has no way to write these.
UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def width(text: str) -> float:
    return sum(map(_advance, text))


def shorten(text: str, room: float) -> str:
    """One line. The middle goes first, since names that start alike tend to end differently."""
    text = tidy(text)
    if width(text) <= room:
        return text
    keep = min(len(text), int(room / 3))
    while keep > 1 and width(_without_middle(text, keep)) > room:
        keep -= 1
    return _without_middle(text, keep)


def wrap(text: str, room: float, most: int = 2) -> list[str]:
    """Break between words where one fits, and else within it."""
    lines: list[str] = []
    rest = tidy(text)
    while len(lines) < most - 1 and width(rest) > room:
        fits = sum(edge <= room for edge in accumulate(map(_advance, rest)))
        end = max(rest.rfind(" ", 0, fits + 1), rest.rfind("_", 0, fits) + 1) or fits
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, shorten(rest, room)] if rest else lines


def tidy(text: str) -> str:
    return " ".join(UNWRITABLE.sub(" ", text).split())


def _without_middle(text: str, keep: int) -> str:
    end = keep * 2 // 5
    return f"{text[: keep - end].rstrip()}…{text[len(text) - end :].lstrip()}"


@cache
def _advance(character: str) -> float:
    font = FT2Font(str(FONTS / "DejaVuSans.ttf"))  # an open one must not be shared with a fork
    if not font.get_char_index(ord(character)):
        return SIZE  # Chinese, Japanese and Korean characters are square
    glyph = font.load_char(ord(character), LoadFlags.NO_SCALE)
    return SIZE * glyph.horiAdvance / font.units_per_EM
