"""Effects in words. A label may be singular or plural, so none is ever the subject of a verb."""

from collections.abc import Iterable

from pipeline.formatting import amount, listed
from pipeline.report.change import Change
from pipeline.results import Effect, Result, Variable

MOST_PARTS = 4


def name_of(effect: Effect) -> str:
    return effect.label if effect.level is None else f"{effect.label}: {effect.level}"


def variable_of(effect: Effect, result: Result) -> Variable:
    named = (each for each in result.data.predictors if each.name == effect.predictor)
    return next(named, Variable(effect.predictor, effect.label, effect.unit))


def step_of(effect: Effect, result: Result) -> str:
    """The step that goes with `per_step`, such as "10 °F"."""
    unit = effect.unit or ("years" if variable_of(effect, result).is_year else "")
    return amount(effect.step, unit)


def step_cell(effect: Effect, result: Result) -> str:
    if effect.level is not None:
        return f"against {effect.reference}"
    return "against before" if is_era(effect, result) else f"+{step_of(effect, result)}"


def is_trend(effect: Effect, result: Result) -> bool:
    variable = variable_of(effect, result)
    named_year = variable.is_year and effect.label.casefold() == "year"
    return named_year or (effect.predictor == "trend" and not variable.summary)


def is_era(effect: Effect, result: Result) -> bool:
    return effect.predictor.startswith("after(") and not variable_of(effect, result).summary


def is_calendar(effect: Effect, result: Result) -> bool:
    return is_trend(effect, result) or is_era(effect, result)


def rise_in(effect: Effect, result: Result) -> str:
    if is_trend(effect, result):
        return "the passing of time"
    if is_era(effect, result):
        return f"the time {effect.label}"
    return f"a {'later' if variable_of(effect, result).is_year else 'rise in'} {effect.label}"


def is_clear(effect: Effect) -> bool:
    return effect.claim in ("higher", "lower")


def reverses(effect: Effect) -> bool:
    """Whether it is clearly upward in one part and clearly downward in another."""
    parts = effect.parts.values()
    upward = any(part.low is not None and part.low > 0 for part in parts)
    downward = any(part.high is not None and part.high < 0 for part in parts)
    return upward and downward


def varies(effect: Effect) -> bool:
    """Whether one figure hides a difference. Per cent per per cent holds all along its curve."""
    return bool(effect.parts) and effect.elasticity is None


def scope_of(effect: Effect) -> str:
    """What the effect's own figure stands for: after a break, the latest period."""
    if not varies(effect):
        return ""
    last = list(effect.parts)[-1]
    return last if last.startswith("from ") else "on average"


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
        groups.setdefault(effect.predictor.removesuffix(f"[{effect.level}]"), []).append(effect)
    return list(groups.values())


def shows_link(group: list[Effect]) -> bool:
    return any(is_clear(effect) or reverses(effect) for effect in group)


def has_several_predictors(result: Result) -> bool:
    return len(by_predictor(result.recommended.effects)) > 1


def link_sentence(group: list[Effect], result: Result, tail: str = "") -> str:
    """What may be said of one predictor whose effects are not withheld, short of any caveat."""
    if len(group) > 1:
        return _category_sentence(group, result, tail)
    effect, response = group[0], result.data.response
    if reverses(effect):
        parts = _parts(effect, response, f" in {response.label}")
        return f"{_subject(effect, step_of(effect, result), result)} goes with {parts}{tail}."
    subject = _subject(effect, "1%" if effect.elasticity else step_of(effect, result), result)
    change, outcome = Change.of(effect, response), _outcome(effect, response)
    if is_clear(effect):
        return f"{subject} goes with {change.move()} {outcome}{change.likely()}{tail}."
    if change.ends is None:
        return f"No range can be put on the link with {effect.label}."
    low, high = map(change.move, change.ends)
    return f"{subject} could go with anything from {low} to {high} {outcome}{tail}."


def parts_sentence(effect: Effect, result: Result, follows_on: bool) -> str | None:
    """The difference that `link_sentence` has not told, straight after it or standing alone."""
    if not varies(effect) or reverses(effect):
        return None
    parts = _parts(effect, result.data.response)
    if follows_on:
        return f"It varies: {parts}."
    subject = f"“{effect.level}”" if effect.level else f"an increase of {step_of(effect, result)}"
    return f"The link with {effect.label} varies: {subject} goes with {parts}."


def caveat_sentence(sharing: list[Effect]) -> str | None:
    """The caveat of these effects, made to name them where it does not."""
    caveat, names = sharing[0].caveat, listed(map(name_of, sharing))
    if caveat is None or caveat.startswith(f"{names} "):
        return caveat
    if all(effect.claim == "withheld" for effect in sharing):
        return f"No figure is given for {names}. {caveat}"
    return f"Take care over {names}. {caveat}"


def _subject(effect: Effect, step: str, result: Result) -> str:
    if is_trend(effect, result):
        return f"The passing of {step}"
    if is_era(effect, result):
        return f"Compared with before, the time {effect.label}"
    if effect.level is None:
        return f"An increase of {step} in {effect.label}"
    return f"For {effect.label}, “{effect.level}” rather than “{effect.reference}”"


def _outcome(effect: Effect, response: Variable) -> str:
    return f"in {response.label} {scope_of(effect)}".strip()


def _category_sentence(levels: list[Effect], result: Result, tail: str) -> str:
    response, first = result.data.response, levels[0]
    clear = sorted(filter(is_clear, levels), key=lambda level: level.per_step.estimate)
    opening = f"Compared with “{first.reference}”,"
    if not clear:
        return f"{opening} no other category of {first.label} differs clearly in {response.label}."
    lowest, highest = (
        f"{Change.of(level, response).size()} {level.claim} for “{level.level}”"
        for level in (clear[0], clear[-1])
    )
    total = sum(each.label == first.label for each in result.recommended.effects)
    count = f"{len(clear)} of the {total}"
    if len(clear) == total:
        count = "both" if total == 2 else f"all {total}"
    verb, span = ("differ", f"from {lowest} to {highest}") if clear[1:] else ("differs", lowest)
    return (
        f"{opening} {count} other categories of {first.label} {verb} clearly "
        f"{_outcome(first, response)}{tail}: {span}."
    )


def _parts(effect: Effect, response: Variable, first_tail: str = "") -> str:
    """Of many parts, the two extremes. The table of effects has them all, with their ranges."""
    parts = list(effect.parts.items())
    if len(parts) > MOST_PARTS:
        parts.sort(key=lambda part: part[1].estimate)
        parts = [parts[0], parts[-1]]
    told: list[str] = []
    for where, interval in parts:
        change = Change(interval, response)
        move = "no clear change" if change.spans_zero else change.move()
        told.append(f"{move}{'' if told else first_tail} {where}")
    return listed(told) + (", at the extremes" if len(parts) < len(effect.parts) else "")
