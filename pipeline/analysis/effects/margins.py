"""The mean response over the rows when some variables are set, and differences between such means.

Every effect is one of these, so a new kind of model needs no new code for its effects.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import lagged_from, variables_of
from pipeline.analysis.models.covariance import Estimate, Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.plotting import spread_out
from pipeline.config.terms import Term
from pipeline.results import Interval

Value = float | np.ndarray  # one for all rows, or one for each
Setting = dict[Term, Value]
MOST_ROWS = 100_000
NUDGE = 1e-5
NEVER_SETTLES = 0.98  # the share of the response that its own lags carry on


@dataclass(frozen=True)
class Figure:
    """A function of the coefficients, with what the delta method needs."""

    value: float
    gradient: np.ndarray
    sampling: float = 0  # the variance from having averaged over these rows and not others

    def times(self, factor: float) -> "Figure":
        return Figure(self.value * factor, self.gradient * factor, self.sampling * factor**2)

    def less(self, other: "Figure") -> "Figure":
        return Figure(self.value - other.value, self.gradient - other.gradient)


@dataclass(frozen=True)
class Contrast:
    change: Figure
    low: Figure  # the mean response at each of the two settings
    high: Figure

    def log_ratio(self, is_slope: bool) -> Figure:
        """For a slope, the change as a share of the mean."""
        change, low, high = self.change, self.low, self.high
        if is_slope:
            share = change.value / low.value
            return Figure(share, (change.gradient - share * low.gradient) / low.value)
        return Figure(
            np.log(high.value / low.value), high.gradient / high.value - low.gradient / low.value
        )


def pasts_of(variable: Term, fit: Fit) -> list[Term]:
    """The model's lags of a variable, through which its effect goes on arriving."""
    return [each for each, past in fit.spec.pasts.items() if variables_of(past) == (variable,)]


def held(variable: Term, value: Value, rows: Sample, fit: Fit) -> Setting:
    """The variable at this value, now and in every earlier period."""
    pasts = {each: fit.spec.pasts[each] for each in pasts_of(variable, fit)}
    if not pasts:
        return {variable: value}
    now = rows.setting({variable: value})
    own = slice(None) if np.ndim(value) else 0
    return {variable: value} | {
        each: now.value(past, fit.design.basis)[own] for each, past in pasts.items()
    }


def nudged(variable: Term, rows: Sample, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """A little below and above each row's own value."""
    at, (low, high) = rows.value(variable), fit.sample.typical(variable)
    reach = np.maximum(NUDGE * np.minimum(np.abs(at), high - low), 1e-12 * np.abs(at))
    parts = (part for term in fit.spec.terms_with.get(variable, ()) for part in term.walk())
    # A root is infinitely steep at zero, so there a zero gets a real step.
    at_zero = (high - low) * (0.1 if any(p.function in ("sqrt", "power") for p in parts) else NUDGE)
    if not fit.spec.functions & {"log", "sqrt", "power"}:
        reach = np.maximum(reach, NUDGE * (high - low))
    return at - reach * (at != 0), at + np.where(at == 0, at_zero, reach)


class Margins:
    """Variables that are not set keep each row's own value, as do absorbed levels and exposure."""

    def __init__(self, inference: Inference, among: np.ndarray | None = None) -> None:
        self.inference, self.fit = inference, inference.fit
        fit, self._chosen = self.fit, among
        self._index = np.arange(len(fit.sample)) if among is None else np.flatnonzero(among)
        self._index = self._index[spread_out(len(self._index), MOST_ROWS)]
        self.rows = (
            fit.sample if len(self._index) == len(fit.sample) else fit.sample.take(self._index)
        )
        # Under a transform each row keeps its own error, which makes these means and not medians.
        self._base = (fit.y if fit.is_linear else fit.fitted)[self._index]
        lags = [t for t in fit.spec.terms if lagged_from(t) == fit.spec.response and fit.is_linear]
        self._own_lags = [fit.design.slices[term].start for term in lags]
        carried = fit.coefficients[self._own_lags].sum()
        self.multiplier = 1 / (1 - carried) if carried < NEVER_SETTLES else 1.0

    @cached_property
    def _x(self) -> np.ndarray:
        return self.fit.matrix(self.rows)

    @cached_property
    def _pulls(self) -> np.ndarray:
        """How each row's own fitted value follows the coefficients, its absorbed level refitted."""
        fit = self.fit
        return fit.absorber.within(fit.matrix(fit.sample))[self._index] if fit.absorber else self._x

    @cached_property
    def _means(self) -> np.ndarray:
        return self._x.mean(axis=0)

    @cached_property
    def exposure(self) -> float:
        size = self.fit.spec.exposure
        return float(self.rows.value(size).mean()) if size else 1.0

    def estimate(self, figure: Figure) -> Estimate:
        return self.inference.estimate(figure.value, figure.gradient, figure.sampling)

    def level(self, mean: Figure) -> Interval:
        """A mean response or rate, with a range that stays possible for a chance or a count."""
        mean = mean.times(1 / self.exposure)
        found = self.estimate(mean)
        if self.fit.is_linear or not mean.value > 0:
            return found.interval
        link, scale = self.fit.family.law(1).link(mean.value), self.fit.scale
        ends = replace(found, value=link, se=found.se / scale.back_slope(link)).interval
        low, high = (
            None if end is None else float(scale.back(np.array(end)))
            for end in (ends.low, ends.high)
        )
        return Interval(float(mean.value), low, high)

    def compare(
        self, low: Setting, high: Setting, per: Value = 1.0, in_all: bool = True
    ) -> Contrast:
        """Unless `in_all` is off, the change includes what the response's own lags carry on."""
        fit, changed = self.fit, {*low, *high}
        involved = {term for each in changed for term in fit.spec.terms_with.get(each, ())}
        terms = sorted(involved, key=lambda term: fit.design.slices[term].start)
        columns = np.r_[tuple(fit.design.slices[term] for term in terms)]
        multiplier = self.multiplier if in_all and not changed & set(self._lags) else 1.0
        weights = fit.coefficients[columns] * multiplier
        blocks = [self._block(terms, setting) for setting in (low, high)]
        change, ends = np.zeros(fit.design.width), []
        if fit.scale.is_plain:
            steps = (blocks[1] - blocks[0]).T / per
            changes, change[columns] = weights @ steps, steps.mean(axis=1) * multiplier
            for block in blocks:
                gradient = self._means.copy()
                moved = block.mean(axis=0) - gradient[columns]
                gradient[columns] += moved * multiplier
                ends.append(Figure(self._base.mean() + moved @ weights, gradient))
        else:
            own, changes = self._x[:, columns], np.zeros(len(self.rows))
            for sign, block in zip((-1, 1), blocks, strict=True):
                link = self._base - own @ weights + block @ weights
                values, slopes = fit.scale.back(link), fit.scale.back_slope(link) / len(link)
                both = np.array([slopes, sign * slopes / per])
                gradients = both @ self._pulls
                sums = both @ block if len(block) > 1 else both.sum(axis=1)[:, None] * block
                gradients[:, columns] += (sums - both @ own) * multiplier
                ends.append(Figure(values.mean(), gradients[0]))
                changes, change = changes + sign * values / per, change + gradients[1]
        if multiplier != 1:
            change[self._own_lags] += changes.mean() * multiplier
        return Contrast(Figure(changes.mean(), change, self._sampling(changes)), *ends)

    @property
    def _lags(self) -> list[Term]:
        return [v for v, past in self.fit.spec.pasts.items() if past == self.fit.spec.response]

    def _block(self, terms: list[Term], setting: Setting) -> np.ndarray:
        # Where no other variable has a say, one row stands for all.
        alike = all(
            v in setting and not np.ndim(setting[v]) for t in terms for v in variables_of(t)
        )
        rows = (self._first if alike else self.rows).setting(setting)
        return np.hstack([self.fit.design.block(term, rows) for term in terms])

    @cached_property
    def _first(self) -> Sample:
        return self.rows.take(np.zeros(1, int))

    def _sampling(self, changes: np.ndarray) -> float:
        """R's marginaleffects takes the rows as given, and so do classical errors here."""
        textbook = self.inference.kind == "classical" and not (
            self.fit.is_linear and not self.fit.scale.is_plain
        )
        if textbook or len(changes) == 1 or self._chosen is not None:
            return 0.0
        centred = changes - changes.mean()
        if self.fit.spec.cluster:
            centred = np.bincount(self.rows.codes(self.fit.spec.cluster), centred)
        return float(centred @ centred) / len(changes) ** 2
