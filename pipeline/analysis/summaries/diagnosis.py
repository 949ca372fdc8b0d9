"""The causes, and what each of the two models does about them."""

from pipeline.analysis.design.pin import pin
from pipeline.analysis.effects.answer import Answer
from pipeline.analysis.models.unit_root import drifting_predictors
from pipeline.analysis.remedies import diagnosis
from pipeline.analysis.remedies.diagnosis import Checked, Diagnosed
from pipeline.analysis.remedies.recommendation import Recommendation
from pipeline.results import Diagnosis, Treatment
from pipeline.results.messages import Words, say


def for_effects(answer: Answer, causes: tuple[str, ...]) -> tuple[Treatment, ...]:
    """Robust errors are always used, and count as a remedy only where they meet a fault."""
    moves = (m for m in answer.chosen.moves if m.fixes or {m.cause, "dispersion"} & set(causes))
    return tuple(
        Treatment(m.remedy, m.cause, m.action, m.fixes, say("outcome.for_effects")) for m in moves
    )


def summarise(
    diagnosed: Diagnosed, chosen: Recommendation, after: Checked, answer: Answer
) -> Diagnosis:
    declared, searched = diagnosed.declared, diagnosed.recommendation
    config, causes = declared.sample.config, searched.causes
    notes: list[Words] = []
    if searched.rows_searched < len(declared.whole):
        notes.append(say("note.search_sample", rows=searched.rows_searched))
    if config.prediction_model and not config.remedies:
        notes.append(say("note.pinned"))
    dropped = (
        move for move in searched.moves if move not in chosen.moves and not config.prediction_model
    )
    lost = (Treatment(m.remedy, m.cause, m.action, m.fixes, say("outcome.lost")) for m in dropped)
    treatments = for_effects(answer, causes)
    fixed = {each.cause for each in treatments if each.remedy == "fixed_effects"}
    focus = [variable.text for variable in answer.focus]
    return Diagnosis(
        causes,
        diagnosed.consequences,
        tuple(cause for cause in diagnosis.untreated(chosen, after) if cause not in fixed),
        diagnosis.applied(chosen, after),
        (*lost, *diagnosis.rejected(searched)),
        pin(answer.chosen.spec, chosen.fit.spec, declared.spec, focus, declared.whole.table),
        tuple(notes),
        "stationarity" in causes and bool(drifting_predictors(declared)),
        treatments,
    )
