"""Are the errors about the same size everywhere?"""

import itertools

import numpy as np
from scipy import special

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured
from pipeline.analysis.design import naming
from pipeline.analysis.design.matrix import indicators
from pipeline.analysis.least_squares import Solution, solve, standardise, with_intercept
from pipeline.analysis.models.fit import Fit
from pipeline.results import Statistic
from pipeline.results.charts import Chart
from pipeline.results.messages import Message, Words, say

CAUTION, FAIL = 1.25, 1.45  # spread of the noisiest third of the rows over the calmest third's
MOST_WHITE_COLUMNS = 45
MOST_WHITE_CELLS = 12_000_000
MOST_CATEGORIES = 5


def run(fit: Fit) -> Evidence:
    sample, errors = fit.tested, fit.errors
    squares = (errors / fit.sigma) ** 2
    tests: dict[str, Statistic] = {}
    signs = []

    def test(key: str, label: Message, x: np.ndarray, y: np.ndarray, note: Words = "") -> None:
        auxiliary = solve(x, y)
        if auxiliary.rank < 2 or auxiliary.df < 2 or y.var() < 1e-20:
            tests[key] = Statistic(label, note=say("test.nothing_varies"))
            return
        statistic = len(y) * (1 - auxiliary.rss / (len(y) * y.var()))
        p = special.chdtrc(auxiliary.rank - 1, max(statistic, 0))
        tests[key] = measured(label, statistic, p, note)
        ratio, across = _ratio(auxiliary), label.values.get("name")
        signs.append(Sign(p, ratio, say("found.spread", ratio=ratio, test=key, name=across)))

    plain = fit.root_weights is None and not fit.memory and fit.spec.intercept
    x = fit.whitened_x if plain else _unweighted_design(fit)
    test("breusch_pagan", say("test.breusch_pagan"), x, squares)
    white, note = _white_design(x, fit)
    test("white", say("test.white"), white, squares, note)
    categories = [v for v in fit.spec.variables if v in sample.levels]
    for category in categories[:MOST_CATEGORIES]:
        label = say("test.by_category", name=naming.label(category, sample))
        levels = indicators(sample.values[category], sample.present(category))
        test(f"by_category[{category.text}]", label, levels, squares)
    if timeline := sample.in_sequence:
        before = timeline.previous()
        if (paired := before >= 0).any():
            test("arch", say("test.arch"), with_intercept(squares[before[paired]]), squares[paired])
    return judge(signs, CAUTION, FAIL, tests)


def _unweighted_design(fit: Fit) -> np.ndarray:
    x = fit.design.matrix(fit.tested)
    return x if fit.spec.intercept else with_intercept(x)


def _white_design(x: np.ndarray, fit: Fit) -> tuple[np.ndarray, Words]:
    """Every square and product of the columns; where those are too many, of the fitted value."""
    n, width = x.shape
    columns = width * (width + 1) // 2
    if width > 2 and (columns > min(MOST_WHITE_COLUMNS, n / 2) or n * columns > MOST_WHITE_CELLS):
        fitted = standardise(fit.on_tested(fit.fitted))
        return with_intercept(fitted, fitted**2), say("test.on_fitted")
    z = standardise(x[:, 1:]).T
    return with_intercept(
        *z, *(a * b for a, b in itertools.combinations_with_replacement(z, 2))
    ), ""


def _ratio(auxiliary: Solution) -> float:
    """Compare the rows that the test's own regression expects to be noisiest and calmest."""
    expected = np.round(auxiliary.y - auxiliary.residuals, 9)
    low, high = np.quantile(expected[plotting.spread_out(len(expected), 20_000)], [1 / 3, 2 / 3])
    calm, noisy = expected <= low, expected >= high
    if low == high:  # one large category holds both cuts
        noisy = expected > high if expected.max() > high else noisy
        calm = ~noisy if not noisy.all() else calm
    return float(np.sqrt(auxiliary.y[noisy].mean() / max(auxiliary.y[calm].mean(), 1e-4)))


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    sizes = np.abs(fit.errors) / fit.sigma
    return (plotting.against_fitted("spread", fit, sizes, say("axis.size"), "declared"),)


CHECK = Check(
    "constant_variance",
    run,
    charts,
    allowed_for=lambda spec: bool(spec.cluster) or spec.errors in ("robust", "hac"),
)
