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


DAYS = pd.DataFrame({"day": pd.date_range("2020-01-01", "2022-12-31")}).assign(
    x=np.random.default_rng(0).integers(1, 1000, 1096)
)
MONTHS = pd.DataFrame({"month": pd.period_range("2020-01", "2022-12", freq="M"), "y": 1})
SUM = {"aggregate": "sum"}
OUTAGE = DAYS["day"].between("2021-03-06", "2021-03-31")


def monthly_sums(rows, without=None):
    sums = rows.groupby(rows["day"].dt.strftime("%Y-%m"))["x"].sum().to_dict()
    return {month: total for month, total in sums.items() if month != without}


def x_by_id(table):
    return dict(zip(table.ids, table.frame["x"], strict=True))


def events(rate):
    """A log with few distinct amounts, which has a row on its first and last day."""
    rng = np.random.default_rng(1)
    counts = np.r_[1, rng.poisson(rate, len(DAYS) - 2), 1]
    return pd.DataFrame({"day": DAYS["day"].repeat(counts), "x": rng.integers(1, 3, counts.sum())})


@pytest.mark.parametrize(
    "rows",
    [
        pd.concat([DAYS[~OUTAGE], DAYS[100:101].assign(x=0.5)]),
        pd.concat([DAYS.drop(430), DAYS[431:432].assign(x=0.5)]),
        pd.concat([DAYS[~OUTAGE]] * 2).sort_values("day"),
        events(3).drop(DAYS.index[OUTAGE], errors="ignore"),
    ],
)
def test_repeated_dates_hide_no_gap(join, rows):
    table = join(MONTHS, rows, SUM)
    assert x_by_id(table) == monthly_sums(rows, without="2021-03")
    assert noted(table, "Left out 2021-03, which it covers only in part")


@pytest.mark.parametrize("rate", [0.2, 0.7, 1, 2, 20])
def test_a_log_may_have_identical_rows_and_empty_days(join, rate):
    assert x_by_id(join(MONTHS, events(rate), SUM)) == monthly_sums(events(rate))


@pytest.mark.parametrize("outage", [False, True])
def test_a_log_with_times_of_day(join, outage):
    rows = events(5).drop(DAYS.index[OUTAGE & outage], errors="ignore")
    rows["day"] += pd.to_timedelta(np.random.default_rng(2).uniform(9, 17, len(rows)), "h").values
    assert x_by_id(join(MONTHS, rows, SUM)) == monthly_sums(rows, "2021-03" if outage else None)


def test_a_log_may_close_every_summer(join):
    rows = events(20).query("not (day.dt.month == 8 and day.dt.day < 20)")
    assert x_by_id(join(MONTHS, rows, SUM)) == monthly_sums(rows)


@pytest.mark.parametrize("again", [1, 20, 700, len(DAYS)])
def test_rows_appended_twice_stop_the_run(join, again):
    rows = pd.concat([DAYS, DAYS.tail(again)])
    with pytest.raises(DataError, match=r"row 1097 repeats .*`events: true`"):
        join(MONTHS, rows, SUM)
    assert x_by_id(join(MONTHS, rows, SUM | {"events": True})) == monthly_sums(rows)


def test_a_month_written_twice_stops_the_run(join):
    with pytest.raises(DataError, match="row 7 repeats an earlier row for 2020-06"):
        join(QUARTERS, series("2020-01", "2020-06", "MS").take([*range(6), 5]), SUM)


@pytest.mark.parametrize(
    ("name", "frequency", "dated", "before", "after"),
    [
        ("week_start", "W-SUN", None, 0, "6D"),
        ("WeekEnding", "W-SUN", None, "6D", 0),
        ("week", "W-MON", None, 0, "6D"),
        ("week", "W-SAT", None, "6D", 0),
        ("week", "W-WED", "start", 0, "6D"),
        ("week", "W-WED", "within", "2D", "4D"),
    ],
)
def test_a_weekly_source_sets_the_weeks(tmp_path, name, frequency, dated, before, after):
    weeks = pd.date_range("2020-02-01", periods=20, freq=frequency)
    spans = zip(weeks - pd.Timedelta(before), weeks + pd.Timedelta(after), strict=True)
    assert_sums_match(tmp_path, name, weeks, spans, dated)


@pytest.mark.parametrize(
    ("name", "dates", "dated", "first", "months"),
    [
        ("date", pd.date_range("2020-02", periods=8, freq="3MS"), "start", "2020-02", 3),
        ("period start", pd.date_range("2020-02", periods=8, freq="3MS"), None, "2020-02", 3),
        ("date", pd.date_range("2020-02", periods=8, freq="3MS"), "within", "2020-01", 3),
        ("date", pd.date_range("2020-04", periods=8, freq="3ME"), None, "2020-02", 3),
        ("date", pd.date_range("2020-03", periods=8, freq="BQE"), None, "2020-01", 3),
        ("date", pd.date_range("2020-02", periods=8, freq="3MS").shift(14, "D"), None, "2020", 3),
        ("date", pd.date_range("2021-03", periods=2, freq="12ME"), "end", "2020-04", 12),
    ],
)
def test_a_fiscal_source_sets_the_periods(tmp_path, name, dates, dated, first, months):
    edges = pd.date_range(first, periods=len(dates) + 1, freq=f"{months}MS")
    spans = zip(edges[:-1], edges[1:] - pd.Timedelta("1D"), strict=True)
    assert_sums_match(tmp_path, name, dates, spans, dated)


def assert_sums_match(folder, name, dates, spans, dated):
    sums = [DAYS["x"][DAYS["day"].between(*span)].sum() for span in spans]
    pd.DataFrame({name: dates, "y": sums}).to_csv(folder / "a.csv", index=False)
    DAYS.to_csv(folder / "b.csv", index=False)
    dataset = [{"path": "a.csv", "dated": dated}, {"path": "b.csv", **SUM}]
    table = load(config_in(folder, dataset=dataset))
    assert table.frame["x"].tolist() == table.frame["y"].tolist() == sums
    assert set(np.diff(table.calendar.periods(table.frame[name]))) == {1}


@pytest.mark.parametrize("frequency", ["W-SUN", "QS-FEB", "YS-JUL"])
def test_an_unclear_date_is_asked_about_only_where_it_matters(join, frequency):
    coarse = series("2020", "2023", frequency)
    with pytest.raises(ConfigError, match="`dated: start` or `dated: end`"):
        join(coarse.rename(columns={"x": "y"}), DAYS, SUM)
    table = join(coarse, coarse, {"rename": {"x": "y"}})
    assert table.frame["x"].tolist() == table.frame["y"].tolist() == coarse["x"].tolist()


def test_weeks_dated_by_their_start_meet_weeks_dated_by_their_end(join):
    starts = pd.DataFrame({"week_start": pd.date_range("2020-01-05", periods=9, freq="W")})
    ends = pd.DataFrame({"date": starts["week_start"] + pd.Timedelta("6D"), "x": range(9)})
    ends.loc[4, "date"] += pd.Timedelta("2D")  # moved by a holiday
    table = join(starts.assign(y=range(9)), ends)
    assert table.frame["x"].tolist() == table.frame["y"].tolist() == list(range(9))


def test_fiscal_quarters_do_not_meet_calendar_ones(join):
    with pytest.raises(ConfigError, match=r"begin in February.*`dated: within`"):
        join(QUARTERS, series("2020", "2021", "QE-JAN"))
    table = join(QUARTERS, series("2020", "2021", "QE-JAN"), {"dated": "within"})
    assert x_by_id(table) == {"2020Q1": 1, "2020Q2": 4, "2020Q3": 7}


def in_utc(times, zone):
    return times.dt.tz_localize(zone).dt.tz_convert("UTC").dt.strftime("%Y-%m-%dT%H:%M:%S.000Z")


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Asia/Kolkata", "Pacific/Auckland", "Etc/GMT+5"])
@pytest.mark.parametrize("frequency", ["MS", "ME", "D", "B"])
def test_local_midnights_written_in_utc(join, zone, frequency):
    rows = series("2020-01-01", "2020-12-31", frequency)
    table = join(MONTHS, rows.assign(date=in_utc(rows["date"], zone)), {"aggregate": "mean"})
    assert x_by_id(table) == {f"2020-{month:02}": month for month in range(1, 13)}


@pytest.mark.parametrize(
    ("frequency", "clock", "zone", "source"),
    [
        ("ME", "23:59:59", "UTC", {}),
        ("ME", "12:00:00", "UTC", {}),
        ("ME", "16:00:00", None, {}),
        ("BME", "16:00:00", "America/New_York", {}),
        ("ME", "23:00:00", "UTC", {"utc_midnights": False}),
    ],
)
def test_closing_times_stay_in_their_month(join, frequency, clock, zone, source):
    rows = series("2020-01-01", "2020-12-31", frequency)
    stamps = rows["date"] + pd.Timedelta(clock)
    table = join(MONTHS, rows.assign(date=in_utc(stamps, zone) if zone else stamps), source)
    assert table.frame["x"].tolist() == list(range(1, 13))


@pytest.mark.parametrize("where", ["code == 1", "code != 2", "code < 2"])
@pytest.mark.parametrize("others", [DAYS, DAYS[::30]])
def test_a_column_used_only_in_a_filter_picks_rows_before_the_sum(join, where, others):
    rows = pd.concat([DAYS.drop(430).assign(code=1), others.assign(code=2)])
    assert x_by_id(join(MONTHS, rows, SUM, where=[where])) == monthly_sums(DAYS, without="2021-03")


def test_days_that_a_filter_takes_out_are_no_gaps(join):
    rows = DAYS.assign(holiday=(DAYS.index % 11 == 0).astype(int))
    table = join(MONTHS, rows, SUM, where=["holiday == 0"])
    assert x_by_id(table) == monthly_sums(rows.query("holiday == 0"))


def test_a_filter_on_days_leaves_no_half_month(join):
    table = join(MONTHS, DAYS, SUM, where=["day >= 2020-01-15"])
    assert x_by_id(table) == monthly_sums(DAYS, without="2020-01")


def test_a_filter_on_a_modelled_number_tests_its_sum(join):
    large = {month: total for month, total in monthly_sums(DAYS).items() if total > 15000}
    assert x_by_id(join(MONTHS, DAYS, SUM, where=["x > 15000"])) == large


def test_a_code_tells_rows_apart_without_an_aggregate(join):
    stores = pd.concat(series("2020-01", "2020-09", "QS", store=n).assign(x=n) for n in (1, 2))
    assert join(QUARTERS, stores, where=["store == 2"]).frame["x"].tolist() == [2, 2, 2]


def test_files_with_the_same_columns_are_not_stacked(join):
    with pytest.raises(ConfigError, match="to stack files, name their folder"):
        join(series("2020", "2020-12", "MS", y=1), series("2021", "2021-12", "MS", y=1))
