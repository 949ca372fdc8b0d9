"""Tell which rows changed between runs, from digests: no copy of the data is kept."""

import io
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.config.terms import parse_term
from pipeline.data.table import Table

NAMED_ROWS = 10
BLOCK_ROWS = 2**15  # what is worked on stays in the processor's cache


@dataclass(frozen=True)
class RowChanges:
    added: int
    removed: int
    revised: int = 0
    revised_ids: tuple[str, ...] = ()
    compared: bool = True  # whether revisions could be told


def has_values(table: Table, terms: Iterable[str | None]) -> pd.Series:
    """Whether each row has a value in every column that the terms use."""
    frame = table.frame
    used = {name for term in terms if term for name in parse_term(term, frame.columns).columns}
    present = pd.Series(True, frame.index)
    for name in used.intersection(frame):
        present &= frame[name].notna()
    return present


def _digests(frame: pd.DataFrame) -> np.ndarray:
    """One number per row, the same whatever the order of the columns or the unit of dates."""
    dates = {name: "datetime64[us]" for name in frame if frame[name].dtype.kind == "M"}
    ordered = frame.astype(dates)[sorted(frame)]
    # Every block works through all of a column's categories, so it must outweigh them.
    levels = (len(ordered[name].cat.categories) for name in ordered.select_dtypes("category"))
    return _in_blocks(ordered, max([BLOCK_ROWS, *levels]))


def _in_blocks(rows: pd.DataFrame | pd.Series, size: int) -> np.ndarray:
    digests = np.empty(len(rows), np.uint64)
    for at in range(0, len(rows), size):
        block = rows.iloc[at : at + size]
        digests[at : at + size] = pd.util.hash_pandas_object(block, index=False, categorize=False)
    return digests


class Ledger:
    """The rows that have a response: for each, a digest of its name and one of its content."""

    def __init__(self, table: Table, response: str) -> None:
        self.table, self.answered = table, has_values(table, [response]).to_numpy()
        self.digests = np.empty((self.answered.sum(), 2), np.uint64)
        self.digests[:, 0] = _in_blocks(table.ids, BLOCK_ROWS)[self.answered]
        self.digests[:, 1] = _digests(table.frame)[self.answered]

    def stored(self) -> bytes:
        np.save(buffer := io.BytesIO(), self.digests)
        return buffer.getvalue()

    def since(self, stored: bytes, columns: Collection[str]) -> RowChanges | None:
        """Against a ledger of these columns. None if it is damaged.

        Rows are paired by content first, so a row that only moved is no change. Of the rest, a
        name on both sides is a revision. If a column has gone, only names can be compared.
        """
        try:
            old = np.load(io.BytesIO(stored)).reshape(-1, 2)
        except (ValueError, EOFError):
            return None
        frame, (names, new) = self.table.frame, self.digests.T
        if not (compared := set(columns) <= set(frame)):
            new = names
        elif len(columns) < frame.shape[1]:
            new = _digests(frame[list(columns)])[self.answered]
        before = old[:, int(compared)]
        # Rows that kept their places need no sorting, and as a rule that is nearly all of them.
        shared = min(len(before), len(new))
        differing = np.flatnonzero(before[:shared] != new[:shared])
        gone, fresh = (np.r_[differing, shared : len(each)] for each in (before, new))
        gone, fresh = (
            gone[_unpaired(before[gone], new[fresh])],
            fresh[_unpaired(new[fresh], before[gone])],
        )
        revised = fresh[~_unpaired(names[fresh], old[gone, 0])]
        ids = self.table.ids.iloc[np.flatnonzero(self.answered)[revised[:NAMED_ROWS]]]
        added, removed = len(fresh) - len(revised), len(gone) - len(revised)
        return RowChanges(added, removed, len(revised), tuple(map(str, ids)), compared)


def _unpaired(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Mark what is left of `these` once each of `those` has claimed one equal value."""
    order, those = np.argsort(these, kind="stable"), np.sort(those)
    ordered = these[order]
    earlier_copies = np.arange(len(these)) - np.searchsorted(ordered, ordered)
    claimed = np.searchsorted(those, ordered, "right") - np.searchsorted(those, ordered)
    left = np.empty(len(these), bool)
    left[order] = earlier_copies >= claimed
    return left
