"""Where rows stand in time, and which row came before which."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import signal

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

    @cached_property
    def _sorted_keys(self) -> tuple[np.ndarray, np.ndarray]:
        keys = place(self.series, self.periods)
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
        order = self._sorted_keys[1]
        order = order[np.isfinite(values[order])]
        if not len(order):
            return values
        known, starts = values[order], np.diff(self.series[order], prepend=-2) != 0
        first = np.maximum.accumulate(np.arange(len(order)) * starts)
        fading = kept ** (np.arange(len(order)) - first)
        usual = np.bincount(first, known)[first] / np.bincount(first)[first]
        # One filter runs through every series; what each inherits from the last is then replaced.
        means = signal.lfilter([1 - kept], [1, -kept], known - usual)
        means -= kept * fading * np.r_[0, means][first]
        off = known - usual
        persistence = (off[1:] * ~starts[1:]) @ means[:-1] / max(off @ off, np.finfo(float).tiny)
        opening = off[first] * np.clip(persistence / SETTLED, 0, 1)
        means, opening = usual + means + kept * fading * opening, usual + opening
        keys = place(self.series, self.periods)
        after = np.searchsorted(keys[order], keys)
        has_past = (after > 0) & (self.series[order[after - 1]] == self.series)
        after_or_last = np.minimum(after, len(order) - 1)
        own = self.series[order[after_or_last]] == self.series
        return np.where(has_past, means[after - 1], np.where(own, opening[after_or_last], np.nan))

    def each_series(self) -> list[np.ndarray]:
        """The rows of each series, in order of time."""
        _, order = self._sorted_keys
        return np.split(order, np.flatnonzero(np.diff(self.series[order])) + 1)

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


def place(series: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """One integer that sorts by series, then by period."""
    return (series.astype(np.int64) << 40) + periods
