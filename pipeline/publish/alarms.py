"""Which `fail_on` conditions hold."""

from collections.abc import Collection, Iterator

from pipeline.results import LEVELS, Result
from pipeline.results.runs import Changes


def alarms(
    conditions: Collection[str], accept: Collection[str], result: Result, changes: Changes | None
) -> Iterator[str]:
    """A sentence for each condition that holds. `changes` is None unless this run made them."""
    verdict = result.verdict
    reasons = [*verdict.effects_reasons, *verdict.predictions_reasons]
    reasons = [reason for reason in reasons if reason.assumption not in accept]
    worst = max(reasons, key=lambda reason: LEVELS.index(reason.level), default=None)
    if worst and worst.level != "sound" and {worst.level, "caution"} & set(conditions):
        yield f"the verdict is `{worst.level}`: {worst.text}"
    for name, finding in result.declared.assumptions.items():
        if name in conditions and name not in accept and finding.status == "fail":
            yield f"`{name}` fails: {finding.reason}"
    if "changed" in conditions and changes and (news := list(_news(changes, accept))):
        yield f"the conclusions changed: {'; '.join(news)}"


def _news(changes: Changes, accept: Collection[str]) -> Iterator[str]:
    for move in changes.moved:
        yield f"the effect of `{move.predictor}` moved"
    for flip in changes.flips:
        if flip.subject not in accept:
            yield f"`{flip.subject}` went from {flip.before} to {flip.now}"
    if changes.previous_recommendation:
        yield "another model is recommended"
