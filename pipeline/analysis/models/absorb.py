"""Fixed effects: take each level's mean out of the columns, with no dummy for any of them."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve, lapack

from pipeline.errors import DataError

MOST_OTHER_LEVELS = 5_000  # of all factors but the largest, which has no limit
ERASED = 1e-9  # of a column's spread: what is left of it is rounding


class Absorber:
    """The largest factor goes by its means, and the rest by their normal equations, exactly."""

    def __init__(self, factors: list[np.ndarray], weights: np.ndarray | None = None) -> None:
        self._order = sorted(range(len(factors)), key=lambda at: -factors[at].max())
        self._first, *others = (factors[at] for at in self._order)
        self._sizes = [int(codes.max()) + 1 for codes in others]
        self.weights = np.ones(len(self._first)) if weights is None else weights
        self._totals = np.bincount(self._first, self.weights)
        self._means = sparse.diags_array(1 / self._totals) @ summer(self._first, self.weights)
        self._others = None
        if sum(self._sizes) > MOST_OTHER_LEVELS:
            raise DataError(
                f"all `fixed_effects` but the largest may have {MOST_OTHER_LEVELS:,} levels "
                f"together, and these have {sum(self._sizes):,}; use a coarser column"
            )
        if others:
            self._others = sparse.vstack([summer(codes) for codes in others], "csr")
            self._weighted = self._others @ sparse.diags_array(self.weights)
            self._shares = self._means @ self._others.T
            full = (self._weighted @ self._others.T).toarray()
            gram = (
                full - (self._shares.T @ sparse.diags_array(self._totals) @ self._shares).toarray()
            )
            # Pivoting finds the levels that repeat others, however the factors are connected.
            triangle, pivots, rank, _ = lapack.dpstrf(gram, tol=1e-10 * full.max())
            rank *= bool(gram.max() > 1e-10 * full.max())
            self._free, self._triangle = pivots[:rank] - 1, triangle[:rank, :rank]

    @property
    def count(self) -> int:
        """The levels that are estimated, besides the intercept."""
        return len(self._totals) - 1 + (0 if self._others is None else len(self._free))

    @cached_property
    def leverage(self) -> np.ndarray:
        """Exact for one factor; the others' is spread evenly over the rows."""
        others = self.count + 1 - len(self._totals)
        own = self.weights / self._totals[self._first]
        return (
            own
            + (1 - own) * others / max(len(own) - len(self._totals), 1)
            - self.weights / self.weights.sum()
        )

    def levels(self, values: np.ndarray) -> list[np.ndarray]:
        """Each factor's fitted level for each of its codes, in the order that they were given."""
        found = [self._means @ values]
        if self._others is not None:
            others = np.zeros((self._others.shape[0], *values.shape[1:]))
            if len(self._free):
                sums = self._weighted @ (values - found[0][self._first])
                others[self._free] = cho_solve((self._triangle, False), sums[self._free])
            found = [
                found[0] - self._shares @ others,
                *np.split(others, np.cumsum(self._sizes)[:-1]),
            ]
        return [found[self._order.index(at)] for at in range(len(found))]

    def within(self, values: np.ndarray) -> np.ndarray:
        """Less their levels, but with their overall mean, so that the intercept stays."""
        if values.ndim > 1:
            result = np.empty(values.shape, order="F")
            for at in range(values.shape[1]):
                result[:, at] = self.within(np.ascontiguousarray(values[:, at]))
            return result
        mean = values @ self.weights / self.weights.sum()
        centred, levels = values - mean, self.levels(values - mean)
        left = centred - levels[self._order[0]][self._first]
        if self._others is not None:
            left -= np.concatenate([levels[at] for at in self._order[1:]]) @ self._others
        return left * (left @ left > ERASED**2 * (centred @ centred)) + mean


def summer(codes: np.ndarray, weights: np.ndarray | None = None) -> sparse.csc_array:
    """The matrix that adds up the rows of each code."""
    entries = np.ones(len(codes)) if weights is None else weights
    return sparse.csc_array((entries, codes, np.arange(len(codes) + 1)))


def is_nested(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Whether each code of `inner` lies within one of `outer`."""
    home = np.zeros(inner.max() + 1, outer.dtype)
    home[inner] = outer
    return bool((home[inner] == outer).all())
