"""Open a source, whatever its format. The content says which it is; a name may lie."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from pipeline.config.data_keys import Source
from pipeline.config.environment import expand, without_credentials
from pipeline.config.paths import is_url, local_path
from pipeline.data.cells import Origin, as_text, is_text
from pipeline.data.io.delimited import read_delimited
from pipeline.data.io.json_tables import read_json
from pipeline.data.io.packing import MAX_FILE_BYTES, ZIP, as_utf8, size_text, unpacked
from pipeline.data.io.sheet import Matcher, Sheet
from pipeline.data.needs import Header
from pipeline.data.parsing.numbers import shapes_in, shown_decimal
from pipeline.errors import ConfigError, Key, suggestion

PARQUET = b"PAR1"
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
JSON = re.compile(rb'\s*(\{\s*["}]|\[\s*[{\[\]])')
NOT_TABLES = {
    rb"\s*<(!doctype|html|\?xml|head|body|table)": "it is a web page or XML, not a table; use "
    "the address of the data itself, or save it as CSV",
    rb"SQLite format 3": "it is a database; name it under `database`, with a `query`",
    rb"version https://git-lfs": "it is a Git LFS pointer; run `git lfs pull`",
    rb"%PDF": "it is a PDF; save the table as CSV",
    rb"\s*\Z": "it is empty; check that the export finished",
}


def open_source(source: Source, key: Key, folder: Path, matcher: Matcher) -> Sheet:
    """Readers with heavy imports are loaded only when their format turns up."""
    if source.database:
        from pipeline.data.io.database import read_query

        place = f"the database of source {int(key[1]) + 1}" if key[1] else "the database"
        sheet = read_query(Origin(place, source, key), folder)
    else:
        origin = Origin(without_credentials(source.path or ""), source, key)
        sheet = _read(_content(origin, folder), origin, matcher)
    sample = sheet.sample

    @cache
    def usual_decimal() -> str | None:
        shown = {shown_decimal(shapes_in(as_text(c))[1]) for c in sample if is_text(c)} - {None}
        return shown.pop() if len(shown) == 1 else None

    origin = replace(sheet.origin, usual_decimal=usual_decimal)
    return replace(sheet, origin=origin, names=_renamed(sheet))


def _content(origin: Origin, folder: Path) -> Path | bytes:
    """The bytes; or for a Parquet file, which is read a column at a time, its path."""
    location = expand(origin.source.path or "", origin.key)
    if is_url(location):
        from pipeline.data.io.download import download

        return download(location, origin)
    if "://" in location:
        raise ConfigError(
            "only http and https addresses can be fetched; for SQL, use `database` and `query`",
            origin.key,
        )
    path = local_path(location, folder)
    try:
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(PARQUET)) == PARQUET:
                    return path
            if path.stat().st_size > MAX_FILE_BYTES:
                limit = size_text(MAX_FILE_BYTES)
                raise origin.fault(f"it is over the limit of {limit}; save it as Parquet")
            return path.read_bytes()
        if path.exists():
            raise origin.fault("it is a folder or a device; name a file")
        nearby = [each.name for each in path.parent.glob("*")]
    except (OSError, ValueError) as error:
        raise origin.fault(f"it cannot be read: {getattr(error, 'strerror', error)}") from None
    hint = suggestion(path.name, nearby) or "; paths are relative to the config"
    raise origin.fault(f"no such file{hint}")


def _read(content: Path | bytes, origin: Origin, matcher: Matcher) -> Sheet:
    if isinstance(content, bytes):
        content = unpacked(content, origin)
    if isinstance(content, Path) or content.startswith(PARQUET):
        from pipeline.data.io.parquet import read_parquet

        return read_parquet(content, origin)
    if content.startswith((ZIP, OLD_WORKBOOK)):
        from pipeline.data.io.excel import read_workbook

        return read_workbook(content, origin, matcher)
    _refuse_other_files(content, origin)
    text = as_utf8(content, origin)
    _refuse_other_files(text, origin)
    named_json = re.search(r"\.(json|jsonl|ndjson)(\.\w+)?$", origin.place, re.IGNORECASE)
    return (read_json if named_json or JSON.match(text) else read_delimited)(text, origin, matcher)


def _refuse_other_files(content: bytes, origin: Origin) -> None:
    for start, cause in NOT_TABLES.items():
        if re.match(start, content, re.IGNORECASE):
            raise origin.fault(cause)


def _renamed(sheet: Sheet) -> list[str]:
    names, header = list(sheet.names), Header(sheet.names)
    for old, new in sheet.origin.source.rename.items():
        if old not in header:
            raise ConfigError(
                f"{sheet.origin.place} has no column `{old}`{suggestion(old, sheet.names)}",
                (*sheet.origin.key, "rename", old),
            )
        names[header.places(old)[0]] = new
    return names
