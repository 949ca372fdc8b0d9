"""Whether a series wanders without a level to return to."""

import numpy as np

from pipeline.analysis.least_squares import solve, standardise, with_intercept
from pipeline.analysis.sample import Sample
from pipeline.analysis.timeline import Timeline
from pipeline.config.terms import Term

MAX_LAGS = 12
MIN_ROWS = 10
CRITICAL_5_PERCENT = -2.86  # Dickey and Fuller's, with a constant


def lags_for(n: int) -> int:
    """The rule of R's `tseries::adf.test`, with a cap."""
    return min(int((n - 1) ** (1 / 3)), MAX_LAGS)


def dickey_fuller(series: np.ndarray, deterministic: int) -> float:
    """The augmented t statistic. `deterministic` is 0 for none, 1 for a constant, 2 for a trend."""
    level = standardise(series)
    change, lags = np.diff(level), lags_for(len(series))
    past = [change[lags - lag : -lag] for lag in range(1, lags + 1)]
    time = np.linspace(-1, 1, len(change) - lags)
    x = with_intercept(time, *past, level[lags:-1])
    x = x if deterministic == 2 else np.delete(x, [1] if deterministic else [0, 1], axis=1)
    solution = solve(x, change[lags:])
    if solution.exact or not solution.kept[-1] or solution.df < 1:
        return np.nan
    return float(solution.coefficients[-1] / solution.sigma / np.sqrt(solution.inverse[-1, -1]))


def persistence(values: np.ndarray, timeline: Timeline) -> float:
    """The correlation of each row with the one before it, each series about its own mean."""
    if timeline.is_panel:
        counts = np.maximum(np.bincount(timeline.series), 1)
        values = values - (np.bincount(timeline.series, values) / counts)[timeline.series]
    before = timeline.previous()
    if (before >= 0).sum() < 3:
        return 0.0
    return float(
        np.mean(standardise(values[before >= 0]) * standardise(values[before[before >= 0]]))
    )


def wanders(values: np.ndarray, timeline: Timeline) -> bool:
    """It must be very persistent, and a test must fail to show it returning to a level."""
    longest = max(timeline.each_series(), key=len)
    if persistence(values, timeline) < max(0.6, 1 - 20 / len(longest)):
        return False
    return len(longest) < MIN_ROWS or not dickey_fuller(values[longest], 1) < CRITICAL_5_PERCENT


def variable_wanders(term: Term, sample: Sample) -> bool:
    timeline = sample.in_sequence
    if not timeline or term in sample.levels:
        return False
    return sample.remember(("wanders", term), lambda: wanders(sample.value(term), timeline))
