"""The kinds of response, each with its link, its law, and the checks and remedies that suit it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

import numpy as np
import scipy

from pipeline.analysis.design.transforms import Scale
from pipeline.config.model_keys import RemedyName

if TYPE_CHECKING:
    from statsmodels.genmod import families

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
    in_statsmodels: str = "Gaussian"
    # The chance of at most so many, given the mean, the trials and alpha.
    at_most: Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray] | None = None

    def law(self, alpha: float) -> "families.Family":
        """`alpha` is a negative binomial's, whose variance is μ + alpha μ²."""
        from statsmodels.genmod import families

        law = getattr(families, self.in_statsmodels)
        return law(alpha=alpha) if law is families.NegativeBinomial else law()


COUNT_CHECKS = ("linearity", "dispersion", "separation", *SHARED_CHECKS)
FAMILIES = {
    "normal": Family(
        ("linearity", "constant_variance", "normality", *SHARED_CHECKS), get_args(RemedyName)
    ),
    "binomial": Family(
        ("linearity", "calibration", "dispersion", "separation", *SHARED_CHECKS),
        SHARED_REMEDIES,
        Scale("logit"),
        "Binomial",
        lambda count, mean, trials, alpha: scipy.stats.binom.cdf(count, trials, mean),
    ),
    "poisson": Family(
        COUNT_CHECKS,
        (*SHARED_REMEDIES, "negative_binomial", "fixed_effects"),
        Scale("log"),
        "Poisson",
        lambda count, mean, trials, alpha: scipy.stats.poisson.cdf(count, mean),
    ),
    "negative_binomial": Family(
        COUNT_CHECKS,
        SHARED_REMEDIES,
        Scale("log"),
        "NegativeBinomial",
        lambda count, mean, trials, alpha: scipy.stats.nbinom.cdf(
            count, 1 / alpha, 1 / (1 + alpha * mean)
        ),
    ),
}
