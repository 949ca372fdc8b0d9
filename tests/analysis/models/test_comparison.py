import numpy as np
from pytest import approx

from tests.analysis.helpers import made_up, run, term


def test_models_are_compared_on_the_same_rows():
    table = made_up().assign(z=lambda t: t.z.where(t.x > 5))
    result = run(table, models={"wider": {"predictors": ["x", "z"]}}).result
    assert (result.data.rows_used, result.comparison.rows) == (40, 35)
    assert "35" in result.comparison.note
    t = term(run(table, predictors=["x", "z"]).result.declared, "z")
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
