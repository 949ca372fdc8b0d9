"""The overview of a `by` report: each group's verdicts, and whether their effects differ."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from pipeline.config.schema import Config
from pipeline.formatting import counted, day_and_time, listed
from pipeline.report.cells import fixed, p_cell
from pipeline.report.change import Change
from pipeline.report.document import (
    Cell,
    Column,
    Page,
    Part,
    Section,
    Text,
    Trust,
    badge,
    figures,
    linked,
    note,
    numbers,
    ranges,
    table,
)
from pipeline.report.own_charts import ranges_chart
from pipeline.report.page import covered, label_of, report_title
from pipeline.report.phrases import is_clear, name_of, ranked, step_cell
from pipeline.report.sections.answer import TRUST, too_few_rows, trust
from pipeline.results import LEVELS, Effect, GroupDifference, Level, Result, Verdict
from pipeline.results.charts import Chart
from pipeline.results.runs import Group

MOST_CHARTS = 4
MOST_CHARTED_GROUPS = 60
MOST_LISTED_GROUPS = 2000


def overview_page(
    config: Config,
    groups: Sequence[Group],
    differences: Sequence[GroupDifference],
    made_at: datetime,
    gone: Sequence[str],  # groups that earlier runs reported on
) -> Page:
    results = [group.result for group in groups if group.result]
    common = _common_effects(results)
    charts = [
        chart
        for at, each in enumerate(common[:MOST_CHARTS], 1)
        for chart in _chart(at, *each, groups)
    ]
    opening: list[Part] = [Text(overview_headline(groups, differences), "headline")]
    if lead := " ".join(_lead(groups, common)):
        opening.append(Text(lead, "lead"))
    if results:
        opening += [_trust(subject, groups) for subject in ("effects", "predictions")]
    tall = bool(charts) and len(charts[0].x_categories) > 12
    by = label_of(config.by or "", config)
    sections = [
        Section("answer", "The answer", opening + figures([] if tall else charts[:1])),
        Section(
            "differences",
            "Differences",
            [*_tests(differences, common), *figures(charts[0 if tall else 1 :])],
        ),
        Section("groups", "The groups", _groups(by, groups, common) + _left_out(results, gone)),
    ]
    facts = [*covered([each.data for each in results]), f"{counted(len(groups), 'group')} by {by}"]
    if results:
        facts.append(f"{counted(sum(result.data.rows_used for result in results), 'row')} used")
    return Page(
        report_title(config), config.description or "", day_and_time(made_at), facts, sections
    )


def _left_out(results: list[Result], gone: Sequence[str]) -> list[Part]:
    """Every group carries the same notes on how the data was read."""
    return note(
        f"No longer in the data: {listed(gone, 10)}." if gone else None,
        *(results[0].data.notes if results else ()),
    )


def overview_headline(groups: Sequence[Group], differences: Sequence[GroupDifference]) -> str:
    results = [group.result for group in groups if group.result]
    if not results:
        return "No group has a current report."
    response = results[0].data.response.label
    compared = [each for each in differences if each.differs is not None]
    if not compared:
        return "Too few groups have an effect that can be trusted, so they cannot be compared."
    differing = [each for each in compared if each.differs]
    named = differing or compared
    labels = list(dict.fromkeys(each.label for each in named))
    link = f"The link between {labels[0]} and {response}"
    if len(labels) > 1:
        link = f"How {listed(labels, 3)} go with {response}"
    count = max(each.groups for each in named)
    which = f"the {count:,} groups" + ("" if count == len(groups) else " that can be compared")
    if not differing:
        return f"{link} does not clearly differ between {which}."
    sure = all(result.verdict.effects == "sound" for result in results)
    return f"{link} {'differs' if sure else 'appears to differ'} between {which}."


def _common_effects(results: list[Result]) -> list[tuple[Effect, Result]]:
    """Each predictor once, the weightiest overall first, with the median of the groups' steps."""
    found: dict[str, list[tuple[Effect, Result]]] = {}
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


def _lead(groups: Sequence[Group], common: list[tuple[Effect, Result]]) -> list[str]:
    said = []
    for like, result in common[:1]:
        claims = Counter(
            effect.claim if (effect := _stated(group, like)) else "" for group in groups
        )
        response = result.data.response.label
        outcomes = {"higher": "a rise", "lower": "a fall", "unclear": "no clear change"}
        told = [(words, claims[claim]) for claim, words in outcomes.items() if claims[claim]]
        told.sort(key=lambda each: -each[1])
        counts = [
            f"{words} in {count:,}"
            if at
            else f"{words} in {response} in {count:,} of {counted(len(groups), 'group')}"
            for at, (words, count) in enumerate(told)
        ]
        subject = (
            f"A rise in {like.label}" if like.level is None else f"For {like.label}, “{like.level}”"
        )
        if counts:
            said.append(f"{subject} goes with {listed(counts)}.")
    few = [group.value for group in groups if group.result and too_few_rows(group.result)]
    if few:
        said.append(f"There are too few rows to judge {listed(few, 4)}.")
    if missing := [group.value for group in groups if not group.result]:
        said.append(f"There is no current report for {listed(missing, 4)}.")
    return said


def _trust(subject: str, groups: Sequence[Group]) -> Trust:
    named: dict[Level, list[str]] = {level: [] for level in LEVELS}
    for group in groups:
        if group.result:
            named[getattr(group.result.verdict, subject)].append(group.value)
    present = [level for level in LEVELS if named[level]]
    if len(present) == 1:
        return trust(subject, present[0], ["The same in every group with a report."])
    reasons = [
        f"{TRUST[level]} for {listed(names) if len(names) <= 4 else counted(len(names), 'group')}."
        for level, names in named.items()
        if names
    ]
    return trust(subject, "caution", reasons, "It depends")


def _groups(by: str, groups: Sequence[Group], common: list[tuple[Effect, Result]]) -> list[Part]:
    first_told: dict[str, str] = {}

    def doubt(value: str, verdict: Verdict) -> str | None:
        """The gravest reason for either verdict, written out only the first time."""
        reasons = (verdict.effects_reasons[0], verdict.predictions_reasons[0])
        worst = max(reasons, key=lambda reason: LEVELS.index(reason.level))
        if worst.level == "sound":
            return None
        first = first_told.setdefault(worst.text, value)
        return worst.text if first == value else f"As for {first}."

    def row(group: Group) -> list[Cell | None]:
        name, result = linked(group.value, group.link), group.result
        if result is None:
            return [name, None, None, badge("fail", "No report"), None, None, group.problem]
        like = common[0][0] if common else None
        effect = like and _stated(group, like)
        verdict = result.verdict
        return [
            name,
            f"{result.data.rows_used:,}",
            Change.scaled(effect, like.step, result.data.response).signed_with_range()
            if like and effect
            else None,
            badge(verdict.effects),
            badge(verdict.predictions),
            "; ".join(
                result.declared.assumptions[id].fault for id in result.diagnosis.causes
            ).capitalize(),
            group.problem or doubt(group.value, verdict),
        ]

    caption, said = "Each group's verdicts", None
    for like, result in common[:1]:
        said = (
            f"Change is the average change in {result.data.response.label} that goes with "
            f"{name_of(like)} ({step_cell(like, result)}), with its likely range. "
            "It is left out where the checks undermine it."
        )
    columns = [
        Column(by),
        *numbers("Rows"),
        *ranges("Change"),
        Column("Effects"),
        Column("Predictions"),
        Column("Root causes"),
        Column("Main doubt", "prose"),
    ]
    return [*note(said), *table(caption, columns, map(row, groups), MOST_LISTED_GROUPS)]


def _tests(
    differences: Sequence[GroupDifference], common: list[tuple[Effect, Result]]
) -> list[Part]:
    names = {effect.predictor: name_of(effect) for effect, _ in common}
    answers = {True: "Yes", False: "Not clearly", None: "Cannot say"}
    rows = (
        [
            names[each.predictor],
            answers[each.differs],
            f"{each.groups:,}",
            fixed(each.q),
            p_cell(each.p),
        ]
        for each in differences
    )
    columns = [Column("Predictor"), Column("Differs"), *numbers("Groups", "Q", "p")]
    found = table("Whether each effect differs between the groups", columns, rows)
    method = (
        "Cochran's Q asks whether the effects lie further apart than their own uncertainty "
        "explains. They are in the response's own units, and each comes from that group's "
        "recommended model, so a group's size or its remedies can also set it apart."
    )
    return [*found, *note(method)] if found else []


def _chart(position: int, like: Effect, result: Result, groups: Sequence[Group]) -> list[Chart]:
    rows = [
        (
            group.value,
            Change.scaled(effect, like.step, result.data.response).interval,
            is_clear(effect),
        )
        for group in groups
        if (effect := _stated(group, like))
    ]
    if len(rows) < 2:
        return []
    rows.sort(key=lambda row: -row[1].estimate)
    caption = (
        "Each group's estimate and likely range. Where whiskers overlap widely, the groups may "
        "well be alike."
    )
    if len(rows) < len(groups):
        caption += (
            f" Left out: {counted(len(groups) - len(rows), 'group')} with no figure that can be "
            "trusted."
        )
    if len(rows) > MOST_CHARTED_GROUPS:
        half = MOST_CHARTED_GROUPS // 2
        caption += f" Shown: the {half} highest and {half} lowest of {len(rows):,}."
        rows = rows[:half] + rows[-half:]
    title = f"The link with {name_of(like)} ({step_cell(like, result)}), group by group"
    return [ranges_chart(f"groups-{position}", title, caption, result.data.response, rows)]
