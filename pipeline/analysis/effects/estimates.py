"""Each predictor's effect in the response's own units, whatever the model's form."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import variables_of
from pipeline.analysis.effects.margins import Change, Contrast
from pipeline.analysis.models.covariance import Inference
from pipeline.config.terms import Term
from pipeline.results import Effect, Interval, finite
from pipeline.results.messages import Words, say

MOST_PARTS = 6
MOST_LEVELS_WITH_PARTS = 6
SPREAD_MATTERS = 0.25
KINDS: dict[str, Literal["trend", "step"]] = {"trend": "trend", "after": "step"}
ROUNDING = 1e-10  # of the response's spread
Settings = dict[Words, dict[Term, float]]  # by their description


def effects(
    inference: Inference, variables: tuple[Term, ...], detailed: bool = True
) -> list[Effect]:
    fit = inference.fit
    found: list[Effect] = []
    for variable in variables:
        terms = [term for term in fit.spec.terms if variable in variables_of(term)]
        if any(fit.kept[fit.design.slices[term]].any() for term in terms):
            found += _Variable(inference, variable, terms, detailed).effects()
    return found


class _Variable:
    def __init__(
        self, inference: Inference, variable: Term, terms: list[Term], detailed: bool
    ) -> None:
        self.inference, self.variable, self.terms = inference, variable, terms
        self.fit, self.sample = inference.fit, inference.fit.sample
        others = dict.fromkeys(v for term in terms for v in variables_of(term) if v != variable)
        dates = self.sample.breaks_among(others)
        # After a break, what readers need is the effect as it is now.
        self.now = dict.fromkeys(dates, 1.0)
        self.contrast = Contrast(inference, variable, self.now)
        self.settings: Settings = {}
        if detailed:
            moderators = [v for v in others if v not in dates and variable.function != "after"]
            self.settings = _eras(dates) or self._moderated(moderators)

    def effects(self) -> Iterator[Effect]:
        if self.variable in self.sample.levels:
            return self._of_levels()
        low, high = self.sample.typical(self.variable)
        return iter([self._of_number(low, high)] if low < high else [])

    def _of_levels(self) -> Iterator[Effect]:
        names = self.sample.levels[self.variable]
        reference, *others = self.sample.present(self.variable).tolist()
        for level in others:
            change = self.contrast.between(reference, level)
            if change.se_on_scale == 0 and change.on_scale == 0:
                continue  # this level exactly repeats another predictor
            parts = self._parts(reference, level, 1) if len(others) < MOST_LEVELS_WITH_PARTS else {}
            yield replace(
                self._effect(change, change, 1, change),
                predictor=f"{self.variable.text}[{names[level]}]",
                kind="level",
                level=names[level],
                reference=names[reference],
                parts=parts,
            )

    def _of_number(self, low: float, high: float) -> Effect:
        step, span = self._step(high - low), high - low
        own = (part for term in self.terms for part in term.walk() if self.variable in part.parts)
        curved = any(part.function not in ("product", "center") for part in own)
        across = self.contrast.between(low, high)
        if not self.sample.is_continuous(self.variable) or (self.fit.scale.is_plain and not curved):
            per_unit = _times(across, 1 / span)
        else:
            per_unit = self.contrast.slope(self.sample.value(self.variable))
        # A curve's mean slope can be ruled by its steep end, so its step is taken over the middle.
        typical = _times(across, 1 / span) if curved else per_unit
        effect = replace(
            self._effect(per_unit, typical, step, across),
            typical=(low, high),
            parts=self._parts(low, high, step / span),
        )
        logged = self.fit.scale.is_log and self.terms == [self.variable.within("log")]
        if logged and not _mean_parts_from_median(typical):
            logs = _times(across, 1 / np.log(high / low))
            effect = replace(
                effect, elasticity=self.inference.interval(logs.on_scale, logs.se_on_scale)
            )
        return self._with_curve(effect, low, high) if curved else effect

    def _effect(self, per_unit: Change, typical: Change, step: float, across: Change) -> Effect:
        interval = self.inference.interval
        if self.fit.exact and abs(across.on_scale) < ROUNDING * self.fit.y.std():
            per_unit = typical = across = Change(0, 0, 0, 0)
        main, stepped = interval(per_unit.estimate, per_unit.se), _times(typical, step)
        per_step = interval(stepped.estimate, stepped.se)
        on_scale = interval(stepped.on_scale, stepped.se_on_scale)
        claim = _direction(per_step)
        effect = Effect(
            predictor=self.variable.text,
            variable=self.variable.text,
            kind=KINDS.get(self.variable.function, "number"),
            since=next(
                (
                    date.name
                    for date in [self.variable, *self.now][::-1]
                    if date.function == "after"
                ),
                None,
            ),
            label=naming.label(self.variable, self.sample),
            unit=naming.unit(self.variable, self.sample),
            estimate=main.estimate,
            se=finite(per_unit.se),
            low=main.low,
            high=main.high,
            p=self.inference.p(typical.on_scale, typical.se_on_scale),
            claim=claim if claim == _direction(on_scale) else "unclear",
            per_step=per_step,
            over_range=interval(across.estimate, across.se),
            step=step,
            percent=_in_percent(on_scale) if self.fit.spec.response.function == "log" else None,
        )
        if not _mean_parts_from_median(typical):
            return effect
        response = naming.label(self.fit.spec.outcome, self.sample)
        caveat = say(
            "caveat.mean", response=response, name=effect.label, median=_direction(on_scale)
        )
        p = self.inference.p(typical.estimate, typical.se)
        return replace(effect, p=p, claim=claim, percent=None, caveat=caveat)

    def _with_curve(self, effect: Effect, low: float, high: float) -> Effect:
        """Give the slope over each half of the typical range: at one point it is too noisy."""
        middle = float(self.sample.percentiles(self.variable)[50])
        middle = middle if low < middle < high else (low + high) / 2
        ends, name = dict[Words, Interval](), naming.label(self.variable, self.sample)
        for start, stop in ((low, middle), (middle, high)):
            slope = _times(self.contrast.between(start, stop), effect.step / (stop - start))
            first, last = (naming.value(self.variable, at, self.sample) for at in (start, stop))
            ends[say("part.between", name=name, low=first, high=last)] = self.inference.interval(
                slope.estimate, slope.se
            )
        turns = {_direction(end) for end in ends.values()} == {"higher", "lower"}
        parts = ends if turns or not effect.parts else effect.parts
        return replace(effect, shape="turns" if turns else "curved", parts=parts)

    def _step(self, span: float) -> float:
        """A round amount, of which the typical range holds a few."""
        if not self.sample.is_continuous(self.variable):
            return span
        step = 10.0 ** np.floor(np.log10(span / 2) + 1e-9)
        whole = step < 1 and not (self.sample.value(self.variable) % 1).any()
        return 1.0 if whole else float(step)

    def _parts(self, low: float, high: float, factor: float) -> dict[Words, Interval]:
        parts = {}
        for name, fixed in self.settings.items():
            change = _times(
                Contrast(self.inference, self.variable, fixed).between(low, high), factor
            )
            parts[name] = self.inference.interval(change.estimate, change.se)
        return parts

    def _moderated(self, moderators: list[Term]) -> Settings:
        for moderator in moderators[:1]:
            categorical = moderator in self.sample.levels
            values = (
                self.sample.present(moderator) if categorical else self.sample.typical(moderator)
            )
            name = naming.label(moderator, self.sample)
            if len(values) <= MOST_PARTS:
                return {
                    say("part.where", name=name, value=naming.value(moderator, at, self.sample)): {
                        moderator: float(at)
                    }
                    for at in values
                }
        return {}


def _eras(dates: list[Term]) -> Settings:
    names = [say("part.before", date=date.name) for date in dates[:1]]
    names += [say("part.from", date=date.name) for date in dates]
    return {
        name: {date: float(index < era) for index, date in enumerate(dates)}
        for era, name in enumerate(names)
    }


def _mean_parts_from_median(change: Change) -> bool:
    """The model's own scale tells of the median, and would then mislead about the mean."""
    of_median = change.estimate - change.from_spread
    return abs(change.from_spread) > max(2 * change.se, SPREAD_MATTERS * abs(of_median))


def _times(change: Change, factor: float) -> Change:
    return Change(*(value * factor for value in vars(change).values()))


def _direction(interval: Interval) -> Literal["higher", "lower", "unclear"]:
    if interval.low is None or interval.high is None or interval.low <= 0 <= interval.high:
        return "unclear"
    return "higher" if interval.low > 0 else "lower"


def _in_percent(logs: Interval) -> Interval:
    def convert(value: float) -> float:
        return float(100 * np.expm1(min(value, 300)))

    low, high = (None if end is None else convert(end) for end in (logs.low, logs.high))
    return Interval(convert(logs.estimate), low, high)
