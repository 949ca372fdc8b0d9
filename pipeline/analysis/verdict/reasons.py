"""Two verdicts on the recommended model, each with its reasons."""

from collections.abc import Iterator

from scipy import special

from pipeline.analysis.checks import CHECKS
from pipeline.analysis.design import naming
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.vif import overlap
from pipeline.analysis.remedies.diagnosis import Diagnosed
from pipeline.analysis.verdict import claims, doubts
from pipeline.results import LEVELS, ControlShift, Level, Model, Reason, Validation, Verdict
from pipeline.results.messages import Message, Words, say

WORTHWHILE = 0.05  # the least gain on the naive guess
SHORTFALLS: dict[Level, float] = {"unsound": 0.25, "caution": 0.04}  # in coverage
WORSE, MUCH_WORSE = 1.1, 1.3  # the recommended model's error over the declared one's
BEYOND_CHANCE = 0.02


def judge(
    diagnosed: Diagnosed,
    declared: Fit,
    recommended: Inference,
    validation: Validation,
    model: Model,  # the recommended one
    controls: tuple[ControlShift, ...],
) -> Verdict:
    on_both = list(doubts.lookalikes(declared, diagnosed))
    others = [*on_both, *doubts.breaks(recommended), *doubts.hidden_factors(declared, controls)]
    on_effects = _worst_first(list(_on_effects(diagnosed, declared, model, others)))
    on_predictions = _worst_first(
        [*on_both, *_on_predictions(diagnosed, validation, model.impossible)]
    )
    return Verdict(on_effects[0].level, on_predictions[0].level, on_effects, on_predictions)


def _worst_first(reasons: list[Reason]) -> tuple[Reason, ...]:
    return tuple(sorted(reasons, key=lambda reason: -LEVELS.index(reason.level)))


def _remaining(diagnosed: Diagnosed, subject: str) -> Iterator[Reason]:
    summary, fit = diagnosed.summary, diagnosed.recommendation.fit
    for name, found in diagnosed.after.items():
        level = getattr(CHECKS[name], subject)
        if found.status != "fail" or name in summary.consequences or level == "sound":
            continue
        # Robust standard errors mend an effect's range, but not a prediction's.
        mends = subject == "effects" or CHECKS[name].effects == "sound" or fit.spec.variance
        if not (mends and CHECKS[name].allowed_for(fit.spec)):
            fault, tried = say(f"check.{name}.fault"), bool(fit.sample.config.remedies)
            yield Reason(level, say("doubt.remains", fault=fault, tried=tried), name)


def _on_effects(
    diagnosed: Diagnosed, declared: Fit, model: Model, others: list[Reason]
) -> Iterator[Reason]:
    fit, after, summary = diagnosed.recommendation.fit, diagnosed.after, diagnosed.summary
    sample, reasons = fit.sample, []
    if flaw := claims.fatal_flaw(fit, after):
        yield Reason("unsound", flaw[1], flaw[0])
        return
    if fit.exact:
        reasons.append(Reason("caution", say("doubt.exact")))
    if "stationarity" in summary.causes or fit.spec.differences:
        reasons.append(Reason("caution", say("doubt.drift"), "stationarity"))
    reasons += others
    if strays := fit.set_aside:
        text = say("doubt.strays", count=len(strays))
        reasons.append(Reason("caution", text, "outliers"))
    reasons += [
        Reason(
            "caution", say("doubt.stands_in", name=naming.label(variable, sample)), "independence"
        )
        for variable in claims.seasonal_stand_ins(fit, declared.spec)
    ]
    if "collinearity" in summary.causes:
        found = overlap(declared)
        text = say("doubt.twins", names=naming.labels(found.twins, sample))
        if found.redundant:
            text = say("doubt.redundant", names=naming.labels(found.redundant, sample))
        reasons.append(Reason("caution", text, "collinearity"))
    reasons += _remaining(diagnosed, "effects")
    reasons += doubts.standing_cautions(diagnosed)
    clear = any(effect.claim in ("higher", "lower") for effect in model.effects)
    if clear and len(model.effects) > 1 and (model.fit.f_p or 0) > 1 - sample.config.confidence:
        text = say("doubt.fluke")
        reasons.append(Reason("caution", text))
    if sample.distinct(fit.spec.outcome) == 2:
        reasons.append(Reason("caution", say("doubt.two_values")))
    yield from reasons or [Reason("sound", _all_clear(diagnosed, model))]


def _all_clear(diagnosed: Diagnosed, model: Model) -> Message:
    causes = diagnosed.summary.causes
    if not causes:
        return say("clear.no_fault")
    if diagnosed.summary.untreated or not diagnosed.summary.applied:
        return say("clear.harmless")
    return say("clear.treated", faults=[model.assumptions[cause].fault for cause in causes])


def _on_predictions(
    diagnosed: Diagnosed, validation: Validation, impossible: Words | None
) -> Iterator[Reason]:
    fit = diagnosed.recommendation.fit
    if flaw := claims.fatal_flaw(fit, diagnosed.after):
        yield Reason("unsound", flaw[1], flaw[0])
    else:
        yield from _remaining(diagnosed, "predictions")
    if impossible:
        yield Reason("caution", impossible)
    trial = validation.main_trial
    if not trial:
        if not flaw:
            yield Reason(
                "caution",
                say("doubt.untested"),
                "sample_size",
            )
        return
    guess = validation.naive_guess
    if trial.gain <= 0:
        yield Reason("unsound", say("proof.no_gain", guess=guess))
    else:
        level: Level = "sound" if trial.gain >= WORTHWHILE else "caution"
        yield Reason(level, say("proof.gain", gain=trial.gain, guess=guess, level=level))
    coverage, aim = trial.recommended.coverage or 0, fit.sample.config.confidence
    real = special.bdtr(round(coverage * trial.rows), trial.rows, aim) < BEYOND_CHANCE
    short = (level for level, gap in SHORTFALLS.items() if real and coverage < aim - gap)
    level = next(short, "sound")
    yield Reason(level, say("proof.coverage", aim=aim, held=coverage, level=level))
    ours, plain = trial.recommended, trial.declared
    scores = ((ours.mae, plain.mae), (ours.interval_score or 0, plain.interval_score or 0))
    worse = all(after > WORSE * before for after, before in scores)
    if diagnosed.summary.applied and (worse or ours.rmse > MUCH_WORSE * plain.rmse):
        yield Reason("caution", say("doubt.remedies_lose"))
