"""Is the link straight, and do the predictors' effects simply add up?"""

import numpy as np
import pandas as pd

from pipeline.analysis import naming, plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, f_test, judge
from pipeline.analysis.least_squares import Addition, solve, standardise
from pipeline.analysis.model import Fit
from pipeline.analysis.remedies.base import is_continuous
from pipeline.analysis.remedies.interaction import candidate_pairs
from pipeline.analysis.spec import CURVES
from pipeline.config.terms import Term
from pipeline.formatting import percent
from pipeline.results import Statistic
from pipeline.results.charts import Chart, Layer

CAUTION, FAIL = 0.015, 0.03  # share of the unexplained variation that a bend would remove
MOST_LISTED = 10
CELLS_AT_ONCE = 4_000_000


def run(fit: Fit) -> Evidence:
    sample, solution = fit.sample, fit.solution
    fitted = standardise(fit.fitted)
    found = {
        "reset": (
            "Ramsey's RESET (F)",
            "A curve",
            solution.adding(fit.whiten(np.array([fitted * fitted, fitted * fitted * fitted]).T)),
        )
    }
    for term, added in _strongest(fit, [t.within("poly", 2) for t in _straight(fit)]):
        name = naming.label(term.parts[0], sample)
        key = f"curvature[{term.parts[0].text}]"
        found[key] = (f"Curvature in {name} (F)", f"A curve in {name}", added)
    for term, added in _strongest(fit, candidate_pairs(fit)):
        first, second = (naming.label(part, sample) for part in term.parts)
        what = f"Letting the effect of {first} depend on {second}"
        found[f"interaction[{term.text}]"] = (
            f"Interaction of {first} and {second} (F)",
            what,
            added,
        )
    if lack := _lack_of_fit(fit):
        found["lack_of_fit"] = ("Lack of fit (F)", "A separate mean for each repeated value", lack)
    tests = {key: f_test(label, added) for key, (label, _, added) in found.items()}
    tests.setdefault("lack_of_fit", Statistic("Lack of fit (F)", note="No two rows are alike."))
    tests["rainbow"] = _rainbow(fit)
    signs = [
        Sign(
            added.p,
            added.share,
            f"{what} would remove {percent(round(added.share, 3))} of what the model leaves "
            "unexplained.",
        )
        for _, what, added in found.values()
        # A few near-copies of rows say little about the line, however closely they agree.
        if added.testable and added.df < solution.df / 2
    ]
    return judge(signs, CAUTION, FAIL, tests)


def _straight(fit: Fit) -> list[Term]:
    single = (t for t in fit.spec.terms if t.function not in (*CURVES, "product"))
    return [term for term in single if is_continuous(term, fit.sample)]


def _strongest(fit: Fit, terms: list[Term]) -> list[tuple[Term, Addition]]:
    batch = max(1, CELLS_AT_ONCE // (2 * len(fit.sample)))
    additions = []
    for start in range(0, len(terms), batch):
        additions += fit.solution.adding_each(
            [_columns(fit, t) for t in terms[start : start + batch]]
        )
    pairs = sorted(zip(terms, additions, strict=True), key=lambda pair: -pair[1].explained)
    return pairs[:MOST_LISTED]


def _columns(fit: Fit, term: Term) -> np.ndarray:
    if term.function != "poly":
        return fit.columns_for([term])[0]
    return fit.whiten(standardise(fit.sample.value(term.parts[0]))[:, None] ** 2)


def _lack_of_fit(fit: Fit) -> Addition | None:
    """The model against a mean for each distinct row of predictors."""
    solution = fit.solution
    weights = np.ones(solution.n) if fit.root_weights is None else fit.root_weights
    key = fit.sample.blend(fit.spec.variables)
    if fit.memory or np.diff(np.sort(key)).all():
        return None
    groups = pd.factorize(key)[0]
    totals = np.bincount(groups, solution.residuals * weights)
    explained = float((totals**2 / np.bincount(groups, weights**2)).sum())
    return Addition(explained, max(0, len(totals) - solution.rank), solution)


def _rainbow(fit: Fit) -> Statistic:
    """Does the middle half of the rows, by fitted value, fit better than all of them?"""
    solution, n = fit.solution, fit.solution.n
    cuts = int(np.ceil(0.25 * (n - 1))), int(0.75 * (n - 1))  # as in R's raintest
    fitted = np.round(standardise(fit.on_tested(fit.fitted)), 9)
    low, high = np.sort(fitted)[list(cuts)]
    middle = (fitted >= low) & (fitted <= high)  # ties stay together, whatever the rows' order
    inner = solve(solution.x.T.compress(middle, axis=1).T, solution.y[middle])
    if inner.exact:
        return Statistic("Rainbow (F)", note="The middle rows are too few, or fit exactly.")
    return f_test(
        "Rainbow (F)", Addition(solution.rss - inner.rss, solution.df - inner.df, solution)
    )


def charts(fit: Fit, evidence: Evidence) -> tuple[Chart, ...]:
    overall = plotting.residuals_chart(fit, "residuals", "declared")
    straight = _straight(fit)
    if len(fit.spec.terms) < 2 or not straight:
        return (overall,)
    tests = evidence.tests
    term = max(
        straight, key=lambda t: getattr(tests.get(f"curvature[{t.text}]"), "statistic", 0) or 0
    )
    x = fit.tested.value(term)
    slope = fit.coefficients[fit.design.slices[term]][0]
    partial, ends = fit.residuals + slope * (x - x.mean()), np.array([x.min(), x.max()])
    name = naming.label(term, fit.sample)
    partial_chart = Chart(
        "partial-residuals",
        f"The link with {name}, other things equal",
        "The predictor that bends most. Good: the local average follows the straight line.",
        name,
        f"Part of {naming.label(fit.spec.response, fit.sample)} left to it",
        (
            plotting.points(x, partial),
            Layer("line", ends, slope * (ends - x.mean()), "guide", "Straight line"),
            plotting.local_average(x, partial, "declared"),
        ),
        x_unit=naming.unit(term, fit.sample),
        y_unit=naming.unit(fit.spec.response, fit.sample),
    )
    return overall, partial_chart


CHECK = Check(
    "linearity",
    "Shape of the link",
    "a line of the wrong shape",
    "Does the model's line follow the data?",
    "A line of the wrong shape is too high in some places and too low in others, "
    "so both effects and predictions are off.",
    run,
    charts,
)
