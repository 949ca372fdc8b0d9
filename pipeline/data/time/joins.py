"""Bring sources to one frequency, and join them on their periods."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pipeline.config.schema import Config
from pipeline.data.cells import Origin
from pipeline.data.io.sheet import Sheet
from pipeline.data.needs import Header, Need, Role, parts_of, roles_of, time_name, time_of
from pipeline.data.reading import Reading, find_needs, no_column
from pipeline.data.table import Omission, labels_of
from pipeline.data.time.calendar import Calendar, infer_calendar
from pipeline.data.time.candidates import offered_dates, offered_years
from pipeline.data.time.coverage import is_log, partly_covered, refuse_copies
from pipeline.data.time.parts import DAYS_IN, Part, read_part
from pipeline.data.time.periods import Periods, place_in_periods
from pipeline.errors import ConfigError, DataError
from pipeline.formatting import listed
from pipeline.results.messages import say


def join(config: Config, sheets: list[Sheet]) -> tuple[Reading, str, Calendar]:
    """The joined columns, with the name and the calendar of their time."""
    times = [_time_in(config, sheet) for sheet in sheets]
    time = time_of(config) or times[0].name
    needs = find_needs(config, sheets, time, joined=True)
    keys = [name for name in dict.fromkeys([config.by, config.series]) if name and name != time]
    _refuse_shared_names([n for n in needs if n.name not in (time, *keys, *config.compute)], sheets)
    parts = [
        read_part(config, sheet, own, [time, *keys], needs)
        for sheet, own in zip(sheets, times, strict=True)
    ]
    longest = max(part.days for part in parts)
    coarsest = next((period for period, days in DAYS_IN.items() if days >= longest), "year")
    frequency = config.frequency or coarsest
    for part in parts:
        _refuse_splitting(part, frequency)
    periods, dates = place_in_periods(parts, frequency)
    frames = [_by_period(part, periods, own) for part, own in zip(parts, dates, strict=True)]
    joined = frames[0]
    for frame in frames[1:]:
        joined = _merged(joined, frame, [time, *(k for k in keys if k in joined and k in frame)])
    if joined.empty:
        spans = (
            f"{part.name} has {listed(periods.labels(frame[time])) or 'none'}"
            for part, frame in zip(parts, frames, strict=True)
        )
        raise DataError(f"the sources have no whole {frequency} in common: {'; '.join(spans)}")
    unmatched = [
        _unmatched(part, frame, joined, periods) for part, frame in zip(parts, frames, strict=True)
    ]
    notes = [say("data.source", name=p.name, note=note) for p in parts for note in p.origin.notes]
    joined = joined.sort_values(time, kind="stable")
    calendar = infer_calendar(joined[time]) if frequency == "day" else periods.calendar
    if parts[0].in_years:
        joined[time], calendar = joined[time].dt.year.astype(float), Calendar("year")
    reading = Reading(
        config,
        Origin(listed(part.name for part in parts), notes=notes),
        pd.RangeIndex(1, len(joined) + 1),
        roles_of(needs) | {time: Role.TIME},
        tuple(name for sheet in sheets for name in sheet.names),
        used=[need.name for need in needs if need.name in (*joined, *config.compute)],
        typed={name: joined[name].values for name in joined},
        labels={name: label for part in parts for name, label in part.labels.items()},
        joined=[sheet.origin for sheet in sheets],
        left_out=[each for each in unmatched if each.count],
    )
    return reading, time, calendar


def _time_in(config: Config, sheet: Sheet) -> Need:
    source, header = sheet.origin.source, Header(sheet.names)
    key = (*sheet.origin.key, "time")
    for time in filter(None, [source.renamed_time, time_of(config) and config.time]):
        absent = [name for name in parts_of(time) or [time_name(time)] if name not in header]
        if not absent:
            return Need(time_name(time), Role.TIME, key, parts_of(time))
        if source.time:
            raise no_column(Need(absent[0], Role.TIME, key), [sheet])
    if len(dated := offered_dates(config, sheet, []) or offered_years(config, sheet, [])) != 1:
        raise ConfigError(f"say which column of {sheet.origin.place} is its `time`", key)
    return replace(dated[0], key=key)


def _refuse_shared_names(needs: list[Need], sheets: list[Sheet]) -> None:
    headers = [(sheet.origin.place, Header(sheet.names)) for sheet in sheets]
    if len(sheets) > 1 and all(need.name in header for need in needs for _, header in headers):
        raise ConfigError(
            f"{listed(place for place, _ in headers)} have the same columns, but sources are "
            "joined side by side; to stack files, name their folder or a pattern such as "
            "`exports/*.csv` (or, if they hold different things, `rename` the columns of one)",
            ("dataset",),
        )
    for need in needs:
        if len(holders := [place for place, header in headers if need.name in header]) > 1:
            raise ConfigError(
                f"`{need.name}` is a column of both {holders[0]} and {holders[1]}; give it "
                "another name in one of them, with `rename`",
                need.key,
            )


def _refuse_splitting(part: Part, frequency: str) -> None:
    own = part.calendar.period
    if own in DAYS_IN and part.days > DAYS_IN[frequency]:
        raise ConfigError(
            f"{part.name} has one value a {own}, which cannot be split into {frequency}s; set "
            f"`frequency: {own}`",
            ("frequency",),
        )


def _by_period(part: Part, periods: Periods, dates: pd.Series) -> pd.DataFrame:
    """One row for each period and key."""
    frame, aggregate = part.frame.drop(columns=part.spent), part.origin.source.aggregate
    keys, time, frequency = part.keys, part.keys[0], periods.frequency
    placed = frame.assign(**{time: dates})
    finer = part.is_finer_than(frequency)
    if not aggregate:
        if finer:
            raise ConfigError(
                f"{part.name} has several values a {frequency}; give it an `aggregate`: mean, "
                "sum or last",
                part.origin.key,
            )
        if (repeats := placed.duplicated(keys)).any():
            label = periods.labels(dates[repeats][:1])[0]
            raise part.origin.fault(
                f"row {repeats.idxmax()} is a second one for {label}; remove it, give the source "
                "an `aggregate`, or tell the rows apart with `by`, `cluster` or `where`"
            )
        return placed
    of_events = is_log(part)
    refuse_copies(part, of_events)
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
            covered = pd.concat([frame.loc[filled, keys], part.skipped]).sort_values(time)
            short = partly_covered(
                covered.reset_index(drop=True), part.calendar, periods, of_events
            )
            partial |= short.reindex(summary.index, fill_value=False)
    if partial.any():
        named = periods.named(summary[partial].reset_index()[time])
        part.origin.note(say("data.join.partial", periods=named))
    part.origin.note(say("data.join.aggregate", period=frequency, aggregate=aggregate))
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


def _unmatched(part: Part, frame: pd.DataFrame, joined: pd.DataFrame, periods: Periods) -> Omission:
    time, *keys = part.keys
    alone = ~frame[time].isin(joined[time])
    early, late = frame[time] < joined[time].min(), frame[time] > joined[time].max()
    spells = (frame[time][spell & alone] for spell in (early, ~early & ~late, late))
    if named := [periods.named(spell) for spell in spells if len(spell)]:
        part.origin.note(say("data.join.unmatched", periods=named))
    if lost := (~alone).sum() - len(joined.drop_duplicates(part.keys)):
        part.origin.note(say("data.join.unmatched_keys", columns=keys, count=int(lost)))
    rows = frame[~_keyed(frame, part.keys).isin(_keyed(joined, part.keys))]
    names = periods.calendar.labels(rows[time])
    for key in keys:
        names = labels_of(rows[key]).fillna("") + " " + names
    return Omission(say("data.left_out.unmatched", name=part.name), rows.index, names, part.name)


def _keyed(frame: pd.DataFrame, keys: list[str]) -> pd.MultiIndex:
    """Categories match whatever their case, as in the join."""
    cells = (frame[key] for key in keys)
    return pd.MultiIndex.from_arrays(
        [each.astype("str").str.lower() if each.dtype == "category" else each for each in cells]
    )
