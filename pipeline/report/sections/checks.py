"""The assumptions: a table at a glance, then a card for each one that could be checked."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from pipeline.config.schema import Config
from pipeline.report import document as doc
from pipeline.report.cells import figure, p_cell, period_name
from pipeline.report.document import Badge, Part
from pipeline.results import Diagnosis, Finding, Result
from pipeline.results.charts import Chart, Charts
from pipeline.results.messages import Words, say

WORST_FIRST = ("fail", "caution", "pass", "skipped")
MOST_ACTIONS = 2  # in the summary, for each model
TROUBLE = {"fail", "caution"}


def checks(config: Config, result: Result, charts: Charts) -> list[Part]:
    found, causes = result.declared.assumptions, result.diagnosis.causes
    order = sorted(found, key=lambda id: (id not in causes, WORST_FIRST.index(found[id].status)))
    rows: list[list[doc.Cell]] = []
    clear: dict[str, list[Words]] = {"pass": [], "skipped": []}
    skipped: dict[Words, list[Words]] = {}
    for id, finding in ((id, found[id]) for id in order):
        if finding.status in TROUBLE or id in causes:
            status = _with_role(status_badge(id, finding, config), id, result)
            done = doc.together(*_what_was_done(id, result, MOST_ACTIONS)) or finding.reason
            rows.append([doc.Link(finding.title, f"#check-{id}"), status, done])
        else:
            clear[finding.status].append(finding.title)
        if finding.status == "skipped":
            skipped.setdefault(finding.reason, []).append(finding.title)
    parts = doc.text(say("checks.introduction", treated=bool(result.recommended.remedies)))
    parts += doc.table(say("checks.glance"), doc.columns("check result", prose="done"), rows)
    for name, titles in clear.items():
        listed = say("checks.titles", titles=titles) if titles else None
        parts += doc.text(listed, label=say(f"checks.those.{name}"))
    parts += doc.text(*_breaks(config, result))
    cards = [_card(id, config, result, charts) for id in order if found[id].status != "skipped"]
    why = [doc.Text(why, "note", say("checks.titles", titles=t)) for why, t in skipped.items()]
    unchecked = doc.headed(say("status.skipped"), why)
    return parts + doc.evidence(say("evidence.checks"), [*cards, *unchecked])


def status_badge(id: str, finding: Finding, config: Config) -> Badge:
    usual = doc.badge(finding.status)
    if id in config.accept and finding.status in TROUBLE:
        return doc.badge("accepted", say("checks.accepted", status=usual.text))
    return usual


def tests_table(caption: Words, findings: list[Finding]) -> list[Part]:
    tests = (test for finding in findings for test in finding.tests.values())
    rows = ([test.label, figure(test.statistic), p_cell(test.p), test.note] for test in tests)
    return doc.table(caption, doc.columns("test", "statistic p", prose="note"), rows)


def _breaks(config: Config, result: Result) -> Iterator[Words]:
    """The test at each date that the config names."""
    models = result.declared, result.recommended
    before, after = (
        [t for key, t in m.assumptions["stability"].tests.items() if key.startswith("chow")]
        for m in models
    )
    level = 1 - result.confidence
    for date, first, second in zip_longest(config.breaks if before else (), before, after):
        if first.p is None:
            yield say("checks.break_untested", date=period_name(date), why=first.note)
            continue
        yield say("checks.break", date=period_name(date), changed=first.p < level, p=first.p)
        if first.p < level and second and (second.p or 0) >= level:
            yield say("checks.break_treated")


def _actions(id: str, diagnosis: Diagnosis, most: int) -> list[Words]:
    """Where the two models meet a fault in their own ways, each has its say."""
    effects, predictions = (
        [each.action for each in own if each.cause == id]
        for own in (diagnosis.for_effects, diagnosis.applied)
    )
    if effects == predictions:
        return [say("done.for_both", actions=effects, most=most)]
    told = {"done.for_effects": effects, "done.for_predictions": predictions}
    return [say(code, actions=actions, most=most) for code, actions in told.items() if actions]


def _with_role(status: Badge, id: str, result: Result) -> Badge:
    if id in result.diagnosis.causes:
        return replace(status, text=say("checks.root_cause", status=status.text))
    if id in result.diagnosis.consequences:
        return replace(status, text=say("checks.side_effect", status=status.text))
    return status


def _card(id: str, config: Config, result: Result, charts: Charts) -> doc.Card:
    finding = result.declared.assumptions[id]
    parts = [*doc.note(finding.question), *doc.text(finding.reason)]
    if finding.status != "pass":
        parts += doc.text(finding.stakes, label=say("checks.stakes"))
    parts += doc.text(*_what_was_done(id, result), label=say("checks.done"))
    pictures = list(map(_with_key, charts.checks.get(id, ())))
    if finding.status == "fail" and pictures:
        caption = doc.together(say(f"check.{id}.in_picture"), pictures[0].caption)
        pictures[0] = replace(pictures[0], caption=caption)
    parts += doc.figures(pictures)
    tests = tests_table(say("checks.tests_of", title=finding.title), [finding])
    parts += doc.details(say("checks.tests"), tests)
    return doc.Card(f"check-{id}", finding.title, [status_badge(id, finding, config)], parts)


def _with_key(chart: Chart) -> Chart:
    tinted = any(layer.kind == "matrix" for layer in chart.layers)
    return replace(chart, x_label=say("key.matrix")) if tinted else chart


def _what_was_done(id: str, result: Result, most: int = 20) -> list[Words]:
    diagnosis = result.diagnosis
    if applied := [
        each for each in (*diagnosis.for_effects, *diagnosis.applied) if each.cause == id
    ]:
        outcome = "done.fixed" if any(each.fixes for each in applied) else "done.allowed_for"
        if id in diagnosis.untreated:  # which speaks of the model that predicts
            tried = any(each.cause == id for each in diagnosis.applied)
            outcome = "done.partly" if tried else "done.effects_only"
        return [*_actions(id, diagnosis, most), say(outcome)]
    if id in diagnosis.untreated:
        tried = any(each.cause == id for each in diagnosis.rejected)
        return [say("done.in_vain" if tried else "done.nothing")]
    if id in diagnosis.causes:
        return [say("done.by_the_way")]
    if cause := diagnosis.consequences.get(id):
        return [say("done.side_effect", fault=say(f"check.{cause}.fault"))]
    return []
