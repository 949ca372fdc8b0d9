import numpy as np
import pandas as pd
from pytest import approx
from statsmodels.regression.linear_model import OLS

from pipeline.analysis.effects.heterogeneity import compare_groups
from tests.analysis.helpers import effect, made_up, noisy_line, run, term


def declared(table, **keys):
    return run(table, remedies="none", **keys).result.declared


def test_a_straight_effect_is_its_coefficient():
    model = declared(noisy_line())
    found, slope = effect(model, "x"), term(model, "x")
    assert (found.estimate, found.low, found.high) == approx(
        (slope.estimate, slope.low, slope.high)
    )


def test_a_log_effect_is_given_in_own_units_and_per_cent():
    table = noisy_line().assign(y=lambda t: np.exp(t.y / 10))
    model = declared(table, response="log(y)")
    found, slope = effect(model, "x"), term(model, "x").estimate
    assert found.estimate == approx(slope * table.y.mean(), rel=1e-4)
    assert found.percent.estimate == approx(100 * np.expm1(slope * found.step), rel=1e-4)


def test_logs_on_both_sides_give_an_elasticity():
    model = declared(np.exp(noisy_line() / 3), response="log(y)", predictors=["log(x)"])
    found, slope = effect(model, "x").elasticity, term(model, "log(x)")
    assert (found.estimate, found.low) == approx((slope.estimate, slope.low), rel=1e-4)


def test_a_curve_gives_its_mean_slope_and_says_that_it_turns():
    table = noisy_line().assign(y=lambda t: t.y + 3 * t.x**2)
    found = effect(declared(table, predictors=["poly(x, 2)"]), "x")
    square, straight, _ = np.polyfit(table.x, table.y, 2)
    assert found.estimate == approx(straight + 2 * square * table.x.mean(), rel=1e-3)
    assert found.shape == "turns"


def test_an_interaction_gives_the_effect_in_each_category():
    table = noisy_line().assign(g=lambda t: np.where(t.z > 0, "b", "a"))
    found = effect(declared(table, predictors=["x", "g", "x:g"]), "x")
    for name, rows in table.groupby("g"):
        slope = np.polyfit(rows.x, rows.y, 1)[0]
        assert found.parts[f"where g is {name}"].estimate == approx(slope * found.step)


def test_the_effect_without_unusual_rows_equals_a_refit():
    table = noisy_line()
    table.loc[[3, 50], "y"] += 30
    model = declared(table)
    rest = table.drop(index=[row.row - 1 for row in model.unusual_rows])
    slope = np.polyfit(rest.x, rest.y, 1)[0]
    assert model.without_unusual["x"].estimate == approx(slope * effect(model, "x").step)


def test_groups_differ_only_where_their_slopes_do():
    def result(seed, extra):
        return run(noisy_line(seed=seed).assign(y=lambda t: t.y + extra * t.x)).result

    first, same, steeper = result(1, 0), result(2, 0), result(3, 1)
    assert not compare_groups([first, same])[0].differs
    (difference,) = compare_groups([first, steeper])
    a, b = (effect(each.recommended, "x") for each in (first, steeper))
    assert difference.differs
    assert difference.q == approx((a.estimate - b.estimate) ** 2 / (a.se**2 + b.se**2))


def test_a_cluster_s_own_level_is_no_surer_than_its_rows_allow():
    table = noisy_line(400).assign(g=lambda t: [f"firm {row % 20:02}" for row in t.index])
    plain, clustered = (
        declared(table, predictors=["x", "g"], **keys) for keys in ({}, {"cluster": "g"})
    )
    level = "g[firm 07]"
    assert term(clustered, level).se == approx(term(plain, level).se, rel=0.05)
    design = pd.get_dummies(table[["x", "g"]], dtype=float)
    usual = OLS(table.y, design).fit(cov_type="cluster", cov_kwds={"groups": table.index % 20})
    assert term(clustered, "x").se == approx(usual.bse["x"])


def test_an_idle_predictor_of_an_exact_formula_has_no_effect():
    table = made_up().assign(y=lambda t: 10 + 2 * t.x)
    assert effect(declared(table, predictors=["x", "z"]), "z").estimate == 0
