"""Is the link more than two series that both drift over time?"""

import numpy as np

from pipeline.analysis import naming, plotting, unit_root
from pipeline.analysis.checks.base import Check, Evidence, measured, not_in_time
from pipeline.analysis.least_squares import standardise
from pipeline.analysis.model import Fit
from pipeline.analysis.remedies.base import is_continuous
from pipeline.analysis.spec import is_calendar
from pipeline.config.terms import Term
from pipeline.results import Statistic
from pipeline.results.charts import Chart

COINTEGRATED = 0.05
MOST_PREDICTORS_TESTED = 5


def run(fit: Fit) -> Evidence:
    sample, timeline = fit.tested, fit.tested.in_sequence
    if not timeline:
        return not_in_time(fit) or Evidence("skipped", "")
    rows = max(timeline.each_series(), key=len)
    if len(rows) < unit_root.MIN_ROWS:
        return Evidence("skipped", "There are too few periods to test this.")
    note = "On the longest series." if timeline.is_panel else ""
    response, predictors = fit.spec.response, _predictors(fit)
    series = {term: _as_modelled(fit, fit.sample.value(term)) for term in (response, *predictors)}
    drifting = [term for term in series if unit_root.wanders(series[term], timeline)]
    tests = {}
    for term in [response, *[t for t in drifting if t != response][:MOST_PREDICTORS_TESTED]]:
        suffix = "" if term == response else f"[{term.text}]"
        name = naming.label(term, sample)
        tests[f"adf{suffix}"] = _dickey_fuller(series[term][rows], name, note)
        tests[f"kpss{suffix}"] = _kpss(series[term][rows], name, note)
    errors = _as_modelled(fit, fit.y - fit.fitted)
    tests["engle_granger"] = _engle_granger(errors[rows], 1 + len(predictors), note)
    name = naming.label(response, sample)
    if response not in drifting:
        subject = (
            f"Changes in {name} keep" if fit.spec.differences else f"The series of {name} keeps"
        )
        return Evidence("pass", f"{subject} returning to a usual level.", tests, remark="")
    verb = "drifts" if len(drifting) == 1 else "both drift" if len(drifting) == 2 else "all drift"
    size = f"Over time, {naming.labels(drifting, sample)} {verb} with no usual level to return to."
    p, lasting = tests["engle_granger"].p, unit_root.wanders(errors, timeline)
    timed = any(variable.function == "trend" for variable in fit.spec.variables)
    if (p is not None and p < COINTEGRATED) or (not lasting and (timed or len(drifting) == 1)):
        return Evidence("pass", size, tests, remark="The model's errors do not, so it keeps up.")
    if lasting:
        return Evidence(
            "fail", size, tests, remark="So do the model's errors: nothing ties them together."
        )
    return Evidence(
        "caution", size, tests, remark="The rows cannot show that anything ties them together."
    )


def _predictors(fit: Fit) -> list[Term]:
    return [v for v in fit.spec.variables if is_continuous(v, fit.sample) and not is_calendar(v)]


def _as_modelled(fit: Fit, values: np.ndarray) -> np.ndarray:
    return fit.memory.difference(values) if fit.memory else values


def _dickey_fuller(values: np.ndarray, name: str, note: str) -> Statistic:
    statistic = unit_root.dickey_fuller(values, 2)
    return measured(
        f"Augmented Dickey-Fuller, {name}",
        statistic,
        unit_root.mackinnon_p(statistic, "trend"),
        note,
    )


def _engle_granger(errors: np.ndarray, series: int, note: str) -> Statistic:
    """Residuals are chosen to look stationary, so they need stricter limits than a plain series."""
    statistic = unit_root.dickey_fuller(errors, 0)
    if series > unit_root.MOST_SERIES:
        return measured(
            "Engle-Granger",
            statistic,
            note=f"Its p-value is tabled up to {unit_root.MOST_SERIES} series.",
        )
    return measured("Engle-Granger", statistic, unit_root.mackinnon_p(statistic, series), note)


def _kpss(values: np.ndarray, name: str, note: str) -> Statistic:
    statistic, p = unit_root.kpss(values)
    return measured(
        f"KPSS, {name}", statistic, p, f"{note} Its table runs from 0.01 to 0.1.".strip()
    )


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
    chart = Chart(
        "series",
        "The series side by side",
        "Good: each keeps crossing its average. Two that only climb or fall will look linked "
        "whether or not they are.",
        plotting.time_label(sample),
        "Standard deviations from its average",
        (plotting.ZERO, *layers),
    )
    return (chart,)


CHECK = Check(
    "stationarity",
    "More than a shared trend",
    "drift over time",
    "Is the link more than series that drift over time?",
    "Any two series that drift will seem strongly linked, even when they have nothing to do with "
    "each other.",
    run,
    charts,
)
