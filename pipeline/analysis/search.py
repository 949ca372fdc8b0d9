"""A bounded search for the simplest model that explains the rows.

Each round, every remedy proposes moves, and the one that gains most beyond its price is taken.
Moves that later ones have made needless are then dropped.
"""

from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from pipeline.analysis.model import Fit, fit_model
from pipeline.analysis.remedies import TREATMENTS, response_scale
from pipeline.analysis.remedies.base import SCALE, Case, Move, Treatment
from pipeline.analysis.sample import Sample
from pipeline.analysis.scoring import interval_loss, shape_surplus, support, total_price
from pipeline.analysis.spec import ModelSpec

RESCALE = response_scale.propose
MOST_ROUNDS = 6
RIVAL = 0.5  # a side whose first move gains less than this share of the other's is not pursued
CLOSE = 0.08  # per row
SCALE_LEAD = 0.03  # one change of scale is preferred to many patches that do no better
FEWEST_DF = 5
# Once a model leaves less than this share of what the declared one left, the rest is rounding.
NOTHING_LEFT = 1e-4


@dataclass(frozen=True)
class Candidate:
    moves: tuple[Move, ...]
    fit: Fit
    score: float


@dataclass(frozen=True)
class Path:
    best: Candidate
    worth: tuple[float, ...]  # of each move: the score lost without it
    openings: tuple[tuple[Move, float], ...]  # the first round's moves, and what each gained
    first_shape: float  # what errors that are not normal would have gained there


@dataclass
class Search:
    declared: ModelSpec
    sample: Sample
    allowed: tuple[str, ...]
    asked: Sample | None
    _fits: dict[ModelSpec, tuple[Fit, float]] = field(default_factory=dict)

    def run(self) -> Path:
        start = self.candidate(())
        if start.fit.solution.exact or start.fit.solution.df < FEWEST_DF:
            return Path(start, (), (), 0)
        first = self.neighbours(start, TREATMENTS)
        openings = tuple((c.moves[0], c.score - start.score) for c in first if len(c.moves) == 1)
        # The response's scale changes what every other move is worth, so each side climbs apart.
        sides = [
            [each for each in first if each.score > start.score and _rescales(each) == side]
            for side in (False, True)
        ]
        gains = [max((each.score - start.score for each in side), default=0) for side in sides]
        tops = [
            self.climb(start, side)
            for side, gain in zip(sides, gains, strict=True)
            if gain > RIVAL * max(gains)
        ]
        best = self._choose(tops) if tops else start
        best, worth = self.prune(best)
        return Path(best, worth, openings, shape_surplus(start.fit))

    def _choose(self, tops: list[Candidate]) -> Candidate:
        """Likelihood decides, unless the race is close: then the better predictor wins."""
        likeliest = max(tops, key=lambda each: each.score)
        close = [each for each in tops if likeliest.score - each.score <= CLOSE * len(self.sample)]
        if len(close) < 2 or any(each.fit.set_aside for each in close):
            return likeliest
        return min(close, key=lambda c: interval_loss(c.fit) * (1 - SCALE_LEAD * _rescales(c)))

    def starting_from(self, declared: Fit) -> Candidate:
        """Save fitting the declared model again."""
        self._fits[self.declared] = declared, support(declared)
        return self.candidate(())

    def climb(self, current: Candidate, options: list[Candidate]) -> Candidate:
        for _ in range(MOST_ROUNDS):
            better = sorted((c for c in options if c.score > current.score), key=lambda c: -c.score)
            if not better:
                break
            before, current = current, better[0]
            # Runners-up that refine a cause already named are tried at once, which saves rounds.
            for runner_up in better[1:]:
                new = tuple(move for move in runner_up.moves if move not in before.moves)
                named = {move.cause for move in current.moves}
                taken = {move.slot for move in current.moves if move not in before.moves}
                if all(move.cause in named and move.slot not in taken for move in new):
                    both = self.candidate(_merged(current.moves, new))
                    current = (
                        both if both.score > current.score and self._has_room(both.fit) else current
                    )
            if self._nothing_left(current):
                break
            options = self.neighbours(current, [t for t in TREATMENTS if t is not RESCALE])
            if _rescales(current) and all(each.score <= current.score for each in options):
                options = self.neighbours(current, [RESCALE])
        return current

    def neighbours(self, current: Candidate, treatments: list[Treatment]) -> list[Candidate]:
        case = Case(current.fit, self.declared, self.allowed, self.asked)
        paid, found = self._price(current.moves), []
        for proposal in (each for propose in treatments for each in propose(case)):
            moves = _merged(current.moves, proposal.moves)
            allowed = all(move.remedy in self.allowed for move in moves)
            if allowed and proposal.promise > self._price(moves) - paid:
                found.append(self.candidate(moves))
        return [each for each in found if self._has_room(each.fit)]

    def prune(self, best: Candidate) -> tuple[Candidate, tuple[float, ...]]:
        while True:
            moves = best.moves
            without = [self.candidate(moves[:at] + moves[at + 1 :]) for at in range(len(moves))]
            causes = {move.cause for move in moves}
            whole = [
                self.candidate(tuple(m for m in moves if m.cause != c)) for c in sorted(causes)
            ]
            simpler = max(without + whole, key=lambda each: each.score, default=None)
            if simpler is None or simpler.score < best.score:
                return best, tuple(best.score - each.score for each in without)
            best = simpler

    def candidate(self, moves: tuple[Move, ...]) -> Candidate:
        spec = apply(moves, self.declared)
        if spec not in self._fits:
            fit = fit_model(spec, self.sample)
            self._fits[spec] = fit, support(fit)
        fit, supported = self._fits[spec]
        return Candidate(moves, fit, supported - self._price(moves))

    def _price(self, moves: tuple[Move, ...]) -> float:
        return total_price([(move.cause, move.price) for move in moves], len(self.sample))

    def _has_room(self, fit: Fit) -> bool:
        """Leave enough rows to judge the model by, and lose no category with its rows."""
        declared = self.candidate(()).fit
        enough = fit.solution.n - fit.parameters + 1 >= max(FEWEST_DF, declared.solution.df / 2)
        categories = (v for v in self.declared.variables if v in self.sample.levels)
        return enough and all(
            len(fit.sample.present(v)) == len(declared.sample.present(v)) for v in categories
        )

    def _nothing_left(self, current: Candidate) -> bool:
        gained = current.fit.log_likelihood - self.candidate(()).fit.log_likelihood
        return current.fit.solution.exact or gained > -len(self.sample) / 2 * np.log(NOTHING_LEFT)


def _rescales(candidate: Candidate) -> bool:
    return any(move.cause == SCALE for move in candidate.moves)


def _merged(moves: tuple[Move, ...], new: tuple[Move, ...]) -> tuple[Move, ...]:
    slots = {move.slot for move in new} - {None}
    return (*(move for move in moves if move.slot not in slots), *new)


def apply(moves: tuple[Move, ...], spec: ModelSpec) -> ModelSpec:
    return reduce(lambda so_far, move: move.apply(so_far), moves, spec)
