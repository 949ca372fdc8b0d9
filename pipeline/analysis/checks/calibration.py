"""Do things happen as often as the model says that they will?"""

import numpy as np
from scipy import special

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured
from pipeline.analysis.models.fit import Fit
from pipeline.results.charts import Chart
from pipeline.results.messages import say

CAUTION, FAIL = 0.02, 0.04  # the mean gap between the chance given and the share seen


def run(fit: Fit) -> Evidence:
    # Where each row has many trials, they may vary more than chance; that is another check's.
    spread = max(fit.sigma**2, 1) if fit.trials.max() > 1 else 1
    found = hosmer_lemeshow(fit.scale.back(fit.expected), fit.actual, fit.trials / spread)
    if not found:
        return Evidence("skipped", say("skipped.few_chances"))
    statistic, p, gap = found
    tests = {"hosmer_lemeshow": measured(say("test.hosmer_lemeshow"), statistic, p)}
    return judge([Sign(p, gap, say("found.calibration", gap=gap))], CAUTION, FAIL, tests)


def hosmer_lemeshow(
    chances: np.ndarray, shares: np.ndarray, trials: np.ndarray, fitted: int = 2
) -> tuple[float, float, float] | None:
    """The statistic, its p and the mean gap. Fitting costs two degrees of freedom."""
    said, seen, sizes = plotting.in_bands(chances, shares, trials)
    if len(sizes) < 3:
        return None
    statistic = np.sum(sizes * (seen - said) ** 2 / np.maximum(said * (1 - said), 1 / sizes))
    gap = float(np.average(abs(seen - said), weights=sizes))
    return statistic, special.chdtrc(len(sizes) - fitted, statistic), gap


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    chances = fit.scale.back(fit.expected)
    return (plotting.calibration_chart("calibration", chances, fit.actual, fit.trials),)


CHECK = Check("calibration", run, charts)
