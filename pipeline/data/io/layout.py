"""Find the table among what people put around it.

The header is the row that names the config's columns. The table is the block of rows below it in
which the columns of figures hold figures.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from pipeline.data.cells import Origin, is_missing, shortened
from pipeline.data.io.sheet import Matcher
from pipeline.data.needs import Header
from pipeline.data.parsing.spellings import spell_out
from pipeline.results.messages import say

Row = list[str]  # cells without padding
# Rows at each end in which to look for the header, or for notes.
EDGE_ROWS = 500
NEARBY_ROWS = 30  # that are enough to show what a column holds
FEWEST_FIGURES = 3  # that make a column of values, and not a line of a table of contents
MOST_GAPS = 200  # blank rows, below each of which another table is looked for
TITLE_ROWS = 12  # within which such a table starts
FIGURE = re.compile(r"[^\w*#\[]{0,3}\d(?!.*=)[\d\W]*([eETZ][\d\W]*)*")
REMARK = re.compile(r"(sources?|notes?|quelle|copyright)\b|[*#©†]|.*:(\s|$)|(\S+\s+){5}", re.I)


@dataclass(frozen=True)
class Layout:
    header: int  # the place of the header among the top rows
    first: int  # and of the first data row
    matches: float  # the share of the config's columns that the header names
    has_values: bool = False  # figures stand under some of those names

    @property
    def fit(self) -> tuple[float, bool]:
        return self.matches, self.has_values


def find_layout(top: list[Row], matcher: Matcher) -> Layout:
    rows = [(place, row) for place, row in enumerate(top[:EDGE_ROWS]) if any(row)]
    if not rows:
        return Layout(0, 0, 0)
    scores = []
    for place, row in rows:
        matches = matcher(Header(row))
        below = _block(top[place + 1 : place + 1 + NEARBY_ROWS]) if matches else []
        over_figures = (row[at] for at in figure_columns(below, FEWEST_FIGURES) if at < len(row))
        # A title such as "GDP" names a column too, but stands alone in its row.
        scores.append((matches, _filled(row) > 1, bool(below and matcher(Header(over_figures)))))
        if scores[-1] == (1, True, True):
            break
    matches, _, has_values = max(scores)
    header = rows[scores.index(max(scores))][0] if matches else _likely_header(rows)
    return Layout(header, header + 1 + _count_subheaders(top[header + 1 :]), matches, has_values)


def count_notes(bottom: list[Row], body: list[Row]) -> int:
    """How many of the last rows are blank, or remarks rather than data."""
    if not (body := [row for row in body if any(row)]):
        return len(bottom)
    figures, width = figure_columns(body), Counter(map(len, body)).most_common(1)[0][0]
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


def is_another_table(below: list[Row], header: Row, first: Row, origin: Origin) -> bool:
    """Whether the rows below a blank one start with a header of their own, perhaps under titles.
    `header` and `first` are the first two rows of the table above."""
    below = [row for row in below if any(row)]
    titles = len(list(takewhile(lambda row: _filled(row) == 1, below)))
    if len(below) < titles + 2:
        return False
    names, values = below[titles : titles + 2]
    if Header(names).folded != Header(header).folded:
        over = [name for name, cell in zip(names, values, strict=False) if is_figure(cell) and name]
        # "Texas,closed,closed" is a row of the same table.
        named = all(map(_is_word, over)) and not any(map(is_figure, names))
        return named and len(set(over)) >= (1 if titles else 2)
    if values[0] != first[0] and _outline(values[0]) == _outline(first[0]):
        raise origin.fault(
            f"it repeats the header above `{shortened(values[0])}`, as when files are pasted "
            "together; remove that header and its titles, or save each table as a file of its "
            "own, which `dataset` can stack"
        )
    return True


def note_skipped(origin: Origin, top: list[Row], layout: Layout, notes: list[Row]) -> None:
    """The lines are only counted: a title may hold a token, or a client's name."""
    for code, rows in (
        ("data.skipped.above", top[: layout.header]),
        ("data.skipped.units", top[layout.header + 1 : layout.first]),
        ("data.skipped.below", notes),
    ):
        if count := sum(map(any, rows)):
            origin.note(say(code, count=count))


def figure_columns(rows: list[Row], lead: int = 1) -> set[int]:
    """The places of the columns in which numbers or dates outnumber words by `lead`."""
    votes: Counter[int] = Counter()
    for row in rows[:: max(1, len(rows) // NEARBY_ROWS)]:
        for place, cell in enumerate(row):
            if not is_missing(cell):
                votes[place] += 1 if is_figure(cell) else -1
    return {place for place, vote in votes.items() if vote >= lead}


def is_figure(cell: str) -> bool:
    return len(cell) < 40 and bool(FIGURE.fullmatch(cell) or spell_out(cell))


def _block(rows: list[Row]) -> list[Row]:
    """The first rows with no blank one between them."""
    return list(takewhile(any, dropwhile(lambda row: not any(row), rows)))


def _likely_header(rows: list[tuple[int, Row]]) -> int:
    """With no names to go by: the last row of words above the figures, if it is wide enough."""
    usual = Counter(_filled(row) for _, row in rows).most_common(1)[0][0]
    wide = [(place, row) for place, row in rows if _filled(row) >= 0.75 * usual]
    figures = figure_columns([row for _, row in wide])
    for index, (_, row) in enumerate(wide):
        if figures and all(at < len(row) and is_figure(row[at]) for at in sorted(figures)[:2]):
            above = wide[max(index - 1, 0)]
            return above[0] if _filled(above[1]) >= _filled(wide[0][1]) else wide[0][0]
    return wide[0][0]


def _count_subheaders(below: list[Row]) -> int:
    """Units, questions and the like: the rows with only words where figures belong, that come
    before the first row with only figures there. One word alone may be a typo."""
    figures, count, words = figure_columns(below), 0, list[str]()
    for place, row in enumerate(below[:NEARBY_ROWS]):
        cells = [row[at] for at in figures if at < len(row)]
        own, has_figures = list(filter(_is_word, cells)), any(map(is_figure, cells))
        if has_figures and not own:
            break
        if not place and set(row) == {"", "-"}:  # a dash stands for "no unit"
            return 1
        if own and not has_figures:
            count, words = place + 1, words + own
    bracketed = any(word[0] + word[-1] in ("()", "[]") for word in words)
    # In a full row, "12 kg" is a value that cannot be read, which is an error.
    measured = all(re.match(r"\d[^=]*$", word) for word in words) and all(map(all, below[:count]))
    return count if (len(words) > 1 and not measured) or bracketed else 0


def _is_data(row: Row, figures: set[int], width: int) -> bool:
    first = next((cell for cell in row if cell), "")
    if not first or is_figure(first):
        return bool(first)
    has_figures = any(is_figure(row[at]) for at in figures if at < len(row))
    if not REMARK.match(first):
        return has_figures or len(row) == _filled(row) == width > 1
    # "Source: Census, 2020" has a figure too.
    return has_figures and len(row) == width and not (0 in figures and _filled(row) <= 2)


def _is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_figure(cell))


def _outline(cell: str) -> str:
    """The same for cells of one kind: 202101 and 202312, but not 2021."""
    if not is_figure(cell):
        return "words"
    return spelt.covers if (spelt := spell_out(cell)) else "number"


def _filled(row: Row) -> int:
    return sum(map(bool, row))
