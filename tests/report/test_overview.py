import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from pipeline.analysis.effects.heterogeneity import compare_groups
from pipeline.report.overview import overview_page
from pipeline.results.runs import Group
from tests.report.helpers import (
    NOW,
    Reader,
    awkward,
    example,
    from_frame,
    grouped,
    messages_in,
    overview,
    visible,
)


@cache
def sloping(slope, scale=1):
    x = np.arange(1.0, 61)
    noise = np.random.default_rng(1).normal(size=60)
    return from_frame(pd.DataFrame({"x": scale * x, "y": 500 + slope * scale * x + noise}))


def text_of(reports, extra=()):
    config = sloping(2).config.model_copy(update={"by": "region"})
    return visible(overview(config, reports, extra)["page.html"])


def said_of(reports, extra=()):
    groups = [Group(value, None, each.result, None) for value, each in reports.items()]
    differences = compare_groups([group.result for group in groups])
    return messages_in(overview_page(sloping(2).config, [*groups, *extra], differences, NOW, ()))


def test_groups_that_differ():
    text = text_of({"North": sloping(2), "South": sloping(-3)})
    assert "The link between x and y differs between the 2 groups: for each 10 more" in text
    assert re.search(
        r"from −(30\.0|29\.9)\d \(.*?\) for South to \+(20\.0|19\.9)\d \(.*?\) for North", text
    )
    assert "a rise in y in 1 of 2 groups and a fall in 1." in text


def test_each_group_keeps_its_own_step_and_only_the_chart_puts_them_on_one():
    reports = {"A": sloping(2), "B": sloping(2), "Wide": sloping(2, scale=10)}
    said, text = said_of(reports), text_of(reports)
    assert {"overview.alike", "overview.chart.rescaled"} <= set(said)
    assert said["overview.chart"]["step"] == "+10"
    assert re.search(r"A 60 \+10 \+(20\.0|19\.9).* Wide 60 \+100 \+(200\.0|199\.9)", text)


@pytest.mark.parametrize("sign", [1, -1])
def test_figures_for_different_steps_are_not_given_as_a_range(sign):
    text = text_of({"A": sloping(5 * sign), "Wide": sloping(2 * sign, scale=10)})
    assert re.search(
        r"the steepest is .*? per 10 for A, and the flattest .*? per 100 for Wide", text
    )


def test_a_failed_group_is_named_in_the_answer_with_its_reason_below():
    failed = Group("West", None, None, "y never varies")
    said = said_of({"North": sloping(2)}, [failed])
    assert "overview.too_few_groups" in said
    assert said["overview.missing"] == {"groups": ["West"]}
    assert "y never varies" in text_of({"North": sloping(2)}, [failed])


def test_no_group_at_all_has_a_result():
    said = said_of({}, [Group("West", None, None, "y never varies")])
    assert "overview.no_reports" in said
    assert "trust.question.effects" not in said


def test_each_level_of_a_category_is_named_in_the_comparison():
    text = text_of({"A": awkward("two levels"), "B": awkward("two levels")})
    assert "pool: yes Not clearly 2" in text


@pytest.mark.slow
def test_the_head_gives_the_period_of_all_the_groups():
    said = said_of({"A": example("flu"), "B": awkward("seasonal")})
    assert said["page.span"] == {"first": "January 2000", "last": "December 2024"}


@pytest.mark.slow
def test_anscombe_links_to_every_set_and_quotes_no_slope_for_the_fourth():
    page = overview(*grouped("anscombe"))["page.html"]
    links = {attributes["href"] for tag, attributes in Reader(page).tags if tag == "a"}
    assert links >= {f"{name}/page.html" for name in ("I", "II", "III", "IV")}
    assert "IV 11 – ✕ Unsound" in visible(page)
