"""Run the search, name the causes that it found, and settle on one model."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.linear import fit_model
from pipeline.analysis.remedies import ALLOWANCES, stray_rows
from pipeline.analysis.remedies.base import SCALE, Move, Outcome
from pipeline.analysis.remedies.criterion import shape_surplus
from pipeline.analysis.remedies.search import Path, Search, apply
from pipeline.analysis.remedies.settings import SEARCH

BLOCKS = 10


@dataclass(frozen=True)
class Recommendation:
    causes: tuple[str, ...]  # the weightiest first
    treated: Fit  # the best explanation, whatever remedies the config allows
    fit: Fit
    moves: tuple[Move, ...]
    path: Path
    rows_searched: int


def explain(declared: Fit, asked: Sample | None, allowed: tuple[str, ...]) -> tuple[Path, Fit]:
    """Search, on a sample if the rows are many, and fit the winner on all of them."""
    whole = declared.whole
    sample = thinned(whole, search_size(declared))
    start = declared if sample is whole else fit_model(declared.spec, sample)
    path = Search(start, whole, allowed, asked).run()
    if sample is whole:
        return path, path.best.fit
    # Stray rows are particular rows, so a sample can neither find nor name them.
    pairs = zip(path.best.moves, path.worth, strict=True)
    kept = {move: worth for move, worth in pairs if move.remedy != "exclude_rows"}
    spec = apply(tuple(kept), declared.spec)
    fit = declared if spec == declared.spec else fit_model(spec, whole)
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
        order = np.concatenate(timeline.each_series())
        starts = np.linspace(0, len(sample) - size // BLOCKS, BLOCKS).astype(int)
        return sample.take(np.unique(order[starts[:, None] + np.arange(size // BLOCKS)]))
    rng = np.random.default_rng(sample.config.validation.seed)
    return sample.take(np.sort(sample.content_order[rng.choice(len(sample), size, replace=False)]))


def causes_of(path: Path) -> dict[str, float]:
    """Each cause on the path, with its weight."""
    weights: dict[str, float] = {}
    for move, worth in zip(_with_real_causes(path), path.worth, strict=True):
        weights[move.cause] = weights.get(move.cause, 0) + worth
    if surplus := shape_surplus(path.best.fit):
        weights["normality"] = weights.get("normality", 0) + surplus
    return weights


def _with_real_causes(path: Path) -> tuple[Move, ...]:
    cause = path.scale_cures
    return tuple(replace(m, cause=cause) if m.cause == SCALE else m for m in path.best.moves)


def recommend(
    declared: Fit, asked: Sample | None, explained: tuple[Path, Fit], more: tuple[str, ...] = ()
) -> Recommendation:
    """`more` holds causes that the checks found and the search did not."""
    path, treated = explained
    allowed = declared.sample.config.remedies
    weights = causes_of(path)
    causes = tuple(dict.fromkeys([*sorted(weights, key=weights.__getitem__, reverse=True), *more]))
    fit = treated
    if not all(move.remedy in allowed for move in path.best.moves):
        path, fit = explain(declared, asked, allowed)
    moves = _with_real_causes(path)
    for allow in ALLOWANCES:
        move = allow(Outcome(causes, treated, fit, moves))
        if move and move.remedy in allowed:
            moves, fit = (*moves, move), _refit(fit, move)
    return Recommendation(causes, treated, fit, moves, path, len(path.best.fit.whole))


def _refit(fit: Fit, move: Move) -> Fit:
    spec = move.apply(fit.spec)
    if replace(spec, errors=fit.spec.errors, intervals=fit.spec.intervals) == fit.spec:
        return replace(fit, spec=spec)  # the coefficients stay as they are
    return fit_model(spec, fit.whole)
