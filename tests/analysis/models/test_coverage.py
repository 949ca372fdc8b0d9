"""Intervals hold the truth as often as they say, where that rests on a correction."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from pipeline.analysis.analyse import quietly
from pipeline.analysis.declared import declare
from pipeline.analysis.models.covariance import infer
from pipeline.analysis.models.predict import predict
from pipeline.analysis.models.small_sample import infer_effects
from pipeline.analysis.remedies.diagnosis import EVERY_REMEDY
from pipeline.analysis.remedies.recommendation import explain, recommend
from tests.analysis.helpers import declared_fit, holds, loaded
from tests.benchmarks import designs

pytestmark = pytest.mark.slow


def test_a_robust_fit_allows_for_being_less_precise_than_least_squares():
    """Without that it covers 94.4%, which counting hits would take 50,000 draws to see.

    But under normal errors its estimate is that of least squares, whose law is known, plus a
    difference that is independent of it. So each draw gives a chance of covering, not a hit.
    """
    rng, chances = np.random.default_rng(0), []
    table = pd.DataFrame(rng.normal(size=(2000, 8)).round(2)).add_prefix("x")
    x = np.column_stack([np.ones(len(table)), table])
    sds = np.sqrt(np.diag(np.linalg.inv(x.T @ x)))
    for _ in range(60):
        y = rng.normal(size=len(table))
        fit = declared_fit(table.assign(y=y), predictors=list(table), robust_fit=True)
        inference = infer(fit)
        for at, plain in enumerate(np.linalg.lstsq(x, y)[0]):
            found, law = inference.coefficient(at).interval, stats.norm(plain, sds[at])
            chances.append(law.cdf(found.high) - law.cdf(found.low))
    assert np.mean(chances) == approx(0.95, abs=0.003)


def test_a_model_chosen_on_few_rows_allows_for_having_been_chosen():
    rng, known, held = np.random.default_rng(0), 30, []
    for _ in range(100):
        x, z = rng.uniform(0, 2, (2, known + 300))
        y = np.exp(1 + x + 0.3 * z + 0.4 * rng.normal(size=len(x)))
        table = pd.DataFrame({"x": x, "z": z, "y": pd.Series(y[:known])}, range(len(x)))
        with quietly():
            given = declare(*loaded(table, predictors=["x", "z"]))
            chosen = recommend(
                given.fit, given.asked, explain(given.fit, given.asked, EVERY_REMEDY)
            )
            said = predict(infer(chosen.fit), given.asked)
        held.append(np.mean((said.low < y[known:]) & (y[known:] < said.high)))
    assert np.mean(held) == approx(0.95, abs=0.015)


def test_the_effects_errors_hold_with_three_treated_clusters_where_the_textbook_s_do_not():
    rng = np.random.default_rng(0)
    draws = (designs.few_treated_sites(rng) for _ in range(200))
    fits = [declared_fit(draw.table, **draw.keys) for draw in draws]
    textbook, ours = (
        np.mean([holds(method(fit).coefficient(1).interval, 0) for fit in fits])
        for method in (infer, infer_effects)
    )
    assert textbook < 0.87
    assert ours == approx(0.95, abs=0.035)
