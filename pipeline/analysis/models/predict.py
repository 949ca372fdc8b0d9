"""A model's value and interval for new rows, in the response's own units."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike
from scipy import special

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, is_calendar
from pipeline.analysis.models.covariance import Inference, infer
from pipeline.analysis.models.fit import Fit, offset_of
from pipeline.analysis.models.fitting import fit_model

# Tail quantiles of few rows are noisy, so they are blended with the normal ones.
ROWS_FOR_HALF_TRUST = 40
# A form that was chosen to suit these rows fits them better than it will fit new ones.
FLATTERY = 6
WIDEST = 2  # times the normal reach
MOST_ROWS_FOR_BOUNDS = 20_000
LEAST_REACH = 0.3  # of its own, that a range keeps on each side
LARGE_COUNT = 1_000
MOST_SPREAD = 20  # of a count's variance, over its mean squared


@dataclass(frozen=True)
class Predicted:
    value: np.ndarray  # NaN for a row that cannot be predicted
    low: np.ndarray
    high: np.ndarray

    @property
    def stacked(self) -> np.ndarray:
        return np.array([self.value, self.low, self.high])


def predict(inference: Inference, rows: Sample) -> Predicted:
    fit = inference.fit
    x = fit.matrix(rows)
    centre = x @ fit.coefficients
    doubt = sum(_from_filled_cells(fit, rows, centre))  # the variance of the centre itself
    level, of_level = _absorbed(fit, rows)
    centre = centre + offset_of(fit.spec, rows) + level
    spread = fit.spread.at(rows, centre) if fit.spread else np.ones(len(rows))
    periods = np.ones(len(rows))  # how many periods' news each error holds
    if fit.memory and rows.timeline:
        errors = fit.y - fit.fitted if fit.is_linear else (fit.y - fit.fitted).clip(-2, 2)
        known = np.column_stack([errors, fit.matrix(fit.sample)])
        carried, periods = fit.memory.forecast(known, rows.timeline)
        centre, x = centre + carried[:, 0], x - carried[:, 1:]
    doubt = doubt + of_level + inference.variance(x)
    if not fit.is_linear:
        found = _of_family(inference, rows, centre, doubt)
        return _bounded(found, fit, rows) if fit.spec.bounded and fit.scale.is_log else found
    if fit.spec.weights:
        weights = rows.value(fit.spec.weights)
        spread = spread / np.sqrt(np.where(weights > 0, weights, np.nan))
    sd = np.sqrt((fit.sigma * spread) ** 2 * periods + doubt)
    below, above = _multipliers(fit, periods)
    found = Predicted(*map(fit.scale.back, (centre, centre + below * sd, centre + above * sd)))
    return _bounded(found, fit, rows) if fit.spec.bounded else found


def _from_filled_cells(fit: Fit, rows: Sample, centre: np.ndarray) -> list[np.ndarray]:
    nudged = (
        rows.setting({variable: rows.values[variable] + error * rows.filled[variable]})
        for variable, error in rows.fill_error.items()
    )
    return [(fit.matrix(each) @ fit.coefficients - centre) ** 2 for each in nudged]


def _absorbed(fit: Fit, rows: Sample) -> tuple[np.ndarray | float, np.ndarray | float]:
    """Each row's levels and their variance. A new entity gets the mean, a new period the last."""
    if not fit.absorber:
        return 0.0, 0.0
    total, variance = np.zeros((2, len(rows)))
    for factor, levels in zip(fit.spec.fixed_effects, fit.absorbed_levels(), strict=True):
        codes, values = fit.sample.codes(factor), pd.unique(fit.sample.value(factor))
        at = pd.Index(values).get_indexer(rows.value(factor))
        usual, spread = levels[codes].mean(), levels[codes].var()
        if factor.name == fit.sample.table.time and fit.sample.timeline and rows.timeline:
            ahead = np.abs(rows.timeline.periods - fit.sample.timeline.periods[-1])
            usual, spread = levels[-1], np.mean(np.diff(levels) ** 2) * ahead
        total += np.where(at >= 0, levels[at], usual)
        variance += np.where(
            at >= 0, fit.sigma**2 / np.bincount(codes, fit.absorber.weights)[at], spread
        )
    return total, variance


def _of_family(
    inference: Inference, rows: Sample, centre: np.ndarray, doubt: np.ndarray
) -> Predicted:
    """For a yes-or-no, the range is that of the chance; otherwise, that of the count itself."""
    fit, tail = inference.fit, (1 - inference.fit.sample.config.confidence) / 2
    if fit.spec.family == "binomial":
        margin = inference.critical * np.sqrt(doubt)
        return Predicted(*(fit.scale.back(centre + side * margin) for side in (0, -1, 1)))
    mean, doubt = fit.scale.back(centre), np.expm1(np.minimum(doubt, 2))
    # A Poisson fit to counts that vary more than it allows takes their spread from its errors.
    ratio = (
        fit.sigma**2
        if not fit.is_discrete or (inference.kind != "classical" and not fit.alpha)
        else 1
    )
    variance = mean * ratio + mean**2 * (fit.alpha + doubt * (1 + fit.alpha))
    return Predicted(mean, *count_quantiles(mean, variance, [[tail], [1 - tail]], fit.is_discrete))


def count_quantiles(
    mean: np.ndarray, variance: np.ndarray, shares: ArrayLike, whole: bool
) -> np.ndarray:
    """Quantiles of the gamma law or, for `whole` numbers, of the negative binomial."""
    # Past this spread the law heaps up at zero, so that more doubt would give a narrower range.
    variance = np.minimum(variance, MOST_SPREAD * mean**2 + mean * whole)
    variance = np.maximum(variance, mean * (1 + 1e-7)) if whole else variance
    found = special.gammaincinv(mean**2 / variance, shares) * variance / mean
    found[:, mean == 0] = 0  # as with no exposure
    reaches = np.where(np.greater(shares, 0.5), np.ceil(mean) if whole else mean, 0)
    # scipy searches for a count's quantile, which takes for ever where counts are huge.
    small = whole & (mean < LARGE_COUNT) & (mean > 1e-9)
    mean, variance = mean[small], variance[small]
    found[:, small] = scipy.stats.nbinom.ppf(shares, mean**2 / (variance - mean), mean / variance)
    return np.maximum(found.round() if whole else found, reaches)  # a range holds its own value


def _multipliers(fit: Fit, periods: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many standard deviations the interval reaches down, and up."""
    missed = 1 - fit.sample.config.confidence
    if strays := fit.set_aside:  # there will be strays again, and they use up part of the allowance
        missed = max(missed - len(strays) / len(fit.whole), missed / 2)
    reach = special.stdtrit(fit.df, 1 - missed / 2)
    ends = np.array([-reach, reach])
    own = ends
    if fit.spec.intervals == "empirical" and not fit.exact and fit.df > 2:
        # Ranks out of n + 1, as a new row is as likely to fall in any gap between n known ones.
        tail = max(missed / 2, 2 / (fit.n + 1))  # never the single most extreme row
        own = np.nanquantile(fit.studentised, [tail, 1 - tail], method="weibull")
        own = own * reach / special.stdtrit(fit.df, 1 - min(tail, 0.25))
        own = own.clip(-WIDEST * reach, WIDEST * reach)
        own = ends + (own - ends) * fit.n / (fit.n + ROWS_FOR_HALF_TRUST)
        own *= 1 + FLATTERY / fit.n
    # A sum of many periods' errors is nearly normal, whatever each one's shape.
    below, above = ends[:, None] + (own - ends)[:, None] / np.sqrt(periods)
    return below, above


def _bounded(found: Predicted, fit: Fit, rows: Sample) -> Predicted:
    """Nothing is predicted that is impossible, or beyond both all the rows and a straight line."""
    spec, whole, (least, most) = fit.spec, fit.whole, limits(fit)
    value, low, high = found.stacked
    # A series in time may well grow past all that it has been, as may a count with its exposure.
    in_time = spec.differences or spec.autoregression or any(map(is_calendar, spec.variables))
    if not (in_time or spec.exposure or fit.absorber):
        inputs = tuple(v for v in spec.variables if v.function != "carry")
        straight = ModelSpec(spec.outcome, inputs)
        some = whole.take(np.arange(0, len(whole), -(-len(whole) // MOST_ROWS_FOR_BOUNDS)))
        line = predict(whole.remember(straight, lambda: infer(fit_model(straight, some))), rows)
        bottom, top = whole.percentiles(spec.outcome)[[0, 100]]
        value = value.clip(np.fmin(bottom, line.value), np.fmax(top, line.value))
        low, high = (
            end.clip(np.fmin(bottom, line.low), np.fmax(top, line.high)) for end in (low, high)
        )
        # A value that had to be curbed is no surer for that, so its range must not close up.
        curbed = np.isfinite(value) & (value != found.value)
        # A new row is seldom beyond all known ones, so a range need not reach far past them.
        ordered = np.sort(some.value(spec.outcome))[[0, 5 % len(some), -6 % len(some), -1]]
        floor, ceiling = bottom - (ordered[1] - ordered[0]) / 2, top + (ordered[3] - ordered[2]) / 2
        low = np.maximum(low, np.minimum(floor, value - LEAST_REACH * (value - low)))
        high = np.minimum(high, np.maximum(ceiling, value + LEAST_REACH * (high - value)))
        # Where the line is all there is to go by, its range must be allowed for as well.
        beyond = _is_outside(fit, rows) | curbed
        low = np.where(beyond, np.fmin(low, line.low), low)
        high = np.where(beyond, np.fmax(high, line.high), high)
        low = np.where(curbed, np.fmin(low, np.maximum(found.low, floor)), low)
        high = np.where(curbed, np.fmax(high, np.minimum(found.high, ceiling)), high)
    value, low, high = (each.clip(least, most) for each in (value, low, high))
    if not fit.is_linear:
        return replace(found, value=value, low=low, high=high)
    return Predicted(value, np.minimum(low, value), np.maximum(high, value))


def _is_outside(fit: Fit, rows: Sample) -> np.ndarray:
    outside = np.zeros(len(rows), bool)
    for variable in filter(fit.sample.is_continuous, fit.spec.variables):
        least, most = fit.sample.percentiles(variable)[[0, 100]]
        slack = 0.05 * (most - least)
        outside |= (rows.value(variable) < least - slack) | (rows.value(variable) > most + slack)
    return outside


def limits(fit: Fit) -> tuple[float, float]:
    """What the response can be: as the config says, or as befits a count or a yes-or-no."""
    outcome, sample = fit.spec.outcome, fit.whole
    if fit.spec.family == "binomial":
        return 0, 1
    if outcome.function != "column":
        return -np.inf, np.inf
    keys, never_negative = (
        sample.config.column(outcome.name),
        sample.is_count(outcome) or not fit.is_linear,
    )
    least = keys.min if keys.min is not None else 0 if never_negative else -np.inf
    is_flag = sample.two_values(outcome) == (0, 1) and fit.is_linear
    return least, keys.max if keys.max is not None else 1 if is_flag else np.inf
