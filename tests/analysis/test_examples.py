"""What the analysis makes of the example configs."""

import pytest
from pytest import approx

from tests.analysis.helpers import effect, effect_codes, example, other_figure, statuses, term

pytestmark = pytest.mark.slow


def test_flu():
    analysis = example("flu")
    result = analysis.result
    assert "11 rows" in result.declared.impossible
    assert result.recommended.impossible is None
    assert (analysis.rows.fitted >= 0).all()
    found = effect(result.recommended, "temperature")
    assert (found.claim, other_figure(found, "without_season").claim) == ("unclear", "lower")
    assert effect_codes(result) == ["doubt.stands_in"]
    assert (analysis.predictions.low > 0).all()


def test_gdp_and_shares_merely_trend():
    result = example("gdp_sp500").result
    assert result.declared.fit.r2 == approx(0.71, abs=0.005)
    assert result.diagnosis.causes[0] == "stationarity"
    assert effect(result.declared, "gdp").claim == "withheld"
    assert effect(result.recommended, "gdp").claim == "unclear"
    assert (result.verdict.effects, effect_codes(result)) == ("caution", ["doubt.only_changes"])


def test_chevron_has_two_oil_prices():
    result = example("chevron").result
    assert "collinearity" in result.diagnosis.causes
    reason = result.declared.assumptions["collinearity"].reason
    assert reason.startswith("WTI oil price and Brent oil price are largely redundant")
    assert {"oil_wti", "oil_brent"} <= {each.predictor for each in result.recommended.effects}
    assert len(result.twin_alternatives) == 4


def test_airline_predicts_both_scenarios():
    analysis = example("airline")
    slope = term(analysis.result.recommended, "sector_return").estimate
    assert analysis.predictions.sector_return.tolist() == [0, 2]
    assert analysis.predictions.value.diff()[1] == approx(2 * slope)


def test_anscombe():
    sets = {name: analysis.result for name, analysis in example("anscombe").items()}
    causes = {name: result.diagnosis.causes for name, result in sets.items()}
    assert causes == {"I": (), "II": ("linearity",), "III": ("outliers",), "IV": ("outliers",)}
    assert "fail" not in statuses(sets["I"].declared).values()
    assert len(sets["III"].recommended.set_aside) == 1
    assert sets["IV"].verdict.effects == "unsound"
    assert sets["IV"].declared.unusual_rows[0].leverage == approx(1)
