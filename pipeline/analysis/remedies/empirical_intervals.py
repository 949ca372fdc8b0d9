"""Shape prediction intervals by the residuals' own quantiles, not by the bell curve."""

from pipeline.analysis.remedies.base import Move, Outcome, setting
from pipeline.analysis.scoring import misshapen

FEW_ROWS = 200


def allow(outcome: Outcome) -> Move | None:
    fit, empirical = outcome.chosen, setting(intervals="empirical")
    if not outcome.causes or fit.spec.intervals == "empirical":
        return None
    if misshapen(fit):
        action = "Shape the prediction intervals like the real errors"
        return Move("empirical_intervals", "normality", action, empirical, fixes=False)
    reshaped = [move for move in outcome.moves if move.fixes and move.cause != "outliers"]
    if reshaped and fit.solution.n < FEW_ROWS:
        action = "Widen the prediction intervals a little"
        why = "A remedy that is chosen on few rows suits them better than it will suit new ones."
        cause = reshaped[0].cause
        return Move("empirical_intervals", cause, action, empirical, fixes=False, why=why)
    return None
