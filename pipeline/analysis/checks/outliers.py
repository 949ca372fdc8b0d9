"""Do a few rows steer the result?"""

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import EVIDENCE, Check, Evidence, fact, measured
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.influence import bonferroni, influence, without_unusual
from pipeline.results import Status
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

# Without the unusual rows: how far a coefficient moves, in standard errors, and how much the
# typical error shrinks.
CAUTION, FAIL = (0.5, 0.01), (1.0, 0.03)
MOST_LABELLED = 3


def run(fit: Fit) -> Evidence:
    found = influence(fit)
    largest = fit.studentised[np.nanargmax(np.abs(fit.studentised))]
    p = float(bonferroni(fit, largest))
    tests = {
        "bonferroni": measured(say("test.bonferroni"), largest, p),
        "leverage": measured(say("test.leverage"), fit.leverage.max()),
        "cooks_distance": measured(say("test.cooks_distance"), np.nanmax(fit.cooks_distance)),
    }
    if not len(found.positions):
        return Evidence("pass", say("found.no_strays", largest=abs(largest)), tests, p, "")
    tests["dfbetas"] = measured(say("test.dfbetas"), np.fmax.reduce(found.dfbetas))
    if found.decisive.any():
        ids = tuple(fit.tested.ids(found.positions[:1]))
        return fact("fail", say("found.decisive", ids=ids, count=1), tests, "")
    moved, shrunk = without_unusual(fit, found)
    size = say("found.strays", count=len(found.positions), moved=moved, shrunk=shrunk)
    status: Status = "pass"
    if p < EVIDENCE and (moved >= FAIL[0] or shrunk >= FAIL[1]):
        status = "fail"
    elif moved >= 2 * FAIL[0] or (p < EVIDENCE and (moved >= CAUTION[0] or shrunk >= CAUTION[1])):
        status = "caution"
    remark = say("remark.chance") if status == "pass" else None
    # Whether far rows are strays or just a long tail is for the search to say, hence no p here.
    return Evidence(status, size, tests, remark=remark)


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    named = influence(fit).positions
    x, y = fit.leverage, np.nan_to_num(fit.standardised / np.sqrt(fit.freedom))
    layers = [plotting.ZERO, plotting.points(x, y)]
    if len(named):
        names = fit.tested.ids(named[:MOST_LABELLED]) + [""] * len(named[MOST_LABELLED:])
        layers.append(
            Layer("points", x[named], y[named], "alert", say("legend.unusual"), names=tuple(names))
        )
    return (plotting.chart("influence", say("axis.leverage"), say("axis.error"), layers),)


CHECK = Check("outliers", run, charts)
