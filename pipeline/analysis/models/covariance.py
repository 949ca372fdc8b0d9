"""How uncertain a fit's coefficients are, by the kind of standard error that it asks for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy import special

from pipeline.analysis.design import imputation
from pipeline.analysis.least_squares import Solution, chunks, solve
from pipeline.analysis.models import robust
from pipeline.analysis.models.absorb import is_nested, summer
from pipeline.analysis.models.clusters import clusters_of, within_one_cluster
from pipeline.analysis.models.fit import Fit
from pipeline.results import Interval, finite

Kind = Literal["classical", "robust", "hac", "cluster"]
REFILLS = 20


@dataclass(frozen=True)
class Estimate:
    """The one source of a figure's interval and its p-value, so that they agree."""

    value: float
    se: float
    df: float
    confidence: float

    @property
    def interval(self) -> Interval:
        margin = special.stdtrit(self.df, (1 + self.confidence) / 2) * self.se
        return Interval(float(self.value), finite(self.value - margin), finite(self.value + margin))

    @property
    def p(self) -> float | None:
        return (
            finite(2 * special.stdtr(self.df, -abs(self.value) / self.se)) if self.se > 0 else None
        )

    @property
    def sign(self) -> int:
        """0 unless the interval leaves no doubt of it."""
        ends = self.interval
        return 0 if ends.low is None or ends.high is None else (ends.low > 0) - (ends.high < 0)

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.se * abs(factor), self.df, self.confidence)


@dataclass(frozen=True)
class Inference:
    fit: Fit
    kind: Kind
    # The covariance is root @ middle @ root.T, with the solution's root. Kept apart, it loses no
    # digits however alike the columns are.
    middle: np.ndarray
    df: float
    # For one gradient: a factor on its variance, and its own degrees of freedom.
    refine: Callable[[np.ndarray], tuple[float, float]] | None = None
    _of_coefficient: dict[int, tuple[float, float]] = field(default_factory=dict, init=False)

    @property
    def critical(self) -> float:
        return float(special.stdtrit(self.df, (1 + self.fit.sample.config.confidence) / 2))

    def variance(self, gradients: np.ndarray) -> np.ndarray:
        """Of weighted sums of the coefficients, one per row of `gradients`."""
        along = gradients @ self.fit.solution.root
        return np.maximum(((along @ self.middle) * along).sum(axis=-1), 0)

    def estimate(self, value: float, gradient: np.ndarray, more_variance: float = 0) -> Estimate:
        """Of a function of the coefficients, by the delta method."""
        if len(used := np.flatnonzero(gradient)) == 1:  # as most are, each asked for many times
            if (at := int(used[0])) not in self._of_coefficient:
                self._of_coefficient[at] = self._doubt(1.0 * (gradient != 0))
            variance, df = self._of_coefficient[at]
            variance *= gradient[at] ** 2
        else:
            variance, df = self._doubt(gradient)
        se = np.sqrt(variance + more_variance)
        return Estimate(float(value), float(se), df, self.fit.sample.config.confidence)

    def _doubt(self, gradient: np.ndarray) -> tuple[float, float]:
        factor, df = self.refine(gradient) if self.refine and gradient.any() else (1.0, self.df)
        return factor * float(self.variance(gradient)), df

    def coefficient(self, at: int) -> Estimate:
        gradient = 1.0 * (np.arange(len(self.fit.coefficients)) == at)
        return self.estimate(self.fit.coefficients[at], gradient)

    def joint_test(
        self, values: np.ndarray, gradients: np.ndarray, df: float | None = None
    ) -> tuple[float | None, float | None]:
        """Wald's F and p for some figures all being zero."""
        most = self.df if self.kind == "cluster" else np.inf
        if self.fit.certain or not self.df or not 0 < len(values) <= most:
            return None, None
        basis, triangle = np.linalg.qr((gradients @ self.fit.solution.root).T)
        tested = np.linalg.lstsq(
            triangle.T / np.abs(triangle).max(axis=0)[:, None],
            values / np.abs(triangle).max(axis=0),
        )[0]
        f = (
            tested
            @ np.linalg.pinv(basis.T @ self.middle @ basis, hermitian=True)
            @ tested
            / len(values)
        )
        return finite(f), finite(special.fdtrc(len(values), min(df or self.df, 1e9), f))

    def test_of(self, columns: np.ndarray) -> tuple[float | None, float | None]:
        columns = columns[self.fit.kept[columns]]
        gradients = 1.0 * (columns[:, None] == np.arange(len(self.fit.coefficients)))
        return self.joint_test(self.fit.coefficients[columns], gradients)


def infer(fit: Fit) -> Inference:
    """The textbook's errors, as R gives them. `small_sample` refines them for effects."""
    solution, spec, clusters = fit.solution, fit.spec, clusters_of(fit)
    any_filled = bool(fit.sample.fill_error)
    kind: Kind = "robust" if any_filled else "classical"
    if spec.errors != "auto" and not fit.separated:  # separated rows leave no errors to learn from
        kind = spec.errors
    df: float = fit.df
    if clusters is not None:
        kind, df = "cluster", min(df, int(clusters.max()))
    if fit.is_discrete and (fit.exact or df < 1):  # only the family's own law is left to go by
        kind = "classical"
    elif df < 1:
        return Inference(fit, kind, np.full((fit.rank,) * 2, np.nan), 0)
    if kind == "classical":
        middle = np.eye(fit.rank) * (1 if fit.is_discrete else fit.sigma**2)
        df = np.inf if fit.is_discrete else df
    elif kind == "hac":
        from statsmodels.stats.sandwich_covariance import S_hac_simple

        middle = S_hac_simple(_scores(solution), nlags=hac_lag(solution)) * fit.n / fit.df
    elif clusters is None:
        middle = sandwich(solution, None)
    else:
        # As in fixest, levels that lie within clusters cost no degrees of freedom.
        factors = (fit.tested.codes(term) for term in spec.fixed_effects)
        free = sum(codes.max() for codes in factors if is_nested(codes, clusters))
        middle = sandwich(solution, clusters) * fit.df / (fit.df + min(free, solution.absorbed))
        middle = middle + within_one_cluster(fit, clusters)
    if spec.robust_fit:
        middle = middle / robust.EFFICIENCY
    if any_filled:
        middle = middle + _from_filling(fit)
    return Inference(fit, kind, middle, df)


def sandwich(solution: Solution, clusters: np.ndarray | None) -> np.ndarray:
    """HC3, or with clusters CR1, in the solution's orthonormal basis."""
    if clusters is None:
        errors = np.nan_to_num(solution.residuals / solution.freedom, nan=solution.sigma)
        parts = (solution.basis(r) * errors[r, None] for r in chunks(solution.n))
        return np.sum([part.T @ part for part in parts], axis=0)
    count, sums = (
        clusters.max() + 1,
        summer(clusters, solution.residuals) @ solution.x @ solution.root,
    )
    return sums.T @ sums * count / (count - 1) * (solution.n - 1) / solution.df


def _scores(solution: Solution) -> np.ndarray:
    return solution.basis() * solution.residuals[:, None]


def hac_lag(solution: Solution) -> int:
    """Andrews's rule for Bartlett weights, from the residuals' first autocorrelation."""
    errors = solution.residuals
    rho = np.clip(errors[1:] @ errors[:-1] / max(solution.rss, np.finfo(float).tiny), -0.97, 0.97)
    lag = 1.1447 * (4 * rho**2 / (1 - rho**2) ** 2 * solution.n) ** (1 / 3)
    return int(np.clip(lag, 1, min(solution.n // 3, 200)))


def _from_filling(fit: Fit) -> np.ndarray:
    """How far the coefficients move when the filling is learned on resampled rows."""
    rng, solution = np.random.default_rng(0), fit.solution
    moves = []
    for _ in range(REFILLS):
        x = fit.whiten(fit.matrix(imputation.fill(fit.sample, rng=rng)))
        change = solve(x, solution.y).coefficients - solution.coefficients
        moves.append(solution.root.T @ (solution.x.T @ (solution.x @ change)))
    return np.array(moves).T @ np.array(moves) / REFILLS
