import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from pipeline.data.groups import split
from pipeline.data.load import load, with_asked
from pipeline.errors import DataError
from tests.data.helpers import config_in

FRAME = pd.DataFrame(
    {
        "day": pd.date_range("2020-01-01", periods=4)[::-1],
        "x": [1.5, None, 3.0, 4.0],
        "place": ["b", "a", None, "a"],
        "open": [True, False, True, True],
        "y": [1, 2, 3, 4],
    }
)


def test_a_frame_gives_the_table_that_its_file_gives(read, tmp_path):
    keys = {
        "predictors": ["half", "place", "open"],
        "compute": {"half": "x / 2"},
        "where": ["y > 1"],
        "columns": {"place": {"label": "Place"}},
        "predict": [{"x": "3"}],
    }
    frame = FRAME.copy()
    table = load(config_in(tmp_path, dataset="absent.csv", **keys), frame)
    pd.testing.assert_frame_equal(frame, FRAME)
    assert table.hash == read(FRAME.to_csv(index=False), **keys).hash
    assert (table.time, table.asked["half"].tolist()) == ("day", [1.5])


def test_the_table_shares_no_memory_with_the_frame(tmp_path):
    frame = pd.DataFrame({"x": [1.0, 2.0], "y": [3.0, 4.0]})
    table = load(config_in(tmp_path), frame)
    frame.loc[0, "x"] = 9
    assert table.frame["x"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.array([1, None, 3], "Int64"), [1, np.nan, 3]),
        (pd.array([0.1, None, 3], "Float32"), [0.1, np.nan, 3]),
        (pd.array([1, None, 3], "int8[pyarrow]"), [1, np.nan, 3]),
        (pd.arrays.SparseArray([1, np.nan, 3]), [1, np.nan, 3]),
        ([Decimal("1.5"), pd.NA, np.int64(3)], [1.5, np.nan, 3]),
        (["$1,200", None, "$3"], [1200, np.nan, 3]),
        (pd.to_timedelta(["90min", None, "3h"]), [1.5, np.nan, 3]),
    ],
)
def test_numbers_of_every_dtype(tmp_path, column, expected):
    table = load(config_in(tmp_path), pd.DataFrame({"x": column, "y": [1, 2, 3]}))
    np.testing.assert_array_equal(table.frame["x"], expected)


@pytest.mark.parametrize(
    ("column", "levels", "codes"),
    [
        (pd.Categorical(["hi", None, "lo"], ["lo", "mid", "hi"]), ["lo", "hi"], [1, -1, 0]),
        (pd.Categorical([10, 2, 10]), ["2", "10"], [1, 0, 1]),
        (pd.cut([1, 7, 2], [0, 5, 10]), ["(0, 5]", "(5, 10]"], [0, 1, 0]),
        (pd.array([True, None, False], "boolean"), ["false", "true"], [1, -1, 0]),
    ],
)
def test_a_categorical_keeps_its_levels_in_order(tmp_path, column, levels, codes):
    x = load(config_in(tmp_path), pd.DataFrame({"x": column, "y": [1, 2, 3]})).frame["x"]
    assert (x.cat.categories.tolist(), x.cat.codes.tolist()) == (levels, codes)


@pytest.mark.parametrize(
    ("index", "time", "first"),
    [
        (pd.period_range("2020Q1", periods=4, freq="Q"), "date", "2020Q1"),
        (pd.date_range("2020-01", periods=4, freq="MS", tz="Asia/Tokyo", name="t"), "t", "2020-01"),
        (pd.Index([7, 3, 9, 1]), None, 1),
    ],
)
def test_an_index_of_dates_is_the_time(tmp_path, index, time, first):
    table = load(config_in(tmp_path), FRAME[["x", "y"]].set_axis(index))
    assert (table.time, table.ids[1]) == (time, first)


def test_named_levels_of_an_index_are_columns(tmp_path):
    table = load(config_in(tmp_path, predictors=["place"]), FRAME.set_index(["place", "day"]))
    assert (table.time, table.frame["place"][1]) == ("day", "b")


def test_rows_go_by_their_place_even_after_a_blank_one(tmp_path):
    frame = pd.DataFrame({"x": [1, None, "oops", 4, 5], "y": [1, None, 3, 4, 5]})
    with pytest.raises(DataError, match="the DataFrame, row 3, column `x`: `oops`"):
        load(config_in(tmp_path), frame)


def test_new_rows_are_typed_like_the_table(tmp_path):
    config = config_in(tmp_path, predictors=["half", "place"], compute={"half": "x / 2"})
    table = pickle.loads(pickle.dumps(load(config, FRAME)))
    new = pd.DataFrame(
        {"x": [1, None, 2, 3], "place": ["B", None, "c", "Total"], "ref": ["007", None, 1.5, "z"]}
    )
    asked = with_asked(table, config, new)
    np.testing.assert_array_equal(asked.asked["half"], [0.5, np.nan, 1, 1.5])
    assert asked.asked["place"].dropna().tolist() == ["b", "c", "Total"]
    assert asked.asked_extra.to_dict("list") == {"ref": ["007", "", "1.5", "z"]}
    assert (table.asked, asked.hash != table.hash) == (None, True)


def test_unused_columns_of_a_predict_file_are_kept_for_each_group(read, tmp_path):
    (tmp_path / "new.csv").write_text("ref,g,x,memo,memo\n007,a,1,1.50,p\n008,b,2,,q\n")
    keys = {"by": "g", "predict": "new.csv"}
    table = read("g,x,y\na,1,2\nb,3,4\n", **keys)
    assert table.asked_extra.loc[1].tolist() == ["007", "1.50", "p"]
    extra = split(table, config_in(tmp_path, **keys))["b"].asked_extra
    assert extra.to_dict("index") == {2: {"ref": "008", "memo (4)": "", "memo (5)": "q"}}
    (tmp_path / "new.csv").write_text("ref,g,x,memo,memo\n009,a,1,1.50,p\n008,b,2,,q\n")
    assert read("g,x,y\na,1,2\nb,3,4\n", **keys).hash != table.hash
