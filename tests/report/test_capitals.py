import pytest

from pipeline.report.capitals import uncapital
from tests.report.helpers import example


@pytest.mark.parametrize(
    "label",
    [
        *("Living area", "Price", "Sales in London", "Real GDP", "Two-year contract", "Salaries"),
        *("Pool: yes", "Unemployment rate", "Emissions per head", "Taxes", "Age, in years"),
    ],
)
def test_a_common_word_loses_its_capital(label):
    assert uncapital(label) == label[0].lower() + label[1:]


@pytest.mark.parametrize(
    "label",
    [
        *("WTI oil price", "S&P 500", "Chevron's share price", "GDP", "Brent crude", "pH", "X", ""),
        *("London rainfall", "January sales", "New York sales", "Living Area", "Sepal.Length"),
        *("Gini index", "Apple revenue", "France", "Boeing orders", "売上", "Über"),
    ],
)
def test_what_may_be_a_name_stays(label):
    assert uncapital(label) == label


@pytest.mark.slow
def test_sentences_lower_labels_but_not_levels():
    report = example("houses")
    assert "living area" in report.answer
    levels = [effect.level for effect in report.result.recommended.effects if effect.level]
    assert [level for level in levels if level not in report.text] == []
