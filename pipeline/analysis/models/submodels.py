"""What each term adds to the others, and whether fewer would do."""

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.matrix import factors
from pipeline.analysis.least_squares import Solution, solve
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.tables import total_sum_of_squares
from pipeline.config.terms import Term
from pipeline.results import Contribution, finite
from pipeline.results.messages import Words

AS_WELL = 0.002  # a rise in prediction error that nobody would notice
ROWS_WITH_LEVERAGE = 50_000  # past this, leaving one row out changes nothing


def contributions(inference: Inference) -> tuple[Contribution, ...]:
    fit, solution = inference.fit, inference.fit.solution
    columns = _kept_columns(fit)
    if len(columns) < 2 or solution.exact or solution.df < 2:
        return ()
    found = []
    for term, own in columns.items():
        direction = np.linalg.qr(solution.root[own].T)[0]
        along = direction.T @ solution.projections
        f, p = inference.test_of(own)
        change = _error_change(solution, direction, along)
        found.append(
            Contribution(
                term.text,
                naming.label(term, fit.sample),
                float(along @ along / total_sum_of_squares(fit)),
                f,
                p,
                finite(change),
                needed=bool(change > AS_WELL),
            )
        )
    return tuple(found)


def _kept_columns(fit: Fit) -> dict[Term, np.ndarray]:
    kept = fit.kept
    columns = {term: np.r_[own][kept[own]] for term, own in fit.design.slices.items()}
    return {term: own for term, own in columns.items() if len(own)}


def _error_change(solution: Solution, direction: np.ndarray, along: np.ndarray) -> float:
    if solution.n > ROWS_WITH_LEVERAGE:
        return float(np.sqrt(1 + along @ along / solution.rss) - 1)
    q = solution.x @ (solution.root @ direction)
    without = (solution.residuals + q @ along) / (solution.freedom + (q * q).sum(axis=1))
    within = solution.residuals / solution.freedom
    return float(np.sqrt(np.nanmean(without**2) / np.nanmean(within**2)) - 1)


def smaller_model(fit: Fit) -> tuple[Words, ...] | None:
    """Drop the least useful term while the estimated error on new rows (GCV) stays as low."""
    solution, columns = fit.solution, _kept_columns(fit)
    if solution.exact or solution.df < 2:
        return None
    root, along, rss, df = solution.root, solution.projections, solution.rss, solution.df
    limit, count = np.sqrt(rss) / df * (1 + AS_WELL), len(columns)
    while len(columns) > 1:
        options = []
        for term, own in columns.items():
            if not any(set(factors(term)) < set(factors(other)) for other in columns):
                direction = np.linalg.qr(root[own].T)[0]
                lost = float(np.sum((direction.T @ along) ** 2))
                options.append((np.sqrt(rss + lost) / (df + len(own)), lost, term, direction))
        error, lost, term, direction = min(options, key=lambda option: option[0])
        if error > limit:
            break
        root = root - root @ direction @ direction.T
        rss, df = rss + lost, df + len(columns.pop(term))
    return (
        tuple(naming.label(term, fit.sample) for term in columns) if len(columns) < count else None
    )


def first_coefficient(fit: Fit, kept: np.ndarray) -> tuple[float, float]:
    """With its standard error, in the fit on only these of the kept columns."""
    small = solve(fit.solution.triangle[:, kept], fit.solution.projections)
    variance = (small.rss + fit.rss) / (fit.n - len(kept)) * small.inverse[0, 0]
    return small.coefficients[0], np.sqrt(variance)
