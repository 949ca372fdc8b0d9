"""An axis: the range that it covers, and a few ticks written as people write them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from matplotlib.ticker import MaxNLocator

from pipeline.formatting import CURRENCIES, attach_unit, number, quantity

PADDING = 0.04
UNITS_ON_TICKS = (*CURRENCIES, "%")
# From the first value on, ticks count in the second.
LARGE = ((1e12, 1e12, "tn"), (1e9, 1e9, "bn"), (3e6, 1e6, "M"))
# Dates are counted here, since any use of matplotlib.dates fixes its epoch for the whole process.
EPOCH, DAY = np.datetime64(0, "s"), np.timedelta64(1, "D")
MOST_DATES = 8
DATE_STEPS = {
    "s": (1, 5, 15, 30),
    "m": (1, 5, 15, 30),
    "h": (1, 3, 6, 12),
    "D": (1, 2, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000),
}


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[float]
    labels: Sequence[str]
    named: bool = False  # its ticks are categories

    def place(self, values: np.ndarray | Sequence[float], start: float, end: float) -> np.ndarray:
        """Where values fall, in pixels, when the axis runs from `start` to `end`."""
        along = (as_numbers(values) - self.low) / (self.high - self.low)
        return start + along * (end - start)


def as_numbers(values: np.ndarray | Sequence[float]) -> np.ndarray:
    array = np.asarray(values)
    numbers = (array - EPOCH) / DAY if array.dtype.kind == "M" else array.astype(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def category_axis(title: str, names: Sequence[str]) -> Axis:
    return Axis(title, -0.5, len(names) - 0.5, range(len(names)), names, named=True)


def axis_for(title: str, unit: str, values: Sequence[np.ndarray]) -> Axis:
    """The axis that holds all these values, whether numbers or dates."""
    every = np.concatenate([[], *map(as_numbers, values)])
    every = every[~np.isnan(every)]
    low, high = (float(every.min()), float(every.max())) if every.size else (0.0, 1.0)
    dated = any(each.dtype.kind == "M" for each in values)
    if high - low <= 1e-12 * abs(high):
        spread = 1 if dated else abs(high) / 10 or 1
        low, high = low - spread, high + spread
    margin = PADDING * (high - low)
    if dated:
        moments = _date_ticks(low - margin, high + margin)
        labels = _date_labels(moments.tolist())
        return Axis(title, low - margin, high + margin, as_numbers(moments).tolist(), labels)
    whole = high - low >= 2 and bool((every == every.round()).all())
    locator = MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=3)
    # The locator takes a range near zero for an empty one, so it works in units of the range.
    scale = 1 if whole else 10.0 ** math.floor(math.log10(high - low))
    ticks = _within(
        scale * np.array(locator.tick_values((low - margin) / scale, (high + margin) / scale)),
        low - margin,
        high + margin,
    )
    on_ticks = unit if unit in UNITS_ON_TICKS else ""
    title = f"{title} ({unit})" if title and unit and not on_ticks else title
    return Axis(title, low - margin, high + margin, ticks, _number_labels(ticks, on_ticks))


def _within(ticks: Sequence[float] | np.ndarray, low: float, high: float) -> list[float]:
    return [float(tick) for tick in ticks if low <= tick <= high]


def _number_labels(ticks: list[float], unit: str) -> list[str]:
    if not unit and all(1500 <= tick <= 2200 and tick.is_integer() for tick in ticks):
        return [f"{tick:.0f}" for tick in ticks]  # most likely years
    largest = max(map(abs, ticks), default=0)
    _, size, suffix = next((each for each in LARGE if each[0] <= largest < 1e15), (0, 1, ""))
    ticks = [0 if abs(tick) < 1e-9 * largest else tick for tick in ticks]
    if unit == "%" or not suffix:
        return [quantity(tick, unit, 13) for tick in ticks]
    return [attach_unit(number(tick / size, 13), unit) + (suffix if tick else "") for tick in ticks]


def _date_ticks(low: float, high: float) -> np.ndarray:
    """Whole hours, days, months or years, at the finest step that gives only a few."""
    ends = EPOCH + np.floor([low * 86_400, high * 86_400]).astype("timedelta64[s]")
    for unit, step in ((unit, step) for unit, steps in DATE_STEPS.items() for step in steps):
        before, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        origin = -1970 if unit == "Y" else 0
        ticks = range(before + step - (before - origin) % step, last + 1, step)
        if len(ticks) <= MOST_DATES:
            break
    return np.array(ticks, f"datetime64[{unit}]").astype("datetime64[s]")


def _date_labels(moments: Sequence[datetime]) -> list[str]:
    if any(moment.second for moment in moments):
        return [f"{moment:%H:%M:%S}" for moment in moments]
    if any(moment.hour or moment.minute for moment in moments):
        return [f"{moment.day} {moment:%b %H:%M}" for moment in moments]
    if any(moment.day != 1 for moment in moments):
        return [f"{moment.day} {moment:%b %Y}" for moment in moments]
    yearly = all(moment.month == 1 for moment in moments)
    return [f"{moment:%Y}" if yearly else f"{moment:%b %Y}" for moment in moments]
