"""Whether a series wanders without a level to return to."""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special
from statsmodels.stats.sandwich_covariance import S_hac_simple
from statsmodels.tsa.tsatools import lagmat

from pipeline.analysis.least_squares import solve, standardise
from pipeline.analysis.model import Fit
from pipeline.analysis.sample import Sample
from pipeline.analysis.spec import is_calendar
from pipeline.analysis.timeline import Timeline
from pipeline.config.terms import Term

MAX_LAGS = 12
MIN_ROWS = 10
TRENDING = 0.3  # a correlation with time
CRITICAL_5_PERCENT = -2.86  # Dickey and Fuller's, with a constant
# MacKinnon (1994), as tabled in statsmodels, whose own module takes half a second to import.
# For one series with a trend, or the residuals of 1 to 6 with a constant: the range of the
# statistic, where the two polynomials for its normal score meet, and those polynomials.
MACKINNON = {
    "trend":
       (-16.18, 0.7, -2.89, (3.2512, 1.6047, 0.049588), (2.5261, 0.61654, -0.37956, -0.060285)),
    1: (-18.83, 2.74, -1.61, (2.1659, 1.4412, 0.038269), (1.7339, 0.93202, -0.12745, -0.010368)),
    2: (-18.86, 0.92, -2.62, (2.92, 1.5012, 0.039796), (2.1945, 0.64695, -0.29198, -0.042377)),
    3: (-23.48, 0.55, -3.13, (3.4699, 1.4856, 0.03164), (2.5893, 0.45168, -0.36529, -0.050074)),
    4: (-28.07, 0.61, -3.47, (3.9673, 1.4777, 0.026315), (3.0387, 0.45452, -0.33666, -0.041921)),
    5: (-25.96, 0.79, -3.78, (4.5509, 1.5338, 0.029545), (3.5049, 0.52098, -0.29158, -0.033468)),
    6: (-23.27, 1.0, -3.93, (5.1399, 1.6036, 0.034445), (3.9489, 0.58933, -0.25359, -0.02721)),
}  # fmt: skip
MOST_SERIES = 6
# Kwiatkowski, Phillips, Schmidt and Shin (1992): values of the statistic, and their p-values.
KPSS_TABLE = ((0.347, 0.463, 0.574, 0.739), (0.1, 0.05, 0.025, 0.01))


def lags_for(n: int) -> int:
    """The rule of R's `tseries::adf.test`, with a cap."""
    return min(int((n - 1) ** (1 / 3)), MAX_LAGS)


def dickey_fuller(series: np.ndarray, deterministic: int) -> float:
    """The augmented t statistic. `deterministic` is 0 for none, 1 for a constant, 2 for a trend."""
    level = standardise(series)
    change, lags = np.diff(level), lags_for(len(series))
    past = lagmat(change, lags, trim="both")
    powers_of_time = np.linspace(-1, 1, len(past)) ** np.arange(deterministic)[:, None]
    x = np.concatenate([powers_of_time, past.T, [level[lags:-1]]]).T
    solution = solve(x, change[lags:])
    if solution.exact or not solution.kept[-1] or solution.df < 1:
        return np.nan
    return float(solution.coefficients[-1] / solution.sigma / np.sqrt(solution.inverse[-1, -1]))


def mackinnon_p(statistic: float, case: str | int) -> float:
    least, most, joint, low, high = MACKINNON[case]
    if statistic < least or statistic > most:
        return float(statistic > most)
    return float(special.ndtr(polyval(statistic, low if statistic <= joint else high)))


def kpss(series: np.ndarray) -> tuple[float, float]:
    """Against a constant level, with the short lag of R's `tseries::kpss.test`."""
    centred, n = standardise(series), len(series)
    long_run = S_hac_simple(centred, nlags=int(4 * (n / 100) ** 0.25))[0, 0]
    statistic = float(np.sum(centred.cumsum() ** 2) / (n * long_run))
    return statistic, float(np.interp(statistic, *KPSS_TABLE))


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
