"""Take the columns in use from a sheet, without its blank rows and totals."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.data.cells import Cells, as_text, cell_text, fold, is_text, shortened
from pipeline.data.io.sheet import Sheet
from pipeline.data.needs import Header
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
LAST_ROWS = 2  # a total may be followed by an average


def extract(sheet: Sheet, names: Iterable[str], numeric: Collection[str] = ()) -> dict[str, Cells]:
    """Each name's cells. Those in `numeric` need not be kept as text."""
    header = Header(sheet.names)
    places = {name: _only_place(sheet, header, name) for name in names}
    as_written = {place for name, place in places.items() if name not in numeric}
    wanted = list(dict.fromkeys(places.values()))
    columns = dict(zip(wanted, sheet.read(wanted, set(wanted) - as_written), strict=True))
    labelled = may_have_totals(sheet)
    blank = _blank(columns.values())
    if labelled or blank.any():  # only now do the other columns matter
        others = [place for place, name in enumerate(sheet.names) if place not in columns and name]
        others += [0] if 0 not in columns and 0 not in others else []
        columns |= dict(zip(others, sheet.read(others, ()) if others else [], strict=True))
        blank = _blank(columns.values())
    if blank.any():
        columns = {place: column.filter(~blank) for place, column in columns.items()}
    rows = pd.RangeIndex(1, len(blank) - int(blank.sum()) + 1)
    if rows.empty:
        raise sheet.origin.fault("it has a header but no data rows; check that the export finished")
    cells = {at: Cells(sheet.names[at], col, rows, sheet.origin) for at, col in columns.items()}
    if labelled:
        cells = without_totals(cells)
    return {name: replace(cells[place], name=name) for name, place in places.items()}


def _only_place(sheet: Sheet, header: Header, name: str) -> int:
    first, *others = header.places(name)
    if others:
        raise sheet.origin.fault(
            f"columns {first + 1} and {others[0] + 1} of the header are both named `{name}`; "
            "give one another name, in the source or with `rename` (which takes the first)"
        )
    return first


def _blank(columns: Iterable[pa.ChunkedArray]) -> np.ndarray:
    blank = np.ones(1, bool)
    for column in sorted(columns, key=is_text):  # numbers first: they are quicker to test
        empty = pc.equal(as_text(column), "") if is_text(column) else column.is_null()
        blank = blank & empty.to_numpy(False)
        if not blank.any():
            break
    return blank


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
        row, mean = {"row": at + 1, "label": shortened(text)}, bool(AVERAGE.fullmatch(fold(text)))
        marked = pc.match_substring_regex(holder.text(), TOTAL_WORD, ignore_case=True)
        subtotals = set(np.flatnonzero(marked.to_numpy(False)).tolist()) - set(labels)
        # Another labelled row may be a second summary, or just "Total SA".
        if sums_up(at, [at], mean) or sums_up(at, labels, mean):
            keep[at] = False
            origin.note(say("data.total", **row, subtotals=0))
        elif sums_up(at, {at, *subtotals}) or sums_up(at, {*labels, *subtotals}):
            keep[[*labels, *subtotals]] = False
            origin.note(say("data.total", **row, subtotals=len(subtotals) + len(labels) - 1))
            break
        elif fold(text) in ("total", "totals", "grand total"):
            origin.note(say("data.total_kept", **row))
    last = count - 1
    if not labels and not cell_text(cells[0].values[last].as_py()) and sums_up(last, [last]) > 1:
        keep[last] = False
        origin.note(say("data.total_unnamed", row=count))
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
