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
    assert effect(model, "x").elasticity.low == approx(term(model, "log(x)").low)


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


def test_models_are_compared_on_the_same_rows():
    table = made_up().assign(z=lambda t: t.z.where(t.x > 5))
    result = run(table, models={"wider": {"predictors": ["x", "z"]}}).result
    assert (result.data.rows_used, result.comparison.rows) == (40, 35)
    assert "same 35 rows" in result.comparison.note
    t = term(declared(table, predictors=["x", "z"]), "z")
    assert (result.comparison.models[1].f, result.comparison.models[1].f_p) == approx((t.t**2, t.p))


def test_models_are_compared_on_the_same_scale():
    plain, logged = run(made_up(), models={"log": {"response": "log(y)"}}).result.comparison.models
    assert plain.best
    assert logged.aic - plain.aic == approx(173, abs=1)
    assert logged.f is None


def test_leave_one_out_error_equals_refitting():
    table = made_up()
    misses = [
        row.y - np.polyval(np.polyfit(table.x.drop(at), table.y.drop(at), 1), row.x)
        for at, row in table.iterrows()
    ]
    result = run(table, predictors=["x", "z"], models={"less": {"predictors": ["x"]}}).result
    both, alone = (model.error for model in result.comparison.models)
    assert alone == approx(np.sqrt(np.mean(np.square(misses))))
    assert result.contributions[1].error_change == approx(alone / both - 1)
    assert result.smaller_model == ("x",)


def test_a_hidden_factor_shrinks_an_effect():
    table = noisy_line().assign(x=lambda t: t.x + t.z, y=lambda t: t.y - 2 * (t.x - t.z) + 4 * t.z)
    result = run(table, models={"more": {"predictors": ["x", "z"]}}).result
    (shift,) = result.controls
    assert result.verdict.effects == "caution"
    assert "leaves out z" in result.verdict.effects_reasons[0].text
    assert run(table, predictors=["x", "z"]).result.verdict.effects == "sound"
    assert (shift.control, shift.change) == ("z", "shrinks")
    assert shift.alone.estimate == approx(np.polyfit(table.x, table.y, 1)[0])


def test_groups_differ_only_where_their_slopes_do():
    def result(seed, extra):
        return run(noisy_line(seed=seed).assign(y=lambda t: t.y + extra * t.x)).result

    first, same, steeper = result(1, 0), result(2, 0), result(3, 1)
    assert not compare_groups([first, same])[0].differs
    (difference,) = compare_groups([first, steeper])
    a, b = (effect(each.recommended, "x") for each in (first, steeper))
    assert difference.differs
    assert difference.q == approx((a.estimate - b.estimate) ** 2 / (a.se**2 + b.se**2))


def test_filled_cells_are_counted_and_never_buy_false_precision():
    table = noisy_line(300).assign(z=lambda t: t.z + t.x)
    gappy = table.assign(z=table.z.where(table.index % 3 > 0), y=table.y.where(table.index > 4))
    result = run(gappy, predictors=["x", "z"], missing="impute", remedies="none").result
    assert result.data.rows_used == 295
    assert result.imputation.filled == {"z": 98}
    dropped, whole = (declared(rows, predictors=["x", "z"]) for rows in (gappy, table))
    assert result.imputation.complete_effects["z"].estimate == approx(term(dropped, "z").estimate)
    assert term(result.declared, "z").se > term(whole, "z").se


def test_a_blank_category_is_a_level_of_its_own():
    table = noisy_line(90).assign(g=pd.Series(["a", "b", None] * 30))
    model = declared(table, predictors=["x", "g"], missing="impute")
    assert [each.term for each in model.terms][2:] == ["g[b]", "g[(blank)]"]


def test_a_mean_effect_under_a_log_allows_for_an_uneven_spread():
    rng = np.random.default_rng(0)
    wide = np.arange(4000) % 2 == 1
    y = np.exp(np.where(wide, 2.6, 3) + np.where(wide, 1.2, 0.3) * rng.normal(size=4000))
    table = pd.DataFrame({"x": np.where(wide, "wide", "narrow"), "y": y})
    found = effect(declared(table, response="log(y)", variance=["x"]), "x[wide]")
    assert found.low < np.exp(2.6 + 1.2**2 / 2) - np.exp(3 + 0.3**2 / 2) < found.high
    assert (found.claim, found.percent) == ("higher", None)
    assert found.caveat.endswith("The middle value falls.")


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


def test_among_many_predictors_weak_evidence_is_marked():
    rng = np.random.default_rng(3)
    table = pd.DataFrame(rng.normal(size=(110, 40))).add_prefix("x")
    names = list(table)
    result = run(table.assign(y=5 * table.x0 + rng.normal(size=110)), predictors=names).result
    real, *flukes = (e for e in result.recommended.effects if e.claim != "unclear")
    assert (real.predictor, real.caveat, result.verdict.effects) == ("x0", None, "caution")
    assert flukes
    assert all("can be chance" in each.caveat for each in flukes)


def test_an_idle_predictor_of_an_exact_formula_has_no_effect():
    table = made_up().assign(y=lambda t: 10 + 2 * t.x)
    assert effect(declared(table, predictors=["x", "z"]), "z").estimate == 0
