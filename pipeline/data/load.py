"""From a config to its table."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.config.environment import redact
from pipeline.config.expressions import parse_expression
from pipeline.config.filters import parse_filter
from pipeline.config.schema import Config
from pipeline.data.asked import with_rows_to_predict
from pipeline.data.cells import Origin
from pipeline.data.needs import at_key, parts_of, time_of
from pipeline.data.parsing.categories import without_unused
from pipeline.data.reading import Reading, find_needs, open_sheets, start_reading
from pipeline.data.table import Omission, Table, content_hash
from pipeline.data.time.calendar import Calendar
from pipeline.data.time.candidates import offered_dates, offered_years
from pipeline.data.time.joins import join
from pipeline.data.time.order import keep_in_time, put_in_order
from pipeline.data.where import nothing_left, passes
from pipeline.errors import ConfigError, DataError, PipelineError
from pipeline.results.messages import say

YES = ("yes", "true", "y")


def load(config: Config, frame: pd.DataFrame | None = None) -> Table:
    """A `frame` is read in place of the file that `dataset` names, and is left as it is."""
    try:
        return _load(config, frame)
    except PipelineError as error:
        raise type(error)(redact(error.message, config), error.key) from None
    finally:
        pa.default_memory_pool().release_unused()  # or it would add to the peak of the analysis


def with_asked(table: Table, config: Config, frame: pd.DataFrame) -> Table:
    """The table, with one row to predict for each row of `frame`, in place of any that it had."""
    dataset = Origin("", styles=table.styles)
    return _hashed(with_rows_to_predict(table, config, [dataset], frame))


def _load(config: Config, frame: pd.DataFrame | None) -> Table:
    reading, time, calendar = _open(config, frame)
    rows_read, sources = len(reading.rows), reading.joined or [reading.origin]
    keep = _filter(config, reading)
    time, calendar = keep_in_time(reading, keep, time, calendar)
    table = Table(
        _with_event_last(_frame(reading, time), config),
        rows_read,
        time=time,
        calendar=calendar,
        id=config.id,
        series=config.series,
        left_out=tuple(reading.left_out),
        notes=tuple(dict.fromkeys(reading.origin.notes)),
        header=reading.header,
        date_columns=tuple(reading.dated),
        labels=reading.labels,
        files=reading.origin.files,
        joined=reading.origin.place if reading.joined else "",
        styles={name: style for each in sources for name, style in each.styles.items()},
    )
    return _hashed(with_rows_to_predict(table, config, sources) if config.predict else table)


def _hashed(table: Table) -> Table:
    return replace(table, hash=content_hash(table.frame, table.asked, table.asked_extra))


def _open(
    config: Config, frame: pd.DataFrame | None
) -> tuple[Reading, str | None, Calendar | None]:
    """The sources' bytes are let go when this returns."""
    sheets = open_sheets(config, frame)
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
        config = config.model_copy(update={"time": source.renamed_time})
    needs = find_needs(config, sheets, time_of(config) if parts_of(config.time) else None)
    dates = [] if config.time else offered_dates(config, sheets[0], needs)
    years = [] if config.time or dates else offered_years(config, sheets[0], needs)
    offered = dates if len(dates) == 1 else years
    reading = start_reading(config, sheets[0], needs + offered)
    reading.dated = [need.name for need in dates]
    reading.offered = [need.name for need in offered if need.name in reading.cells]
    reading.used = [need.name for need in needs]
    return reading, time_of(config), None


def _filter(config: Config, reading: Reading) -> np.ndarray:
    """Which rows pass `where`."""
    keep = np.ones(len(reading.rows), bool)
    for text in config.compute.values() if config.where else ():
        # A category that an expression names is no typo just because a filter removes it.
        if any(step.kind == "text" for step in parse_expression(text).steps):
            for name in parse_expression(text).columns:
                with suppress(DataError):
                    reading.column(name)
    for index, text in enumerate(config.where):
        with at_key(("where", index)):
            rule = parse_filter(text, reading.roles)
            if rule.column not in reading.used:  # a join applied it, before summing the rows
                continue
            fails = keep & ~passes(rule, reading.column(rule.column), reading.origin.notes)
        if fails.any():
            reason = say("data.left_out.filter", filter=text)
            reading.left_out.append(Omission(reason, reading.rows[fails], is_wanted=True))
            keep &= ~fails
        if not keep.any():
            raise nothing_left(reading.origin.place, text, ("where", index))
    return keep


def _frame(reading: Reading, time: str | None) -> pd.DataFrame:
    names = list(dict.fromkeys(filter(None, [time, *reading.used])))
    for name in names:
        reading.column(name)
    reading.refuse_missing_codes([] if reading.joined else names)
    rows, order = reading.rows, put_in_order(reading, time) if time else None
    columns = {}
    for name in names:  # one at a time, so that there is never a second copy of the table
        values = reading.typed.pop(name)
        columns[name] = without_unused(values if order is None else values[order])
        del values
        pa.default_memory_pool().release_unused()
    return pd.DataFrame(columns, rows if order is None else rows[order], copy=False)


def _with_event_last(frame: pd.DataFrame, config: Config) -> pd.DataFrame:
    """Of a response in two words, the event is yes, or true, or else the rarer one.

    It is settled here, for all the rows, so that every group of `by` has the same.
    """
    cells = frame.get(name := config.response.strip())
    if cells is None or cells.dtype != "category" or config.column(name).reference:
        return frame
    counts = cells.value_counts(sort=False)
    order = sorted(counts.index, key=lambda word: (word.casefold() in YES, -counts[word]))
    return frame.assign(**{name: cells.cat.reorder_categories(order)})
