"""A variance model: the log of the errors' variance as a straight line in some terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import variables_of
from pipeline.analysis.least_squares import solve
from pipeline.config.terms import Term

# No row's spread is taken as further than this from the typical one; with few rows, less far.
WIDEST_RATIO = 20.0
LARGEST_SQUARE = 16.0  # nor may one stray error count as more than 4 standard deviations
RECENT_WEIGHT = 0.15  # of the latest squared error in `recent`, whose memory is about 7 periods
SCORING_STEPS = 3


@dataclass(frozen=True)
class Spread:
    design: Design
    coefficients: np.ndarray
    bounds: tuple[np.ndarray, np.ndarray]  # of its columns: it is never extrapolated
    log_variance: np.ndarray  # of the rows it was learned on, around zero
    centre: float
    latest_recent: float
    root: np.ndarray  # root @ root.T is the covariance of the coefficients

    def at(self, sample: Sample, fitted: np.ndarray) -> np.ndarray:
        """The spread of new rows, relative to a typical row's."""
        return self.of_columns(self.columns(sample, fitted))

    def of_columns(self, z: np.ndarray) -> np.ndarray:
        return np.exp(_bounded(z @ self.coefficients - self.centre, len(self.log_variance)) / 2)

    def columns(self, sample: Sample, fitted: np.ndarray) -> np.ndarray:
        recent = np.zeros(len(sample))
        if sample.timeline and self.design.basis.timeline:
            ahead = sample.timeline.periods - self.design.basis.timeline.periods.max()
            fading = (1 - RECENT_WEIGHT / 3) ** np.maximum(ahead - 1, 0)
            recent = np.where(sample.timeline.dated & (ahead > 0), self.latest_recent * fading, 0)
        z = self.design.matrix(with_own_terms(self.design.terms, sample, fitted, recent))
        return z.clip(*self.bounds)


def with_own_terms(
    terms: tuple[Term, ...], sample: Sample, fitted: np.ndarray, recent: np.ndarray
) -> Sample:
    own = {"fitted": fitted, "recent": recent}
    used = (v for term in terms for v in variables_of(term) if v.function in own)
    changes = {variable: own[variable.function] for variable in used}
    return sample.setting(changes) if changes else sample


def recent_size(errors: np.ndarray) -> np.ndarray:
    """The log of a fading mean of squared errors before each row, and after the last."""
    squares = np.r_[1.0, errors**2 / np.mean(errors**2)]
    return np.log(
        pd.Series(squares).ewm(alpha=RECENT_WEIGHT, adjust=False).mean().to_numpy() + 0.05
    )


def learn_spread(
    terms: tuple[Term, ...], sample: Sample, fitted: np.ndarray, errors: np.ndarray
) -> Spread:
    """Gamma regression of the squared errors, started from a regression on their logarithms."""
    uses_recent = any(part.function == "recent" for term in terms for part in term.walk())
    recent = recent_size(errors) if uses_recent else np.zeros(2)
    design = Design(terms, True, with_own_terms(terms, sample, fitted, recent[:-1]))
    z = design.matrix(design.basis)
    squares = errors**2 / np.mean(errors**2)
    start = solve(z, np.log(squares + 0.01 * squares.mean()) + 1)
    coefficients = start.coefficients
    for _ in range(SCORING_STEPS):
        ratio = squares * np.exp(-(z @ coefficients))
        coefficients = coefficients + start.regress(np.minimum(ratio, LARGEST_SQUARE) - 1)
    log_variance = z @ coefficients
    centre = float(log_variance.mean())
    bounds = (z.min(axis=0), z.max(axis=0))
    relative = _bounded(log_variance - centre, len(z))
    root = start.root * np.minimum(ratio, LARGEST_SQUARE).std()
    return Spread(design, coefficients, bounds, relative, centre, recent[-1], root)


def _bounded(log_variance: np.ndarray, rows: int) -> np.ndarray:
    limit = 2 * np.log(np.clip(np.sqrt(rows) / 2, 2, WIDEST_RATIO))
    return log_variance.clip(-limit, limit)
