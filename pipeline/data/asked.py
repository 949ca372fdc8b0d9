"""The rows under `predict`, typed as the data's columns are."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from pipeline.config.data_keys import Source
from pipeline.config.schema import Config
from pipeline.config.terms import parse_term
from pipeline.data.categories import find_category, read_categories
from pipeline.data.cells import Cells, Origin, fold
from pipeline.data.conventions import Conventions
from pipeline.data.durations import read_amounts
from pipeline.data.extract import extract
from pipeline.data.kinds import Values, read_as_dates
from pipeline.data.needs import Header, at_key
from pipeline.data.percentages import on_scale_of
from pipeline.data.sheet import Sheet
from pipeline.data.sources import open_source
from pipeline.errors import ConfigError, DataError, suggestion
from pipeline.formatting import listed

KEY = ("predict",)
LOOKING_BACK = ("lag", "diff", "pct_change")


def read_asked(
    config: Config, frame: pd.DataFrame, notes: list[str], sources: list[Origin]
) -> pd.DataFrame | None:
    if not config.predict:
        return None
    names = [*frame, *_terms_looking_back(config, frame)]
    conventions = Conventions(sources)
    if isinstance(config.predict, str):
        cells = _in_file(config, config.predict, names, frame, conventions)
        asked = _typed(config, cells, frame, conventions)
    else:
        try:
            cells = _in_list(config.predict, names)
            asked = _typed(config, cells, frame, conventions)
        except DataError as error:
            raise ConfigError(error.message, KEY) from None
    notes += [f"Rows to predict: {note}" for note in next(iter(cells.values())).origin.notes]
    return asked


def _terms_looking_back(config: Config, frame: pd.DataFrame) -> list[str]:
    """A row to predict has no past of its own, so it may state `diff(x)` as well as `x`."""
    models = (config, *config.alternatives().values())
    terms = (parse_term(text, frame.columns) for model in models for text in model.predictors)
    parts = (part for term in terms for part in term.walk())
    return list(dict.fromkeys(part.text for part in parts if part.function in LOOKING_BACK))


def _in_file(
    config: Config, path: str, names: list[str], frame: pd.DataFrame, conventions: Conventions
) -> dict[str, Cells]:
    """The file is often a further export like the dataset, so it is read as that is."""

    def opened(separator: str | None = None) -> Sheet:
        na = tuple(mark for each in config.dataset for mark in each.na)
        source = Source(path=path, na=na, separator=separator)
        return open_source(
            source, KEY, config.folder, lambda h: sum(n in h for n in names) / len(names)
        )

    sheet = opened()
    lone_column = len(sheet.names) == 1 and sheet.origin.source.separator == ","
    if lone_column and conventions.may_have_decimal_commas:
        sheet = opened(";")  # so that 12,5 is one cell
    renames = {fold(old): new for each in config.dataset for old, new in each.rename.items()}
    header = Header(renames.get(fold(name), name) for name in sheet.names)
    if not (given := [name for name in names if name in header]):
        raise sheet.origin.fault(f"it has none of the model's columns ({listed(names)})")
    numeric = set(frame.select_dtypes(float)) - {config.id}
    cells = extract(replace(sheet, names=header.names), given, numeric)
    return {name: conventions.lent_to(each) for name, each in cells.items()}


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
    config: Config, cells: dict[str, Cells], frame: pd.DataFrame, conventions: Conventions
) -> pd.DataFrame:
    columns, typed = {}, not isinstance(config.predict, str)
    for name, each in cells.items():
        each.style.week_start = conventions.style(name).week_start  # then 202602 is no month
        values = _like(frame.get(name, pd.Series(dtype=float)), each, config)
        model = _in_units_of(name, frame)
        if model in frame and frame[model].dtype == values.dtype == float:
            data, unit = frame[model].to_numpy(), conventions.style(model).unit
            values = on_scale_of(data, unit, each, np.asarray(values), typed)
        columns[name] = values
    return pd.DataFrame(columns, next(iter(cells.values())).rows)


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
