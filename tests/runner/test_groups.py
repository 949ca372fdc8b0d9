"""`by`: a report per group, and an overview."""

from datetime import datetime

import pytest

from pipeline.data import load as reading
from pipeline.publish import clock
from tests.helpers import ROOT, csv_text, files_under, grouped_text, line_rows

STALE = "This report is out of date"


@pytest.mark.slow
def test_anscombe(project):
    done = project.run(ROOT / "configs" / "anscombe.yaml")
    assert (done.code, done.err, done.out.count("\n")) == (0, "", 5)
    overview = (project.out / "anscombe/anscombe.html").read_text(encoding="utf-8")
    for group in ("I", "II", "III", "IV"):
        assert project.slope(f"anscombe/{group}") == pytest.approx(0.5, abs=0.001)
        assert f'href="{group}/{group}.html"' in overview
        assert (project.out / "anscombe" / group / f"{group}.html").exists()
    assert project.json("anscombe/results.json")["groups"][3]["verdict"]["effects"] == "unsound"


def test_the_data_is_read_once_and_the_groups_are_compared(project, monkeypatch):
    loads, load = [], reading.load
    monkeypatch.setattr(reading, "load", lambda config: loads.append(1) or load(config))
    project.run(project.config(data=grouped_text({"a": 2, "b": 5}), by="g"))
    assert len(loads) == 1
    assert [round(project.slope(f"sales/{group}")) for group in "ab"] == [2, 5]
    assert project.json("sales/results.json")["differences"][0]["differs"] is True


@pytest.mark.slow
def test_only_a_changed_group_is_remade(project):
    config = project.config(data=grouped_text({"a": 2, "b": 5}), by="g")
    project.run(config)
    assert project.run(config).out.count("unchanged") == 3
    project.config(data=grouped_text({"a": 2, "b": 6}), by="g")
    project.run(config)
    assert [len(project.entries(f"sales/{name}")) for name in ("a", "b", "")] == [1, 2, 2]
    (project.out / "sales/a/rows.csv").unlink()
    assert project.run(config).out.count("unchanged") == 2
    assert (project.out / "sales/a/rows.csv").exists()


@pytest.mark.slow
def test_a_group_with_too_few_rows_says_so_and_fails_nothing(project):
    data = grouped_text({"a": 2}) + "tiny,1,5\n"
    config = project.config(data=data, by="g", formats=["html"])
    for _ in range(2):
        done = project.run(config, "--quiet")
        assert (done.code, done.err) == (0, "")
    for page in ("sales/tiny/tiny.html", "sales/sales.html"):
        assert "too few" in project.text(page).lower()
    assert project.run(config).out.count("unchanged") == 3
    assert project.run(config, "--check").code == 0


@pytest.mark.slow
def test_a_bad_group_fails_the_run_but_not_the_rest(project):
    project.run(project.config(data=grouped_text({"a": 2, "b": 5}), by="g", formats=["html"]))
    flat = grouped_text({"a": 3}) + "".join(f"b,{x},7\n" for x in range(30))
    config = project.config(data=flat, by="g", formats=["html"])
    for flags in ([], [], ["--check"]):
        done = project.run(config, *flags)
        assert (done.code, "g `b`" in done.err) == (1, True)
    assert [round(project.slope(f"sales/{group}")) for group in "ab"] == [3, 5]
    assert STALE in project.text("sales/b/b.html")
    assert STALE not in project.text("sales/a/a.html")
    assert [bool(g["problem"]) for g in project.json("sales/results.json")["groups"]] == [0, 1]
    assert "1 of 2 groups failed" in project.text("index.html")


@pytest.mark.slow
def test_a_failed_read_marks_every_page_and_a_vanished_group_stays_marked(project):
    config = project.config(data=grouped_text({"a": 2, "b": 5}), by="g", formats=["html"])
    project.run(config)
    pages = ("sales/sales.html", "sales/a/a.html", "sales/b/b.html")
    (project.folder / "sales.csv").unlink()
    assert project.run(config).code == 1
    assert [STALE in project.text(page) for page in pages] == [True, True, True]
    project.write("sales.csv", grouped_text({"a": 2}))
    assert project.run(config, "--force").code == 0  # half the rows have gone
    assert [STALE in project.text(page) for page in pages] == [False, False, True]
    assert "no longer" in project.text(pages[2])
    assert len(project.entries("sales/b")) == 1


def test_one_group_can_be_stale(project, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(2021, 3, 1).astimezone())
    rows = [(g, 1990 + x, x, y) for g, n in (("a", 30), ("b", 25)) for x, y in line_rows(n)]
    keys = {"by": "g", "time": "year", "expect": {"max_age": "1 year"}}
    done = project.run(project.config(data=csv_text("g,year,x,y", rows), **keys))
    assert done.code == 1
    assert "g `b`: the data is stale" in done.err
    assert project.slope("sales/a") == pytest.approx(2, abs=0.1)


def test_awkward_values_stay_inside_the_report_s_folder(project):
    values = ["../up", "history", "results.json", "a/b", "CON"]
    done = project.run(project.config(data=grouped_text(dict.fromkeys(values, 2), 12), by="g"))
    assert done.code == 0
    groups = project.json("sales/results.json")["groups"]
    assert sorted(group["value"] for group in groups) == sorted(values)
    results = {name for name in files_under(project.out) if name.endswith("/rows.csv")}
    assert results == {f"sales/{group['folder']}/rows.csv" for group in groups}
    assert {name.count("/") for name in results} == {2}


@pytest.mark.slow
def test_by_can_be_added_and_taken_away(project):
    data = grouped_text({"a": 2, "b": 2})
    assert [project.run(project.config(data=data, by=by)).code for by in (None, "g")] == [0, 0]
    assert not (project.out / "sales/rows.csv").exists()
    assert project.run(project.config()).code == 0
    assert project.json("sales/results.json")["data"]["rows_used"] == 60
    assert "no longer" in project.json("sales/a/status.json")["failure"]["reason"]


@pytest.mark.parametrize("left", ["", "c,1,5\n"])
@pytest.mark.slow
def test_losing_a_group_sounds_the_alarm_once(project, left):
    keys = {"by": "g", "fail_on": ["changed"], "formats": ["html"]}
    assert (
        project.run(project.config(data=grouped_text({"a": 2, "b": 5, "c": 1}), **keys)).code == 0
    )
    config = project.config(data=grouped_text({"a": 2, "b": 5}) + left, **keys)
    done = project.run(config)
    assert (done.code, "left for `c`" in done.err) == (3, True)
    assert ("No longer in the data: c." in project.text("sales/sales.html")) == (not left)
    assert project.run(config, "--force").code == 0


def test_rows_with_no_group_are_counted_as_missing(project):
    data = grouped_text({"a": 2, "": 5})
    assert project.run(project.config(data=data, by="g", formats=["html"])).code == 0
    assert "30 rows with no value for g" in project.text("sales/sales.html")
    assert "30 of 60 rows" in project.run(project.config(by="g", expect={"max_missing": 0})).err
    assert "row 31, column `g`" in project.run(project.config(by="g", missing="fail")).err
