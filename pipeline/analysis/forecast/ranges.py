"""Ranges for each horizon, sized by the misses from earlier origins."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pipeline.analysis.models.predict import count_quantiles

PRIOR_PERIODS = 10  # the weight of the models' own growth, against that which the misses show
SHORTEST_MEMORY = 12  # periods: the half-life of a miss's weight is this, or the horizon
LEAST_MEAN = 0.25  # of a count, when its variance is scaled by it


@dataclass(frozen=True)
class Misses:
    """Earlier forecasts, with what came."""

    forecast: np.ndarray
    actual: np.ndarray
    steps: np.ndarray
    periods: np.ndarray  # those that were forecast


@dataclass(frozen=True)
class Ranges:
    power: float  # 1 where misses are alike at any level, and 0 where they grow in step with it
    growth: np.ndarray  # the models' variance at each horizon, over that at the first
    confidence: float
    small_counts: bool
    given_until: tuple[int, ...]  # the horizons past which some predictor is no longer given

    def around(self, values: np.ndarray, steps: np.ndarray, past: Misses) -> np.ndarray:
        """Value, low and high."""
        tail, periods = (1 - self.confidence) / 2, len(np.unique(past.periods))
        if self.small_counts:
            mean = np.maximum(values, 1e-6)
            squares = (past.actual - past.forecast) ** 2 / np.maximum(past.forecast, LEAST_MEAN)
            variance = self._variance(squares, steps, past) * np.maximum(mean, LEAST_MEAN)
            return np.array([values, *count_quantiles(mean, variance, [[tail], [1 - tail]], True)])
        # Misses at a long horizon overlap, so they are fewer than they seem.
        df = np.maximum(3 * periods / np.sqrt(self.growth[steps - 1].clip(1) * steps**0.5), 4)
        reach = special.stdtrit(df, 1 - tail) * np.array([[-1], [1]])
        if self.power == 1:
            squares = (past.actual - past.forecast) ** 2
            return np.array(
                [values, *(values + reach * np.sqrt(self._variance(squares, steps, past)))]
            )
        # On the scale of a root even where the logarithm is steadier, since that can run wild.
        floor, exponent = past.actual.min() / 2, (0.5 - self.power) / 2
        now, then = np.maximum(values, floor), np.maximum(past.forecast, floor)
        squares = ((np.sqrt(past.actual) - np.sqrt(then)) / then**exponent) ** 2
        ends = np.sqrt(now) + reach * np.sqrt(self._variance(squares, steps, past)) * now**exponent
        return np.array([now, *ends.clip(0) ** 2])

    def _variance(self, squares: np.ndarray, steps: np.ndarray, past: Misses) -> np.ndarray:
        """The models say how it grows. The misses set its size, and tilt it if they differ."""
        longest, periods = past.steps.max(), len(np.unique(past.periods))
        weights = 0.5 ** ((past.periods.max() - past.periods) / max(longest, SHORTEST_MEMORY))
        weights /= weights.sum()
        ratios, middle = squares / self.growth[past.steps - 1], weights @ np.log(past.steps)
        stages = self._stages(ratios, weights, past.steps, max(longest, steps.max()))
        ratios = ratios / stages[past.steps - 1]
        logs, sizes = np.log(past.steps) - middle, np.sqrt(ratios) + 1e-300
        tilt = 2 * weights @ (logs * sizes) / (weights @ sizes) / max(weights @ logs**2, 1e-9)
        tilt = np.clip(tilt, -0.7, 0.7) * periods / (periods + PRIOR_PERIODS * longest**0.5)
        size = weights @ (ratios * np.exp(-tilt * logs))
        tilted = np.exp(tilt * (np.log(steps.clip(1, longest)) - middle))
        return size * self.growth[steps - 1] * stages[steps - 1] * tilted

    def _stages(
        self, ratios: np.ndarray, weights: np.ndarray, steps: np.ndarray, horizon: int
    ) -> np.ndarray:
        """A factor for each horizon: misses jump where a predictor has to be forecast too."""
        stage = np.searchsorted(self.given_until, np.arange(1, horizon + 1))
        factors, usual = np.ones(horizon), weights @ ratios
        for each in np.unique(stage[steps - 1]) if usual > 0 else ():
            own = stage[steps - 1] == each
            level = np.average(ratios[own], weights=weights[own]) / usual
            factors[stage >= each] = max(level, 1e-6) ** (own.sum() / (own.sum() + PRIOR_PERIODS))
        return factors
