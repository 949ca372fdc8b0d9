"""Find the table in a JSON document, in the shapes that interfaces and pandas give it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pipeline.data.cells import SAMPLE_ROWS, Origin, fold
from pipeline.data.dates import look_like_dates
from pipeline.data.needs import Header
from pipeline.data.sheet import Matcher
from pipeline.errors import ConfigError
from pipeline.formatting import counted, listed

Record = dict[str, Any]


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
    if isinstance(pages := about.get("pages"), int) and pages > 1:
        raise origin.fault(
            f"it is one page of {pages}; ask for all rows at once, as with a larger `per_page`"
        )


def _are_names(cells: list[Any]) -> bool:
    return bool(cells) and all(isinstance(cell, str) for cell in cells)


def _all_are(kind: type, members: Record) -> bool:
    return bool(members) and all(isinstance(member, kind) for member in members.values())
