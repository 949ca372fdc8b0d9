"""Fill blank predictors: once, without the response, to predict; and many times, for effects."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from pipeline.analysis.design.matrix import indicators
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.least_squares import EXACT, solve, with_intercept
from pipeline.config.terms import Term
from pipeline.errors import DataError

BLANK_LEVEL = "(blank)"
CYCLES, DONORS = 3, 5


def fillable(specs: Sequence[ModelSpec]) -> tuple[Term, ...]:
    kept_whole = {term for spec in specs for term in (spec.outcome, *spec.helpers)}
    columns = (v for spec in specs for v in spec.variables if v.function == "column")
    return tuple(v for v in dict.fromkeys(columns) if v not in kept_whole)


def mark(sample: Sample, variables: Sequence[Term], among: np.ndarray | bool = True) -> Sample:
    """Note which cells are blank. A blank category becomes a level of its own."""
    filled = {variable: np.isnan(sample.values[variable]) & among for variable in variables}
    values, levels = dict(sample.values), dict(sample.levels)
    for variable in set(variables) & set(levels):
        values[variable] = np.where(filled[variable], len(levels[variable]), values[variable])
        levels[variable] = (*levels[variable], BLANK_LEVEL)
    return replace(sample, values=values, levels=levels, filled=filled)


def fill(
    sample: Sample, basis: Sample | None = None, rng: np.random.Generator | None = None
) -> Sample:
    """Fill the marked cells by regressions learned on the observed cells of `basis` alone.

    With `rng` the regressions are learned on a resample, which shows how uncertain they are.
    """
    basis = basis or sample
    values, errors = dict(sample.values), {}
    for variable, blank in sample.filled.items():
        if variable in sample.levels or not blank.any():
            continue
        seen = basis.content_order[~basis.filled[variable][basis.content_order]]
        if not len(seen):
            raise DataError(f"`{variable.text}` has no values to fill its blanks from; remove it")
        if rng:
            seen = rng.choice(seen, len(seen))
        observed = basis.values[variable][seen]
        solution = solve(_others(variable, basis, basis)[seen], observed)
        guess = _others(variable, sample, basis)[blank] @ solution.coefficients
        guess[np.abs(guess) < EXACT * np.abs(observed).max()] = 0  # or rounding would pass for data
        values[variable] = values[variable].copy()
        values[variable][blank] = guess.clip(observed.min(), observed.max())
        errors[variable] = solution.sigma if solution.df else float(observed.std())
    return replace(sample, values=values, fill_error=errors)


def _others(variable: Term, sample: Sample, basis: Sample) -> np.ndarray:
    blocks = [np.ones(len(sample))]
    for other in sample.filled:
        if other in sample.levels:
            blocks.append(indicators(sample.values[other], basis.present(other)[1:]))
        elif other != variable and not basis.filled[other].all():
            mean = basis.values[other][~basis.filled[other]].mean()
            blocks.append(np.where(sample.filled[other], 0, sample.values[other] - mean))
    return np.column_stack(blocks)


def draw(sample: Sample, response: np.ndarray, rng: np.random.Generator) -> Sample:
    """One of many plausible fillings, for effects: chained regressions that use the response.

    Each blank borrows from a row whose expected value is near its own (predictive mean matching):
    a category its level, and a number its error.
    """
    order = sample.content_order  # so that the order of the file changes nothing
    gaps = {v: blank[order] for v, blank in sample.filled.items() if blank.any()}
    values = {variable: sample.values[variable][order] for variable in sample.filled}
    for variable, blank in gaps.items():
        values[variable][blank] = rng.choice(values[variable][~blank], int(blank.sum()))

    def columns(variable: Term) -> np.ndarray:
        if variable not in sample.levels:
            return values[variable][:, None]
        return indicators(values[variable], sample.present(variable)[1:])

    for variable, blank in list(gaps.items()) * (CYCLES if len(gaps) > 1 else 1):
        x = with_intercept(response[order], *(columns(v) for v in values if v != variable))
        seen, own = np.flatnonzero(~blank), columns(variable)
        resample = rng.choice(seen, len(seen))
        expected = x @ solve(x[resample], own[resample, 0]).regress(own[resample])
        # Ties are broken at random, or a few donors would serve every blank.
        jittered = expected + rng.normal(size=own.shape) * (1e-6 * own.std(axis=0))
        near = scipy.spatial.KDTree(jittered[resample]).query(
            jittered[blank], [*range(1, min(DONORS, len(seen)) + 1)]
        )[1]
        donors = resample[near[np.arange(len(near)), rng.integers(near.shape[1], size=len(near))]]
        known = values[variable]
        borrowed = known[donors]
        if variable not in sample.levels and len(np.unique(known[seen[:5000]])) > 2:
            borrowed = borrowed + expected[blank, 0] - expected[donors, 0]
        known[blank] = borrowed.clip(known[seen].min(), known[seen].max())
    back = np.argsort(order)
    return replace(sample.setting({v: values[v][back] for v in gaps}), fill_error={})
