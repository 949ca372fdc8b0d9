"""What must not matter: units, the order of the rows, and whether a model was found or pinned."""

import numpy as np
import pytest
import yaml
from pytest import approx

from tests.analysis.faults import plant
from tests.analysis.helpers import all_tests, run, statuses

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


def assert_same_conclusions(first, second):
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


@pytest.mark.parametrize("shape", SHAPES)
def test_the_pinned_yaml_reproduces_the_recommendation(shape):
    table, _ = plant(shape, 150, 2)
    table.loc[145:, "y"] = np.nan
    found = analysed(table)
    pinned = analysed(table, **yaml.safe_load(found.result.diagnosis.pin))
    assert pinned.result.declared.terms == found.result.recommended.terms
    assert pinned.result.recommended.remedies == ()
    columns = ["value", "low", "high"]
    assert pinned.predictions[columns].to_numpy() == approx(found.predictions[columns].to_numpy())
