"""How `exclude` names a row, so that it stays the same row as the file changes."""

import pandas as pd

from pipeline.data.table import Table
from pipeline.errors import ConfigError, Key


def lasting_names(rows: tuple[int, ...], table: Table) -> list[str]:
    """A row's id. Where that is only its place in the file, a digest of its cells follows it."""
    names = table.ids.loc[list(rows)].astype(str)
    if table.id or table.time:
        return names.tolist()
    marks = _digests(table.frame.loc[list(rows)])
    return [f"{name}@{mark:08x}" for name, mark in zip(names, marks, strict=True)]


def rows_named(names: tuple[str, ...], table: Table, key: Key) -> tuple[int, ...]:
    if not names:
        return ()
    ids, rows = table.ids.astype(str), set[int]()
    marks = None if table.id or table.time else _digests(table.frame)
    for name in names:
        place, _, mark = name.partition("@")
        found = ids.index[ids == name]
        if marks is not None and len(mark) == 8 and not mark.strip("0123456789abcdef"):
            found = ids.index[marks == int(mark, 16)]
            # Of rows that are exact copies, the one nearest to where it stood.
            found = found[abs(found - int(place if place.isdecimal() else 0)).argsort()[:1]]
        if not len(found):
            raise ConfigError(f"no row has the id `{name}`; remove it from `exclude`", key)
        rows |= set(found.tolist())
    return tuple(sorted(rows))


def _digests(frame: pd.DataFrame) -> pd.Series:
    return pd.util.hash_pandas_object(frame[sorted(frame)], index=False) % 2**32
