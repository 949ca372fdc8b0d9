"""Rows of a cluster share part of their error, so they hold less evidence than their number."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pipeline.analysis.least_squares import solve
from pipeline.analysis.models.absorb import summer
from pipeline.analysis.models.fit import Fit

ALONE = 1 - 1e-8
MOST_COMPARED = 30


def clusters_of(fit: Fit) -> np.ndarray | None:
    """A number from 0 for each tested row's cluster."""
    return fit.tested.codes(fit.spec.cluster) if fit.spec.cluster else None


def within_one_cluster(fit: Fit, clusters: np.ndarray) -> np.ndarray:
    """The variance of what one cluster alone decides, such as its own level or its treatment.

    The residuals cancel there, so a sandwich gives it none. It gets that of the other clusters:
    their rows' own variance, and that of the level which they share.
    """
    middle, solution = np.zeros((fit.rank,) * 2), fit.solution
    suspects = np.bincount(clusters, fit.leverage - solution.absorbed_leverage) > ALONE
    for cluster in np.flatnonzero(suspects):
        own = solution.x[clusters == cluster] @ solution.root
        _, shares, directions = np.linalg.svd(own, full_matrices=False)
        if len(alone := directions[shares > ALONE]):
            between, level = _variances(fit.errors, clusters)[1], own.sum(axis=0) @ alone.T @ alone
            middle += alone.T @ alone * (fit.sigma**2 - between) + np.outer(level, level) * between
    return middle


def _variances(errors: np.ndarray, clusters: np.ndarray) -> tuple[float, float]:
    """Within clusters, and between them."""
    sizes = np.bincount(clusters)
    means, free = np.bincount(clusters, errors) / sizes, max(len(errors) - len(sizes), 1)
    within = max(float(np.sum((errors - means[clusters]) ** 2)) / free, 1e-9 * np.mean(errors**2))
    return within, max(float(np.mean(means**2 - within / sizes)), 0)


@dataclass(frozen=True)
class Sharing:
    # In log-likelihood, from giving each cluster a random level. Without that, a curve gains by
    # passing through the clusters one by one.
    gain: float = 0
    rows_as_one: float = 1  # so many rows tell as much of a shape as one unrelated row


def sharing(fit: Fit) -> Sharing:
    """In a panel in time autoregression does this job, and carries each level into forecasts."""
    clusters = None if fit.sample.in_sequence else clusters_of(fit)
    if clusters is None or fit.exact or clusters.max() + 1 == len(clusters):
        return Sharing()
    errors = fit.errors / np.sqrt(fit.rss / fit.n)
    sizes = np.bincount(clusters)
    means, free = np.bincount(clusters, errors) / sizes, len(errors) - len(sizes)
    within, between = _variances(errors, clusters)
    totals = within + sizes * between
    deviance = free * (np.log(within) + 1) + np.sum(np.log(totals) + sizes * means**2 / totals)
    # Skew is a third power of the errors, whose correlation within a cluster is then cubed.
    alike = (between / (between + within)) ** 3
    return Sharing(max(float(len(errors) - deviance) / 2, 0), 1 + (sizes.mean() - 1) * alike)


def built_in_correlations(fit: Fit, lags: int) -> np.ndarray:
    """Where each series has its own level, its errors sum to zero, and so seem to alternate."""
    timeline = fit.tested.in_sequence
    if (
        not timeline
        or fit.sample.entity not in (*fit.spec.terms, *fit.spec.fixed_effects)
        or fit.spec.differences
    ):
        return np.zeros(lags)
    length = max(fit.n / len(timeline.lengths), 2)
    return -np.maximum(length - np.arange(1, lags + 1), 0) / (length * (length - 1))


@dataclass(frozen=True)
class Slopes:
    """One coefficient, within groups and between them, and Mundlak's test that they are equal."""

    column: int
    within: float
    between: float
    p: float


def within_and_between(fit: Fit) -> list[Slopes]:
    """For each column that varies both ways; none if the model has the groups' levels already."""
    entity, x = fit.sample.entity, fit.whitened_x
    if not entity or entity in (*fit.spec.variables, *fit.spec.fixed_effects) or fit.memory:
        return []
    groups = fit.tested.codes(entity)
    count, scale = (
        groups.max() + 1,
        np.ones(fit.n) if fit.root_weights is None else fit.root_weights,
    )
    columns = np.flatnonzero(fit.kept)[int(fit.spec.intercept) :][: min(MOST_COMPARED, count // 3)]
    means = (summer(groups, scale) @ x[:, columns]) / np.bincount(groups, scale**2)[:, None]
    means = means[groups] * scale[:, None]
    left = fit.beyond_model(means)
    varied = np.linalg.norm(left, axis=0) > 1e-3 * np.linalg.norm(
        means - means.mean(axis=0), axis=0
    )
    varied &= means.std(axis=0) > 1e-9 * np.abs(means).max(axis=0)
    if not varied.any():
        return []
    added = solve(left[:, varied], fit.errors)
    sums = summer(groups, added.residuals) @ added.x @ added.inverse
    df = max(count - added.rank - 1, 1)
    t = np.abs(added.coefficients) / np.sqrt((sums**2).sum(axis=0) * count / df)
    within = fit.coefficients - fit.solution.regress(means[:, varied]) @ added.coefficients
    return [
        Slopes(at, within[at], within[at] + gap, 2 * special.stdtr(df, -own))
        for at, gap, own in zip(columns[varied], added.coefficients, t, strict=True)
        if np.isfinite(own)
    ]
