"""Effects in words. A label may be singular or plural, so none is ever the subject of a verb."""

from collections.abc import Iterable

from pipeline.formatting import amount
from pipeline.report.effect_size import EffectSize
from pipeline.results import Effect, Result, Variable
from pipeline.results.messages import Words, say

MOST_PARTS = 4


def name_of(effect: Effect) -> Words:
    named = say("link.level", label=effect.label, level=effect.level)
    return effect.label if effect.level is None else named


def variable_of(effect: Effect, result: Result) -> Variable:
    named = (each for each in result.data.predictors if each.name == effect.predictor)
    return next(named, Variable(effect.predictor, effect.label, effect.unit))


def kind_of(effect: Effect, result: Result) -> str:
    """Its own kind, except that a column named for the year is a trend."""
    the_year = effect.variable.casefold() == "year" and variable_of(effect, result).is_year
    return "trend" if the_year and effect.kind == "number" else effect.kind


def step_of(effect: Effect, result: Result) -> str:
    """The step that goes with `per_step`, such as "10 °F"."""
    unit = effect.unit or ("years" if variable_of(effect, result).is_year else "")
    return amount(effect.step, unit)


def step_cell(effect: Effect, result: Result) -> Words:
    if effect.level is not None:
        return say("link.against_level", reference=effect.reference)
    return say("link.against_before") if effect.kind == "step" else f"+{step_of(effect, result)}"


def is_clear(effect: Effect) -> bool:
    return effect.claim in ("higher", "lower")


def reverses(effect: Effect) -> bool:
    """Whether it is clearly upward in one part and clearly downward in another."""
    parts = effect.parts.values()
    return any((each.low or 0) > 0 for each in parts) and any((p.high or 0) < 0 for p in parts)


def varies(effect: Effect) -> bool:
    """Whether one figure hides a difference. Per cent per per cent holds all along its curve."""
    return bool(effect.parts) and effect.elasticity is None


def scope_of(effect: Effect) -> Words:
    """What the effect's own figure stands for: after a break, the latest period."""
    if not varies(effect):
        return ""
    dated = effect.since and effect.shape != "turns"
    return list(effect.parts)[-1] if dated else say("link.on_average")


def ranked(result: Result) -> list[Effect]:
    """The recommended effects, the weightiest first."""
    place = {predictor: at for at, predictor in enumerate(result.leading)}
    effects = result.recommended.effects
    return sorted(effects, key=lambda effect: place.get(effect.predictor, len(place)))


def stated(result: Result) -> list[Effect]:
    return [effect for effect in ranked(result) if effect.claim != "withheld"]


def by_predictor(effects: Iterable[Effect]) -> list[list[Effect]]:
    """Each numeric effect alone, and the levels of each category together, in the order given."""
    groups: dict[str, list[Effect]] = {}
    for effect in effects:
        groups.setdefault(effect.variable or effect.predictor, []).append(effect)
    return list(groups.values())


def shows_link(group: list[Effect]) -> bool:
    return any(is_clear(effect) or reverses(effect) for effect in group)


def has_several_predictors(result: Result) -> bool:
    return len(by_predictor(result.recommended.effects)) > 1


def link_sentence(group: list[Effect], result: Result, controlled: bool = False) -> Words:
    """What may be said of one predictor whose effects are not withheld, short of any caveat."""
    effect, response = group[0], result.data.response
    tail = say("link.controlled", controlled=controlled)
    outcome = say("link.outcome", response=response.label, scope=scope_of(effect))
    if len(group) > 1:
        return _category_sentence(group, result, outcome=outcome, tail=tail)
    step = "1%" if effect.elasticity and not reverses(effect) else step_of(effect, result)
    names = {"label": effect.label, "level": effect.level, "reference": effect.reference}
    subject = say(f"link.subject.{kind_of(effect, result)}", step=step, **names)
    size, said = EffectSize.of(effect, response), {"subject": subject, "tail": tail}
    if reverses(effect):
        return say("link.reverses", parts=_parts(effect, response, response.label), **said)
    if is_clear(effect):
        return say("link.clear", move=size.move(), outcome=outcome, likely=size.likely(), **said)
    if size.ends is None:
        return say("link.no_range", label=effect.label)
    low, high = map(size.move, size.ends)
    return say("link.unclear", low=low, high=high, outcome=outcome, **said)


def parts_sentence(effect: Effect, result: Result, follows_on: bool) -> Words | None:
    """The difference that `link_sentence` has not told, straight after it or standing alone."""
    if not varies(effect) or reverses(effect):
        return None
    parts, step = _parts(effect, result.data.response), step_of(effect, result)
    code = "link.it_varies" if follows_on else "link.varies"
    return say(code, parts=parts, label=effect.label, level=effect.level, step=step)


def caveat_sentence(sharing: list[Effect], result: Result) -> Words | None:
    """The caveat of these effects, with their names, unless the verdict gives it."""
    caveat = sharing[0].caveat
    if caveat is None or caveat in [reason.text for reason in result.verdict.effects_reasons]:
        return None
    code = "link.withheld" if all(each.claim == "withheld" for each in sharing) else "link.caveat"
    return say(code, names=list(map(name_of, sharing)), caveat=caveat)


def _category_sentence(levels: list[Effect], result: Result, **said: Words) -> Words:
    response, first = result.data.response, levels[0]
    clear = sorted(filter(is_clear, levels), key=lambda level: level.per_step.estimate)
    said |= {"reference": first.reference or "", "label": first.label, "response": response.label}
    ends = [
        say(f"link.level_{each.claim}", size=EffectSize.of(each, response).size(), level=each.level)
        for each in clear[:1] + clear[1:][-1:]
    ]
    total = sum(each.variable == first.variable for each in result.recommended.effects)
    code = "link.categories" if clear else "link.categories_alike"
    return say(code, count=len(clear), total=total, ends=ends, **said)


def _parts(effect: Effect, response: Variable, named: Words = "") -> Words:
    """Of many parts, the two extremes. The table of effects has them all, with their ranges."""
    parts = [(where, EffectSize(interval, response)) for where, interval in effect.parts.items()]
    if extremes := len(parts) > MOST_PARTS:
        parts.sort(key=lambda part: part[1].interval.estimate)
        parts = [parts[0], parts[-1]]
    moves = [(say("size.none") if size.spans_zero else size.move(), where) for where, size in parts]
    told = [
        say("link.part", move=move, where=where, response="" if at else named)
        for at, (move, where) in enumerate(moves)
    ]
    return say("link.parts", parts=told, extremes=extremes)
