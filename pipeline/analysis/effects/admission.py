"""The one rule for which terms the effects' model takes: those that could bias an effect.

A term that adds little to the fit still biases an effect if it goes with the predictor, so it is
admitted if it predicts either the response or a predictor (double selection).
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar, variables_of
from pipeline.analysis.effects.margins import held, nudged
from pipeline.analysis.models.clusters import clusters_of
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.sensitivity import Sensitivity, sensitivity
from pipeline.analysis.remedies.base import Move
from pipeline.config.terms import Term

EVIDENCE = 0.03  # after allowing for the number of like terms tried
MATTERS = 0.4  # the least move of an effect worth guarding against, in its standard errors
LEAST_SHARE = 0.01  # of the unexplained variation, for a term that moves no effect
HINT = 1.75  # a move of so many of its own errors is enough, for a predictor's own shape
MOST_LEVERAGE = 0.75
MOST_CONTRASTS = 4  # of each category


@dataclass(frozen=True)
class Option:
    move: Move  # of those in one slot, only the best is taken
    terms: tuple[Term, ...]  # whose columns it would add
    tries: float = 1


class Gate:
    def __init__(self, fit: Fit, targets: list[Term], all_rows: int) -> None:
        self.fit, rows = fit, fit.sample
        self._larger = np.sqrt(all_rows / len(fit.whole))  # the fit may be on a sample
        clusters = clusters_of(fit)
        self._units = fit.df if clusters is None or fit.absorber else min(fit.df, 3 * clusters.max())
        self._weights = fit.scale.back_slope(fit.fitted)
        # Each effect is the mean over some rows of the change between two settings.
        self._figures: list[tuple[Term, Sample, Sample, np.ndarray]] = []
        for variable in targets:
            share = self._weights
            if rows.is_continuous(variable):
                pairs = [nudged(variable, rows, fit)]
                share = share / (pairs[0][1] - pairs[0][0])
            else:
                first, *others = np.unique(rows.value(variable))[: MOST_CONTRASTS + 1]
                pairs = [(first, other) for other in others]
            if rows.is_step(variable):
                share = share * (rows.value(variable) == pairs[0][1])
            for pair in pairs:
                low, high = (rows.setting(held(variable, end, rows, fit)) for end in pair)
                self._figures.append((variable, low, high, share))
        self._of_model = np.hstack(
            [np.zeros((len(self._figures), int(fit.spec.intercept))), *(self._pulls(t, fit.design) for t in fit.spec.terms)]
        )

    def _pulls(self, term: Term, design: Design) -> np.ndarray:
        """How each effect follows the term's coefficients."""
        own = design.slices[term]
        pulls = np.zeros((len(self._figures), own.stop - own.start))
        for at, (variable, low, high, share) in enumerate(self._figures):
            if variable in _roots(term):
                pulls[at] = share @ (design.block(term, high) - design.block(term, low))
        return pulls

    def admitted(self, options: list[Option]) -> list[Option]:
        """The best option in each slot, if it passes; the most needed first."""
        fit, best = self.fit, {}
        terms = dict.fromkeys((*fit.spec.terms, *(term for each in options for term in each.terms)))
        wider = Design(tuple(terms), True, fit.sample)
        for option in options:
            columns = fit.whiten(np.hstack([wider.block(term, fit.sample) for term in option.terms]))
            pulls = np.hstack([self._pulls(term, wider) for term in option.terms])
            found = sensitivity(fit, columns, self._of_model, pulls)
            if found and found.leverage < MOST_LEVERAGE and (need := self._need(option, found)) is not None:
                slot = option.move.slot or option.terms
                best[slot] = max(best.get(slot, (-np.inf, option)), (need, option), key=lambda pair: pair[0])
        return [option for _, option in sorted(best.values(), key=lambda pair: -pair[0])]

    def _need(self, option: Option, found: Sensitivity) -> float | None:
        """None if the terms are not needed; else a score by which rivals compare."""
        involved = {root for term in option.terms for root in _roots(term)}
        own = np.array([variable in involved for variable, *_ in self._figures], bool)
        count, moves = found.added.df, found.moves * self._larger
        of_response = found.p * option.tries < EVIDENCE
        of_response &= found.added.share > LEAST_SHARE or bool((moves > MATTERS).any())
        # A control that goes with a predictor biases it by as much as its own slope might be.
        tied = self._units * found.shared / np.maximum(1 - found.shared, 1e-9)
        real = special.chdtrc(count, tied) * option.tries * max((~own).sum(), 1) < EVIDENCE
        could_move = (found.moves + 2 * np.sqrt(tied / self._units)) * self._larger
        of_predictor = ~own & real & (could_move > MATTERS)
        hinted = own & (found.t > HINT) & (found.moves > 2 * MATTERS)
        if not (of_response or of_predictor.any() or hinted.any()):
            return None
        explained = self._units / 2 * -np.log1p(-found.shared[of_predictor].max(initial=0) * (1 - 1e-9))
        return found.added.gain + min(explained, 3 * found.added.gain + 20) - 1.5 * count


def _roots(term: Term) -> set[Term]:
    """The variables that a term is made of, now or earlier."""
    found = set(variables_of(term))
    return found | {part for each in found for part in each.walk() if not is_calendar(part)}
