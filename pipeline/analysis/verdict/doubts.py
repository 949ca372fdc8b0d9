"""Reasons for caution that stand even when every check passes."""

from collections.abc import Iterator

from pipeline.analysis.design import naming
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.remedies.diagnosis import Diagnosed
from pipeline.analysis.verdict.copies import copied_rows
from pipeline.results import ControlShift, Reason
from pipeline.results.messages import say


def lookalikes(declared: Fit, diagnosed: Diagnosed) -> Iterator[Reason]:
    """They overstate the evidence, and give held-out rows near copies to learn from."""
    if copies := copied_rows(declared):
        yield Reason("caution", say("doubt.copies", count=copies), "independence")
    elif "file_order" in diagnosed.after["independence"].tests:
        yield Reason("caution", say("doubt.file_order"), "independence")


def breaks(inference: Inference) -> Iterator[Reason]:
    if dates := inference.fit.sample.breaks_among(inference.fit.spec.terms):
        yield Reason("caution", say("doubt.breaks", dates=[d.name for d in dates]), "stability")


def hidden_factors(declared: Fit, controls: tuple[ControlShift, ...]) -> Iterator[Reason]:
    """A control that only an alternative model holds may be what the link really stands for."""
    held = {naming.label(term, declared.sample) for term in declared.spec.terms}
    for shift in controls:
        if shift.control not in held and shift.change in ("shrinks", "vanishes", "reverses"):
            partly = shift.change == "shrinks"
            text = say(
                "doubt.hidden_factor", control=shift.control, name=shift.label, partly=partly
            )
            yield Reason("caution", text)


def standing_cautions(diagnosed: Diagnosed) -> Iterator[Reason]:
    """Doubts that no remedy can settle, as they are about what the rows cannot show."""
    after, fit = diagnosed.after, diagnosed.recommendation.fit
    if after["stationarity"].status == "caution" and "stationarity" not in diagnosed.summary.causes:
        text = say("doubt.may_trend")
        yield Reason("caution", text, "stationarity")
    if fit.sample.timeline and not fit.sample.in_sequence and not fit.spec.cluster:
        text = say("doubt.times_repeat")
        yield Reason("caution", text, "independence")
    if after["sample_size"].status == "caution" and after["sample_size"].is_fact:
        yield Reason(
            "caution",
            say(
                "found.with_remark",
                size=after["sample_size"].size,
                remark=after["sample_size"].remark,
            ),
            "sample_size",
        )
