"""Find the time, and give each series one row for each of its times, in order."""

from contextlib import suppress

import numpy as np
import pandas as pd

from pipeline.data.parsing.kinds import Values
from pipeline.data.reading import Reading
from pipeline.data.table import Omission, labels_of, lacking, refuse_blanks, repeated
from pipeline.data.time.calendar import Calendar, infer_calendar
from pipeline.data.time.coverage import is_series
from pipeline.errors import DataError
from pipeline.results.messages import Message, say

# A date column that the config does not name is the time only if it costs no more of the rows.
MOST_UNDATED = 0.05
FEWEST_TIMES = 8  # to show that a series has one row for each
MOST_COPIES = 3  # of a whole series, as when a job appends its export again


def keep_in_time(
    reading: Reading, keep: np.ndarray, time: str | None, calendar: Calendar | None
) -> tuple[str | None, Calendar | None]:
    """Narrow the reading to the rows of `keep` that have a place in time, if there is a time.

    The calendar is that of all rows, so that what a filter takes out is a gap.
    """
    if time is None:
        time = _detect(reading, keep)
    if time:
        calendar = calendar or infer_calendar(pd.Series(reading.column(time), copy=False))
    reading.narrow(keep)
    if not (time and calendar):
        return None, None
    undated = np.asarray(pd.isna(reading.column(time)))
    refuse_blanks(reading.config, time, reading.rows[undated])
    if undated.all():
        raise reading.origin.fault(f"no row has a value for the time column `{time}`")
    reading.leave_out(lacking(time), undated)
    if calendar.strays:
        reason = say("data.left_out.off_rhythm", period=calendar.period)
        reading.leave_out(reason, _extra_rows(reading, time, calendar))
    return time, calendar


def put_in_order(reading: Reading, time: str) -> np.ndarray | None:
    """The places of the rows to use, in order of time; None if that is how they stand."""
    times = reading.column(time)
    if (times[1:] > times[:-1]).all():
        return None
    # Ties are put in order of their series, so that the order of the file does not matter.
    ties = [_ranks(reading.column(key)) for key in _series_keys(reading)]
    order = np.lexsort([*ties, times])
    again = np.logical_and.reduce([_as_before(key[order]) for key in (times, *ties)])
    if again.any() and _may_be_series(reading, time):
        order = _without_repeats(reading, time, order, np.flatnonzero(again) + 1)
    return order if len(order) < len(times) or (order[1:] < order[:-1]).any() else None


def _without_repeats(
    reading: Reading, time: str, order: np.ndarray, again: np.ndarray
) -> np.ndarray:
    """One time written twice would turn off every check in time. Where times repeat as a rule,
    the rows are no series, and are left as they are. `again` are places in `order`."""
    distinct = len(order) - len(again)
    if distinct < max(FEWEST_TIMES, len(order) / MOST_COPIES):
        return order
    rows = _keyed(reading, time, reading.column(time))
    later, earlier = order[again], order[again - 1]
    copied = np.ones(len(again), bool)
    for values in (reading.column(name) for name in reading.used):
        copied &= (values[later] == values[earlier]) | pd.isna(values[later]) & pd.isna(
            values[earlier]
        )
    if not _is_steady(rows.drop(later[copied]) if copied.all() else rows):
        return order
    starts = [start for _, start in reading.origin.files]
    files = [np.searchsorted(starts, reading.rows[places]) for places in (later, earlier)]
    if (clash := ~copied | (files[0] != files[1])).any():
        first, second = earlier[clash.argmax()], later[clash.argmax()]
        places = (reading.origin.row(reading.rows[place]) for place in (first, second))
        raise DataError(
            f"{' and '.join(places)} are both for {labels_of(rows[time])[first]}, though other "
            f"values of `{time}` have one row. Remove one or, if the clocks went back, write the "
            "times with their offset. If times may repeat, give the source `events: true`"
        )
    reason = say("data.left_out.copy", column=time)
    reading.left_out.append(Omission(reason, reading.rows[np.sort(later)]))
    return np.delete(order, again)


def _detect(reading: Reading, keep: np.ndarray) -> str | None:
    """A column that is not taken is not in use, so no note may name it."""
    notes = reading.origin.notes
    reason: Message | None = say("data.time.several")
    for name in reading.offered:
        noted = len(notes)
        if (reason := _why_not_time(reading, name, keep)) is None:
            reading.origin.note(say("data.time.found", column=name))
            return name
        if name not in reading.used:
            notes[noted:] = [note for note in notes[noted:] if note.values.get("column") != name]
    if reading.dated:  # years repeat in most tables that have them, so that is no news
        reading.origin.note(say("data.time.none", reason=reason))
    return None


def _why_not_time(reading: Reading, name: str, keep: np.ndarray) -> Message | None:
    fault = None
    try:
        dates = reading.column(name)
    except DataError as error:  # which matters only if the column would be the time
        fault, dates = error, pd.Categorical(reading.cells[name].text().to_pandas())
    rows = _keyed(reading, name, dates)
    rows = rows if keep.all() else rows[keep]
    undated = rows[name].isna()
    if undated.mean() > MOST_UNDATED:
        return say("data.time.often_blank")
    rows = rows[~undated] if undated.any() else rows
    if name in _series_keys(reading) or (
        repeated(rows).any() and (fault or not _repeats_by_mistake(reading, name, rows))
    ):
        return say("data.time.repeats")
    if fault:
        mend = "" if name in reading.used else "; or set `time: none` to ignore this column"
        raise DataError(fault.message + mend)
    return None


def _repeats_by_mistake(reading: Reading, time: str, rows: pd.DataFrame) -> bool:
    once = rows.drop_duplicates()
    if not _may_be_series(reading, time) or len(rows) > MOST_COPIES * len(once):
        return False
    if _is_steady(rows):
        return True
    with suppress(DataError):
        whole = rows.assign(**{name: reading.column(name)[rows.index] for name in reading.used})
        return len(whole.drop_duplicates()) == len(once) and _is_steady(once)
    return False


def _may_be_series(reading: Reading, time: str) -> bool:
    return not (reading.origin.source.events or reading.joined or time in _series_keys(reading))


def _is_steady(rows: pd.DataFrame) -> bool:
    times = rows.iloc[:, 0]
    return times.nunique() >= FEWEST_TIMES and is_series(rows, infer_calendar(times))


def _extra_rows(reading: Reading, time: str, calendar: Calendar) -> np.ndarray:
    """Strays that alone give a series two rows in a period, as today's quote does after the
    firsts of months. With them, no row would have one row before it."""
    rows = _keyed(reading, time, reading.column(time))
    stray = rows[time].isin(calendar.strays).to_numpy()
    rows[time] = calendar.periods(rows[time])
    return stray & repeated(rows) & (not repeated(rows[~stray]).any())


def _series_keys(reading: Reading) -> list[str]:
    return list(filter(None, [reading.config.series, reading.config.by]))


def _keyed(reading: Reading, time: str, times: Values) -> pd.DataFrame:
    """The times, beside the keys that tell one series from another."""
    keys = {key: reading.column(key) for key in _series_keys(reading)}
    return pd.DataFrame({time: times} | keys, copy=False)


def _ranks(values: Values) -> np.ndarray:
    if isinstance(values, pd.Categorical):
        return values.codes
    return pd.factorize(values, sort=True)[0].astype(np.int32)


def _as_before(values: np.ndarray) -> np.ndarray:
    return values[1:] == values[:-1]
