"""The effects that are reported, each with any other figure that a reader should see beside it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.design import imputation
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, bare_term, variables_of
from pipeline.analysis.effects import panel
from pipeline.analysis.effects.estimates import effects, is_estimable
from pipeline.analysis.effects.model import Chosen, choose
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model, refit
from pipeline.analysis.models.small_sample import infer_effects, pooled
from pipeline.analysis.remedies.diagnosis import EVERY_REMEDY
from pipeline.analysis.remedies.recommendation import Recommendation
from pipeline.config.terms import Term
from pipeline.errors import DataError
from pipeline.results import Effect, OtherFigure

FILLINGS = 20
MATERIAL = 0.2  # of the larger figure


@dataclass(frozen=True)
class Answer:
    inference: Inference
    chosen: Chosen
    free: ModelSpec  # what would have been chosen, were every remedy allowed
    effects: tuple[Effect, ...]
    focus: tuple[Term, ...]  # the predictors that are judged: `focus`, or else all
    studies: tuple[panel.EventStudy, ...]


def answer(declared: Fit, searched: Recommendation, focus: tuple[Term, ...]) -> Answer:
    whole, variables, allowed = (
        declared.whole,
        declared.spec.variables,
        declared.sample.config.remedies,
    )
    chosen = choose(declared, searched, allowed)
    free = (
        chosen.spec
        if set(allowed) == set(EVERY_REMEDY)
        else choose(declared, searched, EVERY_REMEDY).spec
    )
    known = [declared, searched.fit]
    inference = _inferred(chosen.spec, whole, known)
    fit, order = inference.fit, [variable.text for variable in variables]
    found = [_with_basis(e, fit) for e in effects(inference, variables)]
    found += _erased(inference, variables, known)
    found.sort(key=lambda effect: order.index(effect.variable))
    estimated = {effect.variable for effect in found}
    judged = tuple(v for v in variables if v.text in estimated and (v in focus or not focus))
    for step, spec in (
        _other_models(declared, searched, chosen.spec, free, focus)
        if fit.df > 0 and not fit.exact
        else ()
    ):
        try:
            other = _inferred(spec, whole, known)
        except DataError:
            continue
        wanted = tuple(v for v in judged if v in spec.terms_with)
        relative = any(effect.percent for effect in found)
        rivals = {e.predictor: e for e in effects(other, wanted, False, relative or None)}
        found = [_beside(effect, rivals.get(effect.predictor), step) for effect in found]
    studies = (panel.event_study(v, fit, bool(whole.config.formats)) for v in judged)
    return Answer(inference, chosen, free, tuple(found), judged, tuple(filter(None, studies)))


def _inferred(spec: ModelSpec, whole: Sample, known: list[Fit]) -> Inference:
    if not whole.has_filled:
        same = (f for f in known if f.whole is whole and spec.is_fitted_as(f.spec))
        fit = next(same, None)
        return infer_effects(replace(fit, spec=spec) if fit else fit_model(spec, whole))
    rng = np.random.default_rng(0)
    first = fit_model(spec, imputation.draw(whole, whole.value(spec.response), rng))
    rows, response = first.sample, first.sample.value(spec.response)
    fits = [
        first,
        *(refit(first, imputation.draw(rows, response, rng)) for _ in range(FILLINGS - 1)),
    ]
    return pooled(list(map(infer_effects, fits)))


def _with_basis(effect: Effect, fit: Fit) -> Effect:
    return (
        replace(effect, basis="within") if fit.sample.entity in fit.spec.fixed_effects else effect
    )


def _erased(
    inference: Inference, variables: tuple[Term, ...], known: list[Fit]
) -> Iterator[Effect]:
    """A predictor that absorbing leaves nothing of is compared between the levels instead."""
    fit, spec = inference.fit, inference.fit.spec
    lost = tuple(v for v in variables if spec.fixed_effects and not is_estimable(v, inference))
    for factor in spec.fixed_effects:
        others = tuple(each for each in spec.fixed_effects if each != factor)
        if not (lost := tuple(v for v in lost if fit.sample.distinct(v) > 1)):
            return
        # What all of a period's rows share is as unsure as the periods are few.
        looser = replace(spec, fixed_effects=others, cluster=factor, autoregression=())
        trend = bare_term("trend", fit.sample.table)
        if factor.name == fit.sample.table.time and fit.sample.distinct(factor) > 4:
            looser = replace(looser, terms=tuple(dict.fromkeys((*spec.terms, trend))))
        between = _inferred(looser, fit.whole, known)
        for effect in effects(between, lost):
            yield replace(effect, basis="between")
        lost = tuple(v for v in lost if not is_estimable(v, between))


def _other_models(
    declared: Fit,
    searched: Recommendation,
    spec: ModelSpec,
    free: ModelSpec,
    focus: tuple[Term, ...],
) -> Iterator[tuple[str, ModelSpec]]:
    """Models that one could also defend, each named by the step that sets it apart."""
    if spec.exclude:
        yield "with_slips", replace(spec, exclude=())
    if (strays := searched.treated.spec.exclude) and set(strays) - set(spec.exclude):
        yield "without_strays", replace(spec, exclude=tuple(sorted({*spec.exclude, *strays})))
    for name in ("season", "trend"):
        terms = tuple(t for t in spec.terms if all(v.function != name for v in variables_of(t)))
        if terms and terms != spec.terms:
            yield f"without_{name}", replace(spec, terms=terms, autoregression=())
    # A mean of logs follows the typical row. Where spreads differ, the mean itself may not.
    uneven = declared.spec.variance or "constant_variance" in searched.causes
    if spec.response.function == "log" and uneven and not declared.sample.timeline:
        yield "of_the_mean", replace(spec, response=spec.outcome, family="poisson")
    if not free.is_fitted_as(spec):
        yield "with_remedies", free
    plain = replace(declared.spec.for_effects, errors=spec.errors, exclude=spec.exclude)
    if replace(plain, autoregression=spec.autoregression) != spec:
        yield "pooled" if spec.fixed_effects != plain.fixed_effects else "declared", plain
    own = tuple(t for t in plain.terms if set(variables_of(t)) <= set(focus))
    if own and own != plain.terms:
        yield "without_controls", replace(plain, terms=own)


def _beside(effect: Effect, rival: Effect | None, step: str) -> Effect:
    if not (rival and effect.se and rival.se) or effect.basis == "between":
        return effect
    # The two share their rows, so their difference varies by about the difference of variances.
    gap, variances = abs(effect.estimate - rival.estimate), sorted([effect.se**2, rival.se**2])
    paired = np.sqrt(max(variances[1] - variances[0], 0.1 * variances[0]))
    material = gap > max(
        MATERIAL * max(abs(effect.estimate), abs(rival.estimate)), np.sqrt(variances[0])
    )
    differs = bool(material and gap > 2 * paired)
    loses_it = rival.claim != "unclear" and effect.claim == "unclear"
    swamped = step == "without_strays" and effect.se > 2 * rival.se
    if not (differs or loses_it or swamped or step in ("with_slips", "without_controls")):
        return effect
    if step == "declared" and any(
        np.isclose(each.per_step.estimate, rival.estimate * effect.step, 0.02, 0)
        for each in effect.others
    ):
        return effect
    scaled = [None if end is None else end * effect.step for end in (rival.low, rival.high)]
    per_step = replace(
        rival.per_step, estimate=rival.estimate * effect.step, low=scaled[0], high=scaled[1]
    )
    percent = rival.percent if effect.percent and np.isclose(rival.step, effect.step) else None
    elasticity = rival.elasticity if effect.elasticity else None
    differs = differs or swamped or (step == "with_slips" and bool(material))
    other = OtherFigure(step, rival.claim, per_step, percent, elasticity, differs)
    return replace(effect, others=(*effect.others, other))
