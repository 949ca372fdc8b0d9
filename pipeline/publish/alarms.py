"""Which `fail_on` conditions hold."""

from collections.abc import Collection, Iterator

from pipeline.results import LEVELS, Result
from pipeline.results.messages import Message, say
from pipeline.results.runs import Changes


def alarms(
    conditions: Collection[str], accept: Collection[str], result: Result, changes: Changes | None
) -> Iterator[Message]:
    """A message for each condition that holds. `changes` is None unless this run made them."""
    verdict = result.verdict
    reasons = [*verdict.effects_reasons, *verdict.predictions_reasons]
    reasons = [reason for reason in reasons if reason.assumption not in accept]
    worst = max(reasons, key=lambda reason: LEVELS.index(reason.level), default=None)
    if worst and worst.level != "sound" and {worst.level, "caution"} & set(conditions):
        yield say("alarm.verdict", level=worst.level, reason=worst.text)
    for name, finding in result.declared.assumptions.items():
        if name in conditions and name not in accept and finding.status == "fail":
            yield say("alarm.check", check=name, reason=finding.reason)
    if "changed" in conditions and changes and (news := list(_news(changes, accept))):
        yield say("alarm.changed", news=news)


def _news(changes: Changes, accept: Collection[str]) -> Iterator[Message]:
    for move in changes.moved:
        yield say("alarm.moved", predictor=move.predictor)
    for flip in changes.flips:
        if flip.subject not in accept:
            yield say("alarm.flipped", **vars(flip))
    if changes.previous_recommendation:
        yield say("alarm.recommendation")
