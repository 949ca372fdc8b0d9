"""Do the errors follow a bell curve?"""

import numpy as np
from scipy import special

from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured
from pipeline.analysis.least_squares import standardise
from pipeline.analysis.model import Fit
from pipeline.analysis.normal_tests import anderson_darling, dagostino, shapiro_wilk
from pipeline.analysis.shape import shape_gain
from pipeline.formatting import number
from pipeline.results import Statistic
from pipeline.results.charts import Chart, Layer

CAUTION, FAIL = 0.012, 0.025  # log-likelihood per row that another shape gains
MOST_FOR_SHAPIRO = 5_000
FEWEST_ROWS = 8
LABELS = {
    "shapiro_wilk": "Shapiro-Wilk (W)",
    "dagostino": "D'Agostino (K²)",
    "anderson_darling": "Anderson-Darling (A²)",
    "jarque_bera": "Jarque-Bera (χ²)",
}


def run(fit: Fit) -> Evidence:
    z = np.sort(standardise(fit.solution.residuals))
    n, squares = len(z), z * z
    skew, excess = float(squares @ z / n), float(squares @ squares / n - 3)
    jarque_bera = n / 6 * (skew**2 + excess**2 / 4)
    found = {"jarque_bera": (jarque_bera, special.chdtrc(2, jarque_bera))}
    if n <= MOST_FOR_SHAPIRO:
        found["shapiro_wilk"] = shapiro_wilk(z)
    if n >= FEWEST_ROWS:
        found["dagostino"] = dagostino(skew, excess, n)
        found["anderson_darling"] = anderson_darling(z * np.sqrt((n - 1) / n))
    limit = (
        f"It needs at least {FEWEST_ROWS} rows."
        if n < FEWEST_ROWS
        else f"It is defined up to {MOST_FOR_SHAPIRO:,} rows."
    )
    tests = {
        key: measured(label, *found[key]) if key in found else Statistic(label, note=limit)
        for key, label in LABELS.items()
    }
    gain, sentence = shape_gain(z) / n, _describe(skew, excess)
    # The tests by moments reject too often on few rows, so the status rests on the other two.
    trusted = [key for key in ("shapiro_wilk", "anderson_darling") if key in found]
    return judge([Sign(found[key][1], gain, sentence) for key in trusted], CAUTION, FAIL, tests)


def _describe(skew: float, excess: float) -> str:
    if abs(skew) > 0.3 and 3 * skew**2 > excess:
        side = "above" if skew > 0 else "below"
        return (
            f"Large misses fall more often {side} the model's value (skewness {number(skew, 2)}, "
            "against 0 for a bell curve)."
        )
    kurtosis = f"(kurtosis {number(excess + 3, 2)}, against 3)"
    if abs(excess) < 0.25:
        return f"Large misses are about as common as in a bell curve {kurtosis}."
    return (
        f"Large misses are {'more' if excess > 0 else 'less'} common than in a bell "
        f"curve {kurtosis}."
    )


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    z = np.sort(standardise(fit.solution.residuals))
    n = len(z)
    # Evenly spaced on the normal scale, so the tails keep all their rows.
    edge = special.ndtri(0.5 / n)
    ranks = np.unique((special.ndtr(np.linspace(edge, -edge, 300)) * n).astype(int))
    ranks = np.arange(n) if n <= 300 else ranks
    expected = special.ndtri((ranks + 0.5) / n)
    low, high = (special.ndtri(special.betaincinv(ranks + 1, n - ranks, q)) for q in (0.025, 0.975))
    quantiles = Chart(
        "quantiles",
        "The errors against a bell curve",
        "Good: the points stay inside the band. Ends that curl away mean too many large misses.",
        "Expected from a bell curve",
        "Error, in standard deviations",
        (Layer("band", expected, low, "guide", upper=high), Layer("points", expected, z[ranks])),
    )
    counts, edges = np.histogram(z, int(np.clip(np.sqrt(n) * 1.5, 6, 40)))
    grid = np.linspace(min(z[0], -3), max(z[-1], 3), 120)
    bell = n * (edges[1] - edges[0]) * np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)
    histogram = Chart(
        "histogram",
        "How often each size of error occurs",
        "Good: the bars follow the bell curve.",
        "Error, in standard deviations",
        "Rows",
        (
            Layer("columns", (edges[1:] + edges[:-1]) / 2, counts),
            Layer("line", grid, bell, "guide", "Bell curve"),
        ),
    )
    return quantiles, histogram


CHECK = Check(
    "normality",
    "Bell-shaped errors",
    "errors that are not bell-shaped",
    "Do the errors follow a bell curve?",
    "Ranges for single predictions assume a bell curve, and miss too often on one side without it. "
    "Effects suffer little unless the rows are few.",
    run,
    charts,
)
