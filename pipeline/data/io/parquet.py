"""Parquet files, of which only the columns in use are read."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from pipeline.data.cells import SAMPLE_ROWS, Origin, is_text
from pipeline.data.io.sheet import Sheet, check_size


def read_parquet(content: Path | bytes, origin: Origin) -> Sheet:
    with _opened(content, origin) as file:
        names, about = file.schema_arrow.names, file.metadata
        check_size(origin, about.num_rows, 1)
        top = pa.Table.from_batches(islice(file.iter_batches(SAMPLE_ROWS), 1), file.schema_arrow)
        sample = [_plain(column) for column in top.columns]
        words = [name for name, column in zip(names, sample, strict=True) if is_text(column)]
        end = file.read_row_group(file.num_row_groups - 1, words) if len(top) else top
        last_row = [column[-1].as_py() for column in end.columns if len(column)]

    def read(places: Sequence[int], _: Collection[int]) -> list[pa.ChunkedArray]:
        check_size(origin, about.num_rows, len(places))
        with _opened(content, origin) as file:  # again, since a stack has too many to keep open
            if not file.metadata.equals(about):
                raise origin.fault("it changed while it was read; run again once it is written")
            return [_plain(_column(file, names[place])) for place in places]

    return Sheet(origin, [name.strip() for name in names], sample, last_row, read)


def _column(file: pyarrow.parquet.ParquetFile, name: str) -> pa.ChunkedArray:
    """To ask for `a.b` also brings the field `b` of a struct `a`."""
    table = file.read([name])
    return table.column(table.column_names.index(name))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    if pa.types.is_string_view(column.type) or pa.types.is_binary_view(column.type):
        return column.cast(
            pa.large_string() if column.type == pa.string_view() else pa.large_binary()
        )
    if getattr(column.type, "extension_name", None) == "pandas.period":
        periods = column.type.to_pandas_dtype().__from_arrow__(column)
        return pa.chunked_array([pa.array(periods.to_timestamp())])
    return column


@contextmanager
def _opened(content: Path | bytes, origin: Origin) -> Iterator[pyarrow.parquet.ParquetFile]:
    try:
        in_memory = isinstance(content, bytes)
        with pa.BufferReader(content) if in_memory else pa.OSFile(bytes(content)) as source:
            # In nanoseconds, Spark's old timestamps overflow before 1677.
            yield pyarrow.parquet.ParquetFile(
                source, pre_buffer=False, buffer_size=2**20, coerce_int96_timestamp_unit="us"
            )
    except (pa.ArrowException, OSError) as error:
        raise origin.fault(
            f"the Parquet file is damaged or cut off ({error}); export it again"
        ) from None
