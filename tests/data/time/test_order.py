from datetime import date, timedelta

import pandas as pd
import pytest

from pipeline.errors import ConfigError, DataError
from tests.data.helpers import noted, sheet_with_x

MONTHS = [f"2020-{month:02},{month},{month * month}\n" for month in range(1, 13)]


@pytest.mark.parametrize("keys", [{}, {"time": "month"}])
@pytest.mark.parametrize("again", [MONTHS[-1:], MONTHS[3:6], MONTHS])
def test_rows_that_were_written_twice_give_the_clean_table(read, keys, again):
    table = read("".join(["month,x,y\n", *MONTHS, *again]), **keys)
    assert table.hash == read("".join(["month,x,y\n", *MONTHS])).hash
    assert (table.time, table.left_out[0].reason.code) == ("month", "data.left_out.copy")
    assert table.left_out[0].count == len(again)


@pytest.mark.parametrize("keys", [{}, {"time": "month"}])
def test_a_time_with_two_different_rows_is_named(read, keys):
    text = "".join(["month,x,y\n", *MONTHS, "2020-03,3,10\n"])
    with pytest.raises(
        DataError, match=r"row 3 and .* row 13 are both for 2020-03.*`events: true`"
    ):
        read(text, **keys)
    assert len(read(text, {"events": True}, **keys).frame) == 13


def test_a_copy_in_one_series_of_a_panel(read):
    rows = [f"{shop},{row}" for shop in "ab" for row in MONTHS]
    table = read("".join(["shop,month,x,y\n", *rows, rows[4]]), cluster="shop")
    assert (table.time, len(table.frame), list(table.left_out[0].rows)) == ("month", 24, [25])


def test_times_that_repeat_as_a_rule_are_left_alone(read):
    days = [1, 2, 2, 5, 9, 9, 10, 14, 17, 17, 17, 22, 26, 30]
    text = "day,x,y\n" + "".join(f"2020-01-{day:02},1,2\n" for day in days)
    assert (read(text).time, len(read(text, time="day").frame)) == (None, len(days))


@pytest.mark.parametrize(
    ("keys", "time"),
    [
        ({}, None),
        ({"cluster": "firm"}, "Year"),
        ({"by": "firm"}, "Year"),
        ({"cluster": "Year"}, None),
    ],
)
def test_a_column_of_years_is_the_time_where_it_is_unique(read, keys, time):
    rows = (f"{firm},{year},1,2\n" for firm in "ab" for year in (2003, 2001, 2002))
    table = read("firm,Year,x,y\n" + "".join(rows), **keys)
    assert (table.time, len(table.notes)) == (time, bool(time))


@pytest.mark.parametrize(
    ("keys", "time"),
    [({}, "year-month"), ({"by": "month"}, "year"), ({"where": ["month == 2"]}, "year")],
)
def test_the_coarsest_time_that_is_unique_is_found(read, keys, time):
    rows = (f"{year},{month},Monday,1,2\n" for year in (2001, 2002, 2003) for month in (1, 2))
    assert read("year,month,day,x,y\n" + "".join(rows), **keys).time == time


def test_a_year_of_study_is_no_time(read):
    assert read("year,x,y\n1,1,2\n2,3,4\n3,5,7\n").time is None


def test_a_column_of_dates_needs_no_header(read):
    assert read("".join([",x,y\n", *MONTHS])).calendar.period == "month"


@pytest.mark.parametrize(
    ("header", "rows", "ids"),
    [
        ("a,b", ["2020,12", "2021,1", "2020,11"], ["2020-11", "2020-12", "2021-01"]),
        ("a,b", ["2020,Februar", "2020,März", "2020,Jan."], ["2020-01", "2020-02", "2020-03"]),
        ("a,b", ["FY2020,M01", "FY2020,M02"], ["2020-01", "2020-02"]),
        ("a,b", ["2020,Q4", "2021,1st quarter"], ["2020Q4", "2021Q1"]),
        ("a,Qtr", ["2020,1", "2020,2"], ["2020Q1", "2020Q2"]),
        ("a,month", ["2020,03", "2020,04"], ["2020-03", "2020-04"]),
        ("a,week", ["2020,53", "2021,1"], ["2020-12-28", "2021-01-04"]),
        ("a,week", ["2014,53", "2015,1"], ["2014-12-28", "2015-01-04"]),
        ("a,b,c", ["2020,2,29", "2020,3,1", "2020,3,"], ["2020-02-29", "2020-03-01"]),
    ],
)
def test_a_time_from_parts(read, header, rows, ids):
    text = f"{header},x,y\n" + "".join(f"{row},1,2\n" for row in rows)
    assert read(text, time=header.split(",")).ids.tolist() == ids


@pytest.mark.parametrize(
    ("rows", "time", "message"),
    [
        (["2020,M12,1", "2020,M13,1"], "ab", "row 2, column `b`: `M13` is no month"),
        (["2021,2,28", "2021,2,29"], "abc", "row 2, column `c`: `29` is no day of its month"),
        (["1,2020,1", "2,2020,1"], "ab", "`1` is no year"),
        (["2020,1,1", "2020,2,1"], "ab", "may count quarters, months or weeks"),
        (["2020,1,1"], "az", "no column `z`"),
    ],
)
def test_parts_that_make_no_date(read, rows, time, message):
    with pytest.raises((DataError, ConfigError), match=message):
        read("a,b,c,x,y\n" + "".join(f"{row},1,2\n" for row in rows), time=list(time))


def test_parts_are_found_by_their_names_and_date_the_rows_to_predict(read):
    text = "Year,Month,x,y\n" + "".join(f"2020,{month},1,2\n" for month in range(1, 5))
    table = read(text, predict=[{"Year": "2021", "Month": "2", "x": "1"}])
    assert (table.time, table.calendar.period) == ("Year-Month", "month")
    assert table.asked["Year-Month"].tolist() == [pd.Timestamp("2021-02-01")]


def test_parts_can_be_filtered_on_and_summed(read):
    text = "Y,M,x,y\n" + "".join(f"2020,{month},1,2\n" for month in range(1, 13))
    assert len(read(text, time=["Y", "M"], where=["Y-M >= 2020-07", "M != 9"]).frame) == 5
    table = read(text, {"aggregate": "sum"}, time=["Y", "M"], frequency="quarter")
    assert table.frame["y"].tolist() == [6] * 4


def test_mixed_periods_need_a_frequency(read):
    periods = ["2020", "2020 Q1", "2020 Q2", *(f"2020 {month}" for month in ("JAN", "FEB", "MAR"))]
    text = "t,x,y\n" + "".join(f"{period},1,{n}\n" for n, period in enumerate(periods))
    with pytest.raises(DataError, match=r"mixes years, quarters and months.*`frequency: month`"):
        read(text)
    assert read(text, frequency="quarter").frame["y"].tolist() == [1, 2]


@pytest.mark.parametrize("formatted", [2, 8])
def test_dates_that_lost_their_format_carry_on_the_series(read, formatted):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(10)]
    cells = [*days[:formatted], *range(45292 + formatted, 45302)]
    table = read(sheet_with_x(cells))
    assert table.frame["x"].dt.date.tolist() == days
    assert noted(table, "stood for dates")
    with pytest.raises(DataError, match="`25000` is not a date"):
        read(sheet_with_x([*days, 25000]))
