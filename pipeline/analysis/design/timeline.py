"""Where rows stand in time, and which row came before which."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pipeline.analysis.least_squares import echoing
from pipeline.data.time.calendar import Calendar

SETTLED = 0.7  # a series this persistent has a past like its first value, as a step has


@dataclass(frozen=True)
class Timeline:
    calendar: Calendar
    times: np.ndarray
    periods: np.ndarray  # neighbouring periods differ by 1
    series: np.ndarray  # which series of a panel each row is in; all 0 for a single one
    dated: np.ndarray  # False for a row to predict that gave no time, and stands at the next one
    sequential: bool  # no period repeats within a series, so "the row before" has a meaning
    named: dict[str, int] = field(default_factory=dict)  # periods by label: parsing is slow
    _previous: dict[int, np.ndarray] = field(default_factory=dict, init=False, repr=False)
    _runs: dict[bytes, "_Runs"] = field(default_factory=dict, init=False, repr=False)

    def take(self, index: np.ndarray) -> "Timeline":
        arrays = (self.times, self.periods, self.series, self.dated)
        times, periods, series, dated = (array[index] for array in arrays)
        return Timeline(self.calendar, times, periods, series, dated, self.sequential, self.named)

    @cached_property
    def is_panel(self) -> bool:
        return bool(self.series.min() != self.series.max())

    @cached_property
    def _unbroken(self) -> bool:
        return not self.is_panel and bool((np.diff(self.periods) == 1).all())

    @property
    def keys(self) -> np.ndarray:
        """Each row's `place`."""
        return place(self.series, self.periods)

    @cached_property
    def _sorted_keys(self) -> tuple[np.ndarray, np.ndarray]:
        keys = self.keys
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    def latest_before(self, series: np.ndarray, periods: np.ndarray) -> np.ndarray:
        """The last row of each series before each period, or -1."""
        keys, order = self._sorted_keys
        at = np.searchsorted(keys, place(series, periods)) - 1
        return np.where((at >= 0) & (self.series[order[at]] == series), order[at], -1)

    def previous(self, lag: int = 1) -> np.ndarray:
        """The row `lag` periods before each row, in the same series; -1 at a start or a gap."""
        if self._unbroken:
            return np.maximum(np.arange(-lag, len(self.periods) - lag), -1)
        if lag not in self._previous:
            keys, order = self._sorted_keys
            wanted = place(self.series, self.periods - lag)
            at = np.searchsorted(keys, wanted)
            self._previous[lag] = np.where(keys[at] == wanted, order[at], -1)
        return self._previous[lag]

    def lagged(self, values: np.ndarray, lag: int = 1, missing: float = 0.0) -> np.ndarray:
        if self._unbroken:
            result = np.empty_like(values)
            result[:lag], result[lag:] = missing, values[: max(len(values) - lag, 0)]
            return result
        before = self.previous(lag)
        result = values[before]
        result[before < 0] = missing
        return result

    def fading_mean(self, values: np.ndarray, kept: float) -> np.ndarray:
        """The mean of earlier periods' values, each `kept` times as weighty as the next.

        Gaps and blanks are passed over. The unseen past of a series is taken to be its mean or,
        as far as it tends to stay where it is, its first value.
        """
        finite = np.isfinite(values)
        if not finite.any():
            return values
        if (blanks := np.flatnonzero(~finite).tobytes()) not in self._runs:
            self._runs[blanks] = _Runs(self, self.order[finite[self.order]])
        runs = self._runs[blanks]
        known, first = values[runs.order], runs.first
        fading = (kept ** np.arange(1, runs.age.max() + 2))[runs.age]
        usual = np.repeat(np.add.reduceat(known, runs.starts) / runs.lengths, runs.lengths)
        off = known - usual
        # One filter runs through every series; what each inherits from the last is then replaced.
        means = (1 - kept) * echoing(off, kept)
        means -= fading * np.r_[0, means][first]
        carried = (off[1:] * (runs.age[1:] > 0)) @ means[:-1]
        persistence = carried / max(off @ off, np.finfo(float).tiny)
        opening = off[first] * np.clip(persistence / SETTLED, 0, 1)
        return np.r_[usual + means + fading * opening, usual + opening, np.nan][runs.source]

    @property
    def order(self) -> np.ndarray:
        """The rows, series by series, in order of time."""
        return self._sorted_keys[1]

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of each series that has rows."""
        return np.unique(self.series, return_counts=True)[1]

    def each_series(self) -> list[np.ndarray]:
        return np.split(self.order, np.cumsum(self.lengths)[:-1])

    @property
    def longest(self) -> np.ndarray:
        """The rows of the longest series."""
        at = self.lengths.argmax()
        return self.order[self.lengths[:at].sum() :][: self.lengths[at]]

    def label(self, position: int) -> str:
        text = str(self.calendar.labels(pd.Series(self.times[[position]])).iloc[0])
        self.named[text] = self.periods[position]
        return text

    def from_date(self, text: str) -> np.ndarray:
        """Which rows fall in the period of that date, or later."""
        return self.periods >= self._period_of(text)

    def _period_of(self, text: str) -> int:
        if text not in self.named:
            self.named[text] = self.calendar.periods(pd.Series([self.calendar.parse(text)]))[0]
        return self.named[text]


class _Runs:
    """The rows with a known value, series by series: all that fading means of them share."""

    def __init__(self, timeline: Timeline, order: np.ndarray) -> None:
        self.order, series, count = order, timeline.series, len(order)
        self.starts = np.flatnonzero(np.diff(series[order], prepend=-2))
        self.lengths = np.diff(self.starts, append=count)
        self.first = np.repeat(self.starts, self.lengths)
        self.age = np.arange(count) - self.first
        keys = timeline.keys
        after = np.searchsorted(keys[order], keys)
        has_past = (after > 0) & (series[order[after - 1]] == series)
        has_any = series[order[np.minimum(after, count - 1)]] == series
        # Each row's place among the means so far, then the opening values, then a blank.
        self.source = np.select(
            [has_past, has_any], [after - 1, count + np.minimum(after, count - 1)], -1
        )


def place(series: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """One integer that sorts by series, then by period."""
    return (series.astype(np.int64) << 40) + periods
