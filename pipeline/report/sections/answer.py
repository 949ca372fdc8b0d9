"""The first screen: a headline that obeys the checks, its figures, and the two verdicts."""

from collections.abc import Sequence

from pipeline.config.schema import Config
from pipeline.formatting import listed
from pipeline.report.document import Part, Text, Trust, badge, figures
from pipeline.report.phrases import (
    by_predictor,
    caveat_sentence,
    has_several_predictors,
    is_calendar,
    is_clear,
    link_sentence,
    reverses,
    rise_in,
    shows_link,
    stated,
)
from pipeline.results import Effect, Level, Reason, Result
from pipeline.results.charts import Charts

TRUST = {"sound": "Yes", "caution": "With caution", "unsound": "No"}
CALENDAR_REMEDIES = {"season", "trend", "shift"}
NO_FINDING = "Over the whole period the series merely trend together, which is no finding."
MOST_OPEN_REASONS = 2  # more would push the second verdict off a phone's first screen


def answer(config: Config, result: Result, charts: Charts) -> list[Part]:
    words = " ".join(sentences(result))
    return [
        Text(headline(result), "headline"),
        *([Text(words, "lead")] if words else []),
        *verdicts(config, result),
        *figures([charts.main]),
    ]


def headline(result: Result) -> str:
    response = result.data.response.label
    labels = [each.label for each in result.data.predictors]
    if top := headline_effects(result):
        return _finding(top, result)
    if too_few_rows(result):
        return f"There are too few rows to say what goes with {response}."
    if result.recommended.fit.exact and not _nothing_stated(result):
        return f"An exact formula ties {response} to {listed(labels, 3) or 'its predictors'}."
    if _only_together(result):
        claim = (
            f"the predictors together appear to go with {response}, but no single one stands out"
        )
        return _sentence(claim, result)
    if _merely_trend(result):
        others = labels[0] if len(labels) == 1 else "the predictors"
        return f"No finding: {response} and {others} merely trend together."
    if _nothing_stated(result):
        return f"These data cannot show reliably what goes with {response}."
    if (lost := _lost_link(result)) and "season" in result.recommended.remedies:
        claim = _claim([lost], result, sure=False)
        return _sentence(f"{claim}, but that may only be the season", result)
    unclear = [group[0].label for group in by_predictor(stated(result))]
    others = listed(unclear, joint="or")
    if len(unclear) > 2:
        judged = len(unclear) < len(by_predictor(result.recommended.effects))
        others = f"any of the {len(unclear)} predictors" + (" that can be judged" if judged else "")
    return f"The data show no clear link between {response} and {others}."


def headline_effects(result: Result) -> list[Effect]:
    """The effects of the weightiest predictor that shows a link, if one may be claimed."""
    trending = "stationarity" in result.diagnosis.untreated
    if _nothing_stated(result) or result.recommended.fit.exact or trending:
        return []
    return next(iter(_linked(result)), [])


def sentences(result: Result) -> list[str]:
    """What follows the headline, short of anything that the verdict's reasons say."""
    told = {reason.text for reason in result.verdict.effects_reasons}
    top = headline_effects(result)
    said = _on_a_finding(top, result) if top else _on_no_finding(result)
    return [sentence for sentence in said if sentence and sentence not in told]


def verdicts(config: Config, result: Result) -> list[Trust]:
    verdict = result.verdict
    on_effects = _texts(verdict.effects_reasons, config)
    on_predictions = _texts(verdict.predictions_reasons, config)
    own = [text for text in on_predictions if text not in on_effects]
    if on_predictions[0] in on_effects:
        own.insert(0, "The doubt above applies here too." if own else "For the same reason.")
    return [
        trust("effects", verdict.effects, on_effects),
        trust("predictions", verdict.predictions, own),
    ]


def trust(subject: str, level: Level, reasons: Sequence[str], words: str = "") -> Trust:
    # One more reason takes no more room than the line that would fold it away.
    shown = len(reasons) if len(reasons) <= MOST_OPEN_REASONS + 1 else MOST_OPEN_REASONS
    mark = badge(level, words or TRUST[level])
    return Trust(f"Can the {subject} be trusted?", mark, reasons[:shown], reasons[shown:])


def too_few_rows(result: Result) -> bool:
    worst = result.verdict.effects_reasons[0]
    return worst.level == "unsound" and worst.assumption == "sample_size"


def _texts(reasons: Sequence[Reason], config: Config) -> list[str]:
    accepted = " This is known and accepted."
    return [each.text + (accepted if each.assumption in config.accept else "") for each in reasons]


def _nothing_stated(result: Result) -> bool:
    return result.verdict.effects == "unsound" or not stated(result)


def _merely_trend(result: Result) -> bool:
    return result.diagnosis.shared_trend


def _linked(result: Result) -> list[list[Effect]]:
    return list(filter(shows_link, by_predictor(stated(result))))


def _is_plain(group: list[Effect]) -> bool:
    """Whether a link can be named in passing, without a caveat."""
    return shows_link([effect for effect in group if not effect.caveat])


def _apart_from_trend(result: Result) -> str:
    if result.recommended.differences:
        return f"from one {result.data.period} to the next"
    return "with the trend taken out"


def _beats_chance(result: Result) -> bool:
    """Whether the model as a whole explains more than chance would."""
    p = result.recommended.fit.f_p
    return p is None or p < 1 - result.confidence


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
    return next((effect for effect in before if effect and is_clear(effect)), None)


def _finding(top: list[Effect], result: Result) -> str:
    sure = result.verdict.effects == "sound" and not any(each.caveat for each in top)
    return _sentence(_claim(top, result, sure and _beats_chance(result)), result)


def _sentence(claim: str, result: Result) -> str:
    short_run = _merely_trend(result) or result.recommended.differences
    words = f"{_apart_from_trend(result)}, {claim}" if short_run else claim
    return f"{words[0].upper()}{words[1:]}."


def _claim(top: list[Effect], result: Result, sure: bool) -> str:
    effect, response = top[0], result.data.response.label
    goes = "goes" if sure else "appears to go"
    if len(top) > 1:
        return f"a difference in {effect.label} {goes} with a difference in {response}"
    if reverses(effect):
        changes = "changes" if sure else "appears to change"
        return f"the link between {effect.label} and {response} {changes} direction"
    if effect.level is not None:
        return f"for {effect.label}, “{effect.level}” {goes} with {effect.claim} {response}"
    move = "rise" if effect.claim == "higher" else "fall"
    return f"{rise_in(effect, result)} {goes} with a {move} in {response}"


def _on_a_finding(top: list[Effect], result: Result) -> list[str | None]:
    tail = ", other things equal" if has_several_predictors(result) else ""
    said = [link_sentence(top, result, tail), caveat_sentence(top)]
    if _merely_trend(result):
        said.append(None if is_calendar(top[0], result) else NO_FINDING)
    elif has_several_predictors(result) and not _beats_chance(result):
        said.append("It may be a fluke: taken together, the predictors do no better than chance.")
    elif others := [group[0].label for group in _linked(result)[1:] if _is_plain(group)]:
        links = "are also links" if others[1:] else "is also a link"
        said.append(f"There {links} with {listed(others, 4)}.")
    return said


def _on_no_finding(result: Result) -> list[str | None]:
    if _only_together(result):
        why = "They move so closely in step that these rows cannot tell which of them matters."
        return [why, NO_FINDING if _merely_trend(result) else None]
    if _merely_trend(result) and not too_few_rows(result):
        drift = "Series that drift over time look closely linked even when they are unrelated."
        if _nothing_stated(result) or _linked(result):
            return [drift]
        return [drift, f"Compared {_apart_from_trend(result)}, they show no clear link."]
    if _nothing_stated(result):
        return ["Do not take this as evidence for a link, or against one."]
    if result.recommended.fit.exact:
        return []
    groups = by_predictor(stated(result))
    only = groups[0] if len(groups) == 1 else []
    said = [link_sentence(only, result), caveat_sentence(only)] if only else []
    if not (lost := _lost_link(result)):
        return [*said, "A link may still exist; these rows do not show one."]
    if "season" in result.recommended.remedies:
        return ["Once the season is allowed for, no clear link remains.", *said]
    opening = f"The link with {lost.label} looks clear only until the model's faults are treated."
    return [opening, *said]
