"""Run tasks on a Dask cluster. A task carries all that it needs, so no disk is shared."""

from __future__ import annotations

from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Any

from pipeline.errors import ConfigError, PipelineError
from pipeline.publish.fingerprint import code_digest
from pipeline.report.search_path import user_files
from pipeline.workers import Pool

if TYPE_CHECKING:
    from pipeline.task import Product, Task

PATIENCE_SECONDS = 20  # for the scheduler to answer, and for a cluster with no worker to gain one
ONE_AT_A_TIME = Lock()  # a worker may have several threads, and matplotlib is not safe in them


class Cluster(Pool):
    def __init__(self, address: str) -> None:
        super().__init__(size=1)
        self.address = address
        self.lost: PipelineError | None = None

    @cached_property
    def client(self) -> Any:
        """Connects on first use, so a run that finds nothing changed needs no cluster."""
        try:
            from distributed import Client
        except ImportError:
            raise ConfigError(
                '`--scheduler` needs Dask; in the project\'s folder, run `pip install ".[dask]"`'
            ) from None
        try:
            return Client(self.address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            self.lost = PipelineError("no Dask scheduler answers; check `--scheduler`")
            raise self.lost from error

    def start(self, task: Task) -> Future[Product]:
        if not (self.lost or self.executor):
            self._count_workers()
        if self.lost:
            raise self.lost
        self.executor = self.executor or self.client.get_executor(pure=False)
        templates = {path.name: path.read_bytes() for path in user_files(task.config)}
        # The mail password has no business on the cluster.
        task = replace(task, config=task.config.model_copy(update={"email": None}))
        return self.executor.submit(_make_remotely, task, templates, code_digest())

    def collect(self) -> None:
        # Dask gives a dead worker's task to another, but would wait for ever if none is left.
        while not (self.lost or wait(self.running, PATIENCE_SECONDS, FIRST_COMPLETED).done):
            self._count_workers()
        for future in [future for future in self.running if self.lost or future.done()]:
            _, receiver = self.running.pop(future)
            if future.cancelled() or not future.done():
                future = Future()
                future.set_exception(self.lost or PipelineError("the Dask cluster dropped it"))
            receiver(future)

    def close(self) -> None:
        if "client" in vars(self):
            self.client.close(timeout=2)

    def _count_workers(self) -> None:
        client = self.client
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            self.size = max(1, sum(client.nthreads().values()))
        except Exception:  # a lost scheduler shows as many kinds of error
            self.lost = PipelineError("the Dask cluster has no worker, or has gone; start one")


def _make_remotely(task: Task, templates: dict[str, bytes], code: str) -> Product:
    from pipeline.task import make

    if code != code_digest():
        raise PipelineError("a Dask worker has another version of the pipeline; install this one")
    with ONE_AT_A_TIME, TemporaryDirectory() as folder:
        for name, content in templates.items():
            Path(folder, name).write_bytes(content)
        keys = {"templates": folder} if task.config.templates else {}
        return make(replace(task, config=task.config.model_copy(update=keys)))
