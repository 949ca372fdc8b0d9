"""Whether a series wanders without a level to return to."""

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.design.timeline import Timeline
from pipeline.analysis.least_squares import standardise
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term

MAX_LAGS = 12
MIN_ROWS, MOST_ROWS = 10, 100_000  # of a longer series, the latest are evidence enough
TRENDING = 0.3  # a correlation with time
REJECTED = 0.05
MOST_SERIES = 6  # in MacKinnon's tables


def lags_for(n: int) -> int:
    """The rule of R's `tseries::adf.test`, with a cap."""
    return min(int((n - 1) ** (1 / 3)), MAX_LAGS)


def dickey_fuller(
    series: np.ndarray, regression: str, few_lags: bool = False
) -> tuple[float, float]:
    """The augmented statistic and its p-value, with "n"othing, a "c"onstant or "ct", a trend too.

    Series are standardised here, since statsmodels' rank test goes wrong on extreme units.
    """
    from statsmodels.tsa.stattools import adfuller

    series = series[-MOST_ROWS:]
    try:
        lags = 1 if few_lags else lags_for(len(series))
        found = adfuller(standardise(series), lags, regression, None, result_object=False)
    except ValueError:  # it is constant, or too short
        return np.nan, np.nan
    # A series that follows an exact rule leaves only rounding to test.
    return found[:2] if abs(found[0]) < 1e8 else (np.nan, np.nan)


def engle_granger(
    errors: np.ndarray, series: int, trend: bool, few_lags: bool = False
) -> tuple[float, float | None]:
    """As `coint`, which would fit its own line and so lose the model's weights and other terms."""
    from statsmodels.tsa.adfvalues import mackinnonp

    statistic = dickey_fuller(errors, "n", few_lags)[0]
    tabled = series <= MOST_SERIES and np.isfinite(statistic)
    return statistic, mackinnonp(statistic, "ct" if trend else "c", series) if tabled else None


def kpss(series: np.ndarray) -> tuple[float, float]:
    """Against a constant level, with the short lag of R's `tseries::kpss.test`."""
    from statsmodels.tsa import stattools

    lags = int(4 * (len(series) / 100) ** 0.25)
    return stattools.kpss(standardise(series), nlags=lags, result_object=False)[:2]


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
    longest = timeline.longest
    if persistence(values, timeline) < max(0.6, 1 - 20 / len(longest)):
        return False
    return len(longest) < MIN_ROWS or not dickey_fuller(values[longest], "c")[1] < REJECTED


def variable_wanders(term: Term, sample: Sample) -> bool:
    timeline = sample.in_sequence
    if not timeline or term in sample.levels:
        return False
    return sample.remember(("wanders", term), lambda: wanders(sample.value(term), timeline))


def drifting_predictors(fit: Fit) -> list[Term]:
    """Those that wander or trend, and so could look linked to anything else that does."""
    sample = fit.whole
    if not sample.timeline:
        return []
    time = standardise(sample.timeline.periods.astype(float))
    return [
        variable
        for variable in fit.spec.variables
        if not is_calendar(variable)
        and variable.columns != (sample.table.time,)
        and (
            variable_wanders(variable, sample)
            or abs(np.mean(standardise(sample.value(variable)) * time)) > TRENDING
        )
    ]
