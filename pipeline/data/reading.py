"""The config's columns in its sources: find them, and type them when they are wanted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from pipeline.config.schema import Config
from pipeline.data.cells import Cells, Origin, shortened
from pipeline.data.io.extract import extract
from pipeline.data.io.sheet import Sheet
from pipeline.data.io.sources import open_source
from pipeline.data.needs import Header, Need, Role, needs_of, share_named
from pipeline.data.parsing.kinds import Values, holds_dates, read_column
from pipeline.data.parsing.period_numbers import refuse_weeks_typed_as_months
from pipeline.errors import ConfigError, suggestion
from pipeline.formatting import listed


@dataclass
class Reading:
    """One source's columns. Each is typed late, so that rows filtered out cannot spoil it."""

    config: Config
    origin: Origin
    rows: pd.Index
    roles: dict[str, Role]
    header: tuple[str, ...]
    used: list[str] = field(default_factory=list)  # the columns that the config names
    dated: list[str] = field(default_factory=list)  # the columns that could be the time
    cells: dict[str, Cells] = field(default_factory=dict)
    typed: dict[str, Values] = field(default_factory=dict)
    joined: list[Origin] = field(default_factory=list)  # the sources, if it is made by a join

    def whole(self, name: str) -> Values:
        if name not in self.typed:
            self.typed[name] = self._read(self.cells[name])
            del self.cells[name]
        return self.typed[name]

    def kept(self, name: str, keep: np.ndarray | None) -> Values:
        if keep is None:
            return self.whole(name)
        if name in self.typed:
            return self.typed[name][keep]
        return self._read(self.cells.pop(name).only(keep))

    def _read(self, cells: Cells) -> Values:
        name = cells.name
        values = read_column(
            cells, self.roles[name], self.config.column(name), name == self.config.id
        )
        if cells.style.week_start is not None:
            refuse_weeks_typed_as_months(self.config, name)
        return values


def open_sheets(config: Config) -> list[Sheet]:
    matcher = partial(share_named, config)
    return [
        open_source(source, ("dataset", index), config.folder, matcher)
        for index, source in enumerate(config.dataset)
    ]


def find_needs(config: Config, sheets: list[Sheet], joined_time: str | None = None) -> list[Need]:
    """What the config asks for; an error for any name that no source has."""
    header = Header([*(name for sheet in sheets for name in sheet.names), joined_time or ""])
    needs = needs_of(config, header)
    described = [Need(name, Role.LABEL, ("columns", name)) for name in config.columns]
    spellings: dict[int, str] = {}
    for need in (*needs, *described):
        if need.name not in header:
            raise no_column(need, sheets)
        first = spellings.setdefault(header.places(need.name)[0], need.name)
        if first != need.name and need.key[0] != "where":
            raise ConfigError(
                f"`{need.name}` is spelt `{first}` elsewhere in the config; use one spelling",
                need.key,
            )
    return needs


def no_column(need: Need, sheets: list[Sheet]) -> ConfigError:
    names = [name for sheet in sheets for name in sheet.names if name]
    known = listed((f"`{shortened(name)}`" for name in dict.fromkeys(names)), most=12)
    places = " or ".join(sheet.origin.place for sheet in sheets)
    hint = suggestion(need.name, names) or f"; the columns are {known}"
    parts, header = [part.strip() for part in re.split(r"[,+]", need.name)], Header(names)
    if "predictors" in need.key and all(part in header for part in parts):
        hint = f"; write a list: [{', '.join(parts)}]"
    return ConfigError(f"no column `{need.name}`{hint} (in {places})", need.key)


def date_columns(config: Config, sheet: Sheet, needs: Iterable[Need]) -> list[str]:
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


def start_reading(config: Config, sheet: Sheet, needs: Iterable[Need]) -> Reading:
    roles: dict[str, Role] = {}
    for need in needs:
        roles[need.name] = max(need.role, roles.get(need.name, need.role))
    numeric = [
        name
        for name, role in roles.items()
        if role > Role.LABEL
        and config.column(name).type in (None, "number")
        and not (config.column(name).format or config.column(name).reference)
    ]
    cells = extract(sheet, roles, numeric)
    rows = next(iter(cells.values())).rows
    return Reading(config, sheet.origin, rows, roles, tuple(sheet.names), cells=cells)
