"""One report's folder: what it holds, whether that is current, and how it is replaced."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from pipeline.errors import ConfigError, PipelineError
from pipeline.publish.expect import Facts
from pipeline.publish.files import Contents, blocks_of, commit, recover
from pipeline.publish.records import read_record, record_bytes
from pipeline.results import GroupDifference, Level, Result
from pipeline.results.runs import Failure

STATUS = "status.json"
RESULTS = "results.json"
LEFT_OUT = "left_out.csv"
PAGES = {"html": ".html", "markdown": ".md"}
DOCUMENTS = (".pdf", ".docx")  # which, unlike a page, can take no notice once they are made


@dataclass(frozen=True)
class Content:
    """What the last good run made."""

    made_at: datetime
    digest: str  # as in its history entry
    headline: str
    summary: str  # for mail
    effects: Level
    predictions: Level
    config: str = ""  # a digest
    facts: Facts | None = None  # of the data, against which `max_loss` is measured
    anonymous: bool = False


@dataclass(frozen=True)
class Status:
    title: str
    group: str | None = None  # the value of `by`
    config: str = ""  # the way to it from this folder; a group has none
    content: Content | None = None
    failure: Failure | None = None
    too_few_rows: bool = False  # the failure will stand until the data changes
    files: dict[str, int] = field(default_factory=dict)  # all that we wrote but history; by size
    groups: tuple[str, ...] = ()  # their folders
    inputs: str | None = None  # a digest of the setup and the data files
    source: str = ""  # a digest of the setup and the rows as read
    facts: Facts | None = None
    links: tuple[str, ...] = ()  # the earlier versions that its pages lead to
    templates: str | None = None  # the way to the user's, for the index and for notices
    schema: int = 1


@dataclass(frozen=True)
class GroupSummary:
    value: str
    folder: str
    problem: str | None
    verdict: dict[str, Level] | None


@dataclass(frozen=True)
class Overview:
    """The `results.json` of a `by` report. Each group's folder has its own, in full."""

    by: str
    groups: tuple[GroupSummary, ...]
    differences: tuple[GroupDifference, ...]
    schema: int = 1


class ReportFolder:
    """Whoever changes one holds its lock or, for a group, the lock of the folder above."""

    def __init__(self, path: Path, status: Status | None = None) -> None:
        self.path = path
        self.status = status or self._read_status()
        self.rewritten = False  # by this run

    @classmethod
    def recovered(cls, path: Path) -> "ReportFolder":
        """Open a folder in order to change it, first finishing what a killed run left."""
        recover(path)
        return cls(path)

    @property
    def page(self) -> str | None:
        pages = self._named(*PAGES.values(), *DOCUMENTS)
        return next((page for page in pages if page in self.status.files), None)

    @property
    def documents(self) -> list[str]:
        return [name for name in self._named(*DOCUMENTS) if name in self.status.files]

    @property
    def templates(self) -> Path | None:
        return self.path / self.status.templates if self.status.templates else None

    @property
    def location(self) -> Path:
        """What a reader should open."""
        return self.path / (self.page or (RESULTS if RESULTS in self.status.files else STATUS))

    def result(self) -> Result | None:
        return read_record(self.path / RESULTS, Result)

    def is_whole(self) -> bool:
        """Whether the last run ended as another would, and all that it wrote is still here."""
        failure = self.status.failure
        if failure and failure.code != "groups" and not self.status.too_few_rows:
            return False
        if not all((self.path / link).exists() for link in self.status.links):
            return False
        if self.status.content and not any(self.path.glob("history/*/entry.json")):
            return False  # the next change would have nothing to be compared with
        try:
            sizes = {name: (self.path / name).stat().st_size for name in self.status.files}
        except OSError:
            return False
        return sizes == self.status.files

    def claim(self, config: Path) -> None:
        """Refuse a config if this is the report of another one, which still exists."""
        owner = self.path / self.status.config
        if self.status.config and owner.is_file() and not self.belongs_to(config):
            raise ConfigError(
                f"{self.path} holds the report of {os.path.normpath(owner)}, which has the same "
                "name; rename one config, or give it another `--out`"
            )

    def belongs_to(self, config: Path) -> bool:
        owner = self.path / self.status.config
        same_file = owner.is_file() and config.exists() and owner.samefile(config)
        return same_file or self.status.config == self.way_to(config)

    def way_to(self, config: Path) -> str:
        """Relative, so that a project can be moved or copied together with its reports."""
        return os.path.relpath(config, self.path.resolve())

    def publish(
        self, status: Status, outputs: Mapping[str, Contents], history: Mapping[str, Contents]
    ) -> None:
        """Replace the report, and remove what only the last one had."""
        sizes = dict.fromkeys(outputs, 0)

        def measured(name: str) -> Iterator[bytes]:
            for block in blocks_of(outputs[name]):
                sizes[name] += len(block)
                yield block

        files = {**{name: measured(name) for name in outputs}, **history}
        status = replace(status, files=sizes, too_few_rows=False)
        self._commit(status, files, self.status.files.keys() - sizes.keys())
        self.rewritten = True

    def update(self, status: Status) -> None:
        if status != self.status:
            self._commit(status, {})

    def fail(self, status: Status, failure: Failure, formats: Collection[str]) -> None:
        """Put a notice on the stored pages or, where there are none, make a page of it."""
        from pipeline.report.notice import with_failure

        made_at = status.content.made_at if status.content else None
        failure = replace(failure, content_made_at=made_at)
        for name in self.documents:  # first, since this needs no room on the disk
            (self.path / name).unlink(missing_ok=True)
        kept = {name: size for name, size in status.files.items() if name not in self.documents}
        status, pages = replace(status, failure=failure, files=kept), {}
        templates = self.path / status.templates if status.templates else None
        for kind, suffix in PAGES.items():
            path = self.path / (self.path.name + suffix)
            stored = path.read_bytes() if path.name in kept and path.exists() else None
            if stored or (kind in formats and not path.exists()):
                pages[path.name] = with_failure(stored, suffix, status.title, failure, templates)
        sizes = kept | {name: len(page) for name, page in pages.items()}
        try:
            self._commit(replace(status, files=sizes), pages)
        except OSError:
            with suppress(OSError):  # there may still be room for the status
                self._commit(status, {})
            raise
        self.rewritten = True

    def fail_groups(self, failure: Failure, groups: Iterable["ReportFolder"]) -> None:
        """Put a notice on each one's page, unless it already says that the group is gone."""
        with ExitStack() as every:  # one that cannot be written must not spare the rest
            for group in groups:
                status = group.status
                if not (status.failure and status.failure.code == "gone"):
                    every.callback(group.fail, replace(status, too_few_rows=False), failure, ())

    def groups_besides(self, names: Iterable[str]) -> list["ReportFolder"]:
        found = {status.parent.name for status in self.path.glob(f"*/{STATUS}")}.difference(names)
        folders = (ReportFolder.recovered(self.path / name) for name in sorted(found))
        return [folder for folder in folders if folder.status.group is not None]

    def _named(self, *suffixes: str) -> list[str]:
        return [self.path.name + suffix for suffix in suffixes]

    def _commit(
        self, status: Status, files: Mapping[str, Contents], remove: Collection[str] = ()
    ) -> None:
        for name in files:
            if name not in self.status.files and "/" not in name and (self.path / name).exists():
                raise foreign_file(self.path / name)
        if not (self.status.files or self.status.title) and (self.path / STATUS).exists():
            raise foreign_file(self.path / STATUS)
        last = map(record_bytes, [status])  # lazily, once the other files' sizes are known
        commit(self.path, {**files, STATUS: last}, remove)
        self.status = status

    def _read_status(self) -> Status:
        if status := read_record(self.path / STATUS, Status):
            return status
        if not (self.result() or read_record(self.path / RESULTS, Overview)):
            return Status(title="")
        # The report is ours, but its status is lost. No size matches, so all will be made again.
        pages = self._named(*PAGES.values(), *DOCUMENTS)
        names = [*pages, RESULTS, "rows.csv", "predictions.csv", LEFT_OUT]
        return Status(title="", files={name: -1 for name in names if (self.path / name).exists()})


def foreign_file(path: Path) -> PipelineError:
    return PipelineError(
        f"{path} was not written by the pipeline, so it is left as it is; "
        "move it, or choose another `--out`"
    )
