"""What a check is, and the one rule that turns evidence and size into a status."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pipeline.analysis.inference import finite
from pipeline.analysis.least_squares import Addition
from pipeline.analysis.model import Fit
from pipeline.results import Statistic, Status
from pipeline.results.charts import Chart

EVIDENCE = 0.01  # after allowing for the number of tests
FEWEST_DF = 4


@dataclass(frozen=True)
class Evidence:
    status: Status
    size: str  # a sentence on how large the departure is, or why the check cannot run
    tests: dict[str, Statistic] = field(default_factory=dict)
    p: float = 1.0  # how easily chance could give the departure
    remark: str | None = None  # ends the reason, in place of the usual words for its status
    is_fact: bool = False  # it rests on the design alone, and needs no test


@dataclass(frozen=True)
class Check:
    id: str
    title: str
    fault: str
    question: str
    stakes: str
    run: Callable[[Fit], Evidence]
    charts: Callable[[Fit, Evidence], tuple[Chart, ...]]
    on_residuals: bool = True


@dataclass(frozen=True)
class Sign:
    """One way in which an assumption might be broken."""

    p: float
    size: float
    sentence: str


def judge(signs: list[Sign], caution: float, fail: float, tests: dict[str, Statistic]) -> Evidence:
    """A departure counts only if it is both beyond chance and large enough to matter."""
    if not signs:
        return Evidence("skipped", "Its tests cannot run on these rows.", tests)
    real = [sign for sign in signs if sign.p * len(signs) < EVIDENCE]
    worst = max(real, key=lambda s: s.size) if real else min(signs, key=lambda s: s.p)
    p = min(1.0, worst.p * len(signs))
    if not real:
        return Evidence("pass", worst.sentence, tests, p, "That is within what chance gives.")
    if worst.size < caution:
        return Evidence("pass", worst.sentence, tests, p, "That is too small to matter.")
    return Evidence("fail" if worst.size >= fail else "caution", worst.sentence, tests, p)


def fact(status: Status, size: str, tests: dict[str, Statistic], remark: str | None) -> Evidence:
    return Evidence(status, size, tests, remark=remark, is_fact=True)


def measured(label: str, statistic: float, p: float | None = None, note: str = "") -> Statistic:
    value = finite(statistic)
    if value is None:
        return Statistic(label, note="It has no value on these rows.")
    return Statistic(label, value, None if p is None else finite(p), note)


def f_test(label: str, added: Addition, note: str = "") -> Statistic:
    if added.testable:
        return measured(label, added.f, added.p, note)
    why = "There are too few rows." if added.df else "The model already holds what it would add."
    return Statistic(label, note=why)


def not_in_time(fit: Fit) -> Evidence | None:
    """Why a check in time cannot run, if it cannot."""
    if not fit.sample.timeline:
        return Evidence(
            "skipped", "The rows are not in order of time, as the config sets no “time”."
        )
    if not fit.sample.in_sequence:
        return Evidence(
            "skipped",
            "Several rows share each time; the config needs a “cluster” to tell the series apart.",
        )
    return None
