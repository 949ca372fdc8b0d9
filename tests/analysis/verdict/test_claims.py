"""What the verdict may say, given what the model found."""

import numpy as np
import pandas as pd
import pytest
import yaml
from pytest import approx

from tests.analysis.helpers import (
    effect,
    effect_codes,
    holds,
    monthly,
    noisy_line,
    other_figure,
    run,
    term,
    unworded,
)
from tests.benchmarks import designs


def walk(drift=0.0, n=200):
    return monthly(pd.DataFrame({"y": np.random.default_rng(2).normal(drift, size=n).cumsum()}))


def test_the_naive_guess_knows_what_a_lag_of_the_response_knows():
    table = walk()
    result = run(table, predictors=["lag(y)"]).result
    trial = result.validation.cross_validation
    assert trial.naive.mae == approx(table.y.diff().abs().tail(trial.rows).mean())
    assert result.verdict.predictions != "sound"


def test_the_trend_of_a_walk_is_its_mean_step_and_can_be_pinned():
    table = walk(drift=0.3)
    result = run(table, predictors=["trend"], remedies=["differences"]).result
    assert effect(result.recommended, "trend").estimate == approx(table.y.diff().mean())
    pinned = run(table, **yaml.safe_load(result.diagnosis.pin)).result
    assert pinned.recommended.effects[0].per_step == result.recommended.effects[0].per_step
    assert pinned.verdict.effects == result.verdict.effects


@pytest.mark.slow
def test_only_a_predictor_that_drifts_can_share_a_trend():
    steady = monthly(noisy_line().assign(y=lambda t: t.y + t.index / 10))
    drifting = steady.assign(x=lambda t: t.x - t.index / 100)
    said = [run(table).result.diagnosis.shared_trend for table in (steady, drifting)]
    assert said == [False, True]


def test_a_change_of_level_is_dated():
    table = monthly(noisy_line().assign(y=lambda t: t.y + t.z - 30 * (t.index >= 120)))
    result = run(table).result
    assert result.diagnosis.causes == ("stability",)
    assert holds(term(result.recommended.effects_model, "after(2010-01)"), -30)
    (fall,) = run(table, predictors=["after(2010-01)"]).result.recommended.effects
    assert (fall.claim, fall.since) == ("lower", "2010-01")
    assert holds(fall, -30)


def test_a_line_forced_through_zero_is_freed_rather_than_bent():
    table = noisy_line().assign(x=lambda t: t.x + 4, y=lambda t: t.y + 30)
    result = run(table, intercept=False).result
    model = result.recommended
    assert model.predictors == model.effects_model.predictors == ("x",)
    assert [each.remedy for each in result.diagnosis.applied if each.fixes] == ["intercept"]
    assert yaml.safe_load(result.diagnosis.pin)["intercept"] is True


def test_unnamed_groups_of_alike_rows_put_both_verdicts_in_doubt():
    table = noisy_line(400).assign(y=lambda t: t.y + 3 * np.sin((t.index // 20) ** 2))
    result = run(table).result
    assert (result.verdict.effects, result.verdict.predictions) == ("caution", "caution")
    assert effect_codes(result) == ["doubt.file_order"]


def test_a_yes_or_no_cannot_be_predicted_above_one():
    table = noisy_line().assign(y=lambda t: (t.y > 5).astype(int))
    predictions = run(table, predict=[{"x": 5}], remedies="none").predictions
    assert "cannot be above 1" in predictions.note[0]


def test_copied_rows_are_told_from_rows_that_agree_by_rounding():
    table = noisy_line(300)
    doubled = unworded(pd.concat([table, table.head(100)]))
    (reason,) = doubled.verdict.effects_reasons
    assert (reason.code, reason.text.values["count"]) == ("doubt.copies", 100)
    assert (doubled.verdict.effects, doubled.verdict.predictions) == ("caution", "caution")
    assert "doubt.copies" not in effect_codes(run(table.round()).result)


def test_a_hidden_factor_shrinks_an_effect():
    table = noisy_line().assign(x=lambda t: t.x + t.z, y=lambda t: t.y - 2 * (t.x - t.z) + 4 * t.z)
    result = run(table, models={"more": {"predictors": ["x", "z"]}}).result
    (shift,) = result.controls
    assert result.verdict.effects == "caution"
    assert effect_codes(result) == ["doubt.hidden_factor"]
    assert run(table, predictors=["x", "z"]).result.verdict.effects == "sound"
    assert (shift.control, shift.change) == ("z", "shrinks")
    assert shift.alone.estimate == approx(np.polyfit(table.x, table.y, 1)[0])


def test_among_many_predictors_weak_evidence_is_marked():
    rng = np.random.default_rng(3)
    table = pd.DataFrame(rng.normal(size=(110, 40))).add_prefix("x")
    result = unworded(table.assign(y=5 * table.x0 + rng.normal(size=110)), predictors=list(table))
    real, *flukes = (e for e in result.recommended.effects if e.claim != "unclear")
    assert (real.predictor, real.caveat, result.verdict.effects) == ("x0", None, "sound")
    assert {each.caveat.code for each in flukes} == {"doubt.one_of_many"}


def logs_in_two_groups(spread):
    rng, wide = np.random.default_rng(0), np.arange(4000) % 2 == 1
    y = np.exp(np.where(wide, 2.6, 3) + np.where(wide, spread, 0.3) * rng.normal(size=4000))
    return pd.DataFrame({"x": np.where(wide, "wide", "narrow"), "y": y})


@pytest.mark.parametrize("variance", [[], ["x"]])
def test_a_declared_log_is_in_doubt_where_the_mean_moves_the_other_way(variance):
    result = run(logs_in_two_groups(1.2), response="log(y)", variance=variance).result
    found = effect(result.recommended, "x[wide]")
    assert holds(found.percent, 100 * np.expm1(2.6 - 3))
    of_means = np.exp(2.6 + 1.2**2 / 2) - np.exp(3 + 0.3**2 / 2)
    assert holds(other_figure(found, "of_the_mean").per_step, of_means)
    assert (result.verdict.effects, effect_codes(result)) == ("caution", ["doubt.mean_differs"])


def test_a_declared_log_is_sound_where_the_mean_falls_too():
    result = run(logs_in_two_groups(0.6), response="log(y)").result
    assert result.diagnosis.causes == ("constant_variance",)
    assert result.verdict.effects == "sound"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("design", "code"),
    [
        (designs.one_treated_site, "doubt.one_cluster"),
        (designs.nothing_to_compare, "doubt.unmatched"),
        (designs.high_values_go_missing, "doubt.dropped_differ"),
    ],
)
def test_what_the_data_cannot_settle_is_not_called_sound(design, code, seed):
    draw = design(np.random.default_rng(seed))
    predictors = [name for name in ("x", "age") if name in draw.table]
    result = run(draw.table, predictors=predictors, **draw.keys).result
    assert result.verdict.effects != "sound"
    assert code in effect_codes(result)


def test_rows_that_go_missing_at_random_raise_no_doubt():
    table = noisy_line(300).assign(x=lambda t: t.x.where(t.index % 2 == 0))
    assert run(table).result.verdict.effects == "sound"


def test_the_focus_leads_and_is_all_that_the_verdict_judges():
    table = noisy_line(300).assign(twin=lambda t: t.z + 0.02 * np.sin(t.index**2))
    table["y"] -= 1.6 * table.x
    every, on_x, on_z = (
        run(table, predictors=["z", "twin", "x"], focus=focus).result
        for focus in ([], ["x"], ["z"])
    )
    assert effect_codes(every) == effect_codes(on_z) == ["doubt.twins"]
    assert on_x.verdict.effects == "sound"
    assert (every.leading[0], on_z.leading[0], on_z.focus) == ("x", "z", ("z",))
    assert effect(on_x.recommended, "x").per_step == effect(every.recommended, "x").per_step
    assert holds(effect(on_x.recommended, "x"), 0.4)


def test_a_line_that_the_config_keeps_through_a_curve_is_not_sound():
    table = noisy_line().assign(y=lambda t: t.x**2 + t.z / 3)
    table = pd.concat([table, table.assign(x=-table.x, y=table.y + table.z[::-1].to_numpy() / 9)])
    assert "doubt.remains" in effect_codes(run(table, remedies="none").result)
    assert run(table).result.verdict.effects == "sound"
