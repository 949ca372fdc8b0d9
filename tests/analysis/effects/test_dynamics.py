"""Effects in time, each on a series whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter

from pipeline.analysis.analyse import quietly
from pipeline.analysis.checks import stationarity
from pipeline.analysis.effects.dynamics import chance_of_drifting_apart
from tests.analysis.helpers import declared_fit, effect, holds, monthly, other_figure, run
from tests.benchmarks.designs import ar


def analysed(x, y, **keys):
    result = run(monthly(pd.DataFrame({"x": x, "y": y})), **keys).result
    return result, effect(result.recommended, "x")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("now_and_later", "kept"), [([0.4, 0.4, 0.2], 0), ([0.3], 0.7)], ids=["short", "long_tail"]
)
def test_an_effect_that_carries_over_has_a_total_and_an_immediate_part(now_and_later, kept, rng):
    x = ar(rng, 300, 0.5)
    y = 50 + lfilter(now_and_later, [1, -kept], x) + rng.normal(0, 0.3, 300)
    result, found = analysed(x[60:], y[60:])
    assert holds(found, 1)
    assert holds(found.immediate, now_and_later[0])
    assert other_figure(found, "declared").per_step.estimate < found.per_step.low
    assert result.verdict.effects == "sound"


def test_errors_that_carry_over_are_no_delayed_effect(rng):
    x = ar(rng, 240, 0.5)
    result, found = analysed(x, 50 + x + ar(rng, 240, 0.7))
    assert found.estimate == approx(1, abs=3 * found.se)
    assert found.immediate is None
    assert "autoregression" in result.recommended.effects_model.remedies


def test_a_declared_lag_of_the_response_gives_the_long_run_multiplier(rng):
    x = rng.normal(size=200)
    y = lfilter([1], [1, -0.6], 0.8 * x + rng.normal(0, 0.5, 200))
    _, found = analysed(x, y, predictors=["x", "lag(y)"], remedies="none")
    now, kept, _ = np.linalg.lstsq(np.column_stack([x[1:], y[:-1], np.ones(199)]), y[1:])[0]
    assert (found.immediate.estimate, found.estimate) == approx((now, now / (1 - kept)))
    assert holds(found, 0.8 / (1 - 0.6))


def test_series_that_wander_together_keep_their_long_run(rng):
    """Each month y closes 30% of its gap to twice x."""
    x = rng.normal(size=260).cumsum()
    y = lfilter([1], [1, -0.7], 0.6 * x + rng.normal(size=260))
    result, found = analysed(50 + x[20:], 100 + y[20:])
    assert not result.recommended.effects_model.differences
    assert holds(found, 2)
    assert holds(found.immediate, 0.6)
    assert found.low > 1.5


def test_series_that_wander_apart_are_compared_by_their_changes(rng):
    x, y = 50 + rng.normal(0.3, size=(2, 120)).cumsum(axis=1)
    result, found = analysed(x, y)
    assert result.declared.terms[1].p < 1e-6
    assert result.recommended.effects_model.differences
    assert found.claim == "unclear"


@pytest.mark.slow
def test_with_a_trend_in_the_model_unrelated_walks_seem_tied_once_in_twenty(rng):
    walks = (rng.normal(size=(100, 2)).cumsum(axis=0) for _ in range(300))
    tables = (monthly(pd.DataFrame(each, columns=["x", "y"])) for each in walks)
    fits = [declared_fit(table, predictors=["x", "trend"]) for table in tables]
    with quietly():
        shown = [stationarity.run(fit).tests["engle_granger"].p for fit in fits]
        used = [chance_of_drifting_apart(fit) for fit in fits]
    assert np.mean(np.less([shown, used], 0.05), axis=1) == approx(0.05, abs=0.03)


def test_a_step_is_given_as_a_mean_a_per_cent_and_a_total(rng):
    on = np.arange(120) >= 84
    _, found = analysed(1 * on, 200 + 10 * on + rng.normal(0, 2, 120))
    assert (found.kind, found.since, found.claim) == ("step", "2007-01", "higher")
    assert holds(found, 10)
    assert holds(found.percent, 5)
    assert holds(found.total, 10 * 36)
    assert found.total.estimate == approx(36 * found.estimate)
    assert holds(found.baseline, 200)
    assert holds(found.mean, 210)


def test_a_late_start_belongs_to_the_step(rng):
    month = np.arange(120)
    result, found = analysed(1 * (month >= 72), 200 + 12 * (month >= 84) + rng.normal(size=120))
    assert found.since == "2006-01"
    assert holds(found, 12 * 36 / 48)
    assert found.high - found.low < 3
    assert "x:after(2007-01)" in result.recommended.effects_model.predictors


@pytest.mark.parametrize("lift", [0, 3])
def test_a_step_on_a_steep_trend_is_measured_against_that_trend(lift, rng):
    month, on = np.arange(120), np.arange(120) >= 60
    result, found = analysed(1 * on, 200 + 0.1 * month + lift * on + rng.normal(size=120))
    assert effect(result.declared, "x").low > lift + 5
    assert result.recommended.effects_model.predictors == ("x", "trend")
    assert holds(found, lift)
    assert found.se < 0.5  # least squares with the true terms has 0.37


def test_a_jump_in_level_is_fitted_and_not_taken_for_wandering(rng):
    x = ar(rng, 120, 0.7)
    result, found = analysed(x, 200 + x + 15 * (np.arange(120) >= 72) + rng.normal(size=120))
    model = result.recommended.effects_model
    assert (model.predictors, model.differences) == (("x", "after(2006-01)"), False)
    assert holds(found, 1)
