"""Model the spread, to weight the rows and to size each prediction's interval."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.spec import ModelSpec, bare_term, variables_of
from pipeline.analysis.least_squares import solve
from pipeline.analysis.models.variance import recent_size, with_own_terms
from pipeline.analysis.remedies.base import (
    Case,
    Move,
    Proposal,
    shortlist,
    stays_positive,
)
from pipeline.analysis.remedies.criterion import price
from pipeline.config.terms import Term
from pipeline.results.messages import say

ROWS_PER_PARAMETER = 20
FEWEST_ROWS = 20
HANDFUL = 0.015  # of the rows
WILD = 7  # median errors, or nearly 5 standard deviations


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    if fit.df < FEWEST_ROWS or not fit.sample.is_continuous(fit.spec.outcome):
        return
    errors = fit.errors
    sizes = solve(np.ones((len(errors), 1)), _sizes(errors))
    terms = [term for term in _candidates(case) if term not in fit.spec.variance]
    numbers = list(filter(fit.sample.is_continuous, case.declared.variables))
    tries, unlikely = len(terms) / 2, set(numbers) - shortlist(numbers, fit.tested, sizes.y)
    terms = [term for term in terms if variables_of(term)[0] not in unlikely]
    recent = recent_size(errors)[:-1] if fit.sample.in_sequence else errors
    sample = with_own_terms(tuple(terms), fit.tested, fit.on_tested(fit.fitted), recent)
    design = Design(tuple(terms), True, sample)
    blocks = [
        design.block(term, fit.tested if term in fit.tested.values else sample) for term in terms
    ]
    room = fit.n / ROWS_PER_PARAMETER - (fit.spread.design.width - 1 if fit.spread else 0)
    ranked = [
        (added.gain - price(added.df, tries), term, added)
        for term, added in zip(terms, sizes.adding_each(blocks), strict=True)
        if 0 < added.df <= room
    ]
    for _, term, added in sorted(ranked, key=lambda entry: -entry[0])[:2]:
        if added.gain > price(added.df):
            move = _move(term, price(added.df, tries), case)
            yield Proposal((move,), 1.6 * added.gain)


def _sizes(errors: np.ndarray) -> np.ndarray:
    """An uneven spread shows in many rows. What shows only in a far handful is stray rows."""
    sizes = np.abs(errors)
    median, rarest = np.quantile(sizes, [0.5, 1 - HANDFUL])
    return np.where(sizes > max(rarest, WILD * median), median, sizes)


def _candidates(case: Case) -> list[Term]:
    sample = case.fit.sample
    smooth = [bare_term("fitted", sample.table)] if len(case.declared.variables) > 1 else []
    others: list[Term] = []
    for variable in case.declared.variables:
        is_smooth = sample.is_continuous(variable)
        (smooth if is_smooth else others).append(variable)
        if variable.function == "column" and is_smooth and stays_positive(variable, case):
            others.append(variable.within("log"))
    if sample.timeline:
        smooth.append(bare_term("trend", sample.table))
    if sample.in_sequence and not sample.in_sequence.is_panel:
        others.append(bare_term("recent", sample.table))
    curved = [term.within("spline", size) for term in smooth for size in (2, 4)]
    return list(dict.fromkeys([*smooth, *others, *curved]))


def _move(term: Term, cost: float, case: Case) -> Move:
    def apply(spec: ModelSpec) -> ModelSpec:
        return replace(spec, variance=tuple(dict.fromkeys((*spec.variance, term))))

    variable = variables_of(term)[0]
    action = say("action.variance_model", name=naming.label(variable, case.fit.sample))
    return Move("variance_model", "constant_variance", action, apply, cost, ("spread", variable))
