"""Errors that remember: autoregression and differences, to filter out and to carry forward."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pipeline.analysis.design.timeline import Timeline
from pipeline.analysis.least_squares import solve

LARGEST_ROOT = 0.995  # at 1 the errors never die away, which is a case for differences
MAX_HORIZON = 200_000
FADED = 1e-14  # of an error's size: what is left of it need not be carried further


@dataclass(frozen=True)
class Memory:
    timeline: Timeline
    differences: bool
    lags: tuple[int, ...] = ()
    carried: tuple[float, ...] = ()  # the share of the error at each lag that carries over
    scale: np.ndarray | None = None  # for counts, what carries over is each error times this

    @cached_property
    def used(self) -> np.ndarray:
        """The rows left after filtering: a difference needs a row before it."""
        return (self.timeline.previous() >= 0) | (not self.differences)

    @cached_property
    def _steps(self) -> Timeline:
        return self.timeline.take(self.used) if self.differences else self.timeline

    def difference(self, values: np.ndarray) -> np.ndarray:
        return (values - self.timeline.lagged(values))[self.used] if self.differences else values

    def filter(self, values: np.ndarray) -> np.ndarray:
        """What is new in each period."""
        changes = self.difference(values)
        news = changes
        for lag, share in zip(self.lags, self.carried, strict=True):
            news = news - share * self._before(changes, lag)
        return news

    def _before(self, values: np.ndarray, lag: int) -> np.ndarray:
        past = self._steps.lagged(values, lag)
        return (
            past
            if self.scale is None
            else (past.T * self._steps.lagged(self.scale, lag) / self.scale).T
        )

    @cached_property
    def long_run_variance(self) -> float:
        """The variance of an error about which nothing is known, in units of one period's news."""
        if len(self.lags) < 2:
            return 1 / (1 - sum(self.carried) ** 2)
        return float(np.mean(np.abs(np.fft.fft(self._polynomial(self.carried), 2048)) ** -2))

    def start_variance(self) -> np.ndarray:
        """Rows with no past to filter out vary more. For one lag this is Prais and Winsten's."""
        unknown = np.zeros(int(self.used.sum()))
        for lag, share in zip(self.lags, self.carried, strict=True):
            unknown += share**2 * (self._steps.previous(lag) < 0)
        return np.minimum(1 + unknown * self.long_run_variance, self.long_run_variance)

    def learn(self, errors: np.ndarray, lags: tuple[int, ...], weights: np.ndarray) -> "Memory":
        changes = self.difference(errors)
        past = np.column_stack([self._before(changes, lag) for lag in lags])
        shares = solve(past * weights[:, None], changes * weights).coefficients
        learned = replace(self, lags=lags, carried=tuple(shares))
        if np.abs(shares).sum() > LARGEST_ROOT ** max(lags):
            root = np.abs(np.roots(learned._polynomial(learned.carried))).max()
            shares = shares * min(1, LARGEST_ROOT / root) ** np.array(lags)
        return replace(learned, carried=tuple(shares))

    def _polynomial(self, shares: tuple[float, ...]) -> np.ndarray:
        polynomial = np.r_[1.0, np.zeros(max(self.lags, default=0))]
        polynomial[list(self.lags)] = np.negative(shares)
        return polynomial

    def _run_on(self, past: np.ndarray, steps: int) -> np.ndarray:
        """Continue the autoregression from `past`, whose last row is the latest."""
        path = np.concatenate([past, np.zeros((steps, *past.shape[1:]))])
        shares, lags = np.array(self.carried), np.array(self.lags)
        faded = FADED * np.abs(past).max(axis=0)
        for at in range(len(past), len(path) if self.lags else 0):
            if at % 100 == 0 and (np.abs(path[at - len(past) : at]) <= faded).all():
                break
            path[at] = shares @ path[at - lags]
        return path[len(past) :]

    def forecast(self, known: np.ndarray, new: Timeline) -> tuple[np.ndarray, np.ndarray]:
        """Carry columns of `known` on to new rows. Also gives each row's variance, in news."""
        anchors = self.timeline.latest_before(new.series, new.periods)
        horizons = new.periods - self.timeline.periods[anchors]
        # An undated row asks about a typical period, unless levels wander and none is typical.
        anchors[(horizons > MAX_HORIZON) | ~(new.dated | self.differences)] = -1
        carried = np.zeros((len(anchors), known.shape[1]))
        variance = np.full(len(anchors), self.long_run_variance)
        if self.differences:
            carried[anchors < 0] = np.nan
        anchored = np.flatnonzero(anchors >= 0)
        if not len(anchored):
            return carried, variance
        depth = max(self.lags, default=1)
        impulse = np.r_[1.0, self._run_on(np.eye(depth)[-1], horizons[anchored].max() - 1)]
        impulse = impulse.cumsum() if self.differences else impulse
        variance[anchored] = np.cumsum(impulse**2)[horizons[anchored] - 1]
        changes = np.zeros((len(known) + 1, known.shape[1]))  # row -1 is a past that is unknown
        changes[:-1][self.used] = self.difference(known)
        starts = np.unique(anchors[anchored])
        pasts = np.array([self.timeline.previous(lag)[starts] for lag in range(depth)][::-1])
        by_anchor = anchored[np.argsort(anchors[anchored], kind="stable")]
        groups = np.split(by_anchor, np.flatnonzero(np.diff(anchors[by_anchor])) + 1)
        for start, past, rows in zip(starts, pasts.T, groups, strict=True):
            path = self._run_on(changes[past], horizons[rows].max())
            path = known[start] + path.cumsum(axis=0) if self.differences else path
            carried[rows] = path[horizons[rows] - 1]
        return carried, variance


def autocorrelations(values: np.ndarray, timeline: Timeline, lags: int) -> np.ndarray:
    """At lags 1 to `lags`, pairing rows only within a series and never across a gap."""
    centred = values - values.mean()
    products = [centred @ timeline.lagged(centred, lag) for lag in range(1, lags + 1)]
    return np.array(products) / (centred @ centred)
