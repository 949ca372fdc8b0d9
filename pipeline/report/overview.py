"""The overview of a `by` report: each group's verdicts, and whether their effects differ."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from pipeline.config.schema import Config
from pipeline.formatting import day_and_time
from pipeline.report import document as doc
from pipeline.report.cells import fixed, p_cell
from pipeline.report.document import Cell, Page, Part, badge
from pipeline.report.effect_size import EffectSize
from pipeline.report.own_charts import ranges_chart
from pipeline.report.page import covered, label_of, title_of, titled
from pipeline.report.phrases import is_clear, name_of, ranked, step_cell
from pipeline.report.sections.answer import opening, too_few_rows, trust
from pipeline.report.sections.changes import overview_changes
from pipeline.results import LEVELS, Effect, GroupDifference, Level, Result, Verdict
from pipeline.results.charts import Chart
from pipeline.results.messages import Words, say
from pipeline.results.runs import Group, OverviewChanges

MOST_CHARTS = 4
MOST_CHARTED_GROUPS = 60
MOST_LISTED_GROUPS = 2000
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
    answer += [_trust(subject, groups) for subject in ("effects", "predictions") if results]
    first = 0 if charts and len(charts[0].x_categories) > 12 else 1  # a tall one waits below
    # Every group carries the same notes on how the data was read.
    notes = results[0].data.notes if results else ()
    left_out = doc.note(say("overview.gone", groups=gone) if gone else None, *notes)
    sections = titled(
        answer=answer + doc.figures(charts[:first]),
        changes=overview_changes(groups, changes),
        differences=_tests(differences, common) + doc.figures(charts[first:]),
        groups=_groups(by, groups, common) + left_out,
    )
    facts = [*covered([each.data for each in results]), say("overview.by", n=len(groups), by=by)]
    if results:
        facts.append(say("overview.rows", count=sum(each.data.rows_used for each in results)))
    return Page(title_of(config), config.description or "", day_and_time(made_at), facts, sections)


def headline(groups: Sequence[Group], differences: Sequence[GroupDifference]) -> Words:
    results = [group.result for group in groups if group.result]
    compared = [each for each in differences if each.differs is not None]
    if not results or not compared:
        return say("overview.too_few_groups" if results else "overview.no_reports")
    differing = [each for each in compared if each.differs]
    named = differing or compared
    labels = list(dict.fromkeys(each.label for each in named))
    link = say("overview.link", labels=labels, response=results[0].data.response.label)
    which = say("overview.which", count=max(each.groups for each in named), total=len(groups))
    sure = all(result.verdict.effects == "sound" for result in results)
    differs = "overview.differs" if sure else "overview.may_differ"
    return say(differs if differing else "overview.alike", link=link, groups=which)


def _common_effects(results: list[Result]) -> Common:
    """Each predictor once, the weightiest overall first, with the median of the groups' steps."""
    found: dict[str, Common] = {}
    weight: Counter[str] = Counter()
    for result in results:
        for place, effect in enumerate(ranked(result), 1):
            found.setdefault(effect.predictor, []).append((effect, result))
            weight[effect.predictor] += 1000 // place
    return [
        sorted(found[predictor], key=lambda each: each[0].step)[len(found[predictor]) // 2]
        for predictor, _ in weight.most_common()
    ]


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
        names = {"response": result.data.response.label, "total": len(groups)}
        counts = [
            say("overview.count", move=say(f"overview.move.{claim}"), n=n, first=not at, **names)
            for at, (claim, n) in enumerate(sorted(claims.items(), key=lambda c: (-c[1], c[0])))
        ]
        if counts:
            said.append(say("overview.moves", label=like.label, level=like.level, counts=counts))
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
            return [name, None, None, failed, None, None, group.problem]
        verdict, size = result.verdict, None
        if common and (effect := _stated(group, like := common[0][0])):
            size = EffectSize.scaled(effect, like.step, result.data.response).signed_with_range()
        faults = [result.declared.assumptions[id].fault for id in result.diagnosis.causes]
        causes = say("overview.causes", faults=faults) if faults else None
        marks = badge(verdict.effects), badge(verdict.predictions)
        why = group.problem or doubt(group.value, verdict)
        return [name, f"{result.data.rows_used:,}", size, *marks, causes, why]

    heads = [doc.ColumnHead(by), *doc.columns("", "rows", "change")]
    heads += doc.columns("effects predictions causes", prose="doubt")
    said = doc.note(*(say("overview.change", **_names(*each)) for each in common[:1]))
    rows = map(row, groups)
    return said + doc.table(say("overview.table"), heads, rows, MOST_LISTED_GROUPS, doc.IN_RESULTS)


def _names(like: Effect, result: Result) -> dict[str, Words]:
    response = result.data.response.label
    return {"name": name_of(like), "step": step_cell(like, result), "response": response}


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
    response = result.data.response
    rows = [
        (group.value, EffectSize.scaled(effect, like.step, response).interval, is_clear(effect))
        for group in groups
        if (effect := _stated(group, like))
    ]
    if len(rows) < 2:
        return []
    rows.sort(key=lambda row: -row[1].estimate)
    said = [say("overview.chart.caption")]
    if len(rows) < len(groups):
        said.append(say("overview.chart.left_out", count=len(groups) - len(rows)))
    if len(rows) > MOST_CHARTED_GROUPS:
        half = MOST_CHARTED_GROUPS // 2
        said.append(say("overview.chart.cut", half=half, count=len(rows)))
        rows = rows[:half] + rows[-half:]
    title = say("overview.chart", **_names(like, result))
    return [ranges_chart(f"groups-{position}", title, doc.together(*said), response, rows)]
