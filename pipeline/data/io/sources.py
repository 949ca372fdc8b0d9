"""Open a source, whatever its format. The content says which it is; a name may lie."""

import os
import re
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from pipeline.config.data_keys import Source
from pipeline.config.environment import expand, without_credentials
from pipeline.config.paths import is_url, local_path, stacked_files
from pipeline.data.cells import Origin, as_text, is_text
from pipeline.data.io.delimited import read_delimited
from pipeline.data.io.frames import read_frame
from pipeline.data.io.json_tables import read_json
from pipeline.data.io.packing import MAX_FILE_BYTES, ZIP, as_utf8, size_text, unpacked
from pipeline.data.io.sheet import Matcher, Sheet
from pipeline.data.io.stacks import stacked
from pipeline.data.io.unpivot import unpivoted
from pipeline.data.needs import Header
from pipeline.data.parsing.numbers import shapes_in, shown_decimal
from pipeline.errors import ConfigError, Key, suggestion

MAX_FILES = 5_000
PARQUET = b"PAR1"
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
SPSS = (b"$FL2", b"$FL3")
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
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
        return _prepared(read_query(Origin(place, source, key), folder))
    origin = Origin(without_credentials(source.path or ""), source, key)
    location = expand(source.path or "", key)
    if source.unpivot:
        matcher = partial(_share_kept, source)
    if is_url(location):
        from pipeline.data.io.download import download

        body, charset = download(location, origin)
        return _prepared(_read(body, origin, matcher, charset))
    if "://" in location:
        raise ConfigError(
            "only http and https addresses can be fetched; for SQL, use `database` and `query`", key
        )
    if (paths := stacked_files(location, folder)) is not None:
        return _stack(paths, origin, matcher)
    return _prepared(_read(_content(local_path(location, folder), origin), origin, matcher))


def open_frame(frame: pd.DataFrame, source: Source, key: Key) -> Sheet:
    """The frame stands in for the source's file. Its other keys, such as `na`, still hold."""
    return _prepared(read_frame(frame, Origin("the DataFrame", source, key)))


def _share_kept(source: Source, header: Header) -> float:
    """Before it is unpivoted, a table has only those of the config's columns that it keeps."""
    old = {new: old for old, new in source.rename.items()}
    kept = source.unpivot.keep if source.unpivot else ()
    return sum(old.get(name, name) in header for name in kept) / max(len(kept), 1)


def _stack(paths: list[Path], origin: Origin, matcher: Matcher) -> Sheet:
    if not paths:
        raise origin.fault(
            "no such file, and none that it matches; paths are relative to the config"
        )
    if len(paths) > MAX_FILES:
        raise origin.fault(f"it has over {MAX_FILES:,} files, which is the limit; merge some")
    parent, sheets, size = os.path.commonpath(path.parent for path in paths), {}, 0
    for path in paths:
        name = os.fsencode(path.relative_to(parent).as_posix()).decode(errors="replace")
        own = Origin(f"{name} in {origin.place}", origin.source, origin.key)
        if isinstance(content := _content(path, own), bytes):
            content = unpacked(content, own)
            if (size := size + len(content)) > MAX_FILE_BYTES:
                limit = size_text(MAX_FILE_BYTES)
                raise origin.fault(f"its files are over the limit of {limit}; save them as Parquet")
        sheets[name] = _prepared(_read(content, own, matcher), renames_all=False)
    for old, new in origin.source.rename.items():
        if not (origin.source.unpivot or any(new in sheet.names for sheet in sheets.values())):
            raise _nothing_to_rename(old, origin, [])
    return stacked(sheets, origin)


def _prepared(sheet: Sheet, renames_all: bool = True) -> Sheet:
    """With the source's own keys applied. A stacked file may have a column's new name already."""
    sample = sheet.sample

    @cache
    def usual_decimal() -> str | None:
        shown = {shown_decimal(shapes_in(as_text(c))[1]) for c in sample if is_text(c)} - {None}
        return shown.pop() if len(shown) == 1 else None

    origin = replace(sheet.origin, usual_decimal=usual_decimal)
    names = [name or f"column {place}" for place, name in enumerate(sheet.names, 1)]
    header = Header(names)
    for old, new in origin.source.rename.items():
        if old in header:
            names[header.places(old)[0]] = new
        elif renames_all:
            raise _nothing_to_rename(old, origin, header.names)
    sheet = replace(sheet, origin=origin, names=names)
    return unpivoted(sheet, origin.source.unpivot) if origin.source.unpivot else sheet


def _nothing_to_rename(old: str, origin: Origin, names: list[str]) -> ConfigError:
    key = (*origin.key, "rename", old)
    return ConfigError(f"{origin.place} has no column `{old}`{suggestion(old, names)}", key)


def _content(path: Path, origin: Origin) -> Path | bytes:
    """The bytes; or for a Parquet file, which is read a column at a time, its path."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(PARQUET)) == PARQUET:
                    return path
            if (before := path.stat()).st_size > MAX_FILE_BYTES:
                limit = size_text(MAX_FILE_BYTES)
                raise origin.fault(f"it is over the limit of {limit}; save it as Parquet")
            content, after = path.read_bytes(), path.stat()
            if (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
                raise origin.fault("it changed while it was read; run again once it is written")
            return content
        if path.exists():
            raise origin.fault("it is a pipe or a device; name a file")
        nearby = [each.name for each in path.parent.glob("*")]
    except (OSError, ValueError) as error:
        raise origin.fault(f"it cannot be read: {getattr(error, 'strerror', error)}") from None
    hint = suggestion(path.name, nearby) or "; paths are relative to the config"
    raise origin.fault(f"no such file{hint}")


def _read(content: Path | bytes, origin: Origin, matcher: Matcher, charset: str = "") -> Sheet:
    if isinstance(content, bytes):
        content = unpacked(content, origin)
    if isinstance(content, Path) or content.startswith(PARQUET):
        from pipeline.data.io.parquet import read_parquet

        return read_parquet(content, origin)
    if content.startswith((ZIP, OLD_WORKBOOK)):
        from pipeline.data.io.excel import read_workbook

        return read_workbook(content, origin, matcher)
    if content.startswith(SPSS) or STATA.match(content):
        from pipeline.data.io.statistical import read_statistical

        return read_statistical(content, content.startswith(SPSS), origin)
    _refuse_other_files(content, origin)
    text = as_utf8(content, origin, charset)
    _refuse_other_files(text, origin)
    named_json = re.search(r"\.(json|jsonl|ndjson)(\.\w+)?$", origin.place, re.IGNORECASE)
    return (read_json if named_json or JSON.match(text) else read_delimited)(text, origin, matcher)


def _refuse_other_files(content: bytes, origin: Origin) -> None:
    for start, cause in NOT_TABLES.items():
        if re.match(start, content, re.IGNORECASE):
            raise origin.fault(cause)
