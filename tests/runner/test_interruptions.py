"""Kills, full disks and runs that collide. Set PIPELINE_TEST_KILLS=50 for a longer trial."""

import errno
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.helpers import ROOT, csv_text, files_under, line_rows, wait_for

KILLS = int(os.environ.get("PIPELINE_TEST_KILLS", 4))
ENDINGS = {".html": (b"</html>", b"-->"), ".svg": (b"</svg>",)}


def assert_whole(out):
    for name, content in files_under(out).items():
        if name.endswith(".json"):
            json.loads(content)
        elif name.endswith("rows.csv"):
            results = json.loads((out / name).with_name("results.json").read_bytes())
            assert content.count(b"\n") == results["data"]["rows_used"] + 1
        else:
            assert content.rstrip().endswith(ENDINGS.get(Path(name).suffix, b"")), name


def stored_history(project):
    files = files_under(project.out / "sales/history")
    return {name: content for name, content in files.items() if "/" in name}


def revise(project, step, **keys):
    return project.config(data=csv_text("x,y", line_rows(slope=2 + step)), **keys)


@pytest.mark.slow
def test_kills_at_random_moments(project):
    keys = {"formats": ["html", "markdown"]}
    started = time.monotonic()
    assert project.command(revise(project, 0, **keys)).code == 0
    duration, chance = time.monotonic() - started, random.Random(0)
    staging = project.out / "sales/.pipeline-staging"
    for step in range(1, KILLS + 1):
        history = stored_history(project)
        run = project.start(revise(project, step, **keys), "--jobs", 2)
        if step % 2:
            time.sleep(chance.uniform(0, duration))
        else:  # writing is a small part of a run, so every other kill is aimed at it
            wait_for(lambda run=run: staging.exists() or run.poll() is not None)
            time.sleep(chance.uniform(0, 0.02))
        run.kill()
        run.communicate(timeout=60)  # returns only when no child holds the pipes either
        assert_whole(project.out)
        assert history.items() <= stored_history(project).items()

        assert project.run(project.folder / "sales.yaml").code == 0
        assert not staging.exists()
        assert len(project.entries()) == step + 1
        assert round(project.slope()) == 2 + step


class Killed(BaseException):
    """Nothing catches this, as nothing catches a kill."""


@pytest.mark.parametrize("fault", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.slow
def test_a_fault_at_every_step_of_writing(project, monkeypatch, fault):
    project.run(revise(project, 0))
    monkeypatch.setattr("filelock.BaseFileLock.acquire", lambda self, **_: self)
    for step in itertools.count(1):
        calls = itertools.count(1)

        def failing(real, step=step, calls=calls):
            def call(*arguments, **options):
                if next(calls) >= step:
                    raise fault
                return real(*arguments, **options)

            return call

        history, config = stored_history(project), revise(project, step)
        with monkeypatch.context() as patch:
            for name in ("fsync", "replace", "rename"):
                patch.setattr(os, name, failing(getattr(os, name)))
            try:
                done = project.run(config)
            except Killed:
                done = None
        if done and done.code == 0:
            break
        assert not done or (done.code == 1 and "No space left" in done.err)
        assert_whole(project.out)
        assert history.items() <= stored_history(project).items()
        assert round(project.slope()) in (1 + step, 2 + step)
        assert project.run(config).code == 0
        assert (len(project.entries()), round(project.slope())) == (step + 1, 2 + step)
    assert step > 20


@pytest.mark.slow
def test_five_runs_of_one_config_at_once(project):
    project.run(revise(project, 0))
    config = revise(project, 1)
    runs = [project.start(config) for _ in range(5)]
    errors = [run.communicate()[1] for run in runs]
    assert {run.returncode for run in runs} == {0, 4}
    assert all(
        ("lock" in said) == bool(run.returncode) for run, said in zip(runs, errors, strict=True)
    )
    assert len(project.entries()) == 2
    assert_whole(project.out)


@pytest.mark.slow
def test_five_configs_that_finish_together_are_all_in_the_index(project):
    runs = [project.start(project.config(name, title=f"Report {name}")) for name in "abcde"]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0)] * 5
    assert all(f"Report {name}" in project.text("index.html") for name in "abcde")


@pytest.mark.slow
def test_a_run_that_is_stopped_says_so_on_the_page(project):
    project.run(revise(project, 0, formats=["html"]))
    run = project.start(revise(project, 1, formats=["html"]), "--jobs", 2)
    wait_for(psutil.Process(run.pid).children)
    run.send_signal(signal.SIGTERM)
    assert "Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == 130
    for page in ("sales/sales.html", "index.html"):
        assert "stopped before it finished" in project.text(page)


@pytest.mark.slow
def test_a_stop_that_lands_in_a_finaliser_is_not_lost():
    script = """
import os, signal, time
from pipeline.runner import process
process.set_up(None, verbose=False)
class Doomed:
    def __del__(self):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(30)
try:
    Doomed()
    time.sleep(30)
except KeyboardInterrupt:
    print("stopped")
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("stopped\n", "")
