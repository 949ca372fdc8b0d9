"""Predictions against what happened, on rows that the model had not seen."""

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.validation.trials import HeldOut
from pipeline.config.terms import Term
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say


def validation_chart(
    held_out: HeldOut, rung: int, outcome: Term, sample: Sample, kind: str
) -> Chart:
    actual, (value, low, high) = held_out.actual, held_out.rungs[rung]
    if kind == "chance":
        return plotting.calibration_chart("validation", value, actual, held_out.trials)
    shown = plotting.spread_out(len(actual))
    missed = ((actual < low) | (actual > high))[shown]
    ends = np.array([actual.min(), actual.max()])
    layers = [
        Layer("line", ends, ends, "guide", say("legend.perfect")),
        Layer(
            "points", value[shown][~missed], actual[shown][~missed], "data", say("legend.inside")
        ),
        Layer(
            "points", value[shown][missed], actual[shown][missed], "alert", say("legend.outside")
        ),
    ]
    name, unit = naming.label(outcome, sample), naming.unit(outcome, sample)
    x, y = say("axis.predicted", name=name), say("axis.actual", name=name)
    drawn = (layer for layer in layers if layer.x is not None and len(layer.x))
    return plotting.chart("validation", x, y, drawn, (unit, unit))
