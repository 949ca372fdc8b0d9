"""Let the level, and perhaps the effects, change at a date."""

from collections.abc import Iterator

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import is_calendar, variables_of
from pipeline.analysis.design.timeline import Timeline
from pipeline.analysis.models import breaks
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.remedies.base import (
    Case,
    Conclusion,
    Move,
    Proposal,
    adding,
    setting,
)
from pipeline.analysis.remedies.criterion import price
from pipeline.config.terms import Term, product
from pipeline.results.messages import say

MOST_BREAKS = 3
MOST_SLOPES = 8
FEWEST_ROWS = 20
DATES_TRIED = 30
# Neighbouring dates give nearly the same fit, so a scan counts as about this many tries.
TRIES = 25
# A pair of dates is that squared, and dearer again since errors with memory make spells by luck.
SPELL_TRIES = TRIES**3


def propose(case: Case) -> Iterator[Proposal]:
    fit, timeline = case.fit, case.fit.tested.timeline
    taken = sum(term.function == "after" for term in fit.spec.terms)
    if not (timeline and fit.spec.intercept):
        return
    if taken >= MOST_BREAKS or fit.df < FEWEST_ROWS:
        return
    yield from _one_date(fit, timeline)
    if taken + 2 <= MOST_BREAKS:
        # A spell, such as a lockdown, is one change of level and another back.
        ends, gain = breaks.spell(fit.errors, timeline.periods)
        cost = price(2, SPELL_TRIES) / 2
        if gain > cost:
            yield Proposal(tuple(_move(fit, timeline.label(at), [], cost) for at in ends), 2 * gain)


def _one_date(fit: Fit, timeline: Timeline) -> Iterator[Proposal]:
    starts = breaks.candidate_starts(timeline.periods)
    if not len(starts):
        return
    slopes = {
        term: list(range(columns.start, columns.stop))
        for term, columns in fit.design.slices.items()
        if columns.stop - columns.start == 1 and not any(map(is_calendar, variables_of(term)))
    }
    singles = [[term] for term in list(slopes)[:MOST_SLOPES]]
    options = [[], *singles, *([list(slopes)] if 1 < len(slopes) <= MOST_SLOPES else [])]
    coarse = breaks.scan(fit, starts, DATES_TRIED)

    def columns(terms: list[Term]) -> list[int]:
        return [0, *(at for term in terms for at in slopes[term])]

    def cost(terms: list[Term]) -> float:
        return price(1 + len(terms), TRIES * (len(singles) if len(terms) == 1 else 1))

    net = [coarse.best(columns(terms))[1].gain - cost(terms) for terms in options]
    if max(net) < -2:
        return
    changed = options[int(np.argmax(net))]
    start, added = breaks.sharpen(coarse, starts, columns(changed))
    # What varies on one side only, as a step does, has no second effect to differ from.
    later = timeline.periods >= timeline.periods[start]
    sides = [fit.tested.take(side) for side in (later, ~later)]
    both = [t for t in changed if all(np.ptp(fit.design.block(t, side)) > 0 for side in sides)]
    yield Proposal((_move(fit, timeline.label(start), both, cost(changed)),), 2 * added.gain)


def _move(fit: Fit, date: str, changed: list[Term], cost: float) -> Move:
    after = Term("after", name=date)
    action = say("action.shift", date=date, names=naming.labels(changed, fit.sample))
    terms = adding(after, *(product(after, term) for term in changed))
    return Move("shift", "stability", action, terms, cost)


def allow_later_period(outcome: Conclusion) -> Move | None:
    """A shift uses every row, so this stands in only where shifts are not allowed."""
    dates = outcome.chosen.whole.breaks_among(outcome.treated.spec.terms)
    if not (outcome.is_open("stability") and dates):
        return None
    latest = dates[-1].name
    action = say("action.later_period", date=latest)
    return Move("later_period", "stability", action, setting(since=latest))
