"""Each effect in real units: in sentences, in pictures and in a table."""

from collections.abc import Iterator

from pipeline.report import document as doc
from pipeline.report import findings, phrases
from pipeline.report.cells import figure, p_cell
from pipeline.report.document import Part
from pipeline.report.effect_size import EffectSize
from pipeline.report.headline import effects_headline, effects_lead, lead, top_effects
from pipeline.report.phrases import asks_predictions, by_predictor, name_of, shows_link, stated
from pipeline.report.sections.answer import effect_charts, main_chart
from pipeline.results import Effect, Result
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

MOST_SENTENCES = 6
SUMMARY_SENTENCES = 2
SUMMARY_ROWS = 8
Row = list[Words | None]


def effects(result: Result, charts: Charts) -> list[Part]:
    first = [effects_headline(result), *effects_lead(result)] if asks_predictions(result) else []
    told = [*lead(result), *first]
    if not stated(result):
        return doc.text(*first, say("effects.none")) + doc.bullets(_caveats(result, told))
    several = len(by_predictor(result.recommended.effects)) > 1
    unsound, links = result.verdict.effects == "unsound", list(_links(result, told))
    brief, whole = _tables(result)
    top, in_full = top_effects(result), [doc.together(said, *more) for said, more in links]
    # The summary has the particulars of the leading effect alone.
    in_short = [
        full if top and said == _more_on(top) else said
        for (said, _), full in zip(links, in_full, strict=True)
        if said not in told
    ][:SUMMARY_SENTENCES]
    summary = [
        *doc.text(*first),
        *([doc.Text(say("effects.unsound"), "warning")] if unsound else []),
        *doc.bullets([*in_short, _unclear(result, in_short), *_caveats(result, told)]),
        *brief,
        *doc.note(say("effects.introduction", several=several, confidence=result.confidence)),
    ]
    shown = {chart.name for chart in main_chart(result, charts)}
    evidence = [
        *doc.bullets(each for each in in_full if each not in in_short),
        *doc.figures(each for each in effect_charts(result, charts) if each.name not in shown),
        *whole,
        *doc.headed(say("effects.overlap"), _shifts(result)),
    ]
    return summary + doc.evidence(say("evidence.effects"), evidence)


def _links(result: Result, told: list[Words | None]) -> Iterator[tuple[Words, list[Words]]]:
    """What has not been said above, the weightiest first: a finding and its particulars."""
    top = top_effects(result)
    groups = [g for g in by_predictor(stated(result)) if shows_link(g, result) or g[0].others]
    for group in groups[:MOST_SENTENCES]:
        said = findings.finding(group, result)
        more = [findings.across_range(group[0], result), *findings.particulars(group, result)]
        more = [each for each in more if each and each not in told]
        if group == top and more:
            yield _more_on(top), more
        elif group != top and (more or said not in told):
            yield said, more
    if rest := groups[MOST_SENTENCES:]:
        yield say("effects.further", count=len(rest)), []


def _more_on(group: list[Effect]) -> Words:
    return say("effects.more_on", label=group[0].label)


def _unclear(result: Result, told: list[Words]) -> Words:
    groups = by_predictor(stated(result))
    unclear = [group for group in groups if not shows_link(group, result)]
    labels = [group[0].label for group in unclear if findings.finding(group, result) not in told]
    return say("effects.unclear", labels=labels) if labels and len(unclear) < len(groups) else ""


def _caveats(result: Result, told: list[Words | None]) -> list[Words]:
    """Each caveat once, with the effects that share it."""
    sharing: dict[Words | None, list[Effect]] = {}
    for effect in phrases.ranked(result):
        sharing.setdefault(effect.caveat, []).append(effect)
    said = (findings.caveat_sentence(each, result) for each in sharing.values())
    return [sentence for sentence in said if sentence and sentence not in told]


def _tables(result: Result) -> tuple[list[Part], list[Part]]:
    """For the summary and, if that holds only the weightiest, for the evidence."""
    groups = by_predictor(result.recommended.effects)
    rows = [(group[0], row) for group in groups for row in _rows_of(group, result)]
    if len(rows) <= SUMMARY_ROWS:
        return _by_unit(rows, result), []
    weightiest = phrases.in_turns(phrases.ranked(result))
    first = [(each, next(_rows(each, result))) for each in weightiest[:SUMMARY_ROWS]]
    cut = say("effects.cut", shown=len(first), count=len(weightiest))
    return _by_unit(first, result) + doc.note(cut), _by_unit(rows, result)


def _by_unit(rows: list[tuple[Effect, Row]], result: Result) -> list[Part]:
    """Per cent and the response's own units never share a column."""
    response, tables = result.data.response, dict[bool, list[Row]]()
    for effect, row in rows:
        tables.setdefault(EffectSize.of(effect, response).relative, []).append(row)
    heads = doc.columns("predictor step", "change", "likely") + doc.columns(numbers="p")
    outcome = phrases.outcome_of(response)
    return [
        part
        for relative, own in tables.items()
        for part in doc.table(say("effects.table", outcome=outcome, relative=relative), heads, own)
    ]


def _rows_of(group: list[Effect], result: Result) -> Iterator[Row]:
    if group[1:] and group[0].claim != "withheld" and group[0].term_p is not None:
        yield [
            say("effects.as_a_whole", label=group[0].label),
            None,
            None,
            None,
            p_cell(group[0].term_p),
        ]
    for effect in group:
        yield from _rows(effect, result)


def _rows(effect: Effect, result: Result) -> Iterator[Row]:
    name, step = name_of(effect), phrases.step_cell(effect, result)
    if effect.claim == "withheld":
        yield [name, step, say("effects.withheld"), None, None]
        return
    size, varies = EffectSize.of(effect, result.data.response), phrases.varies(effect)
    if varies or effect.immediate:
        name = say("effects.on_average" if varies else "effects.in_all", name=name)
    yield [name, step, size.signed(), size.signed_range(), p_cell(effect.p)]
    if effect.immediate and not size.relative:
        now = EffectSize.scaled(effect.immediate, effect.step, result.data.response)
        at_once = say("effects.at_once", period=result.data.period)
        yield [say("effects.part", where=at_once), None, now.signed(), now.signed_range(), None]
    own_step = f"+{phrases.step_of(effect, result)}" if effect.elasticity else None
    for where, part in findings.parts_of(effect, result) if varies else ():
        yield [say("effects.part", where=where), own_step, part.signed(), part.signed_range(), None]


def _shifts(result: Result) -> list[Part]:
    told = []
    for each in (each for each in result.controls if each.change != "holds"):
        alone, controlled = figure(each.alone.estimate, 3), figure(each.controlled.estimate, 3)
        names = {"label": each.label, "control": each.control, "change": each.change}
        told.append(say("effects.shift", alone=alone, controlled=controlled, **names))
    declared = say("effects.shifts_declared") if told and result.recommended.remedies else None
    cut = say("effects.shifts_cut", count=len(told)) if told[MOST_SENTENCES:] else None
    return doc.bullets(told[:MOST_SENTENCES]) + doc.note(declared, cut)
