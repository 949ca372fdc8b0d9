"""Each predictor's mean effect in the response's own units, whatever the model's form."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.spec import variables_of
from pipeline.analysis.effects.margins import (
    NUDGE,
    Contrast,
    Figure,
    Margins,
    Setting,
    Value,
    held,
    nudged,
    pasts_of,
)
from pipeline.analysis.models.covariance import Estimate, Inference
from pipeline.config.terms import Term
from pipeline.results import Claim, Effect, EffectKind, Interval, finite
from pipeline.results.messages import Words, say

MOST_PARTS, MOST_MODERATORS = 6, 3
VARIES_P, VARIES_BY = 0.01, 0.25  # parts differ if beyond chance, and by this share of the larger
ROUNDING = 1e-9  # of the response's spread
CLAIMS: dict[int, Claim] = {1: "higher", -1: "lower", 0: "unclear"}
# Each with the factor that brings it to one step, and whether it is a slope.
Parts = dict[Words, tuple[Contrast, float, bool]]


def effects(
    inference: Inference,
    variables: tuple[Term, ...],
    detailed: bool = True,
    relative: bool | None = None,
) -> list[Effect]:
    """Per cent is given where the model multiplies, unless `relative` says otherwise."""
    fit, margins = inference.fit, Margins(inference)
    within_others = {past for variable in variables for past in pasts_of(variable, fit)}
    return [
        effect
        for variable in variables
        if variable not in within_others and is_estimable(variable, inference)
        for effect in _Predictor(margins, variable, detailed, relative).effects()
    ]


def is_estimable(variable: Term, inference: Inference) -> bool:
    fit = inference.fit
    terms = fit.spec.terms_with.get(variable, [])
    own = [term for term in terms if len(variables_of(term)) == 1] or terms
    return any(fit.kept[fit.design.slices[term]].any() for term in own)


class _Predictor:
    def __init__(
        self, margins: Margins, variable: Term, detailed: bool, relative: bool | None
    ) -> None:
        self.margins, self.variable, self.detailed = margins, variable, detailed
        self.fit, self.sample = margins.fit, margins.fit.sample
        self.terms = self.fit.spec.terms_with[variable]
        self.pasts = pasts_of(variable, self.fit)
        self.is_step = self.sample.is_step(variable)
        multiplies = self.fit.scale.function == "log"
        positive = self.is_step and self.fit.spec.family != "binomial" and self.fit.actual.min() > 0
        self.relative = multiplies or positive if relative is None else relative

    def effects(self) -> Iterator[Effect]:
        if self.variable in self.sample.levels:
            yield from self._of_levels()
        elif ends := self.sample.two_values(self.variable):
            yield self._of_two(*ends)
        elif (typical := self.sample.typical(self.variable))[0] < typical[1]:
            yield self._of_number(*typical)

    def _between(
        self, low: Value, high: Value, fixed: Setting | None = None, per: Value = 1.0
    ) -> Contrast:
        rows, fixed = self.margins.rows, fixed or {}
        below, above = (held(self.variable, at, rows, self.fit) | fixed for at in (low, high))
        return self.margins.compare(below, above, per)

    def _of_levels(self) -> Iterator[Effect]:
        names = self.sample.levels[self.variable]
        reference, *others = self.sample.present(self.variable).tolist()
        found = {at: self._between(reference, at) for at in others}
        # A level that exactly repeats another predictor has no effect of its own.
        found = {
            at: each
            for at, each in found.items()
            if self.margins.inference.variance(each.change.gradient) != 0 or self.fit.certain
        }
        made = [
            self._of_two(reference, at, each, len(others) < MOST_PARTS)
            for at, each in found.items()
        ]
        term_p = made[0].p if made else None
        if len(made) > 1:
            changes = [each.change for each in found.values()]
            dfs = [self.margins.estimate(change).df for change in changes[:MOST_PARTS]]
            values, gradients = (
                np.array([getattr(c, name) for c in changes]) for name in ("value", "gradient")
            )
            term_p = self.margins.inference.joint_test(values, gradients, float(np.mean(dfs)))[1]
        if term_p is None and (known := [each.p for each in made if each.p is not None]):
            term_p = min(1.0, min(known) * len(known))
        for at, effect in zip(found, made, strict=True):
            predictor = f"{self.variable.text}[{names[at]}]"
            kind: EffectKind = "step" if self.is_step else "level"
            yield replace(
                effect, predictor=predictor, kind=kind, level=names[at], reference=names[reference],
                term_p=term_p, step=1,
            )  # fmt: skip

    def _of_two(
        self, low: float, high: float, contrast: Contrast | None = None, parts: bool = True
    ) -> Effect:
        span = 1 if self.variable in self.sample.levels else high - low
        if self.is_step:
            return self._of_step(low, high, span)
        contrast = contrast or self._between(low, high)
        effect = self._effect(contrast, 1, contrast.change.times(1 / span), span, contrast.change)
        effect = replace(effect, kind="switch", typical=(low, high), **self._means(contrast))
        effect = self._with_immediate(effect, low, high, span)
        return self._with_parts(effect, self._moderated(low, high, 1) if parts else [])

    def _of_step(self, low: float, high: float, span: float) -> Effect:
        """The rows since it began, against what they would have been without it."""
        on, timeline = self.sample.value(self.variable) == high, self.sample.timeline
        assert timeline
        self.margins = Margins(self.margins.inference, on)
        contrast = self.margins.compare(held(self.variable, low, self.margins.rows, self.fit), {})
        change = contrast.change
        return replace(
            self._effect(contrast, 1, change.times(1 / span), span, change),
            kind="step",
            since=timeline.label(int(on.argmax())),
            total=self.margins.estimate(change.times(float(self.fit.trials[on].sum()))).interval,
            **self._means(contrast),
        )

    def _of_number(self, low: float, high: float) -> Effect:
        margins, variable, fit = self.margins, self.variable, self.fit
        step, span, across = self._step(high - low), high - low, self._between(low, high)
        own = [part for term in self.terms for part in term.walk() if variable in part.parts]
        curved = any(part.function not in ("product", "center") for part in own)
        if (
            fit.scale.is_plain
            and not curved
            and not self.relative
            and all(p.parts == (variable,) for p in self.pasts)
        ):
            slope = replace(across, change=across.change.times(1 / span))
            options = self._moderated(low, high, step / span)
        else:
            less, more = nudged(variable, margins.rows, fit)
            slope = self._between(less, more, per=more - less)
            options = self._moderated(less, more, step, more - less)
        effect = self._effect(slope, step, slope.change, step, across.change, is_slope=True)
        kind: EffectKind = "trend" if variable.function == "trend" else "number"
        effect = self._with_immediate(
            replace(effect, kind=kind, typical=(low, high)), low, high, span
        )
        if (
            effect.percent
            and all(part.function == "log" for part in own)
            and variable not in self.terms
        ):
            less, more = margins.rows.value(variable) * np.exp([[-NUDGE], [NUDGE]])
            logs = self._between(less, more, per=2 * NUDGE).log_ratio(is_slope=True)
            effect = replace(effect, elasticity=_agreeing(margins.estimate(logs), effect).interval)
            curved = len(self.terms) > 1 or self.terms[0].function != "log"
        if curved and self.detailed:
            return self._with_parts(
                replace(effect, shape="curved"), [self._halves(low, high, step), *options]
            )
        return self._with_parts(effect, options)

    def _effect(
        self,
        contrast: Contrast,
        factor: float,
        per_unit: Figure,
        step: float,
        across: Figure,
        is_slope: bool = False,
    ) -> Effect:
        fit, estimate = self.fit, self.margins.estimate
        main, across_it = estimate(per_unit), estimate(across)
        if fit.certain:
            idle = abs(across.value) < max(ROUNDING * fit.actual.std(), 4 * across_it.se)
            main, across_it = (
                replace(each, value=0.0 if idle else each.value, se=0.0)
                for each in (main, across_it)
            )
        logs, ratio = None, None
        if (self.relative or not fit.is_linear) and min(
            contrast.low.value, contrast.high.value
        ) > 0:
            logs = estimate(contrast.log_ratio(is_slope).times(factor))
        # Under a transform or a log link the page speaks in per cent, so that scale's test leads.
        multiplies = fit.scale.is_log or (fit.is_linear and not fit.scale.is_plain)
        leads = logs if logs and multiplies and not (fit.exact or fit.separated) else main
        if fit.foregone:  # it jumps at a threshold, where the slope rests on a handful of rows
            leads = across_it
        main = main if leads.sign == main.sign else _as_sure_as(main, leads)
        if logs:
            logs = logs if leads.sign == logs.sign else _as_sure_as(logs, leads)
            ratio = _mapped(logs.interval, 0, 1)
        # No chance can change by more than all of it. A slope can, being per unit.
        most = 1 if fit.spec.family == "binomial" else np.inf
        of_step = np.inf if is_slope else most
        ends = _within(main.interval, of_step / step)
        return Effect(
            predictor=self.variable.text,
            variable=self.variable.text,
            label=naming.label(self.variable, self.sample),
            unit=naming.unit(self.variable, self.sample),
            estimate=main.value,
            se=finite(main.se),
            low=ends.low,
            high=ends.high,
            p=leads.p,
            claim=CLAIMS[main.sign],
            per_step=_within(main.times(step).interval, of_step),
            over_range=_within(across_it.interval, most),
            step=step,
            percent=_mapped(logs.interval, -100, 100) if logs and self.relative else None,
            ratio=None if fit.is_linear else ratio,
        )

    def _means(self, contrast: Contrast) -> dict:
        """The adjusted mean on each side."""
        if not self.detailed or self.fit.spec.differences:
            return {
                "baseline": Interval(contrast.low.value, None, None),
                "mean": Interval(contrast.high.value, None, None),
            }
        ends = (self.margins.level(each) for each in (contrast.low, contrast.high))
        return dict(zip(("baseline", "mean"), ends, strict=True))

    def _with_immediate(self, effect: Effect, low: float, high: float, span: float) -> Effect:
        if not self.pasts and (self.margins.multiplier == 1 or self.variable.function != "column"):
            return effect
        now = self.margins.compare({self.variable: low}, {self.variable: high}, in_all=False)
        return replace(effect, immediate=self.margins.estimate(now.change.times(1 / span)).interval)

    def _step(self, span: float) -> float:
        """A round amount, of which the typical range holds a few."""
        cycle = self.sample.timeline.calendar.season_length if self.sample.timeline else 1
        if self.variable.function == "trend" and 1 < cycle < span / 2 < 30 * cycle:
            return float(cycle)
        step = 10.0 ** np.floor(np.log10(span / 2) + 1e-9)
        return (
            1.0
            if step < 1 and not (self.margins.rows.value(self.variable) % 1).any()
            else float(step)
        )

    def _halves(self, low: float, high: float, step: float) -> Parts:
        """The slope over each half of the typical range: at one point it is too noisy."""
        middle = float(self.sample.percentiles(self.variable)[50])
        middle = middle if low < middle < high else (low + high) / 2
        parts: Parts = {}
        for start, stop in ((low, middle), (middle, high)):
            first, last = (naming.value(self.variable, at, self.sample) for at in (start, stop))
            where = say(
                "part.between", name=naming.label(self.variable, self.sample), low=first, high=last
            )
            parts[where] = self._between(start, stop), step / (stop - start), False
        return parts

    def _moderated(
        self, low: Value, high: Value, factor: float, per: Value | None = None
    ) -> list[Parts]:
        """For each variable that it depends on, the effect at a few values of that.

        With `per`, `low` and `high` lie close around each row, and the effect is a slope.
        """
        sample = self.sample
        others = dict.fromkeys(v for t in self.terms for v in variables_of(t) if v != self.variable)
        options: list[dict[Words, Setting]] = []
        if dates := sample.breaks_among(others):
            names = [
                say("part.before", date=dates[0].name),
                *(say("part.from", date=d.name) for d in dates),
            ]
            options.append(
                {
                    name: {d: float(at < era) for at, d in enumerate(dates)}
                    for era, name in enumerate(names)
                }
            )
        for other in [v for v in others if v not in dates][:MOST_MODERATORS]:
            values = sample.present(other) if other in sample.levels else sample.typical(other)
            name = naming.label(other, sample)
            if len(values) <= MOST_PARTS:
                options.append(
                    {
                        say("part.where", name=name, value=naming.value(other, at, sample)): {
                            other: float(at)
                        }
                        for at in values
                    }
                )
        return [
            {
                name: (
                    self._between(low, high, fixed, 1.0 if per is None else per),
                    factor,
                    per is not None,
                )
                for name, fixed in option.items()
            }
            for option in options
            if self.detailed
        ]

    def _with_parts(self, effect: Effect, options: list[Parts]) -> Effect:
        """Give the parts that differ most surely, and say whether that matters."""
        estimate = self.margins.estimate

        def figures(parts: Parts, relative: bool) -> list[Figure]:
            return [
                (each.log_ratio(is_slope) if relative else each.change).times(factor)
                for each, factor, is_slope in parts.values()
            ]

        def evidence(parts: Parts) -> float:
            """The p of the widest gap between parts, or 1 if that is too small to matter."""
            pairs = list(combinations(figures(parts, bool(effect.percent)), 2))
            a, b = max(pairs, key=lambda pair: abs(pair[0].value - pair[1].value))
            small = abs(a.value - b.value) <= VARIES_BY * max(abs(a.value), abs(b.value))
            return 1 if small else len(pairs) * (estimate(a.less(b)).p or 0)

        options = [parts for parts in options if len(parts) > 1]
        if not options:
            return effect
        p, at = min((evidence(parts), at) for at, parts in enumerate(options))
        own = list(map(estimate, figures(options[at], False)))
        turns = at == 0 and effect.shape == "curved" and {each.sign for each in own} == {1, -1}
        logs = map(estimate, figures(options[at], True)) if effect.percent else ()
        percents = [_mapped(each.interval, -100, 100) for each in logs]
        return replace(
            effect,
            shape="turns" if turns else effect.shape,
            varies=bool(p < VARIES_P),
            parts=dict(zip(options[at], (each.interval for each in own), strict=True)),
            parts_percent=dict(zip(options[at], percents, strict=False)),
        )


def _within(found: Interval, most: float) -> Interval:
    if found.low is None or found.high is None:
        return found
    return Interval(found.estimate, max(found.low, -most), min(found.high, most))


def _as_sure_as(figure: Estimate, leading: Estimate) -> Estimate:
    """Two scales can disagree at the edge of significance. One then takes the other's test."""
    return (
        replace(figure, se=abs(figure.value * leading.se / leading.value), df=leading.df)
        if leading.value
        else figure
    )


def _agreeing(figure: Estimate, effect: Effect) -> Estimate:
    if CLAIMS[figure.sign] == effect.claim or not (effect.se and effect.estimate and figure.se > 0):
        return figure
    # Its range reaches as far, for its size, as the effect's own.
    reach = abs(((effect.high or 0) - effect.estimate) / effect.estimate * figure.value)
    return replace(figure, se=figure.se * reach / ((figure.interval.high or 0) - figure.value))


def _mapped(logs: Interval, plus: float, times: float) -> Interval:
    """From the logarithm of a ratio to the ratio, or to per cent."""

    def convert(value: float) -> float:
        return float(plus + times * np.exp(np.clip(value, -300, 300)))

    low, high = (None if end is None else convert(end) for end in (logs.low, logs.high))
    return Interval(convert(logs.estimate), low, high)
