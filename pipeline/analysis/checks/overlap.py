"""Do the groups that are compared have rows that are alike in the other predictors?"""

import numpy as np

from pipeline.analysis.checks.base import Check, Evidence, fact, measured
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import is_calendar, variables_of
from pipeline.analysis.least_squares import solve, with_intercept
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.plotting import spread_out
from pipeline.config.terms import Term
from pipeline.results.messages import say

CAUTION, FAIL = 0.25, 0.5  # share of rows that are like none in the other group
MOST_LEVELS, MOST_TESTED, MOST_ROWS = 6, 10, 5_000
FEWEST_IN_GROUP = 5


def run(fit: Fit) -> Evidence:
    shares = unmatched(fit)
    if not shares:
        return Evidence("skipped", say("skipped.no_comparison"))
    names = {term: naming.label(term, fit.sample) for term in shares}
    tests = {
        f"unmatched[{term.text}]": measured(say("test.unmatched", name=names[term]), share)
        for term, share in shares.items()
    }
    worst = max(shares, key=shares.__getitem__)
    size = say("found.unmatched", name=names[worst], share=shares[worst])
    if shares[worst] < CAUTION:
        return Evidence("pass", size, tests, remark=say("remark.small"))
    return fact("fail" if shares[worst] >= FAIL else "caution", size, tests)


def unmatched(fit: Fit) -> dict[Term, float]:
    """For each category or yes-or-no, the most that any level fails to overlap its reference."""
    every, found = fit.sample, {}
    compared = [
        v
        for v in fit.spec.variables
        if not is_calendar(v) and not every.is_continuous(v) and not every.is_step(v)
        if 1 < every.distinct(v) <= MOST_LEVELS
    ]
    compared.sort(key=lambda variable: variable.text not in every.config.focus)
    if not compared or len(fit.spec.variables) < 2:
        return {}
    rows = every.take(every.content_order[spread_out(len(every), MOST_ROWS)])
    blocks = {
        term: fit.design.block(term, rows) for term in fit.spec.terms if term.function != "product"
    }
    for variable in compared[:MOST_TESTED]:
        others = (block for term, block in blocks.items() if variable not in variables_of(term))
        x, values = with_intercept(np.zeros(len(rows)), *others), rows.value(variable)
        reference, *levels = np.unique(values)
        pairs = ((values == level, np.isin(values, (reference, level))) for level in levels)
        found[variable] = max((_apart(x[both], own[both]) for own, both in pairs), default=0)
    return found


def _apart(x: np.ndarray, member: np.ndarray) -> float:
    """By each row's score for membership: the share beyond the other group's range, less chance."""
    if min(member.sum(), (~member).sum()) < FEWEST_IN_GROUP:
        return 0.0
    solution = solve(np.asfortranarray(x), member.astype(float))
    # Each row is scored without itself, or enough predictors would set any groups apart.
    score = np.round(member - np.nan_to_num(solution.residuals / solution.freedom), 9)
    own, others = score[member], score[~member]
    shares = (np.mean(own > others.max()), np.mean(others < own.min()))
    beyond = np.average(shares, weights=(len(own), len(others)))
    return max(float(beyond) - 3 / min(len(own), len(others)), 0.0)


CHECK = Check("overlap", run, on_residuals=False, harms_predictions=False)
