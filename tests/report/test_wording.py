"""What the page says in each branch. The made-up tables carry their own true effects."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest

from pipeline.report.render import summary_text
from pipeline.results import Interval, Reason
from pipeline.results.runs import Changes, EffectMove, Flip, ScoredPrediction
from tests.report.helpers import AWKWARD, NOW, Report, awkward, example, grouped, report_of, visible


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
        ("plain", r"^Each rise of 1 in x goes with a rise of 2\.0\d in y \(likely 1\.9\d to 2"),
        ("no effect", r"no clear link between x and y: \S+ \(−\S+ to \+\S+\) .* may still exist"),
        ("levels", r"by town: from (49|50)\.\d .* for “Town 0” to 7[67]\.\d .* for “Town 27”"),
        ("two levels", r"y averaged [23]\.\d+ more for “pool” than for the rest \(likely"),
        ("log", r"a rise of 10\.[4-6]\d*% in y"),  # e to the 0.1 is 1.105
        ("log-log", r"Each 1% rise in x goes with a rise of 0\.(79|80)\d*% in y"),
        ("turns", r"changes direction.* −3\.\d+ .* x is 1\.\d+ to 5\.\d+ and \+3\.\d+ .* to 9"),
        ("interaction", r"On average, .* a rise of 5\.\d+ in y .*allows for z, .* It varies"),
        ("exact", r"An exact formula ties y to x\. Each rise of 10 in x .* of 20 in y\.$"),
        ("three rows", r"too few rows to say what goes with y"),
        ("forty", r"There are also links with x\d, x\d, x\d and \d\d more\."),
        ("untreated", r"^It appears that each rise"),
        ("twins", r"together appear to go with y, but no single one stands out"),
        ("in time", r"y rose by (11\.99|12\.00) every 12 months"),
        ("walks", r"^From one month to the next, there is no clear link .* Series that drift"),
        ("ten", r"^Expect y to run from 53\.\d with x9 at −1 .* to 55\.\d with x9 at 1 "),
    ],
)
@pytest.mark.slow
def test_the_answer(name, pattern):
    assert re.search(pattern, awkward(name).answer)


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_nothing_is_said_to_cause_anything(name):
    text = re.sub("root cause", "", awkward(name).text)
    assert not re.search(r"\b(causes?|caused|leads to|drives)\b", text)


@pytest.mark.slow
def test_series_that_merely_trend_get_no_finding_in_the_answer_itself():
    said = example("gdp_sp500").said("answer")
    assert {"finding.short_run", "finding.number.unclear"} <= set(said)
    assert example("gdp_sp500").text.count("their changes") == 1
    untreated = report_of(example("gdp_sp500").config.model_copy(update={"remedies": ()}))
    assert "headline.shared_trend" in untreated.said("answer")
    assert not re.search(r"\d", untreated.answer.replace("S&P 500", ""))


def test_a_link_that_the_season_absorbs_is_neither_claimed_nor_denied():
    said = awkward("seasonal").said("answer")
    assert {"finding.number.unclear", "lead.may_exist"} <= set(said)
    assert said["finding.other.without_season"]["size"].values["value"].startswith("−2")


def test_one_row_that_decides_the_slope_gives_no_figure():
    fourth = grouped("anscombe")[1]["IV"]
    assert "headline.unreliable" in fourth.said("answer")
    assert not re.search(r"\d", fourth.answer)


def test_a_withheld_effect_is_quoted_nowhere_in_the_answer_or_the_effects():
    report = with_effect(awkward("plain"), claim="withheld", caveat="It rests on one row.")
    said = report.said("answer") | report.said("effects")
    assert not {"size.rise", "finding.sentence", "effects.table"} & set(said)
    assert said["link.withheld"] == {"names": ["x"], "caveat": "It rests on one row."}


def test_a_caveat_softens_the_headline_and_is_said_once():
    report = with_effect(awkward("plain"), caveat="It may stand in for the season.")
    said = report.said("answer")
    assert said["finding.sentence"]["hedged"] and "link.caveat" in said
    assert report.text.count("It may stand in for the season.") == 1


@pytest.mark.slow
def test_one_clear_effect_in_a_model_no_better_than_chance_is_softened():
    report = awkward("forty")
    assert "lead.fluke" not in report.said("answer")
    model = report.result.declared
    result = replace(report.result, declared=replace(model, fit=replace(model.fit, f_p=0.3)))
    said = Report(report.config, result, report.charts).said("answer")
    assert said["finding.sentence"]["hedged"] and "lead.fluke" in said


def test_an_unsound_verdict_silences_even_a_clear_effect():
    report = with_verdict(awkward("plain"), "unsound", Reason("unsound", "It is broken."))
    assert not {"size.rise", "finding.sentence"} & set(report.said("answer"))
    assert "effects.unsound" in report.said("effects")


def test_after_a_break_the_figure_is_an_average_and_each_period_has_its_own():
    now = awkward("plain").result.recommended.effects[0].per_step
    parts = {"before 2020-03": Interval(7, 6, 8), "from 2020-03": now}
    report = with_effect(awkward("plain"), parts=parts, varies=True)
    assert re.match(
        r"On average, .* \+7\.0 \(.*\) before 2020-03 and \+2\.0.* from 2020-03", report.answer
    )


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
        "c 70 60.0 58.0 to 62.0 ✕ Outside",
    ):
        assert said in visible(files["page.html"])
    assert "figures/runs-1.svg" in files
    assert "- 1 row was added" in summary_text(report.config, report.result, busy)
