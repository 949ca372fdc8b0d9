"""Forecasts of simulated series, whose true future is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from pipeline.errors import PipelineError
from tests.analysis.faults import remembering
from tests.analysis.helpers import example, monthly, run, unworded

pytestmark = pytest.mark.slow
KNOWN, AHEAD = 96, 6
MONTHS = [f"2008-{month:02}" for month in range(1, AHEAD + 1)]


def series(seed=0):
    """A trend, a season and a predictor, with errors of standard deviation 1."""
    rng, at = np.random.default_rng(seed), np.arange(KNOWN + AHEAD)
    x = rng.normal(size=len(at))
    mean = 50 + at / 5 + 8 * np.sin(at * np.pi / 6) + 4 * x
    return monthly(pd.DataFrame({"x": x, "mean": mean, "y": mean + rng.normal(size=len(at))}))


def forecast(table, **keys):
    return run(table, **{"forecast": AHEAD} | keys)


def inputs(table, count):
    return table[["month", "x"]][KNOWN : KNOWN + count].to_dict("records")


def widths(found):
    return (found.high - found.low).to_numpy()


def test_with_known_predictors_it_follows_the_truth():
    table = series()
    made = forecast(table[:KNOWN], predict=inputs(table, AHEAD))
    assert made.predictions.month.tolist() == MONTHS
    assert made.predictions.value.tolist() == approx(table["mean"][KNOWN:].tolist(), abs=2)
    assert not made.result.predictions.forecast.assumed


def test_rows_with_a_blank_response_give_the_predictors_too():
    table = series()
    listed = forecast(table[:KNOWN], predict=inputs(table, AHEAD)).predictions
    blank = forecast(table.assign(y=table.y[:KNOWN])).predictions
    assert blank.value.tolist() == approx(listed.value.tolist())


def test_a_predictor_that_is_not_given_widens_the_range_and_is_said_to_be_assumed():
    table = series()
    made = forecast(table[:KNOWN], predict=inputs(table, 3))
    found = made.predictions
    assert widths(found)[3:].min() > 2 * widths(found)[:3].max()
    assert ((found.low < table.y[KNOWN:].values) & (table.y[KNOWN:].values < found.high)).sum() > 4
    assert len(made.result.predictions.forecast.assumed) == 1


def test_future_rows_with_no_predictors_get_a_forecast_unasked():
    table = series()
    table.loc[KNOWN:, ["x", "y"]] = np.nan
    found = run(table).predictions
    assert found.month.tolist() == MONTHS
    without_x = (table["mean"] - 4 * series().x)[KNOWN:]
    assert found.value.tolist() == approx(without_x.tolist(), abs=5)


def test_with_no_predictors_its_parts_add_up():
    table = series().assign(y=lambda t: t.y - 4 * t.x, mean=lambda t: t["mean"] - 4 * t.x)
    made = forecast(table[:KNOWN], predictors=["trend"])
    assert made.predictions.value.tolist() == approx(table["mean"][KNOWN:].tolist(), abs=1.5)
    for each in made.result.predictions.first:
        assert sum(each.parts.values()) == approx(each.value)


def test_a_lag_of_the_response_is_fed_at_every_step():
    values = remembering(pd.Series(np.random.default_rng(0).normal(size=600)), [0.8])
    table = monthly(pd.DataFrame({"y": np.r_[values[:-1], 5]}))
    found = forecast(table, predictors=["lag(y)"], remedies="none").predictions
    assert found.value.tolist() == approx(5 * 0.8 ** np.arange(1, AHEAD + 1), abs=0.6)
    assert (np.diff(widths(found)) > 0).all()


def test_ranges_hold_at_the_near_and_the_far_horizon_of_a_walk():
    held = []
    for seed in range(40):
        walk = 100 + np.random.default_rng(seed).normal(size=60 + AHEAD).cumsum()
        found = forecast(monthly(pd.DataFrame({"y": walk[:60]})), predictors=["trend"]).predictions
        held.append((found.low < walk[60:]) & (walk[60:] < found.high))
        assert widths(found)[-1] > widths(found)[0]
    assert np.mean(held, axis=0).min() >= 0.85


def test_counts_are_never_negative():
    rng, at = np.random.default_rng(0), np.arange(KNOWN)
    table = monthly(pd.DataFrame({"y": rng.poisson(np.exp(2 - at / 30))}))
    assert (forecast(table, predictors=["trend"]).predictions.low >= 0).all()
    assert (example("flu").predictions_table.low >= 0).all()


def test_a_wild_series_of_small_counts_has_ranges_that_hold_their_values():
    rng = np.random.default_rng(0)
    for _ in range(5):
        table = pd.DataFrame({"x": rng.normal(size=40), "y": rng.poisson(1, 40)})
        table.loc[[25, 33], "y"] = 900
        found = forecast(monthly(table)).predictions
        assert ((found.low <= found.value) & (found.value <= found.high)).all()


def test_what_the_future_lacks_is_forecast_even_where_blanks_are_imputed():
    table = series()[:KNOWN].assign(kind=["a", "b", "b"] * (KNOWN // 3))
    plain, imputed = (
        forecast(table, predictors=["x", "kind"], missing=way) for way in ("drop", "impute")
    )
    assert len(imputed.result.predictions.forecast.assumed) == 2
    assert widths(imputed.predictions) == approx(widths(plain.predictions))


def test_each_entity_is_forecast_from_its_own_end():
    first, second = series(1)[:KNOWN], series(2)[: KNOWN - 2]
    table = pd.concat([first.assign(shop="a"), second.assign(shop="b", y=second.y + 100)])
    found = forecast(table, entity="shop", time="month", forecast=2).predictions
    assert found[["shop", "month"]].to_numpy().tolist() == [
        ["a", "2008-01"], ["a", "2008-02"], ["b", "2007-11"], ["b", "2007-12"],
    ]  # fmt: skip
    at = np.array([96, 97, 94, 95])
    truth = 50 + at / 5 + 8 * np.sin(at * np.pi / 6) + [0, 0, 100, 100]
    assert found.value.tolist() == approx(truth, abs=6)


def test_each_group_rolls_on_as_rows_arrive(project):
    table = pd.concat([series(seed).assign(shop=name) for seed, name in enumerate("ab")])
    for known, first in ((KNOWN, "2008-01"), (KNOWN + 1, "2008-02")):
        rows = table[table.index < known].to_csv(index=False)
        assert project.run(project.config(data=rows, by="shop", forecast=2)).code == 0
        for name in "ab":
            assert pd.read_csv(project.out / "sales" / name / "predictions.csv").month[0] == first


def test_units_and_row_order_change_nothing():
    table = series()[:KNOWN]
    other = table.assign(x=table.x * 1e-6, y=table.y * 1e7).sample(frac=1, random_state=0)
    ours, theirs = (forecast(t).predictions[["value", "low", "high"]] for t in (table, other))
    assert theirs.to_numpy() / 1e7 == approx(ours.to_numpy(), rel=1e-3)


def test_rows_to_predict_past_the_horizon_are_counted():
    table = series()
    notes = unworded(table[:KNOWN], forecast=2, predict=inputs(table, 5)).data.notes
    assert [note.values for note in notes if note.code == "note.past_horizon"] == [{"count": 3}]


@pytest.mark.parametrize(
    ("table", "keys", "said"),
    [
        (series()[:8], {}, "too few rows to forecast"),
        (series()[:20], {"forecast": 24}, "too few rows to forecast"),
        (series().drop(columns="month"), {}, "set `time`"),
        (series(), {"predict": [{"x": 1}]}, "needs its `month`"),
    ],
)
def test_what_cannot_be_forecast_is_explained(table, keys, said):
    with pytest.raises(PipelineError, match=said):
        forecast(table, **keys)


def test_a_horizon_past_the_limit_is_refused(project):
    outcome = project.run(project.config(forecast=1001))
    assert outcome.code == 2
    assert "forecast" in outcome.err and "1000" in outcome.err.replace(",", "")
