"""Each reason to doubt an effect. A fault that was treated is none."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.checks import CHECKS, overlap, sample_size, separation
from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import CURVES, is_calendar, variables_of
from pipeline.analysis.effects.answer import Answer
from pipeline.analysis.effects.dynamics import chance_of_drifting_apart
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.models.influence import influence
from pipeline.analysis.models.vif import overlap as inflation
from pipeline.analysis.remedies.diagnosis import Diagnosed
from pipeline.analysis.verdict.copies import copied_rows
from pipeline.analysis.verdict.dropped import differ_in_response
from pipeline.config.terms import Term
from pipeline.results import ControlShift, Effect, Level, Reason
from pipeline.results.messages import Message, say

FEW_DF, FEW_EVENTS, FEW_CLUSTERS = 8, 10, 4
BEYOND_DOUBT = 0.005  # the p at which a link counts even if only a chosen model shows it
NOTHING_ALIKE = 0.9  # the share of rows with no match
MAY_BE_TIED, SHORT_SERIES = 0.15, 30
PARALLEL = 0.02  # p
MANY = 10  # predictors; if none matters, one still looks clear 4 times in 10


@dataclass(frozen=True)
class Doubt:
    reason: Reason
    about: tuple[str, ...] = ()  # variables; none for all of them


def doubt(
    text: Message, assumption: str | None = None, *about: Term | str, level: Level = "caution"
) -> Doubt:
    return Doubt(
        Reason(level, text, assumption), tuple(v if isinstance(v, str) else v.text for v in about)
    )


@dataclass(frozen=True)
class Findings:
    diagnosed: Diagnosed
    answer: Answer
    controls: tuple[ControlShift, ...]

    @property
    def fit(self) -> Fit:
        return self.answer.inference.fit

    def failed(self, check: str) -> bool:
        return check in self.diagnosed.before and self.diagnosed.before[check].status == "fail"


def of_the_rows(found: Findings) -> Iterator[Doubt]:
    """These hold for predictions too."""
    declared, before = found.diagnosed.declared, found.diagnosed.before
    if found.failed("sample_size"):
        yield doubt(say("doubt.too_few_rows"), "sample_size", level="unsound")
    elif (
        found.failed("outliers")
        and before["outliers"].is_fact
        and not found.fit.spec.differences
        and (pulling := influence(found.fit)).decisive.any()
    ):
        ids = tuple(found.fit.tested.ids(pulling.positions[:1]))
        yield doubt(say("found.decisive", ids=ids, count=1), "outliers", level="unsound")
    if (
        found.failed("stationarity")
        and found.answer.free.differences
        and not found.fit.spec.differences
    ):
        yield doubt(say("doubt.merely_trend"), "stationarity", level="unsound")
    if copies := copied_rows(declared):
        yield doubt(say("doubt.copies", count=copies), "independence")
    elif (
        "file_order" in before["independence"].tests
        and "file_order" in found.diagnosed.treated["independence"].tests
    ):
        yield doubt(say("doubt.file_order"), "independence")


def _too_little(found: Findings) -> Iterator[Doubt]:
    fit, sample = found.fit, found.fit.tested
    if found.failed("sample_size"):
        return
    if fit.certain:
        yield doubt(say("doubt.exact"))
    elif fit.df < FEW_DF:
        yield doubt(say("doubt.few_rows", count=fit.n), "sample_size")
    elif (events := sample_size.events(fit)) is not None and events < FEW_EVENTS:
        yield doubt(say("doubt.few_events", count=events), "sample_size")
    if separating := separation.separating(fit):
        yield doubt(
            say("doubt.separation", names=naming.labels(separating, sample)),
            "separation",
            *separating,
        )
    if sample.timeline and not sample.in_sequence and not fit.spec.cluster:
        yield doubt(say("doubt.times_repeat"), "independence")
    if not (cluster := fit.spec.cluster):
        return
    groups, group = sample.codes(cluster), naming.label(cluster, sample)
    if groups.max() + 1 < FEW_CLUSTERS:
        yield doubt(say("doubt.few_clusters", count=groups.max() + 1, group=group), "sample_size")
    for variable in (v for v in found.answer.focus if v != cluster and sample.distinct(v) == 2):
        codes = sample.codes(variable)
        if min(np.ptp(groups[codes == side]) for side in (0, 1)) == 0:
            text = say("doubt.one_cluster", name=naming.label(variable, sample), group=group)
            yield doubt(text, "sample_size", variable)


def _unlike_rows(found: Findings) -> Iterator[Doubt]:
    declared = found.diagnosed.declared
    shares = overlap.unmatched(declared) if found.diagnosed.before["overlap"].is_fact else {}
    for variable, share in shares.items():
        if share >= overlap.CAUTION:
            text = say("doubt.unmatched", name=naming.label(variable, declared.sample), share=share)
            yield doubt(
                text, "overlap", variable, level="unsound" if share >= NOTHING_ALIKE else "caution"
            )
    if (dropped := differ_in_response(declared)) and dropped.matters:
        yield doubt(say("doubt.dropped_differ", count=dropped.count, higher=dropped.higher))


def _other_models(found: Findings) -> Iterator[Doubt]:
    """Two defensible models that disagree."""
    ids = tuple(strays.ids(np.arange(len(strays)))) if (strays := found.fit.set_aside) else ()
    for effect in found.answer.effects:
        for other in effect.others:
            lost = other.claim != "unclear" and other.claim != effect.claim
            made = effect.claim not in ("unclear", other.claim) and _p(effect) > BEYOND_DOUBT
            low, high = effect.per_step.low or 0, effect.per_step.high or 0
            # If the figure without a trend or season is ruled out, the data has settled the matter.
            unsettled = lost and (
                effect.claim != "unclear" or low <= other.per_step.estimate <= high
            )
            if other.step in ("without_season", "without_trend") and unsettled:
                text = say(
                    "doubt.stands_in", name=effect.label, season=other.step == "without_season"
                )
                yield doubt(
                    text,
                    "independence" if other.step == "without_season" else "stationarity",
                    effect.variable,
                )
            elif other.differs and other.step == "with_slips":
                yield doubt(
                    say("doubt.slips", count=len(ids), ids=ids), "outliers", effect.variable
                )
            elif other.differs and other.step == "without_strays":
                yield doubt(say("doubt.strays"), "outliers", effect.variable)
            elif other.differs and other.step == "of_the_mean" and lost:
                text = say("doubt.mean_differs", name=effect.label)
                yield doubt(text, "constant_variance", effect.variable)
            elif other.differs and other.step == "declared" and made:
                yield doubt(say("doubt.made_by_remedies", name=effect.label), None, effect.variable)
            elif other.differs and other.step == "with_remedies":
                yield doubt(say("doubt.remedies_off", name=effect.label), None, effect.variable)


def _narrow_ranges(found: Findings) -> Iterator[Doubt]:
    """Faults that the errors could have allowed for, had the config let them."""
    spec, free = found.fit.spec, found.answer.free
    for cause in found.diagnosed.recommendation.causes:
        check = CHECKS[cause]
        could = check.is_allowed_for(free) or (spec.errors == "classical" and check.allowed_for)
        if check.harms_effects and could and not check.is_allowed_for(spec):
            yield doubt(say("doubt.not_allowed_for", fault=say(f"check.{cause}.fault")), cause)


def _unbent(found: Findings) -> Iterator[Doubt]:
    """A line through a plain curve misleads, even where its slope is the curve's mean slope."""
    if "linearity" in found.diagnosed.recommendation.causes:
        for term in found.answer.free.terms:
            variable = variables_of(term)[0]
            if term.function in CURVES and found.fit.spec.terms_with.get(variable) == [variable]:
                fault = say("check.linearity.fault")
                yield doubt(say("doubt.remains", fault=fault), "linearity", variable)


def _in_time(found: Findings) -> Iterator[Doubt]:
    fit, sample = found.fit, found.fit.sample
    for term in fit.spec.terms:
        dates, own = (
            sample.breaks_among(variables_of(term)),
            [v for v in variables_of(term) if not is_calendar(v)],
        )
        if dates and own and not sample.is_step(own[0]):
            text = say("doubt.link_changed", name=naming.label(own[0], sample), date=dates[0].name)
            yield doubt(text, "stability", own[0])
    if fit.spec.differences and not fit.spec.cluster:
        levels = fit_model(
            replace(fit.spec, differences=False, autoregression=(), intercept=True), fit.whole
        )
        if fit.n < SHORT_SERIES or chance_of_drifting_apart(levels) < MAY_BE_TIED:
            yield doubt(say("doubt.only_changes"), "stationarity")
    for study in found.answer.studies:
        name = naming.label(study.variable, sample)
        if study.staggered:
            yield doubt(say("doubt.staggered", name=name), None, study.variable)
        if study.drift and (study.drift.p or 1) < PARALLEL:
            yield doubt(say("doubt.not_parallel", name=name), None, study.variable)


def _other_predictors(found: Findings) -> Iterator[Doubt]:
    declared, effects = found.diagnosed.declared, found.answer.effects
    sample = declared.sample
    if found.failed("collinearity"):
        overlaps = inflation(
            found.fit if found.fit.spec.differences or found.fit.absorber else declared
        )
        unclear = {effect.variable for effect in effects if effect.claim == "unclear"}
        twins = [variables_of(term)[0] for term in overlaps.twins]
        if hidden := [twin for twin in twins if twin.text in unclear and not is_calendar(twin)]:
            yield doubt(
                say("doubt.twins", names=naming.labels(twins, sample)), "collinearity", *hidden
            )
        if lost := [
            t
            for t in inflation(declared).redundant
            if not {e.variable for e in effects} & {v.text for v in variables_of(t)}
        ]:
            yield doubt(say("doubt.redundant", names=naming.labels(lost, sample)), "collinearity")
    held = set(naming.labels(declared.spec.terms, sample))
    for shift in found.controls:
        if shift.control not in held and shift.change in ("shrinks", "vanishes", "reverses"):
            text = say(
                "doubt.hidden_factor",
                control=shift.control,
                name=shift.label,
                partly=shift.change == "shrinks",
            )
            yield doubt(text, None, *{e.variable for e in effects if e.variable in shift.predictor})
    tried = len({effect.variable for effect in effects})
    if tried >= MANY and not sample.config.focus:
        alpha = 1 - sample.config.confidence
        if weak := [e.variable for e in effects if alpha / tried < _p(e) < alpha]:
            yield doubt(say("doubt.one_of_many", count=tried), None, *weak, level="sound")


def _p(effect: Effect) -> float:
    return (effect.p if effect.term_p is None else effect.term_p) or 0


SOURCES: list[Callable[[Findings], Iterator[Doubt]]] = [
    of_the_rows,
    _too_little,
    _unlike_rows,
    _other_models,
    _narrow_ranges,
    _unbent,
    _in_time,
    _other_predictors,
]
