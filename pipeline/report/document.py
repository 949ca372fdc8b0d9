"""A page as words in a few shapes. Each writer gives the shapes their look in its format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Literal

from pipeline.results.charts import Chart
from pipeline.results.messages import Words, say

BLANK = "–"  # a cell that has no value
MOST_ROWS = 250
PHONE, GUTTER = 52, 2  # characters across, and between columns
SHORT = 11  # characters; a date must not break at its hyphens
# Numbers and short words never wrap, and a range only on paper.
Style = Literal["words", "short", "number", "range", "prose"]
STYLES: tuple[Style, ...] = ("words", "number", "range", "prose")
IN_RESULTS = say("page.in_results")
IN_EVIDENCE = say("page.in_evidence")
BADGES = {
    "pass": ("good", "✓"),
    "sound": ("good", "✓"),
    "caution": ("care", "!"),
    "fail": ("bad", "✕"),
    "unsound": ("bad", "✕"),
    "skipped": ("quiet", "–"),
    "accepted": ("quiet", "!"),
}


@dataclass(frozen=True)
class Badge:
    """A status, told by a mark and by words as well as by colour."""

    kind: ClassVar = "badge"
    tone: str
    mark: str
    text: Words


def badge(status: str, text: Words = "") -> Badge:
    return Badge(*BADGES[status], text or say(f"status.{status}"))


@dataclass(frozen=True)
class Link:
    kind: ClassVar = "link"
    text: Words
    url: str


def linked(text: Words, url: str | None) -> Link | Words:
    return Link(text, url) if url else text


Cell = Words | Badge | Link


def plain(cell: Cell) -> str:
    """A worded cell, where nothing can be coloured or clicked."""
    if isinstance(cell, Badge):
        return f"{cell.mark}\N{NO-BREAK SPACE}{cell.text}"
    return str(cell.text if isinstance(cell, Link) else cell)


@dataclass(frozen=True)
class Text:
    kind: ClassVar = "text"
    text: Words
    style: Literal["plain", "headline", "lead", "note", "warning"] = "plain"
    label: Words = ""  # opens the paragraph, in bold


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: Words


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    items: Sequence[Words]


@dataclass(frozen=True)
class Code:
    kind: ClassVar = "code"
    text: Words
    language: str = "text"


@dataclass(frozen=True)
class ColumnHead:
    title: Words
    style: Style = "words"


def numbers(*titles: Words) -> list[ColumnHead]:
    return [ColumnHead(title, "number") for title in titles]


def ranges(*titles: Words) -> list[ColumnHead]:
    return [ColumnHead(title, "range") for title in titles]


def columns(
    words: str = "", numbers: str = "", ranges: str = "", prose: str = "", **values: object
) -> list[ColumnHead]:
    """Columns of each style in turn, named by what follows `column.` in their titles' codes."""
    styled = zip(STYLES, (words, numbers, ranges, prose), strict=True)
    named = ((name, style) for style, names in styled for name in names.split())
    return [ColumnHead(say(f"column.{name}", **values), style) for name, style in named]


@dataclass(frozen=True)
class TablePart:
    kind: ClassVar = "table"
    caption: Words
    heads: Sequence[ColumnHead]
    rows: Sequence[Sequence[Cell]]

    @cached_property
    def columns(self) -> list[ColumnHead]:
        """The heads, with those over short words marked. Only a worded table can tell."""
        return [
            replace(head, style="short") if head.style == "words" and _short(cells) else head
            for head, *cells in zip(self.heads, *self.rows, strict=True)
        ]

    @cached_property
    def stacks(self) -> bool:
        """Whether a phone shows each row as a card: for sentences, or ranges that have no room."""
        styles = [head.style for head in self.columns]
        columns = zip(styles, *self.rows, strict=True)
        width = sum(max(_unbroken(cell, style) for cell in cells) for style, *cells in columns)
        return "prose" in styles or ("range" in styles and width + GUTTER * len(styles) > PHONE)


@dataclass(frozen=True)
class Figures:
    kind: ClassVar = "figures"
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Details:
    """What sits one level down."""

    kind: ClassVar = "details"
    title: Words
    parts: Sequence["Part"]


@dataclass(frozen=True)
class Backing(Details):
    """The rest of a section of the summary. It is shown with the evidence, beneath them all."""


@dataclass(frozen=True)
class Card:
    kind: ClassVar = "card"
    id: str
    title: Link | Words
    badges: Sequence[Badge]
    parts: Sequence["Part"]


@dataclass(frozen=True)
class Trust:
    """One verdict."""

    kind: ClassVar = "trust"
    question: Words
    badge: Badge
    reasons: Sequence[Words]
    lesser_reasons: Sequence[Words]  # one level down


Part = Text | Heading | Bullets | Code | TablePart | Figures | Details | Card | Trust


@dataclass(frozen=True)
class Section:
    id: str
    title: Words
    parts: Sequence[Part]
    folded: bool = False

    @cached_property
    def summary(self) -> "Section":
        return replace(self, parts=[part for part in self.parts if not isinstance(part, Backing)])

    @cached_property
    def evidence(self) -> "Section":
        rest = next((part for part in self.parts if isinstance(part, Backing)), Backing("", ()))
        return Section(f"{self.id}-evidence", rest.title, rest.parts, folded=True)


@dataclass(frozen=True)
class Page:
    title: Words
    description: Words
    made: str
    facts: Sequence[Cell]
    sections: Sequence[Section]


def together(*sentences: Words | None) -> Words:
    """One after another, without those that are missing."""
    said = list(filter(None, sentences))
    return say("page.sentences", sentences=said) if said[1:] else next(iter(said), "")


# Each of these gives a list of one part, or of none where there is nothing to show.


def text(*sentences: Words | None, label: Words = "") -> list[Part]:
    return [Text(together(*sentences), label=label)] if any(sentences) else []


def note(*sentences: Words | None) -> list[Part]:
    return [Text(together(*sentences), "note")] if any(sentences) else []


def bullets(items: Iterable[Words]) -> list[Part]:
    distinct = list(dict.fromkeys(filter(None, items)))
    return [Bullets(distinct)] if len(distinct) > 1 else text(*distinct)


def figures(charts: Iterable[Chart]) -> list[Part]:
    """A caption that repeats the one before it is left out."""
    every = list(charts)
    repeats = (replace(b, caption="") if a.caption == b.caption else b for a, b in pairwise(every))
    return [Figures([every[0], *repeats])] if every else []


def details(title: Words, parts: Sequence[Part]) -> list[Part]:
    return [Details(title, parts)] if parts else []


def evidence(title: Words, parts: Sequence[Part]) -> list[Part]:
    return [Backing(title, parts)] if parts else []


def headed(title: Words, parts: Sequence[Part]) -> list[Part]:
    return [Heading(title), *parts] if parts else []


def table(
    caption: Words,
    columns: Sequence[ColumnHead],
    rows: Iterable[Sequence[Cell | None]],
    most: int = 0,
    rest: Words = "",
    total: int = 0,  # if `rows` are only the first of more
) -> list[Part]:
    """Leave out empty columns, and the rows past `most`. `rest` says where they are."""
    every = list(rows)
    most, rest = (most, rest) if most else (MOST_ROWS, IN_RESULTS)
    filled = [at for at in range(len(columns)) if any(row[at] for row in every[:most])]
    if (total := max(total, len(every))) > most:
        caption = say("page.cut_table", caption=caption, shown=most, count=total, rest=rest)
    blanks = [BLANK if column.style in ("number", "range") else "" for column in columns]
    cells = [[row[at] or blanks[at] for at in filled] for row in every[:most]]
    return [TablePart(caption, [columns[at] for at in filled], cells)] if every else []


def _unbroken(cell: Any, style: object) -> int:
    """Its width in characters, if words take up to three lines."""
    text = plain(cell)
    return max([len(text) // 3, *map(len, text.split())]) if style == "words" else len(text)


def _short(cells: Iterable[object]) -> bool:
    return all(len(c) <= SHORT if isinstance(c, str) else isinstance(c, Badge) for c in cells)


def charts_in(parts: Iterable[Part | Section]) -> Iterator[Chart]:
    for part in parts:
        if isinstance(part, Figures):
            yield from part.charts
        elif isinstance(part, Section | Card | Details):
            yield from charts_in(part.parts)
