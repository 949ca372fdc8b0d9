"""A model's value and interval for new rows, in the response's own units."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit

# Tail quantiles of few rows are noisy, so they are blended with the normal ones.
ROWS_FOR_HALF_TRUST = 40
# A form that was chosen to suit these rows fits them better than it will fit new ones.
FLATTERY = 6
WIDEST = 2  # times the normal reach


@dataclass(frozen=True)
class Forecast:
    value: np.ndarray  # NaN for a row that cannot be predicted
    low: np.ndarray
    high: np.ndarray


def forecast(inference: Inference, rows: Sample) -> Forecast:
    fit = inference.fit
    x = fit.matrix(rows)
    centre = x @ fit.coefficients
    spread = fit.spread.at(rows, centre) if fit.spread else np.ones(len(rows))
    if fit.spec.weights:
        weights = rows.value(fit.spec.weights)
        spread = spread / np.sqrt(np.where(weights > 0, weights, np.nan))
    unsure_cells = sum(_from_filled_cells(fit, rows, centre))
    periods = np.ones(len(rows))  # how many periods' news each error holds
    if fit.memory and rows.timeline:
        known = np.column_stack([fit.y - fit.fitted, fit.matrix(fit.sample)])
        carried, periods = fit.memory.forecast(known, rows.timeline)
        centre, x = centre + carried[:, 0], x - carried[:, 1:]
    noise = (fit.sigma * spread) ** 2 * periods
    sd = np.sqrt(noise + inference.variance(x) + unsure_cells)
    below, above = _multipliers(inference, periods)
    value, low, high = map(fit.scale.back, (centre, centre + below * sd, centre + above * sd))
    if fit.spec.variance or fit.spec.intervals == "empirical":
        # These follow the real errors, which stop at the limits. A textbook interval does not.
        least, most = limits(fit)
        if not fit.memory:  # a series in time may well grow past all that it has been
            high = fit.scale.back_gently(centre + above * sd, np.maximum(centre + sd, fit.y.max()))
        low, high = (
            np.minimum(value, low.clip(least, most)),
            np.maximum(value, high.clip(least, most)),
        )
    return Forecast(value, low, high)


def _from_filled_cells(fit: Fit, rows: Sample, centre: np.ndarray) -> list[np.ndarray]:
    nudged = (
        rows.setting({variable: rows.values[variable] + error * rows.filled[variable]})
        for variable, error in rows.fill_error.items()
    )
    return [(fit.matrix(each) @ fit.coefficients - centre) ** 2 for each in nudged]


def _multipliers(inference: Inference, periods: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many standard deviations the interval reaches down, and up."""
    fit, solution = inference.fit, inference.fit.solution
    missed = 1 - fit.sample.config.confidence
    if strays := fit.set_aside:  # there will be strays again, and they use up part of the allowance
        missed = max(missed - len(strays) / len(fit.whole), missed / 2)
    reach = special.stdtrit(solution.df, 1 - missed / 2)
    ends = np.array([-reach, reach])
    own = ends
    if fit.spec.intervals == "empirical" and not solution.exact and solution.df > 2:
        # Ranks out of n + 1, as a new row is as likely to fall in any gap between n known ones.
        tail = max(missed / 2, 2 / (solution.n + 1))  # never the single most extreme row
        own = np.nanquantile(solution.studentised, [tail, 1 - tail], method="weibull")
        own = own * reach / special.stdtrit(solution.df, 1 - min(tail, 0.25))
        own = own.clip(-WIDEST * reach, WIDEST * reach)
        own = ends + (own - ends) * solution.n / (solution.n + ROWS_FOR_HALF_TRUST)
        own *= 1 + FLATTERY / solution.n
    # A sum of many periods' errors is nearly normal, whatever each one's shape.
    below, above = ends[:, None] + (own - ends)[:, None] / np.sqrt(periods)
    return below, above


def limits(fit: Fit) -> tuple[float, float]:
    """What the response can be: as the config says, or as befits a count or a yes-or-no."""
    outcome, sample = fit.spec.outcome, fit.whole
    if outcome.function != "column":
        return -np.inf, np.inf
    keys, values = sample.config.column(outcome.name), sample.value(outcome)
    is_count = values.min() >= 0 and (values == np.rint(values)).all()
    least = keys.min if keys.min is not None else 0 if is_count else -np.inf
    is_flag = is_count and values.max() == 1
    return least, keys.max if keys.max is not None else 1 if is_flag else np.inf
