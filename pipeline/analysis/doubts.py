"""Reasons for caution that stand even when every check passes."""

from collections.abc import Iterator

import numpy as np

from pipeline.analysis import naming
from pipeline.analysis.copies import copied_rows
from pipeline.analysis.diagnosis import Diagnosed
from pipeline.analysis.effects import effects
from pipeline.analysis.inference import Inference
from pipeline.analysis.model import Fit
from pipeline.formatting import amount, counted, listed
from pipeline.results import ControlShift, Model, Reason, Validation

MOVED = 0.25  # of the declared effect


def lookalikes(declared: Fit, diagnosed: Diagnosed) -> Iterator[Reason]:
    """They overstate the evidence, and give held-out rows near copies to learn from."""
    if copies := copied_rows(declared):
        text = (
            f"{counted(copies, 'row')} repeat others in every column used. If they are copies, "
            "the results look surer than they are."
        )
        yield Reason("caution", text, "independence")
    elif "file_order" in diagnosed.after["independence"].tests:
        text = (
            "Neighbouring rows have similar errors, so a pattern may look surer than it is; the "
            "config should name their “time” or “cluster”."
        )
        yield Reason("caution", text, "independence")


def breaks(inference: Inference) -> Iterator[Reason]:
    fit = inference.fit
    dates = fit.sample.breaks_among(fit.spec.terms)
    if not dates:
        return
    products = (term for term in fit.spec.terms if term.function == "product")
    if sloped := [part for term in products for part in term.parts if part in dates]:
        text = f"The link changed around {max(sloped, key=dates.index).name}"
    else:
        outcome = fit.spec.outcome
        steps = (
            f"{'rose' if step.estimate > 0 else 'fell'} by about "
            f"{amount(abs(step.estimate), naming.unit(outcome, fit.sample), 2)} around {date.name}"
            for date in dates
            for step in effects(inference, (date,), detailed=False)
        )
        text = f"The level of {naming.label(outcome, fit.sample)} {listed(steps) or 'changed'}"
    yield Reason("caution", f"{text}, and could change again.", "stability")


def unproven_moves(before: Model, after: Model, validation: Validation) -> Iterator[Reason]:
    """Two models that disagree on an effect, where unseen rows do not side with the new one."""
    trial = validation.main_trial
    if not trial or trial.recommended.mae <= trial.declared.mae:
        return
    if trial.recommended.rmse <= trial.declared.rmse:
        return
    declared = {effect.predictor: effect for effect in before.effects}
    moved = dict.fromkeys(
        new.label
        for new in after.effects
        if (old := declared.get(new.predictor))
        and not new.caveat  # which has told why it is unsure
        and abs(new.estimate - old.estimate) > 2 * np.hypot(new.se or np.inf, old.se or np.inf)
        and abs(new.estimate - old.estimate) > MOVED * abs(old.estimate)
    )
    if moved:
        text = (
            f"The remedies greatly change the link with {listed(moved, 3)}, yet predict unseen "
            "rows no better, so its size is unsure."
        )
        yield Reason("caution", text)


def hidden_factors(declared: Fit, controls: tuple[ControlShift, ...]) -> Iterator[Reason]:
    """A control that only an alternative model holds may be what the link really stands for."""
    held = {naming.label(term, declared.sample) for term in declared.spec.terms}
    for shift in controls:
        if shift.control not in held and shift.change in ("shrinks", "vanishes", "reverses"):
            text = (
                f"This model leaves out {shift.control}, which may account for "
                f"{'part of ' * (shift.change == 'shrinks')}the link with {shift.label}."
            )
            yield Reason("caution", text)


def standing_cautions(diagnosed: Diagnosed) -> Iterator[Reason]:
    """Doubts that no remedy can settle, as they are about what the rows cannot show."""
    after, fit = diagnosed.after, diagnosed.recommendation.fit
    if after["stationarity"].status == "caution" and "stationarity" not in diagnosed.summary.causes:
        text = "The series drift over time, and the link may be no more than a shared trend."
        yield Reason("caution", text, "stationarity")
    if fit.sample.timeline and not fit.sample.in_sequence and not fit.spec.cluster:
        text = "Several rows share each time, so the checks in time could not run."
        yield Reason("caution", text, "independence")
    if after["sample_size"].status == "caution" and after["sample_size"].is_fact:
        yield Reason(
            "caution", f"{after['sample_size'].size} {after['sample_size'].remark}", "sample_size"
        )
