"""What a page shows besides the result: when it was made, what changed, what failed."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pipeline.results import Interval, Level, Result

# Why conclusions were not compared: the way they are worked out changed, or the history is lost.
Gap = Literal["", "method", "history"]


@dataclass(frozen=True)
class EffectMove:
    """An effect, per unit, that moved by more than noise."""

    predictor: str
    before: Interval
    now: Interval
    shown_before: Interval | None = None  # as the last page gave it, if on this page's scale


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
    horizon: int | None = None
    was: float | None = None  # the actual value that this one corrects


@dataclass(frozen=True)
class HorizonScore:
    """All the predictions so far that were made this many periods ahead."""

    horizon: int | None
    count: int
    miss: float  # the mean absolute error
    bias: float  # the mean of predicted less actual
    inside: int  # of the `ranged`
    ranged: int  # how many had an interval


@dataclass(frozen=True)
class Changes:
    previous_run: datetime
    rows_added: int = 0
    rows_revised: int = 0
    rows_removed: int = 0
    revised_ids: tuple[str, ...] = ()  # the first few
    config_changed: bool = False
    moved: tuple[EffectMove, ...] = ()
    flips: tuple[Flip, ...] = ()
    previous_recommendation: str | None = None  # its description, if the recommendation changed
    # By predictor, each run's effect as its page gave it, ending with this run.
    paths: dict[str, tuple[tuple[datetime, Interval], ...]] = field(default_factory=dict)
    scored: tuple[ScoredPrediction, ...] = ()  # those whose actual value is new or revised
    record: tuple[HorizonScore, ...] = ()
    rows_compared: bool = True  # if not, revisions are not known
    gap: Gap = ""


@dataclass(frozen=True)
class OverviewChanges:
    previous_run: datetime
    groups: dict[str, Changes]  # of those that changed
    added: tuple[str, ...]
    lost: tuple[str, ...]
    unchanged: int
    gap: Gap


@dataclass(frozen=True)
class Alarm:
    code: str  # of the sentence for readers, which names no row
    values: dict[str, Any] = field(hash=False)
    line: str = field(compare=False)  # for the operator
    group: str | None = None
    fails: bool = True  # whether `fail_on` asks for it, and so sets the exit code


@dataclass(frozen=True)
class Failure:
    at: datetime
    reason: str  # its kind in words, fit for any reader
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
    alarms: tuple[Alarm, ...] = ()
    groups: int = 0
