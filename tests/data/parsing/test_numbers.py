import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from pipeline.config.data_keys import Source
from pipeline.data.cells import Cells, Origin
from pipeline.data.parsing.numbers import read_numbers
from pipeline.errors import DataError
from tests.data.helpers import noted, quick, sheet_with_x, with_x

NAN = np.nan


def parse(texts, decimal=None):
    origin = Origin("data.csv", Source(path="data.csv", decimal=decimal))
    return read_numbers(Cells("x", pa.chunked_array([texts]), pd.RangeIndex(len(texts)), origin))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "12"], [1234.5, 12]),
        (["0,125", "2,5"], [0.125, 2.5]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1 234,5", "2\u00a0000", "3\u202f050"], [1234.5, 2000, 3050]),
        (["1'234.50", "7"], [1234.5, 7]),
        (["12,34,567.5", "7"], [1234567.5, 7]),
        (["$1,234", " $5 ", "-$3", "($2)", "$ -", "4"], [1234, 5, -3, -2, 0, 4]),
        (["12,50 €", " -   € ", "-"], [12.5, 0, NAN]),
        (["5%", "-%"], [5, NAN]),
        (["12,50 €", "-3,00 €"], [12.5, -3]),
        (["EUR 1e3", "EUR 2"], [1000, 2]),
        (["(3.5)", "4.5-", "−2", "+1", ".5", "5."], [-3.5, -4.5, -2, 1, 0.5, 5]),
        (["-1.46%", "2 %", "0"], [-1.46, 2, 0]),
        (["１２．５", "3"], [12.5, 3]),
        (["1.5E-3", "2e+2"], [0.0015, 200]),
        (["1", "n/a", "NA", "-", "#DIV/0!", "..", "", "inf", "1e999"], [1, *[NAN] * 8]),
        (["625", "80", *["1,234"] * 5], [625, 80, *[1234] * 5]),
    ],
)
def test_numbers_as_people_write_them(read, cells, expected):
    assert_array_equal(read(with_x(cells)).frame["x"], expected)


@pytest.mark.parametrize(
    "text", ["12..5", "1,23,4", "12 kg", "<5", "1 2", "0x1F", "12¹", "1_000", "(5", "--5", "0,125"]
)
def test_a_typo_is_named_and_never_becomes_a_category(read, text):
    with pytest.raises(DataError) as caught:
        read(with_x(["1.5", "2.5", text, "4.5"]))
    assert f"row 3, column `x`: `{text}`" in str(caught.value)


def test_a_typo_far_below_the_first_rows_is_named(read):
    with pytest.raises(DataError, match="row 3001, column `x`: `1,5`"):
        read(with_x(["1.5"] * 3000 + ["1,5"]))


def test_measurements_with_a_suffix_are_not_categories(read):
    with pytest.raises(DataError, match=r"`0\.5K` is not a number"):
        read(with_x([f"{n}.5K" for n in range(30)]))


def test_an_unknown_mark_in_most_cells_does_not_make_a_category(read):
    with pytest.raises(DataError, match=r"`X` is not a number.*`na`"):
        read(with_x(["X"] * 9 + ["1", "2", "3"]))


@pytest.mark.parametrize(("text", "separator"), [("1,234", ","), ("1,234", ";"), ("1.234", ";")])
def test_a_mark_that_could_be_either_needs_decimal(read, text, separator):
    content = with_x([text, "7"], separator)
    with pytest.raises(DataError, match=rf"row 1, column `x`: `{text}`.*decimal"):
        read(content)
    assert read(content, {"decimal": text[1]}).frame["x"][1] == 1.234
    assert read(content, {"decimal": ".,".replace(text[1], "")}).frame["x"][1] == 1234


def test_other_columns_settle_the_mark(read):
    table = read("x;y;unused\n1.234;1;0,5\n2.345;2;1,5\n")
    assert table.frame["x"].tolist() == [1234, 2345]
    assert noted(table, "thousands mark")


def test_points_that_look_like_thousands_are_not_read_as_decimals(read):
    with pytest.raises(DataError, match="decimal"):
        read(with_x(["625", "80", "7.905", "1.200", "3.417", "2.050", "4.444"]))


@pytest.mark.parametrize("cells", [["$1", "$2", "€3"], ["5%", "6%", "0.07"]])
def test_units_cannot_be_mixed(read, cells):
    with pytest.raises(DataError, match=r"row 3.*one unit"):
        read(with_x(cells))


def test_missing_marks_are_counted_and_noted(read):
    table = read("x;y\n-200;1\n-200,0;2\n1,5;3\n:;4\nn/a;5\n", {"na": ["-200", ":"]})
    assert_array_equal(table.frame["x"], [NAN, NAN, 1.5, NAN, NAN])
    assert noted(table, "“n/a” counted as missing (1 row)")


def test_an_impossible_value_is_refused(read):
    with pytest.raises(DataError, match=r"row 2.*`-99`.*`min` of 0.*`na`"):
        read(with_x([1, -99]), columns={"x": {"min": 0}})


@quick
@given(
    cents=st.lists(st.integers(-(10**13), 10**13), min_size=1, max_size=8),
    marks=st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ","), ("", ".")]),
    unit=st.sampled_from(["{}", "${}", "{} €", "{}%"]),
    negative=st.sampled_from(["-{}", "({})", "{}-", "−{}"]),
)
def test_any_style_of_money_reads_back(cents, marks, unit, negative):
    def written(amount):
        whole, part = divmod(abs(amount), 100)
        text = unit.format(f"{whole:,}".replace(",", marks[0]) + f"{marks[1]}{part:02}")
        return negative.format(text) if amount < 0 else text

    assert parse([written(amount) for amount in cents]).tolist() == [c / 100 for c in cents]


@quick
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8))
def test_every_float_reads_back_exactly(numbers):
    assert parse([repr(number) for number in numbers]).tolist() == numbers


@quick
@given(st.lists(st.text("0129.,-+eE ($%)'", max_size=7), min_size=1, max_size=3))
def test_any_text_is_an_error_or_agrees_with_python(texts):
    try:
        numbers = parse(texts, decimal=".")
    except DataError as error:
        assert "column `x`" in str(error)
        return
    for text, number in zip(texts, numbers, strict=True):
        try:
            expected = float(text)
        except ValueError:
            continue
        assert number == expected or np.isinf(expected)


def test_an_accounting_zero_can_be_declared_missing(read):
    assert_array_equal(read(with_x(["$5", "$ -"]), {"na": ["$ -"]}).frame["x"], [5, NAN])


@pytest.mark.parametrize("others", [[3050, 4800, 1580], [3050.5, 4800.25], [850, 990, 720]])
def test_text_with_a_point_among_far_larger_numbers_needs_decimal(read, others):
    content = sheet_with_x(["3.570", *others])
    with pytest.raises(DataError, match=r"row 1, column `x`: `3\.570`.*`decimal"):
        read(content)
    assert read(content, {"decimal": ","}).frame["x"].tolist() == [3570, *others]


def test_text_with_a_point_among_numbers_of_its_size_is_a_decimal(read):
    assert read(sheet_with_x(["3.570", 3.05, 12, 4.8])).frame["x"][1] == 3.57
