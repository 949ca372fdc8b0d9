"""What must not matter: units, and the order of the rows."""

import numpy as np
import pytest
from pytest import approx

from tests.analysis.faults import plant
from tests.analysis.helpers import all_tests, effect_codes, run, statuses
from tests.benchmarks import designs

pytestmark = pytest.mark.slow
SHAPES = [
    "clean", "wave", "diminishing_returns", "noisy_category", "funnel", "seasonal_pattern",
    "moving_average", "long_lower_tail", "slipped_decimals", "stray_batch", "twins",
    "drifting_walks", "slope_flip", "jump_and_funnel",
]  # fmt: skip
PREDICTORS = ["a", "b", "kind"]


def analysed(table, **keys):
    return run(table, **{"predictors": PREDICTORS, **keys})


def p_values(model):
    tests = {name: test.p for name, test in all_tests(model).items() if test.p is not None}
    return tests | {each.term: each.p for each in model.terms}


def assert_same_effects(first, second):
    assert first.recommended.effects_model.predictors == second.recommended.effects_model.predictors
    assert effect_codes(first) == effect_codes(second)
    for one, other in zip(first.recommended.effects, second.recommended.effects, strict=True):
        assert one.claim == other.claim
        assert one.estimate / one.se == approx(other.estimate / other.se, rel=1e-4)
        assert one.low / one.se == approx(other.low / other.se, rel=1e-4)


def assert_same_conclusions(first, second):
    assert_same_effects(first, second)
    assert first.diagnosis.causes == second.diagnosis.causes
    assert first.recommended.predictors == second.recommended.predictors
    assert first.recommended.remedies == second.recommended.remedies
    assert statuses(first.declared) == statuses(second.declared)
    assert statuses(first.recommended) == statuses(second.recommended)
    assert p_values(first.declared) == approx(p_values(second.declared), rel=1e-5, abs=1e-9)
    assert first.verdict.effects == second.verdict.effects
    assert first.validation.cross_validation.gain == approx(
        second.validation.cross_validation.gain, abs=1e-6
    )


@pytest.mark.parametrize(("index", "shape"), list(enumerate(SHAPES)))
def test_units_change_nothing(index, shape):
    table, _ = plant(shape, 120, 0)
    name, factor = ["a", "y", "b"][index % 3], [1e12, 1e-12][index % 2]
    rescaled = table.assign(**{name: table[name] * factor})
    assert_same_conclusions(analysed(table).result, analysed(rescaled).result)


@pytest.mark.parametrize("shape", SHAPES)
def test_row_order_changes_nothing(shape):
    table, _ = plant(shape, 120, 1)
    shuffled = table.sample(frac=1, random_state=0)
    assert_same_conclusions(analysed(table).result, analysed(shuffled).result)


@pytest.mark.parametrize(
    "design",
    [
        designs.blank_control, designs.few_treated_sites, designs.panel, designs.law_phased_in,
        designs.carry_over, designs.slow_to_adjust, designs.skewed_revenue, designs.curved_control,
    ],
)  # fmt: skip
def test_a_study_s_effect_follows_its_units_in_any_order_of_rows(design):
    draw = design(np.random.default_rng(0))
    table = draw.table
    keys = {"predictors": [name for name in ("x", "z", "size") if name in table], **draw.keys}
    plain = run(table, **keys).result
    assert_same_effects(plain, run(table.sample(frac=1, random_state=0), **keys).result)
    rescaled = run(table.assign(y=table.y * 1e9, x=table.x * 1e-6), **keys).result
    assert_same_effects(plain, rescaled)
    ratio = rescaled.recommended.effects[0].estimate / plain.recommended.effects[0].estimate
    assert ratio == approx(1e15, rel=1e-4)
