import pandas as pd
import pyreadstat
import pytest

from pipeline.data.load import load
from pipeline.errors import DataError
from tests.data.helpers import config_in

SURVEY = pd.DataFrame({"health": [3.0, 1, 2, 1], "trust": [1.0, 4, 7, 5], "y": [1.5, 2, 3, 4]})
LABELS = {
    "column_labels": {"health": "General health", "y": "Income"},
    "variable_value_labels": {
        "health": {1: "poor", 2: "fair", 3: "good"},
        "trust": {1: "none", 7: "complete"},
    },
}


@pytest.fixture(params=["dta", "sav"])
def saved(request, tmp_path):
    path = tmp_path / f"survey.{request.param}"
    getattr(pyreadstat, f"write_{request.param}")(SURVEY, path, **LABELS)
    return path


def test_labels_name_the_columns_and_their_values(saved):
    table = load(config_in(saved.parent, dataset=saved.name, predictors=["health", "trust"]))
    assert table.labels == {"health": "General health", "y": "Income"}
    assert table.frame["health"].cat.categories.tolist() == ["poor", "fair", "good"]
    assert table.frame["health"].tolist() == ["good", "poor", "fair", "poor"]
    assert table.frame["trust"].tolist() == [1, 4, 7, 5]


def test_the_codes_can_be_asked_for(saved):
    keys = {"predictors": ["health"], "columns": {"health": {"type": "number"}}}
    assert load(config_in(saved.parent, dataset=saved.name, **keys)).frame["health"][1] == 3


def test_a_file_that_was_cut_off_is_refused(saved):
    saved.write_bytes(saved.read_bytes()[:-30])
    with pytest.raises(DataError, match="cut off"):
        load(config_in(saved.parent, dataset=saved.name, predictors=["health"]))


def test_what_spss_declares_missing(tmp_path):
    frame = pd.DataFrame({"x": [1.0, 8, 9, 2], "y": [1.0, 2, 3, -1]})
    missing = {"x": [{"lo": 8, "hi": 9}], "y": [-1]}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", missing_ranges=missing)
    assert load(config_in(tmp_path, dataset="a.sav")).frame.dropna().index.tolist() == [1]


def test_statas_lettered_missing_values(tmp_path):
    frame = pd.DataFrame({"x": [1, "a", 2], "y": [1.0, 2, 3]})
    labels = {"x": {1: "no", 2: "yes", "a": "refused"}}
    keys = {"missing_user_values": {"x": ["a"]}, "variable_value_labels": labels}
    pyreadstat.write_dta(frame, tmp_path / "a.dta", **keys)
    assert load(config_in(tmp_path, dataset="a.dta")).frame["x"].cat.codes.tolist() == [0, -1, 1]


def test_a_labelled_code_among_numbers_is_named(tmp_path):
    frame = pd.DataFrame({"x": [-2.0, *range(20, 40)], "y": 1.0})
    pyreadstat.write_dta(frame, tmp_path / "a.dta", variable_value_labels={"x": {-2: "refused"}})
    with pytest.raises(DataError, match="`-2` looks like a code"):
        load(config_in(tmp_path, dataset="a.dta"))


@pytest.mark.parametrize("version", [114, 118])
@pytest.mark.parametrize(
    ("form", "step", "second"),
    [("td", "D", "2020-01-02"), ("tm", "MS", "2020-02"), ("tq", "QS", "2020Q2")],
)
def test_statas_dates_as_pandas_writes_them(tmp_path, version, form, step, second):
    frame = pd.DataFrame({"t": pd.date_range("2020", periods=4, freq=step), "x": 1, "y": 2})
    frame.to_stata(tmp_path / "a.dta", convert_dates={"t": form}, version=version)
    assert load(config_in(tmp_path, dataset="a.dta")).ids[2] == second
