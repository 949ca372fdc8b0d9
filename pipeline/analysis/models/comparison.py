"""The config's named alternatives, side by side on the same rows and scale."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.least_squares import Addition
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.tables import goodness
from pipeline.results import Comparison, Rival, finite
from pipeline.results.messages import Words, say


def compare(declared: Fit, alternatives: dict[str, Fit], rows_used: int) -> Comparison:
    """All the fits were offered the same rows."""
    sample = declared.whole
    rivals = [_rival(say("label.declared"), declared, declared)]
    rivals += [_rival(name, fit, declared) for name, fit in alternatives.items()]
    # Rounded, so that the same model written two ways ties, and the first wins.
    scores = [np.inf if rival.aic is None else round(rival.aic, 6) for rival in rivals]
    if np.isfinite(min(scores)):
        rivals[np.argmin(scores)] = replace(rivals[np.argmin(scores)], best=True)
    name, lost = naming.label(declared.spec.outcome, sample), rows_used - len(sample)
    note = say("note.compared", rows=len(sample), name=name, lost=lost)
    return Comparison(len(sample), tuple(rivals), note)


def _rival(name: Words, fit: Fit, declared: Fit) -> Rival:
    summary = goodness(fit)
    description = naming.describe(fit.spec, fit.sample)
    rival = Rival(name, description, fit.rank, summary.adj_r2, None, None, False)
    if fit.spec.outcome != declared.spec.outcome:
        return replace(rival, note=say("note.other_response"))
    if not np.array_equal(fit.tested.rows, declared.tested.rows):
        return replace(rival, note=say("note.other_rows"))
    if fit.is_discrete != declared.is_discrete:
        return replace(rival, note=say("note.other_family"))
    rival = replace(rival, aic=summary.aic, error=leave_one_out_error(fit))
    if added := _nested(*sorted((fit, declared), key=lambda each: each.rank)):
        return replace(rival, f=finite(added.f), f_p=finite(added.p))
    return rival


def leave_one_out_error(fit: Fit) -> float | None:
    """In the response's own units. A row that only it can predict is passed over."""
    y, outcome = fit.on_tested(fit.y), fit.tested.value(fit.spec.outcome)
    misses = outcome - fit.scale.back(y - fit.left_out_errors)
    return None if np.isnan(misses).all() else finite(np.sqrt(np.nanmean(misses**2)))


def _nested(smaller: Fit, larger: Fit) -> Addition | None:
    small, large = smaller.solution, larger.solution
    if small.exact or not smaller.is_linear or not np.array_equal(small.y, large.y):
        return None
    outside = np.linalg.norm(large.unexplained(small.x), axis=0)
    if (outside > 1e-8 * np.linalg.norm(small.x, axis=0)).any():
        return None
    added = Addition(max(small.rss - large.rss, 0), large.rank - small.rank, small)
    return added if added.testable else None
