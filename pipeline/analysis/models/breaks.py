"""Scan the dates at which a fit's coefficients might have changed."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.least_squares import Addition
from pipeline.analysis.models.fit import Fit

TRIM = 0.15  # of the rows at each end, where a break cannot be told from a few stray rows
SHORTEST_SPELL = 6  # periods; fewer are better told as stray rows
WORK = 3e6  # dates times coefficients cubed


@dataclass(frozen=True)
class Scan:
    """Sums over the rows from each candidate start on, in the solution's orthonormal basis."""

    fit: Fit
    starts: np.ndarray
    grams: np.ndarray
    scores: np.ndarray

    def best(self, columns: list[int] | None = None) -> tuple[int, Addition]:
        """The start at which a change in these columns of the design, or all, explains most."""
        solution = self.fit.solution
        basis = np.eye(solution.rank)
        if columns is not None:
            basis = np.linalg.qr(solution.root.T @ (solution.x.T @ solution.x[:, columns]))[0]
        late = self.grams @ basis
        left = basis.T @ late - late.transpose(0, 2, 1) @ late + 1e-11 * np.eye(basis.shape[1])
        scores = self.scores @ basis
        explained = (np.linalg.solve(left, scores[..., None])[..., 0] * scores).sum(axis=1)
        at = int(explained.argmax())
        df = int((np.linalg.eigvalsh(left[at]) > 1e-9).sum())
        return int(self.starts[at]), Addition(min(explained[at], solution.rss), df, solution)


def candidate_starts(periods: np.ndarray) -> np.ndarray:
    """The first row of each period, clear of both ends."""
    edge = max(int(TRIM * len(periods)), 3)
    starts = np.flatnonzero(np.diff(periods)) + 1
    return starts[(starts >= edge) & (starts <= len(periods) - edge)]


def scan(fit: Fit, starts: np.ndarray, most: int) -> Scan:
    """Where there are more than `most` starts, or the model is wide, they are thinned evenly."""
    solution = fit.solution
    most = int(min(most, max(8, WORK / solution.rank**3)))
    if len(starts) > most:
        starts = starts[np.linspace(0, len(starts) - 1, most).astype(int)]
    grams, scores = [], []
    for start, stop in zip(starts, [*starts[1:], solution.n], strict=True):
        q = solution.x[start:stop] @ solution.root
        grams.append(q.T @ q)
        scores.append(solution.residuals[start:stop] @ q)
    return Scan(fit, starts, *(np.cumsum(a[::-1], axis=0)[::-1] for a in (grams, scores)))


def sharpen(coarse: Scan, starts: np.ndarray, columns: list[int] | None) -> tuple[int, Addition]:
    """Look ever more closely around the best date of a thinned scan."""
    best = coarse.best(columns)
    while len(coarse.starts) < len(starts):
        reach = len(starts) // (len(coarse.starts) - 1) + 1
        at = int(np.searchsorted(starts, best[0]))
        starts = starts[max(0, at - reach) : at + reach + 1]
        coarse = scan(coarse.fit, starts, 40)
        best = max(best, coarse.best(columns), key=lambda found: found[1].explained)
    return best


def spell(errors: np.ndarray, periods: np.ndarray) -> tuple[list[int], float]:
    """Where the errors leave their level and where they return, and the log-likelihood gained.

    No single date shows such a spell. Each end is moved in turn, from where the errors' running
    total is least and greatest.
    """
    n, edge = len(errors), SHORTEST_SPELL - 1
    starts = (np.flatnonzero(np.diff(periods)) + 1)[edge:-edge]
    if not len(starts):
        return [], 0
    totals = np.cumsum(errors - errors.mean())[starts - 1]
    best = []
    for end in (totals.argmin(), totals.argmax()):
        for _ in range(3):
            rows = np.abs(starts - starts[end])
            lasting = np.abs(np.arange(len(starts)) - end) >= SHORTEST_SPELL
            usable = np.where(lasting, rows * (1 - rows / n), np.inf)
            explained = (totals - totals[end]) ** 2 / usable
            other, end = end, explained.argmax()
        best.append((explained[end], sorted(starts[[other, end]].tolist())))
    most, ends = max(best)
    return ends, -n / 2 * float(np.log(max(1 - most / (errors @ errors), 1e-16)))
