"""Do the errors follow a bell curve?"""

import numpy as np
from scipy import special

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured
from pipeline.analysis.least_squares import standardise
from pipeline.analysis.models.error_shape import shape_gain
from pipeline.analysis.models.fit import Fit
from pipeline.results import Statistic
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

CAUTION, FAIL = 0.012, 0.025  # log-likelihood per row that another shape gains
MOST_FOR_SHAPIRO = 5_000
FEWEST_ROWS = 8
TESTS = ("shapiro_wilk", "dagostino", "anderson_darling", "jarque_bera")


def run(fit: Fit) -> Evidence:
    from scipy import stats
    from statsmodels.stats.diagnostic import normal_ad

    z = standardise(fit.errors)
    n, squares = len(z), z * z
    found = {"jarque_bera": stats.jarque_bera(z)}
    if n <= MOST_FOR_SHAPIRO:
        found["shapiro_wilk"] = stats.shapiro(z)
    if n >= FEWEST_ROWS:
        statistic, p = normal_ad(z)
        # Past about eight standard deviations, statsmodels' sum overflows and scipy's does not.
        statistic = statistic if np.isfinite(statistic) else stats.anderson(z).statistic
        found |= {"dagostino": stats.normaltest(z), "anderson_darling": (statistic, p)}
    limit = say("test.too_few") if n < FEWEST_ROWS else say("test.too_many", most=MOST_FOR_SHAPIRO)
    tests = {key: Statistic(say(f"test.{key}"), note=limit) for key in TESTS}
    tests |= {key: measured(tests[key].label, *figures) for key, figures in found.items()}
    skew, kurtosis = float(squares @ z / n), float(squares @ squares / n)
    sentence = say("found.tails", kurtosis=kurtosis)
    if abs(skew) > 0.3 and 3 * skew**2 > kurtosis - 3:
        sentence = say("found.skew", skew=skew)
    # The tests by moments reject too often on few rows, so the status rests on the other two.
    trusted = [found[key][1] for key in ("shapiro_wilk", "anderson_darling") if key in found]
    gain = shape_gain(z) / n
    return judge([Sign(p, gain, sentence) for p in trusted], CAUTION, FAIL, tests)


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    z = np.sort(standardise(fit.errors))
    n = len(z)
    # Evenly spaced on the normal scale, so the tails keep all their rows.
    edge = special.ndtri(0.5 / n)
    ranks = np.unique((special.ndtr(np.linspace(edge, -edge, 300)) * n).astype(int))
    ranks = np.arange(n) if n <= 300 else ranks
    expected = special.ndtri((ranks + 0.5) / n)
    low, high = (special.ndtri(special.betaincinv(ranks + 1, n - ranks, q)) for q in (0.025, 0.975))
    dots = (Layer("band", expected, low, "guide", upper=high), Layer("points", expected, z[ranks]))
    counts, edges = np.histogram(z, int(np.clip(np.sqrt(n) * 1.5, 6, 40)))
    grid = np.linspace(min(z[0], -3), max(z[-1], 3), 120)
    bell = n * (edges[1] - edges[0]) * np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)
    bars = (
        Layer("columns", (edges[1:] + edges[:-1]) / 2, counts),
        Layer("line", grid, bell, "guide", say("legend.bell")),
    )
    return (
        plotting.chart("quantiles", say("axis.bell"), say("axis.error"), dots),
        plotting.chart("histogram", say("axis.error"), say("axis.rows"), bars),
    )


CHECK = Check(
    "normality",
    run,
    charts,
    harms_effects=False,
    allowed_for=lambda spec: spec.intervals == "empirical",
)
