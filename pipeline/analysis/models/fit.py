"""A fitted model: all that checks, remedies, effects and predictions may ask of one."""

from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import TypeVar, cast

import numpy as np
from scipy import special

from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, bare_term
from pipeline.analysis.design.transforms import Scale
from pipeline.analysis.least_squares import Addition, Solution, solve
from pipeline.analysis.models.absorb import Absorber
from pipeline.analysis.models.ar_errors import Memory
from pipeline.analysis.models.families import FAMILIES, Family
from pipeline.analysis.models.variance import Spread
from pipeline.config.terms import IN_TIME, Term

T = TypeVar("T")


def _of_solution(name: str, kind: type[T]) -> T:
    return cast(T, property(attrgetter(f"solution.{name}")))


@dataclass(frozen=True)
class Fit:
    spec: ModelSpec
    whole: Sample  # the rows offered
    sample: Sample  # those that it did not set aside
    design: Design
    solution: Solution  # of the whitened rows; only `models/` may reach into it
    coefficients: np.ndarray
    fitted: np.ndarray  # on the model's scale, for each row of `sample`
    root_weights: np.ndarray | None = None  # for each row of `solution`
    memory: Memory | None = None
    spread: Spread | None = None
    absorber: Absorber | None = None
    # Another family is seen through its last weighted step, a least-squares fit to this response.
    working: np.ndarray | None = None
    alpha: float = 0  # of a negative binomial
    separated: bool = False  # some estimate had no bound, so Firth's penalty holds them all
    foregone: bool = False  # the predictors tell every yes from every no

    @property
    def family(self) -> Family:
        return FAMILIES[self.spec.family]

    # The whitened rows: filtered and weighted until their errors should be alike and unrelated.
    n = _of_solution("n", int)
    rank = _of_solution("rank", int)
    df = _of_solution("df", int)
    sigma = _of_solution("sigma", float)
    rss = _of_solution("rss", float)
    kept = _of_solution("kept", np.ndarray)
    whitened_x = _of_solution("x", np.ndarray)
    whitened_y = _of_solution("y", np.ndarray)
    errors = _of_solution("residuals", np.ndarray)
    leverage = _of_solution("leverage", np.ndarray)
    freedom = _of_solution("freedom", np.ndarray)
    cooks_distance = _of_solution("cooks_distance", np.ndarray)

    @property
    def exact(self) -> bool:
        """Whether it leaves no errors to test, or to explain."""
        return self.solution.exact or self.foregone

    @property
    def certain(self) -> bool:
        """Whether that leaves no doubt of its estimates. Counts can always fall otherwise."""
        return self.solution.exact and not self.is_discrete

    def score_tests(self, blocks: list[np.ndarray]) -> list[Addition]:
        """What each set of whitened columns would add, without fitting again."""
        return self.solution.adding_each(blocks)

    def score_test(self, columns: np.ndarray) -> Addition:
        return self.score_tests([columns])[0]

    def addition(self, explained: float, df: int) -> Addition:
        return Addition(explained, df, self.solution)

    def basis(self) -> np.ndarray:
        """Orthonormal columns that span the whitened design."""
        return self.solution.basis()

    def beyond_model(self, columns: np.ndarray) -> np.ndarray:
        """What is left of whitened columns, once the model's own have explained what they can."""
        return self.solution.unexplained(columns)

    @property
    def strengths(self) -> np.ndarray:
        """Each coefficient's squared t, up to a factor that they share."""
        return self.coefficients**2 / np.where(self.kept, np.diag(self.solution.inverse), np.inf)

    @property
    def left_out_errors(self) -> np.ndarray:
        """Each tested row's residual in the fit without it; NaN if only it can predict itself."""
        return self.residuals / self.freedom

    def shares_estimates_with(self, other: "Fit") -> bool:
        return self.solution is other.solution

    @property
    def scale(self) -> Scale:
        return Scale.of(self.spec.response) if self.is_linear else self.family.link

    @cached_property
    def y(self) -> np.ndarray:
        """The response on the model's scale."""
        return self.sample.value(self.spec.response) if self.working is None else self.working

    @property
    def actual(self) -> np.ndarray:
        """The response of each tested row, in its own units."""
        return self.tested.value(self.spec.outcome)

    @property
    def is_linear(self) -> bool:
        return self.spec.family == "normal"

    @cached_property
    def is_discrete(self) -> bool:
        """Whether the family's own law gives the spread. If not, that is estimated."""
        return not self.is_linear and bool(
            self.spec.trials or self.sample.is_count(self.spec.response)
        )

    @property
    def trials(self) -> np.ndarray:
        return (
            self.sample.value(self.spec.trials) if self.spec.trials else np.ones(len(self.sample))
        )

    @cached_property
    def standardised(self) -> np.ndarray:
        """Errors that are standard normal if the model is right: quantile residuals, for counts."""
        if not (self.is_discrete and self.family.at_most):
            return self.errors / self.sigma
        counts, mean = np.rint(self.actual * self.trials), self.scale.back(self.expected)
        low, high = (
            self.family.at_most(counts - by, mean, self.trials, self.alpha) for by in (1, 0)
        )
        share = np.empty(len(low))
        share[self.sample.content_order] = np.random.default_rng(0).random(len(low))
        return special.ndtri((low + share * (high - low)).clip(1e-15, 1 - 1e-15))

    @cached_property
    def studentised(self) -> np.ndarray:
        if not self.is_discrete:
            return self.solution.studentised
        return self.standardised / max(1, self.standardised.std()) / np.sqrt(self.freedom)

    def counts_up_to(self, count: float) -> np.ndarray:
        """Each row's chance of so many or fewer."""
        assert self.family.at_most
        mean = self.scale.back(self.expected)
        return self.family.at_most(np.full(len(mean), count), mean, self.trials, self.alpha)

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
        if not self.memory:
            return self.fitted
        expected = self.on_tested(self.y) - self.residuals
        return expected if self.is_linear else expected.clip(self.fitted - 2, self.fitted + 2)

    @cached_property
    def set_aside(self) -> Sample | None:
        """Stray rows that it leaves out. Rows before `since` are not strays."""
        offered = offered_rows(self.spec, self.whole)
        if len(offered) == len(self.sample):
            return None
        return offered.take(~np.isin(offered.rows, self.sample.rows))

    def absorbed_levels(self) -> list[np.ndarray]:
        """For each of `fixed_effects`, the level of each of its codes."""
        assert self.absorber
        own = self.matrix(self.sample) @ self.coefficients + offset_of(self.spec, self.sample)
        return self.absorber.levels(self.fitted - own)

    def matrix(self, sample: Sample) -> np.ndarray:
        return design_matrix(self.spec, self.design, sample)

    def whiten(self, values: np.ndarray) -> np.ndarray:
        """Treat columns over `sample` as the design's own were treated."""
        return whitened(values, self.memory, self.root_weights, self.absorber)

    def columns_for(self, terms: list[Term]) -> list[np.ndarray]:
        """The whitened columns that each of these terms would add."""
        wider = Design(tuple(dict.fromkeys((*self.spec.terms, *terms))), True, self.sample)
        return [self.whiten(wider.block(term, self.sample)) for term in terms]

    @property
    def parameters(self) -> int:
        """Coefficients, the error variance, and whatever else was estimated."""
        of_spread = self.spread.design.width - 1 if self.spread else 0
        of_spread += not self.is_discrete or self.alpha > 0
        return self.n - self.df + len(self.spec.autoregression) + of_spread

    @cached_property
    def log_likelihood(self) -> float:
        """Of the tested rows, in the response's own units."""
        if not self.is_linear:
            return self._family_log_likelihood()
        n, outcome = self.solution.n, self.spec.outcome
        total = -n / 2 * (np.log(2 * np.pi * self.solution.rss / n) + 1)
        if self.root_weights is not None:
            total += np.log(self.root_weights).sum()
        return float(total + self.on_tested(self.scale.log_slope(self.sample.value(outcome))).sum())

    @cached_property
    def deviance(self) -> float:
        law, prior = self.family.law(self.alpha), prior_weights(self.spec, self.sample)
        return float(law.deviance(self.actual, self.scale.back(self.expected), prior))

    def _family_log_likelihood(self) -> float:
        if not self.is_discrete:  # a quasi-likelihood, which compares only within the family
            return -self.n / 2 * float(np.log(self.deviance / self.n))
        law, mean = self.family.law(self.alpha), self.scale.back(self.expected)
        if self.spec.trials:
            law.n = self.trials
        weights = self.sample.value(self.spec.weights) if self.spec.weights else 1.0
        return float(law.loglike(self.actual, mean, weights))


def prior_weights(spec: ModelSpec, sample: Sample) -> np.ndarray:
    given = [sample.value(term) for term in (spec.weights, spec.trials) if term]
    return np.prod([np.ones(len(sample)), *given], axis=0)


def offset_of(spec: ModelSpec, sample: Sample) -> np.ndarray | float:
    return np.log(sample.value(spec.exposure)) if spec.exposure else 0.0


def absorber_for(spec: ModelSpec, sample: Sample, weights: np.ndarray | None) -> Absorber | None:
    if not spec.fixed_effects:
        return None
    factors = [sample.codes(term) for term in spec.fixed_effects]
    if weights is not None:
        return Absorber(factors, weights)
    return sample.remember(("absorber", spec.fixed_effects), lambda: Absorber(factors))


def offered_rows(spec: ModelSpec, sample: Sample) -> Sample:
    """Those from `since` on, for which the model's lags are known."""
    lags = tuple(v for v in spec.variables if v.function in IN_TIME and v not in sample.values)
    if not (sample.timeline and (spec.since or lags)):
        return sample
    usable = [np.isfinite(sample.value(lag)) for lag in lags]
    usable += [sample.timeline.from_date(spec.since)] if spec.since else []
    return sample.remember(
        ("offered", spec.since, lags), lambda: sample.take(np.all(usable, axis=0))
    )


def design_matrix(spec: ModelSpec, design: Design, sample: Sample) -> np.ndarray:
    x = design.matrix(sample)
    if spec.differences and spec.intercept:  # a constant change per period is a trend in levels
        x = x.copy(order="F")
        x[:, 0] = sample.value(bare_term("trend", sample.table))
    return x


def whitened(
    values: np.ndarray,
    memory: Memory | None,
    root_weights: np.ndarray | None,
    absorber: Absorber | None = None,
) -> np.ndarray:
    values = absorber.within(values) if absorber else values
    values = memory.filter(values) if memory else values
    return values if root_weights is None else (values.T * root_weights).T


def solve_whitened(
    x: np.ndarray,
    y: np.ndarray,
    memory: Memory | None,
    root_weights: np.ndarray | None,
    absorber: Absorber | None,
) -> tuple[Solution, np.ndarray]:
    """The solution, and its fitted values on the rows as they were."""
    if not absorber:
        solution = solve(*(whitened(each, memory, root_weights) for each in (x, y)))
        return solution, x @ solution.coefficients
    x, within = absorber.within(x), absorber.within(y)
    solution = solve(*(whitened(each, memory, root_weights) for each in (x, within)))
    solution = replace(solution, absorbed=absorber.count, absorbed_leverage=absorber.leverage)
    return solution, y - within + x @ solution.coefficients
