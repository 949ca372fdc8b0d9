"""No remedy changes the question: the effect is the mean one, over all the rows."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from pipeline.report.phrases import shows_link
from tests.analysis.helpers import (
    effect,
    effect_codes,
    holds,
    noisy_line,
    other_figure,
    reported_effects,
    run,
)
from tests.benchmarks import designs


@pytest.mark.slow
@pytest.mark.parametrize(
    "design",
    [
        designs.large_accounts, designs.counts, designs.add_on, designs.uneven_uptake,
        designs.curved_control, designs.diminishing_returns,
    ],
)  # fmt: skip
def test_the_effect_holds_the_truth_where_the_best_fit_or_a_line_would_not(design):
    held = 0
    for seed in range(8):
        draw = design(np.random.default_rng(seed))
        predictors = list(draw.table.drop(columns="y"))
        held += holds(reported_effects(draw.table, predictors=predictors)["x"], draw.truth)
    assert held >= 6  # an honest interval falls short of this once in 170 tries


def test_an_effect_that_lives_in_the_tail_is_not_trimmed_away():
    table = designs.add_on(np.random.default_rng(0)).table
    model = run(table).result.recommended
    assert model.effects_model.set_aside == ()
    assert effect(model, "x").estimate == approx(table.groupby("x").y.mean().diff()[1])


def test_a_mistyped_predictor_is_one_named_stray_and_no_curve():
    table = noisy_line(120)
    table.loc[40, "x"] = 60
    result = run(table, predictors=["x", "z"]).result
    model, found = result.recommended, effect(result.recommended, "x")
    assert result.diagnosis.causes == ("outliers",)
    assert model.set_aside == model.effects_model.set_aside == ("41",)
    assert model.predictors == model.effects_model.predictors == ("x", "z")
    assert holds(found, 2)
    assert other_figure(found, "with_slips").per_step.estimate < 0.2
    assert effect_codes(result) == ["doubt.slips"]


def test_a_category_is_judged_as_a_whole_though_its_reference_is_small_and_middling():
    sizes = [12, 100, 100]
    y = np.repeat([10, 9.55, 10.45], sizes) + np.random.default_rng(0).normal(size=sum(sizes))
    result = run(pd.DataFrame({"x": np.repeat(["a", "b", "c"], sizes), "y": y})).result
    levels = list(result.recommended.effects)
    assert [each.claim for each in levels] == ["unclear", "unclear"]
    assert levels[0].term_p == levels[1].term_p < 0.001
    assert shows_link(levels, result)
