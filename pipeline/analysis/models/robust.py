"""Tukey's bisquare regression, which stray rows cannot pull."""

import numpy as np

from pipeline.analysis.least_squares import solve
from pipeline.analysis.models.fit import Fit

TUNING = 4.685  # standard deviations at which a row's weight reaches zero
EFFICIENCY = 0.95  # against least squares, at that tuning, when the errors are normal
MAD_TO_SD = 1.4826


def bisquare(fit: Fit, steps: int = 30) -> tuple[np.ndarray, np.ndarray]:
    """Return the coefficients, and each row's error in robust standard deviations."""
    # Stray rows can hide one another, so begin without the tenth that pulls hardest.
    start = fit.solution
    pull = np.nan_to_num(start.cooks_distance)
    root_weights = (pull < np.quantile(pull, 0.9)).astype(float)
    coefficients = start.coefficients
    for _ in range(steps):
        change = solve(
            start.x * root_weights[:, None], (start.y - start.x @ coefficients) * root_weights
        )
        coefficients = coefficients + change.coefficients
        errors = start.y - start.x @ coefficients
        sd = MAD_TO_SD * np.median(np.abs(errors)) * np.sqrt(start.n / start.df)
        sd = max(sd, start.sigma * 1e-6)
        root_weights = np.maximum(1 - (errors / (TUNING * sd)) ** 2, 0)
        if np.linalg.norm(start.x @ change.coefficients) < 0.01 * sd:
            break
    return coefficients, errors / sd
