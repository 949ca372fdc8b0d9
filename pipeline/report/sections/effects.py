"""Each effect in real units: in sentences, in one chart and in one table."""

from collections.abc import Iterator
from itertools import chain

from pipeline.report import document as doc
from pipeline.report import phrases
from pipeline.report.cells import figure, from_to, measured, p_cell
from pipeline.report.document import Part
from pipeline.report.effect_size import EffectSize
from pipeline.report.own_charts import ranges_chart
from pipeline.report.phrases import by_predictor, name_of, shows_link, stated
from pipeline.report.sections.answer import headline_effects, sentences
from pipeline.results import Effect, Result
from pipeline.results.charts import Chart
from pipeline.results.messages import Words, say

MOST_SENTENCES = 6
MOST_RANGES = 12
SUMMARY_SENTENCES = 2
SUMMARY_ROWS = 8


def effects(result: Result) -> list[Part]:
    model, title = result.recommended, say("evidence.effects")
    equation = doc.headed(say("effects.equation"), [doc.Code(model.equation)])
    if not stated(result):
        said = doc.text(say("effects.none")) + doc.bullets(_caveats(result))
        return said + doc.evidence(title, equation)
    treated, several = bool(model.remedies), phrases.has_several_predictors(result)
    unsound, links = result.verdict.effects == "unsound", list(filter(None, _links(result)))
    brief, whole = _tables(result)
    summary = [
        *doc.text(say("effects.introduction", treated=treated, several=several)),
        *([doc.Text(say("effects.unsound"), "warning")] if unsound else []),
        *doc.bullets([*links[:SUMMARY_SENTENCES], _unclear(result), *_caveats(result)]),
        *brief,
    ]
    evidence = [
        *doc.bullets(links[SUMMARY_SENTENCES:]),
        *doc.figures(_chart(result)),
        *whole,
        *doc.headed(say("effects.overlap"), _shifts(result)),
        *equation,
    ]
    return summary + doc.evidence(title, evidence)


def _links(result: Result) -> Iterator[Words]:
    """What the answer has not said, the weightiest first."""
    linked, top = list(filter(shows_link, by_predictor(stated(result)))), headline_effects(result)
    for group in linked[:MOST_SENTENCES]:
        link = None if group == top else phrases.link_sentence(group, result)
        parts = None if group[1:] else phrases.parts_sentence(group[0], result, group != top)
        yield doc.together(link, parts) or _across_range(group[0], result)
    if rest := linked[MOST_SENTENCES:]:
        yield say("effects.further", count=len(rest))


def _unclear(result: Result) -> Words:
    groups = by_predictor(stated(result))
    labels = [group[0].label for group in groups if not shows_link(group)]
    return say("effects.unclear", labels=labels) if 0 < len(labels) < len(groups) else ""


def _in_turns(effects: list[Effect]) -> list[Effect]:
    """Every predictor gets a place before any category gets a second."""
    turns = [(turn, each) for group in by_predictor(effects) for turn, each in enumerate(group)]
    return [each for _, each in sorted(turns, key=lambda pair: pair[0])]


def _caveats(result: Result) -> list[Words]:
    """Each caveat once, with the effects that share it, unless the first screen gave it."""
    sharing: dict[Words | None, list[Effect]] = {}
    for effect in phrases.ranked(result):
        sharing.setdefault(effect.caveat, []).append(effect)
    told, said = sentences(result), (phrases.caveat_sentence(e, result) for e in sharing.values())
    return [sentence for sentence in said if sentence and sentence not in told]


def _across_range(effect: Effect, result: Result) -> Words:
    variable, response = phrases.variable_of(effect, result), result.data.response
    if effect.typical is None or phrases.reverses(effect) or result.recommended.differences:
        return ""
    low, high = (measured(end, variable) for end in effect.typical)
    span, size = from_to(low, high, variable.unit), EffectSize(effect.over_range, response)
    # A date or a trend has no summary, and a predictor with two values has only its one step.
    if not span or not variable.summary or effect.over_range == effect.per_step:
        return ""
    names = {"label": effect.label, "response": response.label}
    return say("effects.across", range=span, move=size.move(), likely=size.likely(), **names)


def _tables(result: Result) -> tuple[list[Part], list[Part]]:
    """One for the summary and, if that holds only the weightiest, one of all for the evidence."""
    response, effects = result.data.response, result.recommended.effects
    rows = {effect.predictor: list(_rows(effect, result)) for effect in effects}
    heads = doc.columns("predictor step", "change", "likely") + doc.columns(numbers="p")
    caption = say("effects.table", response=response.label)
    ranged = any(EffectSize.of(effect, response).ends for effect in effects)
    note = doc.note(say("effects.interval", confidence=result.confidence) if ranged else None)
    whole = doc.table(caption, heads, chain(*rows.values())) + note
    if sum(map(len, rows.values())) <= SUMMARY_ROWS:
        return whole, []
    weightiest = [rows[each.predictor][0] for each in _in_turns(phrases.ranked(result))]
    return doc.table(caption, heads, weightiest, SUMMARY_ROWS, doc.IN_EVIDENCE) + note, whole


def _rows(effect: Effect, result: Result) -> Iterator[list[Words | None]]:
    response, scope = result.data.response, phrases.scope_of(effect)
    step = "+1%" if effect.elasticity else phrases.step_cell(effect, result)
    if effect.claim == "withheld":
        yield [name_of(effect), step, say("effects.withheld"), None, None]
        return
    size, name = EffectSize.of(effect, response), name_of(effect)
    name = say("effects.scoped", name=name, scope=scope) if scope else name
    yield [name, step, size.signed(), size.signed_range(), p_cell(effect.p)]
    code = "effects.part_in_units" if size.relative and not response.unit else "effects.part"
    for where, interval in effect.parts.items() if phrases.varies(effect) else ():
        if where != scope or size.relative:
            part = EffectSize(interval, response)
            yield [say(code, where=where), None, part.signed(), part.signed_range(), None]


def _chart(result: Result) -> list[Chart]:
    every = stated(result)
    if len(every) < 2:
        return []
    shown = _in_turns(every)[:MOST_RANGES]
    caption = doc.together(
        say("effects.chart.numbers") if any(each.level is None for each in shown) else None,
        say("effects.chart.levels") if any(each.level is not None for each in shown) else None,
        say("effects.chart.whiskers"),
        say("effects.chart.ranks") if result.recommended.differences else None,
        say("effects.chart.cut", shown=len(shown), count=len(every)) if every[len(shown) :] else "",
    )
    rows = [(name_of(each), each.over_range, phrases.is_clear(each)) for each in shown]
    return [ranges_chart("effects", say("effects.chart"), caption, result.data.response, rows)]


def _shifts(result: Result) -> list[Part]:
    told = []
    for each in (each for each in result.controls if each.change != "holds"):
        alone, controlled = figure(each.alone.estimate, 3), figure(each.controlled.estimate, 3)
        names = {"label": each.label, "control": each.control, "change": each.change}
        told.append(say("effects.shift", alone=alone, controlled=controlled, **names))
    declared = say("effects.shifts_declared") if told and result.recommended.remedies else None
    cut = say("effects.shifts_cut", count=len(told)) if told[MOST_SENTENCES:] else None
    return doc.bullets(told[:MOST_SENTENCES]) + doc.note(declared, cut)
