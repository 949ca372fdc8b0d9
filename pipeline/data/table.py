"""The typed rows that analysis receives, whatever the source."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.util import hash_pandas_object

from pipeline.config.schema import Config
from pipeline.data.cells import Style
from pipeline.data.time.calendar import Calendar, infer_calendar, number_labels
from pipeline.errors import DataError
from pipeline.formatting import counted
from pipeline.results.messages import Message, Words, say

HASH_BLOCK = 2**13


@dataclass(frozen=True)
class Omission:
    """Rows that are left out for one reason."""

    reason: Words  # completes "490 rows ..."
    rows: pd.Index  # numbers in the source
    names: pd.Series | None = None  # where they have any
    source: str = ""  # the one of several joined sources that they were read from
    is_wanted: bool = False  # by `where`. Such rows may be none of a reader's business

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def fingerprint(self) -> str:
        """It changes with whatever a report would say of these rows."""
        listed = [] if self.is_wanted else [self.rows, self.names]
        sums = [int(hash_pandas_object(each).sum()) for each in listed if each is not None]
        return repr((self.reason, self.source, self.count, sums))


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
    series: str | None = None  # the column that tells the series of a panel apart
    left_out: tuple[Omission, ...] = ()
    notes: tuple[Words, ...] = ()
    # The rows under `predict`, in order, with those columns of `frame` that they give, typed
    # alike. Their categories may be ones that `frame` has never seen. A predictor that looks
    # back, such as `diff(x)`, may be given directly, under the text of its term.
    asked: pd.DataFrame | None = None
    header: tuple[str, ...] = ()  # every column name of the source, used or not
    date_columns: tuple[str, ...] = ()  # those that could be the time, where the config names none
    # The other columns of a `predict` file or frame, as text, with the index of `asked`.
    asked_extra: pd.DataFrame | None = None
    labels: dict[str, str] = field(default_factory=dict)  # those that the source gives its columns
    styles: dict[str, Style] = field(default_factory=dict)  # how each column was written
    files: tuple[tuple[str, int], ...] = ()  # each stacked file, and the rows before it
    joined: str = ""  # the sources' names, if the index counts rows of their join

    @cached_property
    def ids(self) -> pd.Series:
        """A distinct name for each row: its id, else its time, else its number: an integer,
        or in stacked files its place in its own."""
        numbers = self.frame.index.to_series()
        if not self._naming:
            return self.places_of(numbers) if self.files else numbers
        names = self.names_of(self.frame)
        unnamed = names.isna()
        twins = repeated(self.frame[self._naming]) & ~unnamed
        if twins.any():
            names = names.mask(twins, names + " (row " + labels_of(numbers) + ")")
        return names.mask(unnamed, "row " + labels_of(numbers)) if unnamed.any() else names

    def in_files(self, numbers: pd.Index) -> tuple[pd.Index, pd.Index]:
        """The stacked file of each of these rows, and its number there."""
        names, starts = zip(*self.files, strict=True)
        at = np.searchsorted(starts, numbers) - 1
        return pd.Index(pa.array(names).take(at), dtype="str"), numbers - np.take(starts, at)

    def places_of(self, numbers: pd.Series) -> pd.Series:
        """Where rows stand in stacked files: "feb.csv row 3"."""
        files, rows = (each.to_series(numbers.index) for each in self.in_files(pd.Index(numbers)))
        return files + " row " + labels_of(rows)

    def omission(self, reason: Words, rows: np.ndarray) -> Omission:
        names = self.ids.loc[rows] if self._naming else None
        return Omission(reason, pd.Index(rows), names, self.joined)

    def names_of(self, rows: pd.DataFrame) -> pd.Series:
        """What rows, such as those asked for, are called; missing where they do not say."""
        if not self._naming or not set(self._naming) <= set(rows):
            return pd.Series(None, rows.index, dtype="str")
        first, *others = (
            labels_of(rows[name], self.calendar if name == self.time else None)
            for name in self._naming
        )
        return first + " " + others[0] if others else first

    @cached_property
    def _naming(self) -> list[str]:
        """In a panel it takes two columns to name a row: "Ohio 2019-09"."""
        if self.id:
            in_panel = (
                self.time not in (None, self.id) and repeated(self.frame[[self.id]]).mean() > 0.5
            )
            return [self.id, self.time] if self.time and in_panel else [self.id]
        if not self.time:
            return []
        in_panel = self.series != self.time and repeated(self.frame[[self.time]]).any()
        return [self.series, self.time] if self.series and in_panel else [self.time]


def labels_of(values: pd.Series, calendar: Calendar | None = None) -> pd.Series:
    if calendar or values.dtype.kind == "M":
        known = values.dropna()
        return (calendar or infer_calendar(known)).labels(known).reindex(values.index)
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        names = pa.array(values.cat.categories.array).take(pa.array(codes, mask=codes < 0))
    else:
        names = number_labels(values.to_numpy(float))
    return pd.Series(names, values.index, dtype="str")


def repeated(rows: pd.DataFrame) -> np.ndarray:
    """Which rows have a twin. One rising column proves, cheaply, that none has."""
    for name in rows:
        if (
            rows[name].dtype.kind in "fM"
            and (np.diff(rows[name].to_numpy()).astype(float) > 0).all()
        ):
            return np.zeros(len(rows), bool)
    return rows.duplicated(keep=False).to_numpy()


def lacking(name: str) -> Message:
    """Why rows were left out, where that is a blank in this column."""
    return say("data.left_out.blank", column=name)


def refuse_blanks(config: Config, name: str, rows: pd.Index | np.ndarray) -> None:
    """`rows` have no value in this column."""
    if config.missing == "fail" and len(rows):
        raise DataError(
            f"row {rows.min()}, column `{name}`: the value is missing, as in "
            f"{counted(len(rows), 'row')} in all; fill it in, or set `missing: drop`"
        )


def content_hash(*frames: pd.DataFrame | None) -> str:
    """The same for the same values, whatever format they were stored in."""
    digest = hashlib.sha256()
    for frame in (frame for frame in frames if frame is not None):
        digest.update(np.ascontiguousarray(frame.index, np.int64).data)
        for name, column in frame.items():
            if column.dtype == "str":
                column = column.astype("category")
            names = column.cat.categories.tolist() if column.dtype == "category" else None
            digest.update(json.dumps([name, column.dtype.kind, names]).encode())
            values = (column if names is None else column.cat.codes).to_numpy()
            for start in range(0, len(values), HASH_BLOCK):
                digest.update(_canonical(values[start : start + HASH_BLOCK]).tobytes())
    return digest.hexdigest()


def _canonical(values: np.ndarray) -> np.ndarray:
    """Zero and NaN each have several bit patterns."""
    return np.where(np.isnan(values), np.nan, values + 0.0) if values.dtype == float else values
