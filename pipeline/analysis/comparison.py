"""The config's named alternatives, side by side on the same rows and scale."""

from dataclasses import replace

import numpy as np

from pipeline.analysis import naming
from pipeline.analysis.inference import finite
from pipeline.analysis.least_squares import Addition
from pipeline.analysis.model import Fit
from pipeline.analysis.summary import goodness
from pipeline.formatting import counted
from pipeline.results import Comparison, Rival

DECLARED = "Declared"


def compare(declared: Fit, alternatives: dict[str, Fit], rows_used: int) -> Comparison:
    """All the fits were offered the same rows."""
    sample = declared.whole
    rivals = [_rival(DECLARED, declared, declared)]
    rivals += [_rival(name, fit, declared) for name, fit in alternatives.items()]
    # Rounded, so that the same model written two ways ties, and the first wins.
    scores = [np.inf if rival.aic is None else round(rival.aic, 6) for rival in rivals]
    if np.isfinite(min(scores)):
        rivals[np.argmin(scores)] = replace(rivals[np.argmin(scores)], best=True)
    note = (
        f"All are compared on the same {counted(len(sample), 'row')}, in the units of "
        f"{naming.label(declared.spec.outcome, sample)}."
    )
    if len(sample) < rows_used:
        note += f" That leaves out {counted(rows_used - len(sample), 'row')} that not all can use."
    return Comparison(len(sample), tuple(rivals), note)


def _rival(name: str, fit: Fit, declared: Fit) -> Rival:
    summary = goodness(fit)
    description = naming.describe(fit.spec, fit.sample)
    rival = Rival(name, description, fit.solution.rank, summary.adj_r2, None, None, False)
    if fit.spec.outcome != declared.spec.outcome:
        return replace(rival, note="It explains something else, so it cannot be ranked.")
    if not np.array_equal(fit.tested.rows, declared.tested.rows):
        return replace(rival, note="It sets different rows aside, so it cannot be ranked.")
    rival = replace(rival, aic=summary.aic, error=leave_one_out_error(fit))
    if added := _nested(*sorted((fit, declared), key=lambda each: each.solution.rank)):
        return replace(rival, f=finite(added.f), f_p=finite(added.p))
    return rival


def leave_one_out_error(fit: Fit) -> float | None:
    """In the response's own units. A row that only it can predict is passed over."""
    y, outcome = fit.on_tested(fit.y), fit.tested.value(fit.spec.outcome)
    misses = outcome - fit.scale.back(y - fit.residuals / fit.solution.freedom)
    return None if np.isnan(misses).all() else finite(np.sqrt(np.nanmean(misses**2)))


def _nested(smaller: Fit, larger: Fit) -> Addition | None:
    small, large = smaller.solution, larger.solution
    if small.exact or not np.array_equal(small.y, large.y):
        return None
    outside = np.linalg.norm(large.unexplained(small.x), axis=0)
    if (outside > 1e-8 * np.linalg.norm(small.x, axis=0)).any():
        return None
    added = Addition(max(small.rss - large.rss, 0), large.rank - small.rank, small)
    return added if added.testable else None
