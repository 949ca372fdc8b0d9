"""Least squares, with everything else derived from its one factorisation.

It is our own because a search needs a thousand solves, and this is several times as quick as
statsmodels' OLS, against which it is tested.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special
from scipy.linalg import blas, lapack

# A column is redundant when the earlier ones leave less than this share of its length.
# NIST's Filip set has a real term at 5e-8.
REDUNDANT = 1e-11
# Normal equations are several times quicker, but square the condition number.
WORST_CONDITION_FOR_NORMAL_EQUATIONS = 3e3
EXACT = 1e-12
NEARLY_EXACT = 1e-4  # of the response's spread
CHUNK = 20_000  # rows at a time, so that no second copy of a large design is ever made


@dataclass(frozen=True)
class Solution:
    x: np.ndarray
    y: np.ndarray
    kept: np.ndarray  # False for a redundant column, whose coefficient is 0
    root: np.ndarray  # x @ root has orthonormal columns, and root @ root.T inverts x'x
    coefficients: np.ndarray
    residuals: np.ndarray
    # Levels that were taken out of x and y beforehand: how many, and their share of the leverage.
    absorbed: int = 0
    absorbed_leverage: np.ndarray | float = 0.0

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def rank(self) -> int:
        return self.root.shape[1]

    @property
    def df(self) -> int:
        return self.n - self.rank - self.absorbed

    @cached_property
    def rss(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.rss / self.df)) if self.df > 0 else np.nan

    @cached_property
    def exact(self) -> bool:
        """Whether the residuals are mere rounding noise: of arithmetic, or of y's last decimal."""
        size = float(self.y @ self.y)
        if self.rss <= EXACT**2 * size:
            return True
        if not self.rss < NEARLY_EXACT**2 * size or self.df < 10:
            return False
        # Rounding to a step leaves errors of up to half of it, and a fit to them a little more.
        steps = self.y / 10 ** np.ceil(np.log10(np.abs(self.residuals).max() / 0.8))
        is_rounded = np.abs(steps - np.rint(steps)).max() < 1e-3
        return bool(is_rounded and self.sigma < NEARLY_EXACT * self.y.std())

    @cached_property
    def inverse(self) -> np.ndarray:
        return self.root @ self.root.T

    @cached_property
    def triangle(self) -> np.ndarray:
        """R of the QR factorisation of the kept columns: the whole design, in a few rows."""
        return lapack.dtrtri(self.root[self.kept])[0] if self.rank else np.zeros((0, 0))

    @cached_property
    def projections(self) -> np.ndarray:
        """The response along each kept column, beyond the columns before it."""
        return self.triangle @ self.coefficients[self.kept]

    def basis(self, rows: slice = slice(None)) -> np.ndarray:
        """Orthonormal columns that span the design."""
        if self.rank and self.kept.all():  # the root is then a triangle, which halves the work
            return blas.dtrmm(1, self.root, self.x[rows], side=1)
        return self.x[rows] @ self.root

    @cached_property
    def leverage(self) -> np.ndarray:
        own = np.concatenate([np.einsum("ij,ij->i", q, q) for q in map(self.basis, chunks(self.n))])
        return (own + self.absorbed_leverage).clip(0, 1)

    @cached_property
    def freedom(self) -> np.ndarray:
        """One minus the leverage; NaN for a row that the fit passes through whatever its value."""
        return np.where(self.leverage < 1 - 1e-9, 1 - self.leverage, np.nan)

    @cached_property
    def studentised(self) -> np.ndarray:
        """Each residual over its standard error in the fit without that row."""
        rest = np.maximum(self.rss - self.residuals**2 / self.freedom, self.rss * 1e-16)
        return self.residuals / np.sqrt(rest / max(self.df - 1, 1) * self.freedom)

    @cached_property
    def cooks_distance(self) -> np.ndarray:
        scale = self.rank * self.sigma**2 * self.freedom**2
        return self.residuals**2 * self.leverage / scale

    def weights_in(self, gradient: np.ndarray) -> np.ndarray:
        """How much a weighted sum of the coefficients follows each row's response."""
        if self.n > CHUNK:
            return self.x @ (self.root @ (gradient @ self.root))
        used = np.flatnonzero(gradient)
        return gradient[used] @ self._pseudoinverse[used]

    @cached_property
    def _pseudoinverse(self) -> np.ndarray:
        return self.root @ self.basis().T

    def regress(self, columns: np.ndarray) -> np.ndarray:
        """The coefficients of other responses on the same design."""
        return self.root @ (self.root.T @ (self.x.T @ columns))

    def unexplained(self, columns: np.ndarray) -> np.ndarray:
        return columns - self.x @ self.regress(columns)

    def adding(self, columns: np.ndarray) -> "Addition":
        """What more columns would explain, without fitting again."""
        return self.adding_each([columns])[0]

    def adding_each(self, blocks: list[np.ndarray]) -> list["Addition"]:
        """The same for several rival sets of columns, in one pass over the design."""
        if not blocks:
            return []
        width = sum(block.shape[1] for block in blocks)
        along, score = np.zeros((width, len(self.root))), np.zeros(width)
        for rows in chunks(self.n):
            columns = np.concatenate([block[rows].T for block in blocks])
            along, score = along + columns @ self.x[rows], score + columns @ self.residuals[rows]
        along = (along @ self.root).T
        found, start = [], 0
        for block in blocks:
            own, gram = slice(start, start + block.shape[1]), block.T @ block
            start = own.stop
            length = np.sqrt(np.diag(gram)) + np.finfo(float).tiny
            left = (gram - along[:, own].T @ along[:, own]) / length / length[:, None]
            sizes, directions = np.linalg.eigh(left)
            new = sizes > 1e-11
            explained = ((score[own] / length) @ directions[:, new]) ** 2 / sizes[new]
            found.append(Addition(min(float(explained.sum()), self.rss), int(new.sum()), self))
        return found


@dataclass(frozen=True)
class Addition:
    """Columns added to a fit: the sum of squares that they explain, and their F test."""

    explained: float
    df: int
    to: Solution

    @property
    def testable(self) -> bool:
        return 0 < self.df < self.to.df

    @property
    def _left(self) -> float:
        return max(self.to.rss - self.explained, self.to.rss * 1e-16)

    @property
    def f(self) -> float:
        return self.explained / self.df / (self._left / (self.to.df - self.df))

    @property
    def p(self) -> float:
        return float(special.fdtrc(self.df, self.to.df - self.df, self.f))

    @property
    def share(self) -> float:
        """The share of the residual variance removed, beyond what chance would remove."""
        return max(0.0, 1 - self._left / (self.to.df - self.df) / self.to.sigma**2)

    @property
    def gain(self) -> float:
        """The rise in log-likelihood."""
        return self.to.n / 2 * float(np.log(self.to.rss / self._left)) if self.explained else 0.0


def chunks(n: int) -> Iterator[slice]:
    return (slice(start, start + CHUNK) for start in range(0, n, CHUNK))


def solve(x: np.ndarray, y: np.ndarray) -> Solution:
    """Columns are scaled to unit length first, so that their units cost no digits."""
    gram = x.T @ x
    length = np.sqrt(np.diag(gram))
    kept = length > 0
    length[~kept] = 1
    triangle, failed = lapack.dpotrf(gram / length / length[:, None])
    inverse = lapack.dtrtri(triangle)[0]
    if failed or not np.abs(inverse).max() < WORST_CONDITION_FOR_NORMAL_EQUATIONS:
        return _solve_by_qr(x, y, length, kept)
    root = inverse / length[:, None]
    coefficients = root @ (root.T @ (y @ x))
    coefficients += root @ (root.T @ ((y - x @ coefficients) @ x))  # wins back the lost digits
    return Solution(x, y, kept, root, coefficients, y - x @ coefficients)


def _solve_by_qr(x: np.ndarray, y: np.ndarray, length: np.ndarray, kept: np.ndarray) -> Solution:
    parts = (np.column_stack([x[rows] / length, y[rows]]) for rows in chunks(len(y)))
    reduced = np.vstack([triangular(part) for part in parts])
    while True:  # of two columns that repeat each other, the later one goes
        triangle = triangular(reduced[:, np.r_[kept, True]])
        rank, diagonal = int(kept.sum()), np.abs(np.diag(triangle))
        weak = np.flatnonzero(np.r_[diagonal, np.zeros(rank)][:rank] < REDUNDANT)
        if not len(weak):
            break
        kept[np.flatnonzero(kept)[weak[0]]] = False
        reduced = triangular(reduced)
    root, coefficients = np.zeros((len(kept), rank)), np.zeros(len(kept))
    if rank:
        square = triangle[:rank, :rank]
        # Solved for, since `dtrtri` inverts from the left and x @ root would lose its digits.
        root[kept] = lapack.dtrtrs(square, np.eye(rank))[0] / length[kept, None]
        coefficients[kept] = lapack.dtrtrs(square, triangle[:rank, rank])[0] / length[kept]
    return Solution(x, y, kept, root, coefficients, y - x @ coefficients)


def echoing(values: np.ndarray, kept: float) -> np.ndarray:
    """Each value, plus `kept` times the result before it: `lfilter`, without its slow import."""
    bands = np.full((2, len(values)), -kept, order="F")
    return lapack.dtbtrs(bands, values, uplo="L", diag="U")[0]


def triangular(columns: np.ndarray) -> np.ndarray:
    """R of the QR factorisation."""
    return np.asarray(np.linalg.qr(columns, mode="r"))


def standardise(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean(axis=0)
    spread = np.sqrt(np.einsum("i...,i...->...", centred, centred) / len(values))
    centred /= np.where(spread > 0, spread, 1)
    return centred


def with_intercept(*columns: np.ndarray) -> np.ndarray:
    return np.concatenate(
        [np.ones((1, len(columns[0]))), *map(np.atleast_2d, (c.T for c in columns))]
    ).T
