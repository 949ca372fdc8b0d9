"""The rhythm of a time column: its period, its seasons, and which absences are gaps."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.data.parsing.dates import typed_span
from pipeline.errors import ConfigError
from pipeline.formatting import YEARS

MONTHS = "January February March April May June July August September October November December"
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
SEASON_LENGTHS = {"hour": 24, "day": 7, "week": 52, "month": 12, "quarter": 4}
HOUR = 3_600_000_000  # in microseconds
DAY = 24 * HOUR
# Whole numbers in this range are years; other numbers are a plain counter.
# Where weekends are off, this many absent working days in a row are a closure; more are a gap.
LONGEST_CLOSURE = 7
# A series keeps its rhythm with this share of its times off the grid; a short one, with one.
MOST_STRAYS = 0.1
FEWEST_TO_SHOW_A_GRID = 6
# Month-ends and first or last trading days wander by this many days.
DRIFT = 3

Unit = Literal["number", "M", "D", "us"]


@dataclass(frozen=True)
class Calendar:
    """Times are counted in `unit`, and a period is `step` of those from `origin`.

    Where periods are uneven, `starts` lists each one instead, and `step` (or the working week)
    only carries on beyond both ends.
    """

    period: str  # "hour", "day", "week", "month", "quarter", "year"; else "period"
    season_length: int = 1
    unit: Unit = "number"
    step: float = 1
    origin: float = 0
    starts: np.ndarray | None = field(default=None, compare=False, repr=False)
    working_week: str | None = None  # "1111100" for Monday to Friday
    label_length: int = len("2020-01-31")
    # The few instants that lie off the grid of the others, such as a 15th among firsts of months.
    strays: tuple[np.datetime64, ...] = ()

    @property
    def is_irregular(self) -> bool:
        return self.starts is not None and not self.working_week

    def periods(self, times: pd.Series) -> np.ndarray:
        """Number the periods: neighbours differ by 1, and the two sides of a gap by more."""
        counts = _count(times, self.unit)
        if self.starts is None:
            return self._steps(self.origin, counts)
        first, last = self.starts[0], self.starts[-1]
        periods = np.searchsorted(self.starts, counts)
        early, late = counts < first, counts > last
        periods[early] = np.minimum(self._steps(first, counts[early]), -1)
        periods[late] += np.maximum(self._steps(last, counts[late]) - 1, 0)
        return periods

    def one_step_apart(self, times: pd.Series) -> np.ndarray:
        """For each time but the last, whether the next comes a usual step later, and no more."""
        counts = _count(times, self.unit)
        if self.is_irregular:
            return np.diff(counts) == self.step
        return np.diff(self._steps(self.origin, counts)) == 1

    def seasons(self, times: pd.Series) -> pd.Categorical:
        if self.period == "hour":
            names, codes = [f"{hour:02}:00" for hour in range(24)], _count(times, "us") // HOUR % 24
        elif self.period == "day":
            names, codes = WEEKDAYS.split(), _weekday(_count(times, "D"))
        elif self.period == "quarter":
            names, codes = ["Q1", "Q2", "Q3", "Q4"], _count(times, "M") % 12 // 3
        else:
            names, codes = MONTHS.split(), _count(times, "M") % 12
        seasons = pd.Categorical.from_codes(codes, names)
        if self.working_week:
            worked = [int(flag) or day in codes for day, flag in enumerate(self.working_week)]
            return seasons.set_categories([n for n, w in zip(names, worked, strict=True) if w])
        return seasons

    def labels(self, times: pd.Series) -> pd.Series:
        """Such as "2019-09", "2018Q1", "2007-10-05" or "2018"."""
        if self.unit == "number":
            text = number_labels(times.to_numpy(float))
        else:
            text = pa.array(times.to_numpy("datetime64[us]")).cast(pa.string())
            text = pc.utf8_slice_codeunits(text, 0, self.label_length)
        if self.period == "quarter":
            quarters = pa.array(_count(times, "M") % 12 // 3 + 1).cast(pa.string())
            text = pc.binary_join_element_wise(text, quarters, "Q")
        return pd.Series(text, times.index, dtype="str")

    def parse(self, text: str) -> pd.Timestamp | float:
        """A time typed in a config; for a month, quarter or year, its start."""
        if self.unit != "number":
            return typed_span(text)[0]
        try:
            if np.isfinite(number := float(text)):
                return number
        except ValueError:
            if self.period == "year":
                return float(typed_span(text)[0].year)
        raise ConfigError(f"`{text}` is not a number, as the values of the time column are")

    def following(self, time: pd.Timestamp | float, count: int) -> pd.Series:
        ahead = np.arange(1, count + 1)
        if self.unit == "number":
            return pd.Series(time + ahead * self.step, dtype=float)
        start = pd.Timestamp(time)
        if self.unit == "M":
            offset = pd.offsets.MonthEnd() if start.is_month_end else pd.DateOffset(months=1)
            times = [start + offset * int(n * self.step) for n in ahead]
            return pd.Series(times, dtype="datetime64[us]")
        if self.working_week:
            day = start.to_datetime64().astype("datetime64[D]")
            steps = np.busday_offset(day, ahead, "backward", self.working_week) - day
        else:
            steps = (ahead * self.step).astype(f"timedelta64[{self.unit}]")
        return pd.Series(start.to_datetime64() + steps, dtype="datetime64[us]")

    def _steps(self, start: float, counts: np.ndarray) -> np.ndarray:
        if self.working_week:
            days = counts.astype("datetime64[D]")
            return np.busday_count(np.datetime64(int(start), "D"), days, self.working_week)
        if self.unit == "number":  # 0.3 is three steps of 0.1, whatever the rounding
            return np.floor((counts - start) / self.step + 1e-6).astype(np.int64)
        return (counts - int(start)) // int(self.step)


def number_labels(numbers: np.ndarray) -> pa.Array:
    """Numbers as names: 2018, never 2018.0 or 2.018e+3."""
    absent = np.isnan(numbers)
    present = np.where(absent, 0, numbers)
    whole = (present == np.rint(present)).all() and (np.abs(present) < 2.0**63).all()
    return pa.array(present.astype(np.int64) if whole else present, mask=absent).cast(pa.string())


def infer_calendar(times: pd.Series) -> Calendar:
    if times.dtype.kind != "M":
        return _of_numbers(distinct(times.dropna().to_numpy(float)))
    instants = distinct(_count(times.dropna(), "us"))
    calendar = _of_instants(instants)
    if calendar.is_irregular and len(instants) >= FEWEST_TO_SHOW_A_GRID:
        for on_grid in _grids(instants):
            if (~on_grid).sum() <= max(1, MOST_STRAYS * len(instants)) and not on_grid.all():
                rest = _of_instants(instants[on_grid])
                if not rest.is_irregular:
                    return replace(rest, strays=tuple(instants[~on_grid].astype("datetime64[us]")))
    return calendar


def _grids(instants: np.ndarray) -> Iterator[np.ndarray]:
    """Which instants share the usual place in the hour, day, week, month, quarter and year."""
    for length in (HOUR, DAY, 7 * DAY):
        yield _is_commonest(instants % length)
    days = instants // DAY
    if len(instants) > days[-1] - days[0]:  # spare a long log the costly search by month
        return
    on_the_day = _on_usual_day_of_month(days)
    for length in (1, 3, 12):
        yield on_the_day & _is_commonest(_months(days) % length)


def _is_commonest(values: np.ndarray) -> np.ndarray:
    kinds, counts = np.unique(values, return_counts=True)
    return values == kinds[counts.argmax()]


def _on_usual_day_of_month(days: np.ndarray) -> np.ndarray:
    day_of_month = days - _months(days).astype("datetime64[M]").astype("datetime64[D]").view(int)
    return np.abs(day_of_month - np.median(day_of_month)) <= DRIFT


def _of_instants(instants: np.ndarray) -> Calendar:
    days = instants // DAY
    if len(instants) < 2:
        return calendar_of("day")
    if (np.diff(days) == 0).any():
        return _within_days(instants)
    months = _months(days)
    step = _step_despite_gaps(days) if np.ptp(_weekday(days)) == 0 else _regular_step(days)
    # Four-weekly dates can fall in a month each for a year.
    if step != 28 and _usual_step(days) >= 28 and np.diff(months).all():
        same_day = _on_usual_day_of_month(days).all()
        apart = _step_despite_gaps(months) if same_day else _regular_step(months)
        if period := {1: "month", 3: "quarter", 12: "year"}.get(apart or 0):
            return calendar_of(period)
        if any(_are_firsts(days + shift) for shift in (0, 1)):
            monthly = Calendar("period", unit="M", label_length=len("2020-01"))
            return _even_or_listed(monthly, months, apart)
    if 7 in (step, _usual_step(days)):
        # A holiday may move a weekly figure by a day or two.
        weekly = calendar_of("week", int(np.bincount(_weekday(days)).argmax()))
        if np.diff((days - weekly.origin) // 7).all():
            return weekly
    if step == 1:
        return _of_days(days)
    return _even_or_listed(Calendar("period", unit="D"), days, step)


def calendar_of(period: str, weekday: int = 0) -> Calendar:
    """Every day, week (dated on `weekday`), month, quarter or year."""
    seasons = SEASON_LENGTHS.get(period, 1)
    if period == "day":
        return Calendar(period, seasons, "D")
    if period == "week":
        return Calendar(period, seasons, "D", 7, origin=weekday - 3 - 3)
    length = len("2020-01" if period == "month" else "2020")
    return Calendar(period, seasons, "M", 12 // seasons, label_length=length)


def distinct(values: np.ndarray) -> np.ndarray:
    """As `np.unique`, but quick on values that are in order already, as times often are."""
    ordered = values if (values[1:] >= values[:-1]).all() else np.sort(values)
    return ordered[np.r_[True, ordered[1:] != ordered[:-1]]] if len(ordered) else ordered


def _of_numbers(numbers: np.ndarray) -> Calendar:
    whole = (numbers == np.rint(numbers)).all()
    years = whole and ((numbers >= YEARS[0]) & (numbers <= YEARS[1])).all()
    if len(numbers) < 2:
        return Calendar("year" if years else "period")
    step = float((years and _step_despite_gaps(numbers)) or _usual_step(numbers))
    steps = (numbers - numbers[0]) / step
    even = np.allclose(steps, np.rint(steps), rtol=0, atol=1e-7)
    calendar = Calendar("year" if years and step == 1 else "period")
    return _even_or_listed(calendar, numbers, step if even else None)


def _within_days(instants: np.ndarray) -> Calendar:
    shown = "2020-01-31 09:30"
    if (instants % 60_000_000).any():
        shown += ":15.000000" if (instants % 1_000_000).any() else ":15"
    calendar = Calendar("period", unit="us", label_length=len(shown))
    step = _regular_step(instants)
    if step and instants[-1] - instants[0] > 2 * DAY:
        hours = np.count_nonzero(np.bincount(instants // HOUR % 24))
        weekdays = np.count_nonzero(np.bincount(_weekday(instants // DAY)))
        closed_at_weekends = weekdays < 7 and instants[-1] - instants[0] > 13 * DAY
        if hours < min(24, DAY // step) or closed_at_weekends:
            step = None  # opening hours: the night is no gap
    if step == HOUR:
        calendar = replace(calendar, period="hour", season_length=24)
    return _even_or_listed(calendar, instants, step)


def _of_days(days: np.ndarray) -> Calendar:
    """Daily data. Where some weekdays are always off, short absences are holidays too."""
    span = np.arange(days[0], days[-1] + 1)
    possible = np.bincount(_weekday(span), minlength=7)
    seen = np.bincount(_weekday(days), minlength=7)
    off = seen < 0.1 * possible * len(days) / len(span)
    # One absence proves no habit, unless it is the weekend.
    if not off.any() or (possible[off].min() < 2 and list(np.flatnonzero(off)) != [5, 6]):
        return calendar_of("day")
    absent = np.setdiff1d(span[~off[_weekday(span)]], days, assume_unique=True)
    spell = np.searchsorted(days, absent)
    gaps = absent[np.bincount(spell)[spell] > LONGEST_CLOSURE]
    week = "".join("0" if closed else "1" for closed in off)
    return Calendar("day", week.count("1"), "D", starts=np.union1d(days, gaps), working_week=week)


def _even_or_listed(calendar: Calendar, counts: np.ndarray, step: float | None) -> Calendar:
    if step:
        return replace(calendar, step=step, origin=counts[0].item())
    return replace(calendar, step=_usual_step(counts), starts=counts)


def _usual_step(counts: np.ndarray) -> int:
    return np.quantile(np.diff(counts), 0.5, method="lower").item()


def _regular_step(counts: np.ndarray) -> int | None:
    """The usual distance between neighbours, if every other distance is a multiple of it."""
    step, steps = _usual_step(counts), np.diff(counts)
    return step if steps.all() and not (steps % step).any() else None


def _step_despite_gaps(counts: np.ndarray) -> int | None:
    """As `_regular_step`, but also where a gap follows most periods. Only for counts that are
    known to be on a grid: any irregular days would pass for daily ones."""
    steps = np.diff(counts)
    shortest = steps.min().item()
    if np.mean(steps == shortest) >= 0.25 and not (steps % shortest).any():
        return shortest
    return _regular_step(counts)


def _months(days: np.ndarray) -> np.ndarray:
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def _count(times: pd.Series, unit: Unit) -> np.ndarray:
    if unit == "number":
        return times.to_numpy(float)
    return times.to_numpy().astype(f"datetime64[{unit}]", copy=False).view(np.int64)


def _are_firsts(days: np.ndarray) -> bool:
    dates = days.astype("datetime64[D]")
    return bool((dates == dates.astype("datetime64[M]")).all())


def _weekday(days: np.ndarray) -> np.ndarray:
    return (days + 3) % 7  # day 0 was a Thursday
