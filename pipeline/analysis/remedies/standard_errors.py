"""Standard errors that stay right when the errors are uneven, or remember the past."""

from pipeline.analysis.remedies.base import Move, Outcome, setting


def allow(outcome: Outcome) -> Move | None:
    spec, allowed = outcome.chosen.spec, outcome.chosen.sample.config.remedies
    if spec.errors != "auto" or spec.cluster:
        return None
    if outcome.is_open("independence") and "hac_errors" in allowed:
        action = "Use standard errors that allow for memory (Newey and West)"
        return Move("hac_errors", "independence", action, setting(errors="hac"), fixes=False)
    if outcome.is_open("constant_variance") or spec.variance:
        action = "Use standard errors that allow for an uneven spread (HC3)"
        robust = setting(errors="robust")
        why = "The model of the spread is itself only an estimate." if spec.variance else ""
        return Move("robust_errors", "constant_variance", action, robust, fixes=False, why=why)
    return None
