"""The rows under `predict`, typed as the data's columns are."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.config.data_keys import Source
from pipeline.config.schema import Config
from pipeline.config.terms import parse_term
from pipeline.data.cells import EXACT_POINT, Cells, Origin, Style, as_text, fold, is_date
from pipeline.data.compute import computed
from pipeline.data.io.extract import extract
from pipeline.data.io.sheet import Sheet
from pipeline.data.io.sources import open_frame, open_source
from pipeline.data.needs import Header, at_key
from pipeline.data.parsing.categories import find_category, has_levels, read_categories
from pipeline.data.parsing.date_parts import date_from_parts
from pipeline.data.parsing.durations import read_amounts
from pipeline.data.parsing.kinds import Values, read_as_dates
from pipeline.data.table import Table
from pipeline.errors import ConfigError, DataError, suggestion
from pipeline.formatting import listed
from pipeline.results.messages import say

KEY = ("predict",)
LOOKING_BACK = ("lag", "diff", "pct_change")
Answer = TypeVar("Answer")
# A value this many times the data's largest is on another scale, and no mere extrapolation.
FAR = 10


@dataclass(frozen=True)
class Conventions:
    """What the dataset showed of how it is written."""

    sources: list[Origin]

    @property
    def may_have_decimal_commas(self) -> bool:
        return any(_decimal(each) == "," or each.source.separator == ";" for each in self.sources)

    def style(self, name: str) -> Style:
        """The column's own, filled in from the other columns where they agree."""
        holders = [each for each in self.sources if name in each.styles] or self.sources
        style = holders[0].styles.get(name, Style())
        decimal = style.decimal or _agreed(map(_decimal, holders))
        day_first = style.day_first
        if day_first is None:
            day_first = _agreed(s.day_first for each in holders for s in each.styles.values())
        return replace(style, decimal=decimal, day_first=day_first)

    def lent_to(self, cells: Cells) -> Cells:
        """They settle only what the file leaves open."""
        style, own = self.style(cells.name), cells.origin.usual_decimal
        origin = replace(
            cells.origin,
            usual_decimal=lambda: own() or style.decimal,
            styles={cells.name: Style(day_first=style.day_first)},
        )
        return replace(cells, origin=origin)


def _decimal(source: Origin) -> str | None:
    shown = _agreed(style.decimal for style in source.styles.values())
    return source.source.decimal or source.usual_decimal() or shown


def _agreed(answers: Iterable[Answer | None]) -> Answer | None:
    given = set(answers) - {None}
    return given.pop() if len(given) == 1 else None


def with_rows_to_predict(
    table: Table, config: Config, sources: list[Origin], rows: pd.DataFrame | None = None
) -> Table:
    """`rows` stand in for those under `predict`. `sources` are the dataset's."""
    frame, conventions, extra = table.frame, Conventions(sources), None
    style = table.styles.get(table.time or "", Style())
    names = list(dict.fromkeys([*frame, *_terms_looking_back(config, frame), *style.parts]))
    if rows is None and not isinstance(config.predict, str):
        try:
            cells = _in_list(config.predict, names)
            asked = _typed(config, _dated(cells, table), frame, conventions, by_hand=True)
        except DataError as error:
            raise ConfigError(error.message, KEY) from None
    else:
        sheet = _open(config, rows, names, conventions)
        cells, extra = _in_sheet(config, sheet, names, frame)
        cells = {name: conventions.lent_to(each) for name, each in cells.items()}
        asked = _typed(config, _dated(cells, table), frame, conventions, by_hand=False)
    notes = [say("data.asked", note=note) for note in next(iter(cells.values())).origin.notes]
    earlier = (note for note in table.notes if getattr(note, "code", "") != "data.asked")
    return replace(table, asked=asked, asked_extra=extra, notes=(*earlier, *notes))


def _dated(cells: dict[str, Cells], table: Table) -> dict[str, Cells]:
    """With the time made from its parts, if it was so in the data."""
    time = table.time or ""
    style = table.styles.get(time, Style())
    given = [cells[part] for part in style.parts if part in cells]
    if time in cells or not given:
        return cells
    if len(given) < len(style.parts):
        if all(part.name in table.frame for part in given):  # they are predictors too
            return cells
        raise given[0].origin.fault(f"a date needs each of {listed(style.parts)}")
    given[1].origin.styles[time] = Style(week_start=style.week_start)
    return cells | {time: date_from_parts(time, given, style.period)}


def _terms_looking_back(config: Config, frame: pd.DataFrame) -> list[str]:
    """A row to predict has no past of its own, so it may state `diff(x)` as well as `x`."""
    models = (config, *config.alternatives().values())
    terms = (parse_term(text, frame.columns) for model in models for text in model.predictors)
    parts = (part for term in terms for part in term.walk())
    return list(dict.fromkeys(part.text for part in parts if part.function in LOOKING_BACK))


def _open(
    config: Config, rows: pd.DataFrame | None, names: list[str], conventions: Conventions
) -> Sheet:
    """The file is often a further export like the dataset, so it is read as that is."""
    na = tuple(mark for each in config.dataset for mark in each.na)
    if rows is not None:
        return open_frame(rows, Source.model_construct(na=na), KEY)

    def opened(separator: str | None = None) -> Sheet:
        source = Source(path=str(config.predict), na=na, separator=separator)
        return open_source(
            source, KEY, config.folder, lambda h: sum(n in h for n in names) / len(names)
        )

    sheet = opened()
    lone_column = len(sheet.names) == 1 and sheet.origin.source.separator == ","
    # With `;`, 12,5 is one cell.
    return opened(";") if lone_column and conventions.may_have_decimal_commas else sheet


def _in_sheet(
    config: Config, sheet: Sheet, names: list[str], frame: pd.DataFrame
) -> tuple[dict[str, Cells], pd.DataFrame | None]:
    """The cells of the columns in use, and the text of the others."""
    renames = {fold(old): new for each in config.dataset for old, new in each.rename.items()}
    header = Header(renames.get(fold(name), name) for name in sheet.names)
    if not (given := [name for name in names if name in header]):
        raise sheet.origin.fault(f"it has none of the model's columns ({listed(names)})")
    taken = {place for name in given for place in header.places(name)}
    distinct = [
        name if place in taken or header.places(name) == [place] else f"{name} ({place + 1})"
        for place, name in enumerate(header.names)
    ]
    others = [name for place, name in enumerate(distinct) if place not in taken]
    numeric = set(frame.select_dtypes(float)) - {config.id}
    # Whoever passes a frame expects an answer for each of its rows, even a last one named Total.
    sheet = replace(sheet, names=distinct, has_totals=not sheet.counts_blank_rows)
    cells = extract(sheet, [*given, *others], numeric)
    rows = cells[given[0]].rows
    extra = {name: _as_written(cells.pop(name)) for name in others}
    return cells, pd.DataFrame(extra, rows) if extra else None


def _as_written(cells: Cells) -> pd.api.extensions.ExtensionArray:
    if is_date(cells.values) or has_levels(cells):
        return pd.Series(read_categories(cells.unnoted())).astype("str").fillna("").array
    return pd.array(pc.replace_substring(as_text(cells.values), EXACT_POINT, "."), dtype="str")


def _in_list(rows: tuple[dict[str, str], ...], names: list[str]) -> dict[str, Cells]:
    header = Header(names)
    texts: dict[str, list[str]] = {}
    for index, row in enumerate(rows):
        if not row:
            raise ConfigError("a row to predict needs at least one value", (*KEY, index))
        for written, text in row.items():
            with at_key((*KEY, index, written)):
                term = parse_term(written, header).text
            if term not in header:
                hint = suggestion(written, names) or f"; it uses {listed(names)}"
                raise ConfigError(
                    f"the config uses no column `{written}`{hint}", (*KEY, index, written)
                )
            name = names[header.places(term)[0]]
            if name not in texts:
                texts[name] = [""] * len(rows)
            texts[name][index] = text
    numbers, origin = pd.RangeIndex(1, len(rows) + 1), Origin("`predict`")
    return {n: Cells(n, pa.chunked_array([t]), numbers, origin) for n, t in texts.items()}


def _typed(
    config: Config,
    cells: dict[str, Cells],
    frame: pd.DataFrame,
    conventions: Conventions,
    by_hand: bool,
) -> pd.DataFrame:
    columns, first = {}, next(iter(cells.values()))
    for name, each in cells.items():
        each.style.week_start = conventions.style(name).week_start  # then 202602 is no month
        each = each.with_marks(config.column(name).na)
        if name not in frame and any(name in other.style.parts for other in cells.values()):
            columns[name] = read_categories(each)
            continue
        values = _like(frame.get(name, pd.Series(dtype=float)), each, config)
        model = _in_units_of(name, frame)
        if model in frame and frame[model].dtype == values.dtype == float:
            data, unit = frame[model].to_numpy(), conventions.style(model).unit
            values = on_scale_of(data, unit, each, np.asarray(values), by_hand)
        columns[name] = values
    asked = pd.DataFrame(columns, first.rows)
    for name in config.compute:
        _compute(config, name, asked, frame, first.origin)
    return asked


def _compute(
    config: Config, name: str, asked: pd.DataFrame, frame: pd.DataFrame, origin: Origin
) -> None:
    """Add a computed column, in the rows that do not give it outright."""

    def column(each: str) -> Values:
        return (asked[each] if each in asked else frame[each][:0].reindex(asked.index)).values

    cells = computed(name, config.compute[name], column, asked.index, origin, check_spelling=False)
    values = pd.Series(_like(frame[name], cells, config), asked.index)
    if name in asked:
        if values.dtype == "category":
            levels = values.cat.categories.union(asked[name].cat.categories, sort=False)
            values, asked[name] = (
                each.cat.set_categories(levels) for each in (values, asked[name])
            )
        asked[name] = asked[name].fillna(values)
    elif values.notna().any():
        asked[name] = values


def _in_units_of(name: str, frame: pd.DataFrame) -> str:
    """`lag(x)` and `diff(x)` are in the units of x."""
    if name in frame:
        return name
    term = parse_term(name, frame.columns)
    return _in_units_of(term.parts[0].text, frame) if term.function in ("lag", "diff") else name


def _like(model: pd.Series, cells: Cells, config: Config) -> Values:
    if model.dtype.kind == "M":
        return read_as_dates(cells, config.column(cells.name).format)
    if model.dtype == float:
        try:
            return read_amounts(cells)
        except DataError:
            if cells.name != config.id:  # "new house" may name a row among numbered ones
                raise
            return read_categories(cells, keep_case=True)
    values, known = read_categories(cells, cells.name == config.id), model.cat.categories
    if cells.name != config.id:
        values = values.map(lambda name: find_category(name, known) or name, na_action="ignore")
    new = pd.Index(values.dropna().unique(), dtype="str").difference(known)
    return pd.Categorical(values.astype(object), known.append(new))


def on_scale_of(
    data: np.ndarray, data_unit: str, cells: Cells, asked: np.ndarray, by_hand: bool
) -> np.ndarray:
    """25% is 25 in one source and 0.25 in another. `asked` are the numbers in `cells`, and
    `by_hand` says that they stand in the config."""
    if (cells.style.unit == "%") == (data_unit == "%"):
        return asked
    sizes, asked_sizes = np.abs(data[~np.isnan(data)]), np.abs(np.nan_to_num(asked))
    if not (sizes.any() and asked_sizes.any()):
        return asked
    position, size, largest = int(asked_sizes.argmax()), asked_sizes.max(), sizes.max()
    value = asked[position]
    if data_unit == "%":
        # A spreadsheet stores 25% as 0.25, but a person who types a value in range means it.
        like_a_fraction = size <= min(largest / FAR, max(1, largest / 100))
        if like_a_fraction and not (by_hand and size >= sizes.min()):
            raise cells.fault(
                position,
                f"could be {100 * value:g}% or {value:g}%, since the dataset is in percent; "
                "write it as text with its % sign",
            )
        return asked
    if size <= FAR * largest and np.median(sizes) > 1:
        return asked
    if size > FAR * largest and largest <= 1 and size / 100 <= 2 * largest:
        cells.note("data.as_fractions")
        return asked / 100
    raise cells.fault(
        position,
        f"could be {value:g} or {value / 100:g}, since the dataset has no % sign; write it "
        "without one, as the dataset would",
    )
