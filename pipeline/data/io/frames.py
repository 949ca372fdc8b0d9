"""A pandas DataFrame, as a source. Its columns are copied when they are read."""

from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.data.cells import SAMPLE_ROWS, Legend, Origin, cell_text, from_objects
from pipeline.data.io.sheet import Sheet, check_size


def read_frame(frame: pd.DataFrame, origin: Origin) -> Sheet:
    """A named index is a column too, and so is one of dates, under the name `date`."""
    check_size(origin, len(frame), 1)
    names = [_name(label) for label in frame.columns]
    columns = [column for _, column in frame.items()]
    for level, label in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        dated = isinstance(values, pd.DatetimeIndex | pd.PeriodIndex)
        if (label is not None or dated) and (name := _name(label) or "date") not in names:
            names.append(name)
            columns.append(pd.Series(values))

    def read(places: Sequence[int], _: Collection[int]) -> list[pa.ChunkedArray]:
        check_size(origin, len(frame), len(places))
        return [as_arrow(columns[place]) for place in places]

    sample = [as_arrow(column.iloc[:SAMPLE_ROWS]) for column in columns]
    last_row = [column.iloc[-1] for column in columns if len(column)]
    legends = {at: _legend(each) for at, each in enumerate(columns) if each.dtype == "category"}
    return Sheet(origin, names, sample, last_row, read, legends, counts_blank_rows=True)


def _name(label: object) -> str:
    return " ".join(map(cell_text, label if isinstance(label, tuple) else [label])).strip()


def _legend(column: pd.Series) -> Legend:
    levels = pd.Series(column.cat.categories)
    return Legend(
        levels=dict(zip(as_arrow(levels).to_pylist(), map(cell_text, levels), strict=True))
    )


def as_arrow(column: pd.Series) -> pa.ChunkedArray:
    if column.dtype == "category":
        codes = column.cat.codes.to_numpy()
        return as_arrow(pd.Series(column.cat.categories)).take(pa.array(codes, mask=codes < 0))
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype != object:
        with suppress(pa.ArrowException, TypeError):  # such as complex or sparse numbers
            values = pa.table([pa.array(column.copy(), from_pandas=True)], [""])[0]
            if pa.types.is_dictionary(values.type):
                return values.cast(values.type.value_type)
            if not isinstance(values.type, pa.BaseExtensionType):  # such as intervals
                return values
    return from_objects(list(map(_plain, column.astype(object).where(column.notna(), None))))


def _plain(cell: object) -> object:
    if isinstance(cell, pd.Timestamp):
        return cell.to_pydatetime(warn=False)
    return cell.item() if isinstance(cell, np.generic) else cell
