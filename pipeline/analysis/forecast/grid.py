"""Each series on an unbroken run of periods, as models of one series need it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.forecast.adaptive import Paths

LONGEST_CYCLE = 24  # a longer one is left to the regression's season
MOST_PERIODS = 400  # of the latest; older ones no longer move a level that adapts
Model = Callable[[np.ndarray, int, int, int], Paths]


@dataclass(frozen=True)
class Ahead:
    """Rows to forecast, each from the last period that is known of its series."""

    rows: Sample
    origins: np.ndarray

    @property
    def steps(self) -> np.ndarray:
        assert self.rows.timeline
        return self.rows.timeline.periods - self.origins


def cycle_of(sample: Sample) -> int:
    assert sample.timeline
    calendar = sample.timeline.calendar
    cycle = (calendar.working_week or "").count("1") or calendar.season_length
    return cycle if cycle <= LONGEST_CYCLE else 1


class SeriesModels:
    """One model for each series of some values, learned up to a period."""

    def __init__(
        self, model: Model, values: np.ndarray, rows: Sample, until: int, horizon: int
    ) -> None:
        assert rows.timeline
        timeline, cycle = rows.timeline, cycle_of(rows)
        self._paths: dict[int, tuple[int, Paths]] = {}
        for own in timeline.each_series():
            own = own[np.isfinite(values[own])]
            if not len(own) or timeline.periods[own[0]] > until:
                continue
            periods = timeline.periods[own]
            first = max(periods[0], min(until, periods[-1]) - MOST_PERIODS)
            series = np.interp(np.arange(first, periods[-1] + 1), periods, values[own])
            learned = min(until, periods[-1]) - first + 1
            self._paths[timeline.series[own[0]]] = first, model(series, learned, cycle, horizon)

    def forecast(self, ahead: Ahead, known: int = 0) -> np.ndarray:
        """`known` more periods of these values may be known, beyond each origin."""
        assert ahead.rows.timeline
        series, steps = ahead.rows.timeline.series, ahead.steps
        found = np.full(len(steps), np.nan)
        for own in np.split(
            order := np.argsort(series, kind="stable"), np.flatnonzero(np.diff(series[order])) + 1
        ):
            if entry := self._paths.get(series[own[0]]):
                first, paths = entry
                wanted = ahead.origins[own[0]] + known - first + 1
                seen = min(wanted, len(paths.values) - len(paths.impulse))
                places = (steps[own] - known - 1 + wanted - seen).clip(0, len(paths.impulse) - 1)
                found[own] = paths.after(seen)[places]
        return found

    @property
    def growth(self) -> np.ndarray:
        """How the variance of a forecast grows with its horizon, on average."""
        return np.mean([np.cumsum(paths.impulse**2) for _, paths in self._paths.values()], axis=0)
