"""Lengths of time, stored as such or written as 30:15:00, which are read as hours."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.data.cells import MISSING_MARKS, SAMPLE_ROWS, Cells, as_text, is_duration, is_text
from pipeline.data.parsing.numbers import read_numbers

CLOCK_LIKE = re.compile(r"-?(\d+):\d\d(:\d\d([.,]\d+)?)?")
DURATION = r"^(?P<sign>-?)(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:[.,]\d+)?)$"
ROWS_PER_SLOT = 5


def read_amounts(cells: Cells) -> np.ndarray:
    """Numbers, however they are written; durations in hours."""
    if is_duration(cells.values):
        hours = cells.values.to_numpy() / np.timedelta64(1, "h")
    elif is_text(cells.values) and _clocks(as_text(cells.values[:SAMPLE_ROWS])):
        hours = _from_text(cells)
    else:
        return read_numbers(cells)
    cells.note("data.durations")
    return hours


def look_like_durations(sample: pa.Array) -> bool:
    """A few times of day that come again and again are slots in a timetable instead."""
    clocks = _clocks(sample)
    slots = {clock[0] for clock in clocks}
    return len(slots) * ROWS_PER_SLOT > len(clocks) or any(int(clock[1]) > 24 for clock in clocks)


def _clocks(sample: pa.Array) -> list[re.Match[str]]:
    """The cells that are written like a clock, if most are."""
    filled = [text for text in sample.to_pylist() if text.lower() not in MISSING_MARKS]
    clocks = list(filter(None, map(CLOCK_LIKE.fullmatch, filled)))
    return clocks if 2 * len(clocks) > len(filled) else []


def _from_text(cells: Cells) -> np.ndarray:
    text = cells.text()
    parts = pc.extract_regex(text, DURATION)
    missing = pc.is_in(pc.utf8_lower(text), pa.array(MISSING_MARKS)).to_numpy(False)
    if (wrong := parts.is_null().to_numpy(False) & ~missing).any():
        raise cells.fault(
            wrong.argmax(),
            "is not a duration in hours, minutes and seconds; write it as 1:30:00, list it under "
            "`na` if it marks a missing value, or give a predictor `type: category`",
        )
    sign, *fields = parts.flatten()
    hours, minutes, seconds = (
        pc.replace_substring(field, ",", ".").cast(pa.float64()).to_numpy(False) for field in fields
    )
    negative = pc.equal(sign, "-").fill_null(False).to_numpy(False)
    return np.where(negative, -1, 1) * (hours * 3600 + minutes * 60 + seconds) / 3600
