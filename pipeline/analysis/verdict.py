"""Two verdicts on the recommended model, each with its reasons."""

from collections.abc import Iterator

from scipy import special

from pipeline.analysis import claims, doubts, naming
from pipeline.analysis.diagnosis import Diagnosed
from pipeline.analysis.inference import Inference
from pipeline.analysis.model import Fit
from pipeline.analysis.overlap import overlap
from pipeline.analysis.unit_root import drifting_predictors
from pipeline.formatting import counted, listed, percent
from pipeline.results import LEVELS, ControlShift, Level, Model, Reason, Validation, Verdict

WORTHWHILE = 0.05  # the least gain on the naive guess
SHORTFALLS: dict[Level, float] = {"unsound": 0.25, "caution": 0.04}  # in coverage
WORSE, MUCH_WORSE = 1.1, 1.3  # the recommended model's error over the declared one's
BEYOND_CHANCE = 0.02
OVERLAPS = (
    "largely repeats the other predictors, so its own effect is unsure",
    "are largely redundant, so their separate effects cannot be told apart",
)
# What a fault that is still there does to effects and to predictions, and how to say it.
REMAINING: dict[str, tuple[Level, Level, str]] = {
    "linearity": ("caution", "caution", "The model's line does not follow the data everywhere"),
    "constant_variance": ("caution", "caution", "The size of the errors is uneven"),
    "independence": ("caution", "caution", "The errors come in runs"),
    "normality": ("sound", "caution", "The errors are not bell-shaped"),
    "outliers": ("caution", "caution", "A few stray rows pull on the result"),
    "stability": ("caution", "caution", "The link has changed over time"),
}


def judge(
    diagnosed: Diagnosed,
    declared: Fit,
    recommended: Inference,
    validation: Validation,
    models: tuple[Model, Model],  # declared and recommended
    controls: tuple[ControlShift, ...],
) -> Verdict:
    model, on_both = models[1], list(doubts.lookalikes(declared, diagnosed))
    others = [
        *on_both,
        *doubts.breaks(recommended),
        *doubts.hidden_factors(declared, controls),
        *doubts.unproven_moves(*models, validation),
    ]
    on_effects = _worst_first(list(_on_effects(diagnosed, declared, model, others)))
    on_predictions = _worst_first(
        [*on_both, *_on_predictions(diagnosed, validation, model.impossible)]
    )
    return Verdict(on_effects[0].level, on_predictions[0].level, on_effects, on_predictions)


def _worst_first(reasons: list[Reason]) -> tuple[Reason, ...]:
    return tuple(sorted(reasons, key=lambda reason: -LEVELS.index(reason.level)))


def _remaining(diagnosed: Diagnosed, which: int) -> Iterator[Reason]:
    summary, spec = diagnosed.summary, diagnosed.recommendation.fit.spec
    allowed_for = set(summary.causes) - set(summary.untreated)
    tried = bool(diagnosed.recommendation.fit.sample.config.remedies)
    for name, (*levels, fault) in REMAINING.items():
        if diagnosed.after[name].status != "fail" or name in summary.consequences:
            continue
        # Robust standard errors mend an effect's range, but not a prediction's.
        mended = name in allowed_for and (which == 0 or name == "normality" or spec.variance)
        if (
            not mended
            and levels[which] != "sound"
            and (name != "normality" or spec.intervals == "normal")
        ):
            ending = "and no remedy fully treats that" if tried else "and remedies are turned off"
            yield Reason(levels[which], f"{fault}, {ending}.", name)


def _on_effects(
    diagnosed: Diagnosed, declared: Fit, model: Model, others: list[Reason]
) -> Iterator[Reason]:
    fit, after, summary = diagnosed.recommendation.fit, diagnosed.after, diagnosed.summary
    sample, reasons = fit.sample, []
    if flaw := claims.fatal_flaw(fit, after):
        yield Reason("unsound", flaw[1], flaw[0])
        return
    if fit.solution.exact:
        text = (
            "The fit is exact, which usually means that the response is computed from "
            "the predictors."
        )
        reasons.append(Reason("caution", text))
    if "stationarity" in summary.causes:
        drifting = [declared.spec.outcome, *drifting_predictors(declared)]
        text = f"{naming.label(drifting[0], sample)} drifts over time"
        if len(drifting) > 1:
            text = f"The levels of {naming.labels(drifting, sample)} merely trend"
        instead = "changes" if fit.spec.differences else "departures from the trend"
        text = f"{text}, so only {instead} are compared."
        reasons.append(Reason("caution", text, "stationarity"))
    elif fit.spec.differences:
        text = "Only changes are compared, and the lasting effect may differ."
        reasons.append(Reason("caution", text, "stationarity"))
    reasons += others
    if strays := fit.set_aside:
        text = (
            f"The result leaves out {counted(len(strays), 'stray row')}, which should be checked."
        )
        reasons.append(Reason("caution", text, "outliers"))
    reasons += [
        Reason("caution", claims.stand_in_sentence(variable, fit), "independence")
        for variable in claims.seasonal_stand_ins(fit, declared.spec)
    ]
    if "collinearity" in summary.causes:
        found = overlap(declared)
        twins = naming.labels(found.twins, sample)
        text = f"{twins} {OVERLAPS[len(found.twins) > 1]}."
        if not claims.lasting_twins(fit, declared):
            text = f"The levels of {twins} are largely redundant, though their changes are not."
        if found.redundant:
            text = f"Left out as redundant: {naming.labels(found.redundant, sample)}."
        reasons.append(Reason("caution", text, "collinearity"))
    reasons += _remaining(diagnosed, 0)
    reasons += doubts.standing_cautions(diagnosed)
    clear = any(effect.claim in ("higher", "lower") for effect in model.effects)
    if clear and len(model.effects) > 1 and (model.fit.f_p or 0) > 1 - sample.config.confidence:
        text = (
            "Together the predictors explain no more than chance would, so one that stands out "
            "may be a fluke."
        )
        reasons.append(Reason("caution", text))
    if sample.distinct(fit.spec.outcome) == 2:
        reasons.append(
            Reason("caution", "The response takes only two values, which a line describes roughly.")
        )
    yield from reasons or [Reason("sound", _all_clear(diagnosed, model))]


def _all_clear(diagnosed: Diagnosed, model: Model) -> str:
    causes = diagnosed.summary.causes
    if not causes:
        return "No check found a fault large enough to matter."
    if diagnosed.summary.untreated or not diagnosed.summary.applied:
        return "What the checks found does not harm the effects."
    faults = listed(model.assumptions[cause].fault for cause in causes)
    return f"The checks found {faults}, which the recommended model treats."


def _on_predictions(
    diagnosed: Diagnosed, validation: Validation, impossible: str | None
) -> Iterator[Reason]:
    fit = diagnosed.recommendation.fit
    if flaw := claims.fatal_flaw(fit, diagnosed.after):
        yield Reason("unsound", flaw[1], flaw[0])
    else:
        yield from _remaining(diagnosed, 1)
    if impossible:
        yield Reason("caution", impossible)
    trial = validation.main_trial
    if not trial:
        if not flaw:
            yield Reason(
                "caution",
                "There are too few rows to test the predictions on unseen ones.",
                "sample_size",
            )
        return
    guess = f"guessing {validation.naive_guess}"
    if trial.gain <= 0:
        yield Reason("unsound", f"On unseen rows it does no better than {guess}.")
    else:
        level: Level = "sound" if trial.gain >= WORTHWHILE else "caution"
        size = f"{'only ' * (level != 'sound')}{percent(min(trial.gain, 0.99))}"
        yield Reason(
            level, f"On unseen rows its average miss is {size} smaller than that of {guess}."
        )
    coverage, aim = trial.recommended.coverage or 0, fit.sample.config.confidence
    real = special.bdtr(round(coverage * trial.rows), trial.rows, aim) < BEYOND_CHANCE
    short = (level for level, gap in SHORTFALLS.items() if real and coverage < aim - gap)
    level = next(short, "sound")
    held = f"{'only ' * (level != 'sound')}{percent(coverage, 3 if 0.99 < coverage < 1 else 2)}"
    yield Reason(level, f"Its {percent(aim, 3)} ranges held {held} of unseen rows.")
    ours, plain = trial.recommended, trial.declared
    scores = ((ours.mae, plain.mae), (ours.interval_score or 0, plain.interval_score or 0))
    if diagnosed.summary.applied and all(after > WORSE * before for after, before in scores):
        yield Reason("caution", "On unseen rows, the remedies made the errors larger, not smaller.")
    elif diagnosed.summary.applied and ours.rmse > MUCH_WORSE * plain.rmse:
        yield Reason("caution", "Its worst misses are far larger than the declared model's.")
