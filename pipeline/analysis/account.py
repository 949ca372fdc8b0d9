"""Everything that a report says of one model."""

from dataclasses import replace

import numpy as np

from pipeline.analysis import claims, naming, summary
from pipeline.analysis.diagnosis import Checked, findings
from pipeline.analysis.effects import effects
from pipeline.analysis.forecast import limits
from pipeline.analysis.inference import Inference, finite
from pipeline.analysis.influence import Influence, influence
from pipeline.analysis.model import Fit
from pipeline.analysis.spec import ModelSpec
from pipeline.formatting import counted
from pipeline.results import Interval, Model, UnusualRow


def account(
    inference: Inference, checked: Checked, declared: Fit, remedies: tuple[str, ...]
) -> Model:
    fit = inference.fit
    terms, unusual = summary.coefficients(inference), influence(fit)
    dropped = (fit.design.columns[at] for at in np.flatnonzero(~fit.solution.kept))
    strays = fit.set_aside
    return Model(
        response=fit.spec.response.text,
        predictors=tuple(term.text for term in fit.spec.terms),
        remedies=remedies,
        description=naming.describe(fit.spec, fit.sample),
        equation=summary.equation(fit, terms),
        errors=inference.kind,
        terms=terms,
        redundant=tuple(naming.column_label(choice, fit.sample) for choice in dropped),
        effects=claims.qualify(effects(inference, declared.spec.variables), fit, checked, declared),
        fit=summary.fit_summary(inference),
        anova=summary.anova(fit),
        assumptions=findings(checked),
        unusual_rows=_unusual_rows(fit, unusual),
        without_unusual=_without(inference, unusual, declared.spec),
        set_aside=tuple(strays.ids(np.arange(len(strays)))) if strays else (),
        impossible=_impossible(fit),
        differences=fit.spec.differences,
    )


def _unusual_rows(fit: Fit, found: Influence) -> tuple[UnusualRow, ...]:
    solution, rows = fit.solution, []
    for index, (at, name) in enumerate(
        zip(found.positions, fit.tested.ids(found.positions), strict=True)
    ):
        why = "far from the model's value" if found.far[index] else "pulls hard on the fit"
        rows.append(
            UnusualRow(
                row=int(fit.tested.rows[at]),
                id=name,
                actual=float(fit.tested.value(fit.spec.outcome)[at]),
                fitted=float(fit.scale.back(fit.expected[at])),
                studentised=finite(solution.studentised[at]),
                leverage=float(solution.leverage[at]),
                cooks_distance=finite(solution.cooks_distance[at]),
                dfbetas=finite(found.dfbetas[index]),
                why="decides a slope on its own" if found.decisive[index] else why,
            )
        )
    return tuple(rows)


def _without(inference: Inference, found: Influence, declared: ModelSpec) -> dict[str, Interval]:
    if not len(found.positions) or found.decisive.any():
        return {}
    moved = replace(inference.fit, coefficients=inference.fit.coefficients + found.change)
    again = effects(replace(inference, fit=moved), declared.variables, detailed=False)
    return {effect.predictor: Interval(effect.per_step.estimate, None, None) for effect in again}


def _impossible(fit: Fit) -> str | None:
    least, most = limits(fit)
    values, outcome = fit.scale.back(fit.expected), fit.spec.outcome
    slack = 1e-9 * np.abs(values).max()
    for side, limit, wrong in (
        ("below", least, values < least - slack),
        ("above", most, values > most + slack),
    ):
        if count := int(wrong.sum()):
            name = naming.label(outcome, fit.sample)
            what = f"a value {side} {naming.value(outcome, limit, fit.sample)}"
            what = "a negative value" if (side, limit) == ("below", 0) else what
            return (
                f"For {counted(count, 'row')} the model gives {what} of {name}, which "
                "is impossible."
            )
    return None
