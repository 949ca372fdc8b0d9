"""What is in the summary, what is in the evidence, and what a cut list says."""

from dataclasses import replace

import pytest

from pipeline.report import document as doc
from pipeline.report.page import report_page
from pipeline.report.sections.changes import change_sentences
from pipeline.report.wording import wording
from tests.report.helpers import NOW, Reader, Report, awkward, eventful, messages_in


def section(report, id, changes=None):
    page = report_page(report.config, report.result, report.charts, NOW, changes, None)
    return next(each for each in page.sections if each.id == id)


def table_in(section):
    return next(part for part in section.parts if isinstance(part, doc.TablePart))


def headings(page):
    return [attributes["id"] for tag, attributes in Reader(page).tags if tag == "h2"]


@pytest.mark.slow
def test_the_summary_comes_first_and_the_evidence_is_folded():
    report = awkward("ten")
    page = report.render(eventful(report.result))["page.html"]
    summary, evidence = page.split(b'<section class="evidence">')
    in_both = ["changes", "effects", "predictions", "checks"]
    assert headings(summary) == ["answer", *in_both]
    assert headings(evidence)[:3] == ["evidence", "changes-evidence", "effects-evidence"]
    assert headings(evidence)[-1] == "appendix"
    assert evidence.count(b'<details class="fold">') == len(headings(evidence)) - 1


def test_a_section_dropped_from_the_summary_takes_its_evidence(styled):
    template = '{% extends "report.j2" %}{% block checks %}{% endblock %}'
    assert {"checks", "checks-evidence"} <= set(headings(awkward("plain").files["page.html"]))
    left = headings(styled({"report.j2": template})["page.html"])
    assert {"effects", "data"} <= set(left)
    assert not {"checks", "checks-evidence"} & set(left)


@pytest.mark.slow
def test_what_the_summary_has_no_room_for_is_in_the_evidence():
    report = awkward("forty")
    effects = section(report, "effects")
    brief, whole = table_in(effects.summary), table_in(effects.evidence)
    assert [row[0] for row in brief.rows] == list(report.result.leading[:8])
    assert messages_in(effects.summary)["effects.cut"] == {"shown": 8, "count": 40}
    assert len(whole.rows) == 40

    changes = section(report, "changes", eventful(report.result))
    *first, more = changes.summary.parts[1].items
    rest = changes.evidence.parts[0].items
    assert [*first, *rest] == list(change_sentences(report.result, eventful(report.result)))
    assert (more.code, more.values) == ("page.more", {"count": len(rest)})
    assert list(doc.charts_in([changes.evidence])) == list(doc.charts_in([changes])) != []


def test_the_summary_names_every_check_and_what_was_done_about_a_fault():
    report = awkward("untreated")
    summary = section(report, "checks").summary
    assert "done.nothing" in messages_in(table_in(summary))
    said = repr(wording()(summary))
    findings = report.result.declared.assumptions.values()
    assert [each.title for each in findings if each.title not in said] == []


def test_predictions_show_the_input_that_varies():
    predictions = wording()(section(awkward("ten"), "predictions"))
    table = table_in(predictions)
    assert table.heads[0].title == "x9"
    assert [row[0] for row in table.rows] == ["−1", "0", "1"]
    assert all(f"x{at}: 0.5" in predictions.parts[1].text for at in range(9))


@pytest.mark.slow
def test_a_cut_list_says_so_and_names_the_file_that_has_the_rest():
    predictions = wording()(section(awkward("tiny"), "predictions"))
    assert "the first 6 of 10; predictions.csv" in table_in(predictions.summary).caption
    assert len(table_in(predictions.evidence).rows) == 10
    assert "and 21 more (results.json" in awkward("levels").text

    [table] = doc.table("Long", doc.numbers("n"), ([str(n)] for n in range(251)))
    assert "the first 250 of 251; results.json" in wording()(table).caption

    report = awkward("hostile")
    model = report.result.declared
    many = replace(model, unusual_rows=model.unusual_rows[:1] * 10, set_aside=("a",) * 201)
    result = replace(report.result, declared=many, recommended=many)
    said = repr(wording()(section(Report(report.config, result, report.charts), "unusual")))
    assert "rows.csv" in said
    assert "and 2 more (results.json" in said
