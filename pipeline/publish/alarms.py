"""What deserves an alarm, and the record of who has yet to hear of it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.publish.files import commit
from pipeline.publish.records import read_record, record_bytes
from pipeline.results import LEVELS, Result
from pipeline.results.runs import Alarm, Changes

LOG = ".pipeline-alarms.json"


@dataclass(frozen=True)
class AlarmLog:
    """Kept in a config's folder, so that neither a kill nor a mail server can lose an alarm."""

    holding: tuple[Alarm, ...] = ()  # the `fail_on` conditions that held at the last good run
    untold: tuple[Alarm, ...] = ()  # events that are stored, and not yet announced
    told: tuple[Alarm, ...] = ()  # events that the index shows until the results next change
    told_of: str = ""  # the digest of those results
    mailed: str = ""  # a digest of what the last mail told
    failing: str = ""  # a digest of the groups that failed in the last run
    owed: dict[str, tuple[Alarm, ...]] = field(default_factory=dict)  # by digest of a recipient
    schema: int = 1

    @classmethod
    def of(cls, folder: Path) -> "AlarmLog":
        return read_record(folder / LOG, cls) or cls()

    def save(self, folder: Path) -> None:
        if self != self.of(folder):
            commit(folder, {LOG: record_bytes(self)})


def note_events(folder: Path, events: Collection[Alarm]) -> None:
    """Call before storing what they are about, since no later run could find them again."""
    if events:
        log = AlarmLog.of(folder)
        replace(log, untold=tuple(dict.fromkeys((*log.untold, *events)))).save(folder)


def holding(
    conditions: Collection[str], accept: Collection[str], result: Result
) -> Iterator[Alarm]:
    """The `fail_on` conditions that hold for as long as this result stands."""
    verdict = result.verdict
    reasons = [*verdict.effects_reasons, *verdict.predictions_reasons]
    reasons = [reason for reason in reasons if reason.assumption not in accept]
    worst = max(reasons, key=lambda reason: LEVELS.index(reason.level), default=None)
    if worst and worst.level != "sound" and {worst.level, "caution"} & set(conditions):
        line = f"the verdict is `{worst.level}`: {worst.text}"
        yield Alarm("alarm.verdict", {"level": worst.level}, line)
    for name, finding in result.declared.assumptions.items():
        if name in conditions and name not in accept and finding.status == "fail":
            line = f"`{name}` fails: {finding.reason}"
            yield Alarm("alarm.check", {"title": finding.title}, line)


def changed(accept: Collection[str], result: Result, changes: Changes) -> Iterator[Alarm]:
    moved = {move.predictor for move in changes.moved}
    flips = [flip for flip in changes.flips if flip.subject not in accept]
    lines = [f"the effect of `{move.predictor}` moved" for move in changes.moved]
    lines += [f"`{flip.subject}` went from {flip.before} to {flip.now}" for flip in flips]
    lines += ["another model is recommended"] if changes.previous_recommendation else []
    checks = result.declared.assumptions
    values = {
        "moved": list({e.label: 1 for e in result.recommended.effects if e.predictor in moved}),
        "checks": [checks[flip.subject].title for flip in flips if flip.subject in checks],
        "verdicts": [flip.subject for flip in flips if flip.subject not in checks],
        "model": bool(changes.previous_recommendation),
    }
    if lines:
        yield Alarm("alarm.changed", values, f"the conclusions changed: {'; '.join(lines)}")


def group_lost(group: str, fails: bool) -> Alarm:
    line = f"too few rows or none are left for `{group}`"
    return Alarm("alarm.group_lost", {"group": group}, line, fails=fails)


def history_lost(fails: bool) -> Alarm:
    line = "the history is missing, so this run was compared with none; a new one starts here"
    return Alarm("alarm.history_lost", {}, line, fails=fails)
