"""The command line: what it prints, its exit codes, and its manners under cron."""

import json
import os
import pty
import re
import shutil
import stat
import subprocess
import sys

import numpy as np
import pytest

from pipeline.cli import main
from pipeline.publish.files import lock_of
from pipeline.version import __version__
from tests.helpers import FLU, ROOT, csv_text, files_under, line_rows

HEAVY = {"numpy", "pandas", "pyarrow", "scipy", "statsmodels", "matplotlib", "jinja2"}


def test_a_run_prints_its_verdict_and_path(project):
    done = project.run(project.config(formats=["html", "markdown"]))
    verdict = project.json("sales/results.json")["verdict"]
    said = f"effects {verdict['effects']}, predictions {verdict['predictions']}"
    assert (done.code, done.err) == (0, "")
    assert done.out == f"{said}: {project.out / 'sales' / 'sales.html'}\n"
    assert project.slope() == pytest.approx(np.polyfit(*zip(*line_rows(), strict=True), 1)[0])
    written = set(files_under(project.out))
    assert {"index.html", "sales/sales.html", "sales/sales.md", "sales/rows.csv"} <= written


def test_no_formats_writes_only_json_and_csv(project):
    project.run(project.config(predict=[{"x": 3}]))
    names = {name for name in files_under(project.out / "sales") if "/" not in name}
    assert names == {"results.json", "status.json", "rows.csv", "predictions.csv"}


def test_quiet_prints_only_problems(project):
    assert project.run(project.config(), "--quiet").out == ""
    failed = project.run(project.config("other", dataset="gone.csv"), "--quiet")
    assert (failed.code, failed.out) == (1, "")
    assert "gone.csv" in failed.err


def test_a_wrong_column_gets_its_line_and_a_suggestion(project):
    text = f"dataset: {FLU}\nresponse: flu_cases\npredictors:\n  - month\n  - temprature\n"
    config = project.write("flu.yaml", text)
    done = project.run(config)
    assert done.code == 2
    assert done.err.startswith(f"{config}, line 5: ")
    assert "did you mean `temperature`?" in done.err
    assert done.err.count("\n") == 1
    assert "Traceback" in project.run(config, "--verbose").err


def test_a_broken_config_does_not_stop_the_others(project):
    first = project.config("a")
    project.write("b.yaml", "dataset: [")
    last = project.config("c", csv_text("x,y", line_rows(slope=-3)))
    done = project.run(project.folder)
    assert done.code == 2
    assert "b.yaml" in done.err
    for config in (first, last):
        assert project.run(config, "--out", project.folder / "solo").code == 0
        for name in (f"{config.stem}/results.json", f"{config.stem}/rows.csv"):
            assert (project.out / name).read_bytes() == (
                project.folder / "solo" / name
            ).read_bytes()


@pytest.mark.slow
def test_the_lowest_exit_code_wins(project):
    curve = csv_text("x,y", [(x, x * x + y / 10) for x, y in line_rows()])
    configs = [
        project.config("locked"),
        project.config("alarm", curve, fail_on=["linearity"]),
        project.config("wrong", errors="large"),
        project.config("unread", dataset="gone.csv"),
    ]
    with lock_of(project.out / "locked"):
        assert [project.run(*configs[:count]).code for count in (1, 2, 3, 4)] == [4, 3, 2, 1]
    assert project.run(configs[0]).code == 0


@pytest.mark.parametrize("arguments", [[], ["a.yaml", "--jobs", "0"], ["a.yaml", "--schema"]])
def test_wrong_usage(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2
    assert "usage" in capsys.readouterr().err


def test_a_wrong_path_writes_nothing(project):
    project.config()
    (project.folder / "empty").mkdir()
    mends = {"sale.yaml": "did you mean `sales.yaml`?", "sales.csv": "--init", "empty": "no .yaml"}
    for name, mend in mends.items():
        done = project.run(project.folder / name)
        assert done.code == 2
        assert mend in done.err
    assert not project.out.exists()


def test_check_tries_the_data_and_writes_nothing(project):
    good = project.run(project.config(), "--check")
    assert (good.code, good.err) == (0, "")
    assert good.out.startswith("valid, 40 rows")
    assert project.run(project.config(predictors=["z"]), "--check").code == 2
    assert project.run(project.config(expect={"min_rows": 41}), "--check").code == 1
    assert project.run(project.config(templates="nowhere"), "--check").code == 2
    assert project.run(project.config("one/a"), project.config("two/a"), "--check").code == 2
    assert not project.out.exists()


@pytest.mark.slow
def test_init_prints_a_config_that_runs(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    shutil.copy(FLU, "flu.csv")
    starter = project.run("--init", "flu.csv")
    assert project.run(project.write("flu.yaml", starter.out + "formats: []\n")).code == 0
    assert project.json("flu/results.json")["data"]["rows_used"] == 48
    assert project.run("--init", "gone.csv").code == 1


@pytest.mark.slow
def test_schema_and_version(project):
    schema = json.loads(project.run("--schema").out)
    assert schema["required"] == ["dataset", "response"]
    assert schema["anyOf"] == [{"required": ["predictors"]}, {"required": ["forecast"]}]
    assert project.command("--version").out == f"{__version__}\n"


@pytest.mark.slow
def test_help_a_config_error_and_an_unchanged_run_import_nothing_heavy(project):
    def imported(*arguments):
        done = project.command(*arguments, python=["-X", "importtime"])
        return done.code, set(re.findall(r"\| +(\w+)$", done.err, re.MULTILINE)) & HEAVY

    config = project.config(formats=["html"], expect={"min_rows": 3}, fail_on=["unsound"])
    assert imported(config)[1] >= {"pandas", "matplotlib"}
    assert imported(config) == (0, set())
    assert imported("--help") == (0, set())
    assert imported(project.write("bad.yaml", "respnse: y")) == (2, set())


@pytest.mark.slow
def test_under_cron(project):
    """No environment, no home, the C locale, another working folder, a group's umask."""
    config = project.config("größe", title="Größe €", formats=["html"])
    project.out.mkdir()
    group = 1 if os.geteuid() == 0 else os.getegid()
    os.chown(project.out, -1, group)
    project.out.chmod(0o2775)
    environment = {"HOME": os.devnull, "LC_ALL": "C", "PYTHONPATH": str(ROOT)}
    done = project.command(config, "--quiet", env=environment, cwd="/", umask=0o002)
    assert (done.code, done.out, done.err) == (0, "", "")
    assert "Größe €" in project.text("größe/größe.html")
    assert list(project.out.glob(".pipeline-fonts/fontlist*"))
    for name in files_under(project.out):
        info = (project.out / name).stat()
        assert (stat.S_IMODE(info.st_mode), info.st_gid) == (0o664, group)


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar(project):
    project.config("a"), project.config("b")
    reader, terminal = pty.openpty()
    resize = "import termios; termios.tcsetwinsize(0, (24, 80))"
    subprocess.run([sys.executable, "-c", resize], stdin=terminal, check=True)
    assert project.command(project.folder, stderr=terminal).code == 0
    assert b"0/2" in os.read(reader, 10_000)
    os.close(reader), os.close(terminal)


@pytest.mark.slow
def test_a_closed_pipe_loses_no_report(project):
    project.config("a"), project.config("b")
    reader, writer = os.pipe()
    os.close(reader)
    done = project.command(project.folder, stdout=writer)
    os.close(writer)
    assert (done.code, done.err) == (0, "")
    assert len(list(project.out.glob("*/results.json"))) == 2
