"""What every format's reader returns: named columns that are read only when asked for."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from pipeline.data.cells import SAMPLE_ROWS, Cells, Legend, Origin
from pipeline.data.needs import Header

MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000

# The share of the config's columns that a candidate header names.
Matcher = Callable[[Header], float]


@dataclass(frozen=True)
class Sheet:
    origin: Origin
    names: list[str]
    sample: list[pa.ChunkedArray]  # the first rows of each column
    last_row: Sequence[Any]
    # The columns at some places. Those at the second set of places may be parsed as numbers
    # on the way, where that is quicker.
    read: Callable[[Sequence[int], Collection[int]], list[pa.ChunkedArray]]
    legends: dict[int, Legend] = field(default_factory=dict)  # by place
    counts_blank_rows: bool = False
    has_totals: bool = True  # false if every row is known to be data
    # Set by one that is made of other sheets, in place of `read`. It is called as `extract` is.
    extract: Callable[..., dict[str, Cells]] | None = None


def in_memory(origin: Origin, names: list[str], columns: list[pa.ChunkedArray]) -> Sheet:
    return Sheet(
        origin,
        [name.strip() for name in names],
        [column[:SAMPLE_ROWS] for column in columns],
        [column[-1].as_py() for column in columns if len(column)],
        lambda places, _: [columns[place] for place in places],
    )


def check_size(origin: Origin, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise origin.fault(f"it is over the limit of {MAX_COLUMNS:,} columns; export those in use")
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise origin.fault(
            f"it has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, which is the limit; "
            "take a sample, or sum it up first"
        )
