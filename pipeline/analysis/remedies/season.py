"""Give each month, quarter or weekday its own level."""

from collections.abc import Iterator

from pipeline.analysis.design.spec import bare_term
from pipeline.analysis.remedies.base import Case, Move, Proposal, adding, rank_terms
from pipeline.analysis.remedies.criterion import price
from pipeline.results.messages import say

FEWEST_CYCLES = 3


def propose(case: Case) -> Iterator[Proposal]:
    sample, asked = case.fit.sample, case.asked
    season = bare_term("season", sample.table)
    if season not in sample.levels or season in case.fit.spec.variables:
        return
    seasons = len(sample.present(season))
    if seasons < len(sample.levels[season]) or len(sample) < FEWEST_CYCLES * seasons:
        return
    if asked and asked.timeline and not asked.timeline.dated.all():
        return  # a row to predict that gives no date has no season
    for _, added in rank_terms(case.fit, [season]):
        move = Move("season", "independence", say("action.season"), adding(season), price(added.df))
        yield Proposal((move,), added.gain)
