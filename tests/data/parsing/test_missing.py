import numpy as np
import pytest

from pipeline.errors import DataError
from tests.data.helpers import noted, with_x

AGES = list(range(18, 80, 2))


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ([*np.linspace(-3, 3, 72).round(2), *[-999] * 8], "-999"),
        ([*AGES, 9999], "9999"),
        ([*AGES, 997, 998, 999], "999"),
        ([*AGES, -9, -9], "-9"),
        ([*AGES, -99.9, -99.9], "-99.9"),
        ([*AGES, -200, -200], "-200"),
        ([*[1, 2, 3, 4, 5] * 4, 99, 99], "99"),
        ([*range(0, 90_000, 3000), -999], "-999"),
    ],
)
def test_a_code_for_a_missing_value_is_named(read, values, code):
    with pytest.raises(DataError, match=f"column `x`: `{code}` looks like a code.*`na: "):
        read(with_x(values))


@pytest.mark.parametrize(
    "values",
    [
        [*AGES, 99, 99],
        [*range(199, 1000, 100)] * 2,
        [*AGES, 6000],
        [*range(-20, 20), -9, -9],
        [*range(30), -1, -1],
        [*range(1000, 1020), 0, 0, 0],
    ],
)
def test_real_values_are_no_codes(read, values):
    assert read(with_x(values)).frame["x"].tolist() == values


@pytest.mark.parametrize(
    ("keys", "largest"),
    [
        ({"columns": {"x": {"na": ["999"]}}}, 78),
        ({"where": ["x != 999"]}, 78),
        ({"where": ["x < 120"]}, 78),
        ({"columns": {"x": {"max": 1000}}}, 999),
    ],
)
def test_the_config_settles_a_code(read, keys, largest):
    assert read(with_x([*AGES, 999]), **keys).frame["x"].max() == largest


def test_a_columns_own_mark_is_no_mark_in_another(read):
    frame = read("x,y\n7,7\n1,2\n", columns={"x": {"na": ["7"]}}).frame
    assert frame.fillna(0).to_dict("list") == {"y": [7, 2], "x": [0, 1]}


def test_a_code_is_found_before_it_is_averaged_away(read):
    days = "".join(f"2020-01-{day:02},{-999 if day == 9 else day},1\n" for day in range(1, 32))
    with pytest.raises(DataError, match="row 9, column `x`: `-999`"):
        read("day,x,y\n" + days, {"aggregate": "mean"}, frequency="month")


@pytest.mark.parametrize("mark", ["***", ":", "*", "____", "/"])
def test_punctuation_among_numbers_is_missing(read, mark):
    table = read(with_x([mark, 1.5, 2.5]))
    assert table.frame["x"].isna().tolist() == [True, False, False]
    assert noted(table, f"“{mark}” counted as missing (1 row)")


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["TRUE", "NA", "FALSE"], ["false", "true"]),
        (["M", "NA", "F"], ["F", "M"]),
        (["north", "NA", "south"], ["north", "south"]),
        (["EMEA", "NA", "APAC"], ["APAC", "EMEA", "NA"]),
        (["*", "**", "***"], ["*", "**", "***"]),
    ],
)
def test_na_is_a_name_only_beside_other_abbreviations(read, cells, levels):
    assert read(with_x(cells)).frame["x"].cat.categories.tolist() == levels


def test_a_label_that_is_written_once_needs_a_key(read):
    text = with_x(["East", "", "", "West", "", ""])
    with pytest.raises(DataError, match=r"`x` `blanks: above`.*`blanks: missing`"):
        read(text)
    filled = read(text, columns={"x": {"blanks": "above"}})
    assert filled.frame["x"].tolist() == ["East"] * 3 + ["West"] * 3
    assert read(text, columns={"x": {"blanks": "missing"}}).frame["x"].count() == 2


@pytest.mark.parametrize("cells", [["a", "", "", "a", "", "b", "", ""], [1.5, "", "", 2.5, "", ""]])
def test_other_sparse_columns_are_just_blank(read, cells):
    assert read(with_x(cells)).frame["x"].isna().sum() == cells.count("")
