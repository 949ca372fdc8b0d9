"""JSON: one document that holds a table, or one record on each line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.json

from pipeline.data.cells import Origin, from_objects
from pipeline.data.json_tables import flattened, records_in
from pipeline.data.packing import size_text
from pipeline.data.sheet import Matcher, Sheet, check_size, in_memory

MAX_JSON_BYTES = 500 * 10**6  # as Python objects, it takes ten times as much
SPACE = re.compile(r"\s*")
TWO_LINES = re.compile(rb"(\{[^\r\n]*\})\r?\n\{")


def read_json(data: bytes, origin: Origin, matcher: Matcher) -> Sheet:
    if (table := _regular_lines(data)) is not None:
        check_size(origin, table.num_rows, table.num_columns)
        return in_memory(origin, table.column_names, table.columns)
    if len(data) > MAX_JSON_BYTES:
        limit = size_text(MAX_JSON_BYTES)
        raise origin.fault(f"it is over the limit of {limit} for JSON; save it as CSV or Parquet")
    try:
        values = list(_values(data.decode()))
        records = values if len(values) > 1 else records_in(values[0], origin, matcher)
        for number, record in enumerate(records, 1):
            if not isinstance(record, dict):
                raise origin.fault(f'row {number} is not a record, such as {{"x": 1, "y": 2}}')
        if any(dict in map(type, record.values()) for record in records):
            records = [dict(flattened(record)) for record in records]
    except json.JSONDecodeError as error:
        raise origin.fault(
            f"line {error.lineno}, character {error.colno} is not valid JSON ({error.msg}); "
            "correct it, or export the file again"
        ) from None
    except (RecursionError, ValueError):
        raise origin.fault("the JSON nests too deeply, or has a number too long to read") from None
    if not records:
        raise origin.fault("it has no data rows")
    names = list({name: None for record in records for name in record})
    check_size(origin, len(records), len(names))
    columns = [from_objects([record.get(name) for record in records]) for name in names]
    return in_memory(origin, names, columns)


def _regular_lines(data: bytes) -> pa.Table | None:
    """Arrow reads JSON Lines much faster, where each key keeps to one type."""
    if not (first := TWO_LINES.match(data)):
        return None
    with suppress(pa.ArrowException, ValueError, RecursionError):
        record = json.loads(first[1])
        texts = [(name, "string") for name, value in record.items() if isinstance(value, str)]
        options = pyarrow.json.ParseOptions(explicit_schema=pa.schema(texts))
        table = pyarrow.json.read_json(pa.py_buffer(data), parse_options=options)
        # It would move dates to UTC, and nested records need flattening.
        if not any(pa.types.is_timestamp(t) or pa.types.is_struct(t) for t in table.schema.types):
            return table.select(list(dict.fromkeys([*record, *table.column_names])))
    return None


def _values(text: str) -> Iterator[Any]:
    decoder, place = json.JSONDecoder(strict=False), 0
    while (space := SPACE.match(text, place)) and space.end() < len(text):
        value, place = decoder.raw_decode(text, space.end())
        yield value
