"""What terms would do to a fit, and to figures that rest on it, if they were added."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pipeline.analysis.least_squares import Addition
from pipeline.analysis.models.absorb import summer
from pipeline.analysis.models.clusters import clusters_of
from pipeline.analysis.models.fit import Fit


@dataclass(frozen=True)
class Sensitivity:
    added: Addition
    p: float  # by classical errors or robust ones, whichever is the less sure
    leverage: float  # the most that any row would gain, as a share of what it could
    # For each figure: the share of its variance that the terms would then account for...
    shared: np.ndarray
    moves: np.ndarray  # ...how far it would move, in its present standard errors...
    t: np.ndarray  # ...and that move over its own robust error


def sensitivity(
    fit: Fit, columns: np.ndarray, of_model: np.ndarray, of_columns: np.ndarray
) -> Sensitivity | None:
    """Each figure is a row of `of_model` times the coefficients, plus one of `of_columns` times
    those of the whitened `columns`. None if they add nothing that the model lacks."""
    solution, lengths = fit.solution, np.linalg.norm(columns, axis=0) + np.finfo(float).tiny
    slopes = solution.regress(columns)
    left = (columns - solution.x @ slopes) / lengths
    sizes, directions = np.linalg.eigh(left.T @ left)
    scaling = directions[:, sizes > 1e-10] / np.sqrt(sizes[sizes > 1e-10])
    basis = left @ scaling
    along, count = fit.errors @ basis, basis.shape[1]
    added = fit.addition(min(float(along @ along), fit.rss), count)
    if not added.testable:
        return None
    leverage = fit.leverage + np.einsum("ij,ij->i", basis, basis)
    errors = (fit.errors - basis @ along) / np.maximum(1 - leverage, 0.05)
    clusters, df = clusters_of(fit), fit.df - count
    if clusters is None:
        scores = basis * errors[:, None]
    else:
        df = max(clusters.max() + 1 - count, 1)
        scores = summer(clusters, errors) @ basis * np.sqrt((clusters.max() + 1) / df)
    robust = scores.T @ scores
    wald = along @ np.linalg.pinv(robust, hermitian=True) @ along
    pulls = (of_columns - of_model @ slopes) / lengths @ scaling
    before, more = ((each**2).sum(axis=1) for each in (of_model @ solution.root, pulls))
    moves = np.abs(pulls @ along)
    return Sensitivity(
        added,
        max(added.p, float(special.fdtrc(count, df, wald / count))),
        float(np.nanmax(1 - (1 - leverage) / fit.freedom, initial=0)),
        np.nan_to_num(more / (before + more)),
        np.nan_to_num(moves / np.sqrt(before) / fit.sigma),
        np.nan_to_num(
            moves
            / np.sqrt(np.maximum(((pulls @ robust) * pulls).sum(axis=1), more * fit.sigma**2 / 2))
        ),
    )
