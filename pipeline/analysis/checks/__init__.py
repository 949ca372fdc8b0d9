"""One file per assumption. To add one, list it here and name it in the config's schema."""

from pipeline.analysis.checks import (
    collinearity,
    constant_variance,
    independence,
    linearity,
    normality,
    outliers,
    sample_size,
    stability,
    stationarity,
)
from pipeline.analysis.checks.base import FEWEST_DF, Check, Evidence
from pipeline.analysis.model import Fit

CHECKS = [
    linearity.CHECK,
    constant_variance.CHECK,
    independence.CHECK,
    normality.CHECK,
    outliers.CHECK,
    collinearity.CHECK,
    stationarity.CHECK,
    stability.CHECK,
    sample_size.CHECK,
]


def run_checks(fit: Fit) -> dict[str, Evidence]:
    return {check.id: _run(check, fit) for check in CHECKS}


def _run(check: Check, fit: Fit) -> Evidence:
    if check.on_residuals and fit.solution.df and fit.solution.exact:
        return Evidence("skipped", "The fit is exact, so there are no errors to test.")
    if check.on_residuals and fit.solution.df < FEWEST_DF:
        return Evidence("skipped", "There are too few rows to test this.")
    return check.run(fit)
