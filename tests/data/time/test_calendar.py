import pickle

import numpy as np
import pandas as pd
import pytest

from pipeline.data.time.calendar import infer_calendar
from pipeline.errors import ConfigError


def dates(frequency, count=60, start="2019-01-01"):
    return pd.Series(pd.date_range(start, periods=count, freq=frequency, unit="us"))


def gaps(times):
    return int((np.diff(infer_calendar(times).periods(times)) != 1).sum())


@pytest.mark.parametrize(
    ("frequency", "period", "season_length", "label"),
    [
        ("h", "hour", 24, "2019-01-01 00:00"),
        ("15min", "period", 1, "2019-01-01 00:00"),
        ("D", "day", 7, "2019-01-01"),
        ("B", "day", 5, "2019-01-01"),
        ("W-SAT", "week", 52, "2019-01-05"),
        ("28D", "period", 1, "2019-01-01"),
        ("MS", "month", 12, "2019-01"),
        ("ME", "month", 12, "2019-01"),
        ("QE", "quarter", 4, "2019Q1"),
        ("6MS", "period", 1, "2019-01"),
        ("YE", "year", 1, "2019"),
    ],
)
def test_regular_series(frequency, period, season_length, label):
    whole = dates(frequency, 70)
    times = whole[5:65]
    calendar = pickle.loads(pickle.dumps(infer_calendar(times)))
    assert (calendar.period, calendar.season_length) == (period, season_length)
    assert calendar.labels(whole)[0] == label
    assert set(np.diff(calendar.periods(whole))) == {1}  # before and after the data too
    assert calendar.following(times.iloc[-1], 5).tolist() == whole[65:].tolist()
    parsed = pd.Series([calendar.parse(text) for text in calendar.labels(times)])
    assert calendar.periods(parsed).tolist() == calendar.periods(times).tolist()


@pytest.mark.parametrize("frequency", ["h", "D", "W", "MS", "QS", "YS"])
def test_a_missing_period_is_a_gap(frequency):
    assert gaps(dates(frequency).drop(30)) == 1


def test_closed_markets_are_no_gaps_but_a_missing_month_is():
    days = dates("B", 200)
    assert gaps(days.drop([10, 50, 51, 52, 53, 54])) == 0
    assert gaps(days[days.dt.month != 3]) == 1


def test_nights_are_no_gaps_in_opening_hours():
    hours = dates("h", 240)
    assert gaps(hours[hours.dt.hour.between(9, 16)]) == 0


def test_a_weekly_figure_may_move_for_a_holiday():
    weeks = dates("W-FRI")
    weeks[20] -= pd.Timedelta(days=1)
    assert (infer_calendar(weeks).period, gaps(weeks)) == ("week", 0)


def test_irregular_times_simply_follow_each_other():
    times = pd.Series(pd.to_datetime(["2020-01-01", "2020-01-04", "2020-01-17", "2020-03-02"]))
    assert (infer_calendar(times).period, gaps(times)) == ("period", 0)


def test_seasons_are_in_calendar_order():
    months, days = dates("MS", start="2019-11-01"), dates("B")
    seasons = infer_calendar(months).seasons(months)
    assert (seasons[0], seasons.categories[0]) == ("November", "January")
    seasons = infer_calendar(days).seasons(days)
    assert (seasons[0], seasons.categories[-1]) == ("Tuesday", "Friday")


def test_years_and_counters():
    years = pd.Series([2016.0, 2017, 2018, 2020])
    calendar = infer_calendar(years)
    assert (calendar.period, calendar.labels(years)[0], gaps(years)) == ("year", "2016", 1)
    assert calendar.parse("2018") == calendar.parse("2018-06-01") == 2018
    tenths = pd.Series(np.arange(50) / 10)
    assert (infer_calendar(tenths).period, gaps(tenths)) == ("period", 0)
    with pytest.raises(ConfigError):
        infer_calendar(tenths).parse("May")


@pytest.mark.parametrize(
    ("frequency", "off_by"),
    [("h", "20min"), ("D", "9h"), ("W", "2D"), ("MS", "14D"), ("QS", "31D"), ("YS", "181D")],
)
@pytest.mark.parametrize("after", [10, 59])
def test_one_date_off_the_grid_hides_no_gap(frequency, off_by, after):
    clean = dates(frequency).drop(30)
    stray = clean[after] + pd.Timedelta(off_by)
    calendar = infer_calendar(pd.concat([clean, pd.Series([stray])]))
    assert (calendar.period, calendar.strays) == (infer_calendar(clean).period, (stray,))
    assert np.diff(calendar.periods(clean)).tolist() == np.diff(clean.index).tolist()


@pytest.mark.parametrize("frequency", ["W", "MS", "ME", "BME", "QS", "YS"])
def test_every_third_period_may_be_absent(frequency):
    times = dates(frequency, 48)[lambda times: times.index % 3 != 1]
    assert np.diff(infer_calendar(times).periods(times)).tolist() == np.diff(times.index).tolist()


def test_every_third_year_may_be_absent():
    assert gaps(pd.Series([2000.0, 2002, 2003, 2005, 2006, 2008])) == 3


def test_meetings_every_six_or_seven_weeks_are_not_monthly():
    days = np.cumsum([42, 49, 43, 48, 56, 41, 50] * 4)
    assert gaps(pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))) == 0
