"""The rows under `predict`, typed as the data's columns are."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa

from pipeline.config.schema import Config, Source
from pipeline.config.terms import parse_term
from pipeline.data.categories import find_category, read_categories
from pipeline.data.cells import Cells, Origin, fold
from pipeline.data.durations import read_amounts
from pipeline.data.extract import extract
from pipeline.data.kinds import Values, read_as_dates
from pipeline.data.needs import Header, at_key
from pipeline.data.sources import open_source
from pipeline.errors import ConfigError, DataError, suggestion
from pipeline.formats import listed

KEY = ("predict",)
LOOKING_BACK = ("lag", "diff", "pct_change")


def read_asked(
    config: Config, frame: pd.DataFrame, notes: list[str], sources: list[Origin]
) -> pd.DataFrame | None:
    if not config.predict:
        return None
    names = [*frame, *_terms_looking_back(config, frame)]
    if isinstance(config.predict, str):
        cells = _in_file(config, config.predict, names, frame)
        asked = _typed(config, cells, frame)
        notes += [f"Rows to predict: {note}" for note in next(iter(cells.values())).origin.notes]
        return asked
    try:
        return _typed(config, _in_list(config.predict, names), frame)
    except DataError as error:
        raise ConfigError(error.message, KEY) from None


def _terms_looking_back(config: Config, frame: pd.DataFrame) -> list[str]:
    """A row to predict has no past of its own, so it may state `diff(x)` as well as `x`."""
    models = (config, *config.alternatives().values())
    terms = (parse_term(text, frame.columns) for model in models for text in model.predictors)
    parts = (part for term in terms for part in term.walk())
    return list(dict.fromkeys(part.text for part in parts if part.function in LOOKING_BACK))


def _in_file(config: Config, path: str, names: list[str], frame: pd.DataFrame) -> dict[str, Cells]:
    source = Source(path=path, na=tuple(mark for each in config.dataset for mark in each.na))
    sheet = open_source(
        source, KEY, config.folder, lambda h: sum(n in h for n in names) / len(names)
    )
    # The file is often a further export like the dataset, so it is read as that is.
    renames = {fold(old): new for each in config.dataset for old, new in each.rename.items()}
    header = Header(renames.get(fold(name), name) for name in sheet.names)
    origin, decimal = sheet.origin, config.dataset[0].decimal
    origin = replace(origin, usual_decimal=lambda: sheet.origin.usual_decimal() or decimal)
    if not (given := [name for name in names if name in header]):
        raise origin.fault(f"it has none of the model's columns ({listed(names)})")
    numeric = set(frame.select_dtypes(float)) - {config.id}
    return extract(replace(sheet, origin=origin, names=header.names), given, numeric)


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


def _typed(config: Config, cells: dict[str, Cells], frame: pd.DataFrame) -> pd.DataFrame:
    columns = {
        name: _like(frame.get(name, pd.Series(dtype=float)), each, config)
        for name, each in cells.items()
    }
    return pd.DataFrame(columns, next(iter(cells.values())).rows)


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
