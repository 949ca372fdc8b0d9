"""`index.html`: every report in the output folder, whichever run made it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from filelock import Timeout

from pipeline.errors import PipelineError
from pipeline.publish.alarms import AlarmLog
from pipeline.publish.files import commit, keep_reserve, lock_of, recover
from pipeline.publish.fingerprint import code_digest, digest, files_digest
from pipeline.publish.folder import STATUS, ReportFolder, foreign_file
from pipeline.publish.records import read_record, record_bytes
from pipeline.report.search_path import house_style
from pipeline.results.runs import Failure, IndexEntry

# Ends the page. It marks the page as ours, and its digest says what the page was made from.
STAMP = b"<!-- regression-pipeline index "
UNRECORDED = ".pipeline-failures.json"
LOCK_SECONDS = 120


@dataclass(frozen=True)
class Unrecorded:
    """Failures that could not be written into their reports' own folders, by folder."""

    failures: dict[str, Failure] = field(default_factory=dict)
    schema: int = 1


def update_index(out: Path, now: datetime, unrecorded: Mapping[str, Failure | None]) -> None:
    """`unrecorded` has each report that this run saw to: None if its status tells the truth.

    Statuses are read under the lock, so the run that ends last lists them all.
    """
    try:
        with lock_of(out).acquire(timeout=LOCK_SECONDS):
            recover(out)
            _write(out, now, unrecorded)
    except Timeout:
        raise PipelineError("another run is stuck on the index; stop that run") from None


def _write(out: Path, now: datetime, unrecorded: Mapping[str, Failure | None]) -> None:
    known = (read_record(out / UNRECORDED, Unrecorded) or Unrecorded()).failures
    failures = {n: f for n, f in {**known, **unrecorded}.items() if f and (out / n).is_dir()}
    names = {status.parent.name for status in out.glob(f"*/{STATUS}")} | failures.keys()
    found = [each for name in sorted(names) if (each := _entry(out / name, now, failures))]
    entries, path = [entry for entry, _ in found], out / "index.html"
    stored = path.read_bytes() if path.exists() else b""
    if not (entries or STAMP in stored):
        return
    if stored and STAMP not in stored:
        raise foreign_file(path)
    styles = {}
    for folder in {folder for _, folder in found if folder}:
        with suppress(OSError):
            styles[files_digest(house_style(folder))] = folder
    # The date is in the digest because the page gives each report's age.
    made_from = digest(code_digest(), record_bytes(entries), f"{now:%F}", *sorted(styles))
    stamp = STAMP + f"{made_from} -->\n".encode()
    files = {} if failures == known else {UNRECORDED: record_bytes(Unrecorded(failures))}
    if files or not stored.endswith(stamp):
        from pipeline.report.index import index_page

        # One client's logo must not stand above another's reports.
        templates = styles.popitem()[1] if len(styles) == 1 else None
        commit(out, files | {path.name: index_page(entries, now, templates) + stamp})
    if not any(entry.failure and entry.failure.code == "storage" for entry in entries):
        keep_reserve(out)


def _entry(
    path: Path, now: datetime, failures: Mapping[str, Failure]
) -> tuple[IndexEntry, Path | None] | None:
    """With its folder of templates."""
    failure = failures.get(path.name)
    try:
        folder, log = ReportFolder(path), AlarmLog.of(path)
    except (OSError, PipelineError):
        # Another user's report, or a later release's, must not keep the rest from being listed.
        failure = failure or Failure(now, "", None, "unreadable")
        return IndexEntry(path.name, path.name, None, "", None, None, None, failure), None
    status, content = folder.status, folder.status.content
    if not (status.config or failure):
        return None
    made_at = content.made_at if content else None
    return IndexEntry(
        name=path.name,
        title=status.title or path.name,
        link=quote(f"{path.name}/{folder.page}") if folder.page else None,
        headline=content.headline if content else "",
        effects=content.effects if content else None,
        predictions=content.predictions if content else None,
        made_at=made_at,
        failure=replace(failure, content_made_at=made_at) if failure else status.failure,
        alarms=(*log.holding, *log.told),
        groups=len(status.groups),
    ), folder.templates
