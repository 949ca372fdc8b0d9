"""Read a column of dates, with one order of day and month for all of it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.data.cells import (
    EXACT_POINT,
    MISSING_MARKS,
    Cells,
    Origin,
    as_text,
    encoded,
    is_date,
    is_missing,
)
from pipeline.data.parsing.period_numbers import MONDAY, with_october
from pipeline.data.parsing.spellings import Spelt, spell_out
from pipeline.errors import ConfigError, DataError
from pipeline.formatting import listed

INSTANT = "datetime64[us]"
CLOCK = (
    r"(?i)^(?P<day>.*?)(?:(?:t|,? +)(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:\.\d+)?))?\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?:z|utc|gmt)?"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
DAY_NUMBER = re.compile(rf"[2-5]\d{{4}}([.{EXACT_POINT}]\d*)?")
PLAIN_NUMBER = re.compile(r"[-+]?[\d.,]\d*([.,]\d*)?")
# Dates as counts: the range in which one is believable, what it counts from, and its unit.
SERIALS = (
    (20_000, 60_000, "1899-12-30", 86_400),  # a spreadsheet's days
    (1e8, 4e9, "1970-01-01", 1),
    (1e11, 4e12, "1970-01-01", 0.001),  # as JavaScript and pandas write JSON
)
LAST_SHORT_YEAR = 2049
NOT_A_DATE = (
    "is not a date; correct it, list it under `na` if it marks a missing value, or give the "
    'column a `format` under `columns`, such as "%d/%m/%Y"'
)
MONTHS = 12


def look_like_dates(texts: list[str]) -> bool:
    """Whether most of a sample is dates. Bare numbers, such as 2018 or 2018.5, are not."""
    filled = [text for text in dict.fromkeys(texts) if not is_missing(text)]
    filled = [text for text in filled if not DAY_NUMBER.fullmatch(text)] or filled
    tried = filled[:: max(1, len(filled) // 20)]
    days = (re.sub(CLOCK, r"\g<day>", text[:60]) for text in tried)
    spelt = filter(None, (spell_out(day) for day in days if not PLAIN_NUMBER.fullmatch(day)))
    dates = sum(
        any(_day(2000, *pair) for pair in ((s.month, s.day), (s.day, s.month))) for s in spelt
    )
    return dates > len(tried) / 2


def from_digits(numbers: np.ndarray) -> np.ndarray | None:
    """Dates, if every number is one such as 189501 or 20200131."""
    if not (numbers[~np.isnan(numbers)] % 1 == 0).all():
        return None
    for low, high, scale in ((160_001, 220_012, 100), (16_000_101, 22_001_231, 1)):
        if _all_between(numbers, low, high):
            digits = numbers * scale + (scale > 1)
            fields = {"year": digits // 10_000, "month": digits // 100 % 100, "day": digits % 100}
            dates = pd.to_datetime(fields, errors="coerce").to_numpy(INSTANT)
            return dates if (np.isnat(dates) == np.isnan(numbers)).all() else None
    return None


def from_serials(numbers: np.ndarray) -> np.ndarray | None:
    for low, high, origin, seconds in SERIALS:
        if _all_between(numbers, low, high):
            return np.datetime64(origin, "us") + np.rint(numbers * seconds).astype("timedelta64[s]")
    return None


def read_dates(cells: Cells, form: str | None = None) -> np.ndarray:
    """NaT where a date is missing; an error at the first cell that is no date."""
    if is_date(cells.values):
        return _from_typed(cells.values)
    text = cells.text()
    if not form:
        with suppress(pa.ArrowInvalid):  # ISO dates, the usual case
            text[:10].cast(pa.timestamp("us"))  # failing on the whole column is slow
            return text.cast(pa.timestamp("us")).to_numpy()
    codes, texts = encoded(text)
    firsts = np.flatnonzero(np.r_[True, np.diff(np.maximum.accumulate(codes)) > 0])
    filled = ~pc.is_in(pc.utf8_lower(texts), pa.array(MISSING_MARKS)).to_numpy(False)
    dates = np.full(len(texts), np.datetime64("NaT"), INSTANT)
    serial = pc.match_substring_regex(texts, f"^{DAY_NUMBER.pattern}$").to_numpy(False) & (not form)
    if (serial := serial & (filled & ~serial).any()).any():
        filled &= ~serial
    if filled.any():
        values = pa.chunked_array([texts.filter(filled)])
        distinct = replace(cells, values=values, rows=cells.rows[firsts[filled]])
        distinct = with_october(distinct)
        as_written = _in_format(distinct, form) if form else _in_any_spelling(distinct)
        dates[filled] = unswapped(distinct, as_written)
    if serial.any():
        values = pa.chunked_array([texts.filter(serial)])
        numbers = replace(cells, values=values, rows=cells.rows[firsts[serial]])
        dates[serial] = _day_numbers(numbers, dates[filled])
    return dates[codes]


def _day_numbers(cells: Cells, others: np.ndarray) -> np.ndarray:
    """Cells of a spreadsheet that have lost their date format, if they carry on from the others."""
    days = pc.replace_substring(cells.values, EXACT_POINT, ".").cast(pa.float64()).to_numpy()
    dates = np.asarray(from_serials(days))
    ordered = np.sort(np.r_[dates, others])
    if (np.diff(ordered) > max(np.ptp(others), np.timedelta64(366, "D"))).any():
        raise cells.fault(int(np.abs(dates - others[0]).argmax()), NOT_A_DATE)
    cells.note("data.day_numbers", count=len(dates))
    return dates


def typed_span(text: str) -> tuple[pd.Timestamp, pd.Timestamp]:
    """The start of a date typed in a config, and of what follows it: 2018 runs to 2019."""
    text = text.strip()
    try:
        cells = Cells("", pa.chunked_array([[text]]), pd.RangeIndex(1), Origin(""))
        start = pd.Timestamp(_in_any_spelling(cells)[0])
    except DataError:
        raise ConfigError(
            f"`{text}` is not a date that reads only one way; write it as 2020-01-31, 2020-01, "
            "2020Q1 or 2020"
        ) from None
    spelt = spell_out(text) if re.sub(CLOCK, r"\g<day>", text) == text else None
    if spelt is None:
        return start, start + pd.Timedelta(microseconds=1)
    length = {"months": 3} if spelt.covers == "quarter" else {f"{spelt.covers}s": 1}
    return start, start + pd.DateOffset(**length)


def _all_between(numbers: np.ndarray, low: float, high: float) -> bool:
    return not np.isnan(numbers).all() and not ((numbers < low) | (numbers > high)).any()


def _from_typed(values: pa.ChunkedArray) -> np.ndarray:
    instants = values.to_numpy().astype(INSTANT, copy=False)
    if not getattr(values.type, "tz", None):
        return instants
    return _without_zone(pc.local_timestamp(values).to_numpy().astype(INSTANT), instants)


def _without_zone(local: np.ndarray, universal: np.ndarray) -> np.ndarray:
    """Local time, unless a change of the clocks would then repeat or skip an hour."""
    known = ~np.isnat(local)
    offsets, clocks = (local - universal)[known], (local - local.astype("datetime64[D]"))[known]
    return local if (offsets == offsets[:1]).all() or (clocks == clocks[:1]).all() else universal


def _in_format(cells: Cells, form: str) -> np.ndarray:
    texts = cells.values.to_pandas()
    try:
        if "%" not in form:
            raise ValueError("it has no % codes")
        if re.search("%[VWU]", form) and not re.search("%[aAuw]", form):  # a week needs its day
            cells.style.week_start = MONDAY
            whole = form.replace("%Y", "%G") if "%V" in form else form
            dates = pd.to_datetime(texts + " 1", format=f"{whole} %w", errors="coerce", utc=True)
        else:
            dates = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise ConfigError(
            f'`{form}` is not a date format ({error}); write one such as "%d/%m/%Y"',
            ("columns", cells.name, "format"),
        ) from None
    # A spreadsheet's true dates, and dates typed under `predict`, come as ISO text.
    iso = texts[dates.isna() & texts.str.match(r"\d{4}-\d\d-\d\d")]
    dates = dates.fillna(pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True))
    if dates.isna().any():
        raise cells.fault(dates.isna().argmax(), f"does not fit the `format` `{form}`")
    return dates.dt.tz_localize(None).to_numpy(INSTANT)


def _in_any_spelling(cells: Cells) -> np.ndarray:
    text = pc.replace_substring_regex(as_text(cells.values), r"[\s\p{Z}]+", " ")
    parts = pc.extract_regex(text, CLOCK)
    codes, days = encoded(parts.field("day"))
    firsts = np.unique(codes, return_index=True)[1]
    each_day = replace(cells, values=cells.values.take(firsts), rows=cells.rows[firsts])

    def number(part: str) -> np.ndarray:
        return pc.utf8_lpad(parts.field(part), 1, "0").cast(pa.float64()).to_numpy()

    def says(part: str, word: str) -> np.ndarray:
        return pc.equal(pc.utf8_lower(parts.field(part)), word).to_numpy(False)

    hours = np.where(says("half", ""), number("hour"), number("hour") % 12 + 12 * says("half", "p"))
    clock = np.rint((hours * 3600 + number("minute") * 60 + number("second")) * 1e6)
    zone = (number("zone_hour") * 60 + number("zone_minute")) * np.where(says("sign", "-"), -1, 1)
    local = _days(each_day, days.to_pylist())[codes] + clock.astype("timedelta64[us]")
    return _without_zone(local, local - zone.astype("timedelta64[m]"))


def _days(cells: Cells, texts: list[str]) -> np.ndarray:
    if len(texts) > 1 and all(map(_spans_two_years, texts)):
        cells.note("data.split_year", written=texts[0], year=texts[0][:4])
        texts = [text[:4] for text in texts]
    spelt = []
    for position, text in enumerate(texts):
        if not (fields := spell_out(text)):
            short_year = re.fullmatch(r"\d\d(\W?)[A-Za-z]{3}", text)
            hint = f' or, if the year comes first, "%y{short_year[1]}%b"' if short_year else ""
            raise cells.fault(position, NOT_A_DATE + hint)
        spelt.append(fields)
    covers = pd.Series([fields.covers for fields in spelt])
    if covers.nunique() > 1:
        return _of_one_period(cells, texts, covers)
    years = _with_century(cells, np.array([fields.year for fields in spelt]))
    month_first, day_first = (_reading(spelt, years, swap) for swap in (False, True))
    days = min(month_first, day_first, key=lambda days: np.isnat(days).sum())
    if np.isnat(days).any():
        raise cells.fault(int(np.isnat(days).argmax()), NOT_A_DATE)
    differ = month_first != day_first
    if not differ.any():
        return days
    known = cells.style.day_first  # for rows to predict, from the dataset
    if not (np.isnat(month_first).any() or np.isnat(day_first).any()):
        monthly = [each for each in (month_first, day_first) if _firsts_of_months(each)]
        if not monthly and known is None:
            raise _either_order(cells, int(differ.argmax()), texts)
        days = monthly[0] if monthly else day_first if known else month_first
    rival = _year_first(spelt) if known is None else None
    if rival is not None and np.ptp(rival) < np.ptp(days):
        raise _either_order(cells, 0, texts)
    cells.style.day_first = days is day_first
    cells.note("data.day_first" if days is day_first else "data.month_first")
    return days


def _of_one_period(cells: Cells, texts: list[str], covers: pd.Series) -> np.ndarray:
    """Statistics offices list years, then quarters, then months. `frequency` picks one kind."""
    if not (wanted := (covers == cells.style.period).to_numpy()).any():
        usual = covers.mode()[0]
        kinds = listed(f"{kind}s" for kind in covers.unique())
        raise cells.fault(
            (covers != usual).argmax(),
            f"is not a {usual}, as other cells are: the column mixes {kinds}; correct it, or pick "
            f"one kind of row, as with `frequency: {usual}`",
        )
    cells.note("data.one_period", period=cells.style.period)
    days = np.full(len(texts), np.datetime64("NaT"), "datetime64[D]")
    days[wanted] = _days(cells.only(wanted), list(compress(texts, wanted)))
    return days


def _spans_two_years(text: str) -> bool:
    """As a school or tax year does: 2009-10 or 2009/2010."""
    years = re.fullmatch(r"([12]\d{3})[-–/](\d\d|\d{4})", text)
    return bool(years and str(int(years[1]) + 1).endswith(years[2]))


def _reading(spelt: list[Spelt], years: np.ndarray, day_first: bool) -> np.ndarray:
    return np.array(
        [
            _day(year, s.day, s.month) if day_first and s.either_way else _day(year, s.month, s.day)
            for s, year in zip(spelt, years.tolist(), strict=True)
        ],
        "datetime64[D]",
    )


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _year_first(spelt: list[Spelt]) -> np.ndarray | None:
    """21-03-15 may be a day in 2021 as well as one in 2015."""
    if not all(fields.either_way and fields.year < 100 for fields in spelt):
        return None
    days = np.array([_day(2000 + s.month, s.day, s.year) for s in spelt], "datetime64[D]")
    on_the_first = all(fields.month == 1 for fields in spelt)  # 01/03/15 is not in 2001
    return None if on_the_first or np.isnat(days).any() else days


def _firsts_of_months(days: np.ndarray) -> bool:
    """The other reading would be the first days of January, year after year."""
    months = np.unique(days.astype("datetime64[M]"))
    steps = np.diff(months).astype(int)
    on_first = (days == days.astype("datetime64[M]")).all()
    return on_first and steps.sum() >= 12 and np.mean(steps == steps.min()) >= 0.8


def _with_century(cells: Cells, years: np.ndarray) -> np.ndarray:
    """Put two-digit years in the shortest span that holds them all."""
    short = np.unique(years[years < 100])
    if not len(short):
        return years
    last = short[np.diff(short, append=short[0] + 100).argmax()]
    end = LAST_SHORT_YEAR - (LAST_SHORT_YEAR - last) % 100
    full = np.where(years < 100, end - (end - years) % 100, years)
    cells.note("data.short_years", first=int(full[years < 100].min()), last=int(end))
    return full


def _either_order(cells: Cells, position: int, texts: list[str]) -> DataError:
    mark = (re.findall(r"\d(\D)", texts[position]) or ["/"])[0]
    year = "%Y" if re.search(r"\d{4}", texts[position]) else "%y"
    day_first, month_first = (mark.join([*o, year]) for o in (("%d", "%m"), ("%m", "%d")))
    clock = " followed by the time's codes" if ":" in str(cells.values[position]) else ""
    return cells.fault(
        position,
        "reads as more than one date, and no other cell settles it; under `columns`, give "
        f'`{cells.name}` the `format` "{day_first}" or "{month_first}"{clock}',
    )


def unswapped(cells: Cells, dates: np.ndarray) -> np.ndarray:
    """A spreadsheet that expects the month first makes 02/01/2026 the first of February, and
    leaves 13/01/2026 as text. `cells` are a column's distinct values, in the order of its rows."""
    converted = pc.match_substring_regex(cells.values, r"^\d{4}-\d\d-\d\d").to_numpy()
    if converted.all() or not converted.any():
        return dates
    left = pc.match_substring_regex(cells.values, r"^\d\d?[-/.]\d\d?[-/.]\d\d").to_numpy()
    fields = pd.DatetimeIndex(dates)
    day, month = fields.day.to_numpy(), fields.month.to_numpy()
    if not np.where(converted, day <= MONTHS, left & (day > MONTHS)).all():
        return dates
    starts, shift = dates.astype("datetime64[M]"), np.where(converted, day - month, 0)
    swapped = (
        starts + shift.astype("timedelta64[M]") + (dates - starts) - shift.astype("timedelta64[D]")
    )
    if not shift.any() or (_in_order(dates) and not _in_order(swapped)):
        return dates
    if _in_order(dates) or not _in_order(swapped):
        raise cells.fault(
            int((shift != 0).argmax()),
            f"may have its day and month swapped, since `{cells.values[int(left.argmax())]}` was "
            "left as text; import the column into the spreadsheet again as text, and give it a "
            "`format` under `columns`",
        )
    cells.note("data.swapped")
    return swapped


def _in_order(dates: np.ndarray) -> bool:
    steps = np.diff(dates).astype(np.int64)
    return bool((steps >= 0).all() or (steps <= 0).all())
