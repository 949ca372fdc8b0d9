"""A report's history: a folder for each run that changed anything. Entries are never rewritten."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pipeline.publish.records import read_record, record_bytes
from pipeline.results import Interval
from pipeline.results.runs import Changes

RUNS_SHOWN = 36  # in an effect's path; older entries are kept, and never opened
ENTRY_NAME = re.compile(r"(\d+)-\d{4}-\d\d-\d\d")
LEDGER = "history/latest-rows.npy"
OPEN_PREDICTIONS = "history/open-predictions.json"


@dataclass(frozen=True)
class StoredEffect:
    interval: Interval
    reference: str | None  # a level's effect compares only against the same reference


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
    content: str  # a digest of the config, the rows and the results
    config: str  # a digest
    conclusions: Conclusions | None = None  # an overview has none
    changes: Changes | None = None  # without `paths`, which the entries themselves hold
    schema: int = 1


@dataclass(frozen=True)
class OpenPrediction:
    made_at: datetime
    predicted: Interval


@dataclass(frozen=True)
class OpenPredictions:
    """The latest prediction for each row, by id, whose actual value has yet to arrive."""

    response: str = ""
    rows: dict[str, OpenPrediction] = field(default_factory=dict)
    schema: int = 1


@dataclass(frozen=True)
class Past:
    """As much of a history as a new run needs."""

    last_number: int
    entries: tuple[Entry, ...]  # oldest first
    ledger: bytes
    predictions: OpenPredictions

    def ends_with(self, content: str) -> bool:
        return bool(self.entries) and self.entries[-1].content == content

    def entry_files(self, entry: Entry, outputs: Mapping[str, bytes]) -> dict[str, bytes]:
        """The next entry, with the run's results and its page: the HTML, else the Markdown."""
        has_html = any(name.endswith(".html") for name in outputs)
        kept = (".json", ".html") if has_html else (".json", ".md", ".svg")
        files = {name: content for name, content in outputs.items() if name.endswith(kept)}
        files["entry.json"] = record_bytes(entry)
        folder = f"history/{self.last_number + 1:05}-{entry.made_at:%Y-%m-%d}"
        return {f"{folder}/{name}": content for name, content in files.items()}


def read_past(folder: Path) -> Past:
    named = ((ENTRY_NAME.fullmatch(path.name), path) for path in folder.glob("history/*"))
    numbered = sorted((int(match[1]), path) for match, path in named if match)
    entries = (read_record(path / "entry.json", Entry) for _, path in numbered[-RUNS_SHOWN:])
    return Past(
        last_number=numbered[-1][0] if numbered else 0,
        entries=tuple(filter(None, entries)),
        ledger=(folder / LEDGER).read_bytes() if (folder / LEDGER).exists() else b"",
        predictions=read_record(folder / OPEN_PREDICTIONS, OpenPredictions) or OpenPredictions(),
    )
