"""Durbin and Watson's test. statsmodels gives it no p-value, and knows neither gaps nor panels."""

import numpy as np
from scipy import special

from pipeline.analysis.design.timeline import Timeline
from pipeline.analysis.least_squares import Solution, chunks
from pipeline.analysis.models.fit import Fit

EXACT_BELOW = 100  # rows, as in R's dwtest


def durbin_watson(fit: Fit, timeline: Timeline) -> tuple[float, float]:
    """Against positive autocorrelation, given this design: exact for few rows, else normal."""
    solution, before = fit.solution, timeline.previous()
    later, earlier = np.flatnonzero(before >= 0), before[before >= 0]
    statistic = (
        np.sum((solution.residuals[later] - solution.residuals[earlier]) ** 2) / solution.rss
    )
    if solution.n < EXACT_BELOW:
        null = np.linalg.svd(solution.x @ solution.root)[0][:, solution.rank :]
        steps = null[later] - null[earlier]
        p = _chance_below_zero(np.linalg.eigvalsh(steps.T @ steps) - statistic)
    else:
        mean, variance = _moments(solution, later, earlier)
        p = special.ndtr((statistic - mean) / np.sqrt(variance))
    return statistic, p


def _chance_below_zero(weights: np.ndarray) -> float:
    """Imhof's integral for a weighted sum of squared normals, on a logarithmic grid."""
    u = np.exp(np.arange(-25, 15, 0.04))[:, None] * weights
    integrand = np.sin(np.arctan(u).sum(axis=1) / 2) * np.exp(-np.log1p(u * u).sum(axis=1) / 4)
    return float(np.clip(0.5 - integrand.sum() * 0.04 / np.pi, 0, 1))


def _moments(solution: Solution, later: np.ndarray, earlier: np.ndarray) -> tuple[float, float]:
    """Durbin and Watson's exact mean and variance, from traces that need no n by n matrix."""
    pairs, inner, cross = len(later), np.zeros((solution.rank,) * 2), 0.0
    preceding = np.full(solution.n, -1)
    preceding[later] = earlier
    chained = 0
    for part in chunks(pairs):
        now, then = later[part], earlier[part]
        steps = (solution.x[now] - solution.x[then]) @ solution.root
        inner += steps.T @ steps
        has = preceding[then] >= 0
        steps_before = (solution.x[then[has]] - solution.x[preceding[then[has]]]) @ solution.root
        cross += float(np.sum(steps[has] * steps_before))
        chained += int(has.sum())
    first = 2 * pairs - np.trace(inner)
    second = 4 * pairs + 2 * chained - 4 * (np.trace(inner) - cross) + np.sum(inner**2)
    mean = first / solution.df
    return mean, 2 * (second - first * mean) / (solution.df * (solution.df + 2))
