"""The rows that stand out, and what changes without them."""

from pipeline.formatting import counted, listed
from pipeline.report.cells import figure, fixed, with_unit
from pipeline.report.change import Change
from pipeline.report.document import Column, Part, details, note, numbers, table, text
from pipeline.report.phrases import name_of, step_cell
from pipeline.results import Model, Result

MOST_ROWS = 10
MOST_NAMED = 200
MOST_OPEN_EFFECTS = 8


def unusual(result: Result) -> list[Part]:
    declared, recommended = result.declared, result.recommended
    treated = bool(recommended.remedies)
    parts = _rows(declared, "declared model" if treated else "model", result)
    if aside := recommended.set_aside:
        model, rows = "recommended model" if treated else "model", counted(len(aside), "row")
        parts += text(f"The {model} sets aside {rows}: {listed(aside, MOST_NAMED)}.")
    if treated:
        after = _rows(recommended, "recommended model", result)
        parts += details("After the remedies", after) if parts else after
    return parts


def _rows(model: Model, name: str, result: Result) -> list[Part]:
    response, found = result.data.response, model.unusual_rows
    if not found:
        return []
    whys = {each.why for each in found}
    opening = f"{'These rows stand' if found[1:] else 'One row stands'} out in the {name}"
    opening += f" ({found[0].why})." if len(whys) == 1 else "."
    rows = (
        [
            each.id,
            None if each.id == str(each.row) else str(each.row),
            figure(each.actual),
            figure(each.fitted),
            each.why if len(whys) > 1 else None,
        ]
        for each in found
    )
    columns = [Column("Row"), *numbers("Row number", "Actual", "Fitted"), Column("Why")]
    caption = with_unit(response.label, response.unit)
    caption += ", the most influential row first" if found[1:] else " in that row"
    return [
        *text(opening, "Unusual need not mean wrong, but the source is worth a look."),
        *table(caption, columns, rows, MOST_ROWS),
        *_without(model, result),
        *details("Influence figures", _influence(model)),
    ]


def _influence(model: Model) -> list[Part]:
    rows = (
        [
            each.id,
            fixed(each.studentised),
            fixed(each.leverage, 3),
            fixed(each.cooks_distance, 3),
            fixed(each.dfbetas),
        ]
        for each in model.unusual_rows
    )
    titles = ("Studentised residual", "Leverage", "Cook's distance", "Largest DFBETAS")
    return table("The influence of each row", [Column("Row"), *numbers(*titles)], rows)


def _without(model: Model, result: Result) -> list[Part]:
    response = result.data.response
    compared = [effect for effect in model.effects if effect.predictor in model.without_unusual]
    rows = []
    for effect in compared:
        change, without = Change(effect.per_step, response), model.without_unusual[effect.predictor]
        cells = [change.signed(), change.signed(without.estimate)]
        rows.append([name_of(effect), step_cell(effect, result), *cells])
    them = "them" if model.unusual_rows[1:] else "it"
    columns = [Column("Predictor"), Column("Step"), *numbers(f"With {them}", f"Without {them}")]
    parts = table(f"The change in {response.label}, with and without {them}", columns, rows)
    if any(effect.claim == "withheld" for effect in compared):
        parts += note(f"These figures show only how much rests on {them}. They are no finding.")
    return details(f"The effects without {them}", parts) if len(rows) > MOST_OPEN_EFFECTS else parts
