"""Bend the line in one predictor: its logarithm, its square, or failing those a spline."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import CURVES, ModelSpec, variables_of
from pipeline.analysis.models.clusters import sharing
from pipeline.analysis.remedies.base import (
    Case,
    Move,
    Proposal,
    broadly_supported,
    rank_terms,
    shortlist,
    stays_positive,
)
from pipeline.analysis.remedies.criterion import price
from pipeline.config.terms import Term
from pipeline.results.messages import say

ROWS_PER_BEND = 12
SPLINE_SIZES = (3, 4, 6, 9)
SURCHARGE = 1.0  # a logarithm alone or a square is easier to explain
NEAR = 0.85
REMEDIES = {"log": "log_predictor", "poly": "square_predictor", "spline": "spline"}


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    bendable = _bendable(case)
    likely = shortlist([variables_of(term)[0] for term in bendable], fit.tested, fit.errors)
    forms = {term: _forms(term, case) for term in bendable if variables_of(term)[0] in likely}
    # One flexible form shows which predictors are worth a closer look.
    probes = {_probe(options): term for term, options in forms.items() if options}
    for probe, _ in list(rank_terms(fit, list(probes)))[:2]:
        term = probes[probe]
        options = [form for form in forms[term] if form not in fit.spec.terms]
        moves = {
            form: Proposal((_move(term, form, case),), added.gain)
            for form, added in rank_terms(fit, options)
        }
        ranked = sorted(moves, key=lambda form: moves[form].moves[0].price - moves[form].promise)
        # Promises are upper bounds, so a plain logarithm that comes near the best is tried too.
        near = (f for f in ranked[1:] if moves[f].promise > NEAR * moves[ranked[0]].promise)
        tried = [*ranked[:1], *(form for form in near if form.function == "log")]
        if fit.spec.cluster:  # a spline's promise then counts what it learns of single clusters
            tried += [f for f in ranked if f.function != "spline" and f not in tried]
        for form in tried:
            if moves[form].promise > price(1) and broadly_supported(fit, [form]):
                yield moves[form]
                if form.function == "log":  # or the straight term is needed beside it
                    yield Proposal((_move(term, form, case, keep=True),), moves[form].promise)


def logs_of_skewed(case: Case) -> list[Move]:
    """The logarithm of each predictor that is positive and has a long upper tail."""
    moves = []
    for term in _bendable(case):
        if (logged := term.within("log")) in _forms(term, case):
            low, middle, high = case.fit.sample.percentiles(term)[[5, 50, 95]]
            if high - middle > 1.5 * (middle - low):
                moves.append(_move(term, logged, case))
    return moves


def _bendable(case: Case) -> list[Term]:
    sample = case.fit.sample
    single = (t for t in case.declared.terms if len(variables_of(t)) == 1)
    return [t for t in single if sample.is_continuous(_inner(t))]


def _inner(term: Term) -> Term:
    return term.parts[0] if term.function in CURVES else term


def _forms(term: Term, case: Case) -> list[Term]:
    sample, inner = case.fit.sample, _inner(term)
    rows = len(sample) / sharing(case.fit).rows_as_one
    most = min(sample.distinct(inner) - 1, rows // ROWS_PER_BEND)
    sizes = [size for size in SPLINE_SIZES if size <= most]
    forms = [inner.within("spline", size) for size in sizes]
    if term == inner:
        forms.append(inner.within("poly", 2))
        if _loggable(inner, case):
            logged = inner.within("log")
            forms += [logged, *(logged.within("spline", n) for n in (2, *sizes[:2]) if n <= most)]
    return [form for form in forms if REMEDIES[form.function] in case.allowed]


def _loggable(term: Term, case: Case) -> bool:
    sample = case.fit.whole
    if term.function not in ("column", "lag") or not stays_positive(term, case):
        return False
    least, most = sample.percentiles(term)[[0, 100]]
    return most > 2 * least and not naming.is_date(term, sample)


def _probe(forms: list[Term]) -> Term:
    splines = [f for f in forms if f.function == "spline" and f.parts[0].function != "log"]
    return splines[:3][-1] if splines else forms[0]


def _move(term: Term, form: Term, case: Case, keep: bool = False) -> Move:
    def apply(spec: ModelSpec) -> ModelSpec:
        at = spec.terms.index(term)
        terms = (*spec.terms[: at + keep], form, *spec.terms[at + 1 :])
        return replace(spec, terms=tuple(dict.fromkeys(terms)))

    sample, tries = case.fit.sample, len(case.declared.terms)
    cost = price(int(form.number or 2) - 1, tries) + SURCHARGE * (keep or form.function == "spline")
    action = say("action.curve", form=naming.label(form, sample), kind=form.function, keep=keep)
    return Move(REMEDIES[form.function], "linearity", action, apply, cost, ("curve", term))
