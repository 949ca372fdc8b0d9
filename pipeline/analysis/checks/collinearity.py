"""Can the predictors' effects be told apart?"""

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, fact, measured
from pipeline.analysis.design import naming
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.vif import TWINS, overlap
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

CAUTION = 5.0
MOST_SHOWN = 10


def run(fit: Fit) -> Evidence:
    if fit.foregone:  # only the rows along the dividing line have weight, and they lie in step
        return Evidence("skipped", say("skipped.exact"))
    found, sample = overlap(fit), fit.sample
    if len(fit.spec.terms) < 2 and not found.redundant:
        return Evidence("skipped", say("skipped.one_predictor"))
    tests = {}
    if found.per_column:
        sizes = np.linalg.eigvalsh(found.correlations)
        figures = {
            "vif": max(found.per_column.values()),
            "condition_number": np.sqrt(sizes[-1] / max(sizes[0], 1e-16)),
            "correlation": np.abs(found.correlations - np.eye(len(sizes))).max(),
        }
        tests = {key: measured(say(f"test.{key}"), value) for key, value in figures.items()}
    for term, inflation in found.generalised.items():
        plain = inflation == found.per_column[term]
        label = say("test.vif_of", name=naming.label(term, sample), plain=plain)
        tests[f"vif[{term.text}]"] = measured(label, inflation)
    if found.redundant:
        size = say("found.redundant", names=naming.labels(found.redundant, sample))
        return fact("fail", size, tests, "")
    if len(found.real) < 2:
        return Evidence("pass", say("found.no_overlap"), tests)
    worst = max(found.real, key=found.real.__getitem__)
    wider = np.sqrt(found.real[worst])
    if len(found.twins) > 1:
        size = say("found.twins", names=naming.labels(found.twins, sample), wider=wider)
        return fact("fail", size, tests, "")
    size = say("found.inflation", name=naming.label(worst, sample), wider=wider)
    if found.real[worst] >= CAUTION:
        return fact("fail" if found.real[worst] >= TWINS else "caution", size, tests)
    return Evidence("pass", size, tests, remark=say("remark.small"))


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    found = overlap(fit)
    if len(found.real) < 2:
        return ()
    worst = sorted(found.real, key=found.real.__getitem__, reverse=True)[:MOST_SHOWN]
    heights = np.array([found.real[term] for term in worst])
    layers = (
        Layer("bars", y=heights, names=naming.labels(worst, fit.sample)),
        Layer("vline", x=np.array([TWINS]), role="guide"),
    )
    bars = plotting.chart("inflation", say("axis.vif"), "", layers, limit=TWINS)
    single = [t for t in found.real if t in worst and t not in fit.sample.levels]
    at = np.searchsorted(found.columns, [fit.design.slices[term].start for term in single])
    if len(single) < 2:
        return (bars,)
    names = naming.labels(single, fit.sample)
    matrix = Layer("matrix", y=found.correlations[np.ix_(at, at)], names=names)
    return bars, plotting.chart("correlations", "", "", [matrix])


CHECK = Check(
    "collinearity",
    run,
    charts,
    on_residuals=False,
    harms_predictions=False,
)
