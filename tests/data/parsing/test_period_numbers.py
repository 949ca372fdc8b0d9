import pandas as pd
import pytest

from pipeline.errors import ConfigError, DataError
from tests.data.helpers import sheet_with_x, with_x

MONTHS = pd.date_range("2022-01-01", periods=24, freq="MS")
PADDED = list(MONTHS.strftime("%Y.%m"))
UNPADDED = [f"{month.year}.{month.month}" for month in MONTHS]
WEEKS = pd.date_range("2020-09-07", periods=30, freq="7D")


def times(read, content, **column):
    return read(content, time="x", columns={"x": column}).frame["x"].sort_index().tolist()


@pytest.mark.parametrize("column", [{}, {"type": "date"}, {"format": "%Y.%m"}])
@pytest.mark.parametrize(
    "content",
    [
        with_x(PADDED),
        with_x(map(float, PADDED)),
        sheet_with_x(map(float, PADDED)),
        sheet_with_x([PADDED[0], *map(float, PADDED[1:])]),
    ],
    ids=["text", "text without the zero", "cells", "mixed cells"],
)
def test_year_point_month(read, content, column):
    assert times(read, content, **column) == list(MONTHS)


def test_months_without_a_leading_zero_need_a_format(read):
    with pytest.raises(DataError, match=r'row 1, column `x`: `2022.1`.*`format` "%Y.%m"'):
        times(read, with_x(UNPADDED))
    assert times(read, with_x(UNPADDED), format="%Y.%m") == list(MONTHS)
    with pytest.raises(DataError, match="January or October"):
        times(read, sheet_with_x(map(float, UNPADDED)), format="%Y.%m")


@pytest.mark.parametrize(
    "numbers",
    [
        [2020.04, 2020.13, 2020.21],
        [2020.042, 2020.125],
        [2020.9, 2021.0, 2021.1],
        [2020.5, 2021.5],
        [2020, 2021],
        list(range(200001, 200090)),
    ],
)
def test_decimal_years_and_counters_stay_numbers(read, numbers):
    assert times(read, with_x(numbers)) == numbers


@pytest.mark.parametrize("column", [{}, {"type": "date"}, {"format": "%G%V"}, {"format": "%Y%V"}])
def test_year_and_week(read, column):
    assert times(read, with_x(WEEKS.strftime("%G%V")), **column) == list(WEEKS)


def test_weeks_that_start_on_sunday(read):
    days = times(read, with_x([201451, 201452, 201453, 201501]))
    assert days == list(pd.date_range("2014-12-14", periods=4, freq="7D"))


def test_a_name_tells_early_weeks_from_months(read):
    table = read("week,x,y\n202102,1,2\n202103,2,3\n", time="week")
    assert table.frame["week"].dt.day.tolist() == [11, 18]


@pytest.mark.parametrize(("odd", "form"), [(202113, "%G%V"), (202200, "%Y%W")])
def test_an_unsure_week_needs_a_format(read, odd, form):
    content = with_x([202111, 202112, odd] if odd % 100 else [202150, 202151, odd, 202149])
    with pytest.raises(DataError, match=f"row 3, column `x`: `{odd}`.*`format`.*{form}"):
        times(read, content)
    assert times(read, content, format=form)[2].day_name() == "Monday"


@pytest.mark.parametrize(
    "keys", [{"where": ["x >= 202102"]}, {"since": "202102"}, {"predictors": ["after(202102)"]}]
)
def test_a_week_in_the_config_is_not_taken_for_a_month(read, keys):
    with pytest.raises(ConfigError, match="2021-W02"):
        read(with_x(WEEKS.strftime("%G%V")), time="x", **keys)
