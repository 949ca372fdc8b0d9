from functools import cache

import numpy as np
import pytest
from pytest import approx

from tests.analysis.helpers import REFERENCE, all_tests, run, term

# R reads these p-values from other tables: see docs/methods.md.
OTHER_TABLES = {"adf": 0.06, "sup_f": 0.1}
CASES = REFERENCE["cases"]


@cache
def result(name):
    return run(**CASES[name]["keys"], remedies="none").result


def assert_same_terms(model, expected):
    for field, values in expected.items():
        ours = [getattr(each, field) for each in model.terms]
        assert ours == approx(values, rel=1e-6, abs=1e-300), field


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_coefficients_and_fit(name):
    found, expected = result(name), CASES[name]
    model = found.declared
    assert_same_terms(model, expected["terms"])
    assert {key: getattr(model.fit, key) for key in expected["fit"]} == approx(expected["fit"])
    squares = [row.sum_of_squares for row in model.anova if row.source not in ("Model", "Total")]
    assert squares == approx(expected["sums_of_squares"])
    assert model.terms[1].standardised == approx(expected["standardised"])
    assert np.array(found.data.correlations.covariance) == approx(np.array(expected["covariance"]))
    assert np.array(found.data.correlations.pearson) == approx(np.array(expected["pearson"]))
    assert found.data.correlations.p[1] == approx(expected["correlation_p"])
    if len(expected["drop_one_f"]) > 1:
        assert [each.f for each in found.contributions] == approx(expected["drop_one_f"])
    if model.unusual_rows:
        assert model.unusual_rows[0].dfbetas == approx(expected["most_influential_dfbetas"])


@pytest.mark.parametrize(
    ("name", "test"), [(name, test) for name in CASES for test in CASES[name]["tests"]]
)
def test_each_test(name, test):
    ours, expected = all_tests(result(name).declared)[test], CASES[name]["tests"][test]
    assert ours.statistic == approx(expected["statistic"], rel=1e-6)
    if test in OTHER_TABLES:
        assert ours.p == approx(expected["p"], abs=OTHER_TABLES[test])
    elif "p" in expected:
        assert ours.p == approx(expected["p"], rel=1e-5, abs=1e-10)


def test_every_test_is_compared_on_three_tables():
    for test in CASES["flu"]["tests"].keys() - {"curvature[temperature]"} | {"lack_of_fit"}:
        tables = {case["keys"]["dataset"] for case in CASES.values() if test in case["tests"]}
        assert len(tables) >= 3, test


@pytest.mark.parametrize("name", REFERENCE["variants"])
def test_model_keys_and_terms(name):
    expected = REFERENCE["variants"][name]
    model = run(**expected["keys"], remedies="none").result.declared
    assert_same_terms(model, expected["terms"])
    assert model.fit.r2 == approx(expected["r2"])
    assert all_tests(model)["cooks_distance"].statistic == approx(expected["cooks_distance"])


@pytest.mark.slow
def test_generalised_vif():
    expected = REFERENCE["neighborhood_gvif"]
    predictors = ["area", "neighborhood", "year_built"]
    model = run(dataset="houses.csv", response="price", predictors=predictors, remedies="none")
    tests = all_tests(model.result.declared)
    assert [tests[f"vif[{name}]"].statistic for name in predictors] == approx(expected)


def test_autoregression_is_close_to_maximum_likelihood():
    expected = REFERENCE["autoregression"]
    months = {"2019-10": 55, "2019-11": 42, "2019-12": 35}
    found = run(
        dataset="flu.csv", response="log(flu_cases)", predictors=["temperature"],
        autoregression=[1], remedies="none",
        predict=[{"month": month, "temperature": value} for month, value in months.items()],
    )  # fmt: skip
    assert term(found.result.declared, "temperature").estimate == approx(expected["slope"], 0.02)
    assert np.log(found.predictions.value).tolist() == approx(expected["forecast"], abs=0.05)
    # R's errors leave out the doubt about the coefficients, so ours are a little larger.
    half_widths = np.log(found.predictions.high / found.predictions.value)
    assert (half_widths / (1.96 * np.array(expected["se"]))).between(1, 1.15).all()


def test_robust_fit_is_close_to_rlm():
    keys = {"response": "airline_return", "predictors": ["sector_return"], "robust_fit": True}
    model = run(dataset="airline.csv", remedies="none", **keys).result.declared
    assert [each.estimate for each in model.terms] == approx(REFERENCE["bisquare"], abs=0.015)
