"""What is different since the last run."""

from collections.abc import Iterator

from pipeline.formatting import day, day_and_time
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
from pipeline.results.messages import Message
from pipeline.results.runs import Changes, EffectMove, Flip

MOST_MOVES = 6
MOST_PATHS = 4
MOST_SCORED = 12


def say(code: str, **values: object) -> str:
    return wording().text(Message(code, values))


def changes_since(result: Result, changes: Changes | None) -> list[Part]:
    if changes is None:
        return []
    return [
        *note(say("changes.compared", when=day_and_time(changes.previous_run))),
        *bullets(change_sentences(result, changes)),
        *figures(list(_paths(result, changes))[:MOST_PATHS]),
        *headed(say("changes.scores"), _scores(result, changes)),
    ]


def change_sentences(result: Result, changes: Changes) -> Iterator[str]:
    counts = {
        "changes.rows.added": changes.rows_added,
        "changes.rows.revised": changes.rows_revised,
        "changes.rows.removed": changes.rows_removed,
    }
    ids = list(changes.revised_ids[:4])
    yield say("changes.rows", told=[say(code, count=n, ids=ids) for code, n in counts.items() if n])
    if changes.config_changed:
        yield say("changes.config")
    yield from (_flip(flip, result) for flip in changes.flips)
    if changes.previous_recommendation:
        yield say("changes.model", before=changes.previous_recommendation)
    yield from (_move(move, result) for move in changes.moved[:MOST_MOVES])
    if more := changes.moved[MOST_MOVES:]:
        yield say("changes.more_moved", count=len(more))
    if not changes.moved:
        yield say("changes.steady_effects" if changes.flips else "changes.steady")
    elif not changes.flips:
        yield say("changes.steady_checks")


def _flip(flip: Flip, result: Result) -> str:
    before, now = (say("changes.state", state=state) for state in (flip.before, flip.now))
    if finding := result.declared.assumptions.get(flip.subject):
        return say("changes.check", title=finding.title, before=before, now=now)
    return say("changes.verdict", subject=flip.subject, before=before, now=now)


def _move(move: EffectMove, result: Result) -> str:
    effect = next(e for e in result.recommended.effects if e.predictor == move.predictor)
    if effect.claim == "withheld":
        return say("changes.withheld", name=name_of(effect))
    change = EffectSize.scaled(move.now, effect.step, result.data.response)
    before, now = change.signed(effect.step * move.before.estimate), change.signed()
    step = step_cell(effect, result)
    return say("changes.moved", name=name_of(effect), step=step, before=before, now=now)


def _paths(result: Result, changes: Changes) -> Iterator[Chart]:
    response = result.data.response
    for at, effect in enumerate(ranked(result), 1):
        path = changes.paths.get(effect.predictor, ())
        if len(path) > 1 and effect.claim != "withheld":
            yield Chart(
                f"runs-{at}",
                say("changes.path.title", name=name_of(effect), step=step_cell(effect, result)),
                say("changes.path.caption", count=len(path), since=day(path[0][0])),
                say("changes.path.x"),
                say("changes.path.y", response=response.label),
                path_layers(path, effect.step),
                x_categories=tuple(f"{made.day} {made:%b %Y}" for made, _ in path),
                y_unit=change_unit(response),
            )


def _scores(result: Result, changes: Changes) -> list[Part]:
    response = result.data.response
    judged = [each.inside for each in changes.scored if each.inside is not None]
    marks: dict[bool | None, Cell] = {
        True: badge("pass", say("changes.inside")),
        False: badge("fail", say("changes.outside")),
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
        ColumnHead(say("changes.column.row")),
        *numbers(say("changes.column.actual"), say("changes.column.predicted")),
        *ranges(say("changes.column.range")),
        ColumnHead(say("changes.column.result")),
        ColumnHead(say("changes.column.made")),
    ]
    score = say("changes.scores.inside", inside=sum(judged), count=len(judged))
    caption = say("changes.scores.caption", response=response.label)
    return [*text(score if len(judged) > 1 else None), *table(caption, columns, rows, MOST_SCORED)]
