"""A whole output folder, as release 0.1.0 wrote it, opens and grows."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.helpers import files_under

pytestmark = pytest.mark.slow


@pytest.fixture
def released(project):
    """Return what the history entries held."""
    with tarfile.open(Path(__file__).with_name("released") / "0.1.0.tar.xz") as archive:
        archive.extractall(project.folder, filter="data")
    return {name: data for name, data in files_under(project.out).items() if "history/0" in name}


def test_a_report_with_predictions_grows(project, released):
    data = (project.folder / "sales.csv").read_text()
    project.write("sales.csv", data.replace("2021-12,17,", "2021-12,17,44.5"))
    assert project.run(project.folder / "sales.yaml").code == 0
    changes = project.changes()
    assert changes["previous_run"].startswith("2021-12-05")
    assert (changes["rows_added"], changes["rows_revised"], changes["rows_removed"]) == (1, 0, 0)
    assert {(each["id"], each["actual"]) for each in changes["scored"]} == {("2021-12", 44.5)}
    # One prediction was scored by the release, and one was still open.
    assert [(each["horizon"], each["count"]) for each in changes["record"]] == [(None, 2)]
    assert len(project.entries()) == 3
    assert released.items() <= files_under(project.out).items()
    assert "y against x" in project.text("index.html")


def test_a_report_by_group_grows(project, released):
    data = (project.folder / "shops.csv").read_text()
    project.write("shops.csv", data + "a,12,22.2\n")
    assert project.run(project.folder / "shops.yaml").code == 0
    assert project.changes("shops/a")["rows_added"] == 1
    assert [len(project.entries(name)) for name in ("shops", "shops/a", "shops/c")] == [4, 3, 2]
    assert project.json("shops/c/status.json")["failure"]["code"] == "gone"
    assert released.items() <= files_under(project.out).items()
    assert project.text("shops/shops.html").count("worked out has changed") == 1


def test_a_new_method_is_no_change_in_the_data_and_is_said_once(project, released):
    entry = project.entries()[-1] / "entry.json"
    stored = json.loads(entry.read_bytes())
    other = {"estimate": 9, "low": 8, "high": 10}  # as if the release had concluded otherwise
    stored["conclusions"]["effects"]["x"]["interval"] = other
    stored["conclusions"] |= {"model": ["another"], "statuses": {"effects": "unsound"}}
    entry.write_text(json.dumps(stored))
    config = project.folder / "sales.yaml"
    done, page = project.run(config), project.text("sales/sales.html")
    assert (done.code, done.err, page.count("worked out has changed")) == (0, "", 1)
    for claim in ("moved", "went from", "model has changed", "config has changed", "run by run"):
        assert claim not in page.partition("Since the last run")[2].partition("The data")[0]
    data = (project.folder / "sales.csv").read_text()
    project.write("sales.csv", data.replace("2021-12,17,", "2021-12,17,44.5"))
    project.run(config)
    assert "worked out has changed" not in project.text("sales/sales.html")
    assert "in 2 runs" in project.text("sales/sales.html")


def test_the_first_run_after_the_upgrade_is_guarded_against_a_loss(project, released):
    lines = (project.folder / "sales.csv").read_text().splitlines()
    project.write("sales.csv", "\n".join(lines[:11]) + "\n")
    assert "max_loss" in project.run(project.folder / "sales.yaml").err
