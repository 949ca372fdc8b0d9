"""Write a table as CSV that a spreadsheet opens without running any of its text."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

BLOCK_ROWS = 50_000
THREADS = 2
FORMULA = r"^(\s*[=+\-@]|[\t\r])"
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    columns = [_cells(column) for _, column in frame.items()]
    names = _as_text(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    table = pa.Table.from_arrays(columns, names)

    def block(start: int) -> pa.Buffer:
        sink = pa.BufferOutputStream()
        options = csv.WriteOptions(include_header=start == 0)
        csv.write_csv(table.slice(start, BLOCK_ROWS), sink, options)
        return sink.getvalue()

    with ThreadPoolExecutor(THREADS) as threads:  # pyarrow writes without holding the interpreter
        return b"".join(threads.map(block, range(0, max(len(table), 1), BLOCK_ROWS)))


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "fiub":
        return pa.array(column, from_pandas=True)  # NaN becomes an empty cell
    return _as_text(pa.array(column.astype("str"), from_pandas=True).cast(pa.string()))


def _as_text(texts: pa.Array) -> pa.Array:
    """An apostrophe in front keeps `=1+1` from being a formula. A number needs none."""
    risky = pc.and_not(
        pc.match_substring_regex(texts, FORMULA), pc.match_substring_regex(texts, NUMBER)
    )
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
