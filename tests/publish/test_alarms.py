from types import SimpleNamespace

import pytest

from pipeline.publish.alarms import holding
from pipeline.results import Finding, Reason, Verdict

REASONS = (
    Reason("unsound", "It breaks.", "stability"),
    Reason("caution", "It bends.", "linearity"),
)
STATUSES = {"stability": "fail", "linearity": "caution"}
RESULT = SimpleNamespace(
    verdict=Verdict("sound", "unsound", (Reason("sound", "All is well."),), REASONS),
    declared=SimpleNamespace(
        assumptions={
            name: Finding("", "", "", status, "So.", "") for name, status in STATUSES.items()
        }
    ),
)


@pytest.mark.parametrize(
    ("fail_on", "accept", "sounded"),
    [
        ([], [], []),
        (["unsound"], [], ["the verdict is `unsound`: It breaks."]),
        (["caution"], [], ["the verdict is `unsound`: It breaks."]),
        (["unsound"], ["stability"], []),
        (["caution"], ["stability"], ["the verdict is `caution`: It bends."]),
        (["caution"], ["stability", "linearity"], []),
        (["stability", "linearity"], [], ["`stability` fails: So."]),
        (["stability"], ["stability"], []),
        (["changed"], [], []),
    ],
)
def test_which_conditions_hold(fail_on, accept, sounded):
    assert [alarm.line for alarm in holding(fail_on, accept, RESULT)] == sounded
