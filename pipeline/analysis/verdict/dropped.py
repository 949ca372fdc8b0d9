"""Whether the rows dropped for a blank predictor differ from the rest in their response."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.design.matrix import indicators
from pipeline.analysis.least_squares import solve, with_intercept
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.plotting import spread_out

EVIDENCE = 0.01
MATTERS = 0.02  # the share of unexplained variation that being dropped accounts for
MOST_ROWS, MOST_LEVELS = 20_000, 50


@dataclass(frozen=True)
class Dropped:
    count: int
    higher: bool
    matters: bool


def differ_in_response(fit: Fit) -> Dropped | None:
    """Beyond what the predictors that they do have explain: that alone would bias nothing."""
    pool, spec = fit.whole.pool, fit.spec
    if not pool or fit.whole.has_filled:
        return None
    columns = [v for v in spec.variables if v.function == "column"]
    answered = (pool.rows > 0) & np.isfinite(pool.value(spec.response))
    blank = np.any([np.zeros(len(pool), bool), *(np.isnan(pool.value(v)) for v in columns)], axis=0)
    if (count := int((blank & answered).sum())) < 3:
        return None
    rows = np.flatnonzero(answered)[spread_out(int(answered.sum()), MOST_ROWS)]
    blocks = [np.zeros(len(rows))]
    for variable in columns:
        values = pool.value(variable)[rows]
        if np.isfinite(values).all():
            is_category = variable in pool.levels
            blocks.append(
                indicators(values, np.unique(values)[1:MOST_LEVELS]) if is_category else values
            )
    solution = solve(with_intercept(*blocks), pool.value(spec.response)[rows])
    added = solution.adding(1.0 * blank[rows, None])
    if not added.testable or added.p > EVIDENCE:
        return None
    return Dropped(count, bool(solution.residuals[blank[rows]].sum() > 0), added.share > MATTERS)
