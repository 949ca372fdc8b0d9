"""The days, weeks, months, quarters or years that sources are joined on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.data.time.calendar import Calendar, calendar_of
from pipeline.formatting import counted, listed

UNITS_IN = {
    "day": ("D", 1),
    "week": ("D", 7),
    "month": ("M", 1),
    "quarter": ("M", 3),
    "year": ("M", 12),
}
A_MONDAY = 4  # in days since 1970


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

    def named(self, dates: pd.Series) -> str:
        names = sorted(set(self.calendar.labels(dates)))
        if len(names) > 6:
            return f"{counted(len(names), self.frequency)} from {names[0]} to {names[-1]}"
        return listed(names) or "none"

    @property
    def _start_to_date(self) -> int:
        return self.length - 1 if self.dated_by_end else 0
