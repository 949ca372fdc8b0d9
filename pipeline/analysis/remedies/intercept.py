"""Free a line that the config forces through zero. Otherwise a curve would stand in for that."""

from collections.abc import Iterator

from pipeline.analysis.remedies.base import Case, Move, Proposal, setting
from pipeline.analysis.scoring import price


def propose(case: Case) -> Iterator[Proposal]:
    if not (case.fit.spec.intercept or case.fit.spec.differences):
        action = "Add an intercept, since the line does not pass through zero"
        move = Move("intercept", "linearity", action, setting(intercept=True), price(1))
        yield Proposal((move,))
