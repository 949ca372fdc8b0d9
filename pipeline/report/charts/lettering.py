"""Measure, shorten and wrap text, so that margins can be computed without a layout engine."""

import re
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags

SIZE = 14
LINE = 17
# It is wider than the fonts that browsers use instead, so what fits here fits there.
FONT = FontProperties(family="DejaVu Sans", size=SIZE)
# XML has no way to write these.
UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def width(text: str) -> float:
    return sum(map(_advance, text))


def shorten(text: str, room: float) -> str:
    """One line. The middle goes first, since names that start alike tend to end differently."""
    text = _tidy(text)
    if width(text) <= room:
        return text
    keep = min(len(text), int(room / 3))
    while keep > 1 and width(_without_middle(text, keep)) > room:
        keep -= 1
    return _without_middle(text, keep)


def wrap(text: str, room: float, most: int = 2) -> list[str]:
    words = _tidy(text).split()
    lines: list[str] = []
    for word in words:
        if lines and (len(lines) == most or width(f"{lines[-1]} {word}") <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shorten(line, room) for line in lines]


def _tidy(text: str) -> str:
    return " ".join(UNWRITABLE.sub(" ", text).split())


def _without_middle(text: str, keep: int) -> str:
    end = keep * 2 // 5
    return f"{text[: keep - end].rstrip()}…{text[len(text) - end :].lstrip()}"


@cache
def _advance(character: str) -> float:
    font = get_font(findfont(FONT))
    if not font.get_char_index(ord(character)):
        return SIZE  # Chinese, Japanese and Korean characters are square
    glyph = font.load_char(ord(character), LoadFlags.NO_SCALE)
    return SIZE * glyph.horiAdvance / font.units_per_EM
