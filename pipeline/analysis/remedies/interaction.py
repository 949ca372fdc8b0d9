"""Let one predictor's effect depend on another."""

import itertools
from collections.abc import Iterator

import numpy as np

from pipeline.analysis import naming
from pipeline.analysis.model import Fit
from pipeline.analysis.remedies.base import (
    Case,
    Move,
    Proposal,
    adding,
    broadly_supported,
    rank_terms,
)
from pipeline.analysis.scoring import price
from pipeline.analysis.spec import CURVES, is_calendar
from pipeline.config.terms import Term, product

MOST_PREDICTORS = 6  # pairs grow with the square, so only the weightiest are paired
MOST_LEVELS = 6
FEWEST_ROWS_PER_LEVEL = 5


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    pairs = candidate_pairs(fit)
    for term, added in itertools.islice(rank_terms(fit, pairs), 1):
        cost = price(added.df, len(pairs))
        if added.gain > cost and broadly_supported(fit, [term]):
            first, second = (naming.label(part, fit.sample) for part in term.parts)
            action = f"Let the effect of {first} depend on {second}"
            yield Proposal(
                (Move("interaction", "linearity", action, adding(term), cost),), added.gain
            )


def candidate_pairs(fit: Fit) -> list[Term]:
    """Products of the weightiest predictors that the model lacks."""
    solution, sample = fit.solution, fit.sample
    strength = fit.coefficients**2 / np.where(solution.kept, np.diag(solution.inverse), np.inf)
    weight = {}
    for term, columns in fit.design.slices.items():
        if term.function == "product" or is_calendar(term):
            continue
        if term in sample.levels:
            counts = sample.counts(term)[sample.present(term)]
            if len(counts) > MOST_LEVELS or counts.min() < FEWEST_ROWS_PER_LEVEL:
                continue
        weight[term.parts[0] if term.function in CURVES else term] = strength[columns].sum()
    chosen = sorted(weight, key=weight.__getitem__, reverse=True)[:MOST_PREDICTORS]
    present = {frozenset(term.parts) for term in fit.spec.terms if term.function == "product"}
    pairs = itertools.combinations([term for term in weight if term in chosen], 2)
    return [product(*pair) for pair in pairs if frozenset(pair) not in present]
