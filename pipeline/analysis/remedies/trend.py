"""Allow for a steady drift, so that a predictor is not credited with the passing of time."""

from collections.abc import Iterator

from pipeline.analysis.remedies.base import Case, Move, Proposal, adding, rank_terms
from pipeline.analysis.scoring import price
from pipeline.analysis.spec import bare_term


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    trend = bare_term("trend", fit.sample.table)
    if not fit.sample.timeline or trend in fit.spec.variables or fit.spec.differences:
        return
    for _, added in rank_terms(fit, [trend]):
        move = Move("trend", "stationarity", "Allow for a steady trend", adding(trend), price(1, 2))
        yield Proposal((move,), added.gain)
