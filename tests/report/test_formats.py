from datetime import UTC, datetime, timedelta

import pytest

from pipeline import formatting
from pipeline.report.cells import period_name
from pipeline.report.effect_size import EffectSize
from pipeline.report.wording import wording
from pipeline.results import Interval, Variable


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (formatting.number(2e5), "200,000"),
        (formatting.number(-1.5e-16), "−1.5×10⁻¹⁶"),
        (formatting.quantity(2.137e13, "$"), "$21.4 trillion"),
        (formatting.quantity(96.83, "$"), "$96.83"),
        (formatting.quantity(1.5, "$ billion"), "$1.5 billion"),
        (formatting.listed("abc", joint="or"), "a, b or c"),
        (formatting.listed([1, 2], total=9), "1, 2 and 7 more"),
        (formatting.listed("abcde", 3), "a, b and 3 more"),
        (formatting.precise(183456.7), "183,457"),
        (formatting.precise(0.0421349), "0.04213"),
        (formatting.decimals(-0.001), "0.00"),
        (formatting.decimals(-1204.5), "−1,204.50"),
        (formatting.amount(2, "%"), "2 percentage points"),
        (formatting.amount(1, "%"), "1 percentage point"),
        (formatting.amount(1, "years"), "1 year"),
        (formatting.amount(1, "minutes"), "1 minute"),
        (formatting.amount(1, "Celsius"), "1 Celsius"),
        (formatting.amount(4000, "$"), "$4,000"),
        (
            formatting.day_and_time(datetime(2024, 3, 5, 6, 30, tzinfo=UTC)),
            "5 March 2024, 06:30 UTC",
        ),
        (formatting.duration(timedelta(minutes=59)), "less than an hour"),
        (formatting.duration(timedelta(hours=47.9)), "47 hours"),
        (formatting.duration(timedelta(days=40)), "40 days"),
    ],
)
def test_written_as_people_write(written, expected):
    assert written == expected


@pytest.mark.parametrize(
    ("interval", "unit", "words"),
    [
        ((-8710.9, -11800.5, -5621.4), "", "a fall of 8,700 (likely 5,600 to 11,800)"),
        ((0.6809, 0.4502, 0.9113), "kg", "a rise of 0.68 kg (likely 0.45 to 0.91 kg)"),
        ((2.00121, 2.00058, 2.00172), "", "a rise of 2.0012 (likely 2.0006 to 2.0017)"),
        ((3.773, 2.851, 4.694), "$", "a rise of $3.77 (likely $2.85 to $4.69)"),
        (
            (2.1, 1, 3.2),
            "%",
            "a rise of 2.1 percentage points (likely 1.0 to 3.2 points)",
        ),
        ((500, 0.31, 999.7), "", "a rise of 500 (likely 0.3 to 1,000)"),
        ((20, 20, 20 + 1e-13), "", "a rise of 20"),
        ((5, None, None), "", "a rise of 5"),
    ],
)
def test_a_change_has_the_digits_that_its_range_supports(interval, unit, words):
    change = EffectSize(Interval(*interval), Variable("y", "y", unit))
    move, likely = wording()((change.move(), change.likely()))
    assert (f"{move} ({likely})" if likely else move) == words


def test_a_unit_of_several_words_is_said_once():
    change = EffectSize(Interval(-2.9, -14.2, 8.5), Variable("y", "y", "per 10k people"))
    assert wording()(change.signed_with_range()) == "−2.9 per 10k people (−14.2 to +8.5)"


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("2019-09", "September 2019"),
        ("1940.4999999999804", "1940.5"),
        ("1939.91666666667", "1939.917"),
        ("1940", "1940"),
    ],
)
def test_a_period_is_named_as_people_name_it(label, name):
    assert period_name(label) == name


def test_a_change_in_per_cent():
    change = EffectSize(Interval(4.712, 4.503, 4.921), Variable("y", "y", "$"), relative=True)
    assert wording()(change.signed_with_range()) == "+4.7% (+4.5% to +4.9%)"
