"""Make the reports that are due: in this process, in a pool of others or (`cluster`) on Dask."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from typing import TYPE_CHECKING, Any

from pipeline.aside import later
from pipeline.config.schema import Config
from pipeline.runner import process
from pipeline.runner.job import Report

if TYPE_CHECKING:
    from pipeline.runner.task import Product, Task


def execute(
    reports: Iterable[Report], executor: Executor, ahead: int, painter: Executor | None = None
) -> Iterator[tuple[Report, Product | None]]:
    """Give each report back once it is made, has its error, or turns out to need no work.

    Only `ahead` tasks wait at a time, so few tables are in memory and few locks are held.
    """
    running: dict[Future[Product], Report] = {}

    def finished(leave: int) -> Iterator[tuple[Report, Product | None]]:
        while len(running) > leave:
            done = wait(running, return_when=FIRST_COMPLETED).done
            future = next(future for future in running if future in done)
            report = running.pop(future)
            task, report.task = report.task, None
            if task and isinstance(future.exception(), BrokenExecutor):
                # A worker's death fails its whole pool. Retried alone, only the guilty task fails.
                with process.pool(1) as alone:
                    future = alone.submit(_make, task)
            report.error = future.exception()
            yield report, None if report.error else future.result()

    for report in reports:
        if report.task:
            running[executor.submit(_make, report.task, painter)] = report
            yield from finished(leave=ahead)
        else:
            yield report, None
    yield from finished(leave=0)


class InProcess(Executor):
    def submit(self, work: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(work(*arguments, **named))
        except Exception as error:
            future.set_exception(error)
        return future


class Pool(Executor):
    """Processes that start with the first task, and start again if one of them dies."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.processes: Executor | None = None

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        self.processes = self.processes or process.pool(self.size)
        try:
            return self.processes.submit(work, *arguments, **named)
        except BrokenExecutor:
            self.processes = process.pool(self.size)
            return self.processes.submit(work, *arguments, **named)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self.processes:
            self.processes.shutdown(wait, cancel_futures=cancel_futures)


def warm_up(config: Config | None = None) -> None:
    from pipeline.report.render import warm_up

    warm_up(config)


def _make(task: Task, painter: Executor | None = None) -> Product:
    """Only a report that has the cores to itself is given a painter."""
    from pipeline.runner.task import make

    aside = process.forked if painter and process.CAN_FORK else later
    return make(task, painter if painter and task.config.formats else InProcess(), aside)
