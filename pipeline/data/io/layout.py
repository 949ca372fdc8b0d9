"""Find the table among the titles, units and notes that people put around it."""

import re
from collections import Counter
from dataclasses import dataclass

from pipeline.data.cells import MISSING_MARKS, Origin, shortened
from pipeline.data.io.sheet import Matcher
from pipeline.data.needs import Header
from pipeline.data.parsing.spellings import spell_out
from pipeline.results.messages import say

Row = list[str]  # cells without padding
# Rows at each end in which to look for the header, or for notes.
EDGE_ROWS = 500
FIGURE = re.compile(r"[^\w*#\[]{0,3}\d[\d\W]*([eETZ][\d\W]*)*")
REMARK = re.compile(r"(sources?|notes?|quelle|copyright)\b|[*#©†]|.*:(\s|$)|(\S+\s+){5}", re.I)


@dataclass(frozen=True)
class Layout:
    header: int  # the place of the header among the top rows
    first: int  # and of the first data row
    matches: float


def find_layout(top: list[Row], matcher: Matcher) -> Layout:
    """The header is the first row that names most of the config's columns."""
    rows = [(place, row) for place, row in enumerate(top[:EDGE_ROWS]) if any(row)]
    if not rows:
        return Layout(0, 0, 0)
    scores = []
    for _, row in rows:
        # A title such as "GDP" names a column too, but stands alone in its row.
        scores.append((matcher(Header(row)), _filled(row) > 1))
        if scores[-1] == (1, True):
            break
    matches = max(scores)[0]
    header = rows[scores.index(max(scores))][0] if matches else _likely_header(rows)
    has_units = header + 1 < len(top) and _is_units(top[header + 1], top[header + 2 :])
    return Layout(header, header + 1 + has_units, matches)


def count_notes(bottom: list[Row], body: list[Row]) -> int:
    """How many of the last rows are blank, or remarks rather than data."""
    if not (body := [row for row in body if any(row)]):
        return len(bottom)
    figures, width = _figure_columns(body), Counter(map(len, body)).most_common(1)[0][0]
    data_ends = max(
        (i for i, row in enumerate(bottom) if _is_data(row, figures, width)), default=-1
    )
    end, below_blank = data_ends + 1, False
    for place, row in enumerate(bottom[end:], end):
        at, first = next(((at, cell) for at, cell in enumerate(row) if cell), (0, ""))
        below_blank |= not first
        if not (below_blank or len(row) != width or at in figures or REMARK.match(first)):
            end = place + 1  # such as "Texas" with no values yet
    return len(bottom) - end


def note_skipped(origin: Origin, top: list[Row], layout: Layout, notes: list[Row]) -> None:
    for code, rows in (
        ("data.skipped.above", top[: layout.header]),
        ("data.skipped.units", top[layout.header + 1 : layout.first]),
        ("data.skipped.below", notes),
    ):
        if texts := [" ".join(filter(None, row)) for row in rows if any(row)]:
            origin.note(say(code, count=len(texts), first=shortened(texts[0])))


def _likely_header(rows: list[tuple[int, Row]]) -> int:
    """With no names to go by: the last row of words above the figures, if it is wide enough."""
    usual = Counter(_filled(row) for _, row in rows).most_common(1)[0][0]
    wide = [(place, row) for place, row in rows if _filled(row) >= 0.75 * usual]
    figures = _figure_columns([row for _, row in wide])
    for index, (_, row) in enumerate(wide):
        if figures and all(at < len(row) and _is_figure(row[at]) for at in sorted(figures)[:2]):
            above = wide[max(index - 1, 0)]
            return above[0] if _filled(above[1]) >= _filled(wide[0][1]) else wide[0][0]
    return wide[0][0]


def _is_units(row: Row, below: list[Row]) -> bool:
    """Words, and no figure, over two or more columns of figures. One word may be a typo."""
    if any(cell[:1].isdigit() or _is_figure(cell) for cell in row):
        return False
    if any(row) and set(row) <= {"", "-"}:  # a dash stands for "no unit"
        return "" in row
    over = [row[at] for at in _figure_columns(below) if at < len(row)]
    words = [cell for cell in over if cell.lower() not in MISSING_MARKS]
    return len(words) >= 2 or any(cell[0] + cell[-1] in ("()", "[]") for cell in words)


def _is_data(row: Row, figures: set[int], width: int) -> bool:
    first = next((cell for cell in row if cell), "")
    if not first or _is_figure(first):
        return bool(first)
    has_figures = any(_is_figure(row[at]) for at in figures if at < len(row))
    if not REMARK.match(first):
        return has_figures or len(row) == _filled(row) == width > 1
    # "Source: Census, 2020" has a figure too.
    return has_figures and len(row) == width and not (0 in figures and _filled(row) <= 2)


def _figure_columns(rows: list[Row]) -> set[int]:
    """The places of the columns that mostly hold numbers or dates."""
    votes: Counter[int] = Counter()
    for row in rows[:: max(1, len(rows) // 30)]:
        for place, cell in enumerate(row):
            if cell.lower() not in MISSING_MARKS:
                votes[place] += 1 if _is_figure(cell) else -1
    return {place for place, vote in votes.items() if vote > 0}


def _is_figure(cell: str) -> bool:
    return len(cell) < 40 and bool(FIGURE.fullmatch(cell) or spell_out(cell))


def _filled(row: Row) -> int:
    return sum(map(bool, row))
