"""The columns that could be the time, going by their first rows and their names."""

import re
from collections.abc import Iterable

import pandas as pd

from pipeline.config.schema import Config
from pipeline.data.cells import Cells, as_text, fold, is_missing
from pipeline.data.io.sheet import Sheet
from pipeline.data.needs import Header, Need, Role, time_name
from pipeline.data.parsing.date_parts import NAMES
from pipeline.data.parsing.kinds import holds_dates


def offered_dates(config: Config, sheet: Sheet, needs: list[Need]) -> list[Need]:
    amounts = {need.name for need in needs if need.role in (Role.NUMBER, Role.RESPONSE)}
    dated = (name for name in _date_columns(config, sheet, needs) if name not in amounts)
    return [Need(name, Role.TIME, ()) for name in dated]


def offered_years(config: Config, sheet: Sheet, needs: list[Need]) -> list[Need]:
    """A column that is named as years are; then ever finer dates, of columns named as its parts."""
    spelt = {fold(name): name for name in (*sheet.names, *config.columns, *(n.name for n in needs))}
    header = Header(sheet.names)
    named = {
        part: spelt[fold(name)]
        for part, pattern in NAMES.items()
        for name in sheet.names
        if pattern.fullmatch(fold(name)) and len(header.places(name)) == 1
    }
    if not (year := named.get("year")):
        return []
    sample = as_text(sheet.sample[header.places(year)[0]]).to_pylist()
    if not all(
        is_missing(text) or re.fullmatch(r"(1[6-9]|2[01])\d\d(\W0)?", text) for text in sample
    ):
        return []
    finer = (("quarter",), ("month",), ("week",), ("month", "day"))
    dates = [(year, *map(named.__getitem__, kinds)) for kinds in finer if set(kinds) <= set(named)]
    offered = [Need(time_name(parts), Role.TIME, (), parts) for parts in dates]
    column = config.column(year)
    if year == config.response or column.type == "category" or column.reference:
        return offered
    return [Need(year, Role.TIME, ()), *offered]


def _date_columns(config: Config, sheet: Sheet, needs: Iterable[Need]) -> list[str]:
    """The columns that hold dates, named as the config spells them if it does."""
    header = Header(sheet.names)
    named = (*config.columns, *(need.name for need in needs))
    spelt = {header.places(name)[0]: name for name in reversed(named) if name in header}
    found = []
    for place, values in enumerate(sheet.sample):
        name = spelt.get(place, sheet.names[place])
        sample = Cells(name, values, pd.RangeIndex(1, len(values) + 1), sheet.origin)
        if name and holds_dates(sample, config.column(name)):
            found.append(name)
    return found
