"""Leave out the rows that are labelled as totals, where the figures bear that out."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from pipeline.data.cells import Cells, cell_text, fold, is_text
from pipeline.data.io.sheet import Sheet
from pipeline.data.parsing.numbers import read_numbers
from pipeline.errors import DataError
from pipeline.results.messages import say

TOTAL_WORD = (
    r"\b((sub-?)?total(s|e|es|t)?|totaal|sum(me|ma)?|(ins)?gesamt\w*)\b"
    "|итого|всего|合[计計]|总计|합계"
)
TOTAL = re.compile(rf"{TOTAL_WORD}|^(all|overall)\b")
AVERAGE = re.compile(r"(average|mean|avg|mittelwert|moyenne):?")
# Published parts are rounded, so they seldom add up exactly.
TOLERANCE = 0.005
LAST_ROWS = 30  # that may all be summaries
FEWEST_PARTS = 5  # that no single row outweighs


def may_have_totals(sheet: Sheet) -> bool:
    """A cheap look at the first and last row, before every column is read to make sure."""
    first = [column[0].as_py() for column in sheet.sample if len(column)]
    unlabelled = bool(sheet.last_row) and not cell_text(sheet.last_row[0])
    return unlabelled or any(map(is_label, [*first, *sheet.last_row]))


def is_label(cell: object) -> bool:
    text = fold(cell) if isinstance(cell, str) and len(cell) < 60 else ""
    return bool(TOTAL.search(text) or AVERAGE.fullmatch(text))


def without_totals(cells: dict[int, Cells], picking: Collection[int]) -> dict[int, Cells]:
    """`picking` are the columns by which the config picks rows, which may be the subtotals."""
    origin, count = cells[0].origin, len(cells[0].rows)
    if count < 3:
        return cells
    ends = range(count - 1, max(count - 1 - LAST_ROWS, 1), -1)
    tail = set(takewhile(lambda at: _label(cells, at), ends))
    labels = {at: label for at in sorted({0, *tail}) if (label := _label(cells, at))}
    columns = [numbers for each in cells.values() if (numbers := _numbers(each)) is not None]

    def sums_up(position: int, without: Iterable[int], mean: bool = False) -> int:
        """In how many columns the row is the sum, or mean, of the rest."""
        return sum(_agrees(c[position], np.delete(c, list(without)), mean) for c in columns)

    totals: set[int] = set()
    for at, (text, place) in labels.items():
        words = pc.match_substring_regex(cells[place].text(), TOTAL_WORD, ignore_case=True)
        marked = {at, *np.flatnonzero(words.to_numpy(False)).tolist()}
        # Another labelled row may be a second summary, a subtotal, or just "Total SA".
        for rows in ({at}, {at, *tail}, set(labels), marked, marked | tail, marked | set(labels)):
            if sums_up(at, rows, mean=bool(AVERAGE.fullmatch(text))):
                totals |= rows
                break
        else:
            is_plain = text.rstrip(":") in ("total", "totals", "grand total")
            if len(marked) > 1 and place not in picking:
                totals |= _subtotals(sorted(marked), columns)
            elif len(marked) == 1 and is_plain and any(_outweighs(c, at) for c in columns):
                totals.add(at)  # of more rows than were exported
            if is_plain and at not in totals:
                origin.note(say("data.total_kept", row=at + 1))
    last = count - 1
    if not labels and not cell_text(cells[0].values[last].as_py()) and sums_up(last, [last]) > 1:
        totals.add(last)
    if not totals:
        return cells
    origin.note(say("data.totals", rows=[str(at + 1) for at in sorted(totals)]))
    keep = np.ones(count, bool)
    keep[list(totals)] = False
    return {place: each.only(keep) for place, each in cells.items()}


def _subtotals(marked: list[int], columns: list[np.ndarray]) -> set[int]:
    """The marked rows, if most of them sum up the section that they end, or that they start."""
    for column in columns:
        sections = np.split(column, marked)
        parts = [sections[0], *(section[1:] for section in sections[1:])]
        for beside in (parts[:-1], parts[1:]):
            if 2 * sum(map(_agrees, column[marked], beside)) > len(marked):
                return set(marked)
    return set()


def _outweighs(column: np.ndarray, at: int) -> bool:
    parts = np.delete(column, at)
    return (parts > 0).sum() >= FEWEST_PARTS and column[at] > np.nansum(np.abs(parts))


def _label(cells: dict[int, Cells], position: int) -> tuple[str, int] | None:
    """A word that fills its column, such as "Total" for both sexes, is no label. Nor is an
    "Average" that other rows have too, which is a grade."""
    for place, each in cells.items():
        cell = each.values[position].as_py() if is_text(each.values) else None
        if is_label(cell):
            text, count = fold(str(cell)), pc.sum(pc.equal(each.text(), str(cell).strip())).as_py()
            if count <= (1 if AVERAGE.fullmatch(text) else len(each.rows) / 2):
                return text, place
    return None


def _agrees(stated: float, parts: np.ndarray, mean: bool = False) -> bool:
    if np.count_nonzero(np.nan_to_num(parts)) < 2:
        return False
    summary = np.nanmean(parts) if mean else np.nansum(parts)
    return bool(np.isclose(stated, summary, rtol=TOLERANCE, atol=0))


def _numbers(cells: Cells) -> np.ndarray | None:
    with suppress(DataError):
        return read_numbers(cells.unnoted())
    return None
