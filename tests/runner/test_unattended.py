"""Nothing partial or stale passes for good when nobody is watching."""

import errno
import os
import resource
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pipeline.publish import files
from tests.helpers import ROOT, csv_text, grouped_text, line_rows

STALE = "This report is out of date"
# Without its capabilities, root is held to permissions like any other user.
AS_A_USER = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def rows(count):
    return csv_text("x,y", line_rows(count))


def test_a_source_that_shrinks_fails_until_the_loss_is_accepted(project):
    config = project.config(data=rows(200))
    project.run(config)
    project.write("sales.csv", rows(30))
    for flags in ([], [], ["--check"]):
        done = project.run(config, *flags)
        assert (done.code, "`expect.max_loss`" in done.err, "--force" in done.err) == (1, 1, 1)
    assert project.json("sales/results.json")["data"]["rows_used"] == 200
    assert STALE in project.text("index.html")
    assert [project.run(config, "--force").code, project.run(config).code] == [0, 0]
    project.write("sales.csv", rows(15))
    assert project.run(config).code == 1


@pytest.mark.parametrize(
    ("left", "keys", "code"),
    [
        (60, {}, 0),
        (59, {}, 1),
        (80, {"expect": {"max_loss": "10%"}}, 1),
        (20, {"expect": {"max_loss": 1}}, 0),
        (90, {"where": ["x < 20"]}, 0),
    ],
)
def test_how_much_may_go(project, left, keys, code):
    project.run(project.config(data=rows(90)))
    assert project.run(project.config(data=rows(left), **keys)).code == code


@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_a_predictor_that_goes_blank_is_a_loss(project, missing):
    def data(known):
        return csv_text("x,z,y", [(x, x % 7 if x <= known else "", y) for x, y in line_rows(120)])

    keys = {"predictors": ["x", "z"], "missing": missing}
    assert project.run(project.config(data=data(120), **keys)).code == 0
    assert "from 120 to 36" in project.run(project.config(data=data(36), **keys)).err


def test_one_group_that_shrinks_fails_alone(project):
    whole = grouped_text({"a": 1, "b": 2, "c": 3})
    config = project.config(data=whole, by="g")
    project.run(config)
    project.write("sales.csv", "\n".join(whole.splitlines()[:-18]) + "\n")
    done = project.run(config)
    assert (done.code, "g `c`: the usable rows fell from 30 to 12" in done.err) == (1, True)
    assert [bool(project.json(f"sales/{g}/status.json")["failure"]) for g in "abc"] == [0, 0, 1]


def test_a_new_expectation_is_checked_on_an_unchanged_run(project):
    project.run(project.config(data=rows(40) + "41,\n"))
    assert project.run(project.config(expect={"max_missing": 0})).code == 1


@pytest.mark.slow
@pytest.mark.parametrize("others", [True, False])
def test_a_config_that_is_renamed_or_deleted_is_no_longer_refreshed(project, others):
    config = project.config("configs/old", data=grouped_text({"a": 1}), by="g", formats=["html"])
    project.run(config.parent)
    moved = config.rename(config.with_name("new.yaml" if others else "old.txt"))
    done = project.run(config.parent)
    assert (done.code, "no longer refreshed" in done.err) == (0 if others else 2, True)
    pages = ("old/old.html", "old/a/a.html", "index.html")
    assert all("no longer refreshed" in project.text(page) for page in pages)
    assert "no longer refreshed" not in project.run(config.parent).err
    project.run(moved.rename(config))
    assert not any(STALE in project.text(page) for page in pages[:2])


def test_a_config_that_another_schedule_runs_is_left_alone(project):
    project.run(project.config("weekly/a"))
    project.run(project.config("daily/b").parent)
    assert project.json("a/status.json")["failure"] is None


@pytest.mark.slow
def test_a_disk_with_no_room_left_still_gets_the_notice(project, monkeypatch):
    def used():
        return sum(path.stat().st_size for path in project.out.rglob("*") if path.is_file())

    def fsync(_):
        if used() > size:
            raise OSError(errno.ENOSPC, "No space left on device")

    project.run(project.config(formats=["html"]))
    size = used()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        done = project.run(config := project.config(data=rows(41), formats=["html"]))
    assert (done.code, "No space left" in done.err) == (1, True)
    assert all(STALE in project.text(page) for page in ("sales/sales.html", "index.html"))
    assert project.run(config).code == 0
    assert (project.out / files.RESERVE).exists()


@pytest.mark.slow
def test_with_room_only_for_small_files_the_status_and_index_say_so(project):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    project.run(project.config(formats=["html"]))
    config = project.config(data=rows(41), formats=["html"])
    assert project.command(config, python=["-B"], preexec_fn=limit).code == 1
    assert project.json("sales/status.json")["failure"]["code"] == "storage"
    assert STALE in project.text("index.html")


@pytest.mark.slow
def test_a_folder_that_cannot_be_written_stays_marked_on_the_index(project):
    project.run(project.config())
    (project.out / "sales").chmod(0o555)
    config = project.config(data=rows(41))
    done = project.command(config, under=AS_A_USER)
    assert (done.code, "Permission denied" in done.err) == (1, True)
    assert project.run(project.config("other")).code == 0
    assert STALE in project.text("index.html")
    (project.out / "sales").chmod(0o755)
    assert project.run(config).code == 0
    assert STALE not in project.text("index.html")


@pytest.mark.slow
@pytest.mark.skipif(not AS_A_USER, reason="only root can give files to another user")
@pytest.mark.parametrize("mode", [0o2775, 0o777])
def test_a_second_user_in_a_shared_folder(project, mode):
    project.out.mkdir()
    project.out.chmod(mode)
    assert project.command(project.config(), umask=0o022).code == 0
    for path in (project.out, *project.out.rglob("*")):
        os.chown(path, 65534, -1 if mode == 0o2775 else 65534)
    configs = project.config(data=rows(41)), project.config("other")
    done = project.command(*configs, under=AS_A_USER, umask=0o022)
    assert (done.code, done.err, len(project.entries())) == (0, "", 2)


def test_a_private_folder_is_not_opened_to_others(project):
    project.out.mkdir(0o755)
    project.run(project.config())
    assert not any(path.stat().st_mode & 0o002 for path in project.out.rglob("*") if path.is_dir())


@pytest.mark.slow
@pytest.mark.parametrize("kilobytes", [300_000, 900_000])
def test_too_little_memory_ends_with_a_notice(project, kilobytes):
    frame = pd.DataFrame(np.random.default_rng(0).integers(999, size=(500_000, 11)))
    frame.add_prefix("x").to_csv(project.folder / "sales.csv", index=False)
    keys = {"response": "x0", "predictors": [f"x{n}" for n in range(1, 11)], "formats": ["html"]}
    limited = ["timeout", "-sKILL", "100", "prlimit", f"--as={kilobytes * 1024}"]
    done = project.command(project.config(**keys), under=limited)
    if done.code or kilobytes == 300_000:  # with leaner libraries, the larger limit may be enough
        assert (done.code, "ran out of memory" in done.err) == (1, True)
        assert "ran out of memory" in project.text("sales/sales.html")


@pytest.mark.slow
def test_a_process_that_aborts_under_a_memory_limit_fails_only_its_own_report(project):
    script = """
import os, resource
from pipeline import cli
from pipeline.runner import task
analyse = task.analyse
task.analyse = lambda *given: os.abort() if given[1].name == "b" else analyse(*given)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_AS, (2**36, 2**36))
cli.command()
"""
    configs = [*map(project.config, "abc"), "--out", project.out, "--jobs", "1"]
    done = subprocess.run([sys.executable, "-c", script, *configs], cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    failures = [project.json(f"{name}/status.json")["failure"] for name in "abc"]
    assert [failure and failure["code"] for failure in failures] == [None, "memory", None]


@pytest.mark.slow
def test_no_group_s_document_outlives_a_failure_on_a_disk_that_takes_nothing(project, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    keys = {"by": "g", "formats": ["pdf", "docx"]}
    project.run(project.config(data=grouped_text({"a": 1, "b": 2}), **keys))
    current = ("sales/sales.pdf", "sales/a/a.pdf", "sales/b/b.pdf", "sales/b/b.docx")
    assert all((project.out / name).exists() for name in current)
    monkeypatch.setattr(os, "fsync", fsync)
    assert project.run(project.config(dataset="gone.csv", **keys)).code == 1
    assert not any((project.out / name).exists() for name in current)
