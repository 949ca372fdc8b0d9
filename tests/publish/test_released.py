"""A whole output folder, as release 0.1.0 wrote it, opens and grows."""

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
    assert project.run(project.folder / "sales.yaml").code in (0, 3)
    changes = project.changes()
    assert changes["previous_run"].startswith("2021-12-05")
    assert (changes["rows_added"], changes["rows_revised"], changes["rows_removed"]) == (1, 0, 0)
    assert {(each["id"], each["actual"]) for each in changes["scored"]} == {("2021-12", 44.5)}
    assert len(project.entries()) == 3
    assert released.items() <= files_under(project.out).items()
    assert "y against x" in project.text("index.html")


def test_a_report_by_group_grows(project, released):
    data = (project.folder / "shops.csv").read_text()
    project.write("shops.csv", data + "a,12,22.2\n")
    assert project.run(project.folder / "shops.yaml").code in (0, 3)
    assert project.changes("shops/a")["rows_added"] == 1
    assert [len(project.entries(name)) for name in ("shops", "shops/a", "shops/c")] == [4, 3, 2]
    assert project.json("shops/c/status.json")["failure"]["code"] == "gone"
    assert released.items() <= files_under(project.out).items()
