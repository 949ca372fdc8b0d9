"""Find out which of a config's reports are due. Nothing heavy is imported unless one may be."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.config.schema import Config
from pipeline.publish.expect import Facts, breach, expects_something, measure
from pipeline.publish.fingerprint import digest, inputs_digest, setup_digest
from pipeline.publish.folder import ReportFolder
from pipeline.runner.job import Job, Report

if TYPE_CHECKING:
    from pipeline.data.table import Table


def is_unchanged(job: Job) -> bool:
    """Whether the statuses alone show every report to be current.

    In any doubt the data is read and judged again, and that is where errors are raised.
    """
    folder, status, expect = job.folder, job.folder.status, job.config.expect
    job.setup = setup_digest(job.config)
    job.inputs = inputs_digest(job.config, job.setup)
    if job.force or not job.inputs or job.inputs != status.inputs:
        return False
    groups = [ReportFolder.recovered(folder.path / name) for name in status.groups]
    if groups and status.source != source_of_groups(groups):  # a run was killed among them
        return False
    for each in (folder, *groups):
        facts = each.status.facts
        if not each.is_whole():
            return False
        if expects_something(expect) and (not facts or (expect.max_age and not facts.ends)):
            return False
        if facts and breach(facts, expect, age_only=each is not folder):
            return False
    job.reports = [Report(job, each, each.status) for each in groups or [folder]]
    return not (job.config.fail_on or job.config.email) or all(map(_reads_back, job.reports))


def plan(job: Job) -> Iterator[Report]:
    """Read the data, and give each report in turn: with a task, with an error, or current."""
    from pipeline.publish.names import folder_names

    job.facts, tables = read(job.config)
    names = folder_names(value for value in tables if value is not None)
    groups = {value: ReportFolder.recovered(job.folder.path / names[value]) for value in names}
    job.reports = [Report(job, each, job.status_of(each, value)) for value, each in groups.items()]
    job.reports = job.reports or [Report(job, job.folder, job.status_of(job.folder))]
    for report in job.reports:
        try:
            _assign(report, tables.pop(report.status.group))
        except Exception as error:
            report.error = error
        yield report


def read(config: Config) -> tuple[Facts | None, dict[str | None, Table]]:
    """The facts of the whole data, and a table for each value of `by`, or one under None."""
    from pipeline.data.groups import split
    from pipeline.data.load import load

    table = load(config)
    facts = measure(table, config)
    if facts and (broken := breach(facts, config.expect)):
        raise broken
    return facts, dict(split(table, config).items()) if config.by else {None: table}


def group_facts(table: Table, config: Config) -> Facts | None:
    facts = measure(table, config)
    if facts and (stale := breach(facts, config.expect, age_only=True)):
        raise stale
    return facts


def source_of_groups(groups: Iterable[ReportFolder]) -> str:
    """A digest of what an overview is made from."""
    statuses = (group.status for group in groups)
    return digest(*(repr((s.group, s.source, s.failure and s.failure.code)) for s in statuses))


def _assign(report: Report, table: Table) -> None:
    from pipeline.publish.history import read_past
    from pipeline.runner.task import Task

    job, folder, group = report.job, report.folder, report.status.group
    as_read = (table.hash, table.rows_read, table.header, table.left_out, table.notes)
    status = replace(report.status, source=digest(job.setup, repr(as_read)))
    if group is None:
        report.status = replace(status, facts=job.facts, inputs=job.inputs, groups=())
    else:
        report.status = replace(status, facts=group_facts(table, job.config))
    same = status.source == folder.status.source and not job.force
    if not (same and folder.is_whole() and _reads_back(report)):
        past = read_past(folder.path)
        report.task = Task(job.config, folder.path.name, group, table, past, job.now)


def _reads_back(report: Report) -> bool:
    """Load the stored result of a report that needs no work. If that fails, it does."""
    too_few = report.folder.status.too_few_rows
    report.result = None if too_few else report.folder.result()
    return bool(report.result or too_few)
