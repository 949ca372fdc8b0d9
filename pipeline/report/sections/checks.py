"""The assumptions: a table at a glance, then a card for each one that could be checked."""

from dataclasses import replace

from pipeline.config.schema import Config
from pipeline.report import document as doc
from pipeline.report.cells import figure, p_cell
from pipeline.report.document import Badge, Part
from pipeline.results import Finding, Result
from pipeline.results.charts import Chart, Charts
from pipeline.results.messages import Words, say

WORST_FIRST = ("fail", "caution", "pass", "skipped")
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
            done = doc.together(*_what_was_done(id, result)) or finding.reason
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
    parts += doc.figures(map(_with_key, charts.checks.get(id, ())))
    tests = tests_table(say("checks.tests_of", title=finding.title), [finding])
    parts += doc.details(say("checks.tests"), tests)
    return doc.Card(f"check-{id}", finding.title, [status_badge(id, finding, config)], parts)


def _with_key(chart: Chart) -> Chart:
    tinted = any(layer.kind == "matrix" for layer in chart.layers)
    return replace(chart, x_label=say("key.matrix")) if tinted else chart


def _what_was_done(id: str, result: Result) -> list[Words]:
    diagnosis = result.diagnosis
    if applied := [each for each in diagnosis.applied if each.cause == id]:
        outcome = "done.fixed" if any(each.fixes for each in applied) else "done.allowed_for"
        actions = (say("done.action", action=each.action) for each in applied)
        return [*actions, say("done.partly" if id in diagnosis.untreated else outcome)]
    if id in diagnosis.untreated:
        tried = any(each.cause == id for each in diagnosis.rejected)
        return [say("done.in_vain" if tried else "done.nothing")]
    if id in diagnosis.causes:
        return [say("done.by_the_way")]
    if cause := diagnosis.consequences.get(id):
        return [say("done.side_effect", fault=result.declared.assumptions[cause].fault)]
    return []
