"""Absorbed effects against fixest, and the effects' CR2 errors against clubSandwich."""

import json

import pandas as pd
import pytest
from pytest import approx

from pipeline.analysis.models.small_sample import infer_effects
from tests.analysis.helpers import declared_fit, run
from tests.helpers import ROOT

FIXEST, CLUB_SANDWICH = (
    json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text())["cases"]
    for name in ("fixest", "clubsandwich")
)


def study(case):
    keys = case["keys"] | {"remedies": "none"}
    return pd.read_csv(ROOT / keys.pop("dataset")), keys


def assert_same_slopes(model, expected, within):
    for field, values in expected.items():
        assert [getattr(each, field) for each in model.terms[1:]] == approx(values, within), field


@pytest.mark.parametrize("name", FIXEST)
def test_the_declared_model_equals_fixest(name):
    table, keys = study(FIXEST[name])
    model = run(table, **keys).result.declared
    assert_same_slopes(model, FIXEST[name]["terms"], 1e-6)
    assert model.fit.r2 == approx(FIXEST[name]["within_r2"], 1e-6)


@pytest.mark.parametrize("name", CLUB_SANDWICH)
def test_the_effects_model_equals_club_sandwich(name):
    table, keys = study(CLUB_SANDWICH[name])
    model = run(table, **keys).result.recommended.effects_model
    assert_same_slopes(model, CLUB_SANDWICH[name]["terms"], 1e-5)


@pytest.mark.parametrize("name", CLUB_SANDWICH)
def test_the_degrees_of_freedom_are_bell_and_mccaffrey_s(name):
    table, keys = study(CLUB_SANDWICH[name])
    inference, expected = infer_effects(declared_fit(table, **keys)), CLUB_SANDWICH[name]["df"]
    assert [inference.coefficient(1 + at).df for at in range(len(expected))] == approx(expected)
