"""Run tasks on a Dask cluster. A task carries all that it needs, so no disk is shared."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, wait
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import Any

from pipeline.errors import ConfigError, PipelineError
from pipeline.publish.fingerprint import code_digest
from pipeline.report.search_path import user_files

PATIENCE_SECONDS = 20  # for the scheduler to answer, and for a cluster with no worker to gain one
ONE_AT_A_TIME = Lock()  # a worker may have several threads, and matplotlib is not safe in them


class Cluster(Executor):
    """Connects for the first task, so a run that finds nothing changed needs no cluster."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.client: Any = None
        self.lost: PipelineError | None = None

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        task, outcome = arguments[0], Future[Any]()
        try:
            self.client = self.client or self._connect()
            templates = {path.name: path.read_bytes() for path in user_files(task.config)}
            # The mail password has no business on the cluster.
            task = replace(task, config=task.config.model_copy(update={"email": None}))
            executor = self.client.get_executor(pure=False)
            remote = executor.submit(_remotely, work, task, templates, code_digest())
            Thread(target=self._follow, args=(remote, outcome), daemon=True).start()
        except Exception as error:
            outcome.set_exception(error)
        return outcome

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self.client:
            self.client.close(timeout=2)

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            raise ConfigError(
                '`--scheduler` needs Dask; in the project\'s folder, run `pip install ".[dask]"`'
            ) from None
        if self.lost:
            raise self.lost
        try:
            return Client(self.address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except TypeError as error:  # it has no certificates to make a TLS context from
            self.lost = ConfigError(
                "`--scheduler` cannot use this address; tls:// needs Dask's own settings, under "
                "`distributed.comm.tls`"
            )
            raise self.lost from error
        except (OSError, ValueError) as error:
            self.lost = PipelineError("no Dask scheduler answers; check `--scheduler`")
            raise self.lost from error

    def _follow(self, remote: Future[Any], outcome: Future[Any]) -> None:
        """Dask gives a dead worker's task to another, but would wait for ever if none is left."""
        while not (self.lost or remote.done()):
            try:
                self.client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
                wait([remote], PATIENCE_SECONDS)
            except Exception:  # a lost scheduler shows as many kinds of error
                self.lost = PipelineError("the Dask cluster has no worker, or has gone; start one")
        try:
            outcome.set_result(remote.result(timeout=0))
        except (CancelledError, TimeoutError):
            outcome.set_exception(self.lost or PipelineError("the Dask cluster dropped it"))
        except Exception as error:
            outcome.set_exception(error)


def _remotely(work: Callable[..., Any], task: Any, templates: dict[str, bytes], code: str) -> Any:
    if code != code_digest():
        raise PipelineError("a Dask worker has another version of the pipeline; install this one")
    with ONE_AT_A_TIME, TemporaryDirectory() as folder:
        for name, content in templates.items():
            Path(folder, name).write_bytes(content)
        keys = {"templates": folder} if task.config.templates else {}
        return work(replace(task, config=task.config.model_copy(update=keys)))
