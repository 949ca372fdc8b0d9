"""Are there enough rows for what is being estimated?"""

from pipeline.analysis.checks.base import Check, Evidence, fact, measured
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.models.covariance import clusters_of
from pipeline.analysis.models.fit import Fit
from pipeline.results.messages import say

FAIL_PER_SLOPE, CAUTION_PER_SLOPE = 3, 10
FAIL_DF = 6
AMPLE_DF = 30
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
    size = say("found.rows", slopes=slopes, rows=fit.n)
    if (per_slope < FAIL_PER_SLOPE and fit.df < AMPLE_DF) or fit.df < FAIL_DF:
        return fact("fail", size, tests, say("remark.too_few"))
    if per_slope < CAUTION_PER_SLOPE:
        return fact("caution", size, tests, say("remark.safer", rows=CAUTION_PER_SLOPE))
    clusters = clusters_of(fit)
    if clusters is not None and (count := int(clusters.max()) + 1) < FEWEST_CLUSTERS:
        return fact("caution", size, tests, say("remark.few_clusters", count=count))
    if rare:
        return Evidence("caution", size, tests, remark=say("remark.rare", names=rare, rows=RARE))
    return Evidence("pass", size, tests, remark=say("remark.enough"))


CHECK = Check("sample_size", run, on_residuals=False, effects="sound", predictions="sound")
