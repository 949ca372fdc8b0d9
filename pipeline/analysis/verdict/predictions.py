"""The verdict on the predictions, which rests on how they fared on unseen rows."""

from collections.abc import Iterator

from scipy import special

from pipeline.analysis.checks import CHECKS
from pipeline.analysis.validation.guesses import GUESSES
from pipeline.analysis.verdict.doubts import Findings, of_the_rows
from pipeline.results import LEVELS, Level, Model, Predictions, Reason, Trial, Validation
from pipeline.results.messages import say

WORTHWHILE = 0.05  # the least gain on the naive guess
FAR_BEHIND = 0.25
SHORTFALLS: dict[Level, float] = {"unsound": 0.25, "caution": 0.04}  # in coverage
SHORT_IN_A_THIRD = 0.12
BEYOND_CHANCE = 0.02


def judge_predictions(
    found: Findings,
    model: Model,
    open_faults: tuple[str, ...],
    validation: Validation,
    made: Predictions | None,
) -> tuple[Reason, ...]:
    config, trial = found.fit.sample.config, validation.main_trial
    reasons = [each.reason for each in of_the_rows(found)]
    if made and made.asked and made.blank:
        level: Level = "unsound" if made.blank == made.count else "caution"
        reasons.append(Reason(level, say("doubt.unpredicted", count=made.blank, of=made.count)))
    if made and made.extrapolated > made.count / 4 and not made.forecast:
        reasons.append(
            Reason("caution", say("doubt.extrapolated", count=made.extrapolated, of=made.count))
        )
    if model.impossible:
        reasons.append(Reason("caution", model.impossible))
    if trial:
        reasons += _on_unseen_rows(trial, validation, config.confidence)
    elif not found.failed("sample_size"):
        reasons.append(Reason("caution", say("doubt.untested"), "sample_size"))
    # Unseen rows show what a fault does, where they were tried and the remedies had their chance.
    for name in open_faults if not (trial and (config.remedies or config.prediction_model)) else ():
        if CHECKS[name].harms_predictions:
            reasons.append(
                Reason("caution", say("doubt.remains", fault=say(f"check.{name}.fault")), name)
            )
    return tuple(sorted(reasons, key=lambda reason: -LEVELS.index(reason.level)))


def _on_unseen_rows(trial: Trial, validation: Validation, aim: float) -> Iterator[Reason]:
    guess, ours = validation.naive_guess, trial.recommended
    if trial.gain <= 0:
        # A guess that follows the series is hard to beat, and is itself the best of a few.
        close = guess != GUESSES[0] and trial.gain > -FAR_BEHIND
        yield Reason(
            "caution" if close else "unsound", say("proof.no_gain", guess=guess, loss=-trial.gain)
        )
    else:
        level: Level = "sound" if trial.gain >= WORTHWHILE else "caution"
        by_deviance = ours.deviance is not None
        yield Reason(
            level,
            say("proof.gain", gain=trial.gain, guess=guess, level=level, deviance=by_deviance),
        )
        latest = [(trial.latest_gain or 0, trial.latest_rows)]
        if validation.holdout and trial.latest_rows:  # in time, that too is of the latest rows
            latest.append((validation.holdout.gain, validation.holdout.rows))
        if min(latest)[0] < -WORTHWHILE:
            yield Reason("caution", say("proof.worse_of_late", rows=min(latest)[1], guess=guess))
    if ours.auc is not None:
        yield Reason("sound", say("proof.auc", auc=ours.auc))
    if trial.miscalibration:
        yield Reason("caution", say("proof.miscalibrated", gap=trial.miscalibration), "calibration")
    if ours.coverage is None:
        return

    def is_short(held: float, rows: int, by: float) -> bool:
        return held < aim - by and special.bdtr(round(held * rows), rows, aim) < BEYOND_CHANCE

    rows = trial.distinct_rows or trial.rows
    level = next(
        (level for level, gap in SHORTFALLS.items() if is_short(ours.coverage, rows, gap)), "sound"
    )
    yield Reason(level, say("proof.coverage", aim=aim, held=ours.coverage, level=level))
    third, held = min(trial.coverage_by_range.items(), key=lambda pair: pair[1])
    if level == "sound" and is_short(held, rows // 3, SHORT_IN_A_THIRD):
        yield Reason("caution", say("proof.short_in_third", third=third, held=held))
