"""Centre the factors of products, which otherwise repeat their own main terms."""

from dataclasses import replace

from pipeline.analysis.design.spec import CURVES, ModelSpec
from pipeline.analysis.remedies.base import Conclusion, Move
from pipeline.config.terms import Term, product
from pipeline.results.messages import say


def allow(outcome: Conclusion) -> Move | None:
    fit = outcome.chosen

    def centred(term: Term) -> Term:
        # With every main term present, centring changes the coefficients' meaning but not the fit.
        if len(term.parts) != 2 or not set(term.parts) <= set(fit.spec.terms):
            return term
        plain = (p for p in term.parts if p.function not in (*CURVES, "center"))
        numbers = [part for part in plain if fit.sample.is_continuous(part)]
        return product(*(p.within("center") if p in numbers else p for p in term.parts))

    def apply(spec: ModelSpec) -> ModelSpec:
        return replace(spec, terms=tuple(map(centred, spec.terms)))

    if (
        "collinearity" not in outcome.causes
        or not fit.spec.intercept
        or apply(fit.spec) == fit.spec
    ):
        return None
    action = say("action.center")
    return Move("center", "collinearity", action, apply, fixes=False)
