"""Fit a table to the width of the paper, where it cannot scroll."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from pipeline.report.charts import lettering
from pipeline.report.document import Badge, Cell, ColumnHead, TablePart, plain
from pipeline.report.paper import TEXT_WIDTH

SIZE = 7.5  # of DejaVu Sans, which is wider than Word's fonts
PADDING = 9
BOLDER = 1.16
LONGEST_WORD = 110  # a longer one is broken
# A cell of each style keeps this much on one line.
UNBROKEN = {"prose": 110, "range": 60, "number": 160, "short": 160}
LITTLE = 70  # enough to keep a range on one line


@dataclass(frozen=True)
class FittedTable:
    kind: ClassVar = "table"
    caption: str
    titles: Sequence[str]
    widths: Sequence[float]
    to_the_right: Sequence[bool]
    rows: Sequence[Sequence[Badge | str]]


def fitted(table: TablePart, continued: str) -> Iterator[FittedTable]:
    """Columns that do not fit go on in another table, which repeats the first."""
    heads, caption = table.columns, str(table.caption)
    needs = [_needs(head, cells) for head, *cells in zip(heads, *table.rows, strict=True)]
    groups = [[0]]
    for at in range(1, len(heads)):
        if sum(needs[each][0] for each in (*groups[-1], at)) > TEXT_WIDTH:
            groups.append([0])
        groups[-1].append(at)
    rows = [[c if isinstance(c, Badge) else plain(c) for c in row] for row in table.rows]
    for group in groups:
        yield FittedTable(
            caption if group is groups[0] else continued,
            [str(heads[at].title) for at in group],
            _shared_out([needs[at] for at in group]),
            [heads[at].style in ("number", "range") for at in group],
            [[row[at] for at in group] for row in rows],
        )


def _needs(head: ColumnHead, cells: list[Cell]) -> tuple[float, float]:
    """The least width that breaks no word or number, and the width that needs no second line."""
    texts = [(plain(cell), BOLDER if isinstance(cell, Badge) else 1) for cell in cells]
    whole = max(weight * _width(text) for text, weight in texts)
    texts.append((str(head.title), BOLDER))
    word = max((w * _width(word) for text, w in texts for word in text.split()), default=0)
    least = max(min(word, LONGEST_WORD), min(whole, UNBROKEN.get(head.style, 0)))
    return least + PADDING, max(least, whole, BOLDER * _width(str(head.title))) + PADDING


def _shared_out(needs: list[tuple[float, float]]) -> list[float]:
    """Columns that want little get all they want, and the rest share what is left."""
    widths, spare = [least for least, _ in needs], TEXT_WIDTH - sum(least for least, _ in needs)
    wants = sorted((most - least, at) for at, (least, most) in enumerate(needs))
    for served, (want, at) in enumerate(wants):
        given = want if want <= min(spare, LITTLE) else min(want, spare / (len(wants) - served))
        widths[at], spare = widths[at] + given, spare - given
    airy = min(spare / len(widths), 2 * PADDING)
    return [width + airy for width in widths]


def _width(text: str) -> float:
    return lettering.width(text) * SIZE / lettering.SIZE
