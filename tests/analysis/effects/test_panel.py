"""Entities followed over time, where the truth is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from pipeline.analysis.effects.panel import to_absorb
from tests.analysis.helpers import declared_fit, effect, effect_codes, holds, other_figure, run

FIRMS, YEARS = 60, 10
FIRM, YEAR = np.divmod(np.arange(FIRMS * YEARS), YEARS)
PANEL = {"cluster": "firm", "time": "year"}


def firms(x, added, **columns):
    """Each firm and each year has a level of its own, beside what is added."""
    rng = np.random.default_rng(1)
    levels = rng.normal(size=FIRMS)[FIRM] + rng.normal(size=YEARS)[YEAR]
    y = 50 + levels + added + rng.normal(size=len(x))
    return pd.DataFrame({"firm": FIRM, "year": 2001 + YEAR, "x": x, "y": y, **columns})


def opposite_slopes():
    """Firms with more x have more y, yet within a firm more x lowers y."""
    rng = np.random.default_rng(0)
    size = rng.normal(size=FIRMS)[FIRM]
    x, listed = size + rng.normal(0, 0.6, len(FIRM)), FIRM % 2
    return firms(x, 3 * size - 0.5 * x + 6 * listed, listed=listed)


@pytest.mark.parametrize("keys", [PANEL, {"entity": "firm", "time": "year"}])
@pytest.mark.slow
def test_a_panel_is_compared_within_its_entities_unasked(keys):
    table = opposite_slopes()
    result = run(table, **keys).result
    found, model = effect(result.recommended, "x"), result.recommended.effects_model
    assert (model.fixed_effects, model.errors) == (("firm", "year"), "cluster")
    assert (found.basis, found.claim, result.verdict.effects) == ("within", "lower", "sound")
    assert holds(found, -0.5)
    pooled = other_figure(found, "pooled")
    assert pooled.claim == "higher"
    assert pooled.per_step.estimate == approx(np.polyfit(table.x, table.y, 1)[0] * found.step)


@pytest.mark.slow
def test_without_time_groups_are_absorbed_only_where_within_and_between_differ():
    differ = run(opposite_slopes().drop(columns="year"), cluster="firm").result
    assert "group_effects" in differ.diagnosis.causes
    assert differ.recommended.effects_model.fixed_effects == ("firm",)
    assert holds(effect(differ.recommended, "x"), -0.5)
    # A hint is enough to absorb them, so where they are alike it still happens now and then.
    draws = np.random.default_rng(0).normal(size=(20, len(FIRM)))
    alike = (declared_fit(firms(x, x).drop(columns="year"), cluster="firm") for x in draws)
    assert np.mean([bool(to_absorb(fit)) for fit in alike]) <= 0.3


@pytest.mark.slow
def test_what_absorbing_would_erase_is_compared_between_entities():
    model = run(opposite_slopes(), predictors=["x", "listed"], **PANEL).result.recommended
    assert [each.basis for each in model.effects] == ["within", "between"]
    assert holds(effect(model, "listed"), 6)


@pytest.mark.parametrize(("drift", "verdict"), [(0, "sound"), (0.4, "caution")])
@pytest.mark.slow
def test_a_step_is_sound_only_if_the_paths_were_parallel_before_it(drift, verdict):
    treated = FIRM < FIRMS / 2
    on = 1 * (treated & (YEAR >= 6))
    result = run(firms(on, 2 * on + drift * YEAR * treated), **PANEL).result
    assert result.verdict.effects == verdict
    assert ("doubt.not_parallel" in effect_codes(result)) == bool(drift)
    assert holds(effect(result.recommended, "x"), 2) == (not drift)


@pytest.mark.slow
def test_a_step_taken_at_different_dates_gets_a_caution():
    on = 1 * (np.array([3, 5, 7, YEARS])[FIRM % 4] <= YEAR)
    result = run(firms(on, 2 * on), **PANEL).result
    assert (result.verdict.effects, effect_codes(result)) == ("caution", ["doubt.staggered"])
    assert holds(effect(result.recommended, "x"), 2)


@pytest.mark.slow
def test_a_hundred_thousand_entities_are_absorbed():
    rng, firm = np.random.default_rng(0), np.arange(200_000) // 2
    size = rng.normal(size=100_000)[firm]
    x = size + rng.normal(size=len(firm))
    y = 3 * size - x + rng.normal(size=len(firm))
    table = pd.DataFrame({"firm": firm, "x": x, "y": y}).round(3)
    result = run(table, fixed_effects=["firm"], cluster="firm").result
    _, dx, dy = table.diff()[1::2].to_numpy().T
    assert result.declared.terms[1].estimate == approx(dx @ dy / (dx @ dx))
    assert holds(effect(result.recommended, "x"), -1)
