"""Chances and counts, by reweighted least squares.

statsmodels' GLM gives every estimate that is reported, where it can. The steps here serve the
search's many trials, and what it lacks: absorbed levels, Firth's penalty and errors with memory.
"""

from dataclasses import replace

import numpy as np
import scipy
from scipy import special

from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models.ar_errors import Memory
from pipeline.analysis.models.families import FAMILIES
from pipeline.analysis.models.fit import (
    Fit,
    absorber_for,
    offset_of,
    prior_weights,
    solve_whitened,
)
from pipeline.errors import DataError

MOST_STEPS = 100
ROUGH, FINE = 0.03, 1e-8  # the most that a last step may move any row, on the link's scale
FLAT = 1e-4  # a step that gains less deviance than this, and still runs on, has no end
LARGEST_LINK = 30  # past it, a chance is 0 or 1 to the last digit
LEAST_ALPHA, MOST_ALPHA = 1e-7, 1e4
FEWEST_ROWS_PER_LEVEL = 20


def fit_glm(
    spec: ModelSpec, whole: Sample, sample: Sample, design: Design, trial: bool, near: Fit | None
) -> Fit:
    steps = _Steps(spec, whole, sample, design)
    is_near = near and near.sample is sample and near.scale == steps.family.link
    start = near.fitted if near and is_near else steps.start
    by_statsmodels = not (trial or spec.fixed_effects)
    fit = steps.converge(start, ROUGH if trial or by_statsmodels else FINE, firth=False)
    if fit is None and not spec.fixed_effects:
        fit = steps.converge(steps.start, ROUGH if trial else FINE, firth=True)
    if fit is None:
        raise DataError(
            f"the {spec.family} fit does not converge, most likely as some predictor leaves no "
            "doubt about the response; remove it, merge rare categories, or use `family: normal`"
        )
    if by_statsmodels and not fit.separated and not fit.exact:
        fit = steps.by_statsmodels(fit)
    return steps.with_memory(fit) if spec.autoregression else fit


class _Steps:
    def __init__(self, spec: ModelSpec, whole: Sample, sample: Sample, design: Design) -> None:
        self.spec, self.whole, self.design, self.sample = spec, whole, design, sample
        self.family, self.x = FAMILIES[spec.family], design.matrix(self.sample)
        self.y, self.offset = self.sample.value(spec.response), offset_of(spec, self.sample)
        self.prior = prior_weights(spec, self.sample)
        levels = max((self.sample.codes(term).max() + 1 for term in spec.fixed_effects), default=0)
        if spec.family == "binomial" and self.prior.sum() < FEWEST_ROWS_PER_LEVEL * levels:
            raise DataError(
                f"with under {FEWEST_ROWS_PER_LEVEL} rows for each level of `fixed_effects`, a "
                "logistic fit is biased; use `family: normal`, which gives changes in chance"
            )

    @property
    def start(self) -> np.ndarray:
        mean = np.average(self.y, weights=self.prior)
        return self.family.law(1).link((self.y + mean) / 2).clip(-LARGEST_LINK)

    def step(self, link: np.ndarray, alpha: float, leverage: np.ndarray | None = None) -> Fit:
        """One step of Fisher's scoring. With `leverage`, it climbs Firth's penalised likelihood."""
        top = LARGEST_LINK if self.spec.family == "binomial" else np.inf
        link = link.clip(-LARGEST_LINK, top)
        mean, slope = self.family.link.back(link), self.family.link.back_slope(link)
        miss = self.y - mean
        if leverage is not None:
            miss = miss + leverage * (0.5 - mean * np.isfinite(top)) / self.prior
        weights = self.prior * slope / (1 + alpha * mean)  # the logit's slope is its variance too
        absorber = absorber_for(self.spec, self.sample, weights)
        working, root_weights = link + miss / slope, np.sqrt(weights)
        solution, fitted = solve_whitened(
            self.x, working - self.offset, None, root_weights, absorber
        )
        return Fit(
            self.spec, self.whole, self.sample, self.design, solution, solution.coefficients,
            fitted + self.offset, root_weights, None, None, absorber, working, alpha,
            leverage is not None,
        )  # fmt: skip

    def converge(self, link: np.ndarray, tolerance: float, firth: bool) -> Fit | None:
        """None if the estimates run off without bound."""
        leverage = np.full(len(link), self.design.width / len(link)) if firth else None
        before = None
        for count in range(MOST_STEPS):
            fit = self.step(link, self.alpha(link), leverage)
            change = fit.fitted - link
            moved = np.abs(change).max()
            if fit.absorber:  # a level with no events sinks for ever, and harms no slope
                slopes = 0 if before is None else (fit.coefficients - before)[1:]
                moved = np.abs((self.x[:, 1:] * slopes).sum(axis=1)).max() if count else np.inf
            assert fit.root_weights is not None
            gain = np.sum((change * fit.root_weights) ** 2)
            if moved < tolerance and gain < max(tolerance, FLAT) * 10:
                return fit
            if gain < FLAT * self.scale and moved > 0.5 and count and not firth:
                return None
            # Newton's steps overshoot where rows are far out, so a long one is cut short.
            stride = np.sqrt(gain / np.sum(np.square(fit.root_weights)))
            link = link + change * min(1, 2 / max(stride, 1e-9), 8 / max(change.max(), 1e-9))
            leverage, before = fit.leverage if firth else None, fit.coefficients
        return None

    @property
    def scale(self) -> float:
        """Deviance has the units of the response, unless that is a count."""
        return 1.0 if self.sample.is_count(self.spec.response) else float(self.y.mean())

    def alpha(self, link: np.ndarray) -> float:
        """The negative binomial's, by maximum likelihood at these means."""
        if self.spec.family != "negative_binomial":
            return 0.0
        mean, y = self.family.link.back(link), self.y
        codes = self.sample.codes(self.spec.response)
        repeats = np.bincount(codes, self.prior)
        counts = np.bincount(codes, y * self.prior) / repeats

        def score(log_size: float) -> float:
            size = np.exp(log_size)
            of_counts = repeats @ (special.digamma(counts + size) - special.digamma(size))
            return size * (
                of_counts + self.prior @ ((mean - y) / (size + mean) - np.log1p(mean / size))
            )

        ends = -np.log([MOST_ALPHA, LEAST_ALPHA * 100])
        if score(ends[0]) * score(ends[1]) >= 0:
            return LEAST_ALPHA
        return float(np.exp(-scipy.optimize.brentq(score, *ends, xtol=1e-8)))

    def by_statsmodels(self, fit: Fit) -> Fit:
        """On orthonormal columns, since statsmodels goes wrong on extreme units."""
        from statsmodels.genmod.generalized_linear_model import GLM

        basis, link = self.x @ fit.solution.root, fit.fitted
        params = fit.solution.projections
        for _ in range(MOST_STEPS):  # alpha and the coefficients in turn, as R's glm.nb has it
            alpha = self.alpha(link)
            offset = self.offset if self.spec.exposure else None
            model = GLM(
                self.y, basis, self.family.law(alpha), offset, var_weights=self.prior,
                hasconst=False, missing="none",
            )  # fmt: skip
            found = model.fit(params, tol_criterion="params", atol=1e-5, rtol=1e-9)
            params, link = found.params, basis @ found.params + self.offset
            if np.isclose(self.alpha(link), alpha, rtol=1e-6, atol=1e-9):
                break
        if not found.converged:
            return self.converge(fit.fitted, FINE, firth=False) or fit
        coefficients = fit.solution.root @ params
        return replace(self.step(link, alpha), coefficients=coefficients, fitted=link)

    def with_memory(self, fit: Fit) -> Fit:
        """One more step, on filtered rows: a generalised estimating equation."""
        assert self.sample.timeline and fit.root_weights is not None
        memory = Memory(self.sample.timeline, False, scale=fit.root_weights)
        memory = memory.learn(fit.y - fit.fitted, self.spec.autoregression, fit.root_weights)
        weights = fit.root_weights / np.sqrt(memory.start_variance())
        solution, fitted = solve_whitened(
            self.x, fit.y - self.offset, memory, weights, fit.absorber
        )
        return replace(
            fit, solution=solution, coefficients=solution.coefficients,
            fitted=fitted + self.offset, root_weights=weights, memory=memory,
        )  # fmt: skip
