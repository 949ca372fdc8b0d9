"""Rows as plain arrays, one per variable: what every fit is made on."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pipeline.analysis.design.timeline import Timeline
from pipeline.analysis.least_squares import chunks
from pipeline.config.schema import Config
from pipeline.config.terms import IN_TIME, Term, column
from pipeline.data.table import Table

T = TypeVar("T")
ROW_BY_ROW = {"log": np.log, "log1p": np.log1p, "sqrt": np.sqrt}


@dataclass(frozen=True)
class Sample:
    table: Table
    config: Config
    rows: np.ndarray  # numbers in the source; negative for rows under `predict`
    values: dict[Term, np.ndarray]  # floats; for a category, positions in `levels`; NaN if missing
    levels: dict[Term, tuple[str, ...]]
    timeline: Timeline | None
    # Where a predictor's cell was blank and has been filled, and how far off a filled cell may be.
    filled: dict[Term, np.ndarray] = field(default_factory=dict)
    fill_error: dict[Term, float] = field(default_factory=dict)
    pool: "Sample | None" = None  # every row, if these are only some: lags come from there
    _remembered: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A search fits many models on the same rows, so what they share is computed once."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return self._remembered[key]

    def take(self, index: np.ndarray) -> "Sample":
        if index.dtype == bool and index.all():
            return self
        return replace(
            self,
            rows=self.rows[index],
            values={term: values[index] for term, values in self.values.items()},
            timeline=self.timeline and self.timeline.take(index),
            filled={term: mask[index] for term, mask in self.filled.items()},
            pool=self.pool or self,
        )

    def setting(self, changes: dict[Term, Any]) -> "Sample":
        """The same rows with some variables changed, each to one value or to one per row."""
        arrays = {term: np.broadcast_to(value, len(self)) for term, value in changes.items()}
        return replace(self, values={**self.values, **arrays}, pool=self.pool or self)

    def value(self, term: Term, basis: "Sample | None" = None) -> np.ndarray:
        """One number per row. What a term learns, such as a mean, it learns from `basis`."""
        if term in self.values:
            return self.values[term]
        if term.function == "after":
            assert self.timeline
            timeline = self.timeline
            return self.remember(term, lambda: timeline.from_date(term.name).astype(float))
        if term.function in IN_TIME:
            return self.remember(term, lambda: self._across_time(term))
        if term.function == "product":
            return np.prod([self.value(part, basis) for part in term.parts], axis=0)
        inner = self.value(term.parts[0], basis)
        if term.function == "center":
            return inner - np.nanmean((basis or self).value(term.parts[0]))
        with np.errstate(all="ignore"):
            if term.function == "power":
                return np.where(inner >= 0, inner**term.number, np.nan)
            result = ROW_BY_ROW[term.function](inner)
        return np.where(np.isfinite(result), result, np.nan)

    def _across_time(self, term: Term) -> np.ndarray:
        if pool := self.pool:
            places = pool.remember("places", lambda: pd.Index(pool.rows))
            return pool.value(term)[self.remember("in_pool", lambda: places.get_indexer(self.rows))]
        assert self.timeline
        timeline, now = self.timeline, self.value(term.parts[0])
        if term.function == "carry":
            return timeline.fading_mean(now, term.number or 0)
        lag = int(term.number or 1)
        before = timeline.lagged(now, lag, np.nan)
        # What is only asked about must never become the past of an observed row.
        before[(self.rows > 0) & (self.rows[timeline.previous(lag)] < 0)] = np.nan
        if term.function == "pct_change":
            return 100 * (now / np.where(before == 0, np.nan, before) - 1)
        return before if term.function == "lag" else now - before

    def codes(self, term: Term) -> np.ndarray:
        """A number from 0 for each row's value, in order of first appearance."""
        return self.remember(("codes", term), lambda: pd.factorize(self.value(term))[0])

    def distinct(self, term: Term) -> int:
        """How many values a variable takes, judged on at most about 5,000 spread-out rows."""

        def count() -> int:
            values = self.value(term)
            found = len(np.unique(values[:: max(1, len(self) // 5000)]))
            return found if found > 2 else len(pd.unique(values))  # two values are a special kind

        return self.remember(("distinct", term), count)

    def is_count(self, term: Term) -> bool:
        def judge() -> bool:
            values = self.value(term)
            # Past 2**53 every float is whole, whatever it measures.
            return bool(
                0 <= values.min() <= values.max() < 2**53 and (values == np.rint(values)).all()
            )

        return self.remember(("is_count", term), judge)

    def is_continuous(self, term: Term) -> bool:
        return term not in self.levels and self.distinct(term) > 2

    def percentiles(self, term: Term) -> np.ndarray:
        """All 101 of them, from the least value to the greatest."""

        def find() -> np.ndarray:
            ordered = np.sort(self.value(term))
            at = np.linspace(0, len(ordered) - 1, 101)
            below, above = ordered[at.astype(int)], ordered[np.ceil(at).astype(int)]
            return below + at % 1 * (above - below)

        return self.remember(("percentiles", term), find)

    def typical(self, term: Term) -> tuple[float, float]:
        """The 10th and 90th percentile, or the whole range where those are equal."""
        least, low, high, most = self.percentiles(term)[[0, 10, 90, 100]].tolist()
        return (low, high) if low < high else (least, most)

    def counts(self, category: Term) -> np.ndarray:
        """The rows at each level."""

        def count() -> np.ndarray:
            codes = self.values[category]
            return np.bincount(codes[~np.isnan(codes)].astype(np.intp))

        return self.remember(("counts", category), count)

    def present(self, category: Term) -> np.ndarray:
        """The positions of the levels that occur here, the reference first."""
        return np.flatnonzero(self.counts(category))

    def two_values(self, term: Term) -> tuple[float, float] | None:
        """Of a variable that has just two: the reference or the lower, then the other."""
        if self.distinct(term) != 2:
            return None
        return float(np.nanmin(self.value(term))), float(np.nanmax(self.value(term)))

    @property
    def has_filled(self) -> bool:
        return any(blank.any() for blank in self.filled.values())

    @property
    def entity(self) -> Term | None:
        """The column that names who is followed over time, or which rows belong together."""
        return column(self.table.series) if self.table.series else None

    def is_step(self, term: Term) -> bool:
        """Whether it switches on at a date and stays on, in each entity that has it at all."""

        def judge() -> bool:
            if not (self.timeline and (ends := self.two_values(term))):
                return False
            on, periods = self.value(term) == ends[1], self.timeline.periods.astype(float)
            owners = pd.Series(self.timeline.series)
            starts = pd.Series(np.where(on, periods, np.inf)).groupby(owners).transform("min")
            return bool((on == (periods >= starts)).all() and np.isfinite(starts[~on]).any())

        return self.remember(("is_step", term), judge)

    def breaks_among(self, terms: Iterable[Term]) -> list[Term]:
        """The `after` terms, the earliest first."""
        dates = (term for term in terms if term.function == "after")
        return sorted(dates, key=lambda date: -self.value(date).sum())

    @property
    def in_sequence(self) -> Timeline | None:
        """The timeline, if each row has one row before it."""
        return self.timeline if self.timeline and self.timeline.sequential else None

    @cached_property
    def content_order(self) -> np.ndarray:
        """An order of the rows that depends neither on their order in the file nor on units."""
        return np.argsort(self.blend(self.values))

    def blend(self, variables: Iterable[Term]) -> np.ndarray:
        """One number per row, which two rows share only if they agree on all these variables."""
        key = np.zeros(len(self))
        for index, values in enumerate(map(self.value, variables)):
            low, high = np.fmin.reduce(values), np.fmax.reduce(values)
            if high > low:  # no two weights are in a whole ratio, so sums do not coincide
                weight = (2 + np.sin(index + 1)) / (high - low)
                for rows in chunks(len(key)):
                    key[rows] += (np.fmax(values[rows], low) - low) * weight
        return key

    def ties(self, variables: tuple[Term, ...]) -> tuple[float, int]:
        """The pairs of rows that agree on these variables, and how many repeat an earlier one."""

        def count() -> tuple[float, int]:
            counts = np.unique(self.blend(variables), return_counts=True)[1]
            return float(counts @ (counts - 1.0)) / 2, len(self) - len(counts)

        return self.remember(("ties", variables), count)

    def ids(self, positions: np.ndarray | list[int]) -> list[str]:
        return [str(name) for name in self.table.ids.loc[self.rows[positions]]]
