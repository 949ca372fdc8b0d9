"""What things are called, and which effects come first."""

from collections.abc import Iterable

from pipeline.formatting import amount
from pipeline.report.cells import measured
from pipeline.results import Effect, EffectsModel, Model, Result, Variable
from pipeline.results.messages import Words, say


def asks_predictions(result: Result) -> bool:
    return bool(result.predictions and result.predictions.asked)


def effects_model(result: Result) -> EffectsModel | Model:
    """Release 0.1.0 had one model for both purposes."""
    return result.recommended.effects_model or result.recommended


def rows_behind(result: Result, predictions: bool | None = None) -> int:
    """The rows that the predictions or the effects rest on; by default, whichever was asked."""
    predictions = asks_predictions(result) if predictions is None else predictions
    model = result.recommended if predictions else effects_model(result)
    return result.data.rows_used - len(model.set_aside)


def outcome_of(response: Variable, as_rate: bool = True) -> Words:
    """Within a sentence: "price", "the chance of survival", "claims per policyholder"."""
    if response.kind == "chance":
        return say("label.chance", label=response.label, name=response.name, event=response.event)
    if response.per and as_rate:
        return say("label.rate", label=response.label, per=response.per)
    return say("label.plain", label=response.label)


def name_of(effect: Effect) -> Words:
    named = say("link.level", label=effect.label, level=effect.level)
    return effect.label if effect.level is None or effect.kind == "step" else named


def variable_of(effect: Effect, result: Result) -> Variable:
    """A date or a trend has neither a summary nor levels."""
    named = (each for each in result.data.predictors if each.name == effect.variable)
    return next(named, Variable(effect.predictor, effect.label, effect.unit))


def step_of(effect: Effect, result: Result) -> str:
    """The step that goes with `per_step`, such as "10 °F"."""
    unit = effect.unit or ("years" if variable_of(effect, result).is_year else "")
    return amount(effect.step, unit)


def sides_of(effect: Effect, result: Result) -> tuple[str, str]:
    """What is compared with what, for a level or a number with two values."""
    if effect.level is not None or not effect.typical:
        return effect.level or "", effect.reference or ""
    low, high = (measured(end, variable_of(effect, result), 6) for end in effect.typical)
    return high, low


def step_cell(effect: Effect, result: Result, relative: bool = True) -> Words:
    """`relative` is off for a figure in the response's own units."""
    if effect.kind == "step":
        return say("link.against_before")
    if effect.level is not None:
        return say("link.against_level", reference=effect.reference)
    if effect.kind == "switch":
        return say("link.against_value", sides=sides_of(effect, result))
    return "+1%" if effect.elasticity and relative else f"+{step_of(effect, result)}"


def is_clear(effect: Effect) -> bool:
    return effect.claim in ("higher", "lower")


def is_fleeting(effect: Effect) -> bool:
    """Whether it is clear at first, and not once all has arrived."""
    now = effect.immediate if effect.claim == "unclear" and effect.kind == "number" else None
    return bool(now and (now.low or 0) * (now.high or 0) > 0)


def reverses(effect: Effect) -> bool:
    """Whether it is clearly upward in one part and clearly downward in another."""
    parts = effect.parts.values()
    return any((each.low or 0) > 0 for each in parts) and any((p.high or 0) < 0 for p in parts)


def varies(effect: Effect) -> bool:
    """Whether one figure hides a difference. Per cent per per cent holds all along its curve."""
    return reverses(effect) or (effect.varies and effect.elasticity is None)


def ranked(result: Result) -> list[Effect]:
    """The recommended effects: the focus, then the weightiest."""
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


def in_turns(effects: list[Effect]) -> list[Effect]:
    """Every predictor gets a place before any category gets a second."""
    turns = [(turn, each) for group in by_predictor(effects) for turn, each in enumerate(group)]
    return [each for _, each in sorted(turns, key=lambda pair: pair[0])]


def shows_link(group: list[Effect], result: Result) -> bool:
    """A category is judged as a whole, whichever level is its reference."""
    if group[1:] and group[0].term_p is not None:
        return group[0].term_p < 1 - result.confidence
    return any(is_clear(effect) or reverses(effect) or is_fleeting(effect) for effect in group)
