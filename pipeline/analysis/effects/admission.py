"""The one rule for which terms the effects' model takes: those that could bias an effect.

A term that adds little to the fit still biases an effect if it goes with the predictor, so it is
admitted if it predicts either the response or a predictor (double selection).
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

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
TIED = 0.002  # a tie to a predictor that is less sure than this is too weak to bias it
PLAIN = 1e-4
MATTERS = 0.4  # the least move of an effect worth guarding against, in its standard errors
LEAST_SHARE = 0.01  # of the unexplained variation, for a term that moves no effect
HINT = 1.0  # a move of so many of its own errors is enough, for a predictor's own shape
MOST_LEVERAGE = 0.75
MOST_CONTRASTS = 4  # of each category


@dataclass(frozen=True)
class Option:
    move: Move  # of those in one slot, only the best is taken
    terms: tuple[Term, ...]  # whose columns it would add
    tries: float = 1
    # Taken instead, if the term is plainly needed. A curve that just fits is too stiff at its ends.
    ampler: Move | None = None


@dataclass(frozen=True)
class _MeanEffect:
    """To first order, a weighted sum over the rows at a high setting, less one at a low."""

    variable: Term
    rows: list[Sample]
    weights: list[np.ndarray]


def _figures(variable: Term, fit: Fit) -> Iterator[_MeanEffect]:
    rows, share = fit.sample, np.ones(len(fit.sample))
    if rows.is_continuous(variable):
        pairs = [nudged(variable, rows, fit)]
        share /= pairs[0][1] - pairs[0][0]
    else:
        first, *others = np.unique(rows.value(variable))[: MOST_CONTRASTS + 1]
        pairs = [(first, other) for other in others]
    if rows.is_step(variable):
        share *= rows.value(variable) == pairs[0][1]
    terms = [term for term in fit.spec.terms if variable in _roots(term) and not fit.is_linear]

    def part(some: Sample) -> np.ndarray | float:
        return sum(
            fit.design.block(t, some) @ fit.coefficients[fit.design.slices[t]] for t in terms
        )

    for pair in pairs:
        ends = [rows.setting(held(variable, end, rows, fit)) for end in pair]
        links = (fit.fitted + part(end) - part(rows) for end in ends)
        yield _MeanEffect(
            variable, ends, [share * fit.family.link.back_slope(link) for link in links]
        )


class Gate:
    def __init__(self, fit: Fit, targets: list[Term], all_rows: int) -> None:
        self.fit, rows = fit, fit.sample
        self._larger = np.sqrt(all_rows / len(fit.whole))  # the fit may be on a sample
        clusters = clusters_of(fit)
        self._units = (
            fit.df if clusters is None or fit.absorber else min(fit.df, 3 * clusters.max())
        )
        self._figures = [figure for variable in targets for figure in _figures(variable, fit)]
        # How each effect follows a column that it does not change: only through a link, if any.
        self._indirect = np.array([f.weights[1] - f.weights[0] for f in self._figures]).reshape(
            -1, len(rows)
        )
        constant = np.ones((len(rows), int(fit.spec.intercept)))
        self._of_model = np.hstack(
            [
                self._indirect @ constant,
                *(self._pulls(t, fit.design, fit.design.block(t, rows)) for t in fit.spec.terms),
            ]
        )

    def _pulls(self, term: Term, design: Design, block: np.ndarray) -> np.ndarray:
        """How each effect follows the term's coefficients."""
        plain, roots = self.fit.is_linear, _roots(term)
        pulls = np.zeros((len(self._figures), block.shape[1])) if plain else self._indirect @ block
        for at, figure in enumerate(self._figures):
            if figure.variable in roots:
                low, high = (
                    w @ design.block(term, rows)
                    for w, rows in zip(figure.weights, figure.rows, strict=True)
                )
                pulls[at] = high - low
        return pulls

    def admitted(self, options: list[Option]) -> list[Option]:
        """The best option in each slot, if it passes; the most needed first."""
        fit, best = self.fit, dict[Hashable, tuple[float, Option]]()
        terms = dict.fromkeys((*fit.spec.terms, *(term for each in options for term in each.terms)))
        wider = Design(tuple(terms), True, fit.sample)
        for option in options:
            blocks = [wider.block(term, fit.sample) for term in option.terms]
            columns = fit.whiten(np.hstack(blocks))
            pulls = np.hstack(
                [self._pulls(t, wider, b) for t, b in zip(option.terms, blocks, strict=True)]
            )
            found = sensitivity(fit, columns, self._of_model, pulls)
            if (
                found
                and found.leverage < MOST_LEVERAGE
                and (need := self._need(option, found)) is not None
            ):
                if option.ampler and found.p < PLAIN:
                    option = replace(option, move=option.ampler)
                slot = option.move.slot or option.terms
                best[slot] = max(
                    best.get(slot, (-np.inf, option)), (need, option), key=lambda pair: pair[0]
                )
        return [option for _, option in sorted(best.values(), key=lambda pair: -pair[0])]

    def _need(self, option: Option, found: Sensitivity) -> float | None:
        """None if the terms are not needed; else a score by which rivals compare."""
        involved = {root for term in option.terms for root in _roots(term)}
        own = np.array([figure.variable in involved for figure in self._figures], bool)
        count, moves = found.added.df, found.moves * self._larger
        of_response = found.p * option.tries < EVIDENCE
        of_response &= found.added.share > LEAST_SHARE or bool((moves > MATTERS).any())
        # A control that goes with a predictor biases it by as much as its own slope might be.
        tied = self._units * found.shared / np.maximum(1 - found.shared, 1e-9)
        # Through a link, ties by chance are about three times as large.
        real = (
            special.chdtrc(count, tied / (1 if self.fit.is_linear else 3))
            * option.tries
            * max((~own).sum(), 1)
            < TIED
        )
        could_move = (found.moves + 2 * np.sqrt(tied / self._units)) * self._larger
        of_predictor = ~own & real & (could_move > MATTERS)
        hinted = own & real & (found.t > HINT) & (found.moves > MATTERS) & (count <= 2)
        if not (of_response or of_predictor.any() or hinted.any()):
            return None
        explained = (
            self._units / 2 * -np.log1p(-found.shared[of_predictor].max(initial=0) * (1 - 1e-9))
        )
        return found.added.gain + min(explained, 3 * found.added.gain + 20) - 1.5 * count


def _roots(term: Term) -> set[Term]:
    """The variables that a term is made of, now or earlier."""
    found = set(variables_of(term))
    return found | {part for each in found for part in each.walk() if not is_calendar(part)}
