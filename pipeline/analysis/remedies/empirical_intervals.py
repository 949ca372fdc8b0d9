"""Shape prediction intervals by the residuals' own quantiles, not by the bell curve."""

from pipeline.analysis.remedies.base import Conclusion, Move, setting
from pipeline.analysis.remedies.criterion import misshapen
from pipeline.results.messages import say


def allow(outcome: Conclusion) -> Move | None:
    fit, empirical = outcome.chosen, setting(intervals="empirical")
    if not outcome.causes or fit.spec.intervals == "empirical" or not fit.is_linear:
        return None
    if misshapen(fit):
        action = say("action.empirical_intervals")
        return Move("empirical_intervals", "normality", action, empirical, fixes=False)
    reshaped = [move for move in outcome.moves if move.fixes and move.cause != "outliers"]
    if reshaped:
        action = say("action.empirical_intervals")
        why = say("outcome.few_rows")
        cause = reshaped[0].cause
        return Move("empirical_intervals", cause, action, empirical, fixes=False, why=why)
    return None
