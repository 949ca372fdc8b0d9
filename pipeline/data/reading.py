"""The config's columns in its sources: find them, and type them when they are wanted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.config.data_keys import ColumnKeys
from pipeline.config.expressions import parse_expression
from pipeline.config.schema import Config
from pipeline.data.cells import Cells, Origin, as_text, shortened
from pipeline.data.compute import computed
from pipeline.data.io.extract import extract
from pipeline.data.io.layout import is_figure
from pipeline.data.io.sheet import Sheet
from pipeline.data.io.sources import open_frame, open_source
from pipeline.data.needs import Header, Need, Role, needs_of, roles_of, share_named
from pipeline.data.parsing.date_parts import date_from_parts
from pipeline.data.parsing.kinds import Values, read_column
from pipeline.data.parsing.missing import filled_down, labels_only_first_rows, missing_code
from pipeline.data.parsing.period_numbers import refuse_weeks_typed_as_months
from pipeline.data.table import Omission
from pipeline.errors import ConfigError, DataError, suggestion
from pipeline.formatting import counted, listed
from pipeline.results.messages import Message


@dataclass
class Reading:
    """One source's columns. Each is typed late, so that rows filtered out cannot spoil it."""

    config: Config
    origin: Origin
    rows: pd.Index
    roles: dict[str, Role]
    header: tuple[str, ...]
    used: list[str] = field(default_factory=list)  # the columns that the config names
    dated: list[str] = field(default_factory=list)  # the columns of dates, if no time is named
    offered: list[str] = field(default_factory=list)  # to be tried as the time, in turn
    cells: dict[str, Cells] = field(default_factory=dict)
    typed: dict[str, Values] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    labelled: dict[str, list[object]] = field(default_factory=dict)  # the values that have names
    joined: list[Origin] = field(default_factory=list)  # the sources, if it is made by a join
    left_out: list[Omission] = field(default_factory=list)

    def column(self, name: str) -> Values:
        if name not in self.typed:
            self.typed[name] = self._read(name)
            self.cells.pop(name, None)
            pa.default_memory_pool().release_unused()
        return self.typed[name]

    def narrow(self, keep: np.ndarray) -> None:
        if keep.all():
            return
        self.rows = self.rows[keep]
        for name, cells in self.cells.items():
            self.cells[name] = replace(cells, values=cells.values.filter(keep), rows=self.rows)
            pa.default_memory_pool().release_unused()
        for name, values in self.typed.items():
            self.typed[name] = values[keep]
            pa.default_memory_pool().release_unused()

    def leave_out(self, reason: Message, unwanted: np.ndarray) -> None:
        if unwanted.any():
            self.left_out.append(Omission(reason, self.rows[unwanted]))
            self.narrow(~unwanted)

    def refuse_missing_codes(self, names: Iterable[str]) -> None:
        """Unless the config shows that the user knows the value."""
        config = self.config
        written = re.findall(r"\d[\d.]*", " ".join([*config.where, *config.compute.values()]))
        for name in names:
            values, column = self.column(name), config.column(name)
            is_amount = self.roles[name] not in (Role.LABEL, Role.TIME) and values.dtype == float
            if not is_amount or name in config.compute:
                continue
            code = missing_code(values, self.labelled.get(name, ()))
            if code is None or f"{abs(code):.15g}" in written:
                continue
            bound = "min" if code < 0 else "max"
            if getattr(column, bound) is None:
                rows = self.rows[values == code]
                raise DataError(
                    f"{self.origin.row(rows[0])}, column `{name}`: `{code:.15g}` looks like a code "
                    f"for a missing value ({counted(len(rows), 'row')}); under `columns`, give "
                    f"`{name}` `na: [{code:.15g}]` or, if the value is real, a `{bound}`"
                )

    def _read(self, name: str) -> Values:
        config = self.config
        if name in config.compute:
            cells = computed(name, config.compute[name], self.column, self.rows, self.origin)
        else:
            cells = self.cells[name]
            if self.roles[name] == Role.TIME and not cells.style.parts:
                cells.style.period = config.frequency
        values = read_column(cells, self.roles[name], config.column(name), name == config.id)
        if cells.style.week_start is not None:
            refuse_weeks_typed_as_months(config, name)
        return values


def open_sheets(config: Config, frame: pd.DataFrame | None) -> list[Sheet]:
    if frame is not None:
        return [open_frame(frame, config.dataset[0], ("dataset", 0))]
    matcher = partial(share_named, config)
    return [
        open_source(source, ("dataset", index), config.folder, matcher)
        for index, source in enumerate(config.dataset)
    ]


def find_needs(
    config: Config, sheets: list[Sheet], time: str | None, joined: bool = False
) -> list[Need]:
    """What the config asks for; an error for any name that no source has. `time` is the name of
    one that is made, by a join or from parts."""
    names = [name for sheet in sheets for name in sheet.names]
    _check_computed(config, [*names, time or ""])
    header = Header([*names, time or "", *config.compute])
    needs = needs_of(config, header)
    parts = [Need(part, Role.LABEL, need.key) for need in needs for part in need.parts]
    if not joined and (absent := [part for part in parts if part.name not in Header(names)]):
        raise no_column(absent[0], sheets)
    described = [Need(name, Role.LABEL, ("columns", name)) for name in config.columns]
    spellings: dict[int, str] = {}
    for need in (*needs, *described):
        if need.name not in header:
            raise no_column(need, sheets, config.compute)
        place = header.places(need.name)[0]
        is_computed = header.names[place] in config.compute
        first = spellings.setdefault(place, header.names[place] if is_computed else need.name)
        if first != need.name and (is_computed or need.key[0] != "where"):
            raise ConfigError(
                f"`{need.name}` is spelt `{first}` elsewhere in the config; use one spelling",
                need.key,
            )
    return needs


def _check_computed(config: Config, names: list[str]) -> None:
    pending = set(config.compute)
    for name, text in config.compute.items():
        key = ("compute", name)
        if name in names:
            raise ConfigError(f"the data has a column `{name}` already; choose another name", key)
        if early := [each for each in parse_expression(text).columns if each in pending]:
            raise ConfigError(f"`{early[0]}` is used before it is computed; move it up", key)
        pending.remove(name)


def no_column(need: Need, sheets: list[Sheet], more: Iterable[str] = ()) -> ConfigError:
    names = [*(name for sheet in sheets for name in sheet.names if name), *more]
    known = listed((f"`{shortened(name)}`" for name in dict.fromkeys(names)), most=12)
    places = " or ".join(sheet.origin.place for sheet in sheets)
    hint = suggestion(need.name, names) or f"; the columns are {known}"
    header = Header(names)
    parts = [part.strip() for part in re.split(r"[,+]", need.name)]
    if need.key[-1] != "response" and all(part in header for part in parts):
        hint = f"; write a list: [{', '.join(parts)}]"
    elif sum(part.strip() in header for part in re.split(r"[-+*/^]", need.name)) > 1:
        hint = "; work it out under `compute`, and use the name that it has there"
    return ConfigError(f"no column `{need.name}`{hint} (in {places})", need.key)


def start_reading(config: Config, sheet: Sheet, needs: list[Need]) -> Reading:
    roles = roles_of(needs)
    parts = {need.name: need.parts for need in needs if need.parts}
    pieces = [piece for each in parts.values() for piece in each]
    names = [name for name in roles if name not in (*config.compute, *parts)]
    numeric = [
        name
        for name in names
        if roles[name] > Role.LABEL
        and config.column(name).type in (None, "number")
        and not (config.column(name).format or config.column(name).reference)
    ]
    picking = [need.name for need in needs if need.key[:1] in (("where",), ("by",))]
    cells = extract(sheet, [*dict.fromkeys([*names, *pieces])] or sheet.names[:1], numeric, picking)
    source = next(iter(cells.values())).origin.source
    for name, each in cells.items():
        column = config.column(name)
        cells[name] = _with_blanks(each, column, _is_label(each, needs, column, pieces)).with_marks(
            column.na
        )
    for need in (need for need in needs if need.parts):
        try:
            cells[need.name] = date_from_parts(need.name, [cells[piece] for piece in need.parts])
        except DataError:
            if need.key:  # and not just offered, for its name
                raise
    first = next(iter(cells.values()))
    labels = {name: each.legend.label for name, each in cells.items() if each.legend.label}
    origin, header = replace(first.origin, source=source), tuple(sheet.names)
    reading = Reading(config, origin, first.rows, roles, header, cells=cells, labels=labels)
    reading.labelled = {name: list(each.legend.levels) for name, each in cells.items()}
    return reading


def _is_label(cells: Cells, needs: list[Need], column: ColumnKeys, pieces: list[str]) -> bool:
    """Whether it places rows, where an amount or an id is only its own row's."""
    own = [need for need in needs if need.name == cells.name and need.key]
    if cells.name in pieces or column.type == "category":
        return True
    if not own or any(n.key[0] == "id" or n.role in (Role.RESPONSE, Role.NUMBER) for n in own):
        return False
    return any(n.role != Role.VALUE for n in own) or not is_figure(
        as_text(cells.values[:1])[0].as_py()
    )


def _with_blanks(cells: Cells, column: ColumnKeys, is_label: bool) -> Cells:
    if column.blanks == "above":
        return filled_down(cells)
    if is_label and not column.blanks and labels_only_first_rows(cells):
        raise cells.fault(
            0,
            "is followed by blank cells, as each label is in a pivot table; under `columns`, give "
            f"`{cells.name}` `blanks: above` if they repeat the label, or else `blanks: missing`",
        )
    return cells
