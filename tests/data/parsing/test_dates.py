from datetime import date, datetime

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.data.cells import Cells, Origin
from pipeline.data.parsing.dates import read_dates, typed_span
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import noted, quick, sheet_with_x, with_x


def parse(texts, form=None):
    cells = Cells("x", pa.chunked_array([texts]), pd.RangeIndex(1, len(texts) + 1), Origin("data"))
    return pd.Series(read_dates(cells, form)).tolist()


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("2020-03-31", "2020/3/31|31.03.2020|3/31/20|31-Mar-20|31 March 2020|31MAR2020|20200331"),
        ("2020-03-31", "March 31, 2020|Tue, 31 Mar 2020|Mar 31st 2020|31. März 2020|2020年3月31日"),
        ("2020-03-01", "2020-03|2020M03|03/2020|Mar-20|March 2020|2020 MAR|202003|mars 2020"),
        ("2020-04-01", "2020Q2|2020-Q2|Q2 2020|2Q20|2020 q2|2020:Q2"),
        ("2019-12-30", "2020-W01|2020W1"),
        ("2020-03-31 14:05", "2020-03-31T14:05|3/31/2020 2:05 PM|2020-03-31 14:05:00+02:00"),
        ("2020-03-31 00:05", "3/31/2020 12:05 am|2020-03-31T00:05:00.000Z"),
    ],
)
def test_spellings(expected, spellings):
    for text in spellings.split("|"):
        assert parse([text]) == [pd.Timestamp(expected)], text


def test_the_rest_of_the_column_settles_day_and_month(read):
    table = read(with_x(["01/02/2020", "13/02/2020"]), time="x")
    assert table.frame["x"][1] == pd.Timestamp("2020-02-01")
    assert noted(table, "day first")
    assert parse(["01/02/2020", "01/13/2020"])[0] == pd.Timestamp("2020-01-02")


@pytest.mark.parametrize("keys", [{"time": "x"}, {"predictors": ["y"]}])
def test_dates_that_read_both_ways_need_a_format(read, keys):
    content = with_x(["01/02/2020", "03/04/2020"])
    with pytest.raises(DataError, match=r"row 1, column `x`: `01/02/2020`.*`format`"):
        read(content, **keys)
    table = read(content, columns={"x": {"format": "%d/%m/%Y"}}, **keys)
    assert table.ids.tolist() == ["2020-02-01", "2020-04-03"]


@pytest.mark.parametrize("form", ["%m/%d/%Y", "%d/%m/%Y", "%d/%m/%y"])
def test_firsts_of_months_over_more_than_a_year_are_monthly(form):
    months = pd.date_range("2019-01-01", periods=20, freq="MS")
    assert parse(list(months.strftime(form))) == list(months)


def test_school_years_are_not_months():
    assert parse(["2008-09", "2009-10"]) == [pd.Timestamp("2008"), pd.Timestamp("2009")]


def test_two_digit_years_take_the_shortest_span():
    years = [day.year for day in parse([f"Jan-{year % 100:02}" for year in range(1935, 2025)])]
    assert years == list(range(1935, 2025))


def test_a_two_digit_year_in_front_is_not_taken_for_a_day():
    with pytest.raises(DataError, match="format"):
        parse(["21-03-14", "21-03-15", "21-03-16"])


@pytest.mark.parametrize(
    "cells",
    [
        ["2020-01-30", "2020-01-31", "2020-02-30"],
        ["13/01/2020", "14/01/2020", "01/15/2020"],
        ["2020-01", "2020-02", "2020"],
        ["2020-01-30", "2020-01-31", "soon"],
    ],
)
def test_a_damaged_date_is_named(cells):
    with pytest.raises(DataError, match=f"row 3, column `x`: `{cells[2]}`"):
        parse(cells)


def test_a_change_of_the_clocks_moves_no_day_and_repeats_no_hour():
    days = parse(["2020-03-29T00:00+01:00", "2020-03-30T00:00+02:00"])
    assert days == [pd.Timestamp("2020-03-29"), pd.Timestamp("2020-03-30")]
    hours = parse(["2020-10-25T01:00+02:00", "2020-10-25T02:00+02:00", "2020-10-25T02:00+01:00"])
    assert set(pd.Series(hours).diff()[1:]) == {pd.Timedelta(hours=1)}


def test_a_spreadsheets_day_numbers(read):
    assert read("date,x,y\n43831,1,2\n43832,2,3\n").ids.tolist() == ["2020-01-01", "2020-01-02"]


def test_a_format_that_does_not_fit():
    with pytest.raises(DataError, match=r"row 1.*does not fit"):
        parse(["31/01/2020"], "%m/%d/%Y")
    with pytest.raises(ConfigError, match="not a date format"):
        parse(["31/01/2020"], "dd/mm/yyyy")


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2018", "2018-01-01", "2019-01-01"),
        ("2018Q4", "2018-10-01", "2019-01-01"),
        ("Feb 2020", "2020-02-01", "2020-03-01"),
        ("2020-02-29", "2020-02-29", "2020-03-01"),
    ],
)
def test_a_typed_date_covers_its_period(text, start, end):
    assert typed_span(text) == (pd.Timestamp(start), pd.Timestamp(end))


@quick
@given(
    st.lists(st.dates(date(1700, 1, 1), date(2200, 1, 1)), max_size=6),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%A, %B %d, %Y"]),
)
def test_dates_read_back_once_one_settles_the_order(days, form):
    days = [*days, date(2020, 1, 31)]
    assert parse([day.strftime(form) for day in days]) == [pd.Timestamp(day) for day in days]


@quick
@given(st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)))
def test_clock_times_read_back(moment):
    assert parse([moment.strftime("%d %b %Y %I:%M:%S.%f %p")]) == [pd.Timestamp(moment)]


@quick
@given(st.text("0123/-.: QWTmar\n٣", max_size=12))
def test_any_typed_text_is_a_span_or_a_config_error(text):
    try:
        start, end = typed_span(text)
    except ConfigError as error:
        assert "not a date" in str(error)
    else:
        assert start < end


def half_converted(days, form="%d/%m/%Y"):
    """As a spreadsheet that expects the other order leaves them."""
    return [date(d.year, d.day, d.month) if d.day <= 12 else d.strftime(form) for d in days]


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize("stated", [False, True])
def test_days_that_a_spreadsheet_took_for_months_are_swapped_back(read, form, stated):
    days = pd.date_range("2026-01-01", periods=70)
    columns = {"x": {"format": form}} if stated else {}
    table = read(sheet_with_x(half_converted(days, form)), time="x", columns=columns)
    assert table.frame["x"].sort_index().tolist() == list(days)
    assert noted(table, "swapped back")


def test_a_swap_that_the_order_of_rows_does_not_prove_is_refused(read):
    days = [date(2026, 1, 5), date(2026, 1, 20), date(2026, 1, 2)]
    with pytest.raises(DataError, match=r"row 1, column `x`: `2026-05-01`.*`20/01/2026`.*`format`"):
        read(sheet_with_x(half_converted(days)), time="x")


def test_true_dates_in_order_among_text_are_kept(read):
    cells = [date(2026, 1, 5), date(2026, 1, 12), "19/01/2026", date(2026, 2, 2)]
    assert read(sheet_with_x(cells), time="x").frame["x"].dt.day.tolist() == [5, 12, 19, 2]


def test_a_year_before_a_month_name_points_to_format(read):
    months = pd.date_range("2023-01-01", periods=30, freq="MS")
    content = with_x(months.strftime("%y-%b"))
    with pytest.raises(DataError, match=r'row 1, column `x`: `23-Jan`.*`format`.*"%y-%b"'):
        read(content, time="x")
    table = read(content, time="x", columns={"x": {"format": "%y-%b"}})
    assert table.frame["x"].tolist() == list(months)
