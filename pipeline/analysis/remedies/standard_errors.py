"""Standard errors that stay right when the errors are uneven, or remember the past."""

from pipeline.analysis.remedies.base import Conclusion, Move, setting
from pipeline.results.messages import say


def allow(outcome: Conclusion) -> Move | None:
    spec, allowed = outcome.chosen.spec, outcome.chosen.sample.config.remedies
    if spec.errors != "auto" or spec.cluster:
        return None
    if outcome.is_open("independence") and "hac_errors" in allowed:
        action = say("action.hac_errors")
        return Move("hac_errors", "independence", action, setting(errors="hac"), fixes=False)
    if outcome.is_open("constant_variance") or outcome.is_open("dispersion") or spec.variance:
        action = say("action.robust_errors")
        robust = setting(errors="robust")
        why = say("outcome.estimated_spread") if spec.variance else None
        cause = "constant_variance" if outcome.chosen.is_linear else "dispersion"
        return Move("robust_errors", cause, action, robust, fixes=False, why=why)
    return None
