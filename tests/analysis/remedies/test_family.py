"""Faults planted in chances and counts, as in tests/benchmarks/family_faults.py."""

import numpy as np
import pytest
from pytest import approx

from tests.analysis.helpers import effect, run, term
from tests.benchmarks.family_faults import CAUSES, FAULTS, KEYS, plant


def planted(kind, fault, **keys):
    table = plant(kind, fault, 500, np.random.default_rng(1))
    return run(table, predictors=["x1", "x2", "x3"], **(keys or KEYS[kind])).result


@pytest.mark.parametrize(
    ("family", "fault"), [(family, fault) for family in FAULTS for fault in FAULTS[family]]
)
def test_the_planted_fault_is_named_alone(family, fault):
    result = planted(family, fault)
    assert set(result.diagnosis.causes) == CAUSES[fault]
    assert ("x1:x2" in result.recommended.predictors) == (fault == "interaction")
    assert ("x1" in result.recommended.predictors) == (fault != "curve")
    if fault == "excess_zeros":
        zeros = result.declared.assumptions["dispersion"].tests["zeros"]
        assert zeros.statistic > 1 and zeros.p < 0.001


def test_overdispersed_counts_get_a_negative_binomial():
    found = planted("negative_binomial", "none", family="poisson").recommended
    assert found.family == "negative_binomial"
    assert (found.fit.theta, term(found, "x1").estimate) == approx((3, 0.5), rel=0.25)


@pytest.mark.parametrize(
    ("kind", "family"), [("yes_or_no", "binomial"), ("negative_binomial", "negative_binomial")]
)
def test_with_no_family_named_one_is_a_remedy(kind, family):
    result = planted(kind, "none", family=None)
    assert (result.declared.family, result.recommended.family) == ("normal", family)
    assert effect(result.recommended, "x1").claim == "higher"
    assert result.recommended.impossible is None


def test_a_declared_normal_family_stays():
    assert planted("yes_or_no", "none", family="normal").recommended.family == "normal"
