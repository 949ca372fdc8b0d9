"""Stored history stays readable. `schema_1` is what that layout stored: never regenerate it."""

import shutil
from pathlib import Path

import pytest

from pipeline.publish import history
from pipeline.publish.folder import ReportFolder
from tests.helpers import files_under

STORED = Path(__file__).with_name("schema_1")


@pytest.fixture
def config(project):
    """Two stored runs, and data in which a predicted month has arrived and another is revised."""
    shutil.copytree(STORED / "sales", project.out / "sales")
    data = (STORED / "sales.csv").read_text()
    return project.config(data=data.replace("2020-03,3,16.", "2020-03,3,15.").rstrip() + "58.5\n")


def test_a_run_builds_on_history_of_schema_1(project, config):
    assert [len(entry.conclusions.effects) for entry in read(project).entries] == [1, 1]
    assert project.run(config).code == 0
    changes = project.changes()
    assert changes["previous_run"].startswith("2021-12-05")
    assert (changes["rows_added"], changes["revised_ids"]) == (1, ["2020-03"])
    assert [(each["id"], each["actual"]) for each in changes["scored"]] == [("2021-12", 58.5)]
    kept = files_under(project.out / "sales/history")
    for name, content in files_under(STORED / "sales/history").items():
        assert kept[name] == content or "/" not in name


def test_a_damaged_entry_is_passed_over_and_kept(project, config):
    damaged = project.entries()[-1] / "entry.json"
    damaged.write_text("{")
    assert project.run(config).code == 0
    assert [entry.name[:5] for entry in project.entries()] == ["00001", "00002", "00003"]
    assert damaged.read_text() == "{"


def test_only_recent_entries_are_opened(project, config, monkeypatch):
    monkeypatch.setattr(history, "RUNS_SHOWN", 1)
    past = read(project)
    assert (past.last_number, [entry.made_at.month for entry in past.entries]) == (2, [12])


def read(project):
    return history.read_past(ReportFolder(project.out / "sales"))
