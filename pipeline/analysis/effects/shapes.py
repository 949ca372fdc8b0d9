"""The curves and interactions that the effects' model may need."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import CURVES, ModelSpec, is_calendar, variables_of
from pipeline.analysis.effects.admission import Option
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.remedies.base import Move, adding
from pipeline.analysis.remedies.curve import REMEDIES
from pipeline.config.terms import Term, product
from pipeline.results.messages import say

MOST_CURVED, MOST_PAIRED = 30, 8
MOST_LEVELS, FEWEST_IN_LEVEL = 6, 10
ROWS_PER_BEND = 25


def shapes(fit: Fit, ranked: list[Term], every_row: Sample) -> Iterator[Option]:
    """`ranked` holds the declared terms of one variable each, those that matter most first."""
    sample = fit.sample
    bendable = [t for t in ranked if t.function not in CURVES and sample.is_continuous(t)][
        :MOST_CURVED
    ]
    for term in bendable:
        forms = _forms(term, fit, every_row)
        splines = [form for form in forms if form.function == "spline"]
        amplers = dict(pairwise(splines))
        for form in forms:
            ampler = _bend(term, amplers[form], sample) if form in amplers else None
            yield Option(_bend(term, form, sample), (form,), len(bendable), ampler)
    factors = [t.parts[0] if t.function in CURVES else t for t in ranked]
    pairs = list(combinations([t for t in factors if _can_pair(t, sample)][:MOST_PAIRED], 2))
    held = {frozenset(variables_of(term)) for term in fit.spec.terms}
    for pair in pairs:
        term = product(*sorted(pair, key=factors.index))
        if frozenset(variables_of(term)) not in held and _is_filled(pair, sample):
            action = say("action.interaction", names=naming.labels(term.parts, sample))
            yield Option(
                Move("interaction", "linearity", action, adding(term)), (term,), len(pairs)
            )


def _forms(term: Term, fit: Fit, every_row: Sample) -> list[Term]:
    sample, terms = fit.sample, fit.spec.terms
    # With as many knots as common values, nothing would pin down the slope at those values.
    values = len(np.unique(sample.percentiles(term)[1:100]))
    most = min(0.75 * (min(values, sample.distinct(term)) - 1), len(sample) // ROWS_PER_BEND)
    forms = [term.within("spline", size) for size in (3, 5, 8) if size <= most]
    if term in terms:  # it has no square or spline yet
        forms.append(term.within("poly", 2))
    elif any(t.function == "spline" and t.parts == (term,) for t in terms):
        size = max(t.number or 0 for t in terms if t.function == "spline" and t.parts == (term,))
        forms = [form for form in forms if (form.number or 0) > size]
    least, low, middle, high = every_row.percentiles(term)[[0, 5, 50, 95]]
    # A logarithm's mean slope would be that of its few smallest rows, were they near zero.
    skewed = 5 * least > low > 0 and high > 3 * low and high - middle > middle - low
    if term.function == "column" and skewed and not naming.is_date(term, sample):
        forms.append(term.within("log"))
    return [form for form in forms if form not in terms]


def _bend(term: Term, form: Term, sample: Sample) -> Move:
    def apply(spec: ModelSpec) -> ModelSpec:
        """A square or a spline holds the straight term, so it replaces that or the last curve."""
        if form.function not in CURVES:
            return adding(form)(spec)
        swapped = (
            form if t == term or (t.function in CURVES and t.parts == (term,)) else t
            for t in spec.terms
        )
        return replace(spec, terms=tuple(dict.fromkeys(swapped)))

    action = say("action.curve", form=naming.label(form, sample), kind=form.function, keep=True)
    return Move(REMEDIES[form.function], "linearity", action, apply, slot=("curve", term))


def _can_pair(term: Term, sample: Sample) -> bool:
    if is_calendar(term) or sample.is_step(term):
        return False
    if sample.is_continuous(term):
        return True
    counts = np.bincount(sample.codes(term))
    return 1 < len(counts) <= MOST_LEVELS and counts.min() >= FEWEST_IN_LEVEL


def _is_filled(pair: tuple[Term, Term], sample: Sample) -> bool:
    """Two categories need rows in every cell, or some contrast would be a guess."""
    if any(map(sample.is_continuous, pair)):
        return True
    first, second = map(sample.codes, pair)
    size = second.max() + 1
    return bool(np.bincount(first * size + second, minlength=(first.max() + 1) * size).min() >= 3)
