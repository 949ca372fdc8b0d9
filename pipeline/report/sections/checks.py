"""The assumptions: a table at a glance, then a card for each one that could be checked."""

from dataclasses import replace

from pipeline.config.schema import Config
from pipeline.report.cells import figure, p_cell
from pipeline.report.document import (
    Badge,
    Card,
    Column,
    Part,
    Text,
    badge,
    details,
    figures,
    linked,
    note,
    numbers,
    table,
    text,
)
from pipeline.results import Finding, Result
from pipeline.results.charts import Charts

WORST_FIRST = ("fail", "caution", "pass", "skipped")
TROUBLE = {"fail", "caution"}


def checks(config: Config, result: Result, charts: Charts) -> list[Part]:
    findings, causes = result.declared.assumptions, result.diagnosis.causes
    order = sorted(
        findings, key=lambda id: (id not in causes, WORST_FIRST.index(findings[id].status))
    )
    run = [id for id in order if findings[id].status != "skipped"]
    glance = (
        [
            linked(findings[id].title, f"#check-{id}" if id in run else None),
            _with_role(status_badge(id, findings[id], config), id, result),
        ]
        for id in order
    )
    skipped: dict[str, list[str]] = {}
    for id in order[len(run) :]:
        skipped.setdefault(findings[id].reason, []).append(findings[id].title)
    return [
        *text(
            "A regression rests on assumptions. These checks put them to the model as declared"
            + (", before any remedy." if result.recommended.remedies else "."),
        ),
        *table("The checks at a glance", [Column("Check"), Column("Result")], glance),
        *(Text(reason, "note", f"{'; '.join(titles)}.") for reason, titles in skipped.items()),
        *(_card(id, config, result, charts) for id in run),
    ]


def status_badge(id: str, finding: Finding, config: Config) -> Badge:
    usual = badge(finding.status)
    if id in config.accept and finding.status in TROUBLE:
        return badge("accepted", f"{usual.text}, accepted")
    return usual


def tests_table(caption: str, findings: list[Finding]) -> list[Part]:
    rows = (
        [test.label, figure(test.statistic), p_cell(test.p), test.note]
        for finding in findings
        for test in finding.tests.values()
    )
    return table(
        caption, [Column("Test"), *numbers("Statistic", "p"), Column("Note", "prose")], rows
    )


def _with_role(status: Badge, id: str, result: Result) -> Badge:
    if id in result.diagnosis.causes:
        return replace(status, text=f"{status.text}: root cause")
    if id in result.diagnosis.consequences:
        return replace(status, text=f"{status.text}: side effect")
    return status


def _card(id: str, config: Config, result: Result, charts: Charts) -> Card:
    finding = result.declared.assumptions[id]
    parts = [*note(finding.question), *text(finding.reason)]
    if finding.status != "pass":
        parts += text(finding.stakes, label="Why it matters.")
    parts += text(_what_was_done(id, result), label="What was done.")
    parts += figures(charts.checks.get(id, ()))
    parts += details("Test figures", tests_table(f"Tests: {finding.title}", [finding]))
    return Card(f"check-{id}", finding.title, [status_badge(id, finding, config)], parts)


def _what_was_done(id: str, result: Result) -> str | None:
    diagnosis = result.diagnosis
    if applied := [each for each in diagnosis.applied if each.cause == id]:
        outcome = "This allows for the fault, but does not remove it."
        if id in diagnosis.untreated:
            outcome = "Part of the fault remains."
        elif any(each.fixes for each in applied):
            outcome = "This fixes the fault."
        return " ".join([*(f"{each.action}." for each in applied), outcome])
    if id in diagnosis.untreated:
        tried = any(each.cause == id for each in diagnosis.rejected)
        opening = "Nothing that was tried helped" if tried else "No remedy was applied"
        return f"{opening}, so the fault remains."
    if id in diagnosis.causes:
        return "The recommended model deals with it, with no remedy of its own."
    if cause := diagnosis.consequences.get(id):
        fault = result.declared.assumptions[cause].fault
        return f"It needs no remedy of its own, being a side effect of {fault}."
    return None
