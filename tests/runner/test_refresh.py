"""Runs one after another: what is skipped, what is remade, and what a reader is told."""

import csv
import json
import os
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import datetime

import numpy as np
import pytest

from pipeline.publish import clock
from tests.helpers import FLU, csv_text, files_under, line_rows

STALE = "This report is out of date"
CURVE = csv_text("x,y", [(x, x * x + y / 10) for x, y in line_rows()])


@pytest.mark.slow
def test_the_flu_data_month_by_month(project, monkeypatch):
    header, *rows = [line.split(",") for line in FLU.read_text().splitlines()]
    keys = {"response": "flu_cases", "predictors": ["temperature"], "formats": ["html"]}
    config = project.config("flu", expect={"max_age": "20 days"}, **keys)

    def run(day, known=None):
        """Publish the first `known` months, and the next month's temperature to predict from."""
        monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(day).astimezone())
        if known:
            ahead = [[month, "", degrees] for month, _, degrees in rows[known : known + 1]]
            project.write("flu.csv", csv_text(",".join(header), rows[:known] + ahead))
        done = project.run(config)
        return done, project.text("flu/flu.html"), len(project.entries("flu"))

    def assert_fitted_to(known):
        cases, degrees = np.array([row[1:] for row in rows[:known]], float).T
        assert project.slope("flu") == pytest.approx(np.polyfit(degrees, cases, 1)[0])

    done, page, entries = run("2019-05-05", known=43)
    assert (done.code, entries) == (0, 1)
    assert "Since the last run" not in page
    assert_fitted_to(43)
    with (project.out / "flu/predictions.csv").open(encoding="utf-8") as file:
        [forecast] = csv.DictReader(file)

    done, page, entries = run("2019-06-05", known=44)
    assert (done.code, entries) == (0, 2)
    assert "Since the last run" in page
    assert "1 row was added." in page
    [scored] = project.changes("flu")["scored"]
    assert (scored["id"], scored["actual"]) == ("2019-05", float(rows[43][1]))
    assert scored["predicted"]["estimate"] == float(forecast["value"])
    assert scored["inside"] == (
        float(forecast["low"]) <= scored["actual"] <= float(forecast["high"])
    )

    done, _, entries = run("2019-06-06")
    assert (done.code, entries) == (0, 2)
    assert "unchanged" in done.out

    rows[40][1] = str(int(rows[40][1]) + 500)
    done, page, entries = run("2019-07-05", known=45)
    assert (done.code, entries) == (0, 3)
    assert "1 row was added and 1 row was revised (2019-02)." in page
    good = files_under(project.out / "flu")

    rows[45][1], mended = "12..5", rows[45][1]
    done, page, entries = run("2019-08-05", known=46)
    assert (done.code, entries) == (1, 3)
    assert "12..5" in done.err
    for text in (page, project.text("index.html")):
        assert all(words in text for words in (STALE, "5 August 2019", "31 days"))
        assert "12..5" not in text
    assert "1 row was revised" in page
    now = files_under(project.out / "flu")
    assert {name for name in good if now[name] != good[name]} == {"flu.html", "status.json"}

    rows[45][1] = mended
    done, page, entries = run("2019-08-06", known=46)
    assert (done.code, entries) == (0, 4)
    assert STALE not in page + project.text("index.html")

    done, page, entries = run("2019-09-05")  # August's figure never came
    assert (done.code, entries) == (1, 4)
    assert "stale" in done.err and "2019-07" in done.err
    assert STALE in page and "the data is stale" in page

    done, page, entries = run("2019-10-05", known=48)
    assert (done.code, entries) == (0, 5)
    assert "2 rows were added." in page
    assert STALE not in page
    assert "in 5 runs" in page
    assert_fitted_to(48)
    for entry, known in zip(project.entries("flu"), (43, 44, 45, 46, 48), strict=True):
        assert json.loads((entry / "results.json").read_bytes())["data"]["rows_used"] == known
        assert STALE not in (entry / "flu.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_only_a_change_of_input_remakes_the_report(project, monkeypatch):
    def remade(*flags, **keys):
        config = project.config(formats=["html"], templates="style", predict="ask.csv", **keys)
        done = project.run(config, *flags)
        assert done.code == 0
        return "unchanged" not in done.out

    project.write("style/custom.css", "h1 {color: red}")
    project.write("ask.csv", "x\n3\n")
    assert remade()
    first = (project.out / "sales/results.json").read_bytes()
    assert not remade()
    assert not remade(fail_on=["changed"], expect={"min_rows": 40})
    assert remade("--force")
    project.write("style/custom.css", "h1 {color: tan}")
    assert remade()
    monkeypatch.setattr("pipeline.publish.fingerprint.code_digest", lambda: "a new release")
    assert remade()
    assert (project.out / "sales/results.json").read_bytes() == first
    assert len(project.entries()) == 1
    project.write("ask.csv", "x\n4\n")
    assert remade()
    assert remade(confidence=0.9)
    assert len(project.entries()) == 3
    assert project.changes()["config_changed"]


def test_an_edit_to_text_that_looks_like_a_secret_is_seen(project):
    for page in (1, 2):
        project.run(project.config(description=f"See https://example.org/?page={page}"))
    assert len(project.entries()) == 2


def test_an_edit_that_keeps_size_and_date_is_seen(project):
    config, data = project.config(), project.folder / "sales.csv"
    project.run(config)
    before = data.stat()
    data.write_text(data.read_text().replace("\n1,12.", "\n1,92."))
    os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))
    project.run(config)
    assert project.changes()["revised_ids"] == ["1"]


@pytest.mark.parametrize("name", ["results.json", "rows.csv", "status.json"])
@pytest.mark.parametrize("harm", [os.unlink, lambda path: path.write_text("{")])
def test_a_lost_or_damaged_file_is_remade(project, name, harm):
    config = project.config()
    project.run(config)
    good = files_under(project.out / "sales")
    harm(project.out / "sales" / name)
    assert project.run(config).code == 0
    now = files_under(project.out / "sales")
    del now["status.json"], good["status.json"]  # it has the time of the run
    assert now == good


@pytest.mark.slow
def test_a_database_is_read_on_every_run(project):
    def add(rows):
        with closing(sqlite3.connect(project.folder / "shop.db")) as database, database:
            database.execute("create table if not exists sales (x real, y real)")
            database.executemany("insert into sales values (?, ?)", rows)

    source = {"database": f"sqlite:///{project.folder}/shop.db", "query": "select * from sales"}
    config = project.config(dataset=source)
    add(line_rows())
    assert project.run(config).code == 0
    assert "unchanged" in project.run(config).out
    add(line_rows(2, start=41))
    project.run(config)
    assert (len(project.entries()), project.changes()["rows_added"]) == (2, 2)


def test_a_broken_config_marks_its_old_report(project):
    config = project.config(formats=["html", "markdown"])
    project.run(config)
    good = config.read_text()
    config.write_text(good + "confidance: 0.9\n")
    assert project.run(config).code == 2
    for page in ("sales/sales.html", "sales/sales.md", "index.html"):
        assert STALE in project.text(page)
        assert "have a mistake" in project.text(page)
        assert "confidance" not in project.text(page)
    config.write_text(good)
    assert project.run(config).code == 0
    assert STALE not in project.text("sales/sales.md") + project.text("index.html")
    assert len(project.entries()) == 1


def test_a_first_run_that_fails_is_visible_and_keeps_its_secret(project, monkeypatch):
    monkeypatch.setenv("SHARE", "s3cr3t-token")
    done = project.run(project.config(dataset="${SHARE}/a.csv", formats=["html"]), "--verbose")
    assert done.code == 1
    for page in ("sales/sales.html", "index.html"):
        assert "No report could be made" in project.text(page)
    assert "s3cr3t" not in done.err + str(files_under(project.out))


def test_two_configs_with_one_name(project):
    first = project.config("north/sales")
    second = project.config("south/sales", csv_text("x,y", line_rows(slope=-3)))
    for configs in ([first, second], [second], [second, first], [second, "--force"]):
        done = project.run(*configs)
        assert done.code == 2
        assert str(first) in done.err
        assert project.slope() > 0
        assert project.json("sales/status.json")["failure"] is None
    first.unlink()  # so it was moved, not repeated
    assert project.run(second).code == 0
    assert project.slope() < 0


def test_a_project_can_be_copied_with_its_reports(project, tmp_path_factory):
    project.run(project.config())
    copy = shutil.copytree(project.folder, tmp_path_factory.mktemp("copy") / "project")
    done = project.run(copy / "sales.yaml", "--out", copy / "reports")
    assert (done.code, "unchanged" in done.out) == (0, True)


@pytest.mark.slow
def test_only_our_own_files_are_replaced_or_removed(project):
    theirs = ["index.html", "sales/notes.txt", "sales/figures/logo.svg", "sales/history/notes.md"]
    for name in theirs:
        project.write(f"reports/{name}", "mine")
    done = project.run(project.config(formats=["markdown"], predict=[{"x": 1}]))
    assert (done.code, "index.html was not written by the pipeline" in done.err) == (1, True)
    assert len(list(project.out.glob("sales/figures/*"))) > 5

    project.run(project.config())
    left = {name for name in files_under(project.out) if not name.startswith("sales/history/")}
    assert left == {*theirs[:3], "sales/results.json", "sales/rows.csv", "sales/status.json"}
    assert all((project.out / name).read_text() == "mine" for name in theirs)

    page = project.write("reports/sales/sales.html", "mine")
    assert "sales.html was not written" in project.run(project.config(formats=["html"])).err
    assert page.read_text() == "mine"


def test_the_index_lists_every_report_in_the_folder(project):
    project.run(project.config("a #1", title="First", formats=["html"]))
    project.run(project.config("b", title="Second"))
    assert all(title in project.text("index.html") for title in ("First", "Second"))
    assert 'href="a%20%231/a%20%231.html"' in (project.out / "index.html").read_text("utf-8")
    shutil.rmtree(project.out / "a #1")
    project.run(project.folder / "b.yaml")
    assert "First" not in project.text("index.html")


def test_a_later_release_s_files_are_left_alone(project):
    config = project.config()
    project.run(config)
    project.write("reports/sales/status.json", json.dumps({"schema": 2}))
    stored = files_under(project.out / "sales")
    done = project.run(config)
    assert (done.code, "later release" in done.err) == (1, True)
    assert files_under(project.out / "sales") == stored


@pytest.mark.slow
def test_fail_on_holds_on_an_unchanged_run_until_it_is_accepted(project):
    config = project.config(data=CURVE, fail_on=["linearity"])
    for _ in range(2):
        done = project.run(config, "--quiet")
        assert (done.code, "`linearity` fails" in done.err) == (3, True)
    assert project.run(project.config(fail_on=["linearity"], accept=["linearity"])).code == 0


@pytest.mark.slow
def test_fail_on_changed_sounds_once_and_not_for_noise(project):
    def run(rows):
        return project.run(project.config(data=csv_text("x,y", rows), fail_on=["changed"]))

    assert run(line_rows()).code == 0
    assert run(line_rows(slope=2.001)).code == 0
    moved = run(line_rows(slope=3))
    assert (moved.code, "the effect of `x` moved" in moved.err) == (3, True)
    assert run(line_rows(slope=3)).code == 0
    assert project.run(project.folder / "sales.yaml", "--force").code == 0
    assert project.run(project.config(data=CURVE, fail_on=["changed"])).code == 3
    changes = project.changes()
    assert {"subject": "linearity", "before": "pass", "now": "fail"} in changes["flips"]
    assert changes["previous_recommendation"]


MONTHLY = [(f"{2020 + n // 12}-{n % 12 + 1:02}", *row) for n, row in enumerate(line_rows(24))]
GAPPY = [*MONTHLY[:3], (*MONTHLY[3][:2], ""), *MONTHLY[6:], ("2022-01", 25, "")]


@pytest.mark.parametrize(
    ("rows", "expect", "breach"),
    [
        (MONTHLY, {"min_rows": 24, "max_missing": 0, "max_age": "10 days"}, None),
        (MONTHLY, {"min_rows": 25}, "only 24 usable rows"),
        (MONTHLY, {"max_age": "8 days"}, "2021-12, ended 9 days ago"),
        ([*MONTHLY[:20], ("2031-09", 21, 52)], {"max_age": "10 days"}, "2021-08"),
        (GAPPY, {"max_missing": 3}, None),
        (GAPPY, {"max_missing": "13%"}, None),
        (GAPPY, {"max_missing": 2}, "3 of 24 rows"),
        (GAPPY, {"max_missing": 0.1}, "3 of 24 rows"),
        (GAPPY, {"max_age": "8 days"}, "2021-12"),
    ],
)
def test_expect(project, monkeypatch, rows, expect, breach):
    monkeypatch.setattr(clock, "now", lambda: datetime(2022, 1, 10, 6).astimezone())
    done = project.run(project.config(data=csv_text("month,x,y", rows), expect=expect), "--check")
    assert done.code == bool(breach)
    assert (breach or "") in done.err


def test_without_dates_the_file_s_own_age_counts(project):
    config = project.config(expect={"max_age": "2 days"})
    assert project.run(config).code == 0
    os.utime(project.folder / "sales.csv", (0, time.time() - 3.5 * 86400))
    assert "last saved 3 days ago" in project.run(config, "--force").err
    (project.folder / "sales.csv").touch()
    assert project.run(config).code == 0


@pytest.mark.parametrize(
    ("header", "rows", "keys", "mend"),
    [
        ("month,x,y", [*MONTHLY, MONTHLY[-1]], {}, "stale"),
        ("year,x,y", [(1980 + x, x, y) for x, y in line_rows()], {}, "stale"),
        ("sent,paid,x,y", [(m, m, x, y) for m, x, y in MONTHLY], {}, "under `time`"),
        ("t,x,y", [(7_000_000 + x, x, y) for x, y in line_rows()], {"time": "t"}, "`format`"),
    ],
)
def test_a_fresh_file_does_not_vouch_for_its_dates(project, header, rows, keys, mend):
    keys = {"data": csv_text(header, rows), "expect": {"max_age": "2 days"}, **keys}
    done = project.run(project.config(**keys))
    assert (done.code, mend in done.err) == (1 if mend == "stale" else 2, True)
    assert project.run(project.config(**keys | {"time": "none"})).code == 0


@pytest.mark.parametrize("key", ["by", "cluster"])
def test_a_gap_in_one_series_of_a_panel_counts(project, key):
    rows = [("a", *row) for row in MONTHLY] + [("b", *row) for row in MONTHLY[:5] + MONTHLY[8:]]
    keys = {key: "g", "expect": {"max_missing": 0}}
    assert "3 of 48" in project.run(project.config(data=csv_text("g,month,x,y", rows), **keys)).err


def test_a_row_with_no_date_is_a_missing_value(project):
    data = csv_text("month,x,y", [*MONTHLY, ("", 25, 60)])
    gappy = project.config(data=data, time="month", expect={"max_missing": 0})
    assert "1 of 25" in project.run(gappy).err
    assert "row 25, column `month`" in project.run(project.config(time="month", missing="fail")).err


def test_a_deleted_history_gets_a_new_start_to_compare_with(project):
    config = project.config(fail_on=["changed"])
    project.run(config)
    shutil.rmtree(project.out / "sales/history")
    done = project.run(config)
    assert (done.code, "history is missing" in done.err) == (0, True)
    assert "history was missing" in project.text("index.html")
    assert project.run(config).err == ""
    project.write("sales.csv", csv_text("x,y", line_rows(slope=4)))
    assert project.run(config).code == 3


def test_a_change_that_a_deleted_history_would_hide_sounds_the_alarm(project):
    keys = {"fail_on": ["changed"], "formats": ["html"]}
    project.run(project.config(**keys))
    shutil.rmtree(project.out / "sales/history")
    assert project.run(project.config(data=csv_text("x,y", line_rows(slope=4)), **keys)).code == 3
    assert "history of this report is missing" in project.text("sales/sales.html")


def test_revisions_are_found_though_a_predictor_is_added(project):
    def run(predictors, revised):
        rows = [(x, x * 7 % 5, y + (x <= revised) / 10) for x, y in line_rows()]
        project.run(project.config(data=csv_text("x,z,y", rows), predictors=predictors))
        return project.json("sales/status.json")["content"]["summary"]

    run(["x"], 0)
    assert "10 rows were revised" in run(["x", "z"], 10)
    said = run(["x"], 20)
    assert "cannot be compared" in said and "The rows are the same" not in said


def test_a_stack_of_files_is_as_fresh_as_its_newest(project):
    old = project.write("parts/1.csv", csv_text("x,y", line_rows()))
    os.utime(old, (0, 0))
    config = project.config(dataset="parts", expect={"max_age": "2 days"})
    assert project.run(config).code == 1
    project.write("parts/2.csv", csv_text("x,y", line_rows(start=41)))
    assert project.run(config).code == 0


@pytest.mark.parametrize("key", ["fixed_effects", "entity", "exposure", "trials"])
def test_a_usable_row_has_every_column_that_the_model_needs(project, key):
    rows = [(x, x % 5, "" if x <= 8 else 5 + x % 4) for x in range(1, 41)]
    config = project.config(data=csv_text("x,y,n", rows), expect={"min_rows": 40}, **{key: "n"})
    assert "only 32 usable rows" in project.run(config).err
