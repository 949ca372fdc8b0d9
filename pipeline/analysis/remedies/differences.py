"""Compare changes instead of levels, where the errors wander and never come back."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import ModelSpec, is_calendar
from pipeline.analysis.models.ar_errors import Memory
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.unit_root import persistence, variable_wanders
from pipeline.analysis.remedies.autoregression import carry_over
from pipeline.analysis.remedies.base import Case, Move, Proposal
from pipeline.analysis.remedies.criterion import price
from pipeline.results.messages import say

# Autoregression always fits a little better, as it can choose its share. Differences get a head
# start of this many times log(rows): more if the response or a predictor wanders, and most if
# both do, which makes a false link likely.
HEAD_START = (0.2, 0.9, 1.5)
LEAST_PERSISTENCE = 0.3


def propose(case: Case) -> Iterator[Proposal]:
    fit, sample = case.fit, case.fit.whole
    timeline = fit.sample.in_sequence
    if not (timeline and can_difference(fit)):
        return
    if persistence(fit.y - fit.fitted, timeline) < LEAST_PERSISTENCE:
        return
    predictors = (v for v in case.declared.variables if not is_calendar(v))
    sides = int(variable_wanders(fit.spec.response, sample))
    sides += any(variable_wanders(predictor, sample) for predictor in predictors)
    cost = price(1) - HEAD_START[sides] * np.log(len(sample))
    move = differencing(fit, cost)
    yield Proposal((move,))
    if fit.spec.autoregression:
        yield Proposal((move, carry_over(1, price(1), True, case)))


def can_difference(fit: Fit) -> bool:
    timeline, spec = fit.sample.in_sequence, fit.spec
    if not timeline or not fit.is_linear or spec.differences or spec.fixed_effects:
        return False
    return bool((timeline.previous() >= 0).mean() >= 0.5)


def differencing(fit: Fit, cost: float = 0) -> Move:
    assert fit.sample.timeline
    changes = Memory(fit.sample.timeline, True).difference

    def apply(spec: ModelSpec) -> ModelSpec:
        steady = any(_is_steady(changes(fit.sample.value(v))) for v in spec.variables)
        return replace(spec, differences=True, intercept=spec.intercept and not steady)

    action = say("action.differences", period=naming.period(fit.sample))
    # It takes the slot of the first lag, of which it is the limit.
    return Move("differences", "stationarity", action, apply, cost, ("lag", 1, False))


def _is_steady(steps: np.ndarray) -> bool:
    """A predictor that changes alike in every period carries the drift, not the intercept."""
    return bool(steps.all() and np.allclose(steps, steps[0], rtol=1e-6, atol=0))
