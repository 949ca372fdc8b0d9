"""Each effect in real units: in sentences, in one chart and in one table."""

from collections.abc import Iterator

from pipeline.formatting import counted, listed, percent
from pipeline.report.cells import figure, from_to, measured, p_cell
from pipeline.report.change import Change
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
    ranges,
    table,
    text,
)
from pipeline.report.own_charts import ranges_chart
from pipeline.report.phrases import (
    by_predictor,
    caveat_sentence,
    has_several_predictors,
    is_clear,
    link_sentence,
    name_of,
    parts_sentence,
    ranked,
    reverses,
    scope_of,
    shows_link,
    stated,
    step_cell,
    variable_of,
    varies,
)
from pipeline.report.sections.answer import headline_effects, sentences
from pipeline.results import Effect, Result
from pipeline.results.charts import Chart

MOST_SENTENCES = 6
MOST_RANGES = 12
MOST_OPEN_ROWS = 16
LONGEST_OPEN_EQUATION = 300
SHIFTS = {"reverses": "changes sign"}


def effects(result: Result) -> list[Part]:
    equation = result.recommended.equation
    folded = len(equation) > LONGEST_OPEN_EQUATION or not stated(result)
    return [
        *_introduction(result),
        *bullets(_findings(result)),
        *figures(_chart(result)),
        *_table(result),
        *headed("Where predictors overlap", _shifts(result)),
        *(details if folded else headed)("The equation", [Code(equation)]),
    ]


def _introduction(result: Result) -> list[Part]:
    if not stated(result):
        return text("No effect is given, since the checks undermine every figure.")
    several = has_several_predictors(result)
    parts = text(
        "These figures say what goes with what; they do not show that one thing brings about "
        "another.",
        "They come from the recommended model." if result.recommended.remedies else None,
        "Each holds the other predictors equal." if several else None,
    )
    if result.verdict.effects == "unsound":
        parts.append(Text("The checks undermine these figures; do not act on them.", "warning"))
    return parts


def _findings(result: Result) -> Iterator[str]:
    """What the answer has not said, the weightiest first."""
    groups, top = by_predictor(stated(result)), headline_effects(result)
    linked = list(filter(shows_link, groups))
    for group in linked[:MOST_SENTENCES]:
        first = group[0]
        said = [None if group == top else link_sentence(group, result)]
        if len(group) == 1:
            said.append(parts_sentence(first, result, follows_on=group != top))
        if not any(said):
            said.append(_across_range(first, result))
        if any(said):
            yield " ".join(filter(None, said))
    if rest := linked[MOST_SENTENCES:]:
        yield f"The table gives {counted(len(rest), 'further link')}."
    unclear = [group[0] for group in groups if not shows_link(group)]
    if unclear and linked:
        labels = listed((effect.label for effect in unclear), joint="or")
        yield f"With the others held equal, there is no clear link with {labels}."
    yield from _caveats(result)


def _caveats(result: Result) -> Iterator[str]:
    """Each caveat once, with the effects that share it, unless the first screen gave it."""
    told = {*sentences(result), *(reason.text for reason in result.verdict.effects_reasons)}
    sharing: dict[str, list[Effect]] = {}
    for effect in ranked(result):
        if effect.caveat and effect.caveat not in told:
            sharing.setdefault(effect.caveat, []).append(effect)
    for those in sharing.values():
        if (sentence := caveat_sentence(those)) and sentence not in told:
            yield sentence


def _across_range(effect: Effect, result: Result) -> str | None:
    if effect.typical is None or reverses(effect) or result.recommended.differences:
        return None
    variable = variable_of(effect, result)
    # A date or a trend has no summary, and a predictor with two values has only its one step.
    if not variable.summary or effect.over_range == effect.per_step:
        return None
    low, high = (measured(end, variable) for end in effect.typical)
    span, change = (
        from_to(low, high, variable.unit),
        Change(effect.over_range, result.data.response),
    )
    return span and (
        f"Across the typical range of {effect.label} ({span}), the link adds up to "
        f"{change.move()} in {change.response.label}{change.likely()}."
    )


def _table(result: Result) -> list[Part]:
    if not stated(result):
        return []
    response, effects = result.data.response, result.recommended.effects
    rows = [row for effect in effects for row in _rows(effect, result)]
    columns = [
        Column("Predictor"),
        Column("Step"),
        *numbers("Change"),
        *ranges("Likely range"),
        *numbers("p"),
    ]
    parts = table(f"The difference in {response.label} that goes with each step", columns, rows)
    if any(Change.of(effect, response).ends for effect in effects):
        parts += note(f"A likely range is a {percent(result.confidence, 4)} confidence interval.")
    return details(f"All {len(effects):,} effects", parts) if len(rows) > MOST_OPEN_ROWS else parts


def _rows(effect: Effect, result: Result) -> Iterator[list[str | None]]:
    response = result.data.response
    step = "+1%" if effect.elasticity else step_cell(effect, result)
    if effect.claim == "withheld":
        yield [name_of(effect), step, "withheld", None, None]
        return
    name, change = (
        ", ".join(filter(None, [name_of(effect), scope_of(effect)])),
        Change.of(effect, response),
    )
    yield [name, step, change.signed(), change.signed_range(), p_cell(effect.p)]
    for where, interval in effect.parts.items() if varies(effect) else ():
        if where != scope_of(effect) or change.relative:
            part = Change(interval, response)
            own_units = ", in its own units" if change.relative and not response.unit else ""
            yield [f"… {where}{own_units}", None, part.signed(), part.signed_range(), None]


def _chart(result: Result) -> list[Chart]:
    every = stated(result)
    if len(every) < 2:
        return []
    # Every predictor gets a row before any category gets a second.
    turns = [(turn, each) for group in by_predictor(every) for turn, each in enumerate(group)]
    shown = [each for _, each in sorted(turns, key=lambda pair: pair[0])][:MOST_RANGES]
    caption = []
    if any(effect.level is None for effect in shown):
        caption.append(
            "Each mark is the change across a predictor's typical range, from its 10th to its "
            "90th percentile."
        )
    if any(effect.level is not None for effect in shown):
        caption.append("A category is compared with its reference.")
    caption.append("Whiskers give the likely range.")
    if result.recommended.differences:
        caption.append("This only ranks them, since the model describes short-run changes.")
    if len(shown) < len(every):
        caption.append(f"Shown: {len(shown)} of {len(every):,} effects, by weight.")
    rows = [(name_of(each), each.over_range, is_clear(each)) for each in shown]
    title = "The effects, side by side"
    return [ranges_chart("effects", title, " ".join(caption), result.data.response, rows)]


def _shifts(result: Result) -> list[Part]:
    if not stated(result):
        return []
    shifts = [each for each in result.controls if each.change != "holds"]
    told = [
        f"The link with {each.label} {SHIFTS.get(each.change, each.change)} once {each.control} "
        f"is allowed for: its coefficient goes from {figure(each.alone.estimate, 3)} "
        f"to {figure(each.controlled.estimate, 3)}."
        for each in shifts[:MOST_SENTENCES]
    ]
    treated = told and result.recommended.remedies
    return bullets(told) + note(
        "These are coefficients of the declared model." if treated else None
    )
