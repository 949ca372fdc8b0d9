"""What the three steps of a run hand to each other."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.schema import Config
from pipeline.publish import clock
from pipeline.publish.expect import Facts
from pipeline.publish.fingerprint import config_digest
from pipeline.publish.folder import Content, ReportFolder, Status
from pipeline.report.search_path import templates_of

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from pipeline.results import Result
    from pipeline.runner.task import Task


@dataclass(eq=False)
class Job:
    """One config, from taking its lock to sending its mail."""

    config: Config
    path: Path
    out: Path
    force: bool
    now: datetime = field(default_factory=lambda: clock.now())
    lock: BaseFileLock | None = None
    setup: str = ""  # a digest of everything but the data
    inputs: str | None = None  # of the data files too
    facts: Facts | None = None  # of the whole data
    ungrouped: bytes = b""  # the overview's left_out.csv
    reports: list[Report] = field(default_factory=list)  # its own, or one for each group

    def __post_init__(self) -> None:
        self.folder = ReportFolder(self.out / self.config.name, Status(""))  # until it is read

    @property
    def watches(self) -> bool:
        """Whether a change sets the exit code."""
        return "changed" in self.config.fail_on

    @property
    def templates(self) -> Path | None:
        return templates_of(self.config)

    def status_of(self, folder: ReportFolder, group: str | None = None) -> Status:
        """The folder's status, with what the config alone decides."""
        from pipeline.report.render import report_title

        return replace(
            folder.status,
            title=report_title(self.config, group),
            group=group,
            config=folder.way_to(self.path) if group is None else "",
            templates=folder.way_to(self.templates) if self.templates else None,
        )

    def completed(self, content: Content, facts: Facts | None) -> Content:
        """With what later runs measure a loss of rows against."""
        keys = config_digest(self.config)
        return replace(content, config=keys, facts=facts, anonymous=self.config.anonymous)


@dataclass(eq=False)
class Report:
    job: Job
    folder: ReportFolder
    status: Status  # as it will be stored
    task: Task | None = None  # the work to be done, if any
    error: BaseException | None = None
    settled: bool = False  # this run has done with it, for better or worse
    result: Result | None = None  # if it is current: just made, or read back
