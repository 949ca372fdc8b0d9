"""Parquet files, of which only the columns in use are read."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from pipeline.data.cells import SAMPLE_ROWS, Origin, is_text
from pipeline.data.io.sheet import Sheet, check_size


def read_parquet(content: Path | bytes, origin: Origin) -> Sheet:
    with _intact(origin):
        source = (
            pa.BufferReader(content) if isinstance(content, bytes) else pa.OSFile(bytes(content))
        )
        file = pyarrow.parquet.ParquetFile(source, pre_buffer=False, buffer_size=2**20)
        names = file.schema_arrow.names
        check_size(origin, file.metadata.num_rows, 1)
        top = pa.Table.from_batches(
            [batch for batch, _ in zip(file.iter_batches(SAMPLE_ROWS), [0], strict=False)],
            file.schema_arrow,
        )
        sample = [_plain(column) for column in top.columns]
        words = [name for name, column in zip(names, sample, strict=True) if is_text(column)]
        end = file.read_row_group(file.num_row_groups - 1, words) if len(top) else top
        last_row = [column[-1].as_py() for column in end.columns if len(column)]

    def read(places: Sequence[int], _: Collection[int]) -> list[pa.ChunkedArray]:
        check_size(origin, file.metadata.num_rows, len(places))
        with _intact(origin):
            return [_plain(file.read([names[place]]).column(0)) for place in places]

    return Sheet(origin, [name.strip() for name in names], sample, last_row, read)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    if getattr(column.type, "extension_name", None) == "pandas.period":
        periods = column.type.to_pandas_dtype().__from_arrow__(column)
        return pa.chunked_array([pa.array(periods.to_timestamp())])
    return column


@contextmanager
def _intact(origin: Origin) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise origin.fault(
            f"the Parquet file is damaged or cut off ({error}); export it again"
        ) from None
