"""A page as plain text in a few shapes. The templates give each shape its HTML and Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar, Literal

from pipeline.results.charts import Chart

BLANK = "–"  # a cell that has no value
SHORT = 11  # characters; a date must not break at its hyphens
BADGES = {
    "pass": ("good", "✓", "Passes"),
    "sound": ("good", "✓", "Sound"),
    "caution": ("care", "!", "Caution"),
    "fail": ("bad", "✕", "Fails"),
    "unsound": ("bad", "✕", "Unsound"),
    "skipped": ("quiet", "–", "Not checked"),
    "accepted": ("quiet", "!", "Accepted"),
}


@dataclass(frozen=True)
class Badge:
    """A status, told by a mark and by words as well as by colour."""

    kind: ClassVar = "badge"
    tone: str
    mark: str
    text: str


def badge(status: str, text: str = "") -> Badge:
    tone, mark, usual_text = BADGES[status]
    return Badge(tone, mark, text or usual_text)


@dataclass(frozen=True)
class Link:
    kind: ClassVar = "link"
    text: str
    url: str


def linked(text: str, url: str | None) -> Link | str:
    return Link(text, url) if url else text


Cell = str | Badge | Link


@dataclass(frozen=True)
class Text:
    kind: ClassVar = "text"
    text: str
    style: Literal["plain", "headline", "lead", "note", "warning"] = "plain"
    label: str = ""  # opens the paragraph, in bold


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: str


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    kind: ClassVar = "code"
    text: str
    language: str = "text"


@dataclass(frozen=True)
class Column:
    title: str
    # Numbers and short words never wrap, and a range wraps only where there is no room.
    style: Literal["words", "short", "number", "range", "prose"] = "words"


def numbers(*titles: str) -> list[Column]:
    return [Column(title, "number") for title in titles]


def ranges(*titles: str) -> list[Column]:
    return [Column(title, "range") for title in titles]


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Figures:
    kind: ClassVar = "figures"
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Details:
    """What sits one level down."""

    kind: ClassVar = "details"
    title: str
    parts: Sequence["Part"]


@dataclass(frozen=True)
class Card:
    kind: ClassVar = "card"
    id: str
    title: Link | str
    badges: Sequence[Badge]
    parts: Sequence["Part"]


@dataclass(frozen=True)
class Trust:
    """One verdict."""

    kind: ClassVar = "trust"
    question: str
    badge: Badge
    reasons: Sequence[str]
    lesser_reasons: Sequence[str]  # one level down


Part = Text | Heading | Bullets | Code | Table | Figures | Details | Card | Trust


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Page:
    title: str
    description: str
    made: str
    facts: Sequence[Cell]
    sections: Sequence[Section]


# Each of these gives a list of one part, or of none where there is nothing to show.


def text(*sentences: str | None, label: str = "") -> list[Part]:
    words = " ".join(filter(None, sentences))
    return [Text(words, label=label)] if words else []


def note(*sentences: str | None) -> list[Part]:
    words = " ".join(filter(None, sentences))
    return [Text(words, "note")] if words else []


def bullets(items: Iterable[str]) -> list[Part]:
    distinct = list(dict.fromkeys(items))
    return [Bullets(distinct)] if len(distinct) > 1 else text(*distinct)


def figures(charts: Iterable[Chart]) -> list[Part]:
    """A caption that repeats the one before it is left out."""
    every = list(charts)
    repeats = (replace(b, caption="") if a.caption == b.caption else b for a, b in pairwise(every))
    return [Figures([every[0], *repeats])] if every else []


def details(title: str, parts: Sequence[Part]) -> list[Part]:
    return [Details(title, parts)] if parts else []


def headed(title: str, parts: Sequence[Part]) -> list[Part]:
    return [Heading(title), *parts] if parts else []


def table(
    caption: str, columns: Sequence[Column], rows: Iterable[Sequence[Cell | None]], most: int = 250
) -> list[Part]:
    """Leave out the columns that no row fills, and the rows past `most`."""
    every = list(rows)
    if not every:
        return []
    shown = every[:most]
    filled = [at for at in range(len(columns)) if any(row[at] for row in shown)]
    if len(every) > most:
        caption += f" (the first {most:,} of {len(every):,})"
    blanks = [BLANK if column.style in ("number", "range") else "" for column in columns]
    cells = [[row[at] or blanks[at] for at in filled] for row in shown]
    return [
        Table(caption, [_sized(columns[at], [row[at] for row in shown]) for at in filled], cells)
    ]


def _sized(column: Column, cells: list[Cell | None]) -> Column:
    short = all(len(cell) <= SHORT for cell in cells if isinstance(cell, str))
    is_text = not any(isinstance(cell, Link) for cell in cells)
    return (
        replace(column, style="short") if column.style == "words" and short and is_text else column
    )


def charts_in(parts: Iterable[Part | Section]) -> Iterator[Chart]:
    for part in parts:
        if isinstance(part, Figures):
            yield from part.charts
        elif isinstance(part, Section | Card | Details):
            yield from charts_in(part.parts)


def described(chart: Chart) -> str:
    """A chart's alternative text. Its caption, which stands beside it, says the rest."""
    axes = " against ".join(filter(None, [chart.y_label, chart.x_label]))
    return f"Chart: {chart.title}" + (f" ({axes})" if axes and axes != chart.title else "")
