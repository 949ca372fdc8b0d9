"""The way back from a model's scale, such as that of `log(price)` or a link, to own units."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pipeline.analysis.design.spec import INVERTIBLE
from pipeline.config.terms import Term

LARGEST_EXPONENT = 300  # a wild extrapolation must still be a finite number


@dataclass(frozen=True)
class Scale:
    function: str = "plain"  # or "logit", or one of INVERTIBLE
    _power: float = 0.5

    @classmethod
    def of(cls, response: Term) -> "Scale":
        if response.function not in INVERTIBLE:
            return cls()
        return cls(response.function, response.number or 0.5)

    @property
    def is_plain(self) -> bool:
        return self.function == "plain"

    @property
    def is_log(self) -> bool:
        return self.function in ("log", "log1p")

    def back(self, values: np.ndarray) -> np.ndarray:
        if self.is_plain:
            return values
        if self.function == "logit":
            return special.expit(values)
        if self.is_log:
            undo = np.exp if self.function == "log" else np.expm1
            return undo(np.minimum(values, LARGEST_EXPONENT))
        return np.maximum(values, 0) ** (1 / self._power)

    def back_gently(self, values: np.ndarray, edge: np.ndarray | float) -> np.ndarray:
        """Beyond `edge` no row shows that the scale still holds, so go on in a straight line."""
        within = np.minimum(values, edge)
        return self.back(within) + (values - within) * self.back_slope(within)

    def back_slope(self, values: np.ndarray) -> np.ndarray:
        if self.is_plain:
            return np.ones_like(values)
        if self.function == "logit":
            return (chance := special.expit(values)) * (1 - chance)
        if self.is_log:
            return np.exp(np.minimum(values, LARGEST_EXPONENT))
        return np.maximum(values, np.finfo(float).tiny) ** (1 / self._power - 1) / self._power

    def log_slope(self, outcome: np.ndarray) -> np.ndarray:
        """The log of the Jacobian, which lets likelihoods on different scales be compared."""
        if self.is_plain:
            return np.zeros(len(outcome))
        if self.is_log:
            return -np.log(outcome + (self.function == "log1p"))
        if outcome.min() == 0:
            # A root is infinitely steep at zero, so a zero counts as a small positive value.
            outcome = np.where(outcome > 0, outcome, np.quantile(outcome[outcome > 0], 0.1))
        return np.log(self._power) + (self._power - 1) * np.log(outcome)
