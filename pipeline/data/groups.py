"""One table for each value of `by`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pipeline.config.schema import Config
from pipeline.data.parsing.categories import without_unused
from pipeline.data.table import Omission, Table, content_hash, labels_of, lacking, refuse_blanks
from pipeline.errors import DataError
from pipeline.results.messages import say

MAX_GROUPS = 5_000


def split(table: Table, config: Config) -> dict[str, Table]:
    """In sorted order. Rows with no value for `by` belong to no group, and each group says so."""
    by, frame = config.by or "", table.frame
    codes, values = pd.factorize(frame[by], sort=True)
    if not 0 < len(values) <= MAX_GROUPS:
        raise DataError(
            f"`{by}` has {len(values):,} different values, and `by` makes from 1 to "
            f"{MAX_GROUPS:,} reports; choose another column, or narrow it with `where`",
            ("by",),
        )
    refuse_blanks(config, by, frame.index[codes < 0])
    notes = [*table.notes]
    notes += [say("data.before_grouping", count=o.count, reason=o.reason) for o in table.left_out]
    if ungrouped := int((codes < 0).sum()):
        notes.append(say("data.no_group", count=ungrouped, column=by))
    asked_for = _asked_groups(table.asked, by, values)
    order = np.argsort(codes, kind="stable")
    ends = np.cumsum(np.bincount(codes + 1))
    groups = {}
    for code, name in enumerate(labels_of(pd.Series(values))):
        rows = frame.take(order[ends[code] : ends[code + 1]])
        rows = pd.DataFrame({n: without_unused(rows[n].values) for n in rows}, rows.index)
        own = np.isin(asked_for, (code, -1))
        asked, extra = (
            each[own] if each is not None and own.any() else None
            for each in (table.asked, table.asked_extra)
        )
        groups[name] = replace(
            table,
            frame=rows,
            rows_read=len(rows),
            hash=content_hash(rows, asked, extra),
            left_out=(),
            notes=tuple(notes),
            asked=asked,
            asked_extra=extra,
        )
    return groups


def in_no_group(table: Table, config: Config) -> list[Omission]:
    """The rows that `split` leaves out, and those left out before it."""
    blank = table.frame.index[table.frame[config.by].isna()].to_numpy()
    own = [table.omission(lacking(config.by or ""), blank)] if len(blank) else []
    return [*table.left_out, *own]


def _asked_groups(asked: pd.DataFrame | None, by: str, values: pd.Index) -> np.ndarray:
    """The group of each row to predict; -1 where it is meant for all."""
    if asked is None or by not in asked:
        return np.full(0 if asked is None else len(asked), -1)
    found = pd.Index(np.asarray(values)).get_indexer(np.asarray(asked[by]))
    if (unknown := (found < 0) & asked[by].notna()).any():
        raise DataError(
            f"row {unknown.idxmax()} to predict is for `{labels_of(asked[by][unknown]).iloc[0]}`, "
            f"which is not a value of `{by}` in the data; correct or remove it",
            ("predict",),
        )
    return found
