"""From a model's spec and some rows to its fit, whatever its family."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models import robust
from pipeline.analysis.models.fit import Fit, offered_rows, offset_of, solve_whitened
from pipeline.analysis.models.glm import fit_glm
from pipeline.analysis.models.linear import fit_linear
from pipeline.errors import DataError


def fit_model(spec: ModelSpec, whole: Sample, trial: bool = False, near: Fit | None = None) -> Fit:
    """A `trial` is one of many that a search makes, and may start from a fit `near` it."""

    def fit_to(sample: Sample) -> Fit:
        if not len(sample):
            raise DataError("no row is left to fit; check `since` and `exclude`")
        design = Design(spec.terms, spec.intercept, sample)
        design.refuse_if_huge()
        return _fit(spec, whole, sample, design, trial, near)

    sample = offered_rows(spec, whole)
    if spec.exclude:
        offered, key = sample, ("without", spec.exclude)
        sample = offered.remember(key, lambda: offered.take(~np.isin(offered.rows, spec.exclude)))
    fit = fit_to(sample)
    if not spec.robust_fit or fit.exact or fit.df < 2:
        return fit
    # Checks and standard errors describe the rows that keep some weight.
    strays = fit.tested.rows[np.abs(robust.bisquare(fit)[1]) >= robust.TUNING]
    fit = fit_to(sample.take(~np.isin(sample.rows, strays)))
    if fit.exact:
        return fit
    coefficients = robust.bisquare(fit)[0]
    moved = fit.matrix(fit.sample) @ (coefficients - fit.coefficients)
    moved = fit.absorber.within(moved) if fit.absorber else moved
    return replace(fit, coefficients=coefficients, fitted=fit.fitted + moved)


def refit(fit: Fit, rows: Sample) -> Fit:
    """On other values of the same rows, with the same knots, so that coefficients compare."""
    return _fit(fit.spec, fit.whole, rows, fit.design, False, None)


def with_less_memory(fit: Fit, share: float) -> Fit:
    """For tests of added terms, if the errors carried over only this share of what they do."""
    if not fit.memory or share == 1:
        return fit
    memory = replace(fit.memory, carried=tuple(share * each for each in fit.memory.carried))
    y = fit.y - offset_of(fit.spec, fit.sample)
    solution, _ = solve_whitened(fit.matrix(fit.sample), y, memory, fit.root_weights, fit.absorber)
    return replace(fit, solution=solution, memory=memory)


def _fit(
    spec: ModelSpec, whole: Sample, sample: Sample, design: Design, trial: bool, near: Fit | None
) -> Fit:
    if spec.family == "normal":
        return fit_linear(spec, whole, sample, design)
    return fit_glm(spec, whole, sample, design, trial, near)
