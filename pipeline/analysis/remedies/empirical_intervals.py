"""Shape prediction intervals by the residuals' own quantiles, not by the bell curve."""

from pipeline.analysis.remedies.base import Move, Outcome, setting
from pipeline.analysis.scoring import misshapen


def allow(outcome: Outcome) -> Move | None:
    fit = outcome.chosen
    if not outcome.causes or fit.spec.intervals == "empirical" or not misshapen(fit):
        return None
    action = "Shape the prediction intervals like the real errors"
    empirical = setting(intervals="empirical")
    return Move("empirical_intervals", "normality", action, empirical, fixes=False)
