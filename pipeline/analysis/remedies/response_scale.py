"""Model a logarithm or a root of the response: for errors that multiply rather than add."""

from collections.abc import Iterator

from pipeline.analysis import naming
from pipeline.analysis.remedies import curve
from pipeline.analysis.remedies.base import (
    SCALE,
    Case,
    Move,
    Proposal,
    is_continuous,
    setting,
)
from pipeline.analysis.scale import Scale
from pipeline.analysis.scoring import price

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
    y = sample.value(response)
    if not (
        Scale(response).is_plain and case.declared.intercept and is_continuous(response, sample)
    ):
        return
    if y.min() < 0 or y.max() < LEAST_RANGE * y.min():
        return
    for remedy, (function, power, surcharge) in SCALES.items():
        term = response.within(function, power)
        if term == case.fit.spec.response or (function == "log" and y.min() == 0):
            continue
        action = f"Model the {naming.label(term, sample)}"
        if function == "power":
            action = f"Model the fourth root of {naming.label(response, sample)}"
        move = Move(remedy, SCALE, action, setting(response=term), price(1) + surcharge, SCALE)
        yield Proposal((move,))
        # A power law is straight only with logs on both sides; either alone can look worse.
        if case.fit.spec == case.declared and (logs := curve.logs_of_skewed(case)):
            yield Proposal((move, *logs))
