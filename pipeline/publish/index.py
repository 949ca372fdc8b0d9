"""`index.html`: every report in the output folder, whichever run made it."""

from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from filelock import Timeout

from pipeline.errors import PipelineError
from pipeline.publish.files import commit, lock_of, recover
from pipeline.publish.fingerprint import code_digest, digest
from pipeline.publish.folder import STATUS, ReportFolder, foreign_file
from pipeline.publish.records import record_bytes
from pipeline.results.runs import Failure, IndexEntry

# Ends the page. It marks the page as ours, and its digest says what the page was made from.
STAMP = b"<!-- regression-pipeline index "
LOCK_SECONDS = 120


def update_index(out: Path, now: datetime) -> None:
    """Statuses are read under the lock, so the run that ends last lists them all."""
    try:
        with lock_of(out).acquire(timeout=LOCK_SECONDS):
            recover(out)
            _write(out / "index.html", now)
    except Timeout:
        raise PipelineError("another run is stuck on the index; stop that run") from None


def _write(path: Path, now: datetime) -> None:
    folders = sorted(status.parent for status in path.parent.glob(f"*/{STATUS}"))
    entries = [entry for folder in folders if (entry := _entry(folder, now))]
    stored = path.read_bytes() if path.exists() else b""
    if not (entries or STAMP in stored):
        return
    if stored and STAMP not in stored:
        raise foreign_file(path)
    # The date is in the digest because the page gives each report's age.
    made_from = digest(code_digest(), record_bytes(entries), f"{now:%F}")
    stamp = STAMP + f"{made_from} -->\n".encode()
    if not stored.endswith(stamp):
        from pipeline.report.render import index_page

        commit(path.parent, {path.name: index_page(entries, now) + stamp})


def _entry(path: Path, now: datetime) -> IndexEntry | None:
    try:
        folder = ReportFolder(path)
    except (OSError, PipelineError):
        # Another user's report, or a later release's, must not keep the rest from being listed.
        failure = Failure(now, "", None, "unreadable")
        return IndexEntry(path.name, path.name, None, "", None, None, None, failure)
    status, content = folder.status, folder.status.content
    if not status.config:
        return None
    return IndexEntry(
        name=path.name,
        title=status.title,
        link=quote(f"{path.name}/{folder.page}") if folder.page else None,
        headline=content.headline if content else "",
        effects=content.effects if content else None,
        predictions=content.predictions if content else None,
        made_at=content.made_at if content else None,
        failure=status.failure,
    )
