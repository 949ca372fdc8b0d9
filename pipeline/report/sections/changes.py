"""What is different since the last run."""

from collections.abc import Iterator

from pipeline.formatting import counted, day, day_and_time, listed
from pipeline.report.cells import change_unit, measured
from pipeline.report.document import (
    Cell,
    ColumnHead,
    Part,
    badge,
    bullets,
    figures,
    headed,
    note,
    numbers,
    ranges,
    table,
    text,
)
from pipeline.report.effect_size import EffectSize
from pipeline.report.own_charts import path_layers
from pipeline.report.phrases import name_of, ranked, step_cell
from pipeline.report.sections.predictions import likely_range
from pipeline.report.wording import wording
from pipeline.results import Result
from pipeline.results.charts import Chart
from pipeline.results.runs import Changes, EffectMove, Flip

MOST_MOVES = 6
MOST_PATHS = 4
MOST_SCORED = 12
STATES = {"pass": "passing", "fail": "failing", "skipped": "not checked"}


def changes_since(result: Result, changes: Changes | None) -> list[Part]:
    if changes is None:
        return []
    return [
        *note(f"Compared with the run of {day_and_time(changes.previous_run)}."),
        *bullets(change_sentences(result, changes)),
        *figures(list(_paths(result, changes))[:MOST_PATHS]),
        *headed("Earlier predictions, now that the values are in", _scores(result, changes)),
    ]


def change_sentences(result: Result, changes: Changes) -> Iterator[str]:
    yield _rows(changes)
    if changes.config_changed:
        yield "The config has changed, which may account for other differences."
    yield from (_flip(flip, result) for flip in changes.flips)
    if changes.previous_recommendation:
        yield f"The recommended model has changed. It was: {changes.previous_recommendation}."
    yield from (_move(move, result) for move in changes.moved[:MOST_MOVES])
    if more := changes.moved[MOST_MOVES:]:
        yield f"{counted(len(more), 'other effect')} also moved by more than noise."
    steady = [] if changes.moved else ["no effect moved by more than noise"]
    steady += [] if changes.flips else ["no check or verdict changed"]
    if steady:
        yield f"{', and '.join(steady).capitalize()}."


def _rows(changes: Changes) -> str:
    revised = "revised"
    if ids := list(changes.revised_ids[:4]):
        more = changes.rows_revised - len(ids)
        revised += f" ({listed([*ids, f'{more:,} more'] if more > 0 else ids)})"
    counts = {
        "added": changes.rows_added,
        revised: changes.rows_revised,
        "removed": changes.rows_removed,
    }
    told = [
        f"{counted(count, 'row')} {'was' if count == 1 else 'were'} {verb}"
        for verb, count in counts.items()
        if count
    ]
    return f"{listed(told)}." if told else "The rows are the same."


def _flip(flip: Flip, result: Result) -> str:
    finding = result.declared.assumptions.get(flip.subject)
    subject = f"The check “{finding.title}”" if finding else f"The verdict on the {flip.subject}"
    before, now = (STATES.get(state, state) for state in (flip.before, flip.now))
    return f"{subject} went from {before} to {now}."


def _move(move: EffectMove, result: Result) -> str:
    effect = next(e for e in result.recommended.effects if e.predictor == move.predictor)
    opening = f"The link with {wording()(name_of(effect))}"
    if effect.claim == "withheld":
        return f"{opening} moved by more than noise, and is now withheld."
    change = EffectSize.scaled(move.now, effect.step, result.data.response)
    before, now = change.signed(effect.step * move.before.estimate), change.signed()
    step = wording()(step_cell(effect, result))
    return f"{opening} ({step}) moved from {before} to {now}, which is more than noise."


def _paths(result: Result, changes: Changes) -> Iterator[Chart]:
    response = result.data.response
    for at, effect in enumerate(ranked(result), 1):
        path = changes.paths.get(effect.predictor, ())
        if len(path) > 1 and effect.claim != "withheld":
            name, step = wording()((name_of(effect), step_cell(effect, result)))
            yield Chart(
                f"runs-{at}",
                f"The link with {name} ({step}), run by run",
                f"The estimate and its likely range in {len(path):,} runs since {day(path[0][0])}. "
                "A steady effect stays within its earlier ranges.",
                "Run",
                f"Change in {response.label}",
                path_layers(path, effect.step),
                x_categories=tuple(f"{made.day} {made:%b %Y}" for made, _ in path),
                y_unit=change_unit(response),
            )


def _scores(result: Result, changes: Changes) -> list[Part]:
    response = result.data.response
    judged = [each.inside for each in changes.scored if each.inside is not None]
    marks: dict[bool | None, Cell] = {
        True: badge("pass", "Inside"),
        False: badge("fail", "Outside"),
    }
    rows = [
        [
            each.id,
            measured(each.actual, response),
            *likely_range(each.predicted, response),
            marks.get(each.inside),
            day(each.made_at),
        ]
        for each in changes.scored
    ]
    columns = [
        ColumnHead("Row"),
        *numbers("Actual", "Predicted"),
        *ranges("Likely range"),
        ColumnHead("Result"),
        ColumnHead("Predicted on"),
    ]
    score = f"{sum(judged):,} of {len(judged):,} fell inside the likely range."
    return [
        *text(score if len(judged) > 1 else None),
        *table(f"Predicted and actual {response.label}", columns, rows, MOST_SCORED),
    ]
