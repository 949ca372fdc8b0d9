"""Are counts as spread as their family says, with as many zeros?"""

import numpy as np
from scipy import special

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured
from pipeline.analysis.models.fit import Fit
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

CAUTION, FAIL = 1.2, 1.4  # the variance over the family's own, or the reverse
PER_ZERO = 12  # an excess of zeros in 1 row of 30 weighs like a variance ratio of 1.4
LEAST_VARIANCE = 0.1
MOST_BARS = 16


def run(fit: Fit) -> Evidence:
    if not fit.is_discrete or (fit.spec.family == "binomial" and fit.trials.max() == 1):
        return Evidence("skipped", say("skipped.no_dispersion"))
    mean, ratio = fit.scale.back(fit.expected), fit.sigma**2
    variance = fit.trials * fit.family.law(fit.alpha).variance(mean)
    free = fit.df
    if fit.separated:  # rows whose outcome is foregone would pass for too little spread
        varies = variance > LEAST_VARIANCE
        free = max(int(varies.sum()) - fit.rank, 1)
        ratio = np.sum(fit.errors[varies] ** 2) / free if varies.any() else 1.0
    # Small counts have a long tail, which makes Pearson's sum vary more than a χ² does.
    df = 2 * free / (2 + 6 * fit.alpha + np.mean(1 / np.maximum(variance, 0.5)))
    p = 2 * min(special.chdtrc(df, ratio * df), special.chdtr(df, ratio * df))
    tests = {"pearson": measured(say("test.pearson"), ratio, p)}
    signs = [Sign(p, max(ratio, 1 / ratio), say("found.dispersion", ratio=ratio))]
    if not fit.spec.trials:
        seen, expected, p = _zeros(fit, mean)
        tests["zeros"] = measured(say("test.zeros"), seen / max(expected, 1e-9), p)
        sentence = say("found.zeros", seen=seen, expected=expected, ratio=ratio)
        signs.append(Sign(p, 1 + PER_ZERO * abs(seen - expected) / fit.n, sentence))
    return judge(signs, CAUTION, FAIL, tests)


def _zeros(fit: Fit, mean: np.ndarray) -> tuple[int, float, float]:
    """Those seen and expected, and the p of a score test, which allows for what was estimated."""
    chance, seen, alpha = fit.counts_up_to(0), int((fit.actual == 0).sum()), fit.alpha
    pull = -chance * np.sqrt(mean / (1 + alpha * mean))  # on each whitened row
    variance = chance @ (1 - chance) - np.sum((pull @ fit.basis()) ** 2)
    if alpha > 1e-4:
        near, far = (fit.family.law(alpha * factor) for factor in (1, 1.001))
        scores, of_zero = (
            far.loglike_obs(y, mean) - near.loglike_obs(y, mean) for y in (fit.actual, 0 * mean)
        )
        variance -= (chance @ of_zero) ** 2 / (scores @ scores)
    z = max(abs(seen - chance.sum()) - 0.5, 0) / np.sqrt(max(variance, 1))
    return seen, float(chance.sum()), float(2 * special.ndtr(-z))


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    """A rootogram. Large counts are put in bins of equal width."""
    counts = np.rint(fit.actual * fit.trials)
    width = np.ceil((np.quantile(counts, 0.99) + 1) / MOST_BARS)
    starts = width * np.arange(min(MOST_BARS, counts.max() // width + 1))
    seen = np.histogram(counts, np.r_[starts, starts[-1] + width] - 0.5)[0]
    expected = np.diff([0, *(fit.counts_up_to(start + width - 1).sum() for start in starts)])
    layers = (
        Layer("columns", starts, np.sqrt(seen), label=say("legend.actual")),
        Layer("line", starts, np.sqrt(expected.clip(0)), "declared", say("legend.model")),
    )
    return (plotting.chart("rootogram", say("axis.count"), say("axis.root_rows"), layers),)


CHECK = Check(
    "dispersion",
    run,
    charts,
    allowed_for=lambda spec: bool(spec.cluster) or spec.errors in ("robust", "hac"),
)
