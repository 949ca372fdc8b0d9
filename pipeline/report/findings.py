"""One predictor's effect in sentences.

A label may be singular or plural, so none is ever the subject of a verb in the present tense.
"""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.report import phrases
from pipeline.report.cells import from_to, likely_range, measured, period_name, with_range
from pipeline.report.effect_size import EffectSize
from pipeline.report.phrases import effects_model, is_clear, outcome_of, shows_link, variable_of
from pipeline.results import Effect, Interval, Result
from pipeline.results.messages import Words, say

MOST_PARTS = 3
YES_AND_NO = {("1", "0"), ("yes", "no"), ("true", "false"), ("y", "n")}


def finding(group: list[Effect], result: Result, sure: bool = True) -> Words:
    """What may be said of a predictor that is not withheld, with its figure and its range."""
    effect, linked = group[0], shows_link(group, result)
    clause = _of_category(group, result) if group[1:] else _of_one(effect, result)
    scope = None
    if effects_model(result).differences and effect.kind != "step" and not effect.immediate:
        scope = say("finding.short_run", period=result.data.period)
    elif (
        is_clear(effect)
        and phrases.varies(effect)
        and not (effect.mean or phrases.reverses(effect))
    ):
        scope = say("finding.on_average")
    return say("finding.sentence", scope=scope, clause=clause, hedged=linked and not sure)


def _of_one(effect: Effect, result: Result) -> Words:
    size, variable = EffectSize.of(effect, result.data.response), variable_of(effect, result)
    said: dict[str, object] = {
        "label": effect.label,
        "outcome": outcome_of(result.data.response),
        "size": size.size(),
        "likely": size.likely(),
        "signed": size.signed_with_range(),
        "up": size.interval.estimate > 0,
        "in_all": effect.immediate is not None,
    }
    clear = "clear" if is_clear(effect) else "unclear"
    if effect.kind == "step":
        named, within = bool(variable.summary or variable.levels), effect.basis == "within"
        date = None if within and named else period_name(effect.since or "")
        return say(f"finding.step.{clear}", date=date, named=named, **said)
    if effect.kind in ("level", "switch"):
        return _of_two(effect, result, said)
    each = _each(effect, result)
    if effect.immediate and phrases.is_fleeting(effect):
        now = EffectSize.scaled(effect.immediate, effect.step, result.data.response)
        said |= {"each": _each(replace(effect, elasticity=None), result), "likely": now.likely()}
        return say("finding.fleeting", move=now.move(), period=result.data.period, **said)
    if phrases.reverses(effect):
        return say("finding.reverses", each=each, parts=_parts(effect, result), **said)
    if effect.kind == "trend" or (variable.is_year and effect.variable.casefold() == "year"):
        return say(f"finding.trend.{clear}", step=phrases.step_of(effect, result), **said)
    return say(f"finding.number.{clear}", each=each, move=size.move(), **said)


def _each(effect: Effect, result: Result) -> Words:
    """Such as "each extra 100 sq ft of living area"."""
    if effect.elasticity and not phrases.reverses(effect):
        return say("finding.each.percent", label=effect.label)
    form = "year" if variable_of(effect, result).is_year else "unit" if effect.unit else "bare"
    return say(f"finding.each.{form}", step=phrases.step_of(effect, result), label=effect.label)


def _of_two(effect: Effect, result: Result, said: dict[str, object]) -> Words:
    response, (level, reference) = result.data.response, phrases.sides_of(effect, result)
    flag = (level.casefold(), reference.casefold()) in YES_AND_NO
    names = {"flag": flag, "level": level, "reference": reference}
    sides = {name: say(f"finding.{name}", label=effect.label, **names) for name in ("one", "other")}
    if not is_clear(effect):
        return say("finding.two.unclear", flag=flag, **sides, **said)
    if response.kind == "chance" and effect.mean and effect.baseline:
        mean, baseline = (measured(e.estimate, response) for e in (effect.mean, effect.baseline))
        return say("finding.two.chances", mean=mean, baseline=baseline, **sides, **said)
    return say("finding.two.clear", **sides, **said)


def adjusted_means(levels: list[Effect], result: Result) -> list[tuple[str, Interval]]:
    """The mean response with every row at each level in turn, the reference first."""
    order = {each.predictor: at for at, each in enumerate(result.recommended.effects)}
    levels = sorted(levels, key=lambda each: order[each.predictor])
    pairs = [(phrases.sides_of(levels[0], result)[1], levels[0].baseline)]
    pairs += [(phrases.sides_of(each, result)[0], each.mean) for each in levels]
    return [(name, mean) for name, mean in pairs if mean]


def _of_category(levels: list[Effect], result: Result) -> Words:
    response = result.data.response
    means = sorted(adjusted_means(levels, result), key=lambda pair: pair[1].estimate)
    low, high = (
        say("finding.at_level", value=with_range(*likely_range(mean, response)), level=name)
        for name, mean in (means[0], means[-1])
    )
    code = "finding.category.clear" if shows_link(levels, result) else "finding.category.unclear"
    return say(code, label=levels[0].label, outcome=outcome_of(response), low=low, high=high)


def parts_of(effect: Effect, result: Result) -> list[tuple[Words, EffectSize]]:
    """On the scale of the effect's own figure."""
    relative = bool(effect.parts_percent)
    parts = effect.parts_percent if relative else effect.parts
    return [
        (where, EffectSize(each, result.data.response, relative)) for where, each in parts.items()
    ]


def _parts(effect: Effect, result: Result) -> list[Words]:
    """Of many parts, the two extremes. The table of effects has them all."""
    parts = parts_of(effect, result)
    if len(parts) > MOST_PARTS:
        parts.sort(key=lambda part: part[1].interval.estimate)
        parts = [parts[0], parts[-1]]
    return [
        say("finding.part", size=size.signed_with_range(), where=where) for where, size in parts
    ]


def particulars(group: list[Effect], result: Result) -> Iterator[Words]:
    """What follows a finding: when it arrives, what other models say, and where it differs."""
    if group[1:]:
        return
    effect, response = group[0], result.data.response
    if effect.immediate and is_clear(effect):
        now = EffectSize.scaled(effect.immediate, effect.step, response)
        share = effect.immediate.estimate / effect.estimate
        of_it = share if EffectSize.of(effect, response).relative and 0 < share < 1 else None
        yield say(
            "finding.immediate",
            size=now.signed_with_range(),
            share=of_it,
            period=result.data.period,
        )
    # Rates and chances do not add up, nor does whatever was logged to make it one.
    adds_up = effect.basis == "rows" and response.kind != "chance" and response.unit != "%"
    if effect.total and is_clear(effect) and adds_up:
        total = EffectSize(effect.total, response)
        yield say("finding.total", move=total.move(), likely=total.likely())
    others = {
        other.step: say(
            f"finding.other.{other.step}",
            size=EffectSize.of(other, response).signed_with_range(),
            entity=result.data.entity,
        )
        for other in sorted(effect.others, key=lambda each: each.step != "without_controls")
    }
    declared = others.pop("declared", None)  # the figure of a faulty model matters least
    yield from others.values()
    if phrases.varies(effect) and not phrases.reverses(effect):
        yield say("finding.varies", parts=_parts(effect, result))
    yield from filter(None, [declared])


def across_range(effect: Effect, result: Result) -> Words:
    variable, response = variable_of(effect, result), result.data.response
    if effect.typical is None or phrases.reverses(effect) or effects_model(result).differences:
        return ""
    low, high = (measured(end, variable) for end in effect.typical)
    span, size = from_to(low, high, variable.unit), EffectSize(effect.over_range, response)
    if not (span and variable.summary and is_clear(effect)) or effect.kind != "number":
        return ""
    names = {"label": effect.label, "outcome": outcome_of(response, False)}
    return say("finding.across", range=span, move=size.move(), likely=size.likely(), **names)


def caveat_sentence(sharing: list[Effect], result: Result) -> Words | None:
    """The caveat of these effects, with their names, unless the verdict gives it."""
    caveat = sharing[0].caveat
    if caveat is None or caveat in [reason.text for reason in result.verdict.effects_reasons]:
        return None
    code = "link.withheld" if all(each.claim == "withheld" for each in sharing) else "link.caveat"
    return say(code, names=list(dict.fromkeys(each.label for each in sharing)), caveat=caveat)
