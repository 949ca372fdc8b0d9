"""Can the predictors' effects be told apart?"""

import numpy as np

from pipeline.analysis import naming
from pipeline.analysis.checks.base import Check, Evidence, fact, measured
from pipeline.analysis.model import Fit
from pipeline.analysis.overlap import TWINS, overlap
from pipeline.formatting import number
from pipeline.results.charts import Chart, Layer

CAUTION = 5.0
MOST_SHOWN = 10


def run(fit: Fit) -> Evidence:
    found, sample = overlap(fit), fit.sample
    if len(fit.spec.terms) < 2 and not found.redundant:
        return Evidence("skipped", "There is only one predictor, so nothing can overlap.")
    tests = {}
    if found.per_column:
        sizes = np.linalg.eigvalsh(found.correlations)
        between = np.abs(found.correlations - np.eye(len(sizes))).max()
        tests = {
            "vif": measured(
                "Largest variance inflation factor (VIF)", max(found.per_column.values())
            ),
            "condition_number": measured(
                "Condition number", np.sqrt(sizes[-1] / max(sizes[0], 1e-16))
            ),
            "correlation": measured("Strongest correlation of two columns", between),
        }
    for term, inflation in found.generalised.items():
        kind = "VIF" if inflation == found.per_column[term] else "Generalised VIF"
        tests[f"vif[{term.text}]"] = measured(f"{kind} of {naming.label(term, sample)}", inflation)
    if found.redundant:
        size = f"Redundant: {naming.labels(found.redundant, sample)}."
        remark = "What never varies, or exactly repeats earlier predictors, is left out."
        return fact("fail", size, tests, remark)
    if len(found.real) < 2:
        return Evidence("pass", "No two predictors overlap.", tests)
    worst = max(found.real, key=found.real.__getitem__)
    wider = f"{number(np.sqrt(found.real[worst]), 2)} times as wide"
    if len(found.twins) > 1:
        size = (
            f"{naming.labels(found.twins, sample)} are largely redundant: they move almost in step."
        )
        return fact("fail", size, tests, f"That makes the ranges of their effects up to {wider}.")
    size = (
        "Overlap with the other predictors makes the range for "
        f"{naming.label(worst, sample)} {wider}."
    )
    if found.real[worst] >= CAUTION:
        return fact("fail" if found.real[worst] >= TWINS else "caution", size, tests, None)
    return Evidence("pass", size, tests, remark="That is too little to matter.")


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    found = overlap(fit)
    if len(found.real) < 2:
        return ()
    worst = sorted(found.real, key=found.real.__getitem__, reverse=True)[:MOST_SHOWN]
    names = tuple(naming.label(term, fit.sample) for term in worst)
    bars = Chart(
        "inflation",
        "How much each predictor overlaps with the rest",
        f"Good: short bars. 1 means no overlap; past {TWINS:.0f}, effects cannot be told apart.",
        "Variance inflation factor",
        "",
        (
            Layer("bars", y=np.array([found.real[term] for term in worst]), names=names),
            Layer("vline", x=np.array([TWINS]), role="guide"),
        ),
    )
    single = [t for t in found.real if t in worst and t not in fit.sample.levels]
    at = np.searchsorted(found.columns, [fit.design.slices[term].start for term in single])
    if len(single) < 2:
        return (bars,)
    labels = tuple(naming.label(term, fit.sample) for term in single)
    matrix = Chart(
        "correlations",
        "Correlations between the predictors",
        "Good: values far from 1 and −1, off the diagonal.",
        "",
        "",
        (Layer("matrix", y=found.correlations[np.ix_(at, at)], names=labels),),
    )
    return bars, matrix


CHECK = Check(
    "collinearity",
    "Distinct predictors",
    "overlapping predictors",
    "Can the predictors' effects be told apart?",
    "When predictors move together, the data cannot say which one matters, so their separate "
    "effects are unsure. Predictions are unharmed while they keep moving together.",
    run,
    charts,
    on_residuals=False,
)
