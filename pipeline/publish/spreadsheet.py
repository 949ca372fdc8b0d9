"""Write a table as CSV that a spreadsheet opens without running any of its text."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

BLOCK_ROWS = 25_000
THREADS = 2
FORMULA = r"^(\s*[=+\-@]|[\t\r])"
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


@dataclass(frozen=True)
class Csv:
    """The file's bytes, block by block, so that a long one is never in memory."""

    frame: pd.DataFrame

    def __iter__(self) -> Iterator[bytes]:
        with ThreadPoolExecutor(THREADS) as threads:  # pyarrow works without the interpreter's lock
            ahead = []
            for start in range(0, max(len(self.frame), 1), BLOCK_ROWS):
                rows = self.frame.iloc[start : start + BLOCK_ROWS]
                ahead.append(threads.submit(_block, rows, start == 0))
                if len(ahead) > THREADS:
                    yield ahead.pop(0).result()
            yield from (block.result() for block in ahead)


def _block(rows: pd.DataFrame, with_header: bool) -> bytes:
    names = _as_text(pa.array(map(str, rows.columns), pa.string())).to_pylist()
    table = pa.Table.from_arrays([_cells(column) for _, column in rows.items()], names)
    sink = pa.BufferOutputStream()
    csv.write_csv(table, sink, csv.WriteOptions(include_header=with_header))
    return sink.getvalue().to_pybytes()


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
