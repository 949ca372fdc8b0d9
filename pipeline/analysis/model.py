"""Fit a model: filter and weight the rows until ordinary least squares is right for them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pipeline.analysis import robust
from pipeline.analysis.design import Design
from pipeline.analysis.least_squares import Solution, solve
from pipeline.analysis.memory import Memory
from pipeline.analysis.sample import Sample
from pipeline.analysis.scale import Scale
from pipeline.analysis.spec import ModelSpec, bare_term
from pipeline.analysis.spread import Spread, learn_spread
from pipeline.config.terms import Term
from pipeline.errors import DataError

MAX_ROUNDS = 8
SETTLED = 0.2  # standard errors: a round that moves the coefficients less than this is the last


@dataclass(frozen=True)
class Fit:
    spec: ModelSpec
    whole: Sample  # the rows offered
    sample: Sample  # those that it did not set aside
    design: Design
    solution: Solution  # of the whitened rows, whose errors should be alike and unrelated
    coefficients: np.ndarray
    fitted: np.ndarray  # the design times the coefficients, for each row of `sample`
    root_weights: np.ndarray | None  # for each row of `solution`
    memory: Memory | None
    spread: Spread | None

    @property
    def scale(self) -> Scale:
        return Scale(self.spec.response)

    @cached_property
    def y(self) -> np.ndarray:
        return self.sample.value(self.spec.response)

    @cached_property
    def tested(self) -> Sample:
        """The rows of `solution`."""
        return self.sample.take(self.memory.used) if self.memory else self.sample

    def on_tested(self, values: np.ndarray) -> np.ndarray:
        return values[self.memory.used] if self.memory else values

    @cached_property
    def residuals(self) -> np.ndarray:
        """What the predictors and the past leave unexplained, for each tested row."""
        errors = self.y - self.fitted
        return self.memory.filter(errors) if self.memory else errors

    @cached_property
    def expected(self) -> np.ndarray:
        """The model's value for each tested row, given the rows before it."""
        return self.on_tested(self.y) - self.residuals if self.memory else self.fitted

    @cached_property
    def set_aside(self) -> Sample | None:
        """Stray rows that it leaves out. Rows before `since` are not strays."""
        offered = _from_date(self.spec, self.whole)
        if len(offered) == len(self.sample):
            return None
        return offered.take(~np.isin(offered.rows, self.sample.rows))

    def matrix(self, sample: Sample) -> np.ndarray:
        return _matrix(self.spec, self.design, sample)

    def whiten(self, values: np.ndarray) -> np.ndarray:
        """Treat columns over `sample` as the design's own were treated."""
        return _whiten(values, self.memory, self.root_weights)

    def columns_for(self, terms: list[Term]) -> list[np.ndarray]:
        """The whitened columns that each of these terms would add."""
        wider = Design(tuple(dict.fromkeys((*self.spec.terms, *terms))), True, self.sample)
        return [self.whiten(wider.block(term, self.sample)) for term in terms]

    @property
    def parameters(self) -> int:
        """Coefficients, the error variance, and whatever else was estimated."""
        of_spread = self.spread.design.width - 1 if self.spread else 0
        return self.solution.rank + 1 + len(self.spec.autoregression) + of_spread

    @cached_property
    def log_likelihood(self) -> float:
        """Of the tested rows, with normal errors, in the response's own units."""
        n, outcome = self.solution.n, self.spec.outcome
        total = -n / 2 * (np.log(2 * np.pi * self.solution.rss / n) + 1)
        if self.root_weights is not None:
            total += np.log(self.root_weights).sum()
        return float(total + self.on_tested(self.scale.log_slope(self.sample.value(outcome))).sum())


def fit_model(spec: ModelSpec, whole: Sample) -> Fit:
    sample = _from_date(spec, whole)
    if spec.exclude:
        offered, key = sample, ("without", spec.exclude)
        sample = offered.remember(key, lambda: offered.take(~np.isin(offered.rows, spec.exclude)))
    fit = _fit(spec, whole, sample)
    if not spec.robust_fit or fit.solution.exact or fit.solution.df < 2:
        return fit
    # Checks and standard errors describe the rows that keep some weight.
    strays = fit.tested.rows[np.abs(robust.bisquare(fit.solution)[1]) >= robust.TUNING]
    fit = _fit(spec, whole, sample.take(~np.isin(sample.rows, strays)))
    if fit.solution.exact:
        return fit
    coefficients = robust.bisquare(fit.solution)[0]
    return replace(fit, coefficients=coefficients, fitted=fit.matrix(fit.sample) @ coefficients)


def _from_date(spec: ModelSpec, sample: Sample) -> Sample:
    if not (spec.since and sample.timeline):
        return sample
    later = sample.timeline.from_date(spec.since)
    return sample.remember(("since", spec.since), lambda: sample.take(later))


def _fit(spec: ModelSpec, whole: Sample, sample: Sample) -> Fit:
    memory = None
    if sample.timeline and (spec.differences or spec.autoregression):
        memory = Memory(sample.timeline, spec.differences)
    tested = sample.take(memory.used) if memory and len(sample) else sample
    if not len(tested):
        raise DataError("no row is left to fit; check `since`, `exclude` and `differences`")
    design = Design(spec.terms, spec.intercept, sample)
    design.refuse_if_huge()
    x, y = _matrix(spec, design, sample), sample.value(spec.response)
    given = np.sqrt(tested.value(spec.weights)) if spec.weights else None
    root_weights, spread = given, None
    solution = solve(_whiten(x, memory, given), _whiten(y, memory, given))
    for _ in range(MAX_ROUNDS if spec.autoregression or spec.variance else 0):
        if solution.exact:
            break
        fitted = x @ solution.coefficients
        errors = y - fitted
        root_weights = np.ones(len(tested)) if given is None else given
        if memory and spec.autoregression:
            evened = root_weights * (np.exp(-spread.log_variance / 2) if spread else 1)
            memory = memory.learn(errors, spec.autoregression, evened)
            root_weights = root_weights / np.sqrt(memory.start_variance())
        if spec.variance:
            news = _whiten(errors, memory, root_weights)
            if solution.n < 30 * solution.rank:  # a fit flatters the rows that it leans on
                news = news / np.sqrt(np.maximum(1 - solution.leverage, 0.1))
            spread = learn_spread(
                spec.variance, tested, fitted[memory.used] if memory else fitted, news
            )
            root_weights = root_weights * np.exp(-spread.log_variance / 2)
        before = solution.coefficients
        del solution  # frees a copy of the design before the next is made
        solution = solve(_whiten(x, memory, root_weights), _whiten(y, memory, root_weights))
        moved = np.linalg.norm(solution.x @ (solution.coefficients - before))
        if moved < SETTLED * solution.sigma * np.sqrt(solution.rank):
            break
    coefficients = solution.coefficients
    return Fit(
        spec, whole, sample, design, solution, coefficients, x @ coefficients,
        root_weights, memory, spread,
    )  # fmt: skip


def _matrix(spec: ModelSpec, design: Design, sample: Sample) -> np.ndarray:
    x = design.matrix(sample)
    if spec.differences and spec.intercept:  # a constant change per period is a trend in levels
        x[:, 0] = sample.value(bare_term("trend", sample.table))
    return x


def _whiten(
    values: np.ndarray, memory: Memory | None, root_weights: np.ndarray | None
) -> np.ndarray:
    values = memory.filter(values) if memory else values
    return values if root_weights is None else (values.T * root_weights).T
