"""Run many configs. One that fails does not stop the rest, and the index is written once."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import Timeout

from pipeline.config.loading import find_configs, load_config
from pipeline.config.schema import Config
from pipeline.errors import ConfigError
from pipeline.publish import clock
from pipeline.publish.files import lock_of
from pipeline.publish.folder import ReportFolder
from pipeline.publish.index import update_index
from pipeline.results.runs import Failure
from pipeline.runner import commit, memory
from pipeline.runner.console import LOCKED, Console
from pipeline.runner.deliver import deliver
from pipeline.runner.execute import InProcess, Pool, execute, warm_up
from pipeline.runner.job import Job, Report
from pipeline.runner.plan import is_unchanged, plan

if TYPE_CHECKING:
    from pipeline.runner.task import Product

CLUSTER_QUEUE = 100  # one process could not store the reports of more workers


@dataclass(frozen=True)
class Outcome:
    name: str
    exit_code: int  # as the command's would be for this config alone
    page: Path | None  # what a reader should open; None unless the report is up to date
    error: str | None  # what the command would print on stderr


def run(
    paths: Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str] = "reports",
    force: bool = False,
    jobs: int = 1,
) -> list[Outcome]:
    """Do as the command does with configs or folders, in silence, and leave the process as it is.

    With `jobs` above 1 it starts other processes, which on Linux are forks of this one.
    """
    console, out = Console(silent=True), Path(out).expanduser()
    batch = Batch(out, console, jobs, force=force)
    with warnings.catch_warnings(action="ignore"):  # and drop the filters that libraries add
        configs = configs_in(map(Path, paths), console)
        batch.run(configs)
    outcomes, index = [], out / "index.html"
    for path in dict.fromkeys([*configs, *console.problems]):
        if path != index:
            said = "\n".join(line for each in (path, index) for _, line in console.problems[each])
            code = console.exit_code(path, index)
            outcomes.append(Outcome(path.stem, code, batch.pages.get(path), said or None))
    return outcomes


def configs_in(given: Iterable[Path], console: Console) -> list[Path]:
    """A config that is named twice runs once."""
    paths: dict[tuple[str, str], Path] = {}
    for each in given:
        try:
            paths |= {(os.path.realpath(p.parent), p.name): p for p in find_configs(each)}
        except Exception as error:
            console.error(error, each)
    return list(paths.values())


@dataclass
class Batch:
    out: Path
    console: Console
    processes: int = 1
    scheduler: str | None = None
    force: bool = False
    jobs: list[Job] = field(default_factory=list)  # those that have begun, and not ended
    pages: dict[Path, Path] = field(default_factory=dict)  # of the configs that are up to date
    unrecorded: dict[str, Failure | None] = field(default_factory=dict)  # for the index

    def run(self, paths: Sequence[Path]) -> None:
        configs = {path: config for path in paths if (config := self._load(path))}
        self.console.expect_reports(len(configs))
        executor, ahead, painter = self._executors(list(configs.values()))
        try:
            reports = self._plan(configs, painter)
            for report, product in execute(reports, executor, ahead, painter):
                self._commit(report, product)
        except KeyboardInterrupt as stop:
            for job in self.jobs.copy():
                self.close(job, stop)
            raise
        finally:
            (painter or executor).shutdown(wait=False, cancel_futures=True)
            self.console.close()
            self._update_index(bool(configs))

    def abandon(self, paths: Sequence[Path], error: BaseException) -> None:
        """Fail these configs, for a process that died before it could."""
        for path in paths:
            if config := self._load(path):
                job = Job(config, path, self.out, self.force)
                with suppress(OSError):
                    self.open(job)
                if job in self.jobs:
                    self.close(job, error)
        self._update_index(True)

    def _executors(self, configs: Sequence[Config]) -> tuple[Executor, int, Pool | None]:
        """Where tasks run, how many may wait, and who makes the pages of a lone report."""
        if self.scheduler:
            from pipeline.runner.cluster import Cluster

            return Cluster(self.scheduler), CLUSTER_QUEUE, None
        size = self.processes if any(c.by for c in configs) else min(self.processes, len(configs))
        if size > 1:
            return Pool(size), 2 * size, None
        return InProcess(), 0, Pool(1) if self.processes > 1 and not memory.is_limited() else None

    def _plan(self, configs: dict[Path, Config], painter: Pool | None) -> Iterator[Report]:
        for path, config in configs.items():
            job = Job(config, path, self.out, self.force)
            try:
                if not self.open(job):
                    self.console.advance()
                elif is_unchanged(job):
                    for report in job.reports:
                        self.console.announce(report.folder)
                    job.folder.update(replace(job.folder.status, config=job.folder.way_to(path)))
                    self.close(job)
                else:
                    memory.load_linear_algebra()
                    if config.formats and painter:  # it gets ready while the data is analysed
                        painter.submit(warm_up, config)
                    elif config.formats and not self.scheduler:
                        warm_up()  # here, once, rather than in every worker
                    yield from plan(job)
            except Exception as error:
                self.close(job, error)

    def _commit(self, report: Report, product: Product | None) -> None:
        job = report.job
        commit.store(report, product, self.console)
        if job.config.by:
            self.console.expect_reports(len(job.reports) if report is job.reports[0] else 0)
            self.console.advance()
        if all(each.settled for each in reversed(job.reports)):
            try:
                commit.conclude(job, self.console)
            except Exception as error:
                self.close(job, error)
            else:
                self.close(job)

    def open(self, job: Job) -> bool:
        """False if the folder is another run's or another config's, and must be left alone."""
        home = job.folder.path
        try:
            if other := next((each for each in self.jobs if _same(each.folder.path, home)), None):
                raise ConfigError(f"{other.path} has the same name; rename one of them")
            job.folder = ReportFolder(home)
            job.folder.claim(job.path)
            lock = lock_of(home)
            with lock.acquire(blocking=False):
                job.folder = ReportFolder.recovered(home)
                job.folder.claim(job.path)  # again, now that nothing can change
                job.lock = lock
                lock.acquire()  # so that it outlasts this block
        except Timeout:
            self.console.complain(job.path, f"another run holds the lock on {home}", LOCKED)
        except OSError:  # without its lock it can write nothing, but it can still send mail
            self.jobs.append(job)
            raise
        except Exception as error:
            self.console.error(error, job.path, job.config)
        self.jobs += [job] if job.lock else []
        return bool(job.lock)

    def close(self, job: Job, error: BaseException | None = None) -> None:
        try:
            self.unrecorded[job.config.name] = (
                commit.fail(job, error, self.console) if error else None
            )
            if not error:
                self.pages[job.path] = job.folder.location
                if job.config.by:
                    self.console.announce(job.folder)
            deliver(job, error, self.console)
        except Exception as second:
            self.console.error(second, job.path, job.config)
        finally:
            self.jobs.remove(job)
            job.reports = []
            if job.lock:
                job.lock.release()
            self.console.advance()

    def _load(self, path: Path) -> Config | None:
        """A config that has made a report and is now broken must not leave it looking current."""
        try:
            return load_config(path)
        except Exception as error:
            self.console.error(error, path)
        if os.path.lexists(path) and (
            failed := commit.mark_unrefreshed(self.out / path.stem, "config", path)
        ):
            self.unrecorded[path.stem] = failed
        return None

    def _update_index(self, ran: bool) -> None:
        index = self.out / "index.html"
        try:
            for home in commit.orphans(self.out):
                self.unrecorded[home.name] = commit.mark_unrefreshed(home, "retired")
                problem = f"the config of {home} is gone, so it is marked as no longer refreshed"
                self.console.complain(index, f"{problem}; delete its folder to retire it", 0)
            if (ran and self.out.is_dir()) or index.exists():
                update_index(self.out, clock.now(), self.unrecorded)
        except Exception as error:
            self.console.error(error, index)


def _same(one: Path, other: Path) -> bool:
    """Some disks ignore case."""
    with suppress(OSError):
        return one.samefile(other)
    return False
