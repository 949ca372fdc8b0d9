"""Is the link the same throughout the period?"""

import numpy as np
from scipy import special

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import (
    Check,
    Evidence,
    Sign,
    f_test,
    judge,
    measured,
    not_in_time,
)
from pipeline.analysis.design import naming
from pipeline.analysis.least_squares import Addition, solve
from pipeline.analysis.models import breaks
from pipeline.analysis.models.fit import Fit
from pipeline.errors import ConfigError
from pipeline.results import Statistic
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

CAUTION, FAIL = 0.015, 0.03  # share of the unexplained variation that a break would remove
DATES_TRIED = 400
WINDOWS = 16
SUP_F = say("test.sup_f")


def run(fit: Fit) -> Evidence:
    timeline = fit.tested.in_sequence
    if not timeline:
        return not_in_time(fit)
    tests = {"sup_f": Statistic(SUP_F, note=say("test.too_few"))}
    signs = []

    def sign(p: float, added: Addition, date: str) -> Sign:
        return Sign(p, added.share, say("found.by_break", date=date, share=added.share))

    starts = breaks.candidate_starts(timeline.periods)
    starts = starts[(starts > fit.rank) & (starts < fit.n - fit.rank)]
    if len(starts):
        start, added = breaks.sharpen(breaks.scan(fit, starts, DATES_TRIED), starts, None)
        if added.testable:
            p, date = _sup_f_p(added, starts[0] / fit.n), timeline.label(start)
            tests["sup_f"] = measured(SUP_F, added.f * added.df, p, say("test.at", date=date))
            signs.append(sign(p, added, date))
    path = np.cumsum(fit.errors - fit.errors.mean())
    cusum = np.abs(path).max() / (fit.sigma * np.sqrt(fit.n))
    tests["cusum"] = measured(say("test.cusum"), cusum, special.kolmogorov(cusum))
    for index, date in enumerate(fit.sample.config.breaks):
        try:
            late = timeline.from_date(date)
        except ConfigError as error:
            raise ConfigError(error.message, ("breaks", index)) from error
        key, label = "chow" if index == 0 else f"chow[{date}]", say("test.chow", date=date)
        if late.all() or not late.any():
            tests[key] = Statistic(label, note=say("test.outside"))
            continue
        added = fit.score_test(fit.basis() * late[:, None])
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
    timeline = fit.tested.timeline
    width = max(fit.n // 3, fit.rank + 4)
    slopes = np.flatnonzero(fit.kept)[int(fit.spec.intercept) :]
    if not timeline or width >= fit.n or not len(slopes):
        return ()
    at = slopes[np.argmax(fit.strengths[slopes])]
    ends = np.unique(np.linspace(width, fit.n, WINDOWS).astype(int))
    estimates, margins = np.full((2, len(ends)), np.nan)
    for index, end in enumerate(ends):
        window = solve(fit.whitened_x[end - width : end], fit.whitened_y[end - width : end])
        if window.kept[at]:
            estimates[index] = window.coefficients[at]
            margins[index] = (
                special.stdtrit(window.df, 0.975) * window.sigma * np.sqrt(window.inverse[at, at])
            )
    times = timeline.times[ends - 1]
    layers = (
        Layer("band", times, estimates - margins, "declared", upper=estimates + margins),
        Layer("line", times, estimates, "declared", say("legend.at_the_time")),
        Layer("hline", y=fit.coefficients[[at]], role="guide", label=say("legend.overall")),
    )
    term, time = (
        naming.column_label(fit.design.columns[at], fit.sample),
        plotting.time_label(fit.sample),
    )
    return (plotting.chart("rolling", time, say("axis.slope"), layers, term=term, rows=width),)


CHECK = Check("stability", run, charts)
