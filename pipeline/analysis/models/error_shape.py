"""How much better a skewed, heavy-tailed or flat law describes some errors than the normal does."""

import numpy as np
from scipy import special

MODES = np.array([0.02, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.98])  # as quantiles
TAILS = np.array([2.0, 3.0, 5.0, 10.0, 1000.0])[:, None, None]  # degrees of freedom
T_CONSTANT = (
    special.gammaln((TAILS + 1) / 2) - special.gammaln(TAILS / 2) - np.log(np.pi * TAILS) / 2
)
FLAT_POWER = 6
ROWS_FOR_FLAT = 100  # flat errors only make intervals cautious, so few rows never narrow them
BINS_PER_UNIT = 10
# Within this skewness and excess kurtosis, no law gains enough to matter.
PLAINLY_NORMAL = (0.25, 0.5)


def shape_gain(errors: np.ndarray) -> float:
    """The rise in log-likelihood from the best of a grid of laws."""
    n = len(errors)
    z = (errors - errors.mean()) / errors.std()
    squares = z * z
    skew, excess = abs(squares @ z) / n, squares @ squares / n - 3
    is_flat = excess < -PLAINLY_NORMAL[1] and skew < 2 * PLAINLY_NORMAL[0]
    if n < ROWS_FOR_FLAT if is_flat else skew < PLAINLY_NORMAL[0] and excess < PLAINLY_NORMAL[1]:
        return 0.0
    # Bins that widen in the tails make the cost independent of the number of rows. They are sized
    # by the middle of the errors, which one wild row would otherwise squeeze into a single bin.
    low, middle, high = np.sort(z)[[n // 4, n // 2, 3 * n // 4]]
    z = (z - middle) / max(high - low, 1e-4)
    bins = np.rint(np.arcsinh(3 * z) * BINS_PER_UNIT).astype(np.intp)
    bins -= bins.min()
    counts = np.bincount(bins)
    values, shares = np.bincount(bins, z)[counts > 0] / counts[counts > 0], counts[counts > 0] / n
    normal = -(np.log(2 * np.pi * z.var()) + 1) / 2
    best = _two_piece_t(values, shares)
    if is_flat:
        values = values - z.mean()
        width = (FLAT_POWER * (shares @ values**FLAT_POWER)) ** (1 / FLAT_POWER)
        best = max(best, -np.log(2 * width * special.gamma(1 + 1 / FLAT_POWER)) - 1 / FLAT_POWER)
    return n * max(0.0, float(best - normal))


def _two_piece_t(values: np.ndarray, shares: np.ndarray) -> float:
    """Mean log density of Student's t with its own width on each side of the mode, fitted by EM."""
    offsets = values - values[np.searchsorted(shares.cumsum(), MODES)][:, None]
    left, squares = offsets < 0, offsets**2
    weights = np.ones((len(TAILS), 1, 1))
    for _ in range(3):
        weighted = weights * (squares * shares)
        below = np.cbrt((weighted * left).sum(-1, keepdims=True)) + 1e-3
        above = np.cbrt((weighted * ~left).sum(-1, keepdims=True)) + 1e-3
        ratios = squares / (np.where(left, below, above) ** 2 * (below + above))
        weights = (TAILS + 1) / (TAILS + ratios)
    density = T_CONSTANT + np.log(2) - 1.5 * np.log(below + above)
    return float(((density - (TAILS + 1) / 2 * np.log1p(ratios / TAILS)) @ shares).max())
