"""Does one period's error say anything about the next?"""

import numpy as np
from scipy import special

from pipeline.analysis import naming, plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured, not_in_time
from pipeline.analysis.least_squares import Solution, chunks
from pipeline.analysis.memory import autocorrelations
from pipeline.analysis.model import Fit
from pipeline.analysis.shared_errors import built_in_correlations
from pipeline.analysis.timeline import Timeline
from pipeline.formatting import counted, number
from pipeline.results import Statistic
from pipeline.results.charts import Chart, Layer

CAUTION, FAIL = 0.12, 0.2  # autocorrelation; at 0.2 a standard error can be a fifth too small
EXACT_BELOW = 100  # rows, as in R's dwtest
FEWEST_LAGS = 10


def run(fit: Fit) -> Evidence:
    solution, timeline = fit.solution, fit.tested.in_sequence
    if not timeline:
        return _in_file_order(fit) or not_in_time(fit) or Evidence("skipped", "")
    errors, n = solution.residuals, solution.n
    if (timeline.previous() >= 0).sum() < 4:
        return Evidence("skipped", "Too few periods follow one another to test this.")
    lags = _lags(timeline)
    correlations = autocorrelations(errors, timeline, lags)
    godfrey = n * solution.adding(timeline.lagged(errors)[:, None]).explained / solution.rss
    ljung = n * (n + 2) * np.sum(correlations**2 / (n - np.arange(1, lags + 1)))
    ljung_df = max(1, lags - len(fit.spec.autoregression))
    p_first, p_any = special.chdtrc(1, godfrey), special.chdtrc(ljung_df, ljung)
    tests = {
        "durbin_watson": _durbin_watson(solution, timeline),
        "breusch_godfrey": measured("Breusch-Godfrey, one lag (χ²)", godfrey, p_first),
        "ljung_box": measured(f"Ljung-Box, {counted(lags, 'lag')} (χ²)", ljung, p_any),
    }

    beyond = np.abs(correlations - built_in_correlations(fit, lags))

    def sign(p: float, lag: int) -> Sign:
        size, apart = correlations[lag - 1], counted(lag, naming.period(fit.sample))
        sentence = f"Errors {apart} apart have a correlation of {number(round(size, 2))}."
        return Sign(p, beyond[lag - 1], sentence)

    signs = [sign(p_first, 1), sign(p_any, int(beyond.argmax()) + 1)]
    return judge(signs, CAUTION, FAIL, tests)


def _lags(timeline: Timeline) -> int:
    """Through the seasonal lag, but never past half of the rows."""
    n = len(timeline.periods)
    return min(max(timeline.calendar.season_length, min(FEWEST_LAGS, n // 5), 1), n // 2)


def _in_file_order(fit: Fit) -> Evidence | None:
    if fit.sample.timeline or fit.spec.cluster:
        return None
    errors = fit.solution.residuals
    correlation = float(errors[1:] @ errors[:-1] / fit.solution.rss)
    if correlation < max(FAIL, 3.3 / np.sqrt(len(errors))):
        return None
    return Evidence(
        "caution",
        f"Errors of neighbouring rows in the file have a correlation of {number(correlation, 2)}.",
        {"file_order": measured("Autocorrelation in file order", correlation)},
        remark=(
            "If they follow each other in time, the config should set “time”; if they come in "
            "groups, “cluster”."
        ),
    )


def _durbin_watson(solution: Solution, timeline: Timeline) -> Statistic:
    """Against positive autocorrelation, given this design: exact for few rows, else normal."""
    before = timeline.previous()
    later, earlier = np.flatnonzero(before >= 0), before[before >= 0]
    statistic = (
        np.sum((solution.residuals[later] - solution.residuals[earlier]) ** 2) / solution.rss
    )
    if solution.n < EXACT_BELOW:
        null = np.linalg.svd(solution.x @ solution.root)[0][:, solution.rank :]
        steps = null[later] - null[earlier]
        p = _chance_below_zero(np.linalg.eigvalsh(steps.T @ steps) - statistic)
    else:
        mean, variance = _moments(solution, later, earlier)
        p = special.ndtr((statistic - mean) / np.sqrt(variance))
    return measured("Durbin-Watson", statistic, p)


def _chance_below_zero(weights: np.ndarray) -> float:
    """Imhof's integral for a weighted sum of squared normals, on a logarithmic grid."""
    u = np.exp(np.arange(-25, 15, 0.04))[:, None] * weights
    integrand = np.sin(np.arctan(u).sum(axis=1) / 2) * np.exp(-np.log1p(u * u).sum(axis=1) / 4)
    return float(np.clip(0.5 - integrand.sum() * 0.04 / np.pi, 0, 1))


def _moments(solution: Solution, later: np.ndarray, earlier: np.ndarray) -> tuple[float, float]:
    """Durbin and Watson's exact mean and variance, from traces that need no n by n matrix."""
    pairs, inner, cross = len(later), np.zeros((solution.rank,) * 2), 0.0
    preceding = np.full(solution.n, -1)
    preceding[later] = earlier
    chained = 0
    for part in chunks(pairs):
        now, then = later[part], earlier[part]
        steps = (solution.x[now] - solution.x[then]) @ solution.root
        inner += steps.T @ steps
        has = preceding[then] >= 0
        steps_before = (solution.x[then[has]] - solution.x[preceding[then[has]]]) @ solution.root
        cross += float(np.sum(steps[has] * steps_before))
        chained += int(has.sum())
    first = 2 * pairs - np.trace(inner)
    second = 4 * pairs + 2 * chained - 4 * (np.trace(inner) - cross) + np.sum(inner**2)
    mean = first / solution.df
    return mean, 2 * (second - first * mean) / (solution.df * (solution.df + 2))


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    timeline, solution = fit.tested.in_sequence, fit.solution
    if not timeline:
        return ()
    lags = _lags(timeline)
    limit = 1.96 / np.sqrt(solution.n)
    in_time = Chart(
        "errors-in-time",
        "Errors over time",
        "Good: quick, patternless jumps around zero. Long runs or waves mean memory.",
        plotting.time_label(fit.sample),
        "Error, in standard deviations",
        (plotting.ZERO, plotting.over_time(fit.tested, solution.residuals / solution.sigma)),
    )
    echoes = Chart(
        "autocorrelation",
        "How much each error resembles earlier ones",
        "Good: nearly every bar stays between the two lines.",
        f"{naming.period(fit.sample).capitalize()}s apart",
        "Correlation",
        (
            Layer(
                "columns",
                np.arange(1.0, lags + 1),
                autocorrelations(solution.residuals, timeline, lags),
            ),
            Layer("hline", y=np.array([-limit, limit]), role="guide"),
        ),
    )
    return in_time, echoes


CHECK = Check(
    "independence",
    "Independent errors",
    "errors that echo earlier ones",
    "Is each period's error unrelated to earlier ones?",
    "When errors come in runs, the rows hold less evidence than their number suggests, so effects "
    "look surer than they are.",
    run,
    charts,
)
