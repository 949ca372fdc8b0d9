"""A change in the response, with its range, rounded to what that range can support."""

import math
from dataclasses import dataclass

from pipeline.formatting import attach_unit, number
from pipeline.report.cells import change_unit, from_to, power_of, scale_of, to_places, with_range
from pipeline.results import Effect, Interval, OtherFigure, Variable
from pipeline.results.messages import Words, say


@dataclass(frozen=True)
class EffectSize:
    interval: Interval
    response: Variable
    relative: bool = False  # in per cent of the response, not in its own units

    @classmethod
    def of(cls, effect: Effect | OtherFigure, response: Variable) -> "EffectSize":
        """The one figure that stands for an effect: per step, in per cent where it multiplies."""
        relative = effect.elasticity or effect.percent
        return cls(relative or effect.per_step, response, relative is not None)

    @classmethod
    def scaled(cls, per_unit: Effect | Interval, step: float, response: Variable) -> "EffectSize":
        """For any step, so that effects whose own steps differ can be compared."""
        low, high = (None if end is None else end * step for end in (per_unit.low, per_unit.high))
        return cls(Interval(per_unit.estimate * step, low, high), response)

    @property
    def factor(self) -> int:
        return 1 if self.relative else scale_of(self.response)[0]

    @property
    def ends(self) -> tuple[float, float] | None:
        """None where there is no range, or only one of rounding error."""
        low, high = self.interval.low, self.interval.high
        if low is None or high is None or math.isclose(low, high):
            return None
        return low, high

    @property
    def spans_zero(self) -> bool:
        return self.ends is not None and self.ends[0] <= 0 <= self.ends[1]

    def size(self, value: float | None = None) -> str:
        """Without its direction: "$4,000" or "2 percentage points"."""
        return self._written(abs(self._or_estimate(value)), self._long_unit)

    def move(self, value: float | None = None) -> Words:
        """Such as "a fall of 4.7%"."""
        falls = self._or_estimate(value) < 0
        return say("size.fall" if falls else "size.rise", size=self.size(value))

    def likely(self) -> Words | None:
        """The range, to follow a phrase that has given the direction: "likely 4% to 5%"."""
        if self.ends is None:
            return None
        if self.spans_zero:
            return say("size.anything", low=self.move(self.ends[0]), high=self.move(self.ends[1]))
        unit = self._short_unit
        near, far = (self._written(abs(end), unit) for end in sorted(self.ends, key=abs))
        return say("size.likely", range=from_to(near, far, unit))

    def signed(self, value: float | None = None) -> str:
        value = self._or_estimate(value)
        return ("+" if value > 0 else "") + self._written(value, self._short_unit)

    def signed_range(self) -> Words | None:
        if self.ends is None:
            return None
        return from_to(self.signed(self.ends[0]), self.signed(self.ends[1]), self._short_unit)

    def signed_with_range(self) -> Words:
        if not (self.ends and " " in self._short_unit):
            return with_range(self.signed(), self.signed_range())
        # A unit of several words is said once.
        low, high = (self.signed(end).removesuffix(f" {self._short_unit}") for end in self.ends)
        return with_range(self.signed(), from_to(low, high, ""))

    @property
    def _short_unit(self) -> str:
        return "%" if self.relative else change_unit(self.response)

    @property
    def _long_unit(self) -> str:
        in_points = scale_of(self.response)[1] == "%" and not self.relative
        return "percentage points" if in_points else self._short_unit

    def _or_estimate(self, value: float | None) -> float:
        return self.interval.estimate if value is None else value

    def _written(self, value: float, unit: str) -> str:
        value, places = value * self.factor, self._places()
        if places is None:
            return attach_unit(number(value), unit)
        if -12 < places < 7 and not round(value, places):  # an end near zero must show its side
            return attach_unit(number(value, 1), unit)
        return to_places(value, places, unit)

    def _places(self) -> int | None:
        """Decimal places for the estimate and both ends alike; −2 rounds to hundreds."""
        if self.ends is None:
            return None
        width = self.factor * (self.ends[1] - self.ends[0])
        size = power_of(self.factor * self.interval.estimate)
        two_digits, in_per_cent = size - 1, self.relative or self.factor > 1
        # A vague estimate gets two digits. A sharp one gets three, or what tells its ends apart.
        usual = max(power_of(width) - 1, size - (1 if in_per_cent and size < 2 else 2))
        last = min(usual, two_digits, power_of(width / 3))
        return -max(last, power_of(width) - 2)
