"""Write a table as CSV that a spreadsheet opens without running any of its text."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

FORMULA = r"^(\s*[=+\-@]|[\t\r])"
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    columns = [_cells(column) for _, column in frame.items()]
    names = _as_text(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    sink = pa.BufferOutputStream()
    csv.write_csv(pa.Table.from_arrays(columns, names), sink)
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
