"""Let one predictor's effect depend on another."""

import itertools
from collections.abc import Iterator

from pipeline.analysis.checks.linearity import candidate_pairs
from pipeline.analysis.design import naming
from pipeline.analysis.remedies.base import (
    Case,
    Move,
    Proposal,
    adding,
    broadly_supported,
    rank_terms,
)
from pipeline.analysis.remedies.criterion import price
from pipeline.results.messages import say


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    pairs = candidate_pairs(fit)
    for term, added in itertools.islice(rank_terms(fit, pairs), 1):
        cost = price(added.df, len(pairs))
        if added.gain > cost and broadly_supported(fit, [term]):
            action = say("action.interaction", names=naming.labels(term.parts, fit.sample))
            yield Proposal(
                (Move("interaction", "linearity", action, adding(term), cost),), added.gain
            )
