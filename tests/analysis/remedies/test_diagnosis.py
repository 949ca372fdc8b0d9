from typing import get_args

import numpy as np
import pytest

from pipeline.analysis.analyse import quietly
from pipeline.analysis.checks import CHECKS
from pipeline.analysis.models.covariance import infer
from pipeline.analysis.models.families import FAMILIES
from pipeline.analysis.models.tables import coefficients
from pipeline.analysis.remedies.diagnosis import diagnose
from pipeline.config.model_keys import Assumption, RemedyName
from tests.analysis.faults import SHAPES, plant
from tests.analysis.helpers import (
    declared_fit,
    effect,
    effect_codes,
    holds,
    monthly,
    noisy_line,
    run,
)
from tests.benchmarks import designs

PREDICTORS = ["a", "b", "kind"]
NOT_DRAWN = ("sample_size", "carry_over", "overlap")


def diagnosed(shape, n=300, seed=0, **keys):
    table, causes = plant(shape, n, seed)
    return run(table, **{"predictors": PREDICTORS, **keys}), causes


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_a_planted_fault_is_always_named_and_mostly_alone(shape):
    causes, tables = SHAPES[shape][0], (plant(shape, 300, seed)[0] for seed in range(5))
    fits = [declared_fit(table, predictors=PREDICTORS) for table in tables]
    with quietly():
        named = [set(diagnose(fit, None).recommendation.causes) for fit in fits]
    assert all(causes <= each for each in named)
    assert named.count(causes) >= (3 if causes else 5)


def test_every_assumption_is_checked_for_some_family():
    checked = {name for family in FAMILIES.values() for name in family.checks}
    assert checked == set(CHECKS) == set(get_args(Assumption))


@pytest.mark.parametrize("shape", ["clean_in_time", "noisy_category", "curve_and_memory", "twins"])
@pytest.mark.slow
def test_every_check_keeps_its_contract(shape):
    analysis, _ = diagnosed(shape, formats=["html"])
    result = analysis.result
    assert tuple(result.declared.assumptions) == FAMILIES["normal"].checks
    for name, found in result.declared.assumptions.items():
        assert found.reason.endswith(".")
        explained = name in result.diagnosis.causes or name in result.diagnosis.consequences
        assert (found.status == "fail") == explained
        assert all(test.statistic is not None or test.note for test in found.tests.values())
        assert found.status == "skipped" or name in NOT_DRAWN or analysis.charts.checks[name]


def multiplied(power):
    table = noisy_line(400)
    logs = 1 + 0.5 * table.x + 0.25 * np.random.default_rng(1).normal(size=400)
    return table.assign(y=(logs + 1.5) ** (1 / power) if power else np.exp(logs))


def planted(shape, **keys):
    return plant(shape, 300, 0)[0], {"predictors": PREDICTORS, **keys}


def drawn(design):
    draw = design(np.random.default_rng(0))
    return draw.table, draw.keys


def strays_that_tilt_the_line():
    table = noisy_line(300)
    table.loc[::28, "y"] += 30 * np.sign(table.x[::28])
    return table, {"predictors": ["x", "z"]}


def shifting_level():
    table = monthly(noisy_line(96))
    level = np.random.default_rng(1).normal(size=96).cumsum()
    return table.assign(y=table.y + level), {"forecast": 3}


NEEDS = {
    "log_response": lambda: (multiplied(0), {}),
    "sqrt_response": lambda: (multiplied(0.5), {}),
    "box_cox": lambda: (multiplied(0.25), {}),
    "log_predictor": lambda: planted("diminishing_returns"),
    "square_predictor": lambda: planted("hinge"),
    "spline": lambda: planted("wave"),
    "interaction": lambda: planted("joint_effect"),
    "intercept": lambda: (noisy_line(), {"intercept": False}),
    "variance_model": lambda: planted("funnel"),
    "robust_errors": lambda: planted("funnel"),
    "season": lambda: planted("seasonal_pattern"),
    "autoregression": lambda: planted("moving_average"),
    "hac_errors": lambda: planted("moving_average"),
    "trend": lambda: planted("shared_trend"),
    "differences": lambda: planted("drifting_walks"),
    "exclude_rows": lambda: planted("slipped_decimals"),
    "robust_fit": strays_that_tilt_the_line,
    "center": lambda: (
        noisy_line().assign(x=lambda t: t.z + t.x / 9 + 50),
        {"predictors": ["x", "z", "x:z"]},
    ),
    "shift": lambda: planted("level_jump"),
    "later_period": lambda: planted("level_jump"),
    "empirical_intervals": lambda: planted("long_lower_tail"),
    "logistic": lambda: drawn(designs.yes_or_no),
    "poisson": lambda: drawn(designs.counts),
    "negative_binomial": lambda: drawn(designs.counts),
    "lags": lambda: drawn(designs.carry_over),
    "fixed_effects": lambda: drawn(designs.panel),
    "adaptive": shifting_level,
}


@pytest.mark.parametrize("remedy", get_args(RemedyName))
@pytest.mark.slow
def test_every_remedy_is_chosen_where_it_is_needed_and_allowed(remedy):
    table, keys = NEEDS[remedy]()
    result = run(table, remedies=[remedy], **keys).result
    assert result.recommended.remedies == (remedy,)
    treatments = (*result.diagnosis.applied, *result.diagnosis.for_effects)
    assert {each.remedy for each in treatments if each.action and each.outcome} == {remedy}


def test_without_remedies_the_cause_is_still_named_and_the_claim_withheld():
    result = diagnosed("drifting_walks", remedies="none")[0].result
    assert result.diagnosis.causes[0] == result.diagnosis.untreated[0] == "stationarity"
    assert (
        result.recommended.terms == result.recommended.effects_model.terms == result.declared.terms
    )
    assert result.verdict.effects == "unsound"
    assert effect(result.recommended, "a").claim == "withheld"


@pytest.mark.slow
def test_a_harmless_departure_in_a_large_sample_raises_no_alarm():
    result = diagnosed("harmless_departures", 40_000)[0].result
    assert result.declared.assumptions["linearity"].tests["curvature[a]"].p < 0.001
    assert result.diagnosis.causes == ()
    assert result.verdict.effects == "sound"
    assert "sample" in result.diagnosis.notes[0]


@pytest.mark.slow
def test_a_stray_row_is_found_even_if_the_search_samples_past_it():
    table = noisy_line(30_000)
    table.loc[12_344, "y"] = 1e4
    result = run(table, predictors=["x", "z"]).result
    assert result.recommended.set_aside == ("12345",)
    assert result.diagnosis.causes == ("outliers",)


@pytest.mark.slow
def test_a_scale_must_suit_rows_that_the_search_did_not_sample():
    table = noisy_line(20_000).assign(y=lambda t: np.exp(t.y / 4))
    table.loc[777, "y"] = -0.01
    assert run(table).result.recommended.response == "y"


def test_no_more_than_three_per_cent_of_rows_are_excluded():
    result = diagnosed("stray_batch", remedies=["exclude_rows"])[0].result
    assert len(result.recommended.set_aside) <= 9
    assert "outliers" in result.diagnosis.untreated


def test_a_break_gives_the_effect_before_and_after():
    table = monthly(noisy_line(240)).assign(y=lambda t: t.y + 3 * t.x * (t.index >= 120))
    result = run(table, predictors=["x", "z"]).result
    found = effect(result.recommended, "x")
    (before_name, before), (_, after) = found.parts.items()

    def squared_error(start):
        late = table.index >= start
        x = np.column_stack([np.ones(240), table.x, table.z, late, late * table.x])
        return np.linalg.lstsq(x, table.y)[1][0]

    assert before_name == f"before {table.month[min(range(36, 204), key=squared_error)]}"
    assert before.low < 2 * found.step < before.high
    assert after.low < 5 * found.step < after.high
    assert holds(found, (2 + 5) / 2)
    assert effect_codes(result) == ["doubt.link_changed"]


def test_a_spell_that_passes_is_dated_at_both_ends():
    table = monthly(noisy_line(120), "2013-01")
    table.loc[table.month.between("2020-03", "2021-02"), "y"] -= 8
    with quietly():
        found = diagnose(declared_fit(table, predictors=["x", "z"]), None).recommendation
    assert found.causes == ("stability",)
    *_, drop, recovery = coefficients(infer(found.treated))
    assert (drop.term, recovery.term) == ("after(2020-03)", "after(2021-03)")
    assert holds(drop, -8)
    assert holds(recovery, 8)


@pytest.mark.slow
def test_the_season_is_not_used_if_a_row_to_predict_has_no_date():
    keys = {"dataset": "flu.csv", "response": "flu_cases", "predictors": ["temperature"]}
    found = run(**keys, predict=[{"temperature": 30}])
    assert "season" not in found.result.recommended.predictors
    assert 0 < found.predictions.low[0] < found.predictions.value[0] < found.predictions.high[0]


@pytest.mark.parametrize(("bend", "causes"), [(0, ()), (1.5, ("linearity",))])
@pytest.mark.slow
def test_clusters_that_share_their_errors_are_not_taken_for_a_curve(bend, causes):
    for seed in range(5):
        rng, firm = np.random.default_rng(seed), np.repeat(np.arange(25), 16)
        x = rng.normal(size=25)[firm] + 0.2 * rng.normal(size=400)
        y = 20 + 2 * x + bend * x**2 + rng.normal(size=25)[firm] + rng.normal(size=400)
        table = noisy_line(400).assign(x=x, y=y, firm=firm)
        assert run(table, cluster="firm").result.diagnosis.causes == causes


@pytest.mark.slow
def test_a_short_panel_with_a_level_for_each_series_has_no_memory():
    table = noisy_line(800).assign(firm=lambda t: "f" + (t.index // 4).astype(str))
    table = table.assign(year=2000 + table.index % 4)
    result = run(table, predictors=["x", "z", "firm"], cluster="firm", time="year").result
    assert "independence" not in result.diagnosis.causes
