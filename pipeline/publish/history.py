"""A report's history: a folder for each run that changed anything. Entries are never rewritten."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pipeline.publish.folder import ReportFolder
from pipeline.publish.records import read_record
from pipeline.results import Interval
from pipeline.results.runs import Changes, OverviewChanges

# Raise this with any change to how effects or verdicts are worked out. Conclusions are compared
# only between entries of one method.
METHOD = 2
RUNS_SHOWN = 36  # in an effect's path; older entries are kept, and never opened
ENTRY_NAME = re.compile(r"(\d+)-\d{4}-\d\d-\d\d")
LEDGER = "history/latest-rows.npy"
FORECASTS = "history/predictions.parquet"
OPEN_PREDICTIONS = "history/open-predictions.json"  # as release 0.1.0 wrote it


@dataclass(frozen=True)
class StoredEffect:
    interval: Interval  # per unit
    reference: str | None  # a level's effect compares only against the same reference
    shown: Interval | None = None  # as the page gave it, if it did
    scale: tuple[float | None, bool] | None = None  # of `shown`: its step, and if it is in per cent


@dataclass(frozen=True)
class Conclusions:
    """What later runs compare themselves with."""

    response: str
    columns: tuple[str, ...]
    rows_used: int
    effects: dict[str, StoredEffect]
    statuses: dict[str, str]  # of each assumption, and of "effects" and "predictions"
    model: tuple[str, ...]  # what identifies the recommendation, whatever its labels
    description: str


@dataclass(frozen=True)
class Entry:
    made_at: datetime
    content: str  # a digest of the method, the config, the rows and the results
    config: str  # a digest
    conclusions: Conclusions | None = None  # an overview has none
    changes: Changes | None = None  # without `paths`, which the entries themselves hold
    groups: dict[str, str] = field(default_factory=dict)  # of an overview: each one's `content`
    overview_changes: OverviewChanges | None = None
    method: int = 1
    anonymous: bool = False
    schema: int = 1


@dataclass(frozen=True)
class OpenPrediction:
    made_at: datetime
    predicted: Interval


@dataclass(frozen=True)
class OpenPredictions:
    response: str = ""
    rows: dict[str, OpenPrediction] = field(default_factory=dict)  # by id
    schema: int = 1


@dataclass(frozen=True)
class Past:
    """As much of a history as a new run needs."""

    last_number: int
    entries: tuple[Entry, ...]  # oldest first
    pages: tuple[str | None, ...]  # of each entry, from the report's folder
    ledger: bytes
    forecasts: bytes
    open_predictions: OpenPredictions
    lost_since: datetime | None  # when the last good run was, if no entry of it is left

    def ends_with(self, content: str) -> bool:
        return bool(self.entries) and self.entries[-1].content == content

    def next_folder(self, made_at: datetime) -> str:
        return f"history/{self.last_number + 1:05}-{made_at:%Y-%m-%d}"


def read_past(folder: ReportFolder) -> Past:
    def stored(name: str) -> bytes:
        return (folder.path / name).read_bytes() if (folder.path / name).exists() else b""

    numbered, content = _numbered(folder.path), folder.status.content
    entries = {path: entry for _, path in numbered[-RUNS_SHOWN:] if (entry := _entry(path))}
    return Past(
        last_number=numbered[-1][0] if numbered else 0,
        entries=tuple(entries.values()),
        pages=tuple(map(_page, entries)),
        ledger=stored(LEDGER),
        forecasts=stored(FORECASTS),
        open_predictions=read_record(folder.path / OPEN_PREDICTIONS, OpenPredictions)
        or OpenPredictions(),
        lost_since=content.made_at if content and not entries else None,
    )


def last_entry(folder: Path) -> Entry | None:
    return next(filter(None, (_entry(path) for _, path in reversed(_numbered(folder)))), None)


def naming_rows(folder: ReportFolder) -> Iterator[Path]:
    """What was stored here without `anonymous`."""
    for _, path in _numbered(folder.path):
        if not ((entry := _entry(path)) and entry.anonymous):
            yield path
    stores = (folder.path / name for name in (LEDGER, FORECASTS, OPEN_PREDICTIONS))
    yield from (path for path in stores if path.exists())


def _numbered(folder: Path) -> list[tuple[int, Path]]:
    named = ((ENTRY_NAME.fullmatch(path.name), path) for path in folder.glob("history/*"))
    return sorted((int(match[1]), path) for match, path in named if match)


def _entry(path: Path) -> Entry | None:
    return read_record(path / "entry.json", Entry)


def _page(entry: Path) -> str | None:
    pages = (page.name for page in entry.iterdir() if page.suffix != ".json" and page.is_file())
    return next((f"history/{entry.name}/{name}" for name in sorted(pages)), None)
