"""The charts that the report builds itself, from intervals in the results."""

from collections.abc import Sequence
from datetime import datetime

from pipeline.report.cells import change_unit
from pipeline.results import Interval, Variable
from pipeline.results.charts import Chart, Layer, Role
from pipeline.results.messages import Words, say


def ranges_chart(
    name: str,
    title: Words,
    caption: Words,
    response: Variable,
    rows: Sequence[tuple[Words, Interval, bool]],
) -> Chart:
    """A whisker for each (name, change in the response, is its direction clear)."""
    import numpy as np

    ordered = sorted(rows, key=lambda row: -row[1].estimate)
    ends = np.array([_ends(interval) for _, interval, _ in ordered], float)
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
    names = tuple(name for name, _, _ in ordered)
    y_label, unit = say("key.change", response=response.label), change_unit(response)
    return Chart(name, title, caption, "", y_label, tuple(layers), names, y_unit=unit)


def path_layers(path: Sequence[tuple[datetime, Interval]], step: float) -> tuple[Layer, ...]:
    """An effect and its range, run by run."""
    import numpy as np

    estimate, low, high = step * np.array([_ends(interval) for _, interval in path], float).T
    runs = np.arange(len(path))
    return (
        Layer("band", runs, low, "recommended", upper=high),
        Layer("line", runs, estimate, "recommended"),
        Layer("points", runs[-1:], estimate[-1:], "recommended", say("key.this_run")),
    )


def _ends(interval: Interval) -> tuple[float | None, ...]:
    return interval.estimate, interval.low, interval.high
