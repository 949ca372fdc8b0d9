"""The kinds of response, each with its link, its law, and the checks and remedies that suit it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

import numpy as np
from scipy import stats
from statsmodels.genmod import families

from pipeline.analysis.design.transforms import Scale
from pipeline.config.model_keys import RemedyName

PLAIN = Scale()
SHARED_CHECKS = (
    "independence", "outliers", "collinearity", "stationarity", "stability", "sample_size",
    "carry_over", "group_effects", "overlap",
)  # fmt: skip
SHARED_REMEDIES = (
    "log_predictor", "square_predictor", "spline", "interaction", "intercept", "robust_errors",
    "season", "autoregression", "hac_errors", "trend", "center", "shift", "later_period", "lags",
    "adaptive",
)  # fmt: skip


@dataclass(frozen=True)
class Family:
    checks: tuple[str, ...]
    remedies: tuple[str, ...]
    link: Scale = PLAIN
    # statsmodels' family, given the negative binomial's alpha: the variance is μ + alpha μ².
    law: Callable[[float], families.Family] = lambda alpha: families.Gaussian()
    # The chance of at most so many, given the mean, the trials and alpha.
    at_most: Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray] | None = None


COUNT_CHECKS = ("linearity", "dispersion", "separation", *SHARED_CHECKS)
FAMILIES = {
    "normal": Family(
        ("linearity", "constant_variance", "normality", *SHARED_CHECKS), get_args(RemedyName)
    ),
    "binomial": Family(
        ("linearity", "calibration", "dispersion", "separation", *SHARED_CHECKS),
        SHARED_REMEDIES,
        Scale("logit"),
        lambda alpha: families.Binomial(),
        lambda count, mean, trials, alpha: stats.binom.cdf(count, trials, mean),
    ),
    "poisson": Family(
        COUNT_CHECKS,
        (*SHARED_REMEDIES, "negative_binomial", "fixed_effects"),
        Scale("log"),
        lambda alpha: families.Poisson(),
        lambda count, mean, trials, alpha: stats.poisson.cdf(count, mean),
    ),
    "negative_binomial": Family(
        COUNT_CHECKS,
        SHARED_REMEDIES,
        Scale("log"),
        lambda alpha: families.NegativeBinomial(alpha=alpha),
        lambda count, mean, trials, alpha: stats.nbinom.cdf(
            count, 1 / alpha, 1 / (1 + alpha * mean)
        ),
    ),
}
