import numpy as np
import pandas as pd
import pytest

from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import config_in, noted

QUARTERS = pd.DataFrame({"quarter": ["2019Q4", "2020Q1", "2020Q2", "2020Q3"], "y": [1, 2, 3, 4]})


def series(start, end, frequency, **columns):
    """x is the number of the month."""
    days = pd.date_range(start, end, freq=frequency)
    return pd.DataFrame({"date": days, "x": days.month, **columns})


@pytest.fixture
def join(tmp_path):
    def join(first, second, source=None, **keys):
        first.to_csv(tmp_path / "a.csv", index=False)
        second.to_csv(tmp_path / "b.csv", index=False)
        dataset = [{"path": "a.csv"}, {"path": "b.csv", **(source or {})}]
        return load(config_in(tmp_path, dataset=dataset, **keys))

    return join


@pytest.mark.parametrize(("aggregate", "x"), [("mean", [2, 5]), ("sum", [6, 15]), ("last", [3, 6])])
def test_months_are_brought_to_quarters(join, aggregate, x):
    months = series("2020-01", "2020-08", "MS")[::-1]
    table = join(QUARTERS, months, {"aggregate": aggregate}, frequency="quarter")
    assert table.frame["x"].tolist() == x
    assert table.ids.tolist() == ["2020Q1", "2020Q2"]
    assert noted(table, "b.csv: Left out 2020Q3, which it covers only in part")
    assert noted(table, "a.csv: No other source matches 2019Q4 and 2020Q3")


@pytest.mark.parametrize(
    ("prices", "whole"),
    [
        (series("2020-01-02", "2020-09-30", "B").drop([20, 70]), ["2020Q1", "2020Q2", "2020Q3"]),
        (series("2020-01-06", "2020-09-29", "B"), ["2020Q2"]),
        (series("2020-01-01", "2020-09-30", "B").query("x != 5"), ["2020Q1", "2020Q3"]),
        (series("2020-01-01", "2020-09-30", "D").drop(100), ["2020Q1", "2020Q3"]),
        (series("2020-01-01", "2020-09-20", "W-FRI"), ["2020Q1", "2020Q2"]),
        (series("2020-01-01", "2020-07-01 05:00", "h"), ["2020Q1", "2020Q2"]),
        (series("2020-01", "2020-09", "MS").replace({"x": {5: None}}), ["2020Q1", "2020Q3"]),
        (pd.concat([series("2020-01-01", "2020-07-09", "D").drop(9)] * 2), ["2020Q1", "2020Q2"]),
    ],
)
def test_only_whole_periods_are_used(join, prices, whole):
    assert join(QUARTERS, prices, {"aggregate": "sum"}).ids.tolist() == whole


def test_holidays_listed_with_blank_values_are_closures(join):
    prices = series("2020-01-01", "2020-06-30", "B")
    prices["x"] = prices["x"].mask(prices.index.isin([0, 40]))
    assert join(QUARTERS, prices, {"aggregate": "last"}).frame["x"].tolist() == [3, 6]


def test_markets_with_different_holidays_have_no_gaps(join):
    prices = series("2020-01-01", "2020-03-31", "B")
    table = join(prices.drop(5), prices.drop(30), {"rename": {"x": "y"}}, time="date")
    assert len(table.frame) == len(prices) - 2
    assert set(np.diff(table.calendar.periods(table.frame["date"]))) == {1}


def test_month_ends_meet_month_starts(join):
    ends = series("2020-01-01", "2020-03-31", "ME")
    table = join(series("2020-01", "2020-03", "MS"), ends, {"rename": {"x": "y"}})
    assert table.frame["x"].tolist() == table.frame["y"].tolist() == [1, 2, 3]


def test_joined_rows_need_not_be_a_series(join):
    table = join(QUARTERS, series("2020", "2021", "QS"), time="none")
    assert (table.time, table.frame["x"].tolist()) == (None, [1, 4, 7])


def test_years_written_as_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("year,y\n2018,1\n2019,2\n2020,3\n")
    series("2018-01", "2020-12", "MS").to_csv(tmp_path / "b.csv")
    dataset = [{"path": "a.csv", "time": "year"}, {"path": "b.csv", "aggregate": "sum"}]
    table = load(config_in(tmp_path, dataset=dataset, where=["year > 2018"]))
    assert table.frame.to_dict("list") == {"year": [2019, 2020], "y": [2, 3], "x": [78, 78]}


def test_one_source_can_be_brought_to_a_frequency(read):
    days = series("2020-01-01", "2020-03-15", "D", y=1).to_csv()
    assert read(days, {"aggregate": "sum"}, frequency="month").frame["y"].tolist() == [31, 29]


def test_panels_are_joined_within_their_groups(join):
    sales = pd.concat([QUARTERS.assign(state="Ohio"), QUARTERS.assign(state="Iowa")])
    ohio, iowa = (series("2020-01", "2020-03", "MS", state=name) for name in ("OHIO", "iowa"))
    table = join(sales, pd.concat([ohio, iowa.assign(x=7)]), {"aggregate": "mean"}, cluster="state")
    assert dict(zip(table.ids, table.frame["x"], strict=True)) == {
        "Iowa 2020Q1": 7,
        "Ohio 2020Q1": 2,
    }
    national = join(sales, ohio.drop(columns="state"), {"aggregate": "mean"}, cluster="state")
    assert national.frame["x"].tolist() == [2, 2]


def test_a_filter_on_a_category_applies_before_the_sum(join):
    both = pd.concat(series("2020-01", "2020-03", "MS", state=name) for name in ("Ohio", "Iowa"))
    table = join(QUARTERS, both, {"aggregate": "sum"}, where=["state == Ohio"])
    assert table.frame["x"].tolist() == [6]


@pytest.mark.parametrize(
    ("second", "keys", "kind", "message"),
    [
        (series("2020", "2021", "MS"), {}, ConfigError, "`aggregate`"),
        (series("2020", "2021", "MS"), {"frequency": "month"}, ConfigError, "cannot be split"),
        (series("2020", "2021", "QS", y=1), {}, ConfigError, "`y` is a column of both.*`rename`"),
        (series("2030", "2031", "QS"), {}, DataError, "no whole quarter in common"),
        (series("2020", "2021", "QS").take([0, 1, 1, 2]), {}, DataError, "row 3 .* 2020Q2"),
        (pd.DataFrame({"n": [1], "x": [1]}), {}, ConfigError, "its `time`"),
    ],
)
def test_a_join_that_cannot_be_made(join, second, keys, kind, message):
    with pytest.raises(kind, match=message):
        join(QUARTERS, second, **keys)
