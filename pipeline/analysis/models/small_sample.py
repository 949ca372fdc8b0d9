"""Errors for effects, which keep their promise with few clusters, short series and blanks.

In each case the variance is itself a rough estimate, so each figure gets its own degrees of
freedom.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pipeline.analysis.design.matrix import indicators
from pipeline.analysis.least_squares import echoing, solve
from pipeline.analysis.models.absorb import Absorber, is_nested, summer
from pipeline.analysis.models.clusters import ALONE, clusters_of, within_one_cluster
from pipeline.analysis.models.covariance import Inference, infer
from pipeline.analysis.models.fit import Fit

Refine = Callable[[np.ndarray], tuple[float, float]]
SLIGHT = 0.02  # a cluster's total leverage, below which a short series is as good as exact
MANY_CLUSTERS = 2_000
MOST_DUMMY_CELLS = 5_000_000
MOST_ROWS_TO_REFINE = 50_000
FEW_ROWS_DECIDE = 20


def infer_effects(fit: Fit) -> Inference:
    clusters = clusters_of(fit)
    if clusters is not None and clusters.any() and fit.df > 0 and not fit.exact:
        return _cr2(fit, clusters)
    inference = infer(fit)
    if inference.kind != "robust" or not fit.df or fit.n > MOST_ROWS_TO_REFINE:
        return inference
    slow = 1.0  # how many of the terms change slowly, in effect
    if fit.memory and fit.memory.lags:
        basis = fit.basis()
        slow = max(float(np.sum(basis[1:] * basis[:-1])), 1)
    return replace(inference, refine=lambda by: _by_rows(fit, fit.solution.weights_in(by), slow))


def _by_rows(fit: Fit, weights: np.ndarray, slow: float) -> tuple[float, float]:
    """`weights` says how much the figure follows each whitened row."""
    # Satterthwaite's count of the rows that it rests on: by their place, or by their long tail.
    places, pulls = weights**2, (weights * fit.errors) ** 2
    deciding = np.fmin(
        places.sum() ** 2 / (places @ places), 2 * pulls.sum() ** 2 / (pulls @ pulls)
    )
    df = max(deciding, 1) if deciding < min(FEW_ROWS_DECIDE, fit.df / 5) else fit.df
    memory = fit.memory
    if not (memory and memory.lags):
        return 1.0, df
    # Estimated memory is too low, the more so with slow terms such as a trend, and is unsure.
    rho = float(np.clip(sum(memory.carried), -0.9, 0.97))
    shortfall = ((1 + rho) * slow + 2 * rho) / fit.df
    echoes = np.r_[0, echoing(weights, rho)[:-1]]
    sensitivity = 2 * (echoes @ weights) / (weights @ weights)  # of the log variance, to rho
    doubt = sensitivity**2 * (1 - rho**2) / fit.df
    return float(np.exp(max(sensitivity, 0) * min(shortfall, 1 - rho))), max(
        2 / (2 / df + doubt), 2
    )


def _cr2(fit: Fit, clusters: np.ndarray) -> Inference:
    """Bell and McCaffrey's errors and degrees of freedom, as in R's clubSandwich."""
    basis, add, count = _with_dummies(fit, clusters), summer(clusters), int(clusters.max()) + 1
    leverage = add @ np.einsum("ij,ij->i", basis, basis)
    heavy = []
    for cluster in np.flatnonzero(leverage > SLIGHT):
        rows = np.flatnonzero(clusters == cluster)
        directions, shares, _ = np.linalg.svd(basis[rows], full_matrices=False)
        stretch = np.where(shares < ALONE, (1 - np.minimum(shares, ALONE) ** 2) ** -0.5, 0)
        heavy.append((rows, directions, stretch - 1))

    def adjusted(values: np.ndarray) -> np.ndarray:
        """Times the inverse root of one minus each cluster's own block of the hat matrix."""
        result, term = values.copy(), values
        for factor in (1 / 2, 3 / 8, 5 / 16)[: 1 if count > MANY_CLUSTERS else 3]:
            term = np.einsum("ij,ij->i", basis, (summer(clusters, term) @ basis)[clusters])
            result += factor * term
        for rows, directions, stretch in heavy:
            result[rows] = values[rows] + directions @ (stretch * (values[rows] @ directions))
        return result

    def refine(gradient: np.ndarray) -> tuple[float, float]:
        weights = fit.solution.weights_in(gradient)
        if count > MANY_CLUSTERS and not heavy:
            own = add @ weights**2
            return 1.0, min(own.sum() ** 2 / (own @ own), count - 1)
        stretched = adjusted(weights)
        own, shared = add @ stretched**2, summer(clusters, stretched) @ basis
        mean = own.sum() - np.sum(shared**2)
        spread = own @ own - 2 * own @ np.sum(shared**2, axis=1) + np.sum((shared.T @ shared) ** 2)
        seen = mean > 1e-6 * (weights @ weights)
        return 1.0, float(np.clip(mean**2 / spread, 1, count - 1)) if seen else count - 1

    sums = summer(clusters, adjusted(fit.errors)) @ basis[:, : fit.rank]
    middle = sums.T @ sums + within_one_cluster(fit, clusters)
    if fit.spec.fixed_effects and basis.shape[1] == fit.rank:  # too many dummies to write out
        crossed = sum(codes.max() for codes in _factors(fit) if not is_nested(codes, clusters))
        middle = middle * (1 + crossed / fit.df)
    return Inference(fit, "cluster", np.ascontiguousarray(middle), count - 1, refine)


def _factors(fit: Fit) -> list[np.ndarray]:
    return [fit.tested.codes(term) for term in fit.spec.fixed_effects]


def _with_dummies(fit: Fit, clusters: np.ndarray) -> np.ndarray:
    """The orthonormal design, with the absorbed levels that cross clusters, such as years."""
    basis, factors = np.ascontiguousarray(fit.basis()), _factors(fit)
    nested = [codes for codes in factors if is_nested(codes, clusters)]
    crossed = [codes for codes in factors if not is_nested(codes, clusters)]
    cells = fit.n * sum(codes.max() for codes in crossed)
    if not (fit.absorber and 0 < cells <= MOST_DUMMY_CELLS) or clusters.max() > MANY_CLUSTERS:
        return basis
    dummies = np.hstack([indicators(codes, np.arange(1, codes.max() + 1)) for codes in crossed])
    weights = fit.absorber.weights
    dummies = Absorber(nested, weights).within(dummies) if nested else dummies
    dummies = (dummies - weights @ dummies / weights.sum()) * np.sqrt(weights)[:, None]
    return np.hstack([basis, dummies @ solve(dummies, fit.errors).root])


def pooled(inferences: list[Inference]) -> Inference:
    """Rubin's rules, over fits of one model to many fillings of the blanks."""
    first, count = inferences[0], len(inferences)
    solution = first.fit.solution
    into_basis = solution.root.T @ (solution.x.T @ solution.x)
    changes = [into_basis @ each.fit.solution.root for each in inferences]
    within = np.mean(
        [c @ each.middle @ c.T for c, each in zip(changes, inferences, strict=True)], axis=0
    )
    estimates = np.array([each.fit.coefficients for each in inferences])
    mean = estimates.mean(axis=0)
    moves = (estimates - mean) @ into_basis.T
    between = moves.T @ moves / (count - 1) * (1 + 1 / count)

    def refine(gradient: np.ndarray) -> tuple[float, float]:
        factor, df = first.refine(gradient) if first.refine else (1.0, first.df)
        along = gradient @ solution.root
        missing = (along @ between @ along) / (along @ (within + between) @ along)
        return factor, 1 / (missing**2 / (count - 1) + 1 / (df * (1 - missing)))

    fit = first.fit
    fitted = fit.fitted + fit.matrix(fit.sample) @ (mean - fit.coefficients)
    fit = replace(fit, coefficients=mean, fitted=fitted)
    return replace(first, fit=fit, middle=within + between, refine=refine)
