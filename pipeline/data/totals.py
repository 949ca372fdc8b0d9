"""Leave out a first or last row that sums up the others, and any subtotals that go with it."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from pipeline.data.cells import Cells, cell_text, fold, is_text, shortened
from pipeline.data.numbers import read_numbers
from pipeline.data.sheet import Sheet
from pipeline.errors import DataError
from pipeline.formatting import counted

TOTAL_WORD = (
    r"\b((sub-?)?total(s|e|es|t)?|totaal|sum(me|ma)?|(ins)?gesamt\w*)\b"
    "|итого|всего|合[计計]|总计|합계"
)
TOTAL = re.compile(rf"{TOTAL_WORD}|^(all|overall)\b")
AVERAGE = re.compile(r"(average|mean|avg|mittelwert|moyenne):?")
# Published parts are rounded, so they seldom add up exactly.
TOLERANCE = 0.005
LAST_ROWS = 2  # a total may be followed by an average


def may_have_totals(sheet: Sheet) -> bool:
    """A cheap look at the first and last row, before every column is read to make sure."""
    first = [column[0].as_py() for column in sheet.sample if len(column)]
    unlabelled = bool(sheet.last_row) and not cell_text(sheet.last_row[0])
    return unlabelled or any(map(_is_label, [*first, *sheet.last_row]))


def without_totals(cells: dict[int, Cells]) -> dict[int, Cells]:
    origin, count = cells[0].origin, len(cells[0].rows)
    if count <= LAST_ROWS:
        return cells
    edges = dict.fromkeys([0, *range(count - LAST_ROWS, count)])
    labels = {at: label for at in edges if (label := _label(cells.values(), at))}
    columns = [numbers for each in cells.values() if (numbers := _numbers(each)) is not None]
    keep = np.ones(count, bool)

    def sums_up(position: int, without: Iterable[int], mean: bool = False) -> int:
        """In how many columns the row is the sum, or mean, of the rest."""
        return sum(_agrees(c[position], np.delete(c, list(without)), mean) for c in columns)

    for at, (text, holder) in labels.items():
        row, mean = f"Row {at + 1}, “{shortened(text)}”,", bool(AVERAGE.fullmatch(fold(text)))
        marked = pc.match_substring_regex(holder.text(), TOTAL_WORD, ignore_case=True)
        subtotals = set(np.flatnonzero(marked.to_numpy(False)).tolist()) - set(labels)
        # Another labelled row may be a second summary, or just "Total SA".
        if sums_up(at, [at], mean) or sums_up(at, labels, mean):
            keep[at] = False
            origin.note(f"{row} sums up the other rows, and was left out.")
        elif sums_up(at, {at, *subtotals}) or sums_up(at, {*labels, *subtotals}):
            keep[[*labels, *subtotals]] = False
            others = counted(len(subtotals) + len(labels) - 1, "subtotal")
            origin.note(f"{row} sums up the other rows, and was left out with {others}.")
            break
        elif fold(text) in ("total", "totals", "grand total"):
            origin.note(f"{row} is not the sum of the other rows, so it was kept as data.")
    last = count - 1
    if not labels and not cell_text(cells[0].values[last].as_py()) and sums_up(last, [last]) > 1:
        keep[last] = False
        origin.note(f"Row {count} has no name and sums up the other rows, so it was left out.")
    return {place: each.only(None if keep.all() else keep) for place, each in cells.items()}


def _is_label(cell: object) -> bool:
    text = fold(cell) if isinstance(cell, str) and len(cell) < 60 else ""
    return bool(TOTAL.search(text) or AVERAGE.fullmatch(text))


def _label(columns: Iterable[Cells], position: int) -> tuple[str, Cells] | None:
    """A word that fills its column, such as "Total" for both sexes, is no label."""
    for cells in (cells for cells in columns if is_text(cells.values)):
        cell = cells.values[position].as_py()
        if _is_label(cell) and pc.mean(pc.equal(cells.text(), cell.strip())).as_py() <= 0.5:
            return cell.strip(), cells
    return None


def _agrees(stated: float, parts: np.ndarray, mean: bool) -> bool:
    if np.count_nonzero(np.nan_to_num(parts)) < 2:
        return False
    summary = np.nanmean(parts) if mean else np.nansum(parts)
    return bool(np.isclose(stated, summary, rtol=TOLERANCE, atol=0))


def _numbers(cells: Cells) -> np.ndarray | None:
    with suppress(DataError):
        return read_numbers(cells.unnoted())
    return None
