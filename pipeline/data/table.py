"""The typed rows that analysis receives, whatever the source."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from pipeline.data.calendar import Calendar
from pipeline.results import LeftOut


@dataclass(frozen=True)
class Table:
    """Only the columns that the config uses, named as the config spells them.

    A column is float64 (NaN where missing, never infinite), datetime64 without a zone, or a
    categorical of text whose first category is the reference. The index counts the source's data
    rows from 1. `where` has been applied, and with `time` the rows are in order of time and all
    have one. Rows with missing values are still here.
    """

    frame: pd.DataFrame
    rows_read: int
    hash: str = ""
    time: str | None = None  # a datetime64 column, or float64 for a plain counter
    calendar: Calendar | None = None  # set whenever `time` is
    id: str | None = None
    cluster: str | None = None
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()
    # The rows under `predict`, in order, with those columns of `frame` that they give, typed
    # alike. Their categories may be ones that `frame` has never seen.
    asked: pd.DataFrame | None = None

    @cached_property
    def ids(self) -> pd.Series:
        """A distinct name for each row: its id, else its time, else its number (an integer)."""
        if self.id:
            return self.frame[self.id].astype(str)
        if self.time and self.calendar:
            return pd.Series(self.calendar.labels(self.frame[self.time]), self.frame.index)
        return self.frame.index.to_series()
