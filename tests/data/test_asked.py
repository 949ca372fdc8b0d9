import pandas as pd
import pytest

from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import config_in, noted, sheet_with_x, with_x

DECIMAL_COMMAS = "x;y\n3050,0;1,5\n4800,0;2,5\n"
PERCENTS, FRACTIONS = with_x(["11%", "30.5%", "48%"]), with_x([0.11, 0.305, 0.48])


@pytest.fixture
def asked(read, tmp_path):
    def asked(dataset, rows, **keys):
        (tmp_path / "new").write_bytes(rows if isinstance(rows, bytes) else rows.encode())
        return read(dataset, predict="new", **keys).asked["x"].tolist()

    return asked


@pytest.mark.parametrize(
    ("dataset", "rows", "expected"),
    [
        (DECIMAL_COMMAS, "x\n1.500\n2.500\n", [1500, 2500]),
        (DECIMAL_COMMAS, "x\n12,5\n1,500\n20\n", [12.5, 1.5, 20]),
        (DECIMAL_COMMAS, "x\n1.5\n2.500\n", [1.5, 2.5]),
        (DECIMAL_COMMAS, "x,other\n1.500,0.5\n", [1.5]),
        ("x,y\n3050.5,1\n4800.5,2\n", 'x\n"1,500"\n', [1500]),
        (with_x(["$1,200", "$3,400"]), 'x\n"1,500"\n', [1500]),
    ],
)
def test_the_dataset_settles_a_decimal_mark_that_is_open(asked, dataset, rows, expected):
    assert asked(dataset, rows) == expected


def test_a_mark_that_neither_file_settles_is_refused(asked):
    with pytest.raises(DataError, match=r"`1\.500`.*`decimal"):
        asked("x;y\n3050;1\n4800;2\n", "x\n1.500\n")


def test_numbers_in_the_config_keep_their_point(read):
    assert read(DECIMAL_COMMAS, predict=[{"x": "1.500"}]).asked["x"].tolist() == [1.5]


def test_each_joined_source_settles_its_own_columns(tmp_path):
    (tmp_path / "a.csv").write_text("month;x\n2020-01;3050,5\n2020-02;4800,5\n")
    (tmp_path / "b.csv").write_text("month,z,y\n2020-01,1.5,1\n2020-02,2.5,2\n")
    (tmp_path / "new.csv").write_text("x\tz\n1.500\t1.500\n")
    keys = {"dataset": ["a.csv", "b.csv"], "predictors": ["x", "z"], "predict": "new.csv"}
    assert load(config_in(tmp_path, **keys)).asked.to_dict("list") == {"x": [1500], "z": [1.5]}


@pytest.mark.parametrize(
    ("dataset", "cell", "expected"),
    [
        (["13/01/2026", "14/01/2026"], "01/02/2026", "2026-02-01"),
        (["01/13/2026", "01/14/2026"], "01/02/26", "2026-01-02"),
        (["13/01/2026", "14/01/2026"], "02/15/2026", "2026-02-15"),
        (["202548", "202549", "202550"], "202602", "2026-01-05"),
        (["2025.08", "2025.09"], "2025.10", "2025-10-01"),
    ],
)
def test_the_dataset_settles_a_date_that_is_open(asked, dataset, cell, expected):
    assert asked(with_x(dataset), f"x\n{cell}\n", time="x") == [pd.Timestamp(expected)]


@pytest.mark.parametrize(
    ("dataset", "cell", "expected"),
    [
        (FRACTIONS, "25%", 0.25),
        (FRACTIONS, "0.25", 0.25),
        (PERCENTS, "25%", 25),
        (PERCENTS, "25", 25),
        (PERCENTS, "0.25%", 0.25),
        (with_x([11, 30.5, 48]), "25%", 25),
    ],
)
def test_percentages_are_put_on_the_scale_of_the_data(read, asked, dataset, cell, expected):
    assert asked(dataset, f"x\n{cell}\n") == [expected]
    assert read(dataset, predict=[{"x": cell}]).asked["x"].tolist() == [expected]


def test_a_lag_is_on_the_scale_of_its_column(read):
    table = read(FRACTIONS, predictors=["lag(x, 1)"], predict=[{"lag(x, 1)": "25%"}])
    assert table.asked["lag(x, 1)"].tolist() == [0.25]
    assert noted(table, "divided by 100")


def test_a_fraction_against_percentages_is_refused(asked):
    with pytest.raises(DataError, match=r"row 2, column `x`: `0\.3` could be 30% or 0\.3%"):
        asked(PERCENTS, sheet_with_x([0.25, 0.3]))


def test_a_small_typed_value_within_the_range_of_percentages_is_meant(read):
    changes = with_x(["-12%", "0.1%", "15%"])
    assert read(changes, predict=[{"x": "0.5"}]).asked["x"].tolist() == [0.5]


def test_a_percentage_that_fits_both_scales_is_refused(read):
    with pytest.raises(ConfigError, match=r"`0\.5%` could be 0\.5 or 0\.005"):
        read(FRACTIONS, predict=[{"x": "0.5%"}])


def test_a_week_in_the_config_is_read_as_the_weeks_of_the_data(read):
    table = read(with_x([202548, 202549, 202550]), time="x", predict=[{"x": "202602"}])
    assert table.asked["x"].tolist() == [pd.Timestamp("2026-01-05")]
