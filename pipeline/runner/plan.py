"""Find out which of a config's reports are due. Nothing heavy is imported unless one may be."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.config.schema import Config
from pipeline.errors import DataError
from pipeline.publish.expect import Facts, are_enough, breach, loss, measure
from pipeline.publish.fingerprint import config_digest, digest, inputs_digest, setup_digest
from pipeline.publish.folder import ReportFolder
from pipeline.publish.history import last_entry, read_past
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
        if not (each.is_whole() and are_enough(facts, expect)):
            return False
        if facts and breach(facts, expect, age_only=each is not folder):
            return False
    job.reports = [Report(job, each, each.status) for each in groups or [folder]]
    return not (job.config.fail_on or job.config.email) or all(map(_reads_back, job.reports))


def plan(job: Job) -> Iterator[Report]:
    """Read the data, and give each report in turn: with a task, with an error, or current."""
    from pipeline.publish.names import folder_names

    job.facts, tables, job.ungrouped = read(job.config, None if job.force else job.folder)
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


def read(config: Config, last: ReportFolder | None) -> tuple[Facts, dict[str | None, Table], bytes]:
    """The facts of the whole data; a table for each value of `by`, or one under None; and the
    file of the rows that no group has.

    A loss of rows is measured against `last`.
    """
    from pipeline.data.groups import split
    from pipeline.data.load import load
    from pipeline.publish.privacy import without_secrets

    table = without_secrets(load(config), config)
    facts = measure(table, config)
    if broken := breach(facts, config.expect) or _loss(facts, config, last):
        raise broken
    if not config.by:
        return facts, {None: table}, b""
    return facts, dict(split(table, config).items()), _ungrouped(table, config)


def _ungrouped(table: Table, config: Config) -> bytes:
    from pipeline.analysis.summaries.left_out import left_out_frame
    from pipeline.data.groups import in_no_group
    from pipeline.publish.spreadsheet import Csv
    from pipeline.report.search_path import user_files
    from pipeline.report.wording import wording

    omissions = in_no_group(table, config)
    if config.anonymous or not len(rows := left_out_frame(omissions, table)):
        return b""
    reasons = wording(user_files(config))([each.reason for each in omissions])
    return b"".join(Csv(rows.assign(reason=rows["reason"].map(reasons.__getitem__))))


def group_facts(table: Table, config: Config, last: ReportFolder | None) -> Facts:
    from pipeline.analysis.analyse import check

    facts = measure(table, config)
    if stale := breach(facts, config.expect, age_only=True):
        raise stale
    if lost := _loss(facts, config, last):
        check(table, config)  # a group left with too few rows says so instead
        raise lost
    return facts


def source_of_groups(groups: Iterable[ReportFolder]) -> str:
    """A digest of what an overview is made from."""
    statuses = (group.status for group in groups)
    return digest(*(repr((s.group, s.source, s.failure and s.failure.code)) for s in statuses))


def _loss(facts: Facts, config: Config, last: ReportFolder | None) -> DataError | None:
    if not (last and (content := last.status.content)):
        return None
    if content.facts:
        same = content.config == config_digest(config)
        return loss(content.facts, facts, config.expect) if same else None
    # Release 0.1.0 stored only the rows used, and a digest of the config that cannot be compared.
    entry = last_entry(last.path)
    used = entry.conclusions.rows_used if entry and entry.conclusions else 0
    return loss(Facts(used, None, used, None, ""), facts, config.expect)


def _assign(report: Report, table: Table) -> None:
    from pipeline.runner.task import Task

    job, folder, group = report.job, report.folder, report.status.group
    as_read = (table.hash, table.rows_read, table.header, table.notes)
    source = digest(job.setup, repr(as_read), *(each.fingerprint for each in table.left_out))
    status = replace(report.status, source=source)
    baseline = None if job.force else folder
    if group is None:
        report.status = replace(status, facts=job.facts, inputs=job.inputs, groups=())
    else:
        report.status = replace(status, facts=group_facts(table, job.config, baseline))
    same = status.source == folder.status.source and not job.force
    if not (same and folder.is_whole() and _reads_back(report)):
        past = read_past(folder)
        report.task = Task(job.config, folder.path.name, group, table, past, job.now)


def _reads_back(report: Report) -> bool:
    """Load the stored result of a report that needs no work. If that fails, it does."""
    too_few = report.folder.status.too_few_rows
    report.result = None if too_few else report.folder.result()
    return bool(report.result or too_few)
