"""A fitted model: all that checks, remedies, effects and predictions may ask of one."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TypeVar, cast

import numpy as np

from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, bare_term
from pipeline.analysis.design.transforms import Scale
from pipeline.analysis.least_squares import Addition, Solution
from pipeline.analysis.models.ar_errors import Memory
from pipeline.analysis.models.families import FAMILIES, Family
from pipeline.analysis.models.variance import Spread
from pipeline.config.terms import Term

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
    fitted: np.ndarray  # the design times the coefficients, for each row of `sample`
    root_weights: np.ndarray | None  # for each row of `solution`
    memory: Memory | None
    spread: Spread | None

    @property
    def family(self) -> Family:
        return FAMILIES["normal"]

    # The whitened rows: filtered and weighted until their errors should be alike and unrelated.
    n = _of_solution("n", int)
    rank = _of_solution("rank", int)
    df = _of_solution("df", int)
    exact = _of_solution("exact", bool)
    sigma = _of_solution("sigma", float)
    rss = _of_solution("rss", float)
    kept = _of_solution("kept", np.ndarray)
    whitened_x = _of_solution("x", np.ndarray)
    whitened_y = _of_solution("y", np.ndarray)
    errors = _of_solution("residuals", np.ndarray)
    leverage = _of_solution("leverage", np.ndarray)
    freedom = _of_solution("freedom", np.ndarray)
    studentised = _of_solution("studentised", np.ndarray)
    cooks_distance = _of_solution("cooks_distance", np.ndarray)

    def score_tests(self, blocks: list[np.ndarray]) -> list[Addition]:
        """What each set of whitened columns would add, without fitting again."""
        return self.solution.adding_each(blocks)

    def score_test(self, columns: np.ndarray) -> Addition:
        return self.score_tests([columns])[0]

    def addition(self, explained: float, df: int) -> Addition:
        return Addition(explained, df, self.solution)

    def basis(self) -> np.ndarray:
        """Orthonormal columns that span the whitened design."""
        return self.solution.x @ self.solution.root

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
        offered = from_date(self.spec, self.whole)
        if len(offered) == len(self.sample):
            return None
        return offered.take(~np.isin(offered.rows, self.sample.rows))

    def matrix(self, sample: Sample) -> np.ndarray:
        return design_matrix(self.spec, self.design, sample)

    def whiten(self, values: np.ndarray) -> np.ndarray:
        """Treat columns over `sample` as the design's own were treated."""
        return whitened(values, self.memory, self.root_weights)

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


def from_date(spec: ModelSpec, sample: Sample) -> Sample:
    if not (spec.since and sample.timeline):
        return sample
    later = sample.timeline.from_date(spec.since)
    return sample.remember(("since", spec.since), lambda: sample.take(later))


def design_matrix(spec: ModelSpec, design: Design, sample: Sample) -> np.ndarray:
    x = design.matrix(sample)
    if spec.differences and spec.intercept:  # a constant change per period is a trend in levels
        x[:, 0] = sample.value(bare_term("trend", sample.table))
    return x


def whitened(
    values: np.ndarray, memory: Memory | None, root_weights: np.ndarray | None
) -> np.ndarray:
    values = memory.filter(values) if memory else values
    return values if root_weights is None else (values.T * root_weights).T
