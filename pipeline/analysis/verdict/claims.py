"""The conclusions obey the checks: soften or withhold what they undermine."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import ModelSpec, variables_of
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.vif import overlap
from pipeline.analysis.remedies.diagnosis import Checked
from pipeline.config.terms import Term
from pipeline.results import Effect
from pipeline.results.messages import Message, Words, say

SEASONAL = 0.6  # the share of a predictor's variation that the season must explain to stand in
MANY = 10  # predictors; if none matters, one still looks clear 4 times in 10


def fatal_flaw(fit: Fit, checked: Checked) -> tuple[str, Words] | None:
    """The check that rules out any claim, and a sentence that says why."""
    if checked["sample_size"].status == "fail":
        return "sample_size", say("doubt.too_few_rows")
    if checked["outliers"].status == "fail" and checked["outliers"].is_fact:
        return "outliers", checked["outliers"].size
    if checked["stationarity"].status == "fail":
        return (
            "stationarity",
            say("doubt.merely_trend"),
        )
    return None


def qualify(effects: list[Effect], fit: Fit, checked: Checked, declared: Fit) -> tuple[Effect, ...]:
    if flaw := fatal_flaw(fit, checked):
        return tuple(replace(effect, claim="withheld", caveat=flaw[1]) for effect in effects)
    caveats = {
        v.text: say("doubt.stands_in", name=naming.label(v, fit.sample))
        for v in seasonal_stand_ins(fit, declared.spec)
    }
    if twins := lasting_twins(fit, declared):
        caveats |= {
            variables_of(twin)[0].text: say("doubt.twins", names=naming.labels(twins, fit.sample))
            for twin in twins
        }
    caveats = _flukes(effects, fit) | caveats
    return tuple(replace(e, caveat=caveats.get(e.predictor, e.caveat)) for e in effects)


def _flukes(effects: list[Effect], fit: Fit) -> dict[str, Message]:
    """Among many predictors, some pass for clear by luck. Bonferroni's limit marks them."""
    tried = len({effect.label for effect in effects})
    if tried < MANY:
        return {}
    limit = (1 - fit.sample.config.confidence) / tried
    return {
        effect.predictor: say("doubt.one_of_many", count=tried)
        for effect in effects
        if effect.claim != "unclear" and (effect.p or 0) > limit
    }


def lasting_twins(fit: Fit, declared: Fit) -> list[Term]:
    """Series that move in step as levels may still differ in their changes."""
    return overlap(fit if fit.spec.differences else declared).twins


def seasonal_stand_ins(fit: Fit, declared: ModelSpec) -> list[Term]:
    """Predictors that mostly follow the season, in a model that has the season too."""
    sample = fit.sample
    season = next((v for v in fit.spec.variables if v.function == "season"), None)
    if not season:
        return []
    codes, found = sample.values[season].astype(np.intp), []
    for variable in declared.variables:
        values = sample.value(variable)
        if variable not in sample.levels and values.std() > 0:
            means = np.bincount(codes, values) / np.maximum(sample.counts(season), 1)
            found += [variable] if means[codes].var() > SEASONAL * values.var() else []
    return found
