"""Which months, quarters or other periods a finer source covers only in part."""

import numpy as np
import pandas as pd

from pipeline.data.time.calendar import DAY, LONGEST_CLOSURE, Calendar, distinct, infer_calendar
from pipeline.data.time.parts import Part
from pipeline.data.time.periods import Periods
from pipeline.formatting import counted

# A log's silence is a gap if one so long would come by chance in fewer logs than this.
CHANCE_OF_SILENCE = 0.001
FEWEST_DAYS_TO_JUDGE = 20  # with events; fewer do not show how long a silence is usual
YEAR = 365  # in days


def partly_covered(
    rows: pd.DataFrame, calendar: Calendar, periods: Periods, is_log: bool
) -> pd.Series:
    """For each period and key, whether a time that the source should have is absent.

    `rows` has the time, in order, and then any keys.
    """
    time, *keys = rows.columns
    if rows.empty:
        return pd.Series(dtype=bool)
    times, dates = rows[time], periods.dates(rows[time])
    if calendar.working_week:  # some publishers list a holiday, and leave its value blank
        calendar = own if (own := infer_calendar(times)).working_week else calendar
    start, end = periods.starts(times[:1]).item(), periods.starts(times[-1:], periods.length).item()
    expected = _expected_times(calendar, times, start, end)
    # Two rows for one time do not make up for another time that has none.
    firsts = ~rows.assign(**{time: calendar.periods(times)}).duplicated()
    seen = firsts.groupby([dates, *(rows[key] for key in keys)], observed=True, dropna=False).sum()
    seen_dates = seen.index.get_level_values(0)
    is_log = is_log and calendar.period not in ("week", "month", "quarter")  # these have no lulls
    if is_log:
        # A day without an event is no gap, so only its two ends and long silences are.
        outside = expected[~expected.between(times.iloc[0], times.iloc[-1])]
        short = seen_dates.isin(periods.dates(outside))
    else:
        due = periods.dates(expected).value_counts()
        short = seen.to_numpy() < due.reindex(seen_dates, fill_value=0).to_numpy()
    if is_log or calendar.is_irregular:
        short |= seen_dates.isin(periods.dates(_silent_days(times, calendar)))
    return pd.Series(short, seen.index)


def _silent_days(times: pd.Series, calendar: Calendar) -> pd.Series:
    """The days of each spell without events that neither a holiday nor chance explains."""
    days = distinct(times.to_numpy("datetime64[D]"))
    week = calendar.working_week or "1111111"
    lengths = np.busday_count(days[:-1] + 1, days[1:], week)
    long = np.flatnonzero((lengths > LONGEST_CLOSURE) & (len(days) >= FEWEST_DAYS_TO_JUDGE))
    spells = [np.arange(days[at] + 1, days[at + 1]) for at in long]
    silent = np.concatenate([days[:0], *spells])
    gaps = [days[:0]]
    for length, spell in zip(lengths[long], spells, strict=True):
        # Judged by the other spells, of which no single outage may weigh much.
        others = np.minimum(lengths, length).sum() - length
        share_silent = others / (others + len(days) - 1)
        if len(days) * share_silent**length > CHANCE_OF_SILENCE:
            continue
        closes_yearly = (np.isin(spell - YEAR, silent) | np.isin(spell + YEAR, silent)).mean() > 0.5
        if not closes_yearly:
            gaps.append(spell[np.is_busday(spell, week)])
    return pd.Series(np.concatenate(gaps), dtype="datetime64[us]")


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


def is_log(part: Part) -> bool:
    """Whether the rows are events, of which a day may have any number."""
    if part.origin.source.events is not None:
        return part.origin.source.events
    return part.shares_times and not is_series(
        pd.concat([part.frame[part.keys], part.skipped]), part.calendar
    )


def refuse_copies(part: Part, of_events: bool) -> None:
    """Two sales can be alike, but one day's total written twice would be counted twice."""
    source = part.origin.source
    if source.events or source.aggregate == "last" or not part.shares_times:
        return
    rows = part.frame.sort_index()
    copies = rows.duplicated()
    if copies.any() and (not of_events or _were_appended(part, rows, copies)):
        label = part.calendar.labels(part.times)[copies.idxmax()]
        more = f" ({counted(copies.sum(), 'row')} do so)" if copies.sum() > 1 else ""
        raise part.origin.fault(
            f"row {copies.idxmax()} repeats an earlier row for {label}{more}, and would be counted "
            "twice; remove the copies or, if each row is an event of its own, give the source "
            "`events: true`"
        )


def is_series(keyed: pd.DataFrame, calendar: Calendar) -> bool:
    """Whether most times have one row, and the next time is one step on. Events that come at
    random manage that at most 37% of the time, whatever their rate."""
    time, *keys = keyed.columns
    rows_at = keyed.groupby([*keys, time], observed=True, dropna=False).size()
    steady = calendar.one_step_apart(rows_at.index.get_level_values(time).to_series())
    return 2 * ((rows_at.to_numpy()[:-1] == 1) & steady).sum() > len(steady)


def _were_appended(part: Part, rows: pd.DataFrame, copies: pd.Series) -> bool:
    """Whether a series was written out again further down, so that most of its times repeat."""
    once = rows[~copies]
    values = once.drop(columns=part.keys)
    return (
        part.origin.source.aggregate == "sum"
        and is_series(once[part.keys], part.calendar)
        and _is_like_row_above(values).mean() < 0.5  # a log of one fixed fee is no series
        and _is_like_row_above(rows)[copies].mean() < 0.5
    )


def _is_like_row_above(rows: pd.DataFrame) -> pd.Series:
    return ((rows == rows.shift()) | (rows.isna() & rows.shift().isna())).all(axis=1)
