"""What a check is, and the one rule that turns evidence and size into a status."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.least_squares import Addition
from pipeline.analysis.models.fit import Fit
from pipeline.results import Statistic, Status, finite
from pipeline.results.charts import Chart
from pipeline.results.messages import Message, Words, say

EVIDENCE = 0.01  # after allowing for the number of tests


@dataclass(frozen=True)
class Evidence:
    status: Status
    size: Words  # how large the departure is, or why the check cannot run
    tests: dict[str, Statistic] = field(default_factory=dict)
    p: float = 1.0  # how easily chance could give the departure
    remark: Words | None = None  # ends the reason, in place of the usual words for its status
    is_fact: bool = False  # it rests on the design alone, and needs no test


@dataclass(frozen=True)
class Check:
    """Its title, fault, question and stakes are the sentences `check.<id>.…`."""

    id: str
    run: Callable[[Fit], Evidence]
    charts: Callable[[Fit, Evidence], tuple[Chart, ...]] = lambda fit, evidence: ()
    on_residuals: bool = True
    # Whether a model's intervals hold in spite of a failure. None for a fault that can bias an
    # effect, which no interval mends.
    allowed_for: Callable[[ModelSpec], bool] | None = None
    harms_predictions: bool = True  # if it is still there in the model that predicts
    harms_effects: bool = True

    def is_allowed_for(self, spec: ModelSpec) -> bool:
        return bool(self.allowed_for and self.allowed_for(spec))


@dataclass(frozen=True)
class Sign:
    """One way in which an assumption might be broken."""

    p: float
    size: float
    sentence: Message


def judge(signs: list[Sign], caution: float, fail: float, tests: dict[str, Statistic]) -> Evidence:
    """A departure counts only if it is both beyond chance and large enough to matter."""
    if not signs:
        return Evidence("skipped", say("skipped.cannot_run"), tests)
    real = [sign for sign in signs if sign.p * len(signs) < EVIDENCE]
    worst = max(real, key=lambda s: s.size) if real else min(signs, key=lambda s: s.p)
    p = min(1.0, worst.p * len(signs))
    if not real:
        return Evidence("pass", worst.sentence, tests, p, say("remark.chance"))
    if worst.size < caution:
        return Evidence("pass", worst.sentence, tests, p, say("remark.small"))
    return Evidence("fail" if worst.size >= fail else "caution", worst.sentence, tests, p)


def fact(
    status: Status, size: Message, tests: dict[str, Statistic], remark: Words | None = None
) -> Evidence:
    return Evidence(status, size, tests, remark=remark, is_fact=True)


def measured(label: Words, statistic: float, p: float | None = None, note: Words = "") -> Statistic:
    value = finite(statistic)
    if value is None:
        return Statistic(label, note=say("test.no_value"))
    return Statistic(label, value, None if p is None else finite(p), note)


def f_test(label: Words, added: Addition) -> Statistic:
    if added.testable:
        return measured(label, added.f, added.p)
    return Statistic(label, note=say("test.too_few") if added.df else say("test.already_held"))


def not_in_time(fit: Fit) -> Evidence:
    why = say("skipped.times_repeat") if fit.sample.timeline else say("skipped.no_time")
    return Evidence("skipped", why)
