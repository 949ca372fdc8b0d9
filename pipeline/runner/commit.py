"""Store what was made, and mark what was not. Only the main process writes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import PipelineError, TooFewRowsError
from pipeline.formatting import listed
from pipeline.publish import alarms, clock
from pipeline.publish.files import RESERVE, lock_of
from pipeline.publish.folder import STATUS, ReportFolder
from pipeline.publish.history import naming_rows
from pipeline.results.runs import Failure
from pipeline.runner.console import Console
from pipeline.runner.failures import details_of, failure, kind_of
from pipeline.runner.job import Job, Report

if TYPE_CHECKING:
    from pipeline.runner.task import Product


def store(report: Report, product: Product | None, console: Console) -> None:
    try:
        if product:
            _publish(report, product)
        elif not report.error:
            report.folder.update(report.status)
    except Exception as error:
        report.error = error
    if report.error and report.job.config.by:  # the failure of a config's own report is the job's
        try:
            _fail_group(report, report.error)
        except Exception as second:
            report.error = report.error or second
    report.settled = True
    if not report.error:
        console.announce(report.folder)


def conclude(job: Job, console: Console) -> None:
    """Once every report is stored: tell their errors, mark gone groups, and make the overview."""
    alike: dict[str, list[Report]] = {}
    for report in job.reports:
        if report.error:
            alike.setdefault(details_of(report.error, job.config), []).append(report)
    for same in alike.values():
        assert same[0].error
        if len(same) == len(job.reports):  # the cause is in no one group
            raise same[0].error
        groups = listed(f"`{report.status.group}`" for report in same)
        console.error(same[0].error, job.path, job.config, f"{job.config.by} {groups}")
    gone = job.folder.groups_besides(r.folder.path.name for r in job.reports if job.config.by)
    lost = [each.status.group or "" for each in gone if each.path.name in job.folder.status.groups]
    alarms.note_events(job.folder.path, [alarms.group_lost(g, job.watches) for g in lost])
    if gone:
        job.folder.fail_groups(failure("gone", job.now, job.templates), gone)
    if job.config.by:
        from pipeline.runner.overview import refresh_overview

        refresh_overview(job, [each.status.group or "" for each in gone])
    if job.config.anonymous:
        _name_leftovers(job, gone, console)


def fail(job: Job, error: BaseException, console: Console) -> Failure | None:
    """Say on every page that this run did not refresh it. Return what its status cannot hold."""
    console.error(error, job.path, job.config)
    failed = _failure(job, error)
    try:
        if job.lock:
            job.folder = folder = ReportFolder.recovered(job.folder.path)
            settled = [report.folder.path.name for report in job.reports if report.settled]
            try:
                folder.fail(job.status_of(folder), failed, job.config.formats)
            finally:
                folder.fail_groups(failed, folder.groups_besides(settled))
    except Exception as second:
        if details_of(second, job.config) != details_of(error, job.config):
            console.error(second, job.path, job.config)
    stored = job.folder.status.failure
    return None if stored and (stored.at, stored.code) == (failed.at, failed.code) else failed


def mark_unrefreshed(home: Path, kind: str, config: Path | None = None) -> Failure | None:
    """For a report whose config is broken or gone. Return what its status cannot hold."""
    failed = None
    with suppress(OSError, PipelineError):  # another run has it, or it is not ours to change
        folder = ReportFolder(home)
        if folder.status.config and (not config or folder.belongs_to(config)):
            failed = failure(kind, clock.now(), folder.templates)
            with lock_of(home).acquire(blocking=False):
                folder = ReportFolder.recovered(home)
                folder.fail(folder.status, failed, ())
                folder.fail_groups(failed, folder.groups_besides(()))
            return None
    return failed


def orphans(out: Path) -> list[Path]:
    """Reports that pass for current, though their config is no longer where it was."""
    found = []
    for status in sorted(out.glob(f"*/{STATUS}")):
        with suppress(OSError, PipelineError):  # what this user cannot see may well be there
            folder = ReportFolder(status.parent)
            marked = folder.status.failure and folder.status.failure.code == "retired"
            try:
                (folder.path / folder.status.config).stat()
            except FileNotFoundError:
                found += [] if marked else [folder.path]
    return found


def _publish(report: Report, product: Product) -> None:
    job, status, news = report.job, report.status, product.news
    events = list(alarms.changed(job.config.accept, product.result, news)) if news else []
    events = events if job.watches else []
    if news and news.gap == "history" and status.content:
        differs = status.content.digest != product.content.digest
        events.append(alarms.history_lost(job.watches and differs))
    alarms.note_events(job.folder.path, [replace(each, group=status.group) for each in events])
    content = job.completed(product.content, status.facts)
    status = replace(status, content=content, failure=None, links=product.links)
    report.folder.publish(status, product.outputs, product.history)
    report.result = product.result


def _fail_group(report: Report, error: BaseException) -> None:
    """Too few rows in one group are said on its page, and do not fail the run."""
    job, status, too_few = report.job, report.status, isinstance(error, TooFewRowsError)
    report.result, report.error = None, None if too_few else error
    if too_few and status.content and not status.too_few_rows:
        alarms.note_events(job.folder.path, [alarms.group_lost(status.group or "", job.watches)])
    report.folder.fail(
        replace(status, too_few_rows=too_few), _failure(job, error), job.config.formats
    )


def _failure(job: Job, error: BaseException) -> Failure:
    if (kind := kind_of(error)) == "storage":
        with suppress(OSError):
            (job.out / RESERVE).unlink()
    return failure(kind, job.now, job.templates)


def _name_leftovers(job: Job, gone: list[ReportFolder], console: Console) -> None:
    """What earlier runs stored is never rewritten, so it is for the user to delete."""
    folders = {each.path: each for each in (job.folder, *gone, *(r.folder for r in job.reports))}
    paths = [path for folder in folders.values() for path in naming_rows(folder)]
    paths += [p for p, f in folders.items() if f.status.content and not f.status.content.anonymous]
    if paths:
        problem = "these were made without `anonymous`, and may name rows; delete them:"
        console.complain(job.path, "\n  ".join([problem, *map(str, paths)]), 0)
