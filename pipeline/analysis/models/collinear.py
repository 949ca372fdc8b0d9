"""Other ways to handle predictors that nearly repeat each other. They are shown, never chosen."""

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.least_squares import Solution, solve
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.vif import overlap
from pipeline.results import TwinAlternative, finite
from pipeline.results.messages import Words, say

RIDGE_PENALTIES = 10.0 ** np.arange(-4, 0.1, 0.5)  # as shares of a column's own sum of squares


def twin_alternatives(fit: Fit) -> tuple[TwinAlternative, ...]:
    solution, found = fit.solution, overlap(fit)
    starts = {t: fit.design.slices[t] for t in found.twins}
    single = {term: own.start for term, own in starts.items() if own.stop - own.start == 1}
    if len(single) < 2 or solution.exact or solution.df < 2:
        return ()
    # Of several separate sets of twins, the one around the worst.
    worst = max(single, key=found.real.__getitem__)
    place = {term: int(np.searchsorted(found.columns, at)) for term, at in single.items()}
    likeness = {term: found.correlations[place[worst], place[term]] for term in single}
    twins = [term for term in single if abs(likeness[term]) > 0.7]
    twins = twins if len(twins) > 1 else list(single)
    at = [single[term] for term in twins]
    names = [naming.label(term, fit.sample) for term in twins]
    rest, own = np.delete(solution.x, at, axis=1), solution.x[:, at]
    sizes = own.std(axis=0)

    def mixed(name: Words, shares: np.ndarray) -> TwinAlternative:
        one = solve(np.column_stack([own @ shares, rest]), solution.y)
        return _alternative(name, names, one.coefficients[0] * shares, one, fit)

    def ridge(penalty: float) -> TwinAlternative:
        prior = np.zeros((len(at), solution.x.shape[1]))
        prior[:, at] = np.diag(sizes * np.sqrt(penalty * solution.n))
        shrunk = solve(np.vstack([solution.x, prior]), np.r_[solution.y, np.zeros(len(at))])
        return _alternative(say("twins.ridge"), names, shrunk.coefficients[at], shrunk, fit)

    def best(options: list[TwinAlternative]) -> TwinAlternative:
        return min(options, key=lambda option: option.error or np.inf)

    alone = zip(names, np.eye(len(at)), strict=True)
    return (
        _alternative(say("twins.all"), names, solution.coefficients[at], solution, fit),
        best([mixed(say("twins.one", name=name), shares) for name, shares in alone]),
        mixed(say("twins.average"), np.sign([likeness[t] for t in twins]) / sizes),
        best([ridge(penalty) for penalty in RIDGE_PENALTIES]),
    )


def _alternative(
    name: Words, labels: list[Words], coefficients: np.ndarray, solution: Solution, fit: Fit
) -> TwinAlternative:
    misses = (solution.residuals / solution.freedom)[: fit.n]
    misses = misses if fit.root_weights is None else misses / fit.root_weights
    by_label = dict(zip(labels, (coefficients + 0.0).tolist(), strict=True))
    return TwinAlternative(name, by_label, finite(np.sqrt(np.nanmean(misses**2))))
