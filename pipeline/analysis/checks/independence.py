"""Does one period's error say anything about the next?"""

import numpy as np
from scipy import special

from pipeline.analysis import plotting
from pipeline.analysis.checks.base import Check, Evidence, Sign, judge, measured, not_in_time
from pipeline.analysis.design import naming
from pipeline.analysis.design.timeline import Timeline
from pipeline.analysis.models.ar_errors import autocorrelations
from pipeline.analysis.models.clusters import built_in_correlations
from pipeline.analysis.models.durbin_watson import durbin_watson
from pipeline.analysis.models.fit import Fit
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import say

CAUTION, FAIL = 0.12, 0.2  # autocorrelation; at 0.2 a standard error can be a fifth too small
FEWEST_LAGS = 10


def run(fit: Fit) -> Evidence:
    timeline = fit.tested.in_sequence
    if not timeline:
        return _in_file_order(fit) or not_in_time(fit)
    errors, n = fit.errors, fit.n
    if (timeline.previous() >= 0).sum() < 4:
        return Evidence("skipped", say("skipped.few_periods"))
    lags = _lags(timeline)
    correlations = autocorrelations(errors, timeline, lags)
    godfrey = n * fit.score_test(timeline.lagged(errors)[:, None]).explained / fit.rss
    ljung = n * (n + 2) * np.sum(correlations**2 / (n - np.arange(1, lags + 1)))
    ljung_df = max(1, lags - len(fit.spec.autoregression))
    p_first, p_any = special.chdtrc(1, godfrey), special.chdtrc(ljung_df, ljung)
    tests = {
        "durbin_watson": measured(say("test.durbin_watson"), *durbin_watson(fit, timeline)),
        "breusch_godfrey": measured(say("test.breusch_godfrey"), godfrey, p_first),
        "ljung_box": measured(say("test.ljung_box", lags=lags), ljung, p_any),
    }

    beyond = np.abs(correlations - built_in_correlations(fit, lags))

    def sign(p: float, lag: int) -> Sign:
        size, period = correlations[lag - 1], naming.period(fit.sample)
        sentence = say("found.autocorrelation", size=size, lag=lag, period=period)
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
    # Rows filed by their outcome have like errors side by side, whatever order they arose in.
    steps = np.diff(fit.sample.value(fit.spec.outcome))
    if (steps == 0).mean() > 0.75 and ((steps >= 0).all() or (steps <= 0).all()):
        return None
    errors = fit.errors
    correlation = float(errors[1:] @ errors[:-1] / fit.rss)
    if correlation < max(FAIL, 3.3 / np.sqrt(len(errors))):
        return None
    tests = {"file_order": measured(say("test.file_order"), correlation)}
    return Evidence("caution", say("found.file_order", size=correlation), tests, remark="")


def charts(fit: Fit, _: Evidence) -> tuple[Chart, ...]:
    timeline = fit.tested.in_sequence
    if not timeline:
        return ()
    lags = _lags(timeline)
    limit = 1.96 / np.sqrt(fit.n)
    errors = (plotting.ZERO, plotting.over_time(fit.tested, fit.standardised))
    echoes = (
        Layer("columns", np.arange(1.0, lags + 1), autocorrelations(fit.errors, timeline, lags)),
        Layer("hline", y=np.array([-limit, limit]), role="guide"),
    )
    apart = say("axis.apart", period=naming.period(fit.sample))
    return (
        plotting.chart(
            "errors_in_time", plotting.time_label(fit.sample), say("axis.error"), errors
        ),
        plotting.chart("autocorrelation", apart, say("axis.correlation"), echoes),
    )


CHECK = Check(
    "independence",
    run,
    charts,
    allowed_for=lambda spec: (
        bool(spec.cluster or spec.autoregression or spec.differences) or spec.errors == "hac"
    ),
)
