"""What a page shows besides the result: when it was made, what changed, what failed."""

from dataclasses import dataclass
from datetime import datetime

from pipeline.results import Interval, Level, Result


@dataclass(frozen=True)
class EffectMove:
    """An effect, per unit, that moved by more than noise."""

    predictor: str
    before: Interval
    now: Interval


@dataclass(frozen=True)
class Flip:
    subject: str  # an assumption's id, "effects" or "predictions"
    before: str  # a status or a level
    now: str


@dataclass(frozen=True)
class ScoredPrediction:
    id: str
    made_at: datetime
    predicted: Interval
    actual: float
    inside: bool | None  # None if it had no interval


@dataclass(frozen=True)
class Changes:
    previous_run: datetime
    rows_added: int
    rows_revised: int
    rows_removed: int
    revised_ids: tuple[str, ...]  # the first few
    config_changed: bool
    moved: tuple[EffectMove, ...]
    flips: tuple[Flip, ...]
    previous_recommendation: str | None  # its description, if the recommendation changed
    paths: dict[str, tuple[tuple[datetime, Interval], ...]]  # by predictor, ending with this run
    scored: tuple[ScoredPrediction, ...]


@dataclass(frozen=True)
class Failure:
    at: datetime
    reason: str
    content_made_at: datetime | None  # None if no run has ever succeeded
    code: str = ""  # its kind, which is what code may compare


@dataclass(frozen=True)
class Group:
    value: str
    link: str | None  # to its page, from the overview's folder
    result: Result | None
    problem: str | None  # why it has no current result


@dataclass(frozen=True)
class IndexEntry:
    name: str
    title: str
    link: str | None
    headline: str
    effects: Level | None
    predictions: Level | None
    made_at: datetime | None
    failure: Failure | None
