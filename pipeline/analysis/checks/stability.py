"""Is the link the same throughout the period?"""

import numpy as np
from scipy import special

from pipeline.analysis import breaks, naming, plotting
from pipeline.analysis.checks.base import (
    Check,
    Evidence,
    Sign,
    f_test,
    judge,
    measured,
    not_in_time,
)
from pipeline.analysis.least_squares import Addition, solve
from pipeline.analysis.model import Fit
from pipeline.errors import ConfigError
from pipeline.formatting import percent
from pipeline.results import Statistic
from pipeline.results.charts import Chart, Layer

CAUTION, FAIL = 0.015, 0.03  # share of the unexplained variation that a break would remove
DATES_TRIED = 400
WINDOWS = 16
SUP_F = "Largest Chow statistic over all dates (sup-F)"


def run(fit: Fit) -> Evidence:
    solution, timeline = fit.solution, fit.tested.in_sequence
    if not timeline:
        return not_in_time(fit) or Evidence("skipped", "")
    tests = {"sup_f": Statistic(SUP_F, note="There are too few rows on each side of any date.")}
    signs = []

    def sign(p: float, added: Addition, date: str) -> Sign:
        share = percent(round(added.share, 3))
        sentence = (
            f"Letting the link change from {date} would remove {share} of what the model leaves "
            "unexplained."
        )
        return Sign(p, added.share, sentence)

    starts = breaks.candidate_starts(timeline.periods)
    starts = starts[(starts > solution.rank) & (starts < solution.n - solution.rank)]
    if len(starts):
        start, added = breaks.sharpen(breaks.scan(solution, starts, DATES_TRIED), starts, None)
        if added.testable:
            p, date = _sup_f_p(added, starts[0] / solution.n), timeline.label(start)
            tests["sup_f"] = measured(SUP_F, added.f * added.df, p, f"At {date}.")
            signs.append(sign(p, added, date))
    path = np.cumsum(solution.residuals - solution.residuals.mean())
    cusum = np.abs(path).max() / (solution.sigma * np.sqrt(solution.n))
    tests["cusum"] = measured("CUSUM of the residuals", cusum, special.kolmogorov(cusum))
    for index, date in enumerate(fit.sample.config.breaks):
        try:
            late = timeline.from_date(date)
        except ConfigError as error:
            raise ConfigError(error.message, ("breaks", index)) from error
        key, label = "chow" if index == 0 else f"chow[{date}]", f"Chow, at {date} (F)"
        if late.all() or not late.any():
            tests[key] = Statistic(label, note="That date is outside the data.")
            continue
        added = solution.adding(solution.x @ solution.root * late[:, None])
        tests[key] = f_test(label, added)
        signs += [sign(added.p, added, date)] if added.testable else []
    return judge(signs, CAUTION, FAIL, tests)


def _sup_f_p(added: Addition, trim: float) -> float:
    """DeLong's tail formula, at the χ² value that is as rare as this F, which suits few rows."""
    k, single = added.df, max(added.p, 1e-300)
    c = special.chdtri(k, single)
    if c <= k + 1:
        return 1.0
    density = np.exp(k / 2 * np.log(c / 2) - c / 2 - special.gammaln(k / 2))
    return float(
        np.clip(density * ((1 - k / c) * 2 * np.log((1 - trim) / trim) + 4 / c), single, 1)
    )


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    solution, timeline = fit.solution, fit.tested.timeline
    width = max(solution.n // 3, solution.rank + 4)
    slopes = np.flatnonzero(solution.kept)[int(fit.spec.intercept) :]
    if not timeline or width >= solution.n or not len(slopes):
        return ()
    at = slopes[np.argmax(fit.coefficients[slopes] ** 2 / np.diag(solution.inverse)[slopes])]
    ends = np.unique(np.linspace(width, solution.n, WINDOWS).astype(int))
    estimates, margins = np.full((2, len(ends)), np.nan)
    for index, end in enumerate(ends):
        window = solve(solution.x[end - width : end], solution.y[end - width : end])
        if window.kept[at]:
            estimates[index] = window.coefficients[at]
            margins[index] = (
                special.stdtrit(window.df, 0.975) * window.sigma * np.sqrt(window.inverse[at, at])
            )
    times = timeline.times[ends - 1]
    chart = Chart(
        "rolling",
        f"The slope of {naming.column_label(fit.design.columns[at], fit.sample)} over time",
        f"Each estimate uses the {width:,} rows up to its date. Good: the overall slope stays "
        "inside the band.",
        plotting.time_label(fit.sample),
        "Slope",
        (
            Layer("band", times, estimates - margins, "declared", upper=estimates + margins),
            Layer("line", times, estimates, "declared", "At the time"),
            Layer("hline", y=fit.coefficients[[at]], role="guide", label="Overall"),
        ),
    )
    return (chart,)


CHECK = Check(
    "stability",
    "Steady over time",
    "a change in the link",
    "Is the link the same throughout the period?",
    "If the link has changed, one figure for the whole period is an average that describes "
    "neither the past nor the present.",
    run,
    charts,
)
