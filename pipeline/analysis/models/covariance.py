"""How uncertain a fit's coefficients are, by the kind of standard error that it asks for."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special
from statsmodels.stats.sandwich_covariance import S_crosssection, S_hac_simple

from pipeline.analysis.design import imputation
from pipeline.analysis.least_squares import Solution, chunks, solve
from pipeline.analysis.models import robust
from pipeline.analysis.models.fit import Fit
from pipeline.results import Interval, finite

Kind = Literal["classical", "robust", "hac", "cluster"]
REFILLS = 20
ALONE = 1 - 1e-8


@dataclass(frozen=True)
class Inference:
    fit: Fit
    kind: Kind
    # The covariance is root @ middle @ root.T, with the solution's root. Kept apart, it loses no
    # digits however alike the columns are.
    middle: np.ndarray
    df: int

    @property
    def critical(self) -> float:
        confidence = self.fit.sample.config.confidence
        return float(special.stdtrit(self.df, (1 + confidence) / 2))

    def variance(self, gradients: np.ndarray) -> np.ndarray:
        """Of weighted sums of the coefficients, one per row of `gradients`."""
        along = gradients @ self.fit.solution.root
        return np.maximum(((along @ self.middle) * along).sum(axis=-1), 0)

    def interval(self, estimate: float, se: float) -> Interval:
        margin = self.critical * se
        return Interval(float(estimate), finite(estimate - margin), finite(estimate + margin))

    def p(self, estimate: float, se: float) -> float | None:
        if self.fit.exact or not se > 0:
            return None
        return finite(2 * special.stdtr(self.df, -abs(estimate) / se))

    def joint_test(self, columns: np.ndarray) -> tuple[float | None, float | None]:
        """Wald's F and p for some coefficients all being zero."""
        solution = self.fit.solution
        columns = columns[solution.kept[columns]]
        most = self.df if self.kind == "cluster" else np.inf
        if solution.exact or not self.df or not 0 < len(columns) <= most:
            return None, None
        basis, triangle = np.linalg.qr(solution.root[columns].T)
        tested = np.linalg.solve(triangle.T, self.fit.coefficients[columns])
        f = tested @ np.linalg.pinv(basis.T @ self.middle @ basis) @ tested / len(columns)
        return finite(f), finite(special.fdtrc(len(columns), self.df, f))


def infer(fit: Fit) -> Inference:
    solution, spec = fit.solution, fit.spec
    any_filled = bool(fit.sample.fill_error)
    kind: Kind = "robust" if any_filled else "classical"
    if spec.errors != "auto":
        kind = spec.errors
    clusters = clusters_of(fit)
    df = solution.df
    if clusters is not None:
        kind, df = "cluster", min(df, int(clusters.max()))
    if df < 1:
        return Inference(fit, kind, np.full((solution.rank,) * 2, np.nan), 0)
    if kind == "classical":
        middle = np.eye(solution.rank) * solution.sigma**2
    elif kind == "hac":
        middle = _newey_west(solution)
    else:
        middle = sandwich(solution, clusters)
    if clusters is not None:
        middle = middle + _within_one_cluster(solution, clusters) * solution.sigma**2
    if spec.robust_fit:
        middle = middle / robust.EFFICIENCY
    if any_filled:
        middle = middle + _from_filling(fit)
    return Inference(fit, kind, middle, df)


def clusters_of(fit: Fit) -> np.ndarray | None:
    """A number from 0 for each tested row's cluster."""
    return pd.factorize(fit.tested.value(fit.spec.cluster))[0] if fit.spec.cluster else None


def sandwich(solution: Solution, clusters: np.ndarray | None) -> np.ndarray:
    """HC3, or with clusters CR1, in the solution's orthonormal basis."""
    if clusters is None:
        errors = np.nan_to_num(solution.residuals / solution.freedom, nan=solution.sigma)
        parts = (solution.x[r] @ solution.root * errors[r, None] for r in chunks(solution.n))
        return np.sum([part.T @ part for part in parts], axis=0)
    count = clusters.max() + 1
    correction = count / (count - 1) * (solution.n - 1) / solution.df
    return S_crosssection(_scores(solution), clusters) * correction


def _within_one_cluster(solution: Solution, clusters: np.ndarray) -> np.ndarray:
    """The projection on what one cluster alone decides, such as its own level.

    The residuals cancel there, so the sandwich would give it no uncertainty at all.
    """
    projection = np.zeros((solution.rank,) * 2)
    for cluster in np.flatnonzero(np.bincount(clusters, solution.leverage) > ALONE):
        own = solution.x[clusters == cluster] @ solution.root
        _, shares, directions = np.linalg.svd(own, full_matrices=False)
        projection += directions[shares > ALONE].T @ directions[shares > ALONE]
    return projection


def _scores(solution: Solution) -> np.ndarray:
    return solution.x @ solution.root * solution.residuals[:, None]


def hac_lag(solution: Solution) -> int:
    """Andrews's rule for Bartlett weights, from the residuals' first autocorrelation."""
    errors = solution.residuals
    rho = np.clip(errors[1:] @ errors[:-1] / max(solution.rss, np.finfo(float).tiny), -0.97, 0.97)
    lag = 1.1447 * (4 * rho**2 / (1 - rho**2) ** 2 * solution.n) ** (1 / 3)
    return int(np.clip(lag, 1, min(solution.n // 3, 200)))


def _newey_west(solution: Solution) -> np.ndarray:
    return S_hac_simple(_scores(solution), nlags=hac_lag(solution)) * solution.n / solution.df


def _from_filling(fit: Fit) -> np.ndarray:
    """How far the coefficients move when the filling is learned on resampled rows."""
    rng, solution = np.random.default_rng(0), fit.solution
    moves = []
    for _ in range(REFILLS):
        x = fit.whiten(fit.matrix(imputation.fill(fit.sample, rng=rng)))
        change = solve(x, solution.y).coefficients - solution.coefficients
        moves.append(solution.root.T @ (solution.x.T @ (solution.x @ change)))
    return np.array(moves).T @ np.array(moves) / REFILLS
