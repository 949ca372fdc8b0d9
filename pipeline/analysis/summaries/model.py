"""Everything that a report says of one model."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.effects.answer import FILLINGS, Answer
from pipeline.analysis.effects.estimates import effects
from pipeline.analysis.models import tables
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.influence import Influence, influence
from pipeline.analysis.models.predict import limits
from pipeline.analysis.remedies.diagnosis import Checked, findings
from pipeline.config.terms import Term
from pipeline.results import Effect, EffectsModel, Interval, Model, UnusualRow, finite
from pipeline.results.messages import Message, say


def account(
    inference: Inference, checked: Checked, found: tuple[Effect, ...], variables: tuple[Term, ...]
) -> Model:
    fit = inference.fit
    terms, unusual = tables.coefficients(inference), influence(fit)
    dropped = (fit.design.columns[at] for at in np.flatnonzero(~fit.kept))
    return Model(
        response=fit.spec.response.text,
        predictors=tuple(term.text for term in fit.spec.terms),
        remedies=(),
        description=naming.describe(fit.spec, fit.sample),
        equation=tables.equation(fit, terms),
        errors=inference.kind,
        terms=terms,
        redundant=tuple(naming.column_label(choice, fit.sample) for choice in dropped),
        effects=found,
        fit=tables.fit_summary(inference),
        anova=tables.anova(fit),
        assumptions=findings(checked),
        unusual_rows=_unusual_rows(fit, unusual),
        without_unusual=_without(inference, unusual, variables),
        set_aside=_set_aside(fit),
        impossible=_impossible(fit),
        differences=fit.spec.differences,
        family=fit.spec.family,
    )


def effects_model(answer: Answer, remedies: tuple[str, ...]) -> EffectsModel:
    inference, fit = answer.inference, answer.inference.fit
    return EffectsModel(
        response=fit.spec.response.text,
        predictors=tuple(term.text for term in fit.spec.terms),
        family=fit.spec.family,
        fixed_effects=tuple(term.text for term in fit.spec.fixed_effects),
        remedies=remedies,
        description=naming.describe(fit.spec, fit.sample),
        errors=inference.kind,
        terms=tables.coefficients(inference),
        rows=len(fit.sample),
        set_aside=_set_aside(fit),
        fillings=FILLINGS if fit.whole.has_filled else 0,
        differences=fit.spec.differences,
    )


def _set_aside(fit: Fit) -> tuple[str, ...]:
    return tuple(strays.ids(np.arange(len(strays)))) if (strays := fit.set_aside) else ()


def _unusual_rows(fit: Fit, found: Influence) -> tuple[UnusualRow, ...]:
    rows = []
    for index, (at, name) in enumerate(
        zip(found.positions, fit.tested.ids(found.positions), strict=True)
    ):
        why = say("unusual.far") if found.far[index] else say("unusual.pulls")
        rows.append(
            UnusualRow(
                row=int(fit.tested.rows[at]),
                id=name,
                actual=float(fit.tested.value(fit.spec.outcome)[at]),
                fitted=float(fit.scale.back(fit.expected[at])),
                studentised=finite(fit.studentised[at]),
                leverage=float(fit.leverage[at]),
                cooks_distance=finite(fit.cooks_distance[at]),
                dfbetas=finite(found.dfbetas[index]),
                why=say("unusual.decisive") if found.decisive[index] else why,
            )
        )
    return tuple(rows)


def _without(
    inference: Inference, found: Influence, variables: tuple[Term, ...]
) -> dict[str, Interval]:
    if not (len(found.positions) and variables) or found.decisive.any():
        return {}
    moved = replace(inference.fit, coefficients=inference.fit.coefficients + found.change)
    again = effects(replace(inference, fit=moved), variables, detailed=False)
    return {effect.predictor: Interval(effect.per_step.estimate, None, None) for effect in again}


def _impossible(fit: Fit) -> Message | None:
    least, most = (-np.inf, np.inf) if fit.spec.bounded else limits(fit)
    values, outcome = fit.scale.back(fit.expected), fit.spec.outcome
    slack = 1e-9 * np.abs(values).max()
    for side, limit, wrong in (
        ("below", least, values < least - slack),
        ("above", most, values > most + slack),
    ):
        if count := int(wrong.sum()):
            name, bound = (
                naming.label(outcome, fit.sample),
                naming.value(outcome, limit, fit.sample),
            )
            return say("note.impossible_fits", count=count, name=name, side=side, bound=bound)
    return None
