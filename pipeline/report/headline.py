"""The answer to a config: its predictions, else its focus, else the weightiest effect."""

from collections.abc import Iterator
from itertools import islice

from pipeline.report.cells import likely_range, period_name
from pipeline.report.findings import across_range, caveat_sentence, finding, particulars
from pipeline.report.phrases import (
    asks_predictions,
    by_predictor,
    effects_model,
    outcome_of,
    shows_link,
    stated,
)
from pipeline.results import Effect, Interval, Prediction, Predictions, Result
from pipeline.results.messages import Words, say

MOST_PARTICULARS = 2
MOST_INPUTS = 2
LONGEST_INPUTS = 70  # characters, for each case
MANY_PREDICTORS = 3
STEADY = 0.05  # of the first range


def headline(result: Result) -> Words:
    if not (asks_predictions(result) and result.predictions):
        return effects_headline(result)
    if result.verdict.predictions == "unsound" or not result.predictions.quoted:
        return say("headline.no_prediction", outcome=outcome_of(result.data.response, False))
    return expectation(result.predictions, result)


def lead(result: Result) -> list[Words]:
    """What follows the headline, short of anything that the verdict's reasons say."""
    found = result.predictions
    said = _on_predictions(found, result) if found and found.asked else effects_lead(result)
    return list(filter(None, said))


def expectation(found: Predictions, result: Result) -> Words:
    first, last = found.quoted[0], found.quoted[-1]
    in_turn = bool(first.when and last.when and first.when != last.when)
    values = [_expected(each, found, result, in_turn) for each in found.quoted]
    said = {"outcome": outcome_of(result.data.response, False), "values": values}
    if in_turn:
        change = (last.value or 0) - (first.value or 0)
        steady = abs(change) < STEADY * ((first.high or 0) - (first.low or 0))
        move = "staying" if steady else "rising" if change > 0 else "falling"
        return say(f"headline.forecast.{move}", **said)
    when = period_name(first.when) if first.when and first.when == last.when else None
    spread = found.count > 2 and len(values) > 1
    return say("headline.spread" if spread else "headline.cases", when=when, **said)


def _expected(case: Prediction, found: Predictions, result: Result, in_turn: bool) -> Words:
    interval = Interval(case.value or 0, case.low, case.high)
    value, span = likely_range(interval, result.data.response)
    others = [each for each in found.quoted if each is not case]
    own = {
        label: given
        for label, given in case.inputs.items()
        if given and given != case.when and all(e.inputs.get(label) != given for e in others)
    }
    apart = [say("headline.input", label=label, value=given) for label, given in own.items()]
    where: Words = say("headline.in_case", case=case.case) if others else ""
    if in_turn:
        where = say("headline.in_period", when=period_name(case.when or ""))
    elif apart:
        brief = sum(len(f"{label} {given}") for label, given in own.items()) <= LONGEST_INPUTS
        few = not apart[1:] or (brief and len(apart) <= MOST_INPUTS + (not others))
        where = say("headline.where", inputs=apart if few else apart[:1], only=few)
        if not (few or others):  # one input of many would tell nothing
            where = say("headline.as_given")
    return say(
        "headline.value", value=value, range=span, where=where, first=case is found.quoted[0]
    )


def _on_predictions(found: Predictions, result: Result) -> Iterator[Words | None]:
    if result.verdict.predictions == "unsound" and found.quoted:
        yield say("lead.for_the_record", sentence=expectation(found, result))
    if found.forecast:
        yield from found.forecast.assumed[:MOST_PARTICULARS]
    elif found.count > len(found.quoted):
        yield say("lead.cases", count=found.count)


def top_effects(result: Result) -> list[Effect]:
    """The effects of the predictor that leads, if it gets a figure."""
    groups = _judged(result)
    if not groups or result.recommended.fit.exact:
        return []
    alone = result.focus or len(by_predictor(result.recommended.effects)) == 1
    return groups[0] if alone or shows_link(groups[0], result) else []


def compares_many(result: Result) -> bool:
    """Whether the answer is which predictors matter, more than the size of one number's effect."""
    groups = _judged(result)
    return len(groups) >= MANY_PREDICTORS and bool(across_range(groups[0][0], result))


def effects_headline(result: Result) -> Words:
    outcome, labels = outcome_of(result.data.response), [e.label for e in result.data.predictors]
    if top := top_effects(result):
        sure = result.verdict.effects == "sound" and not (top[0].caveat or _may_be_a_fluke(result))
        return finding(top, result, sure)
    if too_few_rows(result):
        return say("headline.too_few_rows", outcome=outcome)
    if not (groups := _judged(result)):
        code = "headline.shared_trend" if result.diagnosis.shared_trend else "headline.unreliable"
        return say(code, outcome=outcome, predictors=labels)
    if result.recommended.fit.exact:
        every = by_predictor(result.recommended.effects)
        active = [g[0].label for g in every if any(e.estimate or e.parts for e in g)]
        return say("headline.exact", outcome=outcome, predictors=active)
    if _only_together(result):
        return say("headline.together", outcome=outcome)
    total, unclear = len(by_predictor(result.recommended.effects)), [g[0].label for g in groups]
    return say("headline.no_link", outcome=outcome, predictors=unclear, total=total)


def effects_lead(result: Result) -> Iterator[Words | None]:
    groups, top = _judged(result), top_effects(result)
    if top and not shows_link(top, result):
        yield say("lead.may_exist")
    told = any(each.code == "doubt.only_changes" for each in result.verdict.effects_reasons)
    by_changes = effects_model(result).differences and not told
    if result.diagnosis.shared_trend and (not groups or by_changes):
        yield say("lead.drift", compared=bool(groups))
    if not groups:
        yield say("lead.no_evidence")
    elif not top:
        yield say("lead.in_step") if _only_together(result) else None
        yield finding(groups[0], result)
    else:
        yield from _on_a_finding(top, groups[1:], result)


def _on_a_finding(
    top: list[Effect], others: list[list[Effect]], result: Result
) -> Iterator[Words | None]:
    effect = top[0]
    if compares_many(result):
        yield across_range(effect, result)
    groups = by_predictor(result.recommended.effects)
    controls = [each[0].label for each in groups if each[0].variable != effect.variable]
    # Only a link that needs no caveat can be named in passing.
    plain = [each[0].label for each in others if shows_link(each, result) and not each[0].caveat]
    linked = bool(plain) and len(plain) == len(controls)
    linked = linked and not (result.focus or _may_be_a_fluke(result))
    if controls or effect.basis != "rows":
        basis = {"basis": effect.basis, "entity": result.data.entity}
        yield say("lead.compared", controls=controls, linked=linked, **basis)
    yield from islice(particulars(top, result), MOST_PARTICULARS - bool(controls))
    yield caveat_sentence(top, result)
    if _may_be_a_fluke(result):
        yield say("lead.fluke")
    elif result.focus and others:
        yield finding(others[0], result)
    elif plain and not linked:
        yield say("lead.other_links", labels=plain)


def too_few_rows(result: Result) -> bool:
    worst = result.verdict.effects_reasons[0]
    return worst.level == "unsound" and worst.assumption == "sample_size"


def _judged(result: Result) -> list[list[Effect]]:
    """The focus, or else every predictor, where a figure may be given."""
    groups = [] if result.verdict.effects == "unsound" else by_predictor(stated(result))
    return [each for each in groups if not result.focus or each[0].variable in result.focus]


def _beats_chance(result: Result) -> bool | None:
    """Whether the predictors together explain more than chance would; None if no test says."""
    if any(each.fixes for each in result.diagnosis.for_effects) or result.declared.fit.f_p is None:
        return None
    return result.declared.fit.f_p < 1 - result.confidence


def _may_be_a_fluke(result: Result) -> bool:
    return not result.focus and len(_judged(result)) > 1 and _beats_chance(result) is False


def _only_together(result: Result) -> bool:
    """Predictors that move in step can each look idle while together they explain much."""
    overlap = result.declared.assumptions["collinearity"].status in ("caution", "fail")
    return overlap and bool(_beats_chance(result)) and not result.recommended.fit.exact
