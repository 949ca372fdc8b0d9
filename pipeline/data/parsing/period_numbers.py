"""Months and weeks that are written as numbers: 2023.12 and 202048."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.config.filters import parse_filter
from pipeline.config.schema import Config
from pipeline.data.cells import EXACT_POINT, Cells, fold
from pipeline.errors import ConfigError, DataError
from pipeline.formatting import YEARS

FIRST_YEAR, LAST_YEAR = YEARS
MONDAY, SUNDAY = 0, 6
WEEK_NAME = re.compile(r"week|woche|semaine|semana|(?<![a-z])(wk|kw)|ww$")
YEAR_POINT_MONTH = rf"^\d{{4}}[.{EXACT_POINT}]\d\d?$"
UNLESS_NUMBERS = "or `type: number` if it holds plain numbers"


def from_period_numbers(cells: Cells, numbers: np.ndarray) -> np.ndarray | None:
    """Dates where that is certain, None for plain numbers, and an error in between."""
    known = ~np.isnan(numbers)
    if not known.any():
        return None
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    if low >= FIRST_YEAR and high < LAST_YEAR:
        periods = _months(cells.only(known), numbers[known])
    elif low >= FIRST_YEAR * 100 and high < LAST_YEAR * 100:
        periods = _weeks(cells.only(known), numbers[known])
    else:
        return None
    if periods is None:
        return None
    dates = np.full(len(numbers), np.datetime64("NaT"), "datetime64[us]")
    dates[known] = periods
    return dates


def with_october(cells: Cells) -> Cells:
    """Whatever has been a number has lost its last zero, so 2023.1 may be 2023.10."""
    if not pc.all(pc.match_substring_regex(cells.values, YEAR_POINT_MONTH)).as_py():
        return cells
    texts = [text.replace(EXACT_POINT, ".") for text in cells.values.to_pylist()]
    months = [text[5:] for text in texts]
    unpadded = set(months) & set("23456789")
    if any(month.startswith("0") for month in months):
        texts = [text.ljust(len("2023.10"), "0") for text in texts]
    elif "1" in months and "10" not in months and (not unpadded or "11" in months):
        raise cells.fault(
            months.index("1"), "could be January or October; write the months as 2023-01"
        )
    return replace(cells, values=pa.chunked_array([texts]))


def refuse_weeks_typed_as_months(config: Config, name: str) -> None:
    """In a config, 202010 is October, whatever it is in the data."""
    rules = (parse_filter(text, [name]) for text in config.where)
    typed = [value for rule in rules if rule.column == name for value in rule.values]
    for model in (config, *config.models.values()):
        typed += [model.since or "", *(() if config.id else model.exclude)]
        typed += re.findall(r"after\(\W*(\w+)", " ".join(model.predictors))
    for text in typed:
        if re.fullmatch(r"\d{6}", text):
            raise ConfigError(f"`{name}` holds weeks, so write `{text}` as {text[:4]}-W{text[4:]}")


def _months(cells: Cells, numbers: np.ndarray) -> np.ndarray | None:
    years, months = np.divmod(np.rint(numbers * 100).astype(int), 100)
    in_hundredths = np.allclose(years + months / 100, numbers, rtol=0, atol=1e-4)
    # Decimal years come round to .0, or stay at one point of the year such as .5.
    if not in_hundredths or not months.all() or (months == months[0]).all():
        return None
    if months.max() <= 12 and months.min() < 10:
        cells.note("data.year_and_month", written=f"{numbers[0]:.2f}")
        return ((years - 1970) * 12 + months - 1).astype("datetime64[M]")
    if ((months <= 12) | (months % 10 == 0)).all():
        raise cells.fault(
            0,
            f"could be a month, a quarter or a decimal year; under `columns`, give `{cells.name}` "
            f'the `format` "%Y.%m" if it holds months, {UNLESS_NUMBERS}',
        )
    return None


def _weeks(cells: Cells, numbers: np.ndarray) -> np.ndarray | None:
    years, weeks = np.divmod(numbers.astype(int), 100)
    if (numbers % 1).any() or weeks.max() > 53:
        return None
    declared = cells.style.week_start is not None or WEEK_NAME.search(fold(cells.name))
    if not declared and weeks.max() <= 12:
        return None
    # A 13th month may be a year's average, and one or two beyond it may be typos.
    if not declared and len(np.unique(weeks[weeks > 13])) < 3:
        raise _unsure_week(cells, weeks > 12)
    days = week_starts(cells, years, weeks)
    cells.note("data.year_and_week", written=f"{numbers[0]:.0f}")
    return days


def week_starts(cells: Cells, years: np.ndarray, weeks: np.ndarray) -> np.ndarray:
    # Health agencies start the week on Sunday, which gives other years a 53rd week.
    for start in (MONDAY, SUNDAY) if cells.style.week_start is None else (cells.style.week_start,):
        days = _first_week(years, start) + (7 * (weeks - 1)).astype("timedelta64[D]")
        if not (unfit := (weeks < 1) | (days >= _first_week(years + 1, start))).any():
            cells.style.week_start = start
            return days
    if cells.style.parts:
        raise cells.fault(int(unfit.argmax()), "is no week of its year; correct it")
    raise _unsure_week(cells, unfit)


def _first_week(years: np.ndarray, start: int) -> np.ndarray:
    """The start of the week that holds 4 January."""
    fourth = (years - 1970).astype("datetime64[Y]") + np.timedelta64(3, "D")
    return np.busday_offset(fourth, 0, "backward", [day == start for day in range(7)])


def _unsure_week(cells: Cells, odd: np.ndarray) -> DataError:
    return cells.fault(
        int(odd.argmax()),
        f"is no month, and not surely a week; correct it or, under `columns`, give `{cells.name}` "
        f'the `format` "%G%V" for ISO weeks, "%Y%W" for weeks from 00, {UNLESS_NUMBERS}',
    )
