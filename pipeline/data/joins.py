"""Bring sources to one frequency, and join them on their periods."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pipeline.config.filters import parse_filter
from pipeline.config.schema import Config
from pipeline.data.calendar import DAY, YEARS, Calendar, calendar_of, infer_calendar
from pipeline.data.cells import Origin
from pipeline.data.coverage import partly_covered, period_starts
from pipeline.data.needs import Header, Need, Role, at_key, time_of
from pipeline.data.reading import Reading, date_columns, find_needs, no_column, start_reading
from pipeline.data.sheet import Sheet
from pipeline.data.where import passes
from pipeline.errors import ConfigError, DataError
from pipeline.formats import counted, listed

DAYS_IN = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}


@dataclass(frozen=True)
class Part:
    """One source's typed rows, with its time under the name of the joined one."""

    name: str
    origin: Origin
    frame: pd.DataFrame
    calendar: Calendar
    in_years: bool  # its time was written as numbers

    @property
    def days(self) -> float:
        """The length of its period."""
        unit = {"M": 30.4, "D": 1, "us": 1 / DAY}[self.calendar.unit]
        return DAYS_IN.get(self.calendar.period, self.calendar.step * unit)


def join(config: Config, sheets: list[Sheet]) -> tuple[Reading, str, Calendar]:
    """The joined columns, with the name and the calendar of their time."""
    times = [_time_in(config, sheet) for sheet in sheets]
    time = time_of(config) or times[0]
    needs = find_needs(config, sheets, time)
    keys = [name for name in dict.fromkeys([config.by, config.cluster]) if name and name != time]
    _refuse_shared_names([n for n in needs if n.name not in (time, *keys)], sheets)
    parts = [_part(config, s, own, time, needs) for s, own in zip(sheets, times, strict=True)]
    longest = max(part.days for part in parts)
    coarsest = next((period for period, days in DAYS_IN.items() if days >= longest), "year")
    frequency = config.frequency or coarsest
    frames = [_by_period(part, time, keys, frequency) for part in parts]
    joined = frames[0]
    for frame in frames[1:]:
        joined = _merged(joined, frame, [time, *(k for k in keys if k in joined and k in frame)])
    labels = calendar_of(frequency).labels
    if joined.empty:
        spans = (
            f"{part.name} has {_periods(labels(frame[time]), frequency)}"
            for part, frame in zip(parts, frames, strict=True)
        )
        raise DataError(f"the sources have no whole {frequency} in common: {'; '.join(spans)}")
    notes = [f"{part.name}: {note}" for part in parts for note in part.origin.notes]
    for part, frame in zip(parts, frames, strict=True):
        notes += _unmatched(part, frame, joined, time, keys, frequency)
    joined = joined.sort_values(time, kind="stable")
    calendar = infer_calendar(joined[time]) if frequency == "day" else calendar_of(frequency)
    if parts[0].in_years:
        joined[time], calendar = joined[time].dt.year.astype(float), Calendar("year")
    reading = Reading(
        config,
        Origin(listed(part.name for part in parts), notes=notes),
        pd.RangeIndex(1, len(joined) + 1),
        {need.name: need.role for need in needs} | {time: Role.TIME},
        tuple(name for sheet in sheets for name in sheet.names),
        used=[need.name for need in needs],
        typed={name: joined[name].values for name in joined},
    )
    return reading, time, calendar


def _time_in(config: Config, sheet: Sheet) -> str:
    source, header = sheet.origin.source, Header(sheet.names)
    key = (*sheet.origin.key, "time")
    if source.time:
        name = source.rename.get(source.time, source.time)
        if name not in header:
            raise no_column(Need(name, Role.TIME, key), [sheet])
        return name
    if (time := time_of(config)) and time in header:
        return time
    if len(dated := date_columns(config, sheet, ())) != 1:
        raise ConfigError(f"say which column of {sheet.origin.place} is its `time`", key)
    return dated[0]


def _refuse_shared_names(needs: list[Need], sheets: list[Sheet]) -> None:
    headers = [(sheet.origin.place, Header(sheet.names)) for sheet in sheets]
    for need in needs:
        if len(holders := [place for place, header in headers if need.name in header]) > 1:
            raise ConfigError(
                f"`{need.name}` is a column of both {holders[0]} and {holders[1]}; give it "
                "another name in one of them, with `rename`",
                need.key,
            )


def _part(config: Config, sheet: Sheet, own_time: str, time: str, needs: list[Need]) -> Part:
    header, origin = Header(sheet.names), sheet.origin
    own = [need for need in needs if need.name in header and need.name != time]
    reading = start_reading(config, sheet, [*own, Need(own_time, Role.TIME, origin.key)])
    times = pd.Series(reading.whole(own_time))
    if in_years := times.dtype == float:
        if not (times.dropna().between(*YEARS) & (times.dropna() % 1 == 0)).all():
            raise origin.fault(f"`{own_time}` must hold dates or years, to be joined by period")
        times = pd.Series((times.to_numpy() - 1970).astype("datetime64[Y]"), dtype="datetime64[us]")
    keep = times.notna().to_numpy()
    if not keep.any():
        raise origin.fault(f"`{own_time}` holds no dates")
    if not keep.all():
        origin.note(f"Left out {counted((~keep).sum(), 'row')} with no {own_time}.")
    # A filter on a category picks rows before they are summed; any other applies after the join.
    for need in (need for need in own if need.key[0] == "where"):
        if isinstance(values := reading.whole(need.name), pd.Categorical):
            with at_key(need.key):
                rule = parse_filter(config.where[int(need.key[1])], header)
                keep = keep & passes(rule, values, [])
    columns = {name: reading.kept(name, keep) for name in dict.fromkeys(n.name for n in own)}
    frame = pd.DataFrame(columns | {time: times.to_numpy()[keep]}, reading.rows[keep])
    name = re.split(r"[/\\]", origin.place.partition("?")[0])[-1]
    calendar = calendar_of("year") if in_years else infer_calendar(times)
    return Part(name, origin, frame.sort_values(time, kind="stable"), calendar, in_years)


def _by_period(part: Part, time: str, all_keys: list[str], frequency: str) -> pd.DataFrame:
    """One row for each period and key."""
    frame, aggregate = part.frame, part.origin.source.aggregate
    keys = [time, *(key for key in all_keys if key in frame)]
    own = part.calendar.period
    if own in DAYS_IN and part.days > DAYS_IN[frequency]:
        raise ConfigError(
            f"{part.name} has one value a {own}, which cannot be split into {frequency}s; set "
            f"`frequency: {own}`",
            ("frequency",),
        )
    placed = frame.assign(**{time: period_starts(frame[time], frequency)})
    finer = part.days < DAYS_IN[frequency] and frame[time].nunique() > 1
    if not aggregate:
        if finer:
            raise ConfigError(
                f"{part.name} has several values a {frequency}; give it an `aggregate`: mean, "
                "sum or last",
                part.origin.key,
            )
        if (repeats := placed.duplicated(keys)).any():
            label = calendar_of(frequency).labels(placed[time][repeats]).iloc[0]
            raise part.origin.fault(
                f"row {repeats.idxmax()} is a second one for {label}; remove it, give the source "
                "an `aggregate`, or tell the rows apart with `by`, `cluster` or `where`"
            )
        return placed
    groups = placed.groupby(keys, observed=True, dropna=False)
    summary = groups.size().to_frame().iloc[:, :0]
    partial = pd.Series(False, summary.index)
    checked: list[pd.Series] = []  # columns that are blank in the same rows cover the same periods
    for name in (name for name in frame if name not in keys):
        if frame[name].dtype != float:
            if aggregate != "last" and (groups[name].nunique() > 1).any():
                raise part.origin.fault(
                    f"`{name}` is not a number and changes within a {frequency}, so it has no "
                    f"{aggregate}; use `aggregate: last`, or name it under `by` or `cluster`"
                )
            summary[name] = groups[name].last()
            continue
        summary[name] = groups[name].agg(aggregate).where(groups[name].count() > 0)
        filled = frame[name].notna()
        if finer and not any(map(filled.equals, checked)):
            checked.append(filled)
            short = partly_covered(frame.loc[filled, keys], part.calendar, frequency)
            partial |= short.reindex(summary.index, fill_value=False)
    if partial.any():
        labels = calendar_of(frequency).labels(summary[partial].reset_index()[time])
        part.origin.note(f"Left out {_periods(labels, frequency)}, which it covers only in part.")
    word = {"last": "last value"}.get(aggregate, aggregate)
    part.origin.note(f"Each {frequency} has the {word} of its rows.")
    return summary[~partial].reset_index()


def _merged(left: pd.DataFrame, right: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    for key in keys[1:]:
        if left[key].dtype.kind != right[key].dtype.kind:
            raise DataError(
                f"`{key}` holds numbers in one source and text in another; give it "
                "`type: category` under `columns`"
            )
        if left[key].dtype == "category":
            right = right.assign(**{key: _in_spelling_of(left[key], right[key])})
    return left.merge(right.dropna(subset=keys), on=keys)


def _in_spelling_of(model: pd.Series, values: pd.Series) -> pd.Categorical:
    places = {name.lower(): place for place, name in enumerate(model.cat.categories)}
    codes = np.array([*(places.get(name.lower(), -1) for name in values.cat.categories), -1])
    return pd.Categorical.from_codes(codes[values.cat.codes], dtype=model.dtype)


def _unmatched(
    part: Part, frame: pd.DataFrame, joined: pd.DataFrame, time: str, keys: list[str], period: str
) -> list[str]:
    notes = []
    alone = ~frame[time].isin(joined[time])
    labels = calendar_of(period).labels(frame[time][alone])
    early, late = frame[time] < joined[time].min(), frame[time] > joined[time].max()
    spells = (labels[spell[alone]] for spell in (early, ~early & ~late, late))
    if named := [_periods(spell, period) for spell in spells if len(spell)]:
        notes.append(f"{part.name}: No other source matches {listed(named)}.")
    own = [time, *(key for key in keys if key in frame)]
    if lost := (~alone).sum() - len(joined.drop_duplicates(own)):
        notes.append(
            f"{part.name}: No other source matches the {listed(own[1:])} of {counted(lost, 'row')}."
        )
    return notes


def _periods(labels: pd.Series, period: str) -> str:
    names = sorted(set(labels))
    if len(names) > 6:
        return f"{counted(len(names), period)} from {names[0]} to {names[-1]}"
    return listed(names) or "none"
