"""Rows of a cluster share part of their error, so they hold less evidence than their number."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.models.covariance import clusters_of
from pipeline.analysis.models.fit import Fit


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
    within = max(float(np.sum((errors - means[clusters]) ** 2)) / free, 1e-9)
    between = max(float(np.mean(means**2 - within / sizes)), 0)
    totals = within + sizes * between
    deviance = free * (np.log(within) + 1) + np.sum(np.log(totals) + sizes * means**2 / totals)
    # Skew is a third power of the errors, whose correlation within a cluster is then cubed.
    alike = (between / (between + within)) ** 3
    return Sharing(max(float(len(errors) - deviance) / 2, 0), 1 + (sizes.mean() - 1) * alike)


def built_in_correlations(fit: Fit, lags: int) -> np.ndarray:
    """Where each series has its own level, its errors sum to zero, and so seem to alternate."""
    timeline = fit.tested.in_sequence
    if not timeline or fit.spec.cluster not in fit.spec.terms or fit.spec.differences:
        return np.zeros(lags)
    length = max(fit.n / len(timeline.each_series()), 2)
    return -np.maximum(length - np.arange(1, lags + 1), 0) / (length * (length - 1))
