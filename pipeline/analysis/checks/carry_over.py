"""Does a predictor's effect go on arriving in later periods?"""

import numpy as np

from pipeline.analysis.checks.base import Check, Evidence, Sign, f_test, judge, not_in_time
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import lagged_from, variables_of
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term
from pipeline.results.messages import say

CAUTION, FAIL = 0.015, 0.03  # share of the unexplained variation that the past would remove
MOST_TESTED = 6


def run(fit: Fit) -> Evidence:
    timeline = fit.tested.in_sequence
    if not timeline:
        return not_in_time(fit)
    # Errors that merely echo would pass for carry-over, so the last one is allowed for.
    echo = timeline.lagged(fit.errors)[:, None]
    alone, tests, signs = fit.score_test(echo), {}, []
    for term in lasting(fit):
        past = fit.columns_for([term.within("carry", kept) for kept in (0.05, 0.7)])
        both = fit.score_test(np.hstack([echo, *past]))
        share = max(both.explained - alone.explained, 0) / max(fit.rss - alone.explained, 1e-300)
        added, name = (
            fit.addition(share * fit.rss, both.df - alone.df),
            naming.label(term, fit.sample),
        )
        tests[f"lags[{term.text}]"] = f_test(say("test.lags", name=name), added)
        if added.testable:
            signs.append(
                Sign(added.p, added.share, say("found.by_past", name=name, share=added.share))
            )
    return judge(signs, CAUTION, FAIL, tests)


def lasting(fit: Fit) -> list[Term]:
    """The weightiest predictors that could have a lasting effect, and whose past is not held."""
    sample, strengths = fit.sample, fit.strengths
    held = {
        v for each in fit.spec.variables if (past := lagged_from(each)) for v in variables_of(past)
    }
    weight = {}
    for term, columns in fit.design.slices.items():
        inner = term.parts[0] if term.function in ("poly", "spline") else term
        variable, *others = variables_of(inner)
        is_number = variable not in sample.levels or sample.two_values(variable)
        is_own = variable.function == "column" and variable.name != sample.table.time
        if is_own and is_number and not others and variable not in held and fit.kept[columns].any():
            weight[inner] = strengths[columns].sum() + np.inf ** (
                variable.name in sample.config.focus
            )
    return sorted(weight, key=weight.__getitem__, reverse=True)[:MOST_TESTED]


CHECK = Check("carry_over", run)
