"""The verdict on the effects. `sound` is a promise that their ranges hold as often as they say."""

from dataclasses import replace

from pipeline.analysis.verdict.doubts import SOURCES, Doubt, Findings
from pipeline.results import LEVELS, Effect, Reason
from pipeline.results.messages import Message, say


def judge_effects(found: Findings) -> tuple[tuple[Reason, ...], tuple[Effect, ...]]:
    """The reasons, worst first; and the effects, each with its caveat, or withheld."""
    doubts = list(dict.fromkeys(each for source in SOURCES for each in source(found)))
    doubts.sort(key=lambda each: -LEVELS.index(each.reason.level))
    effects = tuple(_qualified(effect, doubts) for effect in found.answer.effects)
    judged = {variable.text for variable in found.answer.focus}
    reasons = [
        d.reason
        for d in doubts
        if d.reason.level != "sound" and (not d.about or judged & set(d.about))
    ]
    if any(effect.claim != "withheld" for effect in effects if effect.variable in judged):
        reasons = [replace(reason, level="caution") for reason in reasons]  # the rest still stand
    return tuple(dict.fromkeys(reasons)) or (Reason("sound", _all_clear(found)),), effects


def _qualified(effect: Effect, doubts: list[Doubt]) -> Effect:
    for each in doubts:
        if each.reason.level == "unsound" and (not each.about or effect.variable in each.about):
            return replace(effect, claim="withheld", caveat=each.reason.text)
        if effect.variable in each.about:
            return replace(effect, caveat=each.reason.text)
    return effect


def _all_clear(found: Findings) -> Message:
    if causes := found.diagnosed.recommendation.causes:
        return say("clear.treated", faults=[say(f"check.{cause}.fault") for cause in causes])
    return say("clear.no_fault")
