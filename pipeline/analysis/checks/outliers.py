"""Do a few rows steer the result?"""

import numpy as np

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import EVIDENCE, Check, Evidence, fact, measured
from pipeline.analysis.influence import bonferroni, influence
from pipeline.analysis.model import Fit
from pipeline.formatting import counted, number, percent
from pipeline.results import Status
from pipeline.results.charts import Chart, Layer

# Without the unusual rows: how far a coefficient moves, in standard errors, and how much the
# typical error shrinks.
CAUTION, FAIL = (0.5, 0.01), (1.0, 0.03)
MOST_LABELLED = 3


def run(fit: Fit) -> Evidence:
    solution, found = fit.solution, influence(fit)
    largest = solution.studentised[np.nanargmax(np.abs(solution.studentised))]
    p = float(bonferroni(solution, largest))
    tests = {
        "bonferroni": measured("Largest studentised residual (Bonferroni)", largest, p),
        "leverage": measured("Largest leverage", solution.leverage.max()),
        "cooks_distance": measured("Largest Cook's distance", np.nanmax(solution.cooks_distance)),
    }
    if not len(found.positions):
        size = (
            f"The largest miss is {number(abs(largest), 2)} standard deviations, and no row "
            "steers the fit."
        )
        return Evidence("pass", size, tests, p, "")
    tests["dfbetas"] = measured(
        "Largest DFBETAS of the unusual rows", np.fmax.reduce(found.dfbetas)
    )
    if found.decisive.any():
        size = f"One row ({fit.tested.ids(found.positions[:1])[0]}) decides a slope on its own."
        return fact("fail", size, tests, "Without it there would be nothing to estimate.")
    se = solution.sigma * np.sqrt(np.diag(solution.inverse)[solution.kept])
    moved = float(np.abs(found.change[solution.kept] / se).max())
    rest = np.delete(solution.residuals - solution.x @ found.change, found.positions)
    shrunk = max(
        0, 1 - np.sqrt(rest @ rest / max(solution.df - len(found.positions), 1)) / solution.sigma
    )
    size = (
        f"Without {counted(len(found.positions), 'unusual row')}, a coefficient moves by up to "
        f"{number(round(moved, 2), 2)} standard errors and the typical error shrinks by "
        f"{percent(round(shrunk, 3))}."
    )
    status: Status = "pass"
    if p < EVIDENCE and (moved >= FAIL[0] or shrunk >= FAIL[1]):
        status = "fail"
    elif moved >= 2 * FAIL[0] or (p < EVIDENCE and (moved >= CAUTION[0] or shrunk >= CAUTION[1])):
        status = "caution"
    remark = "That is no more than can be expected." if status == "pass" else None
    # Whether far rows are strays or just a long tail is for the search to say, hence no p here.
    return Evidence(status, size, tests, remark=remark)


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    solution, named = fit.solution, influence(fit).positions
    x, y = (
        solution.leverage,
        np.nan_to_num(solution.residuals / np.sqrt(solution.freedom)) / solution.sigma,
    )
    layers = [plotting.ZERO, plotting.points(x, y)]
    if len(named):
        names = fit.tested.ids(named[:MOST_LABELLED]) + [""] * len(named[MOST_LABELLED:])
        layers.append(
            Layer("points", x[named], y[named], "alert", "Unusual rows", names=tuple(names))
        )
    chart = Chart(
        "influence",
        "Which rows pull on the fit",
        "Good: no row is both far to the right and far from zero.",
        "Leverage: how unusual the row's predictors are",
        "Error, in standard deviations",
        tuple(layers),
    )
    return (chart,)


CHECK = Check(
    "outliers",
    "Stray rows",
    "stray rows",
    "Does the result hold without its most unusual rows?",
    "A few stray rows can tilt the line and widen every range. They may be mistakes, or cases "
    "that differ in a way that the data does not record.",
    run,
    charts,
)
