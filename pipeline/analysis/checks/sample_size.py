"""Are there enough rows for what is being estimated?"""

from pipeline.analysis.checks.base import Check, Evidence, fact, measured
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.models.clusters import clusters_of
from pipeline.analysis.models.fit import Fit
from pipeline.results.messages import say

FAIL_DF, CAUTION_PER_SLOPE = 3, 10
RARE = 5
FEWEST_CLUSTERS = 20


def run(fit: Fit) -> Evidence:
    sample = fit.tested
    slopes = max(1, fit.rank - fit.spec.intercept)
    per_slope = fit.n / slopes
    rare = [
        naming.column_label(((variable, at),), sample)
        for variable in fit.spec.variables
        if variable in sample.levels and not is_calendar(variable)
        for at in sample.present(variable)
        if sample.counts(variable)[at] < RARE
    ]
    tests = {
        "rows_per_coefficient": measured(say("test.rows_per_coefficient"), per_slope),
        "rare_categories": measured(say("test.rare_categories", rows=RARE), len(rare)),
    }
    size, facts = say("found.rows", slopes=slopes, rows=fit.n), fit.df
    if (rarer := events(fit)) is not None:
        tests["events_per_coefficient"] = measured(
            say("test.events_per_coefficient"), rarer / slopes
        )
        size = say("found.events", slopes=slopes, count=rarer)
        facts = rarer if fit.spec.trials else min(facts, rarer)  # a row may sum up thousands
        per_slope = rarer / slopes
    if facts < FAIL_DF:
        return fact("fail", size, tests, say("remark.too_few"))
    if per_slope < CAUTION_PER_SLOPE:
        return fact("caution", size, tests, say("remark.safer", rows=CAUTION_PER_SLOPE))
    clusters = clusters_of(fit)
    if clusters is not None and (count := int(clusters.max()) + 1) < FEWEST_CLUSTERS:
        return fact("caution", size, tests, say("remark.few_clusters", count=count))
    if rare:
        return Evidence("caution", size, tests, remark=say("remark.rare", names=rare, rows=RARE))
    return Evidence("pass", size, tests, remark=say("remark.enough"))


def events(fit: Fit) -> int | None:
    """Of a yes-or-no, the cases of the rarer outcome; of counts, the rows that are not zero."""
    if fit.spec.family == "binomial":
        return round(min(fit.actual @ fit.trials, (1 - fit.actual) @ fit.trials))
    if fit.is_linear and not fit.sample.two_values(fit.spec.outcome):
        return None
    above = int((fit.actual > fit.actual.min() * fit.is_linear).sum())
    return min(above, fit.n - above) if fit.is_linear else above if above < fit.n / 2 else None


CHECK = Check(
    "sample_size",
    run,
    on_residuals=False,
    harms_predictions=False,
)
