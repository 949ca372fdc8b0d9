from datetime import time, timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pipeline.errors import DataError
from tests.data.helpers import noted, sheet_with_x, with_x

LONG, SHORT = timedelta(hours=30.5), timedelta(minutes=15)


@pytest.mark.parametrize(
    "content",
    [
        sheet_with_x([LONG, SHORT, None]),
        sheet_with_x([LONG, time(0, 15), "n/a"]),
        with_x(["30:30:00", "0:15:00", ""]),
        pd.DataFrame({"x": [LONG, SHORT, None], "y": [1, 2, 3]}).to_parquet(),
    ],
    ids=["cells", "mixed cells", "text", "parquet"],
)
@pytest.mark.parametrize("keys", [{}, {"response": "x", "predictors": ["y"]}])
def test_durations_are_hours(read, content, keys):
    table = read(content, **keys)
    assert_array_equal(table.frame["x"], [30.5, 0.25, np.nan])
    assert noted(table, "read as hours")


def test_a_duration_to_predict_for(read):
    table = read(sheet_with_x([LONG, SHORT]), predict=[{"x": "-1:30:00"}])
    assert table.asked["x"].tolist() == [-1.5]


def test_two_fields_may_be_hours_or_minutes(read):
    with pytest.raises(DataError, match=r"row 1, column `x`: `12:30`.*1:30:00.*`type: category`"):
        read(with_x(["12:30", "14:05", "9:41"]))


def test_slots_in_a_timetable_are_categories(read):
    assert read(with_x(["09:00", "14:00"] * 5)).frame["x"].dtype == "category"


def test_a_duration_that_could_be_spelt_as_a_date(read):
    table = read(with_x(["01:18:05", "01:20:06", "02:03:09"]))
    assert (table.time, table.frame["x"][1]) == (None, pytest.approx(1 + 18 / 60 + 5 / 3600))
