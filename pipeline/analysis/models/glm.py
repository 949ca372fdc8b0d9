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
RUNNING = 0.5  # the least that a step moves some row, where the estimates have no bound
SETTLED, FLAT = 1e-3, 1e-11  # in deviance; a step that runs on for FLAT a row has no end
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
    fit = steps.converge(start, ROUGH if trial or by_statsmodels else FINE)
    if fit and fit.separated:
        fit = None if spec.fixed_effects else steps.penalised(fit, ROUGH if trial else FINE)
    if fit is None:
        raise DataError(
            f"`family: {spec.family}` does not converge, most likely as some predictor leaves no "
            "doubt about the response; remove it, merge rare categories, or use `family: normal`"
        )
    if by_statsmodels and not fit.separated:
        fit = steps.by_statsmodels(fit) or steps.converge(fit.fitted, FINE) or fit
    return steps.with_memory(fit) if spec.autoregression else fit


class _Steps:
    def __init__(self, spec: ModelSpec, whole: Sample, sample: Sample, design: Design) -> None:
        self.spec, self.whole, self.design, self.sample = spec, whole, design, sample
        self.family, self.x = FAMILIES[spec.family], design.matrix(self.sample)
        self.y, self.offset = self.sample.value(spec.response), offset_of(spec, self.sample)
        self.prior = prior_weights(spec, self.sample)
        self.is_chance = spec.family == "binomial"
        # Deviance has the units of the response, unless that is a count or a chance.
        has_units = not (self.is_chance or sample.is_count(spec.response))
        self.scale = float(self.y.mean()) if has_units else 1.0
        self.ends = np.log(self.scale) - LARGEST_LINK, LARGEST_LINK if self.is_chance else np.inf
        levels = max((self.sample.codes(term).max() + 1 for term in spec.fixed_effects), default=0)
        if self.is_chance and self.prior.sum() < FEWEST_ROWS_PER_LEVEL * levels:
            raise DataError(
                f"with under {FEWEST_ROWS_PER_LEVEL} rows for each level of `fixed_effects`, a "
                "logistic fit is biased; use `family: normal`, which gives changes in chance"
            )

    @property
    def start(self) -> np.ndarray:
        mean = np.average(self.y, weights=self.prior)
        between = (self.y + mean) / 2
        return (special.logit(between) if self.is_chance else np.log(between)).clip(*self.ends)

    def mean_and_slope(self, link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        link = link.clip(*self.ends)
        return self.family.link.back(link), self.family.link.back_slope(link)

    def step(self, link: np.ndarray, alpha: float, pull: np.ndarray | float = 0) -> Fit:
        """One step of Fisher's scoring. `pull` is what a penalty adds to each response."""
        mean, slope = self.mean_and_slope(link)
        miss = self.y + pull - mean
        weights = self.prior * slope / (1 + alpha * mean)  # the logit's slope is its variance too
        absorber = absorber_for(self.spec, self.sample, weights)
        working, root_weights = link + miss / slope, np.sqrt(weights)
        solution, fitted = solve_whitened(
            self.x, working - self.offset, None, root_weights, absorber
        )
        return Fit(
            self.spec, self.whole, self.sample, self.design, solution, solution.coefficients,
            fitted + self.offset, root_weights, None, None, absorber, working, alpha,
        )  # fmt: skip

    def converge(self, link: np.ndarray, tolerance: float) -> Fit | None:
        """The fit is `separated` if its estimates run off without bound."""
        before, flat, last, brake = None, FLAT * self.prior.sum(), np.zeros(len(link)), 1.0
        for count in range(MOST_STEPS):
            fit = self.step(link, self.alpha(link))
            if self.is_chance and np.array_equal(fit.fitted > 0, self.y):
                return replace(fit, separated=True, foregone=True)
            change = fit.fitted - link
            moved = np.abs(change).max()
            if fit.absorber:  # a level with no events sinks for ever, and harms no slope
                slopes = 0 if before is None else (fit.coefficients - before)[1:]
                moved = np.abs((self.x[:, 1:] * slopes).sum(axis=1)).max() if count else np.inf
            assert fit.root_weights is not None
            gain = np.sum((change * fit.root_weights) ** 2)
            if moved < tolerance and gain < max(10 * tolerance, SETTLED) * self.scale:
                return fit
            if gain < flat * self.scale and moved > RUNNING and count:
                break
            # Newton's steps overshoot where rows are far out, so a long one is cut short.
            stride = np.sqrt(gain / np.sum(np.square(fit.root_weights)))
            rise = 0 if self.is_chance else np.max(fit.fitted - link.clip(np.median(link)))
            # Far from a negative binomial's own law they swing to and fro, and must be damped.
            brake = 2 * brake if change @ last < -(last @ last) / 2 else max(1, brake / 1.2)
            link, last = link + change / max(brake, stride / 2, rise / 8), change
            before = fit.coefficients
        runs_on = gain < SETTLED * self.scale and moved > RUNNING
        return replace(fit, separated=True) if runs_on else None

    def penalised(self, runaway: Fit, tolerance: float) -> Fit:
        """Firth's fit. Fisher's scoring circles around it where every row is foregone."""
        alpha, first = runaway.alpha, self.step(self.start, runaway.alpha).solution
        basis, prior = self.x @ first.root * np.sqrt(self.scale), self.prior / self.scale

        def at(params: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
            """The loss, its gradient, and the penalty's pull on each row."""
            link = basis @ params + self.offset
            mean, slope = self.mean_and_slope(link)
            weights = prior * slope / (1 + alpha * mean)
            sizes, directions = np.linalg.eigh((basis.T * weights) @ basis)
            leverage = weights * ((basis @ directions) ** 2 @ (1 / sizes))
            pull = leverage * (0.5 - mean * self.is_chance) / prior
            if self.is_chance:
                total = np.logaddexp(0, link)
            else:
                total = (self.y + 1 / alpha) * np.log1p(alpha * mean) if alpha else mean
            loss = prior @ (total - self.y * link) - np.log(sizes).sum() / 2
            score = prior * (self.y + pull - mean) / (1 + alpha * mean)
            return np.nan_to_num(loss, nan=np.inf), -score @ basis, pull

        params = scipy.optimize.minimize(
            lambda params: at(params)[:2], first.projections / np.sqrt(self.scale),
            jac=True, method="BFGS", tol=tolerance / 1000,
        ).x  # fmt: skip
        link = basis @ params + self.offset
        return replace(
            self.step(link, alpha, at(params)[2]),
            coefficients=first.root @ params * np.sqrt(self.scale),
            fitted=link, separated=True, foregone=runaway.foregone,
        )  # fmt: skip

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

    def by_statsmodels(self, fit: Fit) -> Fit | None:
        """It goes wrong on extreme units, which are scaled away, and on means of nearly 0 or 1."""
        from statsmodels.genmod.generalized_linear_model import GLM

        if fit.exact or (fit.fitted != fit.fitted.clip(*self.ends)).any():
            return None
        root, link, unit = fit.solution.root * np.sqrt(self.scale), fit.fitted, self.scale
        basis, params = self.x @ root, fit.solution.projections / np.sqrt(unit)
        offset = np.broadcast_to(self.offset - np.log(unit), len(link))
        for _ in range(MOST_STEPS):  # alpha and the coefficients in turn, as R's glm.nb has it
            alpha = self.alpha(link)
            model = GLM(
                self.y / unit, basis, self.family.law(alpha), offset, var_weights=self.prior,
                hasconst=False, missing="none",
            )  # fmt: skip
            try:
                found = model.fit(params, tol_criterion="params", atol=1e-5, rtol=1e-9)
            except ValueError:  # it never shortens a step, so it can overflow
                return None
            params, link = found.params, basis @ found.params + self.offset
            if np.isclose(self.alpha(link), alpha, rtol=1e-6, atol=1e-9):
                break
        if not found.converged:
            return None
        return replace(self.step(link, alpha), coefficients=root @ params, fitted=link)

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
