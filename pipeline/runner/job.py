"""What the three steps of a run hand to each other."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.schema import Config
from pipeline.publish.expect import Facts
from pipeline.publish.folder import ReportFolder, Status

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from pipeline.results import Result
    from pipeline.results.runs import Changes
    from pipeline.runner.task import Task


@dataclass(eq=False)
class Job:
    """One config, from taking its lock to sending its mail."""

    config: Config
    path: Path
    folder: ReportFolder
    lock: BaseFileLock
    now: datetime
    force: bool
    setup: str = ""  # a digest of everything but the data
    inputs: str | None = None  # of the data files too
    facts: Facts | None = None  # of the whole data
    reports: list[Report] = field(default_factory=list)  # its own, or one for each group

    def status_of(self, folder: ReportFolder, group: str | None = None) -> Status:
        """The folder's status, with what the config alone decides."""
        from pipeline.report.render import report_title

        config = folder.way_to(self.path) if group is None else ""
        title = report_title(self.config, group)
        return replace(folder.status, title=title, group=group, config=config)


@dataclass(eq=False)
class Report:
    job: Job
    folder: ReportFolder
    status: Status  # as it will be stored
    task: Task | None = None  # the work to be done, if any
    error: BaseException | None = None
    settled: bool = False  # this run has done with it, for better or worse
    result: Result | None = None  # if it is current: just made, or read back
    news: Changes | None = None  # what this very run changed
    shrank: bool = False  # this very run found too few rows for a group that had enough
