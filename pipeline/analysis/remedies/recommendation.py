"""Run the search, name the causes that it found, and settle on one model."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.remedies import ALLOWANCES, OPENINGS, stray_rows
from pipeline.analysis.remedies.base import SCALE, Case, Conclusion, Move
from pipeline.analysis.remedies.criterion import dispersion_surplus, shape_surplus
from pipeline.analysis.remedies.family import LOGISTIC
from pipeline.analysis.remedies.search import Path, Search, apply
from pipeline.analysis.remedies.settings import SEARCH

BLOCKS = 10
REACH = 400  # periods, past which no lag or fading mean that a search tries has any weight
FAMILY_REMEDIES = ("logistic", "poisson", "negative_binomial")


@dataclass(frozen=True)
class Recommendation:
    causes: tuple[str, ...]  # the weightiest first
    treated: Fit  # the best explanation, whatever remedies the config allows
    fit: Fit
    moves: tuple[Move, ...]
    path: Path
    rows_searched: int


def explain(
    declared: Fit, asked: Sample | None, allowed: tuple[str, ...], trial: bool = False
) -> tuple[Path, Fit]:
    """Search, on a sample if the rows are many, and fit the winner on all of them."""
    whole = declared.whole
    sample = thinned(whole, search_size(declared))
    start = declared if sample is whole else fit_model(declared.spec, sample, trial=True)
    openings: tuple[Move, ...] = ()
    for opening in OPENINGS if start.df >= SEARCH.fewest_df else ():
        case = Case(start, declared.spec, allowed, whole, asked)
        if moves := tuple(move for move in opening(case) if move.remedy in allowed):
            start, openings = (
                fit_model(apply(moves, start.spec), sample, trial=True),
                openings + moves,
            )
    allowed = tuple(remedy for remedy in allowed if remedy in start.family.remedies)
    path = Search(start, whole, allowed, asked).run()
    # An opening is the root of whatever follows it.
    best = replace(path.best, moves=(*openings, *path.best.moves))
    path = replace(path, best=best, worth=(*[np.inf] * len(openings), *path.worth))
    if sample is whole:
        is_final = best.fit.is_linear or best.fit is declared or trial
        return path, best.fit if is_final else fit_model(best.fit.spec, whole)
    # Stray rows are particular rows, so a sample can neither find nor name them.
    pairs = zip(path.best.moves, path.worth, strict=True)
    kept = {move: worth for move, worth in pairs if move.remedy != "exclude_rows"}
    spec = apply(tuple(kept), declared.spec)
    fit = declared if spec == declared.spec else fit_model(spec, whole, trial)
    last = Search(fit, whole, allowed, asked)
    for without in last.neighbours(last.start, [stray_rows.propose]):
        if without.score > last.start.score:
            kept[without.moves[0]], fit = without.score - last.start.score, without.fit
    best = replace(path.best, moves=tuple(kept))
    return replace(path, best=best, worth=tuple(kept.values())), fit


def search_size(declared: Fit) -> int:
    width = declared.design.width
    return max(min(SEARCH.rows, SEARCH.cells // width), SEARCH.rows_per_coefficient * width)


def thinned(sample: Sample, size: int) -> Sample:
    """A seeded sample. In time it is evenly spread runs of rows, which keep their neighbours."""
    if len(sample) <= size:
        return sample
    if timeline := sample.in_sequence:
        order = timeline.order
        starts = np.linspace(0, len(sample) - size // BLOCKS, BLOCKS).astype(int)
        runs = order[starts[:, None] + np.arange(size // BLOCKS)]
        return replace(sample.take(np.unique(runs)), pool=_around(runs, sample))
    rng = np.random.default_rng(sample.config.validation.seed)
    return sample.take(np.sort(sample.content_order[rng.choice(len(sample), size, replace=False)]))


def _around(runs: np.ndarray, sample: Sample) -> Sample:
    """The rows in and near some runs: all that their lags need, however long the series is."""
    pool = sample.pool or sample
    assert pool.timeline and sample.timeline
    keys, ends = pool.timeline.keys, sample.timeline.keys[runs[:, [0, -1]]]
    near = [(first - REACH <= keys) & (keys <= last + REACH) for first, last in ends]
    return replace(pool.take(np.any(near, axis=0)), pool=None)


def causes_of(path: Path) -> dict[str, float]:
    """Each cause on the path, with its weight."""
    weights: dict[str, float] = {}
    for move, worth in zip(_with_real_causes(path), path.worth, strict=True):
        weights[move.cause] = weights.get(move.cause, 0) + worth
    if surplus := shape_surplus(path.best.fit):
        weights["normality"] = weights.get("normality", 0) + surplus
    if surplus := dispersion_surplus(path.best.fit):
        weights["dispersion"] = surplus
    return weights


def _with_real_causes(path: Path) -> tuple[Move, ...]:
    real = {SCALE: path.scale_cures}
    if any(move.remedy == "poisson" for move in path.best.moves):  # least squares has no such check
        real["dispersion"] = "constant_variance"
    return tuple(replace(move, cause=real.get(move.cause, move.cause)) for move in path.best.moves)


def recommend(
    declared: Fit, asked: Sample | None, explained: tuple[Path, Fit], more: tuple[str, ...] = ()
) -> Recommendation:
    """`more` holds causes that the checks found and the search did not."""
    path, treated = explained
    allowed = declared.sample.config.remedies
    weights = causes_of(path)
    found = [*sorted(weights, key=weights.__getitem__, reverse=True), *more]
    causes = tuple(cause for cause in dict.fromkeys(found) if cause in declared.family.checks)
    fit = treated
    if not all(move.remedy in allowed for move in path.best.moves):
        path, fit = explain(declared, asked, allowed)
    moves = _with_real_causes(path)
    for allow in ALLOWANCES:
        move = allow(Conclusion(causes, treated, fit, moves))
        if move and move.remedy in allowed:
            moves, fit = (*moves, move), _refit(fit, move)
    fit = replace(fit, spec=replace(fit.spec, bounded=True)) if moves else fit
    return Recommendation(causes, treated, fit, moves, path, len(path.best.fit.whole))


def _refit(fit: Fit, move: Move) -> Fit:
    spec = move.apply(fit.spec)
    if spec.is_fitted_as(fit.spec):
        return replace(fit, spec=spec)  # the coefficients stay as they are
    return fit_model(spec, fit.whole)


def plainer(declared: Fit, chosen: Recommendation, trial: bool = False) -> list[Recommendation]:
    """What to fall back on: the family alone, if that was changed, and then the declared model."""

    def keeping(moves: tuple[Move, ...]) -> Recommendation:
        fit = fit_model(apply(moves, declared.spec), declared.whole, trial) if moves else declared
        return replace(chosen, fit=replace(fit, spec=replace(fit.spec, bounded=True)), moves=moves)

    family = tuple(move for move in chosen.moves if move.remedy in FAMILY_REMEDIES)
    first = chosen if family == chosen.moves else keeping(family)
    # No line can serve as a chance.
    return [first, keeping(()) if family and LOGISTIC not in family else first]
