import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import nan

from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import config_in, noted, quick

DATA = """a,b,region,open,start,end,y
6,3,North,true,2020-01-31,2020-02-02,1
-2,0,South,false,2020-02-29,2020-02-29,2
,4,,true,2020-03-01,,3
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a / b * 10", [20, nan, nan]),
        ("1 / (1 / b)", [3, nan, 4]),
        ("-a^2 + 2^3^2", [476, 508, nan]),
        ("a ^ 0", [1, 1, nan]),
        ("a - b - 1", [2, -3, nan]),
        ("log(a)", [math.log(6), nan, nan]),
        ("round(b / 7, 2) + max(a, b, 1) + abs(-b % 2)", [7.43, 1, nan]),
        ("a > 0", [1, 0, nan]),
        ("a > 0 or b > 3", [1, 0, 1]),
        ("a > 0 AND b < 4", [1, 0, 0]),
        ("not a > 0 and b == 0", [0, 1, 0]),
        ("if(b == 0, 0, a / b)", [2, 0, nan]),
        ("if(a is missing, 0, a)", [6, -2, 0]),
        ('region == "north"', [1, 0, nan]),
        ("'North' != region", [0, 1, nan]),
        ("region == region", [1, 1, nan]),
        ("open * 2", [2, 0, 2]),
        ("end - start", [2, 0, nan]),
        ("end > start", [1, 0, nan]),
        ('start <= "2020-02"', [1, 1, 0]),
        ('"2020-02" < start', [0, 0, 1]),
        ("1e3", [1000] * 3),
    ],
)
def test_expressions(read, text, expected):
    np.testing.assert_allclose(read(DATA, compute={"x": text}).frame["x"], expected)


def trees():
    """An expression's text with no more brackets than Python needs, which Python can check."""
    leaves = st.sampled_from(["a", "b", "2.0", "0.5", "7.0"])
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds("{} {} {}".format, inner, st.sampled_from("+-*/"), inner)
            | st.builds("min({}, {})".format, inner, inner)
            | st.builds("({} < {})".format, inner, inner)
            | st.builds(str.format, st.sampled_from(["-{}", "({})", "abs({})", "{} ** 2"]), inner)
        ),
        max_leaves=8,
    )


@quick
@given(trees())
def test_arithmetic_agrees_with_pythons(tmp_path_factory, text):
    try:
        expected = float(eval(text, {"a": 1.25, "b": -3.0}))
    except (ZeroDivisionError, OverflowError):
        expected = nan
    frame = pd.DataFrame({"a": [1.25], "b": [-3.0], "y": [1]})
    table = load(config_in(tmp_path_factory.getbasetemp(), compute={"x": text}), frame)
    np.testing.assert_allclose(table.frame["x"], [expected], rtol=1e-12)


def test_a_division_by_zero_is_counted_but_a_blank_is_not(read):
    assert noted(read(DATA, compute={"x": "a / b"}), "x is blank in 1 row where")


def test_a_column_of_text_is_a_category(read):
    keys = {"compute": {"x": 'if(a > 0, "up", region)'}, "columns": {"x": {"reference": "up"}}}
    x = read(DATA, **keys).frame["x"]
    assert (x.cat.categories.tolist(), x.cat.codes.tolist()) == (["up", "South"], [0, 1, -1])


def test_columns_build_on_earlier_ones_and_come_before_where(read):
    compute = {"double": "b * 2", "x": 'double + (region == "South")'}
    assert read(DATA, compute=compute, where=["double == 6"]).frame["x"].tolist() == [6]


def test_rows_that_are_filtered_out_cannot_spoil_an_input(read):
    table = read("k,a,y\nrate,5%,1\nn,7,2\nn,8,3\n", compute={"x": "a * 2"}, where=["k == n"])
    assert table.frame["x"].tolist() == [14, 16]


def test_a_result_is_no_missing_mark_but_has_bounds(read):
    assert read(DATA, {"na": ["12"]}, compute={"x": "a * 2"}).frame["x"][1] == 12
    with pytest.raises(DataError, match=r"row 2, column `x`.*`min`"):
        read(DATA, compute={"x": "a * 2"}, columns={"x": {"min": 0}})


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        ({"x": "regoin * 2"}, "did you mean `region`"),
        ({"x": "region * 2"}, "`region` is text"),
        ({"x": 'region == "Nrth"'}, "did you mean `North`"),
        ({"x": "start > 2020-02-01"}, "in quotes"),
        ({"x": 'if(a > 0, "up", 0)'}, "either way"),
        ({"x": "z + 1", "z": "a"}, "before it is computed"),
        ({"x": "x + 1"}, "before it is computed"),
        ({"a": "a + 1", "x": "a"}, "has a column `a` already"),
    ],
)
def test_a_mistake_is_named_at_its_key(read, compute, message):
    with pytest.raises(ConfigError, match=message) as caught:
        read(DATA, compute=compute)
    assert caught.value.key == ("compute", next(iter(compute)))


def test_arithmetic_as_a_term_points_to_compute(read):
    with pytest.raises(ConfigError, match="under `compute`"):
        read(DATA, predictors=["a / b"])


def test_a_row_to_predict_gives_the_inputs_or_the_result(read):
    compute = {"x": "a / b", "side": 'if(a > 0, "up", "down")'}
    rows = [{"a": "1", "b": "4"}, {"x": "9", "side": "down"}, {"a": "1"}]
    asked = read(DATA, compute=compute, predict=rows).asked
    np.testing.assert_array_equal(asked["x"], [0.25, 9, nan])
    assert asked["side"].tolist() == ["up", "down", "up"]


def test_after_a_join_it_is_a_ratio_of_sums(tmp_path):
    months = "".join(f"2020-{month:02}-01,{month}\n" for month in range(1, 7))
    (tmp_path / "a.csv").write_text("month,sold\n" + months)
    (tmp_path / "b.csv").write_text("quarter,staff,y\n2020Q1,2,1\n2020Q2,5,2\n")
    dataset = [{"path": "a.csv", "aggregate": "sum"}, "b.csv"]
    config = config_in(tmp_path, dataset=dataset, compute={"x": "sold / staff"}, where=["x > 0"])
    assert load(config).frame["x"].tolist() == [3, 3]
