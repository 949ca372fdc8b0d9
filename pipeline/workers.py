"""Where tasks run: in this process, or in a pool of others. `cluster.py` adds Dask."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from typing import TYPE_CHECKING

from pipeline import process
from pipeline.config.schema import Config

if TYPE_CHECKING:
    from pipeline.task import Product, Task

Receiver = Callable[["Future[Product]"], None]


class Workers:
    """Runs each task at once, in this process. Subclasses call receivers here too, but later."""

    def prepare(self, config: Config) -> None:
        """Called before a config's data is read, and so before the slow imports."""

    def submit(self, task: Task, receiver: Receiver) -> None:
        receiver(_attempt(lambda: self.make(task)))

    def make(self, task: Task) -> Product:
        from pipeline.task import make

        return make(task)

    def finish(self) -> None:
        """Return once every receiver has been called."""

    def close(self) -> None:
        """Let go of processes and connections, without waiting for them."""


class WithArtist(Workers):
    """For a single report: another process loads matplotlib while this one reads and analyses."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.artist: Executor | None = None

    def prepare(self, config: Config) -> None:
        if config.formats:
            self.artist = process.pool(1)
            self.artist.submit(_warm_up, config)

    def make(self, task: Task) -> Product:
        from pipeline.task import make

        def render(*arguments: object) -> dict[str, bytes]:
            assert self.artist
            return self.artist.submit(_render, self.size, arguments).result()

        return make(task, render)

    def close(self) -> None:
        if self.artist:
            self.artist.shutdown(wait=False)


class Pool(Workers):
    def __init__(self, size: int) -> None:
        self.size = size
        self.executor: Executor | None = None
        self.running: dict[Future[Product], tuple[Task, Receiver]] = {}

    def submit(self, task: Task, receiver: Receiver) -> None:
        # A short queue keeps workers busy, yet holds few tables in memory and few locks.
        while len(self.running) >= 2 * self.size:
            self.collect()
        try:
            self.running[self.start(task)] = task, receiver
        except BrokenExecutor:  # a worker died since the last task
            self.close()
            self.running[self.start(task)] = task, receiver

    def start(self, task: Task) -> Future[Product]:
        from pipeline.task import make

        if not self.executor:
            if task.config.formats and process.CAN_FORK:
                _warm_up(task.config)  # once, here, rather than in every worker
            self.executor = process.pool(self.size)
        return self.executor.submit(make, task)

    def collect(self) -> None:
        done = wait(self.running, return_when=FIRST_COMPLETED).done
        for future in [future for future in self.running if future in done]:
            task, receiver = self.running.pop(future)
            receiver(_alone(task) if isinstance(future.exception(), BrokenExecutor) else future)

    def finish(self) -> None:
        while self.running:
            self.collect()

    def close(self) -> None:
        if self.executor:
            self.executor.shutdown(wait=False, cancel_futures=True)
            self.executor = None


def _alone(task: Task) -> Future[Product]:
    """A worker's death fails every task in its pool. Retried alone, only the guilty one fails."""
    from pipeline.task import make

    with process.pool(1) as executor:
        return executor.submit(make, task)


def _attempt(work: Callable[[], Product]) -> Future[Product]:
    future: Future[Product] = Future()
    try:
        future.set_result(work())
    except Exception as error:
        future.set_exception(error)
    return future


def _warm_up(config: Config) -> None:
    with process.importing():
        from pipeline.report.render import warm_up

        warm_up(config)


def _render(size: int, arguments: tuple) -> dict[str, bytes]:
    """In the artist, which now forks to share the figures between the cores."""
    from pipeline.report.render import report_files

    painters = process.pool(min(size, 4))  # more would take longer to start than they save
    try:
        return report_files(*arguments, map_figures=painters.map)  # type: ignore[misc]
    finally:
        painters.shutdown(wait=False)
