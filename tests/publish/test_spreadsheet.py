import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.publish.spreadsheet import Csv


def cells(frame):
    return list(csv.reader(io.StringIO(b"".join(Csv(frame)).decode(), newline="")))


def test_text_never_starts_a_formula():
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx"]
    for kind in ("str", "category", object):
        written = cells(pd.DataFrame({"=name": pd.Series(texts, dtype=kind)}))
        assert written == [[f"'{text}"] for text in ["=name", *texts]]


def test_numbers_and_plain_text_are_untouched():
    frame = pd.DataFrame({"id": ["-5", "-1.5e3", 'a,"b"\nc', None], "n": [-0.5, 3, np.nan, 1]})
    assert cells(frame)[1:] == [["-5", "-0.5"], ["-1.5e3", "3"], ['a,"b"\nc', ""], ["", "1"]]


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_no_digit_is_lost(numbers):
    assert [float(cell) for [cell] in cells(pd.DataFrame({"n": numbers}))[1:]] == numbers


@pytest.mark.slow
def test_a_long_table_keeps_its_order_and_one_header():
    written = cells(pd.DataFrame({"n": range(120_001)}))
    assert written == [["n"], *([str(n)] for n in range(120_001))]


def test_an_id_in_a_report(project):
    data = (project.config().with_suffix(".csv")).read_text().splitlines()
    named = ["name," + data[0], *(f"={n}+1,{line}" for n, line in enumerate(data[1:], 1))]
    project.run(project.config(data="\n".join(named), id="name"))
    with (project.out / "sales/rows.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["id"] == "'=1+1"
