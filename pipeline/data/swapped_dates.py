"""Dates that a spreadsheet read the wrong way round.

One that expects the month first makes 02/01/2026 the first of February, and leaves 13/01/2026 as
text. The sign is a column of true dates up to the 12th, and of text from the 13th.
"""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pipeline.data.cells import Cells

MONTHS = 12


def unswapped(cells: Cells, dates: np.ndarray) -> np.ndarray:
    """`cells` are a column's distinct values, in the order of its rows, and `dates` theirs."""
    converted = pc.match_substring_regex(cells.values, r"^\d{4}-\d\d-\d\d").to_numpy()
    if converted.all() or not converted.any():
        return dates
    left = pc.match_substring_regex(cells.values, r"^\d\d?[-/.]\d\d?[-/.]\d\d").to_numpy()
    fields = pd.DatetimeIndex(dates)
    day, month = fields.day.to_numpy(), fields.month.to_numpy()
    if not np.where(converted, day <= MONTHS, left & (day > MONTHS)).all():
        return dates
    starts, shift = dates.astype("datetime64[M]"), np.where(converted, day - month, 0)
    swapped = (
        starts + shift.astype("timedelta64[M]") + (dates - starts) - shift.astype("timedelta64[D]")
    )
    if not shift.any() or (_in_order(dates) and not _in_order(swapped)):
        return dates
    if _in_order(dates) or not _in_order(swapped):
        raise cells.fault(
            int((shift != 0).argmax()),
            f"may have its day and month swapped, since `{cells.values[int(left.argmax())]}` was "
            "left as text; import the column into the spreadsheet again as text, and give it a "
            "`format` under `columns`",
        )
    cells.origin.note(
        f"In {cells.name}, a spreadsheet had swapped the day and month of dates up to the 12th. "
        "They were swapped back, which puts the rows in order."
    )
    return swapped


def _in_order(dates: np.ndarray) -> bool:
    steps = np.diff(dates).astype(np.int64)
    return bool((steps >= 0).all() or (steps <= 0).all())
