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
from pipeline.analysis.checks.base import Check, Evidence
from pipeline.analysis.models.fit import Fit
from pipeline.results.messages import say

FEWEST_DF_TO_TEST = 4
MODULES = (
    linearity, constant_variance, independence, normality, outliers, collinearity, stationarity,
    stability, sample_size,
)  # fmt: skip
CHECKS: dict[str, Check] = {module.CHECK.id: module.CHECK for module in MODULES}


def run_checks(fit: Fit) -> dict[str, Evidence]:
    return {name: _run(CHECKS[name], fit) for name in fit.family.checks}


def _run(check: Check, fit: Fit) -> Evidence:
    if check.on_residuals and fit.df and fit.exact:
        return Evidence("skipped", say("skipped.exact"))
    if check.on_residuals and fit.df < FEWEST_DF_TO_TEST:
        return Evidence("skipped", say("skipped.too_few"))
    return check.run(fit)
