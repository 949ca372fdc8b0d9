import pytest

from pipeline.config.loading import load_config
from pipeline.data.load import load
from pipeline.data.starter import starter_config
from pipeline.errors import DataError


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
