"""What the effects' model needs in time: a trend, a season, memory and delays."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pipeline.analysis.checks.carry_over import lasting
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import bare_term, is_calendar
from pipeline.analysis.effects.admission import Option
from pipeline.analysis.models import unit_root
from pipeline.analysis.models.ar_errors import autocorrelations
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import with_less_memory
from pipeline.analysis.models.sensitivity import sensitivity
from pipeline.analysis.remedies.base import Move, adding
from pipeline.analysis.remedies.differences import can_difference, differencing
from pipeline.analysis.remedies.lags import carrying
from pipeline.config.terms import Term, product
from pipeline.results.messages import say

FEWEST_CYCLES = 2
COINTEGRATED = 0.025
LEAST_MEMORY = 0.03  # an autocorrelation below this moves no interval
LONGEST_LAG = 14
KEPT = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9)
CARRY_OVER_EVIDENCE = 0.006  # for the best of many like shapes; luck passes about 1 time in 50
Shape = tuple[Move, np.ndarray, float]  # with its whitened columns, and a price for its many tries
PRICE = 1.5  # in log-likelihood, of each column, when shapes of carry-over compete


def calendar(fit: Fit) -> Iterator[Option]:
    sample, spec = fit.sample, fit.spec
    trend, season = (bare_term(name, sample.table) for name in ("trend", "season"))
    held = {variable.function for variable in spec.variables}
    if "trend" not in held and not spec.differences:
        yield Option(Move("trend", "stationarity", say("action.trend"), adding(trend)), (trend,))
    if "season" not in held and season in sample.levels:
        counts = sample.counts(season)[sample.present(season)]
        if len(counts) > 1 and counts.min() >= FEWEST_CYCLES and fit.df > 2 * len(counts):
            yield Option(
                Move("season", "independence", say("action.season"), adding(season)), (season,)
            )


def must_difference(fit: Fit) -> Move | None:
    """Only where the errors wander: cointegrated series keep their long run."""
    if can_difference(fit) and unit_root.variable_wanders(fit.spec.response, fit.sample):
        return differencing(fit) if chance_of_drifting_apart(fit) > COINTEGRATED else None
    return None


def chance_of_drifting_apart(fit: Fit) -> float:
    """Engle and Granger's p, for a fit in levels."""
    sample, timeline, errors = fit.sample, fit.sample.timeline, fit.y - fit.fitted
    assert timeline
    if unit_root.persistence(errors, timeline) < 0.3:
        return 0.0
    own = (v for v in fit.spec.variables if v.function == "column")
    series = min(1 + sum(unit_root.variable_wanders(v, sample) for v in own), unit_root.MOST_SERIES)
    timed = any(variable.function == "trend" for variable in fit.spec.variables)
    longest = errors[timeline.longest]
    p = unit_root.engle_granger(longest, series, timed, few_lags=True)[1]
    return 1.0 if p is None else p


def echoes(fit: Fit) -> Move | None:
    """The lags at which errors carry over. The first needs only a hint, as a miss is costly."""
    timeline = fit.tested.in_sequence
    if not timeline or fit.spec.autoregression or fit.df < 8:
        return None
    season = timeline.calendar.season_length
    found = autocorrelations(fit.errors, timeline, max(2, min(season, fit.n // 3)))
    first = found[0] + (1 + 3 * found[0] + (fit.rank > 1)) / fit.n  # residuals understate it
    partial = {1: first, 2: (found[1] - found[0] ** 2) / (1 - found[0] ** 2)}
    if 2 < season <= len(found):
        partial[season] = (found[season - 1] - found[0] * found[season - 2]) / (1 - found[0] ** 2)
    chance = 1 / np.sqrt(fit.n)
    lags = {lag for lag, size in partial.items() if abs(size) > max(2.5 * chance, LEAST_MEMORY)}
    if not lags and first < max(chance, LEAST_MEMORY):
        return None
    chosen = tuple(sorted({1, *lags}))
    action = say("action.autoregression", lag=chosen[-1], period=naming.period(fit.sample))
    return Move(
        "autoregression", "independence", action, lambda spec: replace(spec, autoregression=chosen)
    )


def delay(fit: Fit, skipped: set[Term]) -> Move | None:
    """The one clearest effect that goes on arriving, in the shape that suits it best."""
    timeline = fit.sample.in_sequence
    if not timeline:
        return None
    longest = min(LONGEST_LAG, len(timeline.longest) // 5, fit.df // 6)
    found = []
    for term in (term for term in lasting(fit) if term not in skipped and longest):
        _, move, columns, extra = _best_shape(term, fit, longest)
        none = np.zeros((0, fit.design.width))
        tested = sensitivity(fit, columns, none, np.zeros((0, columns.shape[1])))
        if tested and tested.p * np.exp(extra) < CARRY_OVER_EVIDENCE and tested.added.share > 0.002:
            # The errors' memory has stood in for the effect's, and would hide the end of its tail.
            fits = (
                with_less_memory(fit, share)
                for share in (1, 0.5, 0)[: 3 if fit.spec.autoregression else 1]
            )
            move = max(
                (_best_shape(term, each, longest) for each in fits), key=lambda each: each[0]
            )[1]
            found.append((tested.p, move))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _best_shape(term: Term, fit: Fit, longest: int) -> tuple[float, Move, np.ndarray, float]:
    rivals = [*_lags(term, fit, longest), *_of_step(term, fit, longest)]
    tests = fit.score_tests([columns for _, columns, _ in rivals])
    scores = [
        each.gain - PRICE * each.df - extra for each, (*_, extra) in zip(tests, rivals, strict=True)
    ]
    return max(scores) - fit.n / 2 * np.log(fit.rss), *rivals[int(np.argmax(scores))]


def _lags(term: Term, fit: Fit, longest: int) -> Iterator[Shape]:
    sample = fit.sample
    # Rows at the start have no lags. To compare shapes on the same rows, they get a likely value.
    start = sample.value(term.within("carry", 0.5))
    lags = [term.within("lag", lag) for lag in range(1, longest + 1)]
    known = np.column_stack([sample.value(lag) for lag in lags])
    columns = fit.whiten(np.where(np.isnan(known), start[:, None], known))
    for count in range(1, longest + 1):
        # What lies beyond the clear lags gets a term too, or it would be missed in the total.
        tail = term.within("carry", 0.4).within("lag", count)
        yield carrying(term, (*lags[:count], tail), sample), columns[:, :count], 0
    for kept in KEPT if longest > 1 else ():
        if 1 / (1 - kept) <= 1.5 * longest:
            # The second term is the first's slope in `kept`, so the errors allow for its choice.
            pair = (term.within("carry", kept), term.within("carry", kept).within("carry", kept))
            yield carrying(term, pair, sample), np.hstack(fit.columns_for(list(pair))), 0


def _of_step(term: Term, fit: Fit, longest: int) -> Iterator[Shape]:
    """A break soon after a step is its late start, and a slope since then is its growth."""
    sample, timeline = fit.sample, fit.sample.timeline
    if not (timeline and sample.is_step(term)) or timeline.is_panel:
        return
    on, name = sample.value(term) == sample.value(term).max(), naming.label(term, sample)
    first = int(on.argmax())
    later = [
        at
        for v in fit.spec.variables
        if not is_calendar(v) and sample.is_step(v)
        if (at := int(sample.value(v).argmax())) > first
    ]
    end = min([first + on.sum() * 2 // 3, *later])
    for at in np.unique(np.linspace(first + 2, end - 1, 24).astype(int)) if end > first + 3 else ():
        late = product(term, Term("after", name=timeline.label(at)))
        move = Move(
            "shift",
            "stability",
            say("action.late_start", name=name, date=late.parts[1].name),
            adding(late),
        )
        yield (
            replace(move, slot=("past", term)),
            fit.whiten(1.0 * (np.arange(len(on)) >= at))[:, None],
            1.5,
        )
    trend = bare_term("trend", sample.table)
    if on.sum() > longest and not later:
        move = Move(
            "interaction",
            "stability",
            say("action.growing", name=name),
            adding(product(term, trend)),
        )
        yield replace(move, slot=("past", term)), fit.whiten(on * sample.value(trend))[:, None], 0
