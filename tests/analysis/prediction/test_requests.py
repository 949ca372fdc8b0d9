import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.analysis.faults import remembering
from tests.analysis.helpers import made_up, monthly, noisy_line, run

FLU = {"dataset": "flu.csv", "response": "flu_cases", "predictors": ["temperature"]}


def ends(row):
    return [row.value, row.low, row.high]


def test_the_textbook_interval_matches_r():
    found = run(
        **FLU, remedies="none", predict=[{"temperature": 30}, {"temperature": 75}]
    ).predictions
    assert ends(found.iloc[0]) == approx([34114.093, 1023.265, 67204.921], abs=1e-3)
    assert "Extrapolation" in found.note[0]
    assert "Impossible value" in found.note[1]


def test_weights_size_the_interval():
    table = made_up().assign(y=lambda t: 10 + 2 * t.x + t.x * np.sin(t.x**2), w=lambda t: t.x**-2)
    found = run(table, weights="w", predict=[{"x": 40, "w": 1 / 1600}, {"x": 40}]).predictions
    assert ends(found.iloc[0])[1:] == approx([25.35, 141.57], abs=0.005)
    assert found.value[1] == found.value[0]
    assert np.isnan(found.low[1])
    assert "no weight" in found.note[1]


def test_an_unseen_category_is_blank_and_named():
    table = made_up().assign(g=["a", "b"] * 20)
    rows = [{"x": 5, "g": "zebra"}, {"x": 5, "g": "b"}, {"g": "b"}]
    found = run(table, predictors=["x", "g"], predict=rows).predictions
    assert found.value.isna().tolist() == [True, False, True]
    assert "zebra" in found.note[0]
    assert found.note[1] == ""
    assert "x is not given" in found.note[2]


def test_rows_with_a_blank_response_follow_the_listed_ones():
    table = made_up().assign(y=lambda t: t.y.where(t.x != 9))
    found = run(table, predict=[{"x": 20}])
    assert found.predictions.x.tolist() == [20, 9]
    assert found.predictions.value.tolist() == approx([50, 28], abs=0.5)
    assert found.prediction_ids == [None, "9"]


def test_an_unusual_combination_is_flagged():
    table = noisy_line().assign(z=lambda t: t.x + 0.4 * t.z)
    rows = [{"x": 1.5, "z": 1.5}, {"x": 1.5, "z": -1.5}]
    notes = run(table, predictors=["x", "z"], predict=rows).predictions.note
    assert notes[0] == ""
    assert "combination" in notes[1]


def test_intervals_follow_the_spread():
    table = noisy_line(600).assign(y=lambda t: 5 + t.x + t.z * np.exp(0.6 * t.x))
    found = run(table, predict=[{"x": -1}, {"x": 1}]).predictions
    assert (found.high - found.low).tolist() == approx(2 * 1.96 * np.exp([-0.6, 0.6]), rel=0.15)


def test_intervals_follow_the_shape():
    table = noisy_line(2000).assign(
        y=lambda t: t.x + np.random.default_rng(1).exponential(size=2000)
    )
    (row,) = run(table, predict=[{"x": 0}]).predictions.itertuples()
    assert (row.low, row.high) == approx(-np.log([0.975, 0.025]), abs=0.25)


def test_a_forecast_starts_from_the_latest_error_and_widens():
    table = monthly(noisy_line(600)).assign(y=lambda t: t.x + remembering(t.z, [0.8]))
    table.loc[599, "y"] = table.x[599] + 3
    months = pd.period_range("2050-01", periods=3, freq="M").astype(str)
    found = run(
        table, autoregression=[1], remedies="none", predict=[{"month": m, "x": 0} for m in months]
    ).predictions
    assert found.value.tolist() == approx(3 * 0.8 ** np.arange(1, 4), abs=0.3)
    widths = 2 * 1.96 * np.sqrt(np.cumsum(0.64 ** np.arange(3)))
    assert (found.high - found.low).tolist() == approx(widths, rel=0.1)


def test_differences_predict_levels():
    table = monthly(noisy_line(100)).assign(y=lambda t: 50 + t.x + t.z.cumsum())
    asked = [{"month": "2008-05", "x": 1}, {"month": "2008-08", "x": 1}]
    found = run(table, differences=True, remedies="none", predict=asked).predictions
    slope, drift = np.polyfit(np.diff(table.x), np.diff(table.y), 1)
    level = table.y[99] + slope * (1 - table.x[99])
    assert found.value.tolist() == approx([level + drift, level + 4 * drift])
    widths = found.high - found.low
    assert widths[1] / widths[0] == approx(2, rel=0.05)


@pytest.mark.slow
def test_a_log_model_says_that_it_predicts_a_median():
    assert run(**FLU, predict=[{"temperature": 50}]).result.predictions.kind == "median"
