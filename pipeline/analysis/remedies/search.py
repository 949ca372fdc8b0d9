"""A bounded search for the simplest model that explains the rows.

Each round, every remedy proposes moves, and the one that gains most beyond its price is taken.
Moves that later ones have made needless are then dropped.
"""

from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.remedies import TREATMENTS, curve, response_scale
from pipeline.analysis.remedies.base import SCALE, Case, Move, Treatment
from pipeline.analysis.remedies.criterion import interval_loss, shape_surplus, support, total_price
from pipeline.analysis.remedies.settings import SEARCH
from pipeline.errors import DataError

RESCALE = response_scale.propose
ON_THIS_SCALE = [treatment for treatment in TREATMENTS if treatment is not RESCALE]
# What a change of scale may cure, and so the causes whose moves are its rivals.
SCALE_AND_RIVALS = (SCALE, "linearity", "constant_variance")
MOST_CACHED_CELLS = 500_000
CLOSE = 0.08  # per row
CLUTTER = 0.015  # of the loss, for each move: one new scale beats many patches that do no better


@dataclass(frozen=True)
class Candidate:
    moves: tuple[Move, ...]
    fit: Fit
    score: float


@dataclass(frozen=True)
class Path:
    best: Candidate
    worth: tuple[float, ...]  # of each move: the score lost without it
    tried: tuple[tuple[Move, float], ...]  # the first round's moves, and what each gained alone
    scale_cures: str  # the cause that a change of scale counts for


@dataclass
class Search:
    declared: Fit  # on the rows to search
    every_row: Sample
    allowed: tuple[str, ...]
    asked: Sample | None
    _fits: dict[ModelSpec, tuple[Fit, float]] = field(default_factory=dict)

    @cached_property
    def start(self) -> Candidate:
        return Candidate((), self.declared, support(self.declared))

    @property
    def sample(self) -> Sample:
        return self.declared.whole

    def run(self) -> Path:
        current = self.start
        if self.declared.exact or self.declared.df < SEARCH.fewest_df:
            return Path(current, (), (), "normality")
        options = self.neighbours(current, list(TREATMENTS))
        tried = tuple((c.moves[0], c.score - current.score) for c in options if len(c.moves) == 1)
        for _ in range(SEARCH.rounds):
            better = _better(current, options)
            if not better or better[0].moves[-1].cause in SCALE_AND_RIVALS:
                break
            current = self.step(current, better[:1])
            options = self.neighbours(current, list(TREATMENTS))
        # The response's scale changes what every other move is worth, so from here a new scale
        # and the declared one each get their own climb.
        sides = [[c for c in _better(current, options) if _rescales(c) == new] for new in (0, 1)]
        tops = [self.climb(current, side) for side in sides if side]
        best, worth = self.prune(self._choose(tops) if tops else current)
        if tamed := self._tamed(best):
            best, worth = tamed, (*worth, *[0.0] * (len(tamed.moves) - len(worth)))
        return Path(best, worth, tried, _main_rival(current, options))

    def _choose(self, tops: list[Candidate]) -> Candidate:
        """Likelihood decides, unless the race is close: then the better predictor wins."""
        likeliest = max(tops, key=lambda each: each.score)
        close = [each for each in tops if likeliest.score - each.score <= CLOSE * len(self.sample)]
        if len(close) < 2 or any(each.fit.set_aside for each in close):
            return likeliest
        return min(
            close,
            key=lambda c: interval_loss(c.fit) * (1 + CLUTTER * (len(c.moves) - 2 * _rescales(c))),
        )

    def _tamed(self, best: Candidate) -> Candidate | None:
        """Under a new scale, a straight predictor with a long tail can predict absurd values."""
        if not _rescales(best) or all(move.cause != "linearity" for move in best.moves):
            return None
        slots = {move.slot for move in best.moves}
        logs = [move for move in curve.logs_of_skewed(self._case(best)) if move.slot not in slots]
        tamed = self.candidate((*best.moves, *logs))
        return (
            tamed
            if logs and interval_loss(tamed.fit) < interval_loss(best.fit) * (1 + CLUTTER)
            else None
        )

    def _case(self, current: Candidate) -> Case:
        return Case(current.fit, self.declared.spec, self.allowed, self.every_row, self.asked)

    def climb(self, current: Candidate, better: list[Candidate]) -> Candidate:
        for _ in range(SEARCH.rounds):
            current = self.step(current, better)
            better = _better(current, self.neighbours(current, ON_THIS_SCALE))
            if not better and _rescales(current):
                better = _better(current, self.neighbours(current, [RESCALE]))
            if not better:
                break
        return current

    def step(self, before: Candidate, better: list[Candidate]) -> Candidate:
        """Take the best move. Runners-up for a cause already named follow, which saves rounds."""
        current = better[0]
        for runner_up in better[1:]:
            new = tuple(move for move in runner_up.moves if move not in before.moves)
            named = {move.cause for move in current.moves}
            taken = {move.slot for move in current.moves if move not in before.moves}
            if all(move.cause in named and move.slot not in taken for move in new):
                both = self.candidate(_merged(current.moves, new))
                if both.score > current.score and self._has_room(both.fit):
                    current = both
        return current

    def neighbours(self, current: Candidate, treatments: list[Treatment]) -> list[Candidate]:
        if current.fit.exact:
            return []
        case = self._case(current)
        paid, found = self._price(current.moves), []
        useful = (each for each in treatments if set(TREATMENTS[each]) & set(self.allowed))
        for proposal in (each for propose in useful for each in propose(case)):
            moves = _merged(current.moves, proposal.moves)
            allowed = all(move.remedy in self.allowed for move in moves)
            if allowed and proposal.promise > self._price(moves) - paid:
                found.append(self.candidate(moves, current.fit))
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

    def candidate(self, moves: tuple[Move, ...], near: Fit | None = None) -> Candidate:
        spec = apply(moves, self.declared.spec)
        if spec == self.declared.spec:
            fit, supported = self.declared, self.start.score
        elif spec in self._fits:
            fit, supported = self._fits[spec]
        else:
            try:
                fit = fit_model(spec, self.sample, trial=True, near=near or self.declared)
            except DataError:  # it does not converge, or is past a limit
                return Candidate(moves, self.declared, -np.inf)
            supported = support(fit) if fit.separated <= self.declared.separated else -np.inf
            if fit.whitened_x.size <= MOST_CACHED_CELLS:
                self._fits[spec] = fit, supported
        return Candidate(moves, fit, supported - self._price(moves))

    def _price(self, moves: tuple[Move, ...]) -> float:
        rows = len(self.sample) * (1 if self.declared.is_linear else SEARCH.row_of_a_family)
        return total_price([(move.cause, move.price) for move in moves], rows)

    def _has_room(self, fit: Fit) -> bool:
        """Leave enough rows to judge the model by, and lose no category with its rows."""
        declared = self.declared
        enough = fit.n - fit.parameters + 1 >= max(SEARCH.fewest_df, declared.df / 2)
        enough &= fit.n >= SEARCH.rows_per_slope * (fit.rank - 1)
        enough &= len(fit.sample) >= min(
            len(declared.sample) - 1, SEARCH.kept * len(declared.sample)
        )
        categories = (v for v in declared.spec.variables if v in self.sample.levels)
        return enough and all(
            len(fit.sample.present(v)) == len(declared.sample.present(v)) for v in categories
        )


def _better(current: Candidate, options: list[Candidate]) -> list[Candidate]:
    return sorted((c for c in options if c.score > current.score), key=lambda c: -c.score)


def _main_rival(current: Candidate, options: list[Candidate]) -> str:
    """A new scale counts for the fault whose own remedy would have gained most."""
    gains = {"normality": shape_surplus(current.fit)}
    for option in options:
        cause = option.moves[-1].cause
        if cause in SCALE_AND_RIVALS and not _rescales(option):
            gains[cause] = max(gains.get(cause, -np.inf), option.score - current.score)
    return max(gains, key=gains.__getitem__)


def _rescales(candidate: Candidate) -> bool:
    return any(move.cause == SCALE for move in candidate.moves)


def _merged(moves: tuple[Move, ...], new: tuple[Move, ...]) -> tuple[Move, ...]:
    slots = {move.slot for move in new} - {None}
    return (*(move for move in moves if move.slot not in slots), *new)


def apply(moves: tuple[Move, ...], spec: ModelSpec) -> ModelSpec:
    return reduce(lambda so_far, move: move.apply(so_far), moves, spec)
