"""Terms to columns of numbers, in a way that can be replayed on new rows."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.least_squares import chunks
from pipeline.config.terms import Term
from pipeline.errors import DataError

INTERCEPT = "(intercept)"
MAX_COLUMNS = 1_000
MAX_CELLS = 400_000_000
MAX_CACHED_CELLS = 200_000
# One column: for each factor of its term, which of the factor's own columns it takes.
Choice = tuple[tuple[Term, int], ...]


@dataclass(frozen=True)
class Design:
    terms: tuple[Term, ...]
    intercept: bool
    basis: Sample  # the rows that give it its levels, means and knots

    @cached_property
    def _choices(self) -> dict[Term, list[tuple[Term, list[int]]]]:
        """For each factor of each term, its columns: levels of a category, or powers."""
        known: set[frozenset[Term]] = {frozenset(factors(term)) for term in self.terms}
        has_constant, found = self.intercept, {}
        for term in self.terms:
            chosen = []
            for factor in factors(term):
                if factor in self.basis.levels:
                    # As in R: the reference level is left out only if another term covers it.
                    rest = frozenset(factors(term)) - {factor}
                    covered = rest in known if rest else has_constant
                    has_constant |= not rest
                    chosen.append((factor, self.basis.present(factor)[int(covered) :].tolist()))
                else:
                    chosen.append((factor, list(range(_width(factor, self.basis)))))
            found[term] = chosen
        return found

    @cached_property
    def slices(self) -> dict[Term, slice]:
        widths = [math.prod(len(own) for _, own in self._choices[term]) for term in self.terms]
        ends = list(itertools.accumulate(widths, initial=int(self.intercept)))
        return {term: slice(ends[i], ends[i + 1]) for i, term in enumerate(self.terms)}

    @property
    def width(self) -> int:
        return self.slices[self.terms[-1]].stop if self.terms else int(self.intercept)

    @cached_property
    def columns(self) -> list[Choice]:
        found: list[Choice] = [()] if self.intercept else []
        for term in self.terms:
            options = ([(factor, i) for i in own] for factor, own in self._choices[term])
            found += itertools.product(*options)
        return found

    @cached_property
    def names(self) -> list[str]:
        named = (":".join(self._name(*each) for each in choice) for choice in self.columns)
        return [name or INTERCEPT for name in named]

    def _name(self, factor: Term, which: int) -> str:
        if factor in self.basis.levels:
            return f"{factor.text}[{self.basis.levels[factor][which]}]"
        if factor.function == "poly":
            return factor.parts[0].text + (f"^{which + 1}" if which else "")
        return f"{factor.text}[{which + 1}]" if factor.function == "spline" else factor.text

    def refuse_if_huge(self) -> None:
        if self.width > MAX_COLUMNS or self.width * len(self.basis) > MAX_CELLS:
            widest = max(self.terms, key=lambda t: self.slices[t].stop - self.slices[t].start)
            raise DataError(
                f"the model needs {self.width:,} coefficients on {len(self.basis):,} "
                "rows, past the "
                f"limit of {MAX_COLUMNS:,} coefficients or {MAX_CELLS:,} cells; the widest term is "
                f"`{widest.text}`: if it names rows, move it from `predictors` to `id`"
            )

    def matrix(self, sample: Sample) -> np.ndarray:
        """A row that cannot be encoded, such as an unseen category, holds NaN.

        Models with the same terms share one matrix while any of them holds it, so it is read-only.
        """
        held: WeakValueDictionary[object, np.ndarray] = WeakValueDictionary()
        held = sample.remember("matrices", lambda: held) if sample is self.basis else held
        if (x := held.get((self.terms, self.intercept))) is None:
            x = held[self.terms, self.intercept] = np.empty((len(sample), self.width), order="F")
            x[:, : int(self.intercept)] = 1
            for term, columns in self.slices.items():
                x[:, columns] = self.block(term, sample)
            x.flags.writeable = False
        return x

    def block(self, term: Term, sample: Sample) -> np.ndarray:
        block, *rest = (self._encode(factor, own, sample) for factor, own in self._choices[term])
        for other in rest:
            block = (block[:, :, None] * other[:, None, :]).reshape(len(sample), -1)
        return block

    def _encode(self, factor: Term, own: list[int], sample: Sample) -> np.ndarray:
        if sample is self.basis and len(sample) * len(own) <= MAX_CACHED_CELLS:
            key = ("columns", factor, len(own))
            return sample.remember(key, lambda: self._compute(factor, own, sample))
        return self._compute(factor, own, sample)

    def _compute(self, factor: Term, own: list[int], sample: Sample) -> np.ndarray:
        if factor in self.basis.levels:
            codes = sample.values[factor]
            block = indicators(codes, np.array(own))
            block[~np.isin(codes, self.basis.present(factor))] = np.nan
            return block
        if factor.function == "poly":
            values = sample.value(factor.parts[0], self.basis)
            return np.array([values ** (power + 1) for power in own]).T
        if factor.function == "spline":
            values = sample.value(factor.parts[0], self.basis)
            return natural_spline(values, knots(factor, self.basis))
        return sample.value(factor, self.basis)[:, None]


def factors(term: Term) -> tuple[Term, ...]:
    return term.parts if term.function == "product" else (term,)


def indicators(codes: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return (levels[:, None] == codes).astype(float).T


def _width(factor: Term, basis: Sample) -> int:
    if factor.function == "spline":
        return max(1, len(knots(factor, basis)) - 1)
    return int(factor.number or 1) if factor.function == "poly" else 1


def knots(spline: Term, basis: Sample) -> np.ndarray:
    return basis.remember(("knots", spline), lambda: _place_knots(spline, basis))


def _place_knots(spline: Term, basis: Sample) -> np.ndarray:
    """Halfway between quantiles, which follow the rows, and even spacing, which reaches tails."""
    size, percentiles = int(spline.number or 0), basis.percentiles(spline.parts[0])
    shares = np.arange(size + 1) / size
    quantiles = np.interp(1 + 98 * shares, np.arange(101), percentiles)
    knots = (quantiles + percentiles[1] + shares * (percentiles[99] - percentiles[1])) / 2
    return knots if knots[0] < knots[-1] else knots[:1]


def natural_spline(values: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A smooth curve that runs straight beyond its knots. The first column is `values` itself."""
    if len(knots) < 3:
        return values[:, None]
    span, columns = knots[-1] - knots[0], np.empty((len(knots) - 1, len(values)))
    columns[0] = values
    for rows in chunks(len(values)):
        cubes = values[rows] / span - knots[:, None] / span
        np.maximum(cubes, 0, out=cubes)
        cubes *= cubes * cubes
        bends = (cubes[:-1] - cubes[-1]) * (span / (knots[-1] - knots[:-1]))[:, None]
        columns[1:, rows] = (bends[:-1] - bends[-1]) * span
    return columns.T
