import numpy as np
import pandas as pd
import pytest

from pipeline.config.loading import load_config
from pipeline.data.load import load
from pipeline.data.starter import starter_config
from pipeline.errors import DataError
from tests.helpers import files_under


def test_a_starter_config_reads_its_own_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"{n};r{n};2020-01-{n:02};{n % 7},5;{'ab'[n % 2]};{n * n}" for n in range(1, 31))
    lines = ["Sales report", "", "no;name;day;size: m² #1;null;Price, net", *rows]
    (tmp_path / "my data.csv").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "start.yaml").write_text(starter_config("my data.csv"), encoding="utf-8")
    config = load_config(tmp_path / "start.yaml")
    assert (config.response, config.predictors) == ("Price, net", ("size: m² #1", "null"))
    assert (config.time, config.id) == ("day", None)
    assert load(config).frame["size: m² #1"][1] == 1.5


def test_a_file_without_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\nx,y\nz,w\n")
    with pytest.raises(DataError, match="no column holds numbers"):
        starter_config(tmp_path / "a.csv")


def start(frame, project):
    frame.to_csv(project.folder / "data.csv", index=False)
    return project.write("start.yaml", starter_config(project.folder / "data.csv"))


@pytest.mark.slow
@pytest.mark.parametrize(("heading", "staff"), [("employee", 60), ("who", 60), ("who", 6)])
def test_a_payroll_names_nobody(project, heading, staff):
    rng = np.random.default_rng(0)
    years = rng.integers(0, 30, 60)
    pay = 30_000 + 900 * years + rng.normal(0, 900, 60).round() + 50_000 * (np.arange(60) == 7)
    names = [f"Payee Q{n % staff}" for n in range(60)]
    path = start(pd.DataFrame({heading: names, "service": years, "pay": pay}), project)
    assert project.run(path).code == 0
    assert not [name for name, text in files_under(project.out).items() if b"Payee" in text]


def test_only_columns_that_can_explain_are_chosen(project):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 80)).round(2)
    columns = {
        "rownames": np.arange(80) * 2 + 5,
        "patientID": rng.integers(100, 120, 80),
        "x": x,
        "twice x": 2 * x,
        "y in cents": 100 * y,
        "age": np.where(np.arange(80) < 3, 999, rng.integers(20, 70, 80)),
        "sparse": np.where(np.arange(80) % 2, np.nan, x**2),
        "kind": rng.choice(["a", "b"], 80),
        "y": y,
        "flag": rng.integers(0, 2, 80),
    }
    config = load_config(start(pd.DataFrame(columns), project))
    assert (config.response, config.predictors, config.id) == ("y", ("x", "kind", "flag"), None)


def test_a_lone_series_is_explained_by_its_time(project):
    frame = pd.DataFrame({"Year": np.repeat([2020, 2021], 12), "Month": [*range(1, 13)] * 2})
    config = load_config(start(frame.assign(y=np.arange(24) ** 1.5), project))
    assert config.time == ("Year", "Month")
    with pytest.raises(DataError, match="no other column can explain `y`"):
        start(pd.DataFrame({"y": [1.5, 2.5, 9, 4, 7]}), project)
