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
    directions = [_span(solution.root, own) for own in columns.values()]
    own_parts: list[np.ndarray | None] = [None] * len(columns)
    if solution.n <= ROWS_WITH_LEVERAGE:  # what each term alone adds to the design, in one pass
        ends = np.cumsum([len(own) for own in columns.values()])[:-1]
        own_parts = [*np.split((solution.root @ np.hstack(directions)).T @ solution.x.T, ends)]
    found = []
    for (term, own), direction, part in zip(columns.items(), directions, own_parts, strict=True):
        along = direction.T @ solution.projections
        f, p = inference.test_of(own)
        change = _error_change(solution, part, along)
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


def _span(root: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The directions, in the orthonormal basis, that the fit has only through these columns."""
    return np.asarray(np.linalg.qr(root[own].T)[0])


def _kept_columns(fit: Fit) -> dict[Term, np.ndarray]:
    kept = fit.kept
    columns = {term: np.r_[own][kept[own]] for term, own in fit.design.slices.items()}
    return {term: own for term, own in columns.items() if len(own)}


def _error_change(solution: Solution, part: np.ndarray | None, along: np.ndarray) -> float:
    if part is None:
        return float(np.sqrt(1 + along @ along / solution.rss) - 1)
    without = (solution.residuals + along @ part) / (solution.freedom + (part * part).sum(axis=0))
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
        products = [set(term.parts) for term in columns if term.function == "product"]
        alone = (root @ along) ** 2 / np.einsum("ij,ij->i", root, root)  # each column's own part
        options = []
        for term, own in columns.items():
            if not any(set(factors(term)) < parts for parts in products):
                lost = alone[own[0]] if len(own) == 1 else np.sum((along @ _span(root, own)) ** 2)
                options.append(((rss + lost) ** 0.5 / (df + len(own)), lost, term))
        error, lost, term = min(options, key=lambda option: option[0])
        if error > limit:
            break
        direction = _span(root, columns[term])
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
