"""Is the link more than two series that both drift over time?"""

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, measured, not_in_time
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.least_squares import standardise
from pipeline.analysis.models import unit_root
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term
from pipeline.results.charts import Chart
from pipeline.results.messages import Words, say

COINTEGRATED = 0.05
MOST_PREDICTORS_TESTED = 5


def run(fit: Fit) -> Evidence:
    sample, timeline = fit.tested, fit.tested.in_sequence
    if not timeline:
        return not_in_time(fit)
    rows = timeline.longest
    if len(rows) < unit_root.MIN_ROWS:
        return Evidence("skipped", say("skipped.few_periods"))
    note: Words = say("test.longest") if timeline.is_panel else ""
    response, predictors = fit.spec.response, _predictors(fit)
    series = {term: _as_modelled(fit, fit.sample.value(term)) for term in (response, *predictors)}
    drifting = [term for term in series if unit_root.wanders(series[term], timeline)]
    tests = {}
    for term in [response, *[t for t in drifting if t != response][:MOST_PREDICTORS_TESTED]]:
        suffix = "" if term == response else f"[{term.text}]"
        name, values = naming.label(term, sample), series[term][rows]
        adf = unit_root.dickey_fuller(values, "ct")
        tests[f"adf{suffix}"] = measured(say("test.adf", name=name), *adf, note)
        tests[f"kpss{suffix}"] = measured(
            say("test.kpss", name=name), *unit_root.kpss(values), note
        )
    errors = _as_modelled(fit, fit.y - fit.fitted)
    timed = any(variable.function == "trend" for variable in fit.spec.variables)
    statistic, p = unit_root.engle_granger(errors[rows], 1 + len(predictors), timed)
    if p is None:
        note = say("test.tabled", most=unit_root.MOST_SERIES)
    tests["engle_granger"] = measured(say("test.engle_granger"), statistic, p, note)
    if response not in drifting:
        name = naming.label(response, sample)
        size = say("found.steady", name=name, changes=fit.spec.differences)
        return Evidence("pass", size, tests, remark="")
    size = say("found.drift", names=naming.labels(drifting, sample))
    lasting = unit_root.wanders(errors, timeline)
    if (p is not None and p < COINTEGRATED) or (not lasting and (timed or len(drifting) == 1)):
        return Evidence("pass", size, tests, remark=say("remark.tied"))
    if lasting:
        return Evidence("fail", size, tests, remark=say("remark.untied"))
    return Evidence("caution", size, tests, remark=say("remark.maybe_tied"))


def _predictors(fit: Fit) -> list[Term]:
    return [v for v in fit.spec.variables if fit.sample.is_continuous(v) and not is_calendar(v)]


def _as_modelled(fit: Fit, values: np.ndarray) -> np.ndarray:
    return fit.memory.difference(values) if fit.memory else values


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    sample = fit.sample

    def line(term: Term) -> np.ndarray:
        return standardise(sample.value(term))

    response = line(fit.spec.response)
    layers = [plotting.over_time(sample, response, "data", naming.label(fit.spec.response, sample))]
    if predictors := _predictors(fit):
        closest = max(predictors, key=lambda term: abs(line(term) @ response))
        layers.append(
            plotting.over_time(sample, line(closest), "declared", naming.label(closest, sample))
        )
    time = plotting.time_label(sample)
    return (plotting.chart("series", time, say("axis.standard"), (plotting.ZERO, *layers)),)


CHECK = Check(
    "stationarity",
    run,
    charts,
)
