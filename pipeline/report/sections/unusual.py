"""The rows that stand out, and what changes without them."""

from pipeline.report import document as doc
from pipeline.report.cells import figure, fixed, with_unit
from pipeline.report.document import Part
from pipeline.report.effect_size import EffectSize
from pipeline.report.phrases import effects_model, name_of, step_cell
from pipeline.results import Model, Result
from pipeline.results.messages import Words, say

MOST_ROWS = 10  # that the analysis names
MOST_OPEN_EFFECTS = 8


def unusual(result: Result) -> list[Part]:
    treated = bool(result.diagnosis.applied)
    parts = _rows(
        result.declared,
        say("stray.declared" if result.recommended.remedies else "stray.model"),
        result,
    )
    name = say("stray.recommended" if treated else "stray.model")
    aside = {
        name: result.recommended.set_aside,
        say("stray.for_effects"): effects_model(result).set_aside,
    }
    if len(set(aside.values())) == 1:
        aside = {say("stray.the_report"): result.recommended.set_aside}
    parts += doc.text(
        *(say("stray.set_aside", model=m, rows=rows) for m, rows in aside.items() if rows)
    )
    after = _rows(result.recommended, name, result) if treated else []
    return parts + (doc.details(say("stray.after"), after) if parts else after)


def _rows(model: Model, name: Words, result: Result) -> list[Part]:
    response, found = with_unit(result.data.response), model.unusual_rows
    if not found:
        return []
    shared = found[0].why if len({each.why for each in found}) == 1 else None
    rows, influence = [], []
    for row in found:
        position, why = None if row.id == str(row.row) else str(row.row), "" if shared else row.why
        rows.append([row.id, position, figure(row.actual), figure(row.fitted), why])
        pull = fixed(row.leverage, 3), fixed(row.cooks_distance, 3), fixed(row.dfbetas)
        influence.append([row.id, fixed(row.studentised), *pull])
    heads = doc.columns("row", "row_number actual fitted") + doc.columns("why")
    measures = doc.columns("row", "studentised leverage cooks dfbetas")
    return [
        *doc.text(say("stray.found", count=len(found), model=name, why=shared)),
        *doc.table(say("stray.table", response=response, count=len(found)), heads, rows),
        *doc.note(say("stray.cut", count=len(found)) if len(found) >= MOST_ROWS else None),
        *_without(model, result),
        *doc.details(say("stray.figures"), doc.table(say("stray.influence"), measures, influence)),
    ]


def _without(model: Model, result: Result) -> list[Part]:
    response, them = result.data.response, say("stray.them", count=len(model.unusual_rows))
    compared = [effect for effect in model.effects if effect.predictor in model.without_unusual]
    rows = []
    for effect in compared:
        size, other = EffectSize(effect.per_step, response), model.without_unusual[effect.predictor]
        cells = [size.signed(), size.signed(other.estimate)]
        rows.append([name_of(effect), step_cell(effect, result, False), *cells])
    heads = doc.columns("predictor step", "with without", them=them)
    parts = doc.table(say("stray.effects", response=response.label, them=them), heads, rows)
    if any(effect.claim == "withheld" for effect in compared):
        parts += doc.note(say("stray.no_finding", them=them))
    folded = doc.details(say("stray.without", them=them), parts)
    return folded if len(rows) > MOST_OPEN_EFFECTS else parts
