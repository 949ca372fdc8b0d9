"""From a config to its table."""

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.config.environment import redact
from pipeline.config.filters import parse_filter
from pipeline.config.schema import Config
from pipeline.data.asked import read_asked
from pipeline.data.needs import Need, Role, at_key, time_of
from pipeline.data.parsing.categories import without_unused
from pipeline.data.parsing.kinds import Values
from pipeline.data.reading import Reading, date_columns, find_needs, open_sheets, start_reading
from pipeline.data.table import Table, content_hash, lacking, left_out, refuse_blanks, repeated
from pipeline.data.time.calendar import Calendar, infer_calendar
from pipeline.data.time.joins import join
from pipeline.data.where import nothing_left, passes
from pipeline.errors import ConfigError, DataError, PipelineError
from pipeline.results import LeftOut
from pipeline.results.messages import Message, say

# A date column that the config does not name is the time only if it costs no more of the rows.
MOST_UNDATED = 0.05


def load(config: Config) -> Table:
    try:
        return _load(config)
    except PipelineError as error:
        raise type(error)(redact(error.message, config), error.key) from None
    finally:
        pa.default_memory_pool().release_unused()  # or it would add to the peak of the analysis


def _load(config: Config) -> Table:
    reading, time, calendar = _open(config)
    notes = reading.origin.notes
    keep, removed = _filter(config, reading)
    if time is None and reading.dated:
        time = _detect_time(config, reading, keep)
    if time:
        times = pd.Series(reading.whole(time), copy=False)
        if (undated := times.isna().to_numpy() & (True if keep is None else keep)).any():
            refuse_blanks(config, time, reading.rows[undated])
            removed.append(left_out(lacking(time), reading.rows[undated]))
            keep = ~undated if keep is None else keep & ~undated
            if not keep.any():
                raise reading.origin.fault(f"no row has a value for the time column `{time}`")
        calendar = calendar or infer_calendar(times)
        if calendar.strays and (extra := _extra_rows(config, reading, time, calendar, keep)).any():
            reason = say("data.left_out.off_rhythm", period=calendar.period)
            removed.append(left_out(reason, reading.rows[extra]))
            keep = ~extra if keep is None else keep & ~extra
    frame = _frame(config, reading, time, keep)
    asked = read_asked(config, frame, notes, reading.joined or [reading.origin])
    return Table(
        frame,
        len(reading.rows),
        content_hash(frame, asked),
        time,
        calendar,
        config.id,
        config.series,
        tuple(removed),
        tuple(dict.fromkeys(notes)),
        asked,
        reading.header,
        tuple(reading.dated),
    )


def _open(config: Config) -> tuple[Reading, str | None, Calendar | None]:
    """The sources' bytes are let go when this returns."""
    sheets = open_sheets(config)
    source = config.dataset[0]
    if len(sheets) > 1 or config.frequency:
        reading, time, calendar = join(config, sheets)
        return (reading, None, None) if config.time == "none" else (reading, time, calendar)
    if source.aggregate:
        raise ConfigError("`aggregate` needs a `frequency` to sum to", ("dataset", 0, "aggregate"))
    if source.utc_midnights:
        key = ("dataset", 0, "utc_midnights")
        raise ConfigError("`utc_midnights` needs a `frequency`, such as `day` or `month`", key)
    if source.time and not config.time:
        config = config.model_copy(update={"time": source.rename.get(source.time, source.time)})
    needs = find_needs(config, sheets)
    dated = [] if config.time else date_columns(config, sheets[0], needs)
    numbers = {need.name for need in needs if need.role == Role.NUMBER}
    dated = [name for name in dated if name not in numbers]
    offered = [Need(name, Role.TIME, ()) for name in dated if len(dated) == 1]
    reading = start_reading(config, sheets[0], [*needs, *offered])
    reading.dated = dated
    reading.used = [need.name for need in needs]
    return reading, time_of(config), None


def _filter(config: Config, reading: Reading) -> tuple[np.ndarray | None, list[LeftOut]]:
    """Which rows pass `where` (None for all), and what each filter removed."""
    keep, removed = np.ones(len(reading.rows), bool), []
    for index, text in enumerate(config.where):
        with at_key(("where", index)):
            rule = parse_filter(text, reading.roles)
            if rule.column not in reading.used:  # a join applied it, before summing the rows
                continue
            fails = keep & ~passes(rule, reading.whole(rule.column), reading.origin.notes)
        if fails.any():
            removed.append(left_out(say("data.left_out.filter", filter=text), reading.rows[fails]))
            keep &= ~fails
        if not keep.any():
            raise nothing_left(reading.origin.place, text, ("where", index))
    return (keep if removed else None), removed


def _detect_time(config: Config, reading: Reading, keep: np.ndarray | None) -> str | None:
    name, *others = reading.dated
    several = say("data.time.several", columns=reading.dated)
    reason = several if others else _why_not_time(config, reading, name, keep)
    reading.origin.note(
        say("data.time.none", reason=reason) if reason else say("data.time.found", column=name)
    )
    return None if reason else name


def _why_not_time(
    config: Config, reading: Reading, name: str, keep: np.ndarray | None
) -> Message | None:
    fault = None
    try:
        dates = reading.whole(name)
    except DataError as error:  # which matters only if the column would be the time
        fault, dates = error, pd.Categorical(reading.cells[name].text().to_pandas())
    rows = _keyed(config, reading, keep, {name: dates})
    undated = rows[name].isna()
    if undated.mean() > MOST_UNDATED:
        return say("data.time.often_blank", column=name)
    if name in (config.by, config.series) or repeated(rows[~undated]).any():
        return say("data.time.repeats", column=name)
    if fault:
        mend = "" if name in reading.used else "; or set `time: none` to ignore this column"
        raise DataError(fault.message + mend)
    return None


def _extra_rows(
    config: Config, reading: Reading, time: str, calendar: Calendar, keep: np.ndarray | None
) -> np.ndarray:
    """Strays that alone give a series two rows in a period, as today's quote does after the
    firsts of months. With them, no row would have one row before it."""
    rows = _keyed(config, reading, keep, {time: reading.whole(time)})
    stray = rows[time].isin(calendar.strays).to_numpy()
    rows[time] = calendar.periods(rows[time])
    extra = np.zeros(len(reading.rows), bool)
    if not repeated(rows[~stray]).any():
        extra[rows.index[stray & repeated(rows)]] = True
    return extra


def _keyed(
    config: Config, reading: Reading, keep: np.ndarray | None, columns: dict[str, Values]
) -> pd.DataFrame:
    """The kept rows of `columns`, beside the keys that tell one series from another."""
    keys = {key: reading.whole(key) for key in (config.by, config.series) if key}
    rows = pd.DataFrame(columns | keys, copy=False)
    return rows if keep is None else rows[keep]


def _frame(
    config: Config, reading: Reading, time: str | None, keep: np.ndarray | None
) -> pd.DataFrame:
    rows = reading.rows if keep is None else reading.rows[keep]
    columns = {}
    for name in dict.fromkeys(filter(None, [time, *reading.used])):
        columns[name] = without_unused(reading.kept(name, keep))
        reading.typed.pop(name, None)
        pa.default_memory_pool().release_unused()
    if time and not (columns[time][1:] > columns[time][:-1]).all():
        # Ties are put in order of their series, so that the order of the file does not matter.
        ties = [pd.factorize(columns[config.series], sort=True)[0]] if config.series else []
        order = np.lexsort([*ties, columns[time]])
        if (np.diff(order) != 1).any():
            rows = rows[order]
            for name in columns:
                columns[name] = columns[name][order]
    return pd.DataFrame(columns, rows, copy=False)
