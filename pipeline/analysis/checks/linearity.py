"""Is the link straight, and do the predictors' effects simply add up?"""

import itertools

import numpy as np
import pandas as pd

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, f_test, judge
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import CURVES, is_calendar
from pipeline.analysis.least_squares import Addition, solve, standardise
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term, product
from pipeline.results import Statistic
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import Words, say

CAUTION, FAIL = 0.015, 0.03  # share of the unexplained variation that a bend would remove
MOST_LISTED = 10
CELLS_AT_ONCE = 16_000_000
MOST_PREDICTORS = 6  # pairs grow with the square, so only the weightiest are paired
MOST_LEVELS = 6
FEWEST_ROWS_PER_LEVEL = 5


def run(fit: Fit) -> Evidence:
    sample, fitted = fit.sample, standardise(fit.fitted)
    powers = fit.whiten(np.array([fitted * fitted, fitted * fitted * fitted]).T)
    found: dict[str, tuple[str, tuple[Words, ...], Addition]] = {}
    found["reset"] = ("reset", (), fit.score_test(powers))
    for term, added in _strongest(fit, [t.within("poly", 2) for t in _straight(fit)]):
        key = f"curvature[{term.parts[0].text}]"
        found[key] = ("curvature", naming.labels(term.parts, sample), added)
    for term, added in _strongest(fit, candidate_pairs(fit)):
        key = f"interaction[{term.text}]"
        found[key] = ("interaction", naming.labels(term.parts, sample), added)
    if lack := _lack_of_fit(fit):
        found["lack_of_fit"] = ("lack_of_fit", (), lack)
    tests = {
        key: f_test(say(f"test.{kind}", names=names), added)
        for key, (kind, names, added) in found.items()
    }
    tests.setdefault("lack_of_fit", Statistic(say("test.lack_of_fit"), note=say("test.no_repeats")))
    tests["rainbow"] = _rainbow(fit)
    signs = [
        Sign(added.p, added.share, say(f"found.by_{kind}", names=names, share=added.share))
        for kind, names, added in found.values()
        # A few near-copies of rows say little about the line, however closely they agree.
        if added.testable and added.df < fit.df / 2
    ]
    return judge(signs, CAUTION, FAIL, tests)


def candidate_pairs(fit: Fit) -> list[Term]:
    """Products of the weightiest predictors that the model lacks."""
    sample = fit.sample
    strength = fit.strengths
    weight = {}
    for term, columns in fit.design.slices.items():
        if term.function == "product" or is_calendar(term):
            continue
        if term in sample.levels:
            counts = sample.counts(term)[sample.present(term)]
            if len(counts) > MOST_LEVELS or counts.min() < FEWEST_ROWS_PER_LEVEL:
                continue
        weight[term.parts[0] if term.function in CURVES else term] = strength[columns].sum()
    chosen = sorted(weight, key=weight.__getitem__, reverse=True)[:MOST_PREDICTORS]
    present = {frozenset(term.parts) for term in fit.spec.terms if term.function == "product"}
    pairs = itertools.combinations([term for term in weight if term in chosen], 2)
    return [product(*pair) for pair in pairs if frozenset(pair) not in present]


def _straight(fit: Fit) -> list[Term]:
    single = (t for t in fit.spec.terms if t.function not in (*CURVES, "product"))
    return [term for term in single if fit.sample.is_continuous(term)]


def _strongest(fit: Fit, terms: list[Term]) -> list[tuple[Term, Addition]]:
    batch = max(1, CELLS_AT_ONCE // (2 * len(fit.sample)))
    additions = []
    for start in range(0, len(terms), batch):
        additions += fit.score_tests([_columns(fit, t) for t in terms[start : start + batch]])
    pairs = sorted(zip(terms, additions, strict=True), key=lambda pair: -pair[1].explained)
    return pairs[:MOST_LISTED]


def _columns(fit: Fit, term: Term) -> np.ndarray:
    if term.function != "poly":
        return fit.columns_for([term])[0]
    return fit.whiten(standardise(fit.sample.value(term.parts[0]))[:, None] ** 2)


def _lack_of_fit(fit: Fit) -> Addition | None:
    """The model against a mean for each distinct row of predictors."""
    weights = np.ones(fit.n) if fit.root_weights is None else fit.root_weights
    if fit.memory or fit.absorber or not fit.sample.ties(fit.spec.variables)[1]:
        return None
    groups = pd.factorize(fit.sample.blend(fit.spec.variables))[0]
    totals = np.bincount(groups, fit.errors * weights)
    explained = float((totals**2 / np.bincount(groups, weights**2)).sum())
    return fit.addition(explained, max(0, len(totals) - fit.rank))


def _rainbow(fit: Fit) -> Statistic:
    """Does the middle half of the rows, by fitted value, fit better than all of them?"""
    n = fit.n
    cuts = int(np.ceil(0.25 * (n - 1))), int(0.75 * (n - 1))  # as in R's raintest
    fitted = np.round(standardise(fit.on_tested(fit.fitted)), 9)
    low, high = np.sort(fitted)[list(cuts)]
    middle = (fitted >= low) & (fitted <= high)  # ties stay together, whatever the rows' order
    inner = solve(fit.whitened_x.T.compress(middle, axis=1).T, fit.whitened_y[middle])
    if inner.exact:
        return Statistic(say("test.rainbow"), note=say("test.nothing_varies"))
    return f_test(say("test.rainbow"), fit.addition(fit.rss - inner.rss, fit.df - inner.df))


def charts(fit: Fit, evidence: Evidence) -> tuple[Chart, ...]:
    overall = plotting.residuals_chart(fit, "residuals", "declared")
    straight = _straight(fit)
    if len(fit.spec.terms) < 2 or not straight or not fit.is_linear:
        return (overall,)
    tests = evidence.tests
    term = max(
        straight, key=lambda t: getattr(tests.get(f"curvature[{t.text}]"), "statistic", 0) or 0
    )
    x = fit.tested.value(term)
    slope = fit.coefficients[fit.design.slices[term]][0]
    partial, ends = fit.residuals + slope * (x - x.mean()), np.array([x.min(), x.max()])
    name, response = naming.labels((term, fit.spec.response), fit.sample)
    layers = (
        plotting.points(x, partial),
        Layer("line", ends, slope * (ends - x.mean()), "guide", say("legend.straight")),
        plotting.local_average(x, partial, "declared"),
    )
    units = (naming.unit(term, fit.sample), naming.unit(fit.spec.response, fit.sample))
    left = say("axis.partial", name=response)
    return overall, plotting.chart("partial_residuals", name, left, layers, units, predictor=name)


CHECK = Check("linearity", run, charts)
