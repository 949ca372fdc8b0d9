"""Allow for a steady drift, so that a predictor is not credited with the passing of time."""

from collections.abc import Iterator

from pipeline.analysis.design.spec import bare_term
from pipeline.analysis.remedies.base import Case, Move, Proposal, adding, rank_terms
from pipeline.analysis.remedies.criterion import price
from pipeline.results.messages import say


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    trend = bare_term("trend", fit.sample.table)
    if not fit.sample.timeline or trend in fit.spec.variables or fit.spec.differences:
        return
    for _, added in rank_terms(fit, [trend]):
        move = Move("trend", "stationarity", say("action.trend"), adding(trend), price(1, 2))
        yield Proposal((move,), added.gain)
