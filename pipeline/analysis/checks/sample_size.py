"""Are there enough rows for what is being estimated?"""

import numpy as np

from pipeline.analysis import naming
from pipeline.analysis.checks.base import Check, Evidence, fact, measured
from pipeline.analysis.inference import clusters_of
from pipeline.analysis.model import Fit
from pipeline.analysis.spec import is_calendar
from pipeline.formatting import counted, listed

FAIL_PER_SLOPE, CAUTION_PER_SLOPE = 3, 10
FEWEST_DF = 6
AMPLE_DF = 30
RARE = 5
FEWEST_CLUSTERS = 20


def run(fit: Fit) -> Evidence:
    solution, sample = fit.solution, fit.tested
    slopes = max(1, solution.rank - fit.spec.intercept)
    per_slope = solution.n / slopes
    tests = {
        "rows_per_coefficient": measured("Rows per coefficient, besides the intercept", per_slope)
    }
    rare = []
    for variable in fit.spec.variables:
        if variable in sample.levels and not is_calendar(variable):
            counts = sample.counts(variable)
            name, levels = naming.label(variable, sample), sample.levels[variable]
            rare += [
                f"{name} {levels[at]}" for at in np.flatnonzero((counts > 0) & (counts < RARE))
            ]
    tests["rare_categories"] = measured(f"Categories with under {RARE} rows", len(rare))
    size = f"The model estimates {counted(slopes, 'effect')} from {counted(solution.n, 'row')}."
    if (per_slope < FAIL_PER_SLOPE and solution.df < AMPLE_DF) or solution.df < FEWEST_DF:
        return fact("fail", size, tests, "That is too few rows to trust.")
    if per_slope < CAUTION_PER_SLOPE:
        return fact("caution", size, tests, f"{CAUTION_PER_SLOPE} rows for each would be safer.")
    clusters = clusters_of(fit)
    if clusters is not None and (count := int(clusters.max()) + 1) < FEWEST_CLUSTERS:
        remark = f"They form only {counted(count, 'cluster')}, so the ranges may be too narrow."
        return fact("caution", size, tests, remark)
    if rare:
        remark = f"Figures for {listed(rare, 4)} rest on under {RARE} rows each."
        return Evidence("caution", size, tests, remark=remark)
    return Evidence("pass", size, tests, remark="That is enough.")


CHECK = Check(
    "sample_size",
    "Enough rows",
    "too few rows",
    "Are there enough rows for what is being estimated?",
    "With too few rows a model can fit chance, and the other checks cannot see its faults.",
    run,
    lambda fit, evidence: (),
    on_residuals=False,
)
