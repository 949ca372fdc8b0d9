"""Which months, quarters or other periods a finer source covers only in part."""

import numpy as np
import pandas as pd

from pipeline.data.calendar import DAY, Calendar, infer_calendar

PANDAS_PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


def period_starts(times: pd.Series, frequency: str) -> pd.Series:
    """Weeks run from Monday to Sunday."""
    return times.dt.to_period(PANDAS_PERIODS[frequency]).dt.start_time.astype("datetime64[us]")


def partly_covered(rows: pd.DataFrame, calendar: Calendar, frequency: str) -> pd.Series:
    """For each period and key, whether a time that the source should have is absent.

    `rows` has the time, in order, and then any keys.
    """
    time, *keys = rows.columns
    starts = period_starts(rows[time], frequency)
    if rows.empty:
        return pd.Series(dtype=bool)
    if calendar.working_week:  # some publishers list a holiday, and leave its value blank
        calendar = own if (own := infer_calendar(rows[time])).working_week else calendar
    end = (starts.iloc[-1].to_period(PANDAS_PERIODS[frequency]) + 1).start_time
    expected = _expected_times(calendar, rows[time], starts.iloc[0], end)
    seen = rows.groupby([starts, *keys], observed=True, dropna=False).size()
    if rows.duplicated().any():
        # A log of events, where a day without one is no gap: only its two ends can be short.
        outside = expected[~expected.between(rows[time].iloc[0], rows[time].iloc[-1])]
        short = seen.index.get_level_values(0).isin(period_starts(outside, frequency))
        return pd.Series(short, seen.index)
    due = period_starts(expected, frequency).value_counts()
    return seen < due.reindex(seen.index.get_level_values(0), fill_value=0).to_numpy()


def _expected_times(
    calendar: Calendar, times: pd.Series, start: pd.Timestamp, end: pd.Timestamp
) -> pd.Series:
    """A time in each of the source's own periods, from `start` until `end`."""
    unit = f"datetime64[{calendar.unit}]"
    low, first, high = np.array([start, times.iloc[0], end], "M8[us]").astype(unit).astype(int)
    step = int(calendar.step)
    if calendar.starts is None:
        if calendar.period == "week":  # from the usual weekday, which the first may not be
            first = int(calendar.origin) + 3
        counts = np.arange(low + (first - low) % step, high, step)
        return pd.Series(counts.astype(unit), dtype="datetime64[us]")
    known = calendar.starts
    if calendar.unit == "us":  # opening hours or events: only whole days before and after count
        step = max(step, DAY)
    counts = np.r_[
        np.arange(known[0] - step, low - 1, -step), np.arange(known[-1] + step, high, step)
    ]
    beyond = pd.Series(counts.astype(unit), dtype="datetime64[us]")
    if calendar.working_week:
        working = np.is_busday(beyond.to_numpy("datetime64[D]"), calendar.working_week)
        # New Year's Day is off everywhere, and moves to the Monday when it falls on a Sunday.
        new_year = beyond.dt.day_of_year <= 1 + (beyond.dt.day_of_week == 0)
        beyond = beyond[working & ~new_year]
    return pd.concat([pd.Series(known.astype(unit), dtype="datetime64[us]"), beyond])
