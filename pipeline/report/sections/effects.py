"""Each effect in real units: in sentences, in one chart and in one table."""

from collections.abc import Iterator

from pipeline.charts import Chart
from pipeline.formats import counted, listed, percent
from pipeline.report.cells import figure, measured, p_cell
from pipeline.report.document import (
    Code,
    Column,
    Part,
    Text,
    bullets,
    details,
    figures,
    headed,
    note,
    numbers,
    table,
    text,
)
from pipeline.report.own_charts import ranges_chart
from pipeline.report.phrases import (
    Change,
    by_label,
    category_sentence,
    change_of,
    is_clear,
    name_of,
    parts_sentence,
    ranked,
    reverses,
    step_cell,
    variable_of,
)
from pipeline.report.sections.answer import headline_effects, sentences
from pipeline.results import ControlShift, Effect, Result

MOST_SENTENCES = 6
MOST_RANGES = 12
MOST_OPEN_ROWS = 10
LONGEST_OPEN_EQUATION = 300
SHIFTS = {"shrinks": "shrinks", "grows": "grows", "reverses": "changes sign"}


def effects(result: Result) -> list[Part]:
    every = result.recommended.effects
    rows = _table(result)
    if len(every) > MOST_OPEN_ROWS:
        rows = details(f"All {len(every):,} effects", rows)
    equation: list[Part] = [Code(result.recommended.equation)]
    long = len(result.recommended.equation) > LONGEST_OPEN_EQUATION
    shifts = [_shift(each) for each in result.controls if each.change != "holds"]
    return [
        *_introduction(result),
        *bullets(_findings(result)),
        *figures(_chart(result)),
        *rows,
        *headed("Where predictors overlap", bullets(shifts[:MOST_SENTENCES])),
        *(details if long else headed)("The equation", equation),
    ]


def _introduction(result: Result) -> list[Part]:
    model = result.recommended
    several = len(by_label(list(model.effects))) > 1
    parts = text(
        "These figures come from the recommended model." if model.remedies else None,
        "Each holds the other predictors equal." if several else None,
        "They say what goes with what, and do not show that one thing brings about another.",
    )
    if result.verdict.effects == "unsound" and any(e.claim != "withheld" for e in model.effects):
        parts.append(Text("The checks undermine these figures; do not act on them.", "warning"))
    return parts


def _findings(result: Result) -> Iterator[str]:
    """What the answer has not said, the weightiest first."""
    top = headline_effects(result)
    told = {*sentences(result), *(reason.text for reason in result.verdict.effects_reasons)}
    groups = by_label([effect for effect in ranked(result) if effect.claim != "withheld"])
    linked = [group for group in groups if any(is_clear(e) or reverses(e) for e in group)]
    for group in linked[:MOST_SENTENCES]:
        first = group[0]
        said = [_across_range(first, result) if group == top else category_sentence(group, result)]
        if len(group) == 1:
            said.append(parts_sentence(first, result))
        if first.caveat and first.caveat not in told:
            said.append(first.caveat)
            told.add(first.caveat)
        if any(said):
            yield " ".join(filter(None, said))
    if rest := linked[MOST_SENTENCES:]:
        yield f"The table gives {counted(len(rest), 'further link')}."
    unclear = [group for group in groups if group not in linked]
    if unclear and linked:
        yield f"The data show no clear link with {listed(group[0].label for group in unclear)}."
    yield from _caveats([group[0] for group in unclear], "As to {}:", told)
    withheld = [effect for effect in ranked(result) if effect.claim == "withheld"]
    yield from _caveats(withheld, "No figure is given for {}.", told)


def _caveats(effects: list[Effect], opening: str, told: set[str]) -> Iterator[str]:
    """Each caveat once, with the effects that share it."""
    sharing: dict[str, list[str]] = {}
    for effect in effects:
        if effect.caveat:
            sharing.setdefault(effect.caveat, []).append(name_of(effect))
    for caveat, names in list(sharing.items())[:MOST_SENTENCES]:
        if caveat not in told:
            yield f"{opening.format(listed(names))} {caveat}"


def _across_range(effect: Effect, result: Result) -> str | None:
    if effect.typical is None or reverses(effect) or "differences" in result.recommended.remedies:
        return None
    low, high = (measured(end, variable_of(effect, result)) for end in effect.typical)
    change = Change(effect.over_range, result.data.response)
    return (
        f"Across the typical range of {effect.label}, from {low} to {high}, the link adds up to "
        f"{change.move()} in {change.response.label}{change.likely()}."
    )


def _table(result: Result) -> list[Part]:
    response = result.data.response

    def row(effect: Effect) -> list[str | None]:
        step = "+1%" if effect.elasticity else step_cell(effect, result)
        if effect.claim == "withheld":
            return [name_of(effect), step, "withheld", None, None]
        return [name_of(effect), step, *change_of(effect, response).cells(), p_cell(effect.p)]

    columns = [Column("Predictor"), Column("Step"), *numbers("Change", "Likely range", "p")]
    effects = result.recommended.effects
    if all(effect.claim == "withheld" for effect in effects):
        return []
    caption = f"The change in {response.label} that goes with each step"
    confidence = percent(result.confidence, 4)
    return [
        *table(caption, columns, map(row, effects)),
        *note(f"A likely range is a {confidence} confidence interval."),
    ]


def _chart(result: Result) -> list[Chart]:
    stated = [effect for effect in ranked(result) if effect.claim != "withheld"]
    if len(stated) < 2:
        return []
    # Every predictor gets a row before any category gets a second.
    turns = [(turn, each) for group in by_label(stated) for turn, each in enumerate(group)]
    shown = [each for _, each in sorted(turns, key=lambda pair: pair[0])][:MOST_RANGES]
    caption = []
    if any(effect.level is None for effect in shown):
        caption.append("For a number, the change from its 10th to its 90th percentile.")
    if any(effect.level is not None for effect in shown):
        caption.append("For a category, the difference from its reference.")
    caption.append("Whiskers give the likely range.")
    if len(shown) < len(stated):
        caption.append(f"Shown: {len(shown)} of {len(stated):,} effects.")
    rows = [(name_of(each), each.over_range, is_clear(each)) for each in shown]
    title = "The effects, side by side"
    return [ranges_chart("effects", title, " ".join(caption), result.data.response, rows)]


def _shift(shift: ControlShift) -> str:
    alone, controlled = figure(shift.alone.estimate, 3), figure(shift.controlled.estimate, 3)
    return (
        f"The link with {shift.label} {SHIFTS[shift.change]} once {shift.control} is in the model: "
        f"its coefficient goes from {alone} to {controlled}."
    )
