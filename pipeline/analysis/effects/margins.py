"""The mean change in the response when one variable is set to one value rather than another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.analysis.design.spec import variables_of
from pipeline.analysis.models.covariance import Inference
from pipeline.config.terms import Term

Value = float | np.ndarray  # one for all rows, or one for each
SMALL = 1e-5


@dataclass(frozen=True)
class Change:
    estimate: float  # in the response's own units
    se: float
    on_scale: float  # on the model's scale, such as the logarithm
    se_on_scale: float
    from_spread: float = 0  # the part of `estimate` that a change in the spread makes


class Contrast:
    """Every other variable keeps each row's own value, unless `fixed` sets it."""

    def __init__(self, inference: Inference, variable: Term, fixed: dict[Term, float]) -> None:
        fit = inference.fit
        self._inference, self._variable, self._fixed = inference, variable, fixed
        changed = {variable, *fixed}
        self._terms = [term for term in fit.spec.terms if changed & set(variables_of(term))]
        self._columns = np.r_[tuple(fit.design.slices[term] for term in self._terms)]
        # Where no other variable has a say, one row stands for all.
        alike = all(set(variables_of(term)) <= changed for term in self._terms)
        self._for_constants = fit.sample.take(np.zeros(1, int)) if alike else fit.sample
        self._actual = None
        if not fit.scale.is_plain:
            self._actual = np.hstack([fit.design.block(term, fit.sample) for term in self._terms])
            self._without = fit.y - self._actual @ fit.coefficients[self._columns]

    def _design(self, value: Value) -> np.ndarray:
        fit = self._inference.fit
        rows = fit.sample if np.ndim(value) else self._for_constants
        rows = rows.setting({self._variable: value, **self._fixed})
        return np.hstack([fit.design.block(term, rows) for term in self._terms])

    def between(self, low: Value, high: Value, per: Value = 1.0) -> Change:
        fit = self._inference.fit
        coefficients, lower, upper = (
            fit.coefficients[self._columns],
            *map(self._design, (low, high)),
        )
        gradient = ((upper - lower).T / per).mean(axis=1)
        on_scale, se_on_scale = float(gradient @ coefficients), self._se(gradient)
        if self._actual is None:
            return Change(on_scale, se_on_scale, on_scale, se_on_scale)
        # Each row keeps its own error, which makes this a mean and not a median.
        ends = [self._without + design @ coefficients for design in (lower, upper)]
        changes = (fit.scale.back(ends[1]) - fit.scale.back(ends[0])) / per
        below, above = (fit.scale.back_slope(end) / per / len(changes) for end in ends)
        gradient = _total(above, upper) - _total(below, lower) - (above - below) @ self._actual
        se, from_spread = self._se(gradient), 0.0
        if self._moves_spread:
            (least, by_least), (most, by_most) = map(self._respread, (low, high), ends, (per, per))
            from_spread, changes = float((most - least - changes).mean()), most - least
            se = float(np.hypot(se, np.linalg.norm(by_most - by_least)))
        se = float(np.hypot(se, changes.std() / np.sqrt(len(changes))))
        return Change(float(changes.mean()), se, on_scale, se_on_scale, from_spread)

    @property
    def _moves_spread(self) -> bool:
        used = (v for term in self._inference.fit.spec.variance for v in variables_of(term))
        follows = any(v == self._variable or v.function == "fitted" for v in used)
        return follows and self._inference.fit.spread is not None

    @cached_property
    def _own_spread(self) -> tuple[np.ndarray, np.ndarray]:
        fit = self._inference.fit
        assert fit.spread
        columns = fit.spread.columns(fit.sample, fit.fitted)
        return columns, fit.spread.of_columns(columns)

    def _respread(self, value: Value, end: np.ndarray, per: Value) -> tuple[np.ndarray, np.ndarray]:
        """Each row with its error stretched to the spread there, and how unsure their mean is.

        Once a logarithm is undone, a wider spread raises the mean.
        """
        fit = self._inference.fit
        assert fit.spread
        (own_columns, own), errors = self._own_spread, fit.y - fit.fitted
        columns = fit.spread.columns(fit.sample.setting({self._variable: value}), end - errors)
        stretched = errors * fit.spread.of_columns(columns) / own
        end = end - errors + stretched
        pull = fit.scale.back_slope(end) * stretched / per / (2 * len(end))
        return fit.scale.back(end) / per, pull @ (columns - own_columns) @ fit.spread.root

    def slope(self, at: np.ndarray) -> Change:
        """The change per unit, at each row's own value."""
        low, high = self._inference.fit.sample.typical(self._variable)
        nudge = SMALL * np.where(at == 0, high - low, np.minimum(np.abs(at), high - low))
        rooted = any(p.function in ("sqrt", "power") for t in self._terms for p in t.walk())
        if rooted:  # a root is infinitely steep at zero, so a zero gets a real step
            nudge = np.where(at == 0, (high - low) / 10, nudge)
        nudge = np.maximum(nudge, 1e-9 * (high - low) * (at != 0))
        return self.between(at, at + nudge, (at + nudge) - at)

    def _se(self, gradient: np.ndarray) -> float:
        whole = np.zeros(len(self._inference.fit.coefficients))
        whole[self._columns] = gradient
        return float(np.sqrt(self._inference.variance(whole)))


def _total(weights: np.ndarray, design: np.ndarray) -> np.ndarray:
    return weights @ design if len(design) > 1 else weights.sum() * design[0]
