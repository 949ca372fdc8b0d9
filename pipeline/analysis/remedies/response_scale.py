"""Model a logarithm or a root of the response: for errors that multiply rather than add."""

from collections.abc import Iterator

from pipeline.analysis.design import naming
from pipeline.analysis.design.transforms import Scale
from pipeline.analysis.remedies import curve
from pipeline.analysis.remedies.base import (
    SCALE,
    Case,
    Move,
    Proposal,
    setting,
)
from pipeline.analysis.remedies.criterion import price
from pipeline.results.messages import say

# Over a narrower range every power is nearly a straight line, and so changes nothing.
LEAST_RANGE = 1.5
# Each remedy's function, and a surcharge for being harder to explain than a logarithm.
SCALES = {
    "log_response": ("log", None, 0.0),
    "sqrt_response": ("sqrt", None, 1.0),
    "box_cox": ("power", 0.25, 2.0),
}


def propose(case: Case) -> Iterator[Proposal]:
    sample, response = case.fit.whole, case.declared.response
    least, most = case.every_row.percentiles(response)[[0, 100]]
    if not (
        Scale.of(response).is_plain and case.declared.intercept and sample.is_continuous(response)
    ):
        return
    if least < 0 or most < LEAST_RANGE * least:
        return
    # A power law is straight only with logs on both sides; either alone can look worse.
    logs = curve.logs_of_skewed(case) if case.fit.scale.is_plain else []
    for remedy, (function, power, surcharge) in SCALES.items():
        term = response.within(function, power)
        if term == case.fit.spec.response or (function == "log" and least == 0):
            continue
        action = say("action.scale", name=naming.label(term, sample))
        move = Move(remedy, SCALE, action, setting(response=term), price(1) + surcharge, SCALE)
        yield Proposal((move,))
        if logs:
            yield Proposal((move, *logs))
            logs = []
