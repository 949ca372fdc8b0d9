"""What a run changed since the entry before it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pipeline.data.table import Table
from pipeline.publish.history import METHOD, Conclusions, Entry, Past, StoredEffect
from pipeline.publish.rows import RowChanges
from pipeline.report.effect_size import EffectSize
from pipeline.results import Effect, Interval, Result
from pipeline.results.runs import Changes, EffectMove, Flip


def conclusions_of(result: Result, table: Table) -> Conclusions:
    model = result.recommended
    statuses: dict[str, str] = {
        "effects": result.verdict.effects,
        "predictions": result.verdict.predictions,
        **{name: finding.status for name, finding in result.declared.assumptions.items()},
    }
    return Conclusions(
        response=result.data.response.name,
        columns=tuple(sorted(table.frame)),
        rows_used=result.data.rows_used,
        effects={effect.predictor: _stored(effect, result) for effect in model.effects},
        statuses=statuses,
        model=(model.response, model.errors, *sorted(model.predictors), *sorted(model.remedies)),
        description=str(model.description),
    )


def compare(past: Past, entry: Entry, rows: RowChanges | None) -> Changes | None:
    """`rows` is None where the ledgers cannot be compared."""
    if past.lost_since:
        return Changes(past.lost_since, gap="history", rows_compared=False)
    last, now = past.entries[-1] if past.entries else None, entry.conclusions
    if not (last and (before := last.conclusions) and now):
        return None
    grown = now.rows_used - before.rows_used
    counted = rows or RowChanges(added=max(grown, 0), removed=max(-grown, 0), compared=False)
    changes = Changes(
        last.made_at,
        counted.added,
        counted.revised,
        counted.removed,
        counted.revised_ids,
        rows_compared=counted.compared,
    )
    if last.method != METHOD:  # any other difference may be the method's, not the data's
        return replace(changes, gap="method")
    return replace(
        changes,
        config_changed=last.config != entry.config,
        moved=tuple(
            EffectMove(name, old.interval, effect.interval, _shown_alike(old, effect))
            for name, effect in now.effects.items()
            if (old := _same_effect(before, now, name)) and _moved(old.interval, effect.interval)
        ),
        flips=tuple(
            Flip(subject, before.statuses[subject], status)
            for subject, status in now.statuses.items()
            if before.statuses.get(subject, status) != status
        ),
        previous_recommendation=None if before.model == now.model else before.description,
    )


def with_paths(entries: Sequence[Entry]) -> Changes | None:
    """The last entry's changes, with each effect as every comparable entry's page showed it."""
    changes, now = entries[-1].changes, entries[-1].conclusions
    if not (changes and now):
        return None
    paths = {
        name: tuple(
            (entry.made_at, shown)
            for entry in entries
            if entry.method == METHOD
            and entry.conclusions
            and (old := _same_effect(entry.conclusions, now, name))
            and (shown := _shown_alike(old, effect))
        )
        for name, effect in now.effects.items()
    }
    return replace(changes, paths=paths)


def _stored(effect: Effect, result: Result) -> StoredEffect:
    size = EffectSize.of(effect, result.data.response)
    return StoredEffect(
        Interval(effect.estimate, effect.low, effect.high),
        effect.reference,
        None if effect.claim == "withheld" else size.interval,
        (None if effect.elasticity else effect.step, size.relative),
    )


def _same_effect(before: Conclusions, now: Conclusions, name: str) -> StoredEffect | None:
    old = before.effects.get(name)
    same = old and before.response == now.response and old.reference == now.effects[name].reference
    return old if same else None


def _shown_alike(old: StoredEffect, now: StoredEffect) -> Interval | None:
    return old.shown if old.scale == now.scale else None


def _moved(before: Interval, now: Interval) -> bool:
    if before.low is None or before.high is None:
        return False
    # An exact fit has an interval of no width, and rounding is no move.
    inside = before.low <= now.estimate <= before.high
    return not (inside or math.isclose(now.estimate, before.estimate))
