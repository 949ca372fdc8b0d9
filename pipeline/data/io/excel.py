"""Workbooks: xlsx, xlsm, xlsb, xls and ods."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pipeline.data.cells import Origin, cell_text, fold, from_objects
from pipeline.data.io.formulas import uncomputed_cells
from pipeline.data.io.layout import (
    EDGE_ROWS,
    MOST_GAPS,
    TITLE_ROWS,
    Row,
    count_notes,
    find_layout,
    is_another_table,
    note_skipped,
)
from pipeline.data.io.sheet import Matcher, Sheet, in_memory
from pipeline.data.io.totals import is_label
from pipeline.data.needs import Header
from pipeline.errors import ConfigError, suggestion
from pipeline.results.messages import Message, say

# To see a sheet's header is to parse all of it, which is worth it only in a small workbook.
QUICK_BYTES = 10**6


def read_workbook(data: bytes, origin: Origin, matcher: Matcher) -> Sheet:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _candidates(book, origin)
        sheet = _best((_sheet(book, name) for name in names), matcher)
        rows = _with_merged_cells(sheet)
        if len(names) > 1:
            later = names[names.index(sheet.name) + 1 :]
            origin.note(_about_sheets(book, sheet.name, later, matcher, len(data)))
    except CalamineError as error:
        raise origin.fault(
            f"the workbook cannot be opened ({error}); save it again without a password, "
            "and without stray cells far from the table"
        ) from None
    origin = replace(origin, place=f"{origin.place}, sheet `{sheet.name}`")
    top = _texts(rows[:EDGE_ROWS])
    if not any(map(any, top)):
        raise origin.fault("it holds no table; name another under `sheet`")
    layout = find_layout(top, matcher)
    header, body = top[layout.header], rows[layout.first :]
    end = _end_of_table(body, header, origin)
    bottom = _texts(body[max(end - EDGE_ROWS, 0) : end])
    notes = count_notes(bottom, top[layout.first : layout.first + end])
    note_skipped(origin, top, layout, bottom[len(bottom) - notes :])
    body = body[: end - notes]
    in_use = {name for name in header if origin.source.unpivot or matcher(Header([name]))}
    top_row, left = sheet.start or (0, 0)
    for row, column in uncomputed_cells(data, sheet.name):
        at, place = row - top_row - layout.first, column - left
        if not (0 <= at < len(body) and 0 <= place < len(header)):
            continue
        if at == len(body) - 1 and any(map(is_label, body[at])):
            body.pop()  # a row of totals, which nothing needs
        elif header[place] in in_use:
            raise origin.fault(
                f"column `{header[place]}` has a formula that was never worked out, in row "
                f"{row + 1} of the sheet; open the workbook in a spreadsheet and save it, or work "
                "the column out with `compute`"
            )
    columns = [from_objects([row[at] for row in body]) for at in range(len(header))]
    return in_memory(origin, header, columns)


def _end_of_table(body: list[list[Any]], header: Row, origin: Origin) -> int:
    blank = [None] * len(header)
    gaps = (at for at in range(1, len(body)) if body[at] == blank != body[at - 1])
    for at in islice(gaps, MOST_GAPS):
        if is_another_table(
            _texts(body[at : at + TITLE_ROWS]), header, _texts(body[:1])[0], origin
        ):
            origin.note(say("data.skipped.table"))
            return at
    return len(body)


def _candidates(book: CalamineWorkbook, origin: Origin) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if not names:
        raise origin.fault("the workbook has no worksheet")
    if (wanted := origin.source.sheet) is None:
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible] or names
    if found := [name for name in names if fold(name) == fold(wanted)]:
        return found[:1]
    hint = suggestion(wanted, names) or f"; it has {', '.join(names)}"
    raise ConfigError(f"{origin.place} has no sheet `{wanted}`{hint}", (*origin.key, "sheet"))


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in ods
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _best(sheets: Iterator[CalamineSheet], matcher: Matcher) -> CalamineSheet:
    """The first sheet with values in all of the config's columns, else the one nearest to that."""
    tried = []
    for sheet in sheets:
        if (fit := _fit(sheet, matcher)) == (1, True):
            return sheet
        tried.append(((*fit, sheet.width > 1 and sheet.height > 2), sheet))
    return max(tried, key=lambda pair: pair[0])[1]


def _fit(sheet: CalamineSheet, matcher: Matcher) -> tuple[float, bool]:
    return find_layout(_texts(sheet.to_python(nrows=EDGE_ROWS)), matcher).fit


def _about_sheets(
    book: CalamineWorkbook, read: str, later: list[str], matcher: Matcher, size: int
) -> Message:
    """Later sheets may hold more of the table. They are only counted: a name may be private."""
    if size <= QUICK_BYTES:
        with suppress(CalamineError):  # a sheet that is not in use must not stop the run
            alike = sum(_fit(_sheet(book, name), matcher)[0] == 1 for name in later)
            return say("data.sheet", sheet=read, others=alike, alike=True)
    return say("data.sheet", sheet=read, others=len(later), alike=False)


def _with_merged_cells(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell merged down several rows is a value for each of them."""
    rows = sheet.to_python(empty_as_none=True)
    top, left = sheet.start or (0, 0)
    with suppress(MergedCellsNotSupported):
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            if top <= first < top + len(rows) and 0 <= column - left < sheet.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
    return rows


def _texts(rows: list[list[Any]]) -> list[Row]:
    return [[cell_text(cell) for cell in row] for row in rows]
