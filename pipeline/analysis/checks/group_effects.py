"""Is the link within each group the same as that between groups?"""

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured
from pipeline.analysis.design import naming
from pipeline.analysis.models.clusters import within_and_between
from pipeline.analysis.models.fit import Fit
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

CAUTION, FAIL = 0.1, 0.25  # how far the pooled slope is from that within, over the larger of them


def run(fit: Fit) -> Evidence:
    entity, tests, signs = fit.sample.entity, {}, []
    if not entity or not (found := within_and_between(fit)):
        return Evidence(
            "skipped", say("skipped.levels_held") if entity else say("skipped.no_groups")
        )
    for each in found:
        name, pooled = (
            naming.column_label(fit.design.columns[each.column], fit.sample),
            fit.coefficients[each.column],
        )
        key, gap = fit.design.names[each.column], each.between - each.within
        tests[f"mundlak[{key}]"] = measured(say("test.mundlak", name=name), gap, each.p)
        sentence = say(
            "found.within_and_between", name=name, group=naming.label(entity, fit.sample),
            within=each.within, between=each.between,
        )  # fmt: skip
        size = abs(pooled - each.within) / max(abs(pooled), abs(each.within))
        signs.append(Sign(each.p, size, sentence))
    return judge(signs, CAUTION, FAIL, tests)


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    entity, worst = fit.sample.entity, min(within_and_between(fit), key=lambda each: each.p)
    assert entity
    groups, x = fit.tested.codes(entity), fit.whitened_x[:, worst.column]
    level, error = (
        np.bincount(groups, each) / np.bincount(groups) for each in (x, fit.standardised)
    )
    name, group = (
        naming.column_label(fit.design.columns[worst.column], fit.sample),
        naming.label(entity, fit.sample),
    )
    layers: list[Layer] = [plotting.ZERO, plotting.points(level, error)]
    x_label = say("axis.group_mean", name=name)
    return (plotting.chart("group_means", x_label, say("axis.error"), layers, group=group),)


CHECK = Check("group_effects", run, charts, harms_predictions=False)
