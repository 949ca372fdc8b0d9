import pandas as pd
import pytest

from pipeline.data.groups import split
from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import config_in, noted, with_x

PANEL = """state,month,year,x,y
Ohio,2018-01,2018,1,10
Iowa,2018-01,2018,2,20
Ohio,2017-12,2017,3,30
Iowa,2017-12,2017,4,40
Utah,2019-02,2019,,50
"""


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ({"predictors": ["x", "log(yeer)"]}, ("predictors", 1)),
        ({"response": "yeer"}, ("response",)),
        ({"time": "yeer"}, ("time",)),
        ({"where": ["yeer > 1"]}, ("where", 0)),
        ({"columns": {"yeer": {"unit": "a"}}}, ("columns", "yeer")),
        ({"models": {"b": {"weights": "yeer"}}}, ("models", "b", "weights")),
        ({"time": "year", "predict": [{"yeer": "1"}]}, ("predict", 0, "yeer")),
    ],
)
def test_a_misspelt_column_gets_its_key_and_a_suggestion(read, keys, key):
    with pytest.raises(ConfigError, match="no column `yeer`; did you mean `year`") as caught:
        read(PANEL, **keys)
    assert caught.value.key == key


@pytest.mark.parametrize("text", ["x, year", "x + year"])
def test_predictors_written_without_brackets(read, text):
    with pytest.raises(ConfigError, match=r"write a list: \[x, year\]"):
        read(PANEL, predictors=text)


def test_a_misspelt_file_gets_a_suggestion(tmp_path):
    (tmp_path / "date.csv").touch()
    with pytest.raises(DataError, match=r"no such file; did you mean `date\.csv`"):
        load(config_in(tmp_path))


def test_awkward_names_are_plain_columns(read):
    names = ["C", "class", "a-b", "a|b", "<b>", "größe", "log(x)", "a:b", "t", "T"]
    table = read(f"y,{','.join(names)}\n0,1,2,3,4,5,6,7,8,9,10\n", predictors=names)
    assert table.frame.loc[1].to_dict() == {name: n for n, name in enumerate(["y", *names])}


def test_a_label_under_another_spelling_is_not_lost(read):
    with pytest.raises(ConfigError, match="one spelling"):
        read(PANEL, columns={"X": {"label": "Size"}})


def test_a_function_needs_numbers(read):
    with pytest.raises(DataError, match="`Ohio` is not a number"):
        read(PANEL, predictors=["log(state)"])


@pytest.mark.parametrize(
    ("cells", "keys", "categories"),
    [
        (["b", "Z", "É", "a"], {}, ["a", "b", "É", "Z"]),
        (["NA", "EU", "None", "", "n/a"], {}, ["EU", "NA", "None"]),
        (["01234", "98765"], {}, ["01234", "98765"]),
        (["TRUE", "False", "true"], {}, ["false", "true"]),
        (["10", "9", "9.0"], {"type": "category"}, ["9", "10"]),
        (["a", "b", "c"], {"reference": "B"}, ["b", "a", "c"]),
        (["AA", "Aa", "aa"], {}, ["AA", "Aa", "aa"]),
        (["18-24", "25-34", "65+"], {}, ["18-24", "25-34", "65+"]),
    ],
)
def test_categories_do_not_depend_on_the_order_of_rows(read, cells, keys, categories):
    for ordered in (cells, cells[::-1]):
        table = read(with_x(ordered), columns={"x": keys})
        assert table.frame["x"].cat.categories.tolist() == categories


def test_spellings_of_one_category_are_merged_and_named(read):
    table = read(with_x(["New York", "new  york", " New York", "Ohio"]))
    assert table.frame["x"].tolist() == ["New York"] * 3 + ["Ohio"]
    assert noted(table, "“new york” as “New York”")


def test_an_unknown_reference(read):
    with pytest.raises(ConfigError, match="did you mean `Ohio`") as caught:
        read(PANEL, predictors=["state"], columns={"state": {"reference": "Ohoi"}})
    assert caught.value.key == ("columns", "state", "reference")


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("year >= 2018", [1, 2, 5]),
        ("year == 2017", [3, 4]),
        ("state in [ohio, Utah]", [1, 3, 5]),
        ("state != Ohio", [2, 4, 5]),
        ("state not in [Ohio, Guam]", [2, 4, 5]),
        ("month <= 2018", [1, 2, 3, 4]),
        ("month > 2017Q4", [1, 2, 5]),
        ("month == 2018", [1, 2]),
        ("x < 3", [1, 2]),
        ("x is missing", [5]),
    ],
)
def test_where(read, rule, rows):
    table = read(PANEL, where=[rule], time="none")
    assert table.frame.index.tolist() == rows
    assert (table.rows_read, table.left_out[0].count) == (5, 5 - len(rows))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("state == Ohoi", "did you mean `Ohio`"),
        ("state > Ohio", "no order"),
        ("year > 2017 and x < 3", "line of its own"),
        ("month > 01/02/2018", "not a date"),
    ],
)
def test_a_faulty_filter(read, rule, message):
    with pytest.raises(ConfigError, match=message) as caught:
        read(PANEL, where=["y > 0", rule])
    assert caught.value.key == ("where", 1)


def test_rows_that_are_filtered_out_cannot_spoil_a_column(read):
    table = read("kind,x,y\nrate,5%,1\ncount,7,2\ncount,8,3\n", where=["kind == count"])
    assert table.frame["x"].tolist() == [7, 8]


def test_a_filter_that_leaves_nothing(read):
    with pytest.raises(DataError, match=r"no row .* `year > 2030`"):
        read(PANEL, where=["year > 2030"])


@pytest.mark.parametrize(
    ("keys", "time"),
    [
        ({}, None),
        ({"by": "state"}, "month"),
        ({"cluster": "state"}, "month"),
        ({"where": ["state == Ohio"]}, "month"),
        ({"where": ["state == Ohio"], "time": "none"}, None),
    ],
)
def test_the_only_date_column_is_the_time_unless_it_repeats(read, keys, time):
    assert read(PANEL, **keys).time == time


def test_two_date_columns_are_not_chosen_between(read):
    table = read("sent,paid,x,y\n2020-01-01,2020-02-01,1,2\n2020-01-02,2020-02-02,2,3\n")
    assert table.time is None
    assert noted(table, "several columns hold dates")
    assert "paid" not in repr(table.notes)


def test_shuffled_rows_come_out_in_one_order(read):
    header, *rows = PANEL.splitlines()
    for lines in (rows, rows[::-1]):
        table = read("\n".join([header, *lines]), time="month", cluster="state")
        assert table.frame["y"].tolist() == [40, 30, 20, 10, 50]


def test_rows_without_a_time_are_left_out(read):
    table = read("t,x,y\n2,1,2\n,2,3\n1,3,4\n", time="t")
    assert (table.frame.index.tolist(), list(table.left_out[0].rows)) == ([3, 1], [2])


def test_a_year_is_a_time_and_a_number(read):
    table = read(PANEL, time="year", predictors=["year"], where=["year >= 2018"])
    assert (table.calendar.period, table.frame["year"].tolist()) == ("year", [2018, 2018, 2019])


@pytest.mark.parametrize(
    ("keys", "ids"),
    [
        ({}, [1, 2, 3]),
        ({"id": "y"}, ["10", "20", "30"]),
        ({"id": "state"}, ["Ohio (row 1)", "Iowa", "Ohio (row 3)"]),
        ({"time": "year"}, ["2017", "2018 (row 1)", "2018 (row 2)"]),
        ({"cluster": "state"}, ["Ohio 2017-12", "Iowa 2018-01", "Ohio 2018-01"]),
    ],
)
def test_ids_are_distinct_and_readable(read, keys, ids):
    assert read(PANEL, where=["y <= 30"], **keys).ids.tolist() == ids


@pytest.mark.parametrize(
    "ids", [["007", "8"], ["1.1", "1.10"], ["aB", "Ab", "c"], ["12345678901234567890", "=1+1"]]
)
def test_ids_stay_as_written(read, ids):
    assert read(with_x(ids), predictors=["y"], id="x").ids.tolist() == ids


def test_a_row_without_an_id_goes_by_its_number(read):
    assert read(with_x(["a", ""]), predictors=["y"], id="x").ids.tolist() == ["a", "row 2"]


def test_the_hash_follows_the_columns_in_use(read):
    first = read(PANEL).hash
    assert read(PANEL.replace("Utah", "Guam")).hash == first
    assert read(PANEL.replace(",50", ",51")).hash != first
    assert read(PANEL, predict=[{"x": "1"}]).hash != first


def test_asked_rows_are_typed_like_the_data(read):
    rows = [{"x": "1,500.5", "state": "ohio", "month": "2020-01"}, {"state": "Guam", "lag(x)": "2"}]
    asked = read(PANEL, predictors=["state", "lag(x, 1)"], time="month", predict=rows).asked
    assert asked["state"].tolist() == ["Ohio", "Guam"]
    assert (asked["x"][1], asked["lag(x, 1)"][2]) == (1500.5, 2)
    assert asked["month"].tolist() == [pd.Timestamp("2020-01-01"), pd.NaT]


def test_asked_rows_from_a_file(read, tmp_path):
    (tmp_path / "new.csv").write_text("Plans\nX;remark\n1,5;a\n2,5;b\n")
    assert read(PANEL, predict="new.csv").asked.to_dict("list") == {"x": [1.5, 2.5]}
    (tmp_path / "new.csv").write_text("a,b\n1,2\n")
    with pytest.raises(DataError, match="none of the model's columns"):
        read(PANEL, predict="new.csv")


def test_a_typo_in_a_listed_row_is_a_config_error(read):
    with pytest.raises(ConfigError, match=r"row 2.*`warm`"):
        read(PANEL, predict=[{"x": "1"}, {"x": "warm"}])


def test_split(read, tmp_path):
    keys = {"by": "state", "predict": [{"x": "1", "state": "Ohio"}, {"x": "2"}]}
    groups = split(read(PANEL + ",2020-01,2020,1,1\n", **keys), config_in(tmp_path, **keys))
    assert {name: group.rows_read for name, group in groups.items()} == {
        "Iowa": 2,
        "Ohio": 2,
        "Utah": 1,
    }
    ohio = groups["Ohio"]
    assert ohio.ids.to_dict() == {3: "2017-12", 1: "2018-01"}
    assert ohio.frame["state"].cat.categories.tolist() == ["Ohio"]
    assert (ohio.asked["x"].tolist(), groups["Iowa"].asked["x"].tolist()) == ([1, 2], [2])
    assert noted(ohio, "1 row with no value for state")


def test_groups_of_numbers_and_a_row_for_no_group(read, tmp_path):
    config = config_in(tmp_path, by="year")
    assert list(split(read(PANEL, by="year"), config)) == ["2017", "2018", "2019"]
    with pytest.raises(DataError, match="`2030`, which is not a value of `year`"):
        split(read(PANEL, by="year", predict=[{"year": "2030"}]), config)


@pytest.mark.parametrize(("stray", "kept"), [("2020-12-15", False), ("2020-05-15", True)])
def test_a_stray_date_is_left_out_only_if_its_month_has_a_row(read, stray, kept):
    days = [*(f"2020-{month:02}-01" for month in range(1, 13) if month != 5), stray]
    table = read("day,x,y\n" + "".join(f"{day},1,2\n" for day in days))
    assert (table.calendar.period, 12 in table.frame.index) == ("month", kept)
    assert len(table.left_out) == (not kept)


def test_utc_midnights_is_never_ignored(read):
    text = "day,x,y\n2019-12-31 16:00,1,2\n2020-01-31 16:00,3,4\n"
    with pytest.raises(ConfigError, match="needs a `frequency`"):
        read(text, {"utc_midnights": True})
    table = read(text, {"utc_midnights": True}, frequency="month")
    assert table.ids.tolist() == ["2020-01", "2020-02"]


@pytest.mark.parametrize(
    ("cells", "keys", "levels"),
    [
        (["Yes", "No", "yes", "Yes", ""], {}, ["No", "Yes"]),
        (["TRUE", "FALSE", "TRUE"], {}, ["false", "true"]),
        (["won", "lost", "drawn"], {"reference": "lost"}, ["lost", "drawn", "won"]),
        (["Yes", "Yes"], {}, ["Yes"]),
        (["1", "2", "1"], {"reference": "2"}, ["2", "1"]),
    ],
)
def test_a_response_of_words_is_a_category(read, cells, keys, levels):
    table = read(with_x(cells), response="x", predictors=["y"], columns={"x": keys})
    assert table.frame["x"].cat.categories.tolist() == levels


@pytest.mark.parametrize(
    ("cells", "response"),
    [
        (["0", "1", "1", "yes"], "x"),
        (["Yes", "No"], "log(x)"),
        ([f"{n} kg" for n in range(30)], "x"),
        (["2020-01-01", "2020-01-02"], "x"),
    ],
)
def test_any_other_response_must_be_numbers(read, cells, response):
    with pytest.raises(DataError, match="is not a number"):
        read(with_x(cells), response=response, predictors=["y"])
