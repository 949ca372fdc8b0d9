"""Let each period's error carry over into later ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models.ar_errors import autocorrelations
from pipeline.analysis.models.clusters import built_in_correlations
from pipeline.analysis.remedies.base import Case, Move, Proposal
from pipeline.analysis.remedies.criterion import price
from pipeline.results.messages import say

LONGEST_LAG = 30  # or one season, if that is longer


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    timeline = fit.tested.in_sequence
    if not timeline:
        return
    if fit.spec.differences and not case.declared.differences:
        # With what has been added since, memory that fades may now do instead.
        yield Proposal((carry_over(1, price(1), False, case),))
    n, season = fit.n, timeline.calendar.season_length
    longest = max(1, min(max(LONGEST_LAG, season + 1), n // 4))
    correlations = autocorrelations(fit.errors, timeline, longest)
    correlations -= built_in_correlations(fit, longest)
    gains = -n / 2 * np.log1p(-np.minimum(correlations**2, 0.999))
    # The last period and the last season are natural suspects; any other lag is one of many tries.
    tries = {season: 3, 2: 3, 1: 1}
    costs = {
        lag: price(1, tries.get(lag, 3 * longest))
        for lag in range(1, longest + 1)
        if lag not in fit.spec.autoregression
    }
    for lag in sorted(costs, key=lambda lag: costs[lag] - gains[lag - 1])[:1]:
        yield Proposal(
            (carry_over(lag, costs[lag], fit.spec.differences, case),), 2 * gains[lag - 1]
        )


def carry_over(lag: int, cost: float, differences: bool, case: Case) -> Move:
    def apply(spec: ModelSpec) -> ModelSpec:
        return replace(spec, autoregression=tuple(sorted({*spec.autoregression, lag})))

    action = say("action.autoregression", lag=lag, period=naming.period(case.fit.sample))
    # Memory in the changes is part of how a series wanders, not a second fault.
    cause = "stationarity" if differences and not case.declared.differences else "independence"
    return Move("autoregression", cause, action, apply, cost, ("lag", lag, differences))
