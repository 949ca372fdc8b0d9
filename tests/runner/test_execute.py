"""Serial, pooled and Dask runs give the same results, whatever happens to a worker."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client

from pipeline.runner import cluster
from tests.helpers import ROOT, files_under, grouped_text, wait_for

pytestmark = pytest.mark.slow
SLOPES = {f"g{number}": number for number in range(1, 13)}


def results_in(out):
    files = files_under(out).items()
    return {n: c for n, c in files if n.endswith(("results.json", ".csv")) and "history" not in n}


@pytest.fixture
def serial(project):
    project.config(data=grouped_text(SLOPES), by="g", predict=[{"x": 5}])
    project.write("style/custom.css", "/* house style */")
    project.config("styled", formats=["html"], templates="style")
    assert project.run(project.folder, "--out", project.folder / "serial").code == 0
    results = results_in(project.folder / "serial")
    assert len(results) == 3 * len(SLOPES) + 3
    return results


def assert_finishes_with(run, project, results):
    assert (run.communicate(timeout=300)[1], run.returncode) == ("", 0)
    assert results_in(project.out) == results
    assert "/* house style */" in (project.out / "styled/styled.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("kill", [False, True])
def test_a_pool(project, serial, kill):
    run = project.start(project.folder, "--jobs", 2)
    if kill:
        wait_for(lambda: list(project.out.glob("sales/*/results.json")))
        psutil.Process(run.pid).children()[0].kill()
    assert_finishes_with(run, project, serial)


def test_a_task_that_always_kills_its_worker_fails_alone(project, monkeypatch):
    from pipeline.runner import task

    analyse = task.analyse

    def deadly(table, config, aside):
        return os._exit(9) if config.name == "b" else analyse(table, config, aside)

    monkeypatch.setattr(task, "analyse", deadly)
    done = project.run(*map(project.config, "abcdef"), "--jobs", 2)
    assert done.code == 1
    assert done.err.count("\n") == 1
    assert "b.yaml: the work was killed" in done.err
    assert len(list(project.out.glob("*/results.json"))) == 5


@pytest.fixture
def dask(tmp_path_factory):
    """Start a scheduler on loopback. Yield a client, and a way to start workers."""
    folder = tmp_path_factory.mktemp("dask")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": folder}
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            environment = os.environ | {"PYTHONPATH": str(ROOT)}
            process = stack.enter_context(subprocess.Popen(command, env=environment, **quiet))
            stack.callback(process.kill)
            return process

        announced = folder / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", str(announced))
        wait_for(lambda: announced.exists() and announced.read_text().rstrip().endswith("}"))
        address = json.loads(announced.read_text())["address"]
        client = stack.enter_context(Client(address, set_as_default=False))
        yield client, lambda: start("worker", address, "--no-nanny", "--nthreads", "1")


def test_a_dask_cluster(project, serial, dask):
    client, start_worker = dask
    workers = [start_worker(), start_worker()]
    client.wait_for_workers(2, timeout=120)
    flags = ("--scheduler", client.scheduler.address, "--force")
    assert_finishes_with(project.start(project.folder, *flags), project, serial)
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    project.out = project.folder / "after-a-kill"
    run = project.start(project.folder, *flags)
    wait_for(lambda: list(project.out.glob("sales/*/results.json")))
    workers[0].kill()
    # From here on no worker could find the data or the templates on a disk.
    (project.folder / "sales.csv").unlink()
    assert_finishes_with(run, project, serial)


def test_a_cluster_without_workers_is_an_error_not_a_wait(project, dask, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    done = project.run(*map(project.config, "ab"), "--scheduler", dask[0].scheduler.address)
    assert (done.code, done.err.count("has no worker")) == (1, 2)


def test_a_worker_with_other_code_is_refused(project, dask, monkeypatch):
    client, start_worker = dask
    start_worker()
    client.wait_for_workers(1, timeout=120)
    monkeypatch.setattr(cluster, "code_digest", lambda: "another release")
    done = project.run(project.config(), "--scheduler", client.scheduler.address)
    assert (done.code, "another version" in done.err) == (1, True)


def test_tls_without_its_settings_names_them(project, dask):
    address = dask[0].scheduler.address.replace("tcp:", "tls:")
    done = project.run(project.config(), "--scheduler", address)
    assert (done.code, "distributed.comm.tls" in done.err) == (2, True)
