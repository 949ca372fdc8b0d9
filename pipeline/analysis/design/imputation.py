"""Fill blank predictors from the other predictors. The response is neither filled nor used."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pipeline.analysis.design.matrix import indicators
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.least_squares import EXACT, solve
from pipeline.config.terms import Term
from pipeline.errors import DataError

BLANK_LEVEL = "(blank)"


def fillable(specs: Sequence[ModelSpec]) -> tuple[Term, ...]:
    kept_whole = {term for spec in specs for term in (spec.outcome, spec.weights, spec.cluster)}
    columns = (v for spec in specs for v in spec.variables if v.function == "column")
    return tuple(v for v in dict.fromkeys(columns) if v not in kept_whole)


def mark(sample: Sample, variables: Sequence[Term]) -> Sample:
    """Note which cells are blank. A blank category becomes a level of its own."""
    filled = {variable: np.isnan(sample.values[variable]) for variable in variables}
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
