"""What the first screen may say, given what the model found."""

import numpy as np
import pandas as pd
import yaml
from pytest import approx

from pipeline.report.render import headline
from pipeline.report.sections.answer import NO_FINDING, sentences
from tests.analysis.helpers import effect, monthly, noisy_line, run


def walk(drift=0.0, n=200):
    return monthly(pd.DataFrame({"y": np.random.default_rng(2).normal(drift, size=n).cumsum()}))


def reasons(result):
    verdict = result.verdict
    return " ".join(r.text for r in (*verdict.effects_reasons, *verdict.predictions_reasons))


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
    assert pinned.declared.terms == result.recommended.terms
    assert headline(pinned) == headline(result)
    assert pinned.verdict.effects == "caution"


def test_only_a_predictor_that_drifts_can_share_a_trend():
    steady = monthly(noisy_line().assign(y=lambda t: t.y + t.index / 10))
    drifting = steady.assign(x=lambda t: t.x - t.index / 100)
    said = [NO_FINDING in sentences(run(table).result) for table in (steady, drifting)]
    assert said == [False, True]


def test_a_change_of_level_is_dated():
    table = monthly(noisy_line().assign(y=lambda t: t.y + t.z - 30 * (t.index >= 120)))
    assert "around 2010-01" in reasons(run(table).result)
    pinned = run(table, predictors=["after(2010-01)"]).result
    assert headline(pinned) == "The time from 2010-01 on appears to go with a fall in y."


def test_a_line_forced_through_zero_is_freed_rather_than_bent():
    table = noisy_line().assign(x=lambda t: t.x + 4, y=lambda t: t.y + 30)
    result = run(table, intercept=False).result
    assert result.recommended.remedies == ("intercept",)
    assert yaml.safe_load(result.diagnosis.pin)["intercept"] is True


def test_unnamed_groups_of_alike_rows_put_both_verdicts_in_doubt():
    table = noisy_line(400).assign(y=lambda t: t.y + 3 * np.sin((t.index // 20) ** 2))
    result = run(table).result
    assert (result.verdict.effects, result.verdict.predictions) == ("caution", "caution")
    assert "“cluster”" in reasons(result)


def test_a_yes_or_no_cannot_be_predicted_above_one():
    table = noisy_line().assign(y=lambda t: (t.y > 5).astype(int))
    predictions = run(table, predict=[{"x": 5}], remedies="none").predictions
    assert "cannot be above 1" in predictions.note[0]


def test_copied_rows_are_told_from_rows_that_agree_by_rounding():
    table = noisy_line(300)
    doubled = run(pd.concat([table, table.head(100)])).result
    assert "100 rows repeat others" in reasons(doubled)
    assert (doubled.verdict.effects, doubled.verdict.predictions) == ("caution", "caution")
    assert "repeat others" not in reasons(run(table.round()).result)
