"""The naive guesses that a model must beat."""

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, lagged_from
from pipeline.results.messages import say

GUESSES = (say("guess.average"), say("guess.last"), say("guess.last_cycle"))


def guesses(train: Sample, test: Sample, every: Sample, spec: ModelSpec) -> np.ndarray:
    """A row for each of GUESSES. One that cannot be made repeats the one before it."""

    def size(rows: Sample) -> np.ndarray:
        return rows.value(spec.exposure) if spec.exposure else np.ones(len(rows))

    made = np.tile(train.value(spec.outcome).sum() / size(train).sum(), (len(GUESSES), len(test)))
    # A model with a lag of the response sees held-out values, so the guess may see them too.
    lags = [
        int(variable.number or 1)
        for variable in spec.variables
        if (past := lagged_from(variable)) and set(spec.outcome.columns) <= set(past.columns)
    ]
    seen = every if lags else train
    if (past_rows := seen.in_sequence) and test.timeline:
        rates, series = seen.value(spec.outcome) / size(seen), test.timeline.series
        last = past_rows.latest_before(series, test.timeline.periods + 1 - min(lags, default=1))
        made[1:, last >= 0] = rates[last[last >= 0]]
        cycle = past_rows.calendar.season_length
        wanted = test.timeline.periods - cycle * -(
            (past_rows.periods[last] - test.timeline.periods) // cycle
        )
        same = past_rows.latest_before(series, wanted + 1)
        found = (last >= 0) & (same >= 0) & (past_rows.periods[same] == wanted)
        made[2, found] = rates[same[found]]
    return made * size(test)
