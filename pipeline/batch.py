"""Run many configs. One that fails does not stop the rest, and the index is written once."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from pipeline import clock, process
from pipeline.config.loading import load_config
from pipeline.config.schema import Config
from pipeline.console import Console, reason_for
from pipeline.errors import PipelineError
from pipeline.job import Job
from pipeline.publish.files import lock_of
from pipeline.publish.folder import STATUS, ReportFolder
from pipeline.publish.index import update_index
from pipeline.workers import Pool, WithArtist, Workers


@dataclass(frozen=True)
class Options:
    out: Path
    jobs: int
    scheduler: str | None
    force: bool


def run_configs(paths: Sequence[Path], options: Options, console: Console) -> None:
    configs = {path: config for path in paths if (config := _load(path, options.out, console))}
    console.expect_reports(len(configs))
    try:
        with closing(_workers(list(configs.values()), options)) as workers:
            _run_jobs(configs, workers, options, console)
    finally:
        console.close()
        try:
            if (configs and options.out.is_dir()) or (options.out / "index.html").exists():
                update_index(options.out, clock.now())
        except Exception as error:
            console.error(error, options.out / "index.html")


def _run_jobs(
    configs: dict[Path, Config], workers: Workers, options: Options, console: Console
) -> None:
    jobs: dict[str, Job] = {}
    try:
        for path, config in configs.items():
            name = config.name.casefold()
            if name in jobs:  # let the first finish, so that the folder can say whose it is
                workers.finish()
            jobs[name] = Job(config, path, options.out, console)
            jobs[name].start(workers, options.force)
        workers.finish()
    except KeyboardInterrupt as stop:
        for job in jobs.values():
            if job.holds_lock:
                job.fail(stop)
        raise


def _workers(configs: Sequence[Config], options: Options) -> Workers:
    if options.scheduler:
        from pipeline.cluster import Cluster

        return Cluster(options.scheduler)
    size = options.jobs if any(c.by for c in configs) else min(options.jobs, len(configs))
    if size > 1:
        return Pool(size)
    return WithArtist(options.jobs) if options.jobs > 1 and process.CAN_FORK else Workers()


def _load(path: Path, out: Path, console: Console) -> Config | None:
    try:
        return load_config(path)
    except Exception as error:
        console.error(error, path)
        with suppress(OSError, PipelineError):  # the config's own error is the one to tell
            _mark_unreadable(path, out / path.stem, reason_for(error, None))
        return None


def _mark_unreadable(path: Path, home: Path, reason: str) -> None:
    """A config that has made a report and is now broken must not leave it looking current."""
    if not (home / STATUS).exists():
        return
    with lock_of(home).acquire(blocking=False):
        folder = ReportFolder.recovered(home)
        if folder.belongs_to(path):
            now = clock.now()
            reason = f"its config, {path.name}, cannot be used: {reason}"
            folder.fail(folder.status, reason, now, ())
            folder.fail_groups(reason, now, folder.groups_besides(()))
