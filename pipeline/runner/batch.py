"""Run many configs. One that fails does not stop the rest, and the index is written once."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import Timeout

from pipeline.config.loading import load_config
from pipeline.config.schema import Config
from pipeline.errors import ConfigError, PipelineError
from pipeline.publish import clock
from pipeline.publish.files import lock_of
from pipeline.publish.folder import STATUS, ReportFolder
from pipeline.publish.index import update_index
from pipeline.runner import commit
from pipeline.runner.console import LOCKED, Console, failure_of
from pipeline.runner.execute import InProcess, Pool, execute, warm_up
from pipeline.runner.job import Job, Report
from pipeline.runner.plan import is_unchanged, plan

if TYPE_CHECKING:
    from pipeline.runner.task import Product

MOST_PAINTERS = 4  # more would take longer to start than they save
CLUSTER_QUEUE = 100  # one process could not store the reports of more workers


@dataclass
class Batch:
    out: Path
    console: Console
    processes: int = 1
    scheduler: str | None = None
    force: bool = False

    def run(self, paths: Sequence[Path]) -> None:
        configs = {path: config for path in paths if (config := self._load(path))}
        self.console.expect_reports(len(configs))
        self.jobs: list[Job] = []  # those that hold their locks
        executor, ahead, painters = self._executors(list(configs.values()))
        try:
            for report, product in execute(
                self._plan(configs, painters), executor, ahead, painters
            ):
                self._commit(report, product)
        except KeyboardInterrupt as stop:
            for job in self.jobs.copy():
                self._close(job, error=stop)
            raise
        finally:
            (painters or executor).shutdown(wait=False, cancel_futures=True)
            self.console.close()
            try:
                if (configs and self.out.is_dir()) or (self.out / "index.html").exists():
                    update_index(self.out, clock.now())
            except Exception as error:
                self.console.error(error, self.out / "index.html")

    def _executors(self, configs: Sequence[Config]) -> tuple[Executor, int, Pool | None]:
        """Where tasks run, how many may wait, and who draws the figures of a lone report."""
        if self.scheduler:
            from pipeline.runner.cluster import Cluster

            return Cluster(self.scheduler), CLUSTER_QUEUE, None
        size = self.processes if any(c.by for c in configs) else min(self.processes, len(configs))
        if size > 1:
            return Pool(size), 2 * size, None
        painters = min(self.processes, MOST_PAINTERS)
        return InProcess(), 0, Pool(painters) if painters > 1 else None

    def _plan(self, configs: dict[Path, Config], painters: Pool | None) -> Iterator[Report]:
        for path, config in configs.items():
            if not (job := self._open(path, config)):
                self.console.advance()
                continue
            try:
                if is_unchanged(job):
                    for report in job.reports:
                        self.console.announce(report.folder)
                    job.folder.update(replace(job.folder.status, config=job.folder.way_to(path)))
                    self._close(job)
                    continue
                # Painters load matplotlib while this process reads and analyses. Otherwise it is
                # loaded here, once, rather than in every worker.
                if config.formats and not self.scheduler:
                    for _ in range(painters.size if painters else 1):
                        (painters or InProcess()).submit(warm_up)
                yield from plan(job)
            except Exception as error:
                self._close(job, error=error)

    def _commit(self, report: Report, product: "Product | None") -> None:
        job = report.job
        commit.store(report, product, self.console)
        if job.config.by:
            self.console.expect_reports(len(job.reports) * (report is job.reports[0]))
            self.console.advance()
        if all(each.settled for each in reversed(job.reports)):
            try:
                lost = commit.conclude(job, self.console)
            except Exception as error:
                self._close(job, error=error)
            else:
                self._close(job, lost)

    def _open(self, path: Path, config: Config) -> Job | None:
        home = self.out / config.name
        try:
            lock = lock_of(home)
            for other in self.jobs:
                if other.folder.path.samefile(home):
                    raise ConfigError(f"{other.path} has the same name; rename one of them")
            with lock.acquire(blocking=False):
                folder = ReportFolder.recovered(home)
                folder.claim(path)
                lock.acquire()  # once more, so that it outlasts this block
        except Timeout:
            self.console.complain(f"{path}: another run holds the lock on {home}", LOCKED)
        except Exception as error:
            self.console.error(error, path, config)
        else:
            self.jobs.append(Job(config, path, folder, lock, clock.now(), self.force))
            return self.jobs[-1]
        return None

    def _close(
        self, job: Job, lost: Sequence[str] = (), error: BaseException | None = None
    ) -> None:
        try:
            if error:
                commit.fail(job, error, self.console)
            commit.deliver(job, list(lost), error, self.console)
        except Exception as second:
            self.console.error(second, job.path, job.config)
        finally:
            self.jobs.remove(job)
            job.reports = []
            job.lock.release()
            self.console.advance()

    def _load(self, path: Path) -> Config | None:
        """A config that has made a report and is now broken must not leave it looking current."""
        try:
            return load_config(path)
        except Exception as error:
            self.console.error(error, path)
            failure, home = failure_of(error, None, clock.now()), self.out / path.stem
        if (home / STATUS).exists():
            # The config's own error is the one to tell.
            with suppress(OSError, PipelineError), lock_of(home).acquire(blocking=False):
                folder = ReportFolder.recovered(home)
                if folder.belongs_to(path):
                    folder.fail(folder.status, failure, ())
                    folder.fail_groups(failure, folder.groups_besides(()))
        return None
