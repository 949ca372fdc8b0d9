"""What the page says in each branch. The made-up tables carry their own true effects."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest

from pipeline.report.render import summary_text
from pipeline.results import Interval, Reason
from pipeline.results.runs import Changes, EffectMove, Flip, ScoredPrediction
from tests.report.helpers import AWKWARD, NOW, Report, awkward, example, grouped, visible


def with_effect(report, **changed):
    model = report.result.recommended
    effects = (replace(model.effects[0], **changed), *model.effects[1:])
    result = replace(report.result, recommended=replace(model, effects=effects))
    return Report(report.config, result, report.charts)


def with_verdict(report, level, *reasons):
    verdict = replace(report.result.verdict, effects=level, effects_reasons=reasons)
    return Report(report.config, replace(report.result, verdict=verdict), report.charts)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("plain", r"^ A rise in x goes with a rise in y\. An increase of 1 in x .* of 2\.0\d in y"),
        ("no effect", r"no clear link between y and x.* from a fall of .* may still exist"),
        ("levels", r"“Town 0”, .*27 other categories of town .* 2[67]\.\d higher for “Town 27”"),
        ("two levels", r"“yes” rather than “no” goes with a rise of [23]\.\d+ in y \(likely"),
        ("log", r"a rise of 10\.[4-6]\d*% in y"),  # e to the 0.1 is 1.105
        ("log-log", r"An increase of 1% in x goes with a rise of 0\.(79|80)\d*% in y"),
        ("turns", r"changes direction.* a fall of .* x is 1\.\d+ to 5\.\d+ and a rise .* to 9"),
        ("interaction", r"a rise of 5\.\d+ in y on average .*other things equal"),
        ("exact", r"An exact formula ties y to x\. $"),
        ("three rows", r"too few rows to say what goes with y"),
        ("forty", r"There are also links with x\d, x\d, x\d and \d\d more\."),
        ("untreated", r"appears to go with"),
        ("twins", r"together appear to go with y, but no single one stands out"),
        ("in time", r"The passing of 100 months goes with a rise of (99\.9|100\.0)\d* in y"),
        ("walks", r"No finding: y and x merely trend together"),
    ],
)
def test_the_answer(name, pattern):
    assert re.search(pattern, awkward(name).answer)


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_nothing_is_said_to_cause_anything(name):
    text = re.sub("root cause", "", awkward(name).text)
    assert not re.search(r"\b(causes?|caused|leads to|drives)\b", text)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gdp_sp500", "chevron"])
def test_series_that_trend_are_called_no_finding_in_the_answer_itself(name):
    assert {"headline.shared_trend", "lead.no_finding"} & set(example(name).said("answer"))


def test_a_link_that_the_season_absorbs_is_neither_claimed_nor_denied():
    said = awkward("seasonal").said("answer")
    assert {"headline.season", "headline.appears", "lead.lost_to_season"} <= set(said)
    assert not said["claim.number"]["up"]


def test_one_row_that_decides_the_slope_gives_no_figure():
    fourth = grouped("anscombe")[1]["IV"]
    assert "headline.unreliable" in fourth.said("answer")
    assert not re.search(r"\d", fourth.answer)


def test_a_withheld_effect_is_quoted_nowhere_in_the_answer_or_the_effects():
    report = with_effect(awkward("plain"), claim="withheld", caveat="It rests on one row.")
    said = report.said("answer") | report.said("effects")
    assert not {"size.rise", "claim.number", "effects.table"} & set(said)
    assert said["link.withheld"] == {"names": ["x"], "caveat": "It rests on one row."}


def test_a_caveat_softens_the_headline_and_is_said_once():
    report = with_effect(awkward("plain"), caveat="It may stand in for the season.")
    assert {"headline.appears", "link.caveat"} <= set(report.said("answer"))
    assert report.text.count("It may stand in for the season.") == 1


def test_one_clear_effect_in_a_model_no_better_than_chance_is_softened():
    report = awkward("interaction")
    model = report.result.recommended
    result = replace(report.result, recommended=replace(model, fit=replace(model.fit, f_p=0.3)))
    said = Report(report.config, result, report.charts).said("answer")
    assert {"headline.appears", "lead.fluke"} <= set(said)


def test_an_unsound_verdict_silences_even_a_clear_effect():
    report = with_verdict(awkward("plain"), "unsound", Reason("unsound", "It is broken."))
    assert not {"size.rise", "claim.number"} & set(report.said("answer"))
    assert "effects.unsound" in report.said("effects")


def test_after_a_break_the_figure_is_dated():
    now = awkward("plain").result.recommended.effects[0].per_step
    parts = {"before 2020-03": Interval(7, 6, 8), "from 2020-03": now}
    report = with_effect(awkward("plain"), parts=parts, since="2020-03")
    assert "in y from 2020-03 (likely" in report.answer
    assert "a rise of 7.0 before 2020-03" in report.text


def test_every_reason_reaches_the_page_and_the_mail():
    reasons = [Reason("caution", f"Doubt {n}.") for n in range(5)]
    report = with_verdict(awkward("plain"), "caution", *reasons)
    for text in (report.text, summary_text(report.config, report.result, None)):
        assert [reason for reason in reasons if reason.text not in text] == []


def test_an_accepted_fault_is_shown_without_the_alarm():
    report = awkward("untreated")
    for section, code in (("checks", "checks.accepted"), ("answer", "trust.accepted")):
        assert code in report.said(section, accept=("linearity",))
        assert code not in report.said(section)


@pytest.mark.slow
def test_flu_says_that_eleven_fitted_counts_are_negative():
    assert re.search(r"11 rows[^.]* negative", example("flu").text)


@pytest.mark.slow
def test_the_appendix_gives_rs_figures_for_flu():
    appendix = example("flu").text.rpartition("Appendix")[2]
    for figure in ("R² 0.412", "F 32.21", "Critical F at 5% 4.05", "−871.09 153.5"):
        assert figure in appendix


@pytest.mark.slow
def test_the_head_gives_the_date_the_period_and_the_rows():
    assert (
        "Made 5 March 2024, 06:30 UTC Data from October 2015 to September 2019"
        in example("flu").text
    )
    assert "2,440 of 2,930 rows used" in example("houses").text


def test_since_the_last_run():
    report, earlier = awkward("plain"), NOW - timedelta(days=30)
    before, now = Interval(1.5, 1.4, 1.6), Interval(2, 1.9, 2.1)
    quiet = Changes(earlier, 1, 0, 0, (), False, (), (), None, {}, ())
    busy = replace(
        quiet,
        rows_revised=3,
        revised_ids=("a", "b"),
        moved=(EffectMove("x", before, now, before),),
        flips=(Flip("effects", "caution", "sound"),),
        paths={"x": ((earlier, before), (NOW, now))},
        scored=(ScoredPrediction("c", earlier, Interval(60, 58, 62), 70, False),),
    )
    assert "Since the last run" not in report.text
    assert "1 row was added. No effect moved" in visible(report.render(quiet)["page.html"])
    files, slope = report.render(busy), report.result.recommended.effects[0].estimate
    for said in (
        "the run of 4 February 2024",
        "1 row was added and 3 rows were revised (a, b and 1 more).",
        "The verdict on the effects went from caution to sound.",
        f"moved from +1.50 to +{slope:.2f}",
        "c 70 60 58 to 62 ✕ Outside",
    ):
        assert said in visible(files["page.html"])
    assert "figures/runs-1.svg" in files
    assert "- 1 row was added" in summary_text(report.config, report.result, busy)
