"""One config, from taking its lock to sending its mail. Only this process writes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import Timeout

from pipeline import clock, process
from pipeline.config.schema import Config
from pipeline.console import ALARM, LOCKED, Console, reason_for
from pipeline.formatting import listed
from pipeline.publish.alarms import alarms
from pipeline.publish.files import lock_of
from pipeline.publish.fingerprint import inputs_digest, setup_digest
from pipeline.publish.folder import GONE, ReportFolder
from pipeline.refresh import Report, Run, unchanged_reports

if TYPE_CHECKING:
    from pipeline.workers import Workers


class Job:
    def __init__(self, config: Config, path: Path, out: Path, console: Console) -> None:
        self.config = config
        self.path = path
        self.console = console
        self.home = out / config.name
        self.now = clock.now()
        self.reports: list[Report] = []  # the config's own, or one for each group
        self.lost: list[str] = []  # groups that had a report until this run
        self.waiting = 0
        self.holds_lock = False

    def start(self, workers: Workers, force: bool) -> None:
        """Hand out the tasks. The job ends when the last comes back, which may be later."""
        if not self._lock():
            self.console.advance()
            return
        try:
            setup = setup_digest(self.config)
            inputs = inputs_digest(self.config, setup)
            self.run = Run(self.config, self.path, self.now, setup, inputs, force)
            self.reports = unchanged_reports(self.run, self.folder)
            if self.reports:
                for report in self.reports:
                    self._announce(report.folder)
                self._end()
                return
            workers.prepare(self.config)
            self._refresh(workers)
        except Exception as error:
            self.fail(error)

    def fail(self, error: BaseException) -> None:
        """Say on every page that this run did not refresh it."""
        self.console.error(error, self.path, self.config)
        try:
            self.folder = ReportFolder.recovered(self.home)
            status = Report(self.folder).base_status(self.config, self.path)
            reason = reason_for(error, self.config)
            settled = [report.folder.path.name for report in self.reports if report.settled]
            self.folder.fail(status, reason, self.now, self.config.formats)
            self.folder.fail_groups(reason, self.now, self.folder.groups_besides(settled))
        except Exception as second:
            if reason_for(second, self.config) != reason_for(error, self.config):
                self.console.error(second, self.path, self.config)
        self._end(failure=error)

    def _lock(self) -> bool:
        try:
            self.lock = lock_of(self.home)
            self.lock.acquire(blocking=False)
            try:
                self.folder = ReportFolder.recovered(self.home)
                self.folder.claim(self.path)
                self.holds_lock = True
            finally:
                if not self.holds_lock:
                    self.lock.release()
        except Timeout:
            self.console.complain(f"{self.path}: another run holds the lock on {self.home}", LOCKED)
        except Exception as error:
            self.console.error(error, self.path, self.config)
        return self.holds_lock

    def _refresh(self, workers: Workers) -> None:
        with process.importing():
            import pipeline.task  # noqa: F401
            from pipeline.publish.names import folder_names
            from pipeline.reading import read

        facts, tables = read(self.config)
        self.run = replace(self.run, facts=facts)
        names = folder_names(value for value in tables if value is not None)
        gone = self.folder.groups_besides(names.values())
        self.lost = [g.status.group or "" for g in gone if g.path.name in self.folder.status.groups]
        self.folder.fail_groups(GONE, self.now, gone)
        self.reports = [
            Report(ReportFolder.recovered(self.home / name), value) for value, name in names.items()
        ] or [Report(self.folder)]
        self.console.expect_reports(len(names))
        self.waiting = len(tables)
        for report, table in zip(self.reports, tables.values(), strict=True):
            report.refresh(self.run, table, workers, self._on_settled)

    def _on_settled(self, report: Report) -> None:
        if not report.error:
            self._announce(report.folder)
        if self.config.by:
            self.console.advance()
        self.waiting -= 1
        if self.waiting:
            return
        try:
            if self.config.by:
                self._conclude_groups()
            elif report.error:
                raise report.error
        except Exception as error:
            self.fail(error)
        else:
            self._end()

    def _conclude_groups(self) -> None:
        from pipeline.overview import refresh_overview

        alike: dict[str, list[Report]] = {}
        for report in self.reports:
            if report.error:
                alike.setdefault(reason_for(report.error, self.config), []).append(report)
        for first, *others in alike.values():
            assert first.error
            if len(others) + 1 == len(self.reports):  # the cause is in no one group
                raise first.error
            groups = listed(f"`{report.group}`" for report in (first, *others))
            self.console.error(first.error, self.path, self.config, f"{self.config.by} {groups}")
        refresh_overview(self.run, self.folder, self.reports)

    def _announce(self, folder: ReportFolder) -> None:
        age = "" if folder.rewritten else ", unchanged"
        self.console.say(f"{folder.status.verdict}{age}: {folder.location}")

    def _end(self, failure: BaseException | None = None) -> None:
        try:
            sounded = [] if failure else list(self._alarms(self.config.fail_on))
            if self.config.by and not failure:
                self._announce(self.folder)
            for alarm in sounded:
                self.console.complain(f"{self.path}: {alarm}", ALARM)
            if self.config.email and not isinstance(failure, KeyboardInterrupt):
                self._mail(sounded, failure)
        except Exception as error:
            self.console.error(error, self.path, self.config)
        finally:
            self.reports = []
            self.holds_lock = False
            self.lock.release()
            self.console.advance()

    def _alarms(self, conditions: tuple[str, ...]) -> Iterator[str]:
        lost = [*self.lost, *(report.group for report in self.reports if report.shrank)]
        if lost and "changed" in conditions:
            yield f"too few rows or none are left for {listed(f'`{group}`' for group in lost)}"
        for report in self.reports:
            if report.result:
                group = "" if report.group is None else f"in group `{report.group}`, "
                for alarm in alarms(conditions, self.config.accept, report.result, report.news):
                    yield group + alarm

    def _mail(self, sounded: list[str], failure: BaseException | None) -> None:
        from pipeline.publish.mail import Occasion, mail_if_due
        from pipeline.results.runs import Failure

        assert self.config.email
        # From the error itself, since a full disk may have kept it out of the status.
        failed = failure and Failure(self.now, reason_for(failure, self.config), None)
        occasion = Occasion(
            failure=failed or self.folder.status.failure,
            alarms=sounded,
            unsound=any(self._alarms(("unsound",))),
            renewed=self.folder.rewritten and not failure,
        )
        mail_if_due(self.config.email, self.folder, occasion)
