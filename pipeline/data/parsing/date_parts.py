"""One date from several columns: a year, then a quarter, month or week, then a day."""

import re
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from pipeline.data.cells import EXACT_POINT, Cells, Legend, encoded, fold, is_missing, is_number
from pipeline.data.parsing.numbers import read_numbers
from pipeline.data.parsing.period_numbers import WEEK_NAME, week_starts
from pipeline.data.parsing.spellings import MONTHS
from pipeline.formatting import YEARS

# What each part may be called.
NAMES = {
    "year": re.compile(r"years?|yr|jahr|jaar|année|annee|año|anno|ano"),
    "month": re.compile(r"months?|mo|mon|mth|monat|maand|mois|mes|mês|mese"),
    "quarter": re.compile(r"quarters?|qtr|quartal|kwartaal|trimestre"),
    "week": re.compile(r"weeks?|wk|woche|kw|semaine|semana"),
    "day": re.compile(r"days?|tag|dag|jour|día|dia|giorno"),
}
PER_YEAR = {"quarter": 4, "month": 12, "week": 53}
COUNTS_TO: dict[float, str] = {4: "quarter", 12: "month", 52: "week", 53: "week"}
MARKED = {"q": "quarter", "t": "quarter", "k": "quarter", "m": "month", "w": "week"}
NUMBERED = re.compile(
    r"(?:([a-z])[a-z]*)?\W*(\d{1,4})(?:\.0*)?(?:st|nd|rd|th)?(?:\W*([qt])[a-z]*)?"
)


def date_from_parts(name: str, parts: Sequence[Cells], period: str | None = None) -> Cells:
    """Blank where a part is. `period` is what the second part counts, if that is known."""
    year, within, *day = parts
    years = _numbers(year, "year", *YEARS)
    period = "month" if day else period or _period(within)
    counts = _numbers(within, period, 1, PER_YEAR[period])
    days = _numbers(day[0], "day", 1, 31) if day else np.ones(len(years))
    known = ~np.isnan(years + counts + days)
    years, counts, days = (each[known].astype(int) for each in (years, counts, days))
    whole = replace(within, name=name)
    whole.style.parts, whole.style.period = tuple(part.name for part in parts), period
    dates = np.full(len(known), np.datetime64("NaT"), "datetime64[us]")
    if period == "week":
        dates[known] = week_starts(whole.only(known), years, counts)
    else:
        months = (years - 1970) * 12 + (counts - 1) * (12 // PER_YEAR[period])
        found = months.astype("datetime64[M]") + (days - 1).astype("timedelta64[D]")
        if (beyond := found.astype("datetime64[M]").astype(int) != months).any():
            raise day[0].only(known).fault(beyond.argmax(), "is no day of its month; correct it")
        dates[known] = found
    return replace(whole, values=pa.chunked_array([pa.array(dates)]), legend=Legend())


def _period(cells: Cells) -> str:
    """By how its cells are written, else by its name, else by how high it counts."""
    texts = [_plain(text) for text in cells.text().unique().to_pylist() if not is_missing(text)]
    for text in texts:
        if text in MONTHS:
            return "month"
        if (found := NUMBERED.fullmatch(text)) and (mark := found[1] or found[3]) in MARKED:
            return MARKED[mark]
    words = re.findall(r"[^\W\d_]+", fold(cells.name))
    for period in PER_YEAR:
        if any(map(NAMES[period].fullmatch, words)):
            return period
    if WEEK_NAME.search(fold(cells.name)):
        return "week"
    highest = max(map(_number, texts), default=12)
    if period_of := COUNTS_TO.get(highest):
        return period_of
    raise cells.origin.fault(
        f"`{cells.name}` may count quarters, months or weeks; say which with `rename`, as in "
        f"{{{cells.name}: month}}"
    )


def _numbers(cells: Cells, part: str, low: int, high: int) -> np.ndarray:
    if is_number(cells.values):
        numbers = read_numbers(cells)
    else:
        codes, texts = encoded(cells.text())
        numbers = np.array([_number(text) for text in texts.to_pylist()], float)[codes]
    if (wrong := (numbers < low) | (numbers > high) | (numbers % 1 > 0)).any():
        raise cells.fault(
            wrong.argmax(), f"is no {part}; correct it, or list it under `na` to leave its row out"
        )
    return numbers


def _number(text: str) -> float:
    """Of 3, 03, Q3, 3rd quarter, M03, March or FY2019; -1 of anything else."""
    if is_missing(text):
        return np.nan
    found = NUMBERED.fullmatch(plain := _plain(text))
    return int(found[2]) if found else MONTHS.get(plain, -1)


def _plain(text: str) -> str:
    text = normalize("NFKD", text.replace(EXACT_POINT, ".").lower())
    return re.sub("[\u0300-\u036f]", "", text).strip(". ")
