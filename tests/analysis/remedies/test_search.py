"""Rules of the search that decide only some tables, each with such a table."""

import numpy as np
import pandas as pd
import pytest
import yaml

from pipeline.analysis.analyse import quietly
from pipeline.analysis.remedies.diagnosis import EVERY_REMEDY
from pipeline.analysis.remedies.recommendation import explain, thinned
from pipeline.analysis.remedies.settings import SEARCH
from pipeline.config.terms import column
from tests.analysis.helpers import declared_fit, noisy_line, run


def searched(table):
    fit = declared_fit(table, predictors=list(table.drop(columns="y")))
    with quietly():
        return explain(fit, None, EVERY_REMEDY)[1].spec


def on_skewed_predictors(mean, noise):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x, z = rng.lognormal(0, 0.8, (2, 100))
        y = mean(x, z) * rng.lognormal(0, noise, 100)
        yield searched(pd.DataFrame({"x": x, "z": z, "y": y}))


@pytest.mark.slow
def test_in_a_close_race_the_better_predictor_keeps_a_straight_link_unlogged():
    """Errors that multiply make a logarithm likely, but it would bend the line wildly."""
    found = on_skewed_predictors(lambda x, z: 1 + 3 * x + 2 * z, 0.5)
    assert np.mean([spec.response.text == "y" for spec in found]) > 0.5


@pytest.mark.slow
def test_under_a_logarithm_a_weak_predictor_with_a_long_tail_is_logged_too():
    """Too weak for its curve to show, it would still be exponential in its rare large values."""
    found = on_skewed_predictors(lambda x, z: x * z**0.15, 0.4)
    logged = [{t.text for t in spec.terms} for spec in found if spec.response.text == "log(y)"]
    assert len(logged) >= 10
    assert np.mean(["log(z)" in terms for terms in logged]) > 0.5


def test_runners_up_let_more_curves_be_found_than_there_are_rounds():
    rng, count = np.random.default_rng(0), SEARCH.rounds + 4
    table = pd.DataFrame(rng.uniform(-2, 2, (600, count))).add_prefix("x")
    spec = searched(table.assign(y=(table**2).sum(axis=1) - 50 + rng.normal(size=600)))
    assert sum(term.function in ("poly", "spline") for term in spec.terms) == count


@pytest.mark.slow
def test_among_many_predictors_the_one_that_bends_and_the_one_that_spreads_are_found():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(1500, 60))).add_prefix("x")
    y = table.sum(axis=1) + 0.4 * table.x7**2 + rng.normal(size=1500) * np.exp(0.4 * table.x31)
    result = run(table.assign(y=y), predictors=list(table), validation={"folds": 2}).result
    assert set(result.diagnosis.causes) == {"linearity", "constant_variance"}
    assert set(table) - set(result.recommended.predictors) == {"x7"}
    assert "x31" in str(yaml.safe_load(result.diagnosis.pin)["prediction_model"]["variance"])


def test_a_sample_of_a_long_series_has_the_lags_of_the_whole():
    table = noisy_line(20_000).assign(day=pd.date_range("1950", periods=20_000))
    table.loc[::7, "y"] = np.nan  # such a row is not fitted, but is still the next one's past
    some = thinned(declared_fit(table).whole, 1_000)
    assert len(some.pool) < len(table) / 2
    lag = some.value(column("x").within("lag", 14))
    assert lag == pytest.approx(table.x.shift(14).to_numpy()[some.rows - 1], nan_ok=True)
    fading, settled = table.x.ewm(alpha=0.1).mean().shift().to_numpy(), some.rows > 400
    carry = some.value(column("x").within("carry", 0.9))
    assert carry[settled] == pytest.approx(fading[some.rows - 1][settled])
