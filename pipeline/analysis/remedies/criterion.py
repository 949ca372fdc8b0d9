"""The one scale on which explanations compete: log-likelihood of all rows, less their prices."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import special

from pipeline.analysis.models.clusters import sharing
from pipeline.analysis.models.error_shape import shape_gain
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.remedies.settings import SEARCH

SHAPE_PARAMETERS = 2


@cache
def price(parameters: int, tries: float = 1) -> float:
    """What luck alone seldom gains with so many parameters, at the best of so many tries."""
    return float(special.chdtri(max(parameters, 1), SEARCH.chance / tries) / 2)


def cost_of_naming(count: np.ndarray | int, n: int) -> np.ndarray:
    """The log of the number of ways to choose so many rows, nearly."""
    return count * (np.log(n / count) + 1) - np.log(2 * np.pi * count) / 2


def entry_price(cause: str, n: float) -> float:
    return max(SEARCH.entry, n * dict(SEARCH.entry_per_row_for).get(cause, SEARCH.entry_per_row))


def total_price(moves: Sequence[tuple[str, float]], n: float) -> float:
    """`moves` holds each move's cause and own price."""
    of_moves = sum(own + max(own, 0) * max(n / SEARCH.rows_for_prices - 1, 0) for _, own in moves)
    return of_moves + sum(entry_price(cause, n) for cause in sorted(dict(moves)))


def shape_surplus(fit: Fit) -> float:
    """What errors that are not normal gain, beyond their price."""
    if fit.exact or not fit.is_linear:
        return 0.0
    cost = price(SHAPE_PARAMETERS) + entry_price("normality", fit.n)
    return max(0.0, shape_gain(fit.errors) / sharing(fit).rows_as_one - cost)


def dispersion_surplus(fit: Fit) -> float:
    """What a free spread gains, for counts that no negative binomial can take."""
    if not (fit.is_discrete and (fit.trials.max() > 1 or fit.absorber) and fit.sigma > 1.1):
        return 0.0
    ratio = max(fit.deviance / fit.df, 1)
    return max(0.0, fit.df / 2 * (ratio - 1 - np.log(ratio)) - price(1) - SEARCH.entry)


def misshapen(fit: Fit) -> bool:
    return shape_surplus(fit) > 0


def interval_loss(fit: Fit) -> float:
    """The interval score of each row when left out, in the response's own units; lower is better.

    Likelihood does not see how wild a miss becomes once a logarithm is undone. This does.
    """
    actual = fit.tested.value(fit.spec.outcome)
    freedom = np.nan_to_num(fit.freedom, nan=1)
    centre = fit.on_tested(fit.y) - fit.residuals / freedom
    spread = 1 / np.sqrt(freedom) / (1 if fit.root_weights is None else fit.root_weights)
    shares = np.array([0.025, 0.1, 0.5, 0.9, 0.975])[:, None]
    ends = centre + np.quantile(fit.errors / np.sqrt(freedom), shares) * spread
    ends = fit.scale.back_gently(ends, fit.y.max())
    losses = np.maximum(shares * (actual - ends), (shares - 1) * (actual - ends))
    return float(np.mean(losses / np.sqrt(shares * (1 - shares))))


def support(fit: Fit, shaped: bool = True) -> float:
    """The log-likelihood of every row offered, so that no model gains by leaving rows out."""
    outcome = fit.spec.outcome
    if fit.rss == 0:
        return np.inf
    # Without this, each parameter gains more than its due when the rows are few.
    count = fit.parameters - (fit.n - fit.df - fit.rank)  # every rival absorbs the same levels
    overfit = count * (count + 1) / max(fit.n - fit.parameters - 1, 1)
    total = fit.log_likelihood + sharing(fit).gain - overfit
    total += shape_surplus(fit) + dispersion_surplus(fit) if shaped else 0
    if fit.memory and fit.memory.differences:  # a series' first row could have been at any level
        first = ~fit.memory.used
        total -= first.sum() * (np.log(2 * np.pi * np.var(fit.y - fit.fitted)) + 1) / 2
        total += fit.scale.log_slope(fit.sample.value(outcome))[first].sum()
    if fit.is_linear and (
        strays := fit.set_aside
    ):  # a stray row could have missed by any amount, either way
        misses = np.abs(strays.value(fit.spec.response) - fit.matrix(strays) @ fit.coefficients)
        # A row that is wild in a predictor is no less likely for how far that throws the line.
        misses = np.fmin(misses, np.ptp(fit.whole.value(fit.spec.response))) * (
            not fit.spec.differences
        )
        misses = np.fmax(misses, 4 * np.sqrt(np.mean(fit.residuals**2)))
        slopes = fit.scale.log_slope(fit.whole.value(outcome))[np.isin(fit.whole.rows, strays.rows)]
        total += np.sum(slopes - np.log(2 * misses)) - cost_of_naming(len(strays), len(fit.whole))
    return float(total)
