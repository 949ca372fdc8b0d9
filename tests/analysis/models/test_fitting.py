import numpy as np
import pandas as pd
import pytest
from pytest import approx

from pipeline.errors import ConfigError, DataError
from tests.analysis.helpers import (
    all_tests,
    effect,
    effect_codes,
    holds,
    made_up,
    monthly,
    noisy_line,
    run,
    statuses,
    term,
)


def test_a_copied_predictor_is_named_and_takes_none_of_the_effect():
    result = run(made_up().assign(w=lambda t: t.x), predictors=["x", "w"]).result
    assert result.declared.redundant == ("w",)
    assert term(result.declared, "x").estimate == approx(2.00115, abs=1e-5)
    assert "collinearity" in result.diagnosis.causes


def test_a_tiny_unit_changes_no_p_value():
    model = run(made_up().assign(z=lambda t: t.z * 1e-16), predictors=["x", "z"]).result.declared
    assert term(model, "z").p == approx(0.77876, abs=1e-5)


def test_a_huge_unit_changes_no_test():
    model = run(made_up().assign(x=lambda t: t.x * 1e6), predictors=["x", "z"]).result.declared
    white = all_tests(model)["white"]
    assert (white.statistic, white.p) == approx((8.950, 0.1111), abs=5e-4)


def test_anderson_darling():
    assert all_tests(run(made_up()).result.declared)["anderson_darling"].p == approx(
        0.00133, abs=1e-5
    )


def test_an_exact_fit_skips_the_tests_on_residuals():
    result = run(made_up().assign(y=lambda t: 10 + 2 * t.x), formats=["html"]).result
    assert result.declared.fit.exact
    assert {statuses(result.declared)[name] for name in ("linearity", "normality", "outliers")} == {
        "skipped"
    }
    assert result.diagnosis.causes == ()
    assert effect_codes(result) == ["doubt.exact"]


def test_every_linearity_test_runs_or_says_why_not():
    table = made_up().assign(g=lambda t: (t.x > 20).astype(int))
    tests = run(table, predictors=["x", "g"]).result.declared.assumptions["linearity"].tests
    assert {"reset", "rainbow", "lack_of_fit"} <= tests.keys()
    assert all(test.p is not None or test.note for test in tests.values())


def test_many_rows_skip_only_shapiro_wilk():
    normality = run(noisy_line(5001)).result.declared.assumptions["normality"]
    assert normality.status == "pass"
    assert normality.tests["shapiro_wilk"].statistic is None
    assert normality.tests["anderson_darling"].p is not None


@pytest.mark.parametrize("rows", [2, 3, 4])
def test_a_few_rows_are_said_to_be_too_few(rows):
    result = run(made_up(rows), formats=["html"]).result
    assert result.verdict.effects == result.verdict.predictions == "unsound"
    assert effect_codes(result)[0] == "doubt.too_few_rows"
    assert effect(result.recommended, "x").claim == "withheld"


@pytest.mark.parametrize("rows", [5, 6, 7])
def test_a_few_more_rows_show_a_plain_link_with_a_caution(rows):
    result = run(made_up(rows), formats=["html"]).result
    assert result.verdict.effects == result.verdict.predictions == "caution"
    assert effect_codes(result) == ["doubt.few_rows"]
    found = effect(result.recommended, "x")
    assert found.claim == "higher"
    assert holds(found, 2)


@pytest.mark.parametrize(
    ("change", "keys", "error", "words"),
    [
        ({"y": 3.0}, {}, DataError, "constant"),
        ({"x": 3.0}, {}, DataError, "no predictor varies"),
        ({"x": lambda t: t.x - 1}, {"predictors": ["log(x)"]}, DataError, "row 1: `x` is 0"),
        ({"y": lambda t: t.y.where(t.x < 2)}, {}, DataError, "too few rows"),
        ({}, {"weights": "z"}, DataError, "row 2: .* cannot be negative"),
        ({"x": lambda t: t.x.where(t.x != 7)}, {"missing": "fail"}, DataError, "row 7, column `x`"),
        ({"g": "one"}, {"cluster": "g"}, DataError, "one value"),
        ({}, {"predictors": ["lag(x, 1)"]}, ConfigError, "set `time`"),
        ({}, {"predictors": ["log(y)"]}, ConfigError, "both the response and a predictor"),
        ({}, {"predictors": ["log(poly(x, 2))"]}, ConfigError, "on the outside"),
        ({}, {"exclude": ["99"]}, ConfigError, "no row has the id `99`"),
    ],
)
def test_what_cannot_be_fitted_is_explained(change, keys, error, words):
    with pytest.raises(error, match=words):
        run(made_up().assign(**change), **keys)


def test_an_id_used_as_a_category_is_refused():
    table = noisy_line(3000).assign(name=lambda t: "n" + t.index.astype(str))
    with pytest.raises(DataError, match=r"`name`.*move it from `predictors` to `id`"):
        run(table, predictors=["x", "name"])


@pytest.mark.slow
def test_dropped_rows_are_counted_and_the_rest_keep_their_numbers():
    predictors = ["area", "bedrooms", "year_built", "lot_frontage"]
    found = run(dataset="houses.csv", response="price", predictors=predictors, remedies="none")
    data = found.result.data
    assert (data.rows_read, data.rows_used, data.left_out[0].count) == (2930, 2440, 490)
    assert found.result.declared.unusual_rows[0].row == 1499
    assert found.rows.set_index("row").cooks_distance.idxmax() == 1499


def test_lags_stop_at_gaps_and_at_the_edges_of_a_series():
    one = monthly(noisy_line(30)).drop(index=10)
    panel = pd.concat([one.assign(shop="a"), one.assign(shop="b", x=lambda t: -t.x)])
    found = run(panel, predictors=["lag(x, 1)"], time="month", cluster="shop", remedies="none")
    before = panel.assign(month=(pd.PeriodIndex(panel.month, freq="M") + 1).astype(str))
    pairs = panel.merge(before, on=["shop", "month"], suffixes=("", "_before"))
    assert found.result.data.rows_used == len(pairs) == 2 * 27
    slope = np.polyfit(pairs.x_before, pairs.y, 1)[0]
    assert found.result.declared.terms[1].estimate == approx(slope)


def test_repeated_times_ask_for_a_cluster():
    table = pd.concat([monthly(noisy_line(30, seed)) for seed in (1, 2)])
    result = run(table, time="month").result
    assert statuses(result.declared)["independence"] == "skipped"
    assert "doubt.times_repeat" in effect_codes(result)


def test_runs_in_file_order_suggest_time():
    table = noisy_line().assign(y=lambda t: t.y + 3 * np.sin(t.index / 15))
    result = run(table).result
    assert result.declared.assumptions["independence"].status == "caution"
    assert (result.verdict.effects, effect_codes(result)) == ("caution", ["doubt.file_order"])


@pytest.mark.slow
def test_a_column_named_season_does_not_capture_the_pinned_term():
    table = monthly(noisy_line(96)).assign(y=lambda t: t.y + 4 * (t.index % 12 == 0), season="x")
    assert "season()" in run(table, predictors=["x", "z"]).result.recommended.predictors


def test_a_predictor_that_never_varies_has_no_effect_even_as_the_constant():
    model = run(made_up().assign(one=1), predictors=["x", "one"], intercept=False).result.declared
    assert [each.predictor for each in model.effects] == ["x"]
    assert term(model, "x").estimate == approx(2.00115, abs=1e-5)


def test_robust_errors_with_no_rows_to_spare():
    result = run(made_up(3), predictors=["x", "z"], errors="robust").result
    assert result.declared.fit.f is None
    assert result.verdict.effects == "unsound"


def test_leverages_sum_to_the_rank_when_a_column_has_a_huge_offset():
    table = noisy_line(30).assign(x=lambda t: t.x + 1e9)
    rows = run(table, predictors=["x", "z", "x:z"]).rows
    assert rows.leverage.sum() == approx(4, abs=1e-3)
