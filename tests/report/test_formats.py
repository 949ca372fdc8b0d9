from datetime import UTC, datetime, timedelta

import pytest

from pipeline import formats
from pipeline.report.cells import signed_cells
from pipeline.results import Interval


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (formats.number(2e5), "200,000"),
        (formats.number(-1.5e-16), "−1.5 × 10⁻¹⁶"),
        (formats.precise(183456.7), "183,457"),
        (formats.precise(0.0421349), "0.04213"),
        (formats.decimals(-0.001), "0.00"),
        (formats.decimals(-1204.5), "−1,204.50"),
        (formats.amount(2, "%"), "2 percentage points"),
        (formats.amount(1, "%"), "1 percentage point"),
        (formats.amount(1, "years"), "1 year"),
        (formats.amount(4000, "$"), "$4,000"),
        (formats.day_and_time(datetime(2024, 3, 5, 6, 30, tzinfo=UTC)), "5 March 2024, 06:30 UTC"),
        (formats.duration(timedelta(minutes=59)), "less than an hour"),
        (formats.duration(timedelta(hours=47.9)), "47 hours"),
        (formats.duration(timedelta(days=40)), "40 days"),
    ],
)
def test_written_as_people_write(written, expected):
    assert written == expected


def test_a_narrow_range_gets_the_digits_that_it_needs():
    cells = signed_cells(Interval(2.00121, 2.00058, 2.00172), "")
    assert cells == ("+2.0012", "+2.0006 to +2.0017")
