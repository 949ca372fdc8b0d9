"""Under a limit on memory, a library may abort its process. So another one watches, and tells."""

import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pipeline.runner import process
from pipeline.runner.batch import Batch
from pipeline.runner.failures import kind_of
from pipeline.runner.job import Job

WAITING, BEGUN = -2, -1  # the state of a config until it has an exit code
GRACE_SECONDS = 10  # for a run that is told to stop to say so on its pages


def run_watched(batch: Batch, paths: Sequence[Path]) -> None:
    """The configs that were being worked on when a process died fail. The rest get a new one."""
    context = multiprocessing.get_context("fork")
    states = context.RawArray("i", [WAITING] * len(paths))
    places = {path: at for at, path in enumerate(paths)}

    class Watched(Batch):
        def open(self, job: Job) -> bool:
            states[places[job.path]] = BEGUN
            if not (opened := super().open(job)):
                states[places[job.path]] = self.console.exit_code(job.path)
            return opened

        def close(self, job: Job, error: BaseException | None = None) -> None:
            if error and kind_of(error) == "memory":
                os._exit(1)  # the watcher has the room to write a notice
            super().close(job, error)
            states[places[job.path]] = self.console.exit_code(job.path)

    def work() -> None:
        try:
            process.end_with_parent()
            Watched(**vars(batch)).run(paths)
            states[:] = [batch.console.exit_code()] * len(paths)
        finally:
            os._exit(0)

    sys.stdout.flush()
    child = context.Process(target=work)
    child.start()
    try:
        child.join()
    except KeyboardInterrupt as stop:
        child.terminate()
        child.join(GRACE_SECONDS)
        child.kill()
        child.join()
        batch.abandon([path for path in paths if states[places[path]] == BEGUN], stop)
        raise
    for path, state in zip(paths, states, strict=True):
        batch.console.problems[path] += [(state, "")] if state > 0 else []
    begun, waiting = ([p for p in paths if states[places[p]] == s] for s in (BEGUN, WAITING))
    if begun or waiting:
        batch.abandon(begun or waiting, MemoryError())
    if begun and waiting:
        run_watched(batch, waiting)
