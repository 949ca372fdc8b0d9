"""Tests of normality, each giving its statistic and p-value. `z` is sorted and standardised.

`scipy.stats` has them too, but importing it takes longer than the whole analysis of a small table.
"""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special


def shapiro_wilk(z: np.ndarray) -> tuple[float, float]:
    """Royston's (1992) approximation, for 4 to 5,000 values."""
    n = len(z)
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    corrections = [
        polyval(n**-0.5, (0, -0.221157, 0.147981, 2.07119, -4.434685, 2.706056)),
        polyval(n**-0.5, (0, -0.042981, 0.293762, 1.752461, -5.682633, 3.582633)),
    ][: 1 + (n > 5)]
    ends = scores[: len(corrections)] / np.linalg.norm(scores) + corrections
    middle = scores[len(ends) : -len(ends)]
    middle = middle * np.sqrt((1 - 2 * ends @ ends) / (middle @ middle))
    w = float((np.r_[ends, middle, -ends[::-1]] @ z) ** 2 / (z @ z))
    distance = np.log(max(1 - w, 1e-16))
    if n > 11:
        mean = polyval(np.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_sd = polyval(np.log(n), (-0.4803, -0.082676, 0.0030302))
    else:
        distance = -np.log(max(0.459 * n - 2.273 - distance, 1e-16))
        mean = polyval(n, (0.544, -0.39978, 0.025054, -0.0006714))
        log_sd = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    return w, float(special.ndtr((mean - distance) / np.exp(log_sd)))


def dagostino(skew: float, excess: float, rows: int) -> tuple[float, float]:
    """D'Agostino, Belanger and D'Agostino (1990): skewness and kurtosis, each made normal."""
    n = float(rows)
    b = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w = np.sqrt(2 * (b - 1)) - 1
    scaled = skew * np.sqrt((n + 1) * (n + 3) / (6 * (n - 2)) * (w - 1) / 2)
    of_skew = np.arcsinh(scaled) / np.sqrt(np.log(w) / 2)
    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    x = (excess + 6 / (n + 1)) / np.sqrt(variance)
    third = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9))
    third *= np.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    a = 6 + 8 / third * (2 / third + np.sqrt(1 + 4 / third**2))
    root = np.cbrt((1 - 2 / a) / (1 + x * np.sqrt(2 / (a - 4))))
    of_kurtosis = (1 - 2 / (9 * a) - root) * np.sqrt(9 * a / 2)
    statistic = float(of_skew**2 + of_kurtosis**2)
    return statistic, float(special.chdtrc(2, statistic))


def anderson_darling(z: np.ndarray) -> tuple[float, float]:
    """With Stephens's (1986) p-value for an estimated mean and variance."""
    n = len(z)
    logs = special.log_ndtr(z) + special.log_ndtr(-z[::-1])
    statistic = float(-n - np.arange(1.0, 2 * n, 2) @ logs / n)
    a = min(statistic * (1 + 0.75 / n + 2.25 / n**2), 10)
    if a < 0.2:
        return statistic, 1 - np.exp(polyval(a, (-13.436, 101.14, -223.73)))
    if a < 0.34:
        return statistic, 1 - np.exp(polyval(a, (-8.318, 42.796, -59.938)))
    if a < 0.6:
        return statistic, np.exp(polyval(a, (0.9177, -4.279, -1.38)))
    return statistic, np.exp(polyval(a, (1.2937, -5.709, 0.0186)))
