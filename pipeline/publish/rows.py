"""Tell which rows changed between runs, from digests: no copy of the data is kept."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.config.terms import parse_term
from pipeline.data.table import Table

NAMED_ROWS = 10


@dataclass(frozen=True)
class RowChanges:
    added: int
    removed: int
    revised: int = 0
    revised_ids: tuple[str, ...] = ()


def has_values(table: Table, terms: Iterable[str | None]) -> pd.Series:
    """Whether each row has a value in every column that the terms use."""
    frame = table.frame
    used = {name for term in terms if term for name in parse_term(term, frame.columns).columns}
    return frame[[name for name in frame if name in used]].notna().all(axis=1)


def _row_digests(frame: pd.DataFrame) -> np.ndarray:
    """One number per row, the same whatever the order of the columns or the unit of dates."""
    dates = {name: "datetime64[us]" for name in frame if frame[name].dtype.kind == "M"}
    ordered = frame.astype(dates)[sorted(frame)]
    return pd.util.hash_pandas_object(ordered, index=False).to_numpy()


@dataclass(frozen=True)
class Ledger:
    """The rows that have a response: their names, and for each a digest of name and content."""

    ids: pd.Series
    digests: np.ndarray

    @classmethod
    def of(cls, table: Table, response: str) -> "Ledger":
        answered = has_values(table, [response]).to_numpy()
        names = pd.util.hash_pandas_object(table.ids, index=False, categorize=False).to_numpy()
        return cls(
            table.ids[answered], np.column_stack([names, _row_digests(table.frame)])[answered]
        )

    def stored(self) -> bytes:
        np.save(buffer := io.BytesIO(), self.digests)
        return buffer.getvalue()

    def since(self, stored: bytes, same_columns: bool) -> RowChanges | None:
        """None if the stored ledger is damaged.

        Rows are paired by content first, so a row that only moved is no change. Of the rest, a
        name on both sides is a revision. With other columns in use, only names can be compared.
        """
        try:
            old, new = np.load(io.BytesIO(stored)).reshape(-1, 2), self.digests
        except (ValueError, EOFError):
            return None
        by = 1 if same_columns else 0
        gone = old[_unpaired(old[:, by], new[:, by]), 0]
        fresh = np.flatnonzero(_unpaired(new[:, by], old[:, by]))
        revised = fresh[~_unpaired(new[fresh, 0], gone)]
        names = tuple(map(str, self.ids.iloc[revised[:NAMED_ROWS]]))
        return RowChanges(len(fresh) - len(revised), len(gone) - len(revised), len(revised), names)


def _unpaired(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Mark what is left of `these` once each of `those` has claimed one equal value."""
    order, those = np.argsort(these, kind="stable"), np.sort(those)
    ordered = these[order]
    earlier_copies = np.arange(len(these)) - np.searchsorted(ordered, ordered)
    claimed = np.searchsorted(those, ordered, "right") - np.searchsorted(those, ordered)
    left = np.empty(len(these), bool)
    left[order] = earlier_copies >= claimed
    return left
