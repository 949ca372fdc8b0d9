"""One source of a join: its typed rows, with the filters that must come before any sum."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.config.filters import parse_filter
from pipeline.config.schema import Config
from pipeline.data.cells import Origin, fold
from pipeline.data.io.sheet import Sheet
from pipeline.data.needs import Header, Need, at_key
from pipeline.data.reading import Reading, start_reading
from pipeline.data.time.calendar import DAY, Calendar, calendar_of, infer_calendar
from pipeline.data.time.midnights import are_early_midnights, local_midnights, written_in_utc
from pipeline.data.where import nothing_left, passes
from pipeline.formatting import YEARS
from pipeline.results.messages import say

DAYS_IN = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}


@dataclass(frozen=True)
class Part:
    """The rows are in order of time, which is under the name of the joined one."""

    name: str
    origin: Origin
    frame: pd.DataFrame
    keys: list[str]  # the time, then those of `by` and `cluster` that the source has
    time_names: tuple[str, ...]  # what the config and the file call its time
    calendar: Calendar
    in_years: bool  # its time was written as numbers
    shares_times: bool  # some rows had the same keys, before any filter
    spent: list[str]  # columns that only filters needed
    skipped: pd.DataFrame  # the keys of times that a filter, such as `holiday == 0`, took out whole
    labels: dict[str, str]

    @property
    def times(self) -> pd.Series:
        return self.frame[self.keys[0]]

    @property
    def days(self) -> float:
        """The length of its period."""
        unit = {"M": 30.4, "D": 1, "us": 1 / DAY}[self.calendar.unit]
        return DAYS_IN.get(self.calendar.period, self.calendar.step * unit)

    def is_finer_than(self, frequency: str) -> bool:
        return self.days < DAYS_IN[frequency] and self.times.nunique() > 1


def read_part(config: Config, sheet: Sheet, own: Need, keys: list[str], needs: list[Need]) -> Part:
    header, time, own_time = Header(sheet.names), keys[0], own.name
    needs = [n for n in needs if n.name in header and n.name not in (time, *config.compute)]
    reading = start_reading(config, sheet, [*needs, own])
    origin = reading.origin
    times, in_years = _read_times(reading, own_time)
    if own_time != time and not in_years:
        reading.typed[own_time] = times.to_numpy()
    keyed = pd.DataFrame({time: times} | {k: reading.column(k) for k in keys[1:] if k in header})
    dated = times.notna().to_numpy()
    shares_times = bool(keyed[dated].duplicated().any())
    spent = _only_in_filters(needs) if origin.source.aggregate or shares_times else []
    keep, covered = _filter(reading, needs, spent, keyed)
    reading.narrow(keep)
    columns = {name: reading.column(name) for name in dict.fromkeys(n.name for n in needs)}
    reading.refuse_missing_codes(columns)
    frame = pd.DataFrame(columns | {time: times.to_numpy()[keep]}, reading.rows)
    return Part(
        re.split(r"[/\\]", origin.place.partition("?")[0].rstrip("/"))[-1],
        origin,
        frame.sort_values(time, kind="stable"),
        list(keyed),
        (own_time, *(old for old, new in origin.source.rename.items() if new == own_time)),
        calendar_of("year") if in_years else infer_calendar(times),
        in_years,
        shares_times,
        spent,
        keyed[covered & ~keep],
        reading.labels,
    )


def _read_times(reading: Reading, name: str) -> tuple[pd.Series, bool]:
    """The times as dates, and whether they were written as years."""
    origin, in_utc = reading.origin, written_in_utc(reading.cells[name])
    times = pd.Series(reading.column(name))
    if in_years := times.dtype == float:
        if not (times.dropna().between(*YEARS) & (times.dropna() % 1 == 0)).all():
            raise origin.fault(
                f"`{name}` must hold dates or years, to be joined by period; set the source's "
                "`time` to a column that does"
            )
        times = pd.Series((times.to_numpy() - 1970).astype("datetime64[Y]"), dtype="datetime64[us]")
    if times.isna().all():
        raise origin.fault(f"`{name}` holds no dates")
    if undated := times.isna().sum():
        origin.note(say("data.join.undated", count=int(undated), column=name))
    said = origin.source.utc_midnights
    if are_early_midnights(times, in_utc) if said is None else said:
        written, times = f"{times.min():%Y-%m-%d %H:%M}", local_midnights(times)
        day = f"{times.min():%Y-%m-%d}"
        origin.note(say("data.join.midnights", column=name, written=written, day=day))
    return times, in_years


def _only_in_filters(needs: list[Need]) -> list[str]:
    modelled = {fold(need.name) for need in needs if need.key[0] != "where"}
    return list(dict.fromkeys(need.name for need in needs if fold(need.name) not in modelled))


def _filter(
    reading: Reading, needs: list[Need], spent: list[str], keyed: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are kept, and which show that the source covers their time.

    A filter on a number that the model uses waits for the join, where it tests the aggregate.
    """
    keep = covered = keyed.iloc[:, 0].notna().to_numpy()
    for need in (need for need in needs if need.key[0] == "where"):
        values, text = reading.column(need.name), reading.config.where[int(need.key[1])]
        if need.name not in spent and not isinstance(values, pd.Categorical):
            continue
        with at_key(need.key):
            passed = passes(parse_filter(text, reading.roles), values, reading.origin.notes)
        if failed := (keep & ~passed).sum():
            reading.origin.note(say("data.join.filtered", count=int(failed), filter=text))
        keep = keep & passed
        if not keep.any():
            raise nothing_left(reading.origin.place, text, need.key)
        # A range of dates may cut a period short, and one store says nothing of another's days.
        if values.dtype.kind == "M" or _splits_a_time(keyed[covered], passed[covered]):
            covered = covered & passed
    return keep, covered


def _splits_a_time(keyed: pd.DataFrame, passed: np.ndarray) -> bool:
    """Whether some rows pass and others fail at the same time, within the same keys."""
    apart = sum((~keyed[side].duplicated()).sum() for side in (passed, ~passed))
    return apart > (~keyed.duplicated()).sum()
