"""Store what was made, say what failed, and send the mail. Only the main process writes."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.errors import TooFewRowsError
from pipeline.formatting import listed
from pipeline.publish.alarms import alarms
from pipeline.publish.folder import ReportFolder
from pipeline.results.messages import Message, say
from pipeline.runner.console import ALARM, Console, failure_of, reason_for
from pipeline.runner.job import Job, Report

if TYPE_CHECKING:
    from pipeline.runner.task import Product


def store(report: Report, product: Product | None, console: Console) -> None:
    job, folder, status = report.job, report.folder, report.status
    try:
        if product:
            status = replace(status, content=product.content, failure=None)
            folder.publish(status, product.outputs, product.history)
            report.result, report.news = product.result, product.news
        elif not report.error:
            folder.update(status)
    except Exception as error:
        report.error = error
    if report.error and job.config.by:  # the failure of a config's own report is the job's
        too_few = isinstance(report.error, TooFewRowsError)
        failure = failure_of(report.error, job.config, job.now)
        report.result, report.error = None, None if too_few else report.error
        report.shrank = too_few and bool(status.content) and not status.too_few_rows
        try:
            folder.fail(replace(status, too_few_rows=too_few), failure, job.config.formats)
        except Exception as second:
            report.error = report.error or second
    report.settled = True
    if not report.error:
        console.announce(folder)


def conclude(job: Job, console: Console) -> list[str]:
    """Once every report is stored, make the overview. Return the groups that are newly gone."""
    from pipeline.runner.overview import mark_gone_groups, refresh_overview

    alike: dict[str, list[Report]] = {}
    for report in job.reports:
        if report.error:
            alike.setdefault(reason_for(report.error, job.config), []).append(report)
    for same in alike.values():
        assert same[0].error
        if len(same) == len(job.reports):  # the cause is in no one group
            raise same[0].error
        groups = listed(f"`{report.status.group}`" for report in same)
        console.error(same[0].error, job.path, job.config, f"{job.config.by} {groups}")
    lost = mark_gone_groups(job)
    if job.config.by:
        refresh_overview(job)
    return lost


def fail(job: Job, error: BaseException, console: Console) -> None:
    """Say on every page that this run did not refresh it."""
    console.error(error, job.path, job.config)
    failure = failure_of(error, job.config, job.now)
    try:
        job.folder = folder = ReportFolder.recovered(job.folder.path)
        settled = [report.folder.path.name for report in job.reports if report.settled]
        folder.fail(job.status_of(folder), failure, job.config.formats)
        folder.fail_groups(failure, folder.groups_besides(settled))
    except Exception as second:
        if reason_for(second, job.config) != reason_for(error, job.config):
            console.error(second, job.path, job.config)


def deliver(job: Job, lost: list[str], error: BaseException | None, console: Console) -> None:
    config, folder = job.config, job.folder
    sounded = [] if error else list(_alarms(job, config.fail_on, lost))
    if config.by and not error:
        console.announce(folder)
    if sounded or config.email:
        from pipeline.report.wording import wording
    for alarm in sounded:
        console.complain(f"{job.path}: {wording().text(alarm)}", ALARM)
    if config.email and not isinstance(error, KeyboardInterrupt):
        from pipeline.publish.mail import Occasion, mail_if_due

        # From the error itself, since a full disk may have kept it out of the status.
        failure = failure_of(error, config, job.now) if error else folder.status.failure
        unsound = any(_alarms(job, ("unsound",), lost))
        renewed = folder.rewritten and not error
        mail_if_due(config.email, folder, Occasion(failure, sounded, unsound, renewed))


def _alarms(job: Job, conditions: Collection[str], lost: list[str]) -> Iterator[Message]:
    groups = [*lost, *(report.status.group for report in job.reports if report.shrank)]
    if groups and "changed" in conditions:
        yield say("alarm.groups_lost", groups=[f"`{group}`" for group in groups])
    for report in job.reports:
        group, result = report.status.group, report.result
        for alarm in alarms(conditions, job.config.accept, result, report.news) if result else ():
            yield alarm if group is None else say("alarm.in_group", group=group, alarm=alarm)
