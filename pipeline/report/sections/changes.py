"""What is different since the last run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.formatting import day, day_and_time
from pipeline.report import document as doc
from pipeline.report.cells import change_unit, distance, likely_range, measured
from pipeline.report.document import Cell, Part, badge
from pipeline.report.effect_size import EffectSize
from pipeline.report.own_charts import path_layers
from pipeline.report.phrases import name_of, ranked, step_cell
from pipeline.results import Result
from pipeline.results.charts import Chart
from pipeline.results.messages import Words, say
from pipeline.results.runs import Changes, EffectMove, Flip, Group, OverviewChanges

MOST_MOVES = 6
MOST_PATHS = 4
MOST_SCORED = 12
MOST_GROUPS = 50
GAPS = {"method": "changes.method", "history": "changes.history_lost"}


def changes_since(result: Result, changes: Changes | None) -> list[Part]:
    if changes is None:
        return []
    return [
        *_compared_with(changes),
        *doc.bullets(change_sentences(result, changes)),
        *doc.figures(list(_paths(result, changes))[:MOST_PATHS]),
        *doc.headed(say("changes.scores"), _scores(result, changes) + _record(result, changes)),
    ]


def overview_changes(groups: Sequence[Group], changes: OverviewChanges | None) -> list[Part]:
    """Each group's changes in the words of its own page. Changed conclusions come first."""
    if changes is None:
        return []
    said = [say(GAPS[changes.gap], when=day_and_time(changes.previous_run))] if changes.gap else []
    named = {"changes.groups.added": changes.added, "changes.groups.lost": changes.lost}
    said += [say(code, groups=names) for code, names in named.items() if names]
    told = [(g, g.result, c) for g in groups if g.result and (c := changes.groups.get(g.value))]
    told.sort(key=lambda each: not (each[2].moved or each[2].flips))
    if changes.unchanged:
        said.append(say("changes.groups.unchanged", count=changes.unchanged))
    rows = (
        [doc.linked(g.value, g.link), doc.together(*_sentences(result, c, c.gap != changes.gap))]
        for g, result, c in told
    )
    heads = doc.columns("changed_group", prose="what_changed")
    table = doc.table(say("changes.groups.table"), heads, rows, MOST_GROUPS)
    return [*_compared_with(changes), *doc.bullets(said), *table]


def change_sentences(result: Result, changes: Changes) -> Iterator[Words]:
    return _sentences(result, changes, with_gap=True)


def _compared_with(changes: Changes | OverviewChanges) -> list[Part]:
    when = day_and_time(changes.previous_run)
    return doc.note(None if changes.gap == "history" else say("changes.compared", when=when))


def _sentences(result: Result, changes: Changes, with_gap: bool) -> Iterator[Words]:
    if changes.gap != "history":
        yield from _rows(changes)
    if changes.gap:
        yield from [say(GAPS[changes.gap], when=day_and_time(changes.previous_run))] * with_gap
        return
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


def _rows(changes: Changes) -> Iterator[Words]:
    counts = {
        "changes.rows.added": changes.rows_added,
        "changes.rows.revised": changes.rows_revised,
        "changes.rows.removed": changes.rows_removed,
    }
    ids = changes.revised_ids[:4]
    if told := [say(code, count=count, ids=ids) for code, count in counts.items() if count]:
        yield say("changes.rows", told=told)
    if not changes.rows_compared:
        yield say("changes.rows.uncompared")
    elif not told:
        yield say("changes.rows.same")


def _flip(flip: Flip, result: Result) -> Words:
    before, now = (say(f"changes.state.{state}") for state in (flip.before, flip.now))
    if finding := result.declared.assumptions.get(flip.subject):
        return say("changes.check", title=finding.title, before=before, now=now)
    return say(f"changes.verdict.{flip.subject}", before=before, now=now)


def _move(move: EffectMove, result: Result) -> Words:
    effect = next(e for e in result.recommended.effects if e.predictor == move.predictor)
    if effect.claim == "withheld":
        return say("changes.withheld", name=name_of(effect))
    size = EffectSize.of(effect, result.data.response)
    said = {"name": name_of(effect), "step": step_cell(effect, result), "now": size.signed()}
    if move.shown_before is None:
        return say("changes.moved_to", **said)
    return say("changes.moved", before=replace(size, interval=move.shown_before).signed(), **said)


def _paths(result: Result, changes: Changes) -> Iterator[Chart]:
    response = result.data.response
    for at, effect in enumerate(ranked(result), 1):
        path, size = changes.paths.get(effect.predictor, ()), EffectSize.of(effect, response)
        if len(path) > 1 and effect.claim != "withheld":
            yield Chart(
                f"runs-{at}",
                say("changes.path.title", name=name_of(effect), step=step_cell(effect, result)),
                say("changes.path.caption", count=len(path), since=day(path[0][0])),
                say("changes.path.x"),
                say("changes.path.y", response=response.label),
                path_layers(path, size.factor),
                x_categories=tuple(f"{made.day} {made:%b %Y}" for made, _ in path),
                y_unit="%" if size.relative else change_unit(response),
            )


def _ahead(horizon: int | None, result: Result) -> Words | None:
    return say("changes.ahead", count=horizon, period=result.data.period) if horizon else None


def _scores(result: Result, changes: Changes) -> list[Part]:
    response = result.data.response
    marks: dict[bool | None, Cell] = {
        True: badge("pass", say("changes.inside")),
        False: badge("fail", say("changes.outside")),
    }
    rows = []
    for each in changes.scored:
        actual: Words = measured(each.actual, response)
        if each.was is not None:
            actual = say("changes.corrected", actual=actual, was=measured(each.was, response))
        made = _ahead(each.horizon, result), day(each.made_at)
        predicted = likely_range(each.predicted, response)
        rows.append([each.id, actual, *predicted, marks.get(each.inside), *made])
    heads = doc.columns("row", "actual prediction", "likely") + doc.columns("result ahead made_on")
    caption = say("changes.scores.caption", response=response.label)
    return doc.table(caption, heads, rows, MOST_SCORED)


def _record(result: Result, changes: Changes) -> list[Part]:
    """Left out while it would only repeat a single new score."""
    if sum(each.count for each in changes.record) <= min(len(changes.scored), 1):
        return []
    response, others = result.data.response, any(each.horizon for each in changes.record)
    rows = (
        [
            _ahead(each.horizon, result) or (say("changes.ahead.other") if others else None),
            f"{each.count:,}",
            distance(each.miss, response),
            say(
                "changes.high" if each.bias > 0 else "changes.low",
                by=distance(abs(each.bias), response),
            ),
            say("changes.held", inside=each.inside, count=each.ranged) if each.ranged else None,
        ]
        for each in changes.record
    )
    heads = doc.columns("ahead", "scored record_miss record_bias record_inside")
    return doc.table(say("changes.record"), heads, rows, 2 * MOST_SCORED)
