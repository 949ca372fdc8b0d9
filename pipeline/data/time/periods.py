"""The days, weeks, months, quarters or years that sources are joined on."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.data.time.calendar import DRIFT, MONTHS, WEEKDAYS, Calendar, calendar_of
from pipeline.data.time.parts import Part
from pipeline.errors import ConfigError
from pipeline.results.messages import Message, say

UNITS_IN = {
    "day": ("D", 1),
    "week": ("D", 7),
    "month": ("M", 1),
    "quarter": ("M", 3),
    "year": ("M", 12),
}
A_MONDAY = 4  # in days since 1970
NAME_SAYS = {
    "start": re.compile(
        r"(\b|week|period)(start(s|ing|date)?\b|begin|commenc)|\bw c\b|\bweek of\b"
    ),
    "end": re.compile(r"(\b|week|quarter|year|period)end(s|ed|ing|date)?\b|\bw e\b"),
}
WEEKDAY_SAYS = {"Monday": "start", "Friday": "end", "Saturday": "end"}


@dataclass(frozen=True)
class Periods:
    frequency: str
    offset: int = 0  # they begin this many days after a Monday, or months after a January
    dated_by_end: bool = False  # by the last day of a week, or the last month of a longer period

    @property
    def length(self) -> int:
        return UNITS_IN[self.frequency][1]

    @property
    def calendar(self) -> Calendar:
        return calendar_of(self.frequency, (self.offset + self._start_to_date) % 7)

    def starts(self, times: pd.Series, later: int = 0) -> pd.Series:
        """The start of each time's period, moved on by `later` of its days or months."""
        unit = f"datetime64[{UNITS_IN[self.frequency][0]}]"
        counts = times.to_numpy().astype(unit).view(np.int64)
        origin = self.offset + (A_MONDAY if self.frequency == "week" else 0)
        starts = counts - (counts - origin) % self.length + later
        return pd.Series(starts.astype(unit), times.index, "datetime64[us]", times.name)

    def dates(self, times: pd.Series) -> pd.Series:
        """The date that stands for each time's period."""
        return self.starts(times, self._start_to_date)

    def labels(self, dates: pd.Series) -> list[str]:
        return sorted(set(self.calendar.labels(dates)))

    def named(self, dates: pd.Series) -> Message:
        return say("data.join.periods", names=self.labels(dates), period=self.frequency)

    @property
    def beginnings(self) -> list[str]:
        """The weekday, or the months, in which they begin."""
        return (WEEKDAYS if self.frequency == "week" else MONTHS).split()[
            self.offset :: self.length
        ]

    @property
    def _start_to_date(self) -> int:
        return self.length - 1 if self.dated_by_end else 0


def place_in_periods(parts: list[Part], frequency: str) -> tuple[Periods, list[pd.Series]]:
    """The periods of the join, and for each source the date of each row's period."""
    setters = [part for part in parts if part.calendar.period == frequency]
    if not setters or Periods(frequency).length == 1:
        periods = Periods(frequency)
        return periods, [periods.dates(part.times) for part in parts]
    owns = _own_periods(setters, meets_others=len(setters) < len(parts))
    bounded = {part.origin.key: own for part, own in zip(setters, owns, strict=True) if own}
    periods = next(iter(bounded.values()), Periods(frequency))
    dates = []
    for part in parts:
        times = part.times
        if own := bounded.get(part.origin.key):
            if frequency == "week":  # by its middle, to meet the week that it shares most days with
                times = own.starts(_on_usual_weekday(part), later=3)
            elif own.offset != periods.offset:
                raise _out_of_step(part, own, periods)
        dates.append(periods.dates(times))
    if periods.offset and len(setters) < len(parts):
        setters[0].origin.note(say("data.join.begins", period=frequency, on=periods.beginnings))
    return periods, dates


def _own_periods(setters: list[Part], meets_others: bool) -> list[Periods | None]:
    """None for a source whose dates only fall somewhere within the periods of the others."""
    said = [_dated(part) for part in setters]
    places = [_place(part) for part in setters]
    owns: list[Periods | None] = []
    for part, dated, place in zip(setters, said, places, strict=True):
        # Sources dated alike mean the same by it, unless they say otherwise.
        alike = (word for word, other in zip(said, places, strict=True) if word and other == place)
        dated = dated or next(alike, None)
        if not dated and (meets_others or len(set(places)) > 1):
            raise _starts_or_ends(part)
        frequency = part.calendar.period
        length = Periods(frequency).length
        if dated == "within":
            owns.append(None)
        elif dated == "end":
            offset = (place + 1) % length
            # A calendar quarter or year goes by its start, however its sources date it.
            owns.append(Periods(frequency, offset, frequency == "week" or offset > 0))
        else:
            owns.append(Periods(frequency, place))
    return owns


def _place(part: Part) -> int:
    """The usual weekday of its dates, or their usual month of the quarter or year, from 0."""
    frequency = part.calendar.period
    places = part.times.dt.day_of_week if frequency == "week" else part.times.dt.month - 1
    return int((places % Periods(frequency).length).mode()[0])


def _dated(part: Part) -> str | None:
    """Where in its period a row's date falls, if anything makes that plain."""
    if part.origin.source.dated:
        return part.origin.source.dated
    frequency, place = part.calendar.period, _place(part)
    for name in part.time_names:
        words = re.sub(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])", " ", name).lower()
        said = [word for word, pattern in NAME_SAYS.items() if pattern.search(words)]
        # Years such as 2019 and quarters such as 2019Q1 are read as their first day.
        if len(said) == 1 and (frequency == "week" or place or part.times.dt.day.max() > 1):
            return said[0]
    if frequency == "week":
        return WEEKDAY_SAYS.get(WEEKDAYS.split()[place])
    days_left = (part.times.dt.days_in_month - part.times.dt.day).median()
    at_month_end = days_left <= DRIFT
    if place == Periods(frequency).length - 1 or (frequency == "quarter" and at_month_end):
        return "end"
    if place == 0 and not at_month_end:
        return "start"
    mid_quarter = frequency == "quarter" and part.times.dt.day.between(14, 16).all()
    return "within" if mid_quarter else None


def _on_usual_weekday(part: Part) -> pd.Series:
    """A holiday may have moved a date over the edge of its week."""
    off_by = (part.times.dt.day_of_week - _place(part) + 3) % 7 - 3
    return part.times - off_by * np.timedelta64(1, "D")


def _starts_or_ends(part: Part) -> ConfigError:
    frequency, first = part.calendar.period, part.times.iloc[0]
    return ConfigError(
        f"{part.name} has one value a {frequency}, and a date such as {first:%A %Y-%m-%d} may "
        f"start or end its {frequency}; give the source `dated: start` or `dated: end`, or "
        f"`dated: within` for the calendar {frequency} that holds the date",
        part.origin.key,
    )


def _out_of_step(part: Part, own: Periods, periods: Periods) -> ConfigError:
    return ConfigError(
        f"the {own.frequency}s of {part.name} begin in {', '.join(own.beginnings)}, but another "
        f"source's begin in {', '.join(periods.beginnings)}; to pair them all the same, give "
        "`dated: within` to each source that does not begin in January",
        part.origin.key,
    )
