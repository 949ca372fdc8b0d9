"""Are the errors about the same size everywhere?"""

import itertools

import numpy as np
from scipy import special

from pipeline.analysis import naming, plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured
from pipeline.analysis.design import indicators
from pipeline.analysis.least_squares import Solution, solve, standardise, with_intercept
from pipeline.analysis.model import Fit
from pipeline.formatting import number
from pipeline.results import Statistic
from pipeline.results.charts import Chart

CAUTION, FAIL = 1.25, 1.45  # spread of the noisiest third of the rows over the calmest third's
MOST_WHITE_COLUMNS = 45
MOST_WHITE_CELLS = 12_000_000
MOST_CATEGORIES = 5


def run(fit: Fit) -> Evidence:
    sample, errors = fit.tested, fit.solution.residuals
    squares = (errors / fit.solution.sigma) ** 2
    tests: dict[str, Statistic] = {}
    signs = []

    def test(
        key: str, label: str, x: np.ndarray, y: np.ndarray, where: str, note: str = ""
    ) -> None:
        auxiliary = solve(x, y)
        if auxiliary.rank < 2 or auxiliary.df < 2 or y.var() < 1e-20:
            tests[key] = Statistic(label, note="There are too few rows, or nothing varies.")
            return
        statistic = len(y) * (1 - auxiliary.rss / (len(y) * y.var()))
        p = special.chdtrc(auxiliary.rank - 1, max(statistic, 0))
        tests[key] = measured(label, statistic, p, note)
        ratio = _ratio(auxiliary)
        sentence = (
            f"{where}, the errors are {number(ratio, 2)} times as large at one end as at the other."
        )
        signs.append(Sign(p, ratio, sentence))

    plain = fit.root_weights is None and not fit.memory and fit.spec.intercept
    x = fit.solution.x if plain else _unweighted_design(fit)
    test("breusch_pagan", "Breusch-Pagan (Koenker, χ²)", x, squares, "Across the predictors' range")
    white, note = _white_design(x, fit)
    test("white", "White (χ²)", white, squares, "Across the predictors' range", note)
    categories = [v for v in fit.spec.variables if v in sample.levels]
    for category in categories[:MOST_CATEGORIES]:
        name = naming.label(category, sample)
        levels = indicators(sample.values[category], sample.present(category))
        test(f"by_category[{category.text}]", f"By {name} (χ²)", levels, squares, f"Across {name}")
    if timeline := sample.in_sequence:
        before = timeline.previous()
        if (paired := before >= 0).any():
            past = with_intercept(squares[before[paired]])
            test(
                "arch",
                "ARCH, one lag (χ²)",
                past,
                squares[paired],
                "From calm spells to rough ones",
            )
    return judge(signs, CAUTION, FAIL, tests)


def _unweighted_design(fit: Fit) -> np.ndarray:
    x = fit.design.matrix(fit.tested)
    return x if fit.spec.intercept else with_intercept(x)


def _white_design(x: np.ndarray, fit: Fit) -> tuple[np.ndarray, str]:
    """Every square and product of the columns; where those are too many, of the fitted value."""
    n, width = x.shape
    columns = width * (width + 1) // 2
    if width > 2 and (columns > min(MOST_WHITE_COLUMNS, n / 2) or n * columns > MOST_WHITE_CELLS):
        fitted = standardise(fit.on_tested(fit.fitted))
        return with_intercept(fitted, fitted**2), "On the fitted value and its square."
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
    x, y = fit.expected, np.abs(fit.solution.residuals) / fit.solution.sigma
    chart = Chart(
        "spread",
        "Size of the errors against the model's value",
        "Good: a local average that stays level. A slope or a funnel means an uneven spread.",
        f"Model's value: {naming.label(fit.spec.response, fit.sample)}",
        "Size of error, in standard deviations",
        (plotting.points(x, y), plotting.local_average(x, y, "declared")),
        x_unit=naming.unit(fit.spec.response, fit.sample),
    )
    return (chart,)


CHECK = Check(
    "constant_variance",
    "Even spread",
    "an uneven spread",
    "Are the errors about the same size everywhere?",
    "With an uneven spread, ranges are too narrow where the data is noisy and too wide where it "
    "is calm, and effects can look surer than they are.",
    run,
    charts,
)
