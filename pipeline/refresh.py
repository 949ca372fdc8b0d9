"""Bring one report up to date: decide whether it needs work, and store what comes back."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.schema import Config
from pipeline.console import reason_for
from pipeline.errors import TooFewRowsError
from pipeline.publish.expect import Facts, breach, expects_something, measure
from pipeline.publish.fingerprint import digest
from pipeline.publish.folder import ReportFolder, Status

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pipeline.data.table import Table
    from pipeline.results import Result
    from pipeline.results.runs import Changes
    from pipeline.task import Product
    from pipeline.workers import Workers


@dataclass(frozen=True)
class Run:
    """What all the reports of one config share."""

    config: Config
    path: Path
    now: datetime
    setup: str
    inputs: str | None
    force: bool
    facts: Facts | None = None  # of the whole data, once it is read


@dataclass
class Report:
    folder: ReportFolder
    group: str | None = None
    settled: bool = False  # this run has done with it, for better or worse
    result: Result | None = None  # if it is current: just made, or read back
    news: Changes | None = None  # what this very run changed
    error: Exception | None = None
    shrank: bool = False  # this very run found too few rows for a group that had enough

    def reads_back(self) -> bool:
        """Load the stored result of a report that needs no work. If that fails, it does."""
        self.result = None if self.folder.status.too_few_rows else self.folder.result()
        return bool(self.result or self.folder.status.too_few_rows)

    def base_status(self, config: Config, path: Path) -> Status:
        from pipeline.report.render import report_title

        return replace(
            self.folder.status,
            title=report_title(config, self.group),
            group=self.group,
            config=self.folder.way_to(path) if self.group is None else "",
        )

    def refresh(
        self, run: Run, table: Table, workers: Workers, then: Callable[[Report], None]
    ) -> None:
        """Call `then` once the report is settled, whether now or when its task comes back."""
        from pipeline.publish.history import read_past
        from pipeline.task import Task

        def receive(made: Future[Product]) -> None:
            try:
                self._store(status, made.result())
            except Exception as error:
                self._fail(run, status, error)
            self.settled = True
            then(self)

        folder, status = self.folder, self.base_status(run.config, run.path)
        try:
            if self.group is None:
                status = replace(status, facts=run.facts, inputs=run.inputs, groups=())
            else:
                status = replace(status, facts=measure(table, run.config))
            if status.facts and (stale := breach(status.facts, run.config.expect, age_only=True)):
                raise stale
            as_read = (table.hash, table.rows_read, table.header, table.left_out, table.notes)
            status = replace(status, source=digest(run.setup, repr(as_read)))
            same = status.source == folder.status.source and not run.force
            if not (same and folder.is_whole() and self.reads_back()):
                past = read_past(folder.path)
                task = Task(run.config, folder.path.name, self.group, table, past, run.now)
                workers.submit(task, receive)
                return
            folder.update(status)
        except Exception as error:
            self._fail(run, status, error)
        self.settled = True
        then(self)

    def _store(self, status: Status, product: Product) -> None:
        status = replace(status, content=product.content, failure=None)
        self.folder.publish(status, product.outputs, product.history)
        self.result, self.news = product.result, product.news

    def _fail(self, run: Run, status: Status, error: Exception) -> None:
        """A group's page gets its notice here. That of a config's own report is the job's."""
        too_few = isinstance(error, TooFewRowsError) and self.group is not None
        self.result, self.error = None, None if too_few else error
        self.shrank = too_few and bool(status.content) and not status.too_few_rows
        if self.group is None:
            return
        try:
            status = replace(status, too_few_rows=too_few)
            self.folder.fail(status, reason_for(error, run.config), run.now, run.config.formats)
        except Exception as second:
            self.error = self.error or second


def unchanged_reports(run: Run, folder: ReportFolder) -> list[Report]:
    """The reports, if their statuses alone show them all to be current; otherwise none.

    In any doubt the data is read and judged again, and that is where errors are raised.
    """
    status, expect = folder.status, run.config.expect
    if run.force or not run.inputs or run.inputs != status.inputs:
        return []
    groups = [ReportFolder.recovered(folder.path / name) for name in status.groups]
    if groups and status.source != source_of_groups(groups):  # a run was killed among them
        return []
    for each in (folder, *groups):
        if not each.is_whole():
            return []
        if expects_something(expect):
            facts = each.status.facts
            if not facts or (expect.max_age and not facts.ends):
                return []
            if breach(facts, expect, age_only=each is not folder):
                return []
    reports = [Report(each, each.status.group) for each in groups or [folder]]
    if (run.config.fail_on or run.config.email) and not all(r.reads_back() for r in reports):
        return []
    folder.update(replace(status, config=folder.way_to(run.path)))
    return reports


def source_of_groups(groups: Iterable[ReportFolder]) -> str:
    """A digest of what an overview is made from."""
    statuses = (group.status for group in groups)
    return digest(*(repr((s.group, s.source, s.failure and s.failure.reason)) for s in statuses))
