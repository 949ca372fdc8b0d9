"""Which rows are unusual, and what the fit would be without them. All in closed form."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pipeline.analysis.least_squares import Solution
from pipeline.analysis.models.fit import Fit

MOST_NAMED = 10
FAR_P = 0.05  # Bonferroni p-value
INFLUENTIAL = 0.5  # Cook's distance...
TIMES_AVERAGE = 25  # ...or, with many rows, this many times the usual 1/n
LEAST_FREEDOM = 0.02  # of the average: below it, the fit passes through the row regardless


@dataclass(frozen=True)
class Influence:
    positions: np.ndarray  # among the tested rows, the most influential first
    far: np.ndarray  # of those, whether each misses by more than chance allows
    decisive: np.ndarray  # whether it alone sets a slope
    dfbetas: np.ndarray  # the most that it moves any coefficient, in standard errors
    change: np.ndarray  # in the coefficients, without them all


def bonferroni(fit: Fit, studentised: np.ndarray | float) -> np.ndarray:
    return np.minimum(1, 2 * fit.n * special.stdtr(fit.df - 1, -np.abs(studentised)))


def influence(fit: Fit) -> Influence:
    solution = fit.solution
    if solution.exact or solution.df < 2:
        none = np.zeros(0, int)
        return Influence(none, none > 0, none > 0, np.zeros(0), np.zeros(len(fit.coefficients)))
    cutoff = -special.stdtrit(solution.df - 1, FAR_P / 2 / solution.n)
    far, decisive = np.abs(fit.studentised) > cutoff, _decisive(fit)
    distance = np.where(decisive, np.inf, np.nan_to_num(solution.cooks_distance))
    limit = INFLUENTIAL if fit.is_discrete else min(INFLUENTIAL, TIMES_AVERAGE / solution.n)
    found = np.flatnonzero(far | (distance > limit))
    positions = found[np.argsort(-distance[found], kind="stable")][:MOST_NAMED]
    pulls, se = _pulls(solution, positions)
    moves = np.abs(pulls / se).max(axis=1, initial=0)
    dfbetas = moves * np.abs(solution.studentised[positions]) / np.sqrt(solution.freedom[positions])
    q = solution.x[positions] @ solution.root
    joint = np.linalg.pinv(np.eye(len(q)) - q @ q.T, rcond=1e-9) if len(q) else np.zeros((0, 0))
    change = -pulls.T @ (joint @ solution.residuals[positions])
    return Influence(positions, far[positions], decisive[positions], dfbetas, change)


def without_unusual(fit: Fit, found: Influence) -> tuple[float, float]:
    """The most that a coefficient moves, in standard errors, and how the typical error shrinks."""
    se = fit.sigma * np.sqrt(np.diag(fit.solution.inverse)[fit.kept])
    rest = np.delete(fit.errors - fit.whitened_x @ found.change, found.positions)
    left = np.sqrt(rest @ rest / max(fit.df - len(found.positions), 1)) / fit.sigma
    return float(np.abs(found.change[fit.kept] / se).max()), max(0.0, 1 - left)


def _pulls(solution: Solution, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How each coefficient follows each row's response, and the length of all such pulls."""
    lengths = np.where(solution.kept, np.sqrt(np.diag(solution.inverse)), np.inf)
    return solution.x[positions] @ solution.root @ solution.root.T, lengths


def _decisive(fit: Fit) -> np.ndarray:
    """A lone row of a category also has leverage 1, but sets only its own level."""
    solution = fit.solution
    decisive = 1 - solution.leverage < LEAST_FREEDOM * solution.df / solution.n
    slopes = [
        at
        for at, choice in enumerate(fit.design.columns)
        if choice and not any(factor in fit.sample.levels for factor, _ in choice)
    ]
    pulls, lengths = _pulls(solution, np.flatnonzero(decisive))
    decisive[decisive] = ((pulls / lengths)[:, slopes] ** 2 > 0.5).any(axis=1)
    return decisive
