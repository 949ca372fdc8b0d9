"""One file per assumption, named as in the config's `Assumption`, which defines `CHECK`."""

from importlib import import_module
from typing import get_args

from pipeline.analysis.checks.base import Check, Evidence
from pipeline.analysis.models.fit import Fit
from pipeline.config.model_keys import Assumption
from pipeline.results.messages import say

FEWEST_DF_TO_TEST = 4
CHECKS: dict[str, Check] = {n: import_module(f"{__name__}.{n}").CHECK for n in get_args(Assumption)}


def run_checks(fit: Fit) -> dict[str, Evidence]:
    return {name: _run(CHECKS[name], fit) for name in fit.family.checks}


def _run(check: Check, fit: Fit) -> Evidence:
    if check.on_residuals and fit.df and fit.exact:
        return Evidence("skipped", say("skipped.exact"))
    if check.on_residuals and fit.df < FEWEST_DF_TO_TEST:
        return Evidence("skipped", say("skipped.too_few"))
    return check.run(fit)
