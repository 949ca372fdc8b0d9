"""The charts that the report builds itself, from intervals in the results."""

from collections.abc import Sequence
from datetime import datetime

from pipeline.report.cells import change_unit, period_name, scale_of
from pipeline.report.document import together
from pipeline.report.findings import adjusted_means
from pipeline.report.phrases import (
    effects_model,
    in_turns,
    is_clear,
    name_of,
    outcome_of,
    stated,
)
from pipeline.results import Effect, Interval, Result, Variable
from pipeline.results.charts import Chart, Layer, Role
from pipeline.results.messages import Words, say

MOST_RANGES = 12
MOST_LEVELS = 24


def side_by_side(result: Result) -> list[Chart]:
    every = stated(result)
    if len({each.variable for each in every}) < 2:
        return []
    shown = in_turns(every)[:MOST_RANGES]
    numbers = [each.kind in ("number", "trend") for each in shown]
    caption = together(
        say("effects.chart.numbers") if any(numbers) else None,
        say("effects.chart.levels") if not all(numbers) else None,
        say("effects.chart.whiskers"),
        say("effects.chart.ranks") if effects_model(result).differences else None,
        say("effects.chart.cut", shown=len(shown), count=len(every)) if every[len(shown) :] else "",
    )
    rows = [(name_of(each), each.over_range, is_clear(each)) for each in shown]
    return [changes_chart("effects", say("effects.chart"), caption, result.data.response, rows)]


def means(levels: list[Effect], result: Result) -> list[Chart]:
    every = adjusted_means(levels, result) if levels else []
    if not every:
        return []
    shown, outcome, half = every, outcome_of(result.data.response), MOST_LEVELS // 2
    if len(every) > MOST_LEVELS:
        every.sort(key=lambda pair: -pair[1].estimate)
        shown = every[:half] + every[-half:]
    cut = say("chart.extremes", half=half, count=len(every)) if every[MOST_LEVELS:] else None
    adjusted = len({each.variable for each in result.recommended.effects}) > 1
    title = say("chart.means.title", outcome=outcome, label=levels[0].label)
    caption = together(say("chart.means.caption", adjusted=adjusted), cut)
    return [values_chart("means", title, caption, outcome, result.data.response, shown)]


def cases(result: Result) -> list[Chart]:
    """The first few predictions, named by the inputs that set them apart."""
    found = result.predictions
    shown = [each for each in (found.first if found else ()) if each.value is not None][
        :MOST_RANGES
    ]
    if not (found and shown):
        return []
    varied = [k for k in shown[0].inputs if len({each.inputs.get(k) for each in shown}) > 1]
    # One input names them if it can, as in the headline.
    apart = [label for label in varied if len({e.inputs.get(label) for e in shown}) == len(shown)]
    naming, rows = varied if len(varied) < 3 else apart[:1], []
    for each in shown:
        values = [period_name(each.inputs.get(label, "")) for label in naming]
        name = say("predicted.name", case=each.case, values=list(filter(None, values)))
        rows.append((name, Interval(each.value or 0, each.low, each.high)))
    outcome = outcome_of(result.data.response, False)
    title = say("chart.cases.title", outcome=outcome, labels=naming)
    caption = say("chart.cases.caption", shown=len(shown), count=found.count)
    return [values_chart("cases", title, caption, outcome, result.data.response, rows)]


def values_chart(
    name: str,
    title: Words,
    caption: Words,
    outcome: Words,
    response: Variable,
    rows: Sequence[tuple[Words, Interval]],
) -> Chart:
    import numpy as np

    factor, unit = scale_of(response)
    value, low, high = factor * np.array([_ends(interval) for _, interval in rows], float).T
    layer = Layer("ranges", np.arange(len(rows)), value, "recommended", "", low, high)
    names, axis = tuple(name for name, _ in rows), say("key.outcome", outcome=outcome)
    return Chart(name, title, caption, "", axis, (layer,), names, y_unit=unit)


def changes_chart(
    name: str,
    title: Words,
    caption: Words,
    response: Variable,
    rows: Sequence[tuple[Words, Interval, bool]],
    relative: bool = False,
) -> Chart:
    """A whisker for each (name, change in the response, is its direction clear)."""
    import numpy as np

    ordered = sorted(rows, key=lambda row: -row[1].estimate)
    factor, unit = (1, "%") if relative else (scale_of(response)[0], change_unit(response))
    ends = factor * np.array([_ends(interval) for _, interval, _ in ordered], float)
    clear = np.array([is_clear for _, _, is_clear in ordered])
    layers = [Layer("hline", y=np.zeros(1), role="guide")]
    kinds: dict[Role, Words] = {"recommended": say("key.clear"), "guide": say("key.in_doubt")}
    for (role, label), chosen in zip(kinds.items(), (clear, ~clear), strict=True):
        if chosen.any():
            estimate, low, high = ends[chosen].T
            legend = "" if clear.all() else label
            layers.append(
                Layer("ranges", np.flatnonzero(chosen), estimate, role, legend, low, high)
            )
    names, axis = (
        tuple(row[0] for row in ordered),
        say("key.change", outcome=outcome_of(response, relative)),
    )
    return Chart(name, title, caption, "", axis, tuple(layers), names, y_unit=unit)


def path_layers(path: Sequence[tuple[datetime, Interval]], factor: float) -> tuple[Layer, ...]:
    """An effect and its range, run by run."""
    import numpy as np

    estimate, low, high = factor * np.array([_ends(interval) for _, interval in path], float).T
    runs = np.arange(len(path))
    return (
        Layer("band", runs, low, "recommended", upper=high),
        Layer("line", runs, estimate, "recommended"),
        Layer("points", runs[-1:], estimate[-1:], "recommended", say("key.this_run")),
    )


def _ends(interval: Interval) -> tuple[float | None, ...]:
    return interval.estimate, interval.low, interval.high
