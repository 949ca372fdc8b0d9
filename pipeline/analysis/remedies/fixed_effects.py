"""Give each entity a level of its own, so that only changes within it count."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.analysis.checks import group_effects
from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.remedies.base import Case, Move
from pipeline.config.terms import Term
from pipeline.results.messages import say


def opening(case: Case) -> Iterator[Move]:
    fit, entity = case.fit, case.fit.sample.entity
    if entity and can_absorb(fit.spec) and group_effects.run(fit).status == "fail":
        yield absorbing(entity, fit.sample)


def can_absorb(spec: ModelSpec) -> bool:
    return spec.family in ("normal", "poisson") and spec.intercept and not spec.differences


def absorbing(factor: Term, sample: Sample) -> Move:
    def apply(spec: ModelSpec) -> ModelSpec:
        return replace(spec, fixed_effects=(*spec.fixed_effects, factor))

    action = say("action.fixed_effects", name=naming.label(factor, sample))
    return Move("fixed_effects", "group_effects", action, apply)
