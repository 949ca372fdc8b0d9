"""The first screen: a headline that obeys the checks, its figures, and the two verdicts."""

from collections.abc import Sequence

from pipeline.config.schema import Config
from pipeline.report import phrases
from pipeline.report.document import Part, Text, Trust, badge, figures, together
from pipeline.report.phrases import by_predictor, caveat_sentence, link_sentence, shows_link, stated
from pipeline.results import Effect, Level, Reason, Result
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

CALENDAR_REMEDIES = {"season", "trend", "shift"}
NO_FINDING = say("lead.no_finding")
MOST_OPEN_REASONS = 2  # more would push the second verdict off a phone's first screen


def answer(config: Config, result: Result, charts: Charts) -> list[Part]:
    said = opening(headline(result), sentences(result))
    return [*said, *verdicts(config, result), *figures([charts.main])]


def opening(headline: Words, lead: Sequence[Words]) -> list[Part]:
    return [Text(headline, "headline"), *([Text(together(*lead), "lead")] if lead else [])]


def headline(result: Result) -> Words:
    response, labels = result.data.response.label, [each.label for each in result.data.predictors]
    if top := headline_effects(result):
        sure = result.verdict.effects == "sound" and not any(each.caveat for each in top)
        return _sentence(_claim(top, result, sure and _beats_chance(result)), result)
    if too_few_rows(result):
        return say("headline.too_few_rows", response=response)
    if result.recommended.fit.exact and not _nothing_stated(result):
        return say("headline.exact", response=response, predictors=labels)
    if _only_together(result):
        return _sentence(say("headline.together", response=response), result)
    if result.diagnosis.shared_trend:
        return say("headline.shared_trend", response=response, predictors=labels)
    if _nothing_stated(result):
        return say("headline.unreliable", response=response)
    if (lost := _lost_link(result)) and "season" in result.recommended.remedies:
        return _sentence(say("headline.season", claim=_claim([lost], result, sure=False)), result)
    unclear = [group[0].label for group in by_predictor(stated(result))]
    total = len(by_predictor(result.recommended.effects))
    return say("headline.no_link", response=response, predictors=unclear, total=total)


def headline_effects(result: Result) -> list[Effect]:
    """The effects of the weightiest predictor that shows a link, if one may be claimed."""
    trending = "stationarity" in result.diagnosis.untreated
    if _nothing_stated(result) or result.recommended.fit.exact or trending:
        return []
    return next(iter(_linked(result)), [])


def sentences(result: Result) -> list[Words]:
    """What follows the headline, short of anything that the verdict's reasons say."""
    top = headline_effects(result)
    return list(filter(None, _on_a_finding(top, result) if top else _on_no_finding(result)))


def verdicts(config: Config, result: Result) -> list[Trust]:
    verdict = result.verdict
    on_effects = _texts(verdict.effects_reasons, config)
    on_predictions = _texts(verdict.predictions_reasons, config)
    own = [text for text in on_predictions if text not in on_effects]
    if on_predictions[0] in on_effects:
        own.insert(0, say("trust.same_doubt" if own else "trust.same_reason"))
    effects = trust("effects", verdict.effects, on_effects)
    return [effects, trust("predictions", verdict.predictions, own)]


def trust(subject: str, level: Level, reasons: Sequence[Words], words: Words = "") -> Trust:
    # One more reason takes no more room than the line that would fold it away.
    shown = len(reasons) if len(reasons) <= MOST_OPEN_REASONS + 1 else MOST_OPEN_REASONS
    mark = badge(level, words or say(f"trust.answer.{level}"))
    return Trust(say(f"trust.question.{subject}"), mark, reasons[:shown], reasons[shown:])


def too_few_rows(result: Result) -> bool:
    worst = result.verdict.effects_reasons[0]
    return worst.level == "unsound" and worst.assumption == "sample_size"


def _texts(reasons: Sequence[Reason], config: Config) -> list[Words]:
    accepted = say("trust.accepted")
    return [together(r.text, accepted if r.assumption in config.accept else "") for r in reasons]


def _nothing_stated(result: Result) -> bool:
    return result.verdict.effects == "unsound" or not stated(result)


def _linked(result: Result) -> list[list[Effect]]:
    return list(filter(shows_link, by_predictor(stated(result))))


def _apart_from_trend(result: Result) -> Words:
    code = "headline.short_run" if result.recommended.differences else "headline.detrended"
    return say(code, period=result.data.period)


def _beats_chance(result: Result) -> bool:
    """Whether the model as a whole explains more than chance would."""
    return (result.recommended.fit.f_p or 0) < 1 - result.confidence


def _only_together(result: Result) -> bool:
    """Predictors that move in step can each look idle while together they explain much."""
    overlap = result.recommended.assumptions["collinearity"].status in ("caution", "fail")
    # Terms that a remedy added could be what beats chance.
    own_terms = not CALENDAR_REMEDIES & set(result.recommended.remedies)
    judged = not _nothing_stated(result) and not _linked(result)
    return overlap and own_terms and judged and _beats_chance(result)


def _lost_link(result: Result) -> Effect | None:
    """A link that is clear in the declared model, as in its picture, but not after the remedies."""
    declared = {effect.predictor: effect for effect in result.declared.effects}
    before = (declared.get(effect.predictor) for effect in stated(result))
    return next((effect for effect in before if effect and phrases.is_clear(effect)), None)


def _sentence(claim: Words, result: Result) -> Words:
    short_run = result.diagnosis.shared_trend or result.recommended.differences
    return say("headline.sentence", claim=claim, scope=short_run and _apart_from_trend(result))


def _claim(top: list[Effect], result: Result, sure: bool) -> Words:
    effect = top[0]
    kind = "reverses" if phrases.reverses(effect) else phrases.kind_of(effect, result)
    if kind == "number" and phrases.variable_of(effect, result).is_year:
        kind = "year"
    names = {"label": effect.label, "level": effect.level, "response": result.data.response.label}
    said = {"goes": say("headline.goes" if sure else "headline.appears"), "sure": sure, **names}
    return say(f"claim.{'category' if top[1:] else kind}", up=effect.claim == "higher", **said)


def _on_a_finding(top: list[Effect], result: Result) -> list[Words | None]:
    several = phrases.has_several_predictors(result)
    said = [link_sentence(top, result, several), caveat_sentence(top, result)]
    # Only a link that needs no caveat can be named in passing.
    plain = (each for each in _linked(result)[1:] if shows_link([e for e in each if not e.caveat]))
    if result.diagnosis.shared_trend:
        said.append(None if phrases.kind_of(top[0], result) in ("trend", "step") else NO_FINDING)
    elif several and not _beats_chance(result):
        said.append(say("lead.fluke"))
    elif others := [group[0].label for group in plain]:
        said.append(say("lead.other_links", labels=others))
    return said


def _on_no_finding(result: Result) -> list[Words | None]:
    if _only_together(result):
        return [say("lead.in_step"), NO_FINDING if result.diagnosis.shared_trend else None]
    if result.diagnosis.shared_trend and not too_few_rows(result):
        apart = say("lead.no_link_apart", scope=_apart_from_trend(result))
        return [say("lead.drift"), None if _nothing_stated(result) or _linked(result) else apart]
    if _nothing_stated(result):
        return [say("lead.no_evidence")]
    if result.recommended.fit.exact:
        return []
    only, *others = by_predictor(stated(result))
    said = [] if others else [link_sentence(only, result), caveat_sentence(only, result)]
    if not (lost := _lost_link(result)):
        return [*said, say("lead.may_exist")]
    seasonal = "season" in result.recommended.remedies
    return [say("lead.lost_to_season" if seasonal else "lead.lost", label=lost.label), *said]
