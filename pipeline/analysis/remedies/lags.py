"""Let a predictor's past count too."""

from collections.abc import Iterator

from pipeline.analysis.checks.carry_over import lasting
from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.remedies.base import Case, Move, Proposal, adding, rank_terms
from pipeline.analysis.remedies.criterion import price
from pipeline.config.terms import Term
from pipeline.results.messages import say

KEPT = (0.05, 0.4, 0.7, 0.85)  # the weight of each period against the next; the first is a lag


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    if not fit.sample.in_sequence or (case.asked and not case.asked.timeline):
        return
    pasts = [term.within("carry", kept) for term in lasting(fit) for kept in KEPT]
    for past, added in list(rank_terms(fit, pasts))[:1]:
        cost = price(1, len(pasts))
        yield Proposal((carrying(past.parts[0], (past,), fit.sample, cost),), added.gain)


def carrying(term: Term, pasts: tuple[Term, ...], sample: Sample, cost: float = 0) -> Move:
    action = say("action.lags", name=naming.label(term, sample))
    return Move("lags", "carry_over", action, adding(*pasts), cost, ("past", term))
