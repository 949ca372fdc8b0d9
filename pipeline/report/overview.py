"""The overview of a `by` report: each group's verdicts, and whether their effects differ."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

from pipeline.config.schema import Config
from pipeline.formatting import day_and_time
from pipeline.report import document as doc
from pipeline.report.cells import fixed, likely_range, p_cell, period_name, with_range
from pipeline.report.document import Cell, Page, Part, badge
from pipeline.report.effect_size import EffectSize
from pipeline.report.headline import too_few_rows
from pipeline.report.own_charts import changes_chart, values_chart
from pipeline.report.page import covered, label_of, title_of, titled
from pipeline.report.phrases import (
    asks_predictions,
    is_clear,
    name_of,
    outcome_of,
    ranked,
    rows_behind,
    step_cell,
)
from pipeline.report.sections.answer import in_a_line, opening, trust
from pipeline.report.sections.changes import overview_changes
from pipeline.results import (
    LEVELS,
    Effect,
    GroupDifference,
    Interval,
    Level,
    Prediction,
    Result,
    Verdict,
)
from pipeline.results.charts import Chart
from pipeline.results.messages import Words, say
from pipeline.results.runs import Group, OverviewChanges

MOST_CHARTS = 4
MOST_CHARTED_GROUPS = 60
MOST_LISTED_GROUPS = 2000
T = TypeVar("T")
Common = list[tuple[Effect, Result]]  # for each predictor, the effect whose step all groups share


def overview_page(
    config: Config,
    groups: Sequence[Group],
    differences: Sequence[GroupDifference],
    made_at: datetime,
    gone: Sequence[str],  # groups that earlier runs reported on
    changes: OverviewChanges | None = None,
) -> Page:
    results = [group.result for group in groups if group.result]
    common, by = _common_effects(results), label_of(config.by or "", config)
    charts = [c for at, e in enumerate(common[:MOST_CHARTS], 1) for c in _chart(at, *e, groups)]
    answer = opening(headline(groups, differences), _lead(groups, common))
    forecast = _first_predictions(groups)
    subjects = ("predictions", "effects") if forecast else ("effects", "predictions")
    trusts = [_trust(subject, groups) for subject in subjects if results]
    charts = [*_predictions_chart(forecast), *charts]
    first = 0 if charts and len(charts[0].x_categories) > 12 else 1  # a tall one waits below
    # Every group carries the same notes on how the data was read.
    notes = results[0].data.notes if results else ()
    left_out = doc.note(say("overview.gone", groups=gone) if gone else None, *notes)
    sections = titled(
        answer=[*answer, *trusts[:1], *doc.figures(charts[:first]), *map(in_a_line, trusts[1:])],
        changes=overview_changes(groups, changes),
        differences=_tests(differences, common) + doc.figures(charts[first:]),
        groups=_groups(by, groups, common) + left_out,
    )
    facts = [*covered([each.data for each in results]), say("overview.by", n=len(groups), by=by)]
    if results:
        facts.append(say("overview.rows", count=sum(map(rows_behind, results))))
    return Page(title_of(config), config.description or "", day_and_time(made_at), facts, sections)


def headline(groups: Sequence[Group], differences: Sequence[GroupDifference]) -> Words:
    results = [group.result for group in groups if group.result]
    if forecast := _first_predictions(groups):
        ends = [
            say("overview.at", size=with_range(*likely_range(value, r.data.response)), group=name)
            for name, value, _, r in (forecast[0], forecast[-1])
        ]
        when, outcome = forecast[0][2].when, outcome_of(results[0].data.response, False)
        shared = when and all(each[2].when == when for each in forecast)
        return say(
            "overview.expect", when=shared and period_name(when or ""), outcome=outcome, ends=ends
        )
    compared = [each for each in differences if each.differs is not None]
    if not results or not compared:
        return say("overview.too_few_groups" if results else "overview.no_reports")
    like, result = next(
        each
        for each in _common_effects(results)
        if each[0].predictor in {c.predictor for c in compared}
    )
    test = next(each for each in compared if each.predictor == like.predictor)
    own = [(g.value, e, g.result) for g in groups if g.result and (e := _stated(g, like))]
    alike = _share_a_scale([effect for _, effect, _ in own])
    own.sort(key=lambda each: _on_one_scale(each[1], like, result, alike).estimate)
    extremes = own[:1] + own[-1:]
    steps = [step_cell(effect, its) for _, effect, its in extremes]
    ends = [
        say(
            "overview.at",
            size=EffectSize.of(effect, its.data.response).signed_with_range(),
            group=name,
            step=step if steps[0] != steps[-1] else None,
        )
        for (name, effect, its), step in zip(extremes, steps, strict=True)
    ]
    link = say("overview.link", name=name_of(like), outcome=outcome_of(result.data.response))
    which = say("overview.which", count=test.groups, total=len(groups))
    sure = all(result.verdict.effects == "sound" for result in results)
    code = (
        ("overview.differs" if sure else "overview.may_differ")
        if test.differs
        else "overview.alike"
    )
    sizes = say("overview.sizes", ends=ends, step=steps[0] if len(set(steps)) == 1 else None)
    signs = {effect.estimate > 0 for _, effect, _ in extremes}
    if len(set(steps)) > 1 and len(signs) == 1:  # the larger figure may be for a far larger step
        sizes = say("overview.strengths", ends=ends[::-1] if True in signs else ends)
    return say(code, link=link, groups=which, sizes=sizes)


def _share_a_scale(effects: Sequence[Effect]) -> bool:
    """Whether their pages give them in the same terms."""
    return len({(e.elasticity is None and e.step, e.percent is None) for e in effects}) == 1


def _on_one_scale(effect: Effect, like: Effect, result: Result, alike: bool) -> Interval:
    response = result.data.response
    size = (
        EffectSize.of(effect, response) if alike else EffectSize.scaled(effect, like.step, response)
    )
    return size.interval


def _first_predictions(groups: Sequence[Group]) -> list[tuple[str, Interval, Prediction, Result]]:
    """Where predictions are what is asked, each group's first, from the lowest up."""
    found = [
        (group.value, Interval(case.value, case.low, case.high), case, result)
        for group in groups
        if (result := group.result) and result.predictions and asks_predictions(result)
        for case in result.predictions.first[:1]
        if case.value is not None and result.verdict.predictions != "unsound"
    ]
    return sorted(found, key=lambda each: each[1].estimate) if found[1:] else []


def _predictions_chart(forecast: list[tuple[str, Interval, Prediction, Result]]) -> list[Chart]:
    if not forecast:
        return []
    response = forecast[0][3].data.response
    rows, cut = _extremes([(name, value) for name, value, _, _ in forecast[::-1]])
    outcome = outcome_of(response, False)
    title, caption = (
        say("overview.predicted", outcome=outcome),
        doc.together(say("effects.chart.whiskers"), cut),
    )
    return [values_chart("predicted", title, caption, outcome, response, rows)]


def _extremes(rows: list[T]) -> tuple[list[T], Words | None]:
    if len(rows) <= MOST_CHARTED_GROUPS:
        return rows, None
    half = MOST_CHARTED_GROUPS // 2
    return rows[:half] + rows[-half:], say("chart.extremes", half=half, count=len(rows))


def _common_effects(results: list[Result]) -> Common:
    """Each predictor once, the weightiest overall first, with the median of the groups' steps."""
    found: dict[str, Common] = {}
    weight: Counter[str] = Counter()
    for result in results:
        for place, effect in enumerate(ranked(result), 1):
            found.setdefault(effect.predictor, []).append((effect, result))
            weight[effect.predictor] += 1000 // place
    common = []
    for predictor, _ in weight.most_common():
        given = [each for each in found[predictor] if each[0].claim != "withheld"]
        ordered = sorted(given or found[predictor], key=lambda each: each[0].step)
        common.append(ordered[len(ordered) // 2])
    return common


def _stated(group: Group, like: Effect) -> Effect | None:
    """This group's effect of the same predictor, if it may be quoted."""
    if group.result is None or group.result.verdict.effects == "unsound":
        return None
    for effect in group.result.recommended.effects:
        if (effect.predictor, effect.reference) == (like.predictor, like.reference):
            return None if effect.claim == "withheld" else effect
    return None


def _lead(groups: Sequence[Group], common: Common) -> list[Words]:
    said: list[Words] = []
    for like, result in common[:1]:
        claims = Counter(effect.claim for group in groups if (effect := _stated(group, like)))
        names = {"outcome": outcome_of(result.data.response), "total": len(groups)}
        counts = [
            say("overview.count", move=say(f"overview.move.{claim}"), n=n, first=not at, **names)
            for at, (claim, n) in enumerate(sorted(claims.items(), key=lambda c: (-c[1], c[0])))
        ]
        if counts:
            said.append(
                say(
                    "overview.moves",
                    label=like.label,
                    level=like.level,
                    kind=like.kind,
                    counts=counts,
                )
            )
    if few := [group.value for group in groups if group.result and too_few_rows(group.result)]:
        said.append(say("overview.too_few_rows", groups=few))
    if missing := [group.value for group in groups if not group.result]:
        said.append(say("overview.missing", groups=missing))
    return said


def _trust(subject: str, groups: Sequence[Group]) -> doc.Trust:
    named: dict[Level, list[str]] = {}
    for group in groups:
        if group.result:
            named.setdefault(getattr(group.result.verdict, subject), []).append(group.value)
    present = [level for level in LEVELS if level in named]
    if len(present) == 1:
        return trust(subject, present[0], [say("overview.same")])
    reasons = [
        say("overview.trust", answer=say(f"trust.answer.{level}"), groups=named[level])
        for level in present
    ]
    return trust(subject, "caution", reasons, say("overview.depends"))


def _groups(by: str, groups: Sequence[Group], common: Common) -> list[Part]:
    first_told: dict[Words, str] = {}

    def doubt(value: str, verdict: Verdict) -> Words | None:
        """The gravest reason for either verdict, written out only the first time."""
        reasons = (verdict.effects_reasons[0], verdict.predictions_reasons[0])
        worst = max(reasons, key=lambda reason: LEVELS.index(reason.level))
        if worst.level == "sound":
            return None
        first = first_told.setdefault(worst.text, value)
        return worst.text if first == value else say("overview.as_for", group=first)

    def row(group: Group) -> list[Cell | None]:
        name, result = doc.linked(group.value, group.link), group.result
        if result is None:
            failed = badge("fail", say("overview.no_report"))
            return [name, None, None, None, None, failed, None, None, group.problem]
        verdict, response, step, size = result.verdict, result.data.response, None, None
        if common and (effect := _stated(group, common[0][0])):
            step, size = (
                step_cell(effect, result),
                EffectSize.of(effect, response).signed_with_range(),
            )
        value = predicted.get(group.value)
        figures = [with_range(*likely_range(value, response)) if value else None, step, size]
        faults = [result.declared.assumptions[id].fault for id in result.diagnosis.causes]
        causes = say("overview.causes", faults=faults) if faults else None
        marks = badge(verdict.effects), badge(verdict.predictions)
        why = group.problem or doubt(group.value, verdict)
        return [name, f"{rows_behind(result):,}", *figures, *marks, causes, why]

    predicted = {name: value for name, value, _, _ in _first_predictions(groups)}
    heads = [
        doc.ColumnHead(by),
        *doc.columns("", "rows", "prediction"),
        *doc.columns("step", ranges="change"),
    ]
    heads += doc.columns("effects predictions causes", prose="doubt")
    said = doc.note(*(say("overview.change", **_names(*each)) for each in common[:1]))
    rows = map(row, groups)
    return said + doc.table(say("overview.table"), heads, rows, MOST_LISTED_GROUPS, doc.IN_RESULTS)


def _names(like: Effect, result: Result) -> dict[str, Words]:
    return {"name": name_of(like), "outcome": outcome_of(result.data.response)}


def _tests(differences: Sequence[GroupDifference], common: Common) -> list[Part]:
    names = {effect.predictor: name_of(effect) for effect, _ in common}
    answers = {True: "page.yes", False: "overview.not_clearly", None: "overview.cannot_say"}
    rows = (
        [names[d.predictor], say(answers[d.differs]), f"{d.groups:,}", fixed(d.q), p_cell(d.p)]
        for d in differences
    )
    found = doc.table(say("overview.tests"), doc.columns("predictor differs", "groups q p"), rows)
    return found + doc.note(say("overview.method")) if found else []


def _chart(position: int, like: Effect, result: Result, groups: Sequence[Group]) -> list[Chart]:
    own = [(group.value, effect) for group in groups if (effect := _stated(group, like))]
    if len(own) < 2:
        return []
    alike = _share_a_scale([effect for _, effect in own])
    rows = [(name, _on_one_scale(e, like, result, alike), is_clear(e)) for name, e in own]
    rows, cut = _extremes(sorted(rows, key=lambda row: -row[1].estimate))
    caption = doc.together(
        say("overview.chart.caption"),
        None if alike else say("overview.chart.rescaled"),
        say("overview.chart.left_out", count=len(groups) - len(own))
        if groups[len(own) :]
        else None,
        cut,
    )
    step = step_cell(own[0][1] if alike else like, result, alike)
    title = say("overview.chart", name=name_of(like), step=step)
    relative = alike and EffectSize.of(own[0][1], result.data.response).relative
    return [
        changes_chart(f"groups-{position}", title, caption, result.data.response, rows, relative)
    ]
