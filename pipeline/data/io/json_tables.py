"""JSON: one document that holds a table, or one record on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.json

from pipeline.data.cells import SAMPLE_ROWS, Origin, fold, from_objects
from pipeline.data.io.packing import size_text
from pipeline.data.io.sheet import Matcher, Sheet, check_size, in_memory
from pipeline.data.needs import Header
from pipeline.data.parsing.dates import look_like_dates
from pipeline.errors import ConfigError
from pipeline.formatting import counted, listed

MAX_JSON_BYTES = 500 * 10**6  # as Python objects, it takes ten times as much
SPACE = re.compile(r"\s*")
TWO_LINES = re.compile(rb"(\{[^\r\n]*\})\r?\n\{")
NEXT_PAGE = re.compile(
    r"next(_?page)?(_?(token|url|cursor))?|(@odata\.)?next_?link|has_?more", re.I
)
Record = dict[str, Any]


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


@dataclass(frozen=True)
class Found:
    path: str  # the keys that lead to it, joined by points
    names: list[str]
    records: Iterable[Any]  # made only for the table that is chosen


def records_in(document: Any, origin: Origin, matcher: Matcher) -> list[Any]:
    """An interface often wraps its records: take those that have the config's columns."""
    tables = list(_tables(document, (), origin))
    if origin.source.sheet and len(tables) > 1:
        return list(_named(tables, origin.source.sheet, origin).records)
    if not any(matcher(Header(table.names)) for table in tables):
        tables += _as_columns(document)
    if not tables:
        return document if isinstance(document, list) else [document]
    best = max(tables, key=lambda table: matcher(Header(table.names)))
    share = matcher(Header(best.names))
    twins = [
        f"`{table.path}`"
        for table in tables
        if set(table.names) == set(best.names) or matcher(Header(table.names)) == 1
    ]
    if share and len(twins) > 1:
        raise origin.fault(
            f"{listed(twins)} each hold rows with these columns; name one under `sheet`, or "
            "merge them"
        )
    return list(best.records)


def flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _named(tables: list[Found], wanted: str, origin: Origin) -> Found:
    for table in tables:
        if fold(table.path) == fold(wanted):
            return table
    paths = listed(f"`{table.path}`" for table in tables)
    raise ConfigError(
        f"{origin.place} has no list `{wanted}`; it has {paths}", (*origin.key, "sheet")
    )


def _tables(value: Any, keys: tuple[str, ...], origin: Origin) -> Iterator[Found]:
    path = ".".join(keys)
    match value:
        case [dict() as about, [dict(), *_] as records]:
            _refuse_one_page(about, origin)
            yield from _tables(records, keys, origin)
        case [dict() as first, *_]:
            yield Found(path, list(dict(flattened(first))), value)
        case [list() as names, list(), *_] if _are_names(names):
            yield Found(path, names, _under(names, value[1:], origin))
        case {"columns": list() as names, "data": [list(), *_] as rows} if _are_names(names):
            records = _under(names, rows, origin)
            if isinstance(index := value.get("index"), list) and len(index) == len(rows):
                names, records = ["index", *names], _labelled("index", index, records)
            yield Found(path, names, records)
        case dict() if _all_are(dict, value) and look_like_dates(list(value)[:SAMPLE_ROWS]):
            names = ["date", *dict(flattened(next(iter(value.values()))))]
            yield Found(path, names, _labelled("date", value, value.values()))
        case dict() | list():
            if isinstance(value, dict):
                _refuse_one_page(value, origin)
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
                if isinstance(inner, dict | list):
                    yield from _tables(inner, (*keys, str(key)), origin)


def _as_columns(document: Any) -> Iterator[Found]:
    if not isinstance(document, dict):
        return
    names, columns = list(document), list(document.values())
    if _all_are(dict, document):  # as pandas writes
        rows = ({name: document[name].get(row) for name in names} for row in columns[0])
        yield Found("", names, rows)
    elif _all_are(list, document) and len(set(map(len, columns))) == 1:
        cells = zip(*columns, strict=True)
        yield Found("", names, (dict(zip(names, row, strict=True)) for row in cells))


def _under(names: list[str], rows: list[Any], origin: Origin) -> Iterator[Record]:
    if twice := [name for name in names if names.count(name) > 1]:
        raise origin.fault(f"two columns are named `{twice[0]}`; give one another name")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(names):
            raise origin.fault(
                f"row {number} is not a list of {counted(len(names), 'cell')}, as the header is; "
                "correct it"
            )
        yield dict(zip(names, row, strict=True))


def _labelled(name: str, labels: Iterable[Any], records: Iterable[Record]) -> Iterator[Record]:
    return ({name: label} | record for label, record in zip(labels, records, strict=True))


def _refuse_one_page(about: Record, origin: Origin) -> None:
    mend = "ask for all rows at once, as with a larger `per_page`"
    if type(pages := about.get("pages")) is int and pages > 1:
        raise origin.fault(f"it is one page of {pages}; {mend}")
    # CKAN offers a next page after the last one too, but it states the total.
    if "_links" in about and isinstance(rows := about.get("records"), list):
        has_more, about["_links"] = isinstance(n := about.get("total"), int) and n > len(rows), None
    else:
        has_more = any(
            NEXT_PAGE.fullmatch(k) and isinstance(v, str | bool) and v for k, v in about.items()
        )
    if has_more:
        raise origin.fault(f"it is one page, and says that more follow; {mend}")


def _are_names(cells: list[Any]) -> bool:
    return bool(cells) and all(isinstance(cell, str) for cell in cells)


def _all_are(kind: type, members: Record) -> bool:
    return bool(members) and all(isinstance(member, kind) for member in members.values())
