"""Decide whether a column holds numbers, dates or categories, and read it so."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.config.data_keys import ColumnKeys
from pipeline.data.cells import Cells, as_text, fold, is_date, is_duration, is_number, is_text
from pipeline.data.needs import Role
from pipeline.data.parsing.categories import has_levels, read_categories, with_reference
from pipeline.data.parsing.dates import from_digits, from_serials, look_like_dates, read_dates
from pipeline.data.parsing.durations import look_like_durations, read_amounts
from pipeline.data.parsing.numbers import plain_digits, read_numbers, shapes_in
from pipeline.data.parsing.period_numbers import from_period_numbers
from pipeline.errors import DataError

Values: TypeAlias = np.ndarray | pd.Categorical
DATE_NAME = re.compile(r"(.*[ _])?(date|datum|fecha|timestamp)|month|day|period|year_?month")
VOTERS = 2_000  # cells, spread over the column, that decide between numbers and text
# With more distinct values than this, "12 kg" or "3.4K" is a measurement and not a class.
MOST_CLASSES = 20


def read_column(cells: Cells, role: Role, column: ColumnKeys, is_id: bool = False) -> Values:
    named = role < Role.TIME and not column.format and has_levels(cells)
    if column.type == "category" or (not column.type and (named or column.reference is not None)):
        if role >= Role.TIME:
            raise cells.origin.fault(
                f"`{cells.name}` is used where a number or date is needed, but `columns` makes "
                "it a category"
            )
        values = read_categories(cells, is_id)
        if column.reference is None:
            return values
        return with_reference(values, cells.name, column.reference)
    if column.type == "number" or role == Role.NUMBER:
        return _within_bounds(cells, column)
    if role == Role.RESPONSE:
        return read_categories(cells) if _holds_words(cells) else _within_bounds(cells, column)
    if column.type == "date" or column.format:
        return read_as_dates(cells, column.format)
    if is_date(cells.values):
        return read_dates(cells)
    sample = None if is_number(cells.values) else _spread(cells)
    if (
        role == Role.VALUE
        and sample is not None
        and (is_duration(cells.values) or look_like_durations(sample))
    ):
        return _within_bounds(cells, column)
    if sample is not None and look_like_dates(sample.to_pylist()):
        if role > Role.LABEL:
            return read_dates(cells)
        with suppress(DataError):
            return read_dates(cells)
    elif sample is None or _look_like_numbers(sample, measurements=role != Role.TIME):
        if role == Role.TIME:
            return _as_time(cells)
        if role == Role.LABEL:
            return _as_labels(cells, is_id)
        if not _has_codes(cells):
            return _within_bounds(cells, column)
        cells.note("data.codes")
    return read_dates(cells) if role == Role.TIME else read_categories(cells, is_id)


def holds_dates(sample: Cells, column: ColumnKeys) -> bool:
    """Whether a column could be the time, going by its first rows."""
    if column.type or column.format:
        return column.type in (None, "date")
    if is_date(sample.values):
        return True
    if not is_number(sample.values) and look_like_dates(sample.text().to_pylist()):
        return True
    if DATE_NAME.fullmatch(fold(sample.name)):
        with suppress(DataError):
            return _as_time(sample.unnoted()).dtype != float
    return False


def _holds_words(cells: Cells) -> bool:
    if not is_text(cells.values):
        return False
    sample = _spread(cells)
    figures = _look_like_numbers(sample, measurements=True) or look_like_durations(sample)
    return not (figures or look_like_dates(sample.to_pylist()))


def _spread(cells: Cells) -> pa.Array:
    values = cells.values.drop_null()
    places = np.linspace(0, len(values) - 1, min(len(values), VOTERS)).astype(int)
    return plain_digits(replace(cells, values=values.take(places)).text())


def _look_like_numbers(sample: pa.Array, measurements: bool) -> bool:
    """By most cells, or by most distinct values: one unknown mark may fill half the column."""
    distinct = pc.unique(sample)
    for text in (sample, distinct):
        codes, shapes = shapes_in(text)
        numeric = [bool(shape.marks) for shape in shapes]
        if measurements and len(distinct) > MOST_CLASSES:
            numeric = [bool(s.marks or re.fullmatch(r"-?[\d.,]+ ?\D+", s.text)) for s in shapes]
        filled = np.array([not shape.missing for shape in shapes], bool)[codes].sum()
        if not filled:  # stars may be ratings
            return not any("*" in shape.text for shape in shapes)
        if 2 * np.array(numeric, bool)[codes].sum() > filled:
            return True
    return False


def _has_codes(cells: Cells) -> bool:
    if is_number(cells.values):
        return False
    text = cells.text()
    lengths = pc.binary_length(text).to_numpy()
    text = text.filter((pc.starts_with(text, "0").to_numpy(False) & (lengths > 1)) | (lengths > 15))
    if not any(shape.is_code for shape in shapes_in(text)[1]):
        return False
    return all(shape.text.isdigit() or shape.missing for shape in shapes_in(cells.text())[1])


def _as_labels(cells: Cells, is_id: bool) -> Values:
    """Numbers, unless that would lose a leading zero or make 1.1 and 1.10 the same."""
    with suppress(DataError):
        numbers = read_numbers(cells.unnoted())
        known = ~np.isnan(numbers)
        if not (np.abs(numbers) >= 1e15).any() and not _has_codes(cells):
            if is_number(cells.values):
                return numbers
            written = pc.count_distinct(as_text(cells.values).filter(known)).as_py()
            if written == len(pd.unique(numbers[known])):
                return numbers
    return read_categories(cells, is_id)


def _as_time(cells: Cells) -> np.ndarray:
    numbers = read_numbers(cells)
    dates = from_period_numbers(cells, numbers)
    if dates is None:
        dates = from_digits(numbers)
    if dates is None and DATE_NAME.fullmatch(fold(cells.name)):
        dates = _from_serials(cells, numbers)
    return numbers if dates is None else dates


def read_as_dates(cells: Cells, form: str | None) -> np.ndarray:
    if not form and not is_date(cells.values):
        with suppress(DataError):
            numbers = read_numbers(cells)
            for reader in (_from_serials, from_period_numbers):
                if (dates := reader(cells, numbers)) is not None:
                    return dates
    return read_dates(cells, form)


def _from_serials(cells: Cells, numbers: np.ndarray) -> np.ndarray | None:
    dates = from_serials(numbers)
    if dates is not None:
        cells.note("data.serials", first=str(np.nanmin(dates).astype("datetime64[D]")))
    return dates


def _within_bounds(cells: Cells, column: ColumnKeys) -> np.ndarray:
    numbers = read_amounts(cells)
    for key, bound, beyond in (("min", column.min, np.less), ("max", column.max, np.greater)):
        if bound is not None and (impossible := beyond(numbers, bound)).any():
            raise cells.fault(
                impossible.argmax(),
                f"is beyond the column's `{key}` of {bound:g}; correct it, or list it under `na` "
                "if it marks a missing value",
            )
    return numbers
