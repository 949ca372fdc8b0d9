"""Choose the model that gives the effects. It keeps the question that the config asks.

It fits the mean response, on all rows and unweighted. Transforms, variance weights and robust
fits would each answer another question, so they serve only the model that predicts.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.design import imputation, naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, is_calendar, variables_of
from pipeline.analysis.effects import dynamics, panel
from pipeline.analysis.effects.admission import Gate, Option
from pipeline.analysis.effects.shapes import MOST_CURVED, shapes
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.models.robust import MAD_TO_SD
from pipeline.analysis.models.unit_root import persistence
from pipeline.analysis.remedies import family, fixed_effects
from pipeline.analysis.remedies.base import Move, setting
from pipeline.analysis.remedies.criterion import price
from pipeline.analysis.remedies.recommendation import Recommendation, thinned
from pipeline.analysis.remedies.search import apply
from pipeline.config.terms import Term
from pipeline.errors import DataError
from pipeline.results.messages import say

FEWEST_ROWS_SCREENED, ROWS_PER_ROOT = 8_000, 20  # a bias is a product of two small slopes
ROWS_PER_COEFFICIENT = 8
ROUNDS = 3
BREAK_TRIES = 200  # a date is the best of many
FEWEST_ROWS_TO_TELL = 50  # in fewer, a random walk often passes for a trend or a break
LITTLE_MEMORY = 0.5  # the correlation of each error with the one before
MOST_SLIPS, MOST_WILD_SHARE, WILD = 2, 0.01, 2.5  # the last in robust standard deviations


@dataclass(frozen=True)
class Chosen:
    spec: ModelSpec
    moves: tuple[Move, ...]


def choose(declared: Fit, searched: Recommendation, allowed: tuple[str, ...]) -> Chosen:
    whole = declared.whole
    spec = declared.spec.for_effects
    if not allowed or declared.exact or declared.df < 5:
        return Chosen(spec, ())
    size = max(
        FEWEST_ROWS_SCREENED, ROWS_PER_ROOT * int(np.sqrt(len(whole))), 15 * declared.design.width
    )
    rows = thinned(whole, size)
    if rows.has_filled:
        rows = imputation.draw(rows, rows.value(spec.response), np.random.default_rng(0))
    chooser = _Chooser(spec, rows, declared, allowed)
    chooser.choose(searched)
    return Chosen(apply(chooser.moves, spec), chooser.moves)


class _Chooser:
    def __init__(
        self, spec: ModelSpec, rows: Sample, declared: Fit, allowed: tuple[str, ...]
    ) -> None:
        self.start, self.rows, self.declared, self.allowed = spec, rows, declared, allowed
        self.moves: tuple[Move, ...] = ()
        self.fit = (
            declared
            if spec == declared.spec and rows is declared.whole
            else fit_model(spec, rows, trial=True)
        )
        strengths, focus = declared.strengths, rows.config.focus
        own = {
            t: at
            for t, at in declared.design.slices.items()
            if len(variables_of(t)) == 1 and declared.kept[at].any()
        }

        def priority(term: Term) -> tuple[bool, bool, float]:
            variable = variables_of(term)[0]
            return (
                variable.text not in focus,
                rows.distinct(variable) != 2,
                -strengths[own[term]].sum(),
            )

        self.ranked = sorted((t for t in own if not is_calendar(variables_of(t)[0])), key=priority)
        self.targets = list(dict.fromkeys(variables_of(t)[0] for t in self.ranked))[:MOST_CURVED]

    def take(self, *moves: Move | None, without: tuple[str, ...] = ()) -> bool:
        """Apply the moves that are allowed, if the model can bear them."""
        new = tuple(move for move in moves if move and move.remedy in self.allowed)
        kept = tuple(move for move in self.moves if move.remedy not in without)
        if not new and kept == self.moves:
            return False
        try:
            fit = fit_model(apply((*kept, *new), self.start), self.rows, trial=True, near=self.fit)
        except DataError:
            return False
        is_shape = (
            all(move.cause == "linearity" for move in new)
            and fit.spec.family == self.fit.spec.family
        )
        if fit.df < 5 or (is_shape and fit.separated > self.fit.separated):
            return False
        self.moves, self.fit = (*kept, *new), fit
        return True

    def choose(self, searched: Recommendation) -> None:
        found = searched.path.best.moves
        self.take(
            *(move for move in found if move.remedy == "intercept"), _slips(searched, self.declared)
        )
        entity = self.rows.entity
        if fixed_effects.can_absorb(self.start):
            self.take(*(fixed_effects.absorbing(f, self.rows) for f in panel.to_absorb(self.fit)))
        if entity and self.rows.timeline and self.rows.timeline.is_panel and not self.start.cluster:
            action = say("action.cluster", name=naming.label(entity, self.rows))
            self.take(
                Move("robust_errors", "independence", action, setting(cluster=entity), fixes=False)
            )
        self._link(found)
        if self.rows.timeline:
            breaks = [move for move in found if move.remedy == "shift"]
            self._in_time(breaks, _drift_is_explained(searched))
        for _ in range(ROUNDS):
            if self.fit.exact or not self._admit(
                list(shapes(self.fit, self.ranked, self.declared.whole))
            ):
                break
        if self.start.errors == "auto" and not self.fit.spec.cluster:
            unfiltered = (
                self.rows.in_sequence and not self.fit.memory and "independence" in searched.causes
            )
            hac = Move(
                "hac_errors",
                "independence",
                say("action.hac_errors"),
                setting(errors="hac"),
                fixes=False,
            )
            robust = Move(
                "robust_errors",
                "constant_variance",
                say("action.robust_errors"),
                setting(errors="robust"),
                fixes=False,
            )
            last = (
                hac
                if unfiltered
                and "autoregression" not in self.allowed
                and "hac_errors" in self.allowed
                else robust
            )
            self.moves += (last,) if last.remedy in self.allowed else ()

    def _link(self, found: tuple[Move, ...]) -> None:
        """A logit or a log keeps the mean, unlike a transform, and suits effects that multiply."""
        fit, response = self.fit, self.start.response
        if not family.may_change(fit) or self.declared.whole.percentiles(response)[0] < 0:
            return
        if self.declared.whole.two_values(response) == (0, 1):
            self.take(family.LOGISTIC)
        elif not self.rows.timeline and any(
            move.remedy in ("poisson", "log_response", "box_cox", "sqrt_response") for move in found
        ):
            moves = self.moves
            if self.take(family.POISSON):
                # Both are judged by the same weights, so that only the shape of the mean counts.
                mean = self.fit.scale.back(self.fit.fitted)
                plain, logged = (np.sum((fit.y - each) ** 2 / mean) for each in (fit.fitted, mean))
                if self.fit.separated or fit.n / 2 * np.log(plain / logged) < price(1):
                    self.moves, self.fit = moves, fit

    def _in_time(self, breaks: list[Move], drift_is_explained: bool) -> None:
        time = self.rows.table.time
        if any(term.name == time for term in self.fit.spec.fixed_effects):
            self._delays()
            return
        # Memory would take a smooth season for its own, so that is tried before it.
        self._admit([each for each in dynamics.calendar(self.fit) if each.move.remedy == "season"])
        if drift_is_explained and dynamics.must_difference(self.fit):
            # So would differences a trend or a break, and leave only a far rougher answer.
            self._breaks(breaks)
            self._admit(list(dynamics.calendar(self.fit)))
            self._delays()
            self._settle()
            return
        self._settle()
        if self._delays():
            self._settle()
        self._breaks(breaks)

    def _delays(self) -> bool:
        done: set[Term] = set()
        while "lags" in self.allowed and (move := dynamics.delay(self.fit, done)):
            done.add(move.slot[1])  # type: ignore[index]
            self.take(move)
        return bool(done)

    def _breaks(self, breaks: list[Move]) -> None:
        """Beside a step, a break would take its effect."""
        if not any(self.rows.is_step(v) for v in self.start.variables):
            terms = self.fit.spec.terms
            added = ((move, move.apply(self.fit.spec).terms[len(terms) :]) for move in breaks)
            self._admit([Option(move, new, BREAK_TRIES) for move, new in added if new])

    def _settle(self) -> None:
        """Memory hides in a missing trend, and a trend in missing memory: try each twice."""
        for _ in range(2):
            if not (self.fit.spec.cluster or self.start.autoregression):
                self.take(without=("autoregression", "differences"))
                if move := dynamics.must_difference(self.fit):
                    self.take(move, without=("trend",) if "differences" in self.allowed else ())
                self.take(dynamics.echoes(self.fit))
            if not self._admit(list(dynamics.calendar(self.fit))):
                break

    def _admit(self, options: list[Option]) -> bool:
        options = [option for option in options if option.move.remedy in self.allowed]
        if not options:
            return False
        fit = self.fit
        room = max(
            (fit.df + fit.rank) // ROWS_PER_COEFFICIENT - fit.rank,
            self.declared.rank + 1 - fit.rank,
        )
        moves = []
        for option in Gate(fit, self.targets, len(self.declared.whole)).admitted(options):
            room -= 0 if option.move.cause != "linearity" else _width(option, fit)
            if room < 0 and option.move.cause == "linearity":
                break
            moves.append(option.move)
        return self.take(*moves) or (len(moves) > 1 and self.take(moves[0]))


def _drift_is_explained(searched: Recommendation) -> bool:
    """A trend or a break looks like wandering until it is fitted, and then leaves little memory."""
    fit, timeline = searched.treated, searched.treated.sample.in_sequence
    if not timeline or fit.spec.differences or fit.n < FEWEST_ROWS_TO_TELL:
        return False
    is_dated = any(move.remedy in ("trend", "shift") for move in searched.path.best.moves)
    return is_dated and persistence(fit.y - fit.fitted, timeline) < LITTLE_MEMORY


def _width(option: Option, fit: Fit) -> int:
    return sum(
        each.shape[1] - (term.function in ("poly", "spline"))
        for term, each in zip(option.terms, fit.columns_for(list(option.terms)), strict=True)
    )


def _slips(searched: Recommendation, declared: Fit) -> Move | None:
    """Strays are slips if they are one or two, or few and wild in a predictor as well."""
    move = next((m for m in searched.path.best.moves if m.remedy == "exclude_rows"), None)
    if not move:
        return None
    whole = declared.whole
    strays = np.isin(
        whole.rows, list(set(move.apply(declared.spec).exclude) - set(declared.spec.exclude))
    )
    if strays.sum() <= MOST_SLIPS:
        return move
    wild = np.zeros(int(strays.sum()), bool)
    for variable in filter(whole.is_continuous, declared.spec.variables):
        values, middle = whole.value(variable), whole.percentiles(variable)[50]
        wild |= np.abs(values[strays] - middle) > WILD * MAD_TO_SD * np.median(
            np.abs(values - middle)
        )
    return move if strays.mean() <= MOST_WILD_SHARE and wild.mean() > 0.75 else None
