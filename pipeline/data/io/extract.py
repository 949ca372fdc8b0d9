"""Take the columns in use from a sheet, without its blank rows and totals."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.data.cells import Cells, Legend, as_text, is_text
from pipeline.data.io.sheet import Sheet
from pipeline.data.io.totals import may_have_totals, without_totals
from pipeline.data.needs import Header


def extract(
    sheet: Sheet, names: Sequence[str], numeric: Collection[str] = (), picking: Collection[str] = ()
) -> dict[str, Cells]:
    """Each name's cells. Those in `numeric` need not be kept as text, and by those in `picking`
    the config picks rows."""
    if sheet.extract:
        return sheet.extract(names, numeric, picking)
    header = Header(sheet.names)
    places = {name: _only_place(sheet, header, name) for name in names}
    as_written = {place for name, place in places.items() if name not in numeric}
    wanted = list(dict.fromkeys(places.values()))
    columns = dict(zip(wanted, sheet.read(wanted, set(wanted) - as_written), strict=True))
    labelled = sheet.has_totals and may_have_totals(sheet)
    blank = _blank(columns.values())
    if labelled or blank.any():  # only now do the other columns matter
        others = [place for place in range(len(sheet.names)) if place not in columns]
        columns |= dict(zip(others, sheet.read(others, ()) if others else [], strict=True))
        blank = _blank(columns.values())
    blank &= not sheet.counts_blank_rows
    if blank.any():
        columns = {place: column.filter(~blank) for place, column in columns.items()}
    rows = pd.RangeIndex(1, len(blank) - int(blank.sum()) + 1)
    if rows.empty:
        raise sheet.origin.fault("it has a header but no data rows; check that the export finished")
    cells = {
        at: Cells(sheet.names[at], column, rows, sheet.origin, sheet.legends.get(at, Legend()))
        for at, column in columns.items()
    }
    if labelled:
        cells = without_totals(cells, [places[name] for name in picking if name in places])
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
