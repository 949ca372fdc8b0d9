"""Effects in words. A label may be singular or plural, so none is ever the subject of a verb."""

from dataclasses import dataclass

from pipeline.formats import amount, quantity
from pipeline.report.cells import change_unit, digits_apart, signed_cells
from pipeline.results import Effect, Interval, Result, Variable


@dataclass(frozen=True)
class Change:
    """A change in the response: in per cent of its value, or in its own units."""

    interval: Interval
    response: Variable
    relative: bool = False

    @property
    def least_digits(self) -> int:
        ends = (self.interval.estimate, self.interval.low, self.interval.high)
        return 2 if self.relative and all(abs(end or 0) < 100 for end in ends) else 3

    def size(self, value: float) -> str:
        each = self.interval
        digits = digits_apart(each.estimate, each.low, each.high, least=self.least_digits)
        if self.relative:
            return quantity(value, "%", digits)
        return amount(value, self.response.unit, digits)

    def move(self, value: float | None = None) -> str:
        """Such as "a fall of 4.7%"."""
        value = self.interval.estimate if value is None else value
        return f"a {'fall' if value < 0 else 'rise'} of {self.size(abs(value))}"

    def likely(self) -> str:
        """The range, to follow a phrase that has given the direction: " (likely 4% to 5%)"."""
        low, high = self.interval.low, self.interval.high
        if low is None or high is None or self.size(low) == self.size(high):
            return ""
        if low < 0 < high:
            return f" (anything from {self.move(low)} to {self.move(high)})"
        near, far = sorted([abs(low), abs(high)])
        return f" (likely {self.size(near)} to {self.size(far)})"

    def cells(self) -> tuple[str, str | None]:
        unit = "%" if self.relative else change_unit(self.response)
        return signed_cells(self.interval, unit, self.least_digits)


def change_of(effect: Effect, response: Variable) -> Change:
    relative = effect.elasticity or effect.percent
    return Change(relative or effect.per_step, response, relative is not None)


def name_of(effect: Effect) -> str:
    return effect.label if effect.level is None else f"{effect.label}: {effect.level}"


def variable_of(effect: Effect, result: Result) -> Variable:
    unlisted = Variable(effect.predictor, effect.label, effect.unit)
    return next(
        (each for each in result.data.predictors if each.name == effect.predictor), unlisted
    )


def step_of(effect: Effect, result: Result) -> str:
    """The step that goes with `per_step`, such as "10 °F"."""
    unit = effect.unit or ("years" if variable_of(effect, result).is_year else "")
    return amount(effect.step, unit)


def step_cell(effect: Effect, result: Result) -> str:
    if effect.level is not None:
        return f"against {effect.reference}"
    return f"+{step_of(effect, result)}"


def is_clear(effect: Effect) -> bool:
    return effect.claim in ("higher", "lower")


def reverses(effect: Effect) -> bool:
    """Whether it is clearly upward in one part and clearly downward in another."""
    parts = effect.parts.values()
    upward = any(part.low is not None and part.low > 0 for part in parts)
    downward = any(part.high is not None and part.high < 0 for part in parts)
    return effect.claim != "withheld" and upward and downward


def ranked(result: Result) -> list[Effect]:
    """The recommended effects, the weightiest first."""
    place = {predictor: at for at, predictor in enumerate(result.leading)}
    effects = result.recommended.effects
    return sorted(effects, key=lambda effect: place.get(effect.predictor, len(place)))


def by_label(effects: list[Effect]) -> list[list[Effect]]:
    """Each numeric effect alone, and the levels of each category together, in the order given."""
    groups: dict[str, list[Effect]] = {}
    for effect in effects:
        key = effect.predictor if effect.level is None else f"levels of {effect.label}"
        groups.setdefault(key, []).append(effect)
    return list(groups.values())


def effect_sentence(effect: Effect, result: Result, tail: str = "") -> str:
    """What may be said of one effect that is not withheld, short of its caveat."""
    response = result.data.response
    change = change_of(effect, response)
    step = "1%" if effect.elasticity else step_of(effect, result)
    subject = f"An increase of {step} in {effect.label}"
    if effect.level is not None:
        subject = f"For {effect.label}, “{effect.level}” rather than “{effect.reference}”"
    if reverses(effect):
        subject = subject.replace(step, step_of(effect, result), 1)
        return f"{subject} goes with {_parts(effect, response, f' in {response.label}')}{tail}."
    low, high = change.interval.low, change.interval.high
    if not is_clear(effect):
        if low is None or high is None:
            return f"The rows are too few to put a range on the link with {effect.label}."
        ends = f"{change.move(low)} to {change.move(high)}"
        return f"{subject} could go with anything from {ends} in {response.label}{tail}."
    average = " on average" if effect.parts or effect.shape != "straight" else ""
    if change.relative:
        average = ""
    return (
        f"{subject} goes with {change.move()} in {response.label}{average}{change.likely()}{tail}."
    )


def parts_sentence(effect: Effect, result: Result) -> str | None:
    """Where one figure hides a difference that `effect_sentence` has not told."""
    if not effect.parts or reverses(effect):
        return None
    subject = "it" if effect.level is not None else f"a step of {step_of(effect, result)}"
    return (
        f"The link is not the same throughout: {subject} goes with "
        f"{_parts(effect, result.data.response)}."
    )


def category_sentence(levels: list[Effect], result: Result, tail: str = "") -> str:
    """One sentence for all the stated levels of a category."""
    if len(levels) == 1:
        return effect_sentence(levels[0], result, tail)
    response, first = result.data.response, levels[0]
    clear = sorted(filter(is_clear, levels), key=lambda level: level.per_step.estimate)
    opening = f"Against “{first.reference}”,"
    if not clear:
        return f"{opening} no other category of {first.label} differs clearly in {response.label}."
    lowest, highest = (
        f"{change_of(level, response).move()} for “{level.level}”"
        for level in (clear[0], clear[-1])
    )
    total = sum(each.label == first.label for each in result.recommended.effects)
    count = f"all {total}" if len(clear) == total else f"{len(clear)} of the {total}"
    count = "both" if count == "all 2" else count
    verb, span = (
        ("differs", f"with {lowest}")
        if len(clear) == 1
        else ("differ", f"from {lowest} to {highest}")
    )
    return (
        f"{opening} {count} other categories of {first.label} {verb} clearly "
        f"in {response.label}{tail}, {span}."
    )


def _parts(effect: Effect, response: Variable, first_tail: str = "") -> str:
    told: list[str] = []
    for where, interval in effect.parts.items():
        change = Change(interval, response)
        tail = "" if told else first_tail
        if (
            interval.low is not None
            and interval.high is not None
            and interval.low < 0 < interval.high
        ):
            told.append(f"no clear change{tail} {where}")
        else:
            told.append(f"{change.move()}{tail} {where}{change.likely()}")
    if len(told) > 4:
        told = [*told[:3], f"other changes in {len(told) - 3} more cases"]
    return ", and ".join(filter(None, [", ".join(told[:-1]), told[-1]]))
