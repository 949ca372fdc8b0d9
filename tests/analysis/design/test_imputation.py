"""Filled cells are guesses, and each kind of interval must be wider for it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from pipeline.analysis.models.covariance import infer
from tests.analysis.helpers import (
    declared_fit,
    effect,
    holds,
    noisy_line,
    reported_effects,
    run,
    term,
)
from tests.benchmarks import designs

KEYS = {"predictors": ["x", "z"], "missing": "impute", "remedies": "none"}


def declared(table, **keys):
    return run(table, remedies="none", **keys).result.declared


def with_blanks(rng, n, blank, noise):
    """y = x + 2z, where z goes with x and a share of it is blank."""
    x = rng.normal(size=n)
    z = x + rng.normal(size=n)
    y = x + 2 * z + noise * rng.normal(size=n)
    return pd.DataFrame({"y": y, "x": x, "z": np.where(rng.random(n) < blank, np.nan, z)})


@pytest.mark.slow
def test_filled_cells_are_counted_and_never_buy_false_precision():
    table = noisy_line(300).assign(z=lambda t: t.z + t.x)
    gappy = table.assign(z=table.z.where(table.index % 3 > 0), y=table.y.where(table.index > 4))
    result = run(gappy, predictors=["x", "z"], missing="impute", remedies="none").result
    assert result.data.rows_used == 295
    assert result.imputation.filled == {"z": 98}
    dropped, whole = (declared(rows, predictors=["x", "z"]) for rows in (gappy, table))
    assert result.imputation.complete_effects["z"].estimate == approx(term(dropped, "z").estimate)
    assert term(result.declared, "z").se > term(whole, "z").se


def test_to_predict_a_blank_category_is_a_level_of_its_own():
    table = noisy_line(90).assign(g=pd.Series(["a", "b", None] * 30))
    model = declared(table, predictors=["x", "g"], missing="impute")
    assert [each.term for each in model.terms][2:] == ["g[b]", "g[(blank)]"]


def test_for_effects_a_blank_category_is_filled_so_that_its_rows_stay_adjusted():
    draws = (designs.blank_control(np.random.default_rng(seed)).table for seed in range(8))
    result = run(pd.concat(draws), predictors=["x", "size"], missing="impute").result
    assert effect(result.declared, "x").low > 0.2  # the bias that a level of its own leaves
    found = effect(result.recommended, "x")
    assert found.estimate == approx(0, abs=3 * found.se)
    assert result.recommended.effects_model.fillings > 1


@pytest.mark.slow
def test_the_declared_coefficients_allow_for_the_filling_being_learned():
    rng = np.random.default_rng(0)
    fits = (declared_fit(with_blanks(rng, 150, 0.7, 0.3), **KEYS) for _ in range(100))
    assert np.mean([holds(infer(fit).coefficient(1).interval, 1) for fit in fits]) >= 0.9


@pytest.mark.slow
def test_the_effects_allow_for_how_much_the_fillings_differ():
    rng, held = np.random.default_rng(0), []
    for _ in range(60):
        found = reported_effects(with_blanks(rng, 300, 0.6, 1), **KEYS)
        held += [holds(found["x"], 1), holds(found["z"], 2)]
    assert np.mean(held) >= 0.89  # three standard errors short of 95%


def test_a_prediction_from_a_filled_cell_allows_for_the_guess():
    rng = np.random.default_rng(0)
    known, new = with_blanks(rng, 400, 0, 1), with_blanks(rng, 1000, 1, 1)
    said = run(pd.concat([known, new.assign(y=np.nan)]), **KEYS).predictions
    assert new.y.between(said.low, said.high).mean() == approx(0.95, abs=0.025)
