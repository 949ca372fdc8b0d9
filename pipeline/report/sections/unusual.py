"""The rows that stand out, and what changes without them."""

from pipeline.formats import counted, listed
from pipeline.report.cells import change_unit, figure, fixed, signed_with_range, with_unit
from pipeline.report.document import Column, Part, details, numbers, table, text
from pipeline.report.phrases import name_of, step_cell
from pipeline.results import Model, Result

MOST_ROWS = 10
MOST_OPEN_EFFECTS = 8


def unusual(result: Result) -> list[Part]:
    declared, recommended = result.declared, result.recommended
    parts = []
    if declared.unusual_rows:
        parts += text(
            "These rows stand out in the declared model, the most influential first."
            if len(declared.unusual_rows) > 1
            else "One row stands out in the declared model.",
            "Unusual need not mean wrong, but it is worth a look at the source.",
        )
        parts += _rows(declared, result)
    if aside := recommended.set_aside:
        model = "recommended model" if recommended.remedies else "model"
        parts += text(f"The {model} sets aside {counted(len(aside), 'row')}: {listed(aside, 200)}.")
    if recommended.remedies and recommended.unusual_rows:
        title = "Rows that stand out in the recommended model"
        parts += (
            details(title, _rows(recommended, result))
            if parts
            else text(f"{title}:") + _rows(recommended, result)
        )
    return parts


def _rows(model: Model, result: Result) -> list[Part]:
    response, found = result.data.response, model.unusual_rows
    # A row that has no id of its own goes by its number.
    rows = (
        [
            each.id,
            None if each.id == str(each.row) else str(each.row),
            figure(each.actual),
            figure(each.fitted),
            each.why[:1].upper() + each.why[1:],
        ]
        for each in found
    )
    columns = [Column("Row"), *numbers("Row number", "Actual", "Fitted"), Column("Why", "prose")]
    influence = (
        [
            each.id,
            fixed(each.studentised),
            fixed(each.leverage, 3),
            fixed(each.cooks_distance, 3),
            fixed(each.dfbetas),
        ]
        for each in found
    )
    measures = [
        Column("Row"),
        *numbers("Studentised residual", "Leverage", "Cook's distance", "Largest DFBETAS"),
    ]
    without = _without(model, result)
    if len(model.without_unusual) > MOST_OPEN_EFFECTS:
        without = details("The effects without them", without)
    return [
        *table(
            f"Actual and fitted {with_unit(response.label, response.unit)}",
            columns,
            rows,
            MOST_ROWS,
        ),
        *without,
        *details("Influence figures", table("Influence of each row", measures, influence)),
    ]


def _without(model: Model, result: Result) -> list[Part]:
    unit = change_unit(result.data.response)
    rows = (
        [
            name_of(effect),
            step_cell(effect, result),
            signed_with_range(effect.per_step, unit),
            signed_with_range(model.without_unusual[effect.predictor], unit),
        ]
        for effect in model.effects
        if effect.predictor in model.without_unusual
    )
    them = "it" if len(model.unusual_rows) == 1 else "them"
    columns = [Column("Predictor"), Column("Step"), *numbers(f"With {them}", f"Without {them}")]
    return table(
        f"The change in {result.data.response.label}, with and without {them}", columns, rows
    )
