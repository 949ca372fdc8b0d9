"""Free a line that the config forces through zero. Otherwise a curve would stand in for that."""

from collections.abc import Iterator

from pipeline.analysis.remedies.base import Case, Move, Proposal, setting
from pipeline.analysis.remedies.criterion import price
from pipeline.results.messages import say


def propose(case: Case) -> Iterator[Proposal]:
    if not (case.fit.spec.intercept or case.fit.spec.differences):
        action = say("action.intercept")
        move = Move("intercept", "linearity", action, setting(intercept=True), price(1))
        yield Proposal((move,))
