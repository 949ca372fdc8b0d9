"""What a run changed since the entry before it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pipeline.analysis.analyse import Analysis
from pipeline.data.table import Table
from pipeline.publish.history import (
    Conclusions,
    Entry,
    OpenPrediction,
    OpenPredictions,
    StoredEffect,
)
from pipeline.publish.rows import Ledger, RowChanges
from pipeline.results import Interval, Result
from pipeline.results.runs import Changes, EffectMove, Flip, ScoredPrediction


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
        effects={
            e.predictor: StoredEffect(Interval(e.estimate, e.low, e.high), e.reference)
            for e in model.effects
        },
        statuses=statuses,
        model=(model.response, model.errors, *sorted(model.predictors), *sorted(model.remedies)),
        description=str(model.description),
    )


def compare(
    last: Entry,
    entry: Entry,
    stored_ledger: bytes,
    ledger: Ledger,
    scored: tuple[ScoredPrediction, ...],
) -> Changes | None:
    before, now = last.conclusions, entry.conclusions
    if not (before and now):
        return None
    grown = now.rows_used - before.rows_used
    rows = ledger.since(stored_ledger, before.columns == now.columns)
    rows = rows or RowChanges(added=max(grown, 0), removed=max(-grown, 0))
    return Changes(
        previous_run=last.made_at,
        rows_added=rows.added,
        rows_revised=rows.revised,
        rows_removed=rows.removed,
        revised_ids=rows.revised_ids,
        config_changed=last.config != entry.config,
        moved=tuple(
            EffectMove(name, old, effect.interval)
            for name, effect in now.effects.items()
            if (old := _same_effect(before, now, name)) and _outside(effect.interval.estimate, old)
        ),
        flips=tuple(
            Flip(subject, before.statuses[subject], status)
            for subject, status in now.statuses.items()
            if before.statuses.get(subject, status) != status
        ),
        previous_recommendation=None if before.model == now.model else before.description,
        paths={},
        scored=scored,
    )


def with_paths(entries: Sequence[Entry]) -> Changes | None:
    """The last entry's changes, with each effect's path over all the entries."""
    changes, now = entries[-1].changes, entries[-1].conclusions
    if not (changes and now):
        return None
    paths = {
        name: tuple(
            (entry.made_at, interval)
            for entry in entries
            if entry.conclusions and (interval := _same_effect(entry.conclusions, now, name))
        )
        for name in now.effects
    }
    return replace(changes, paths=paths)


def score(
    waiting: OpenPredictions, analysis: Analysis, table: Table, config_response: str, now: datetime
) -> tuple[tuple[ScoredPrediction, ...], OpenPredictions]:
    """Score the predictions whose rows have arrived. Return them, and those that still wait."""
    if not (table.id or table.time):  # a row's number may name another row next time
        return (), OpenPredictions()
    rows = dict(waiting.rows) if waiting.response == config_response else {}
    scored = []
    if rows:
        arrived = analysis.rows[analysis.rows["id"].isin(list(rows))]
        # Where several rows share a name, there is no telling which one was predicted.
        single = arrived.drop_duplicates("id", keep=False)
        for name, actual in zip(single["id"], single["actual"].tolist(), strict=True):
            made_at, predicted = rows[name].made_at, rows[name].predicted
            inside = None if predicted.low is None else not _outside(actual, predicted)
            scored.append(ScoredPrediction(name, made_at, predicted, actual, inside))
        for name in set(arrived["id"]):
            del rows[name]
    rows |= _new_predictions(analysis, now)
    return tuple(scored), OpenPredictions(config_response, rows)


def _new_predictions(analysis: Analysis, now: datetime) -> dict[str, OpenPrediction]:
    if analysis.predictions is None:
        return {}
    frame = analysis.predictions[["value", "low", "high"]].set_axis(analysis.prediction_ids)
    # Several scenarios for one period are no forecast, and nor is a row that is already known.
    ids = frame.index
    frame = frame[ids.notna() & ~ids.duplicated(keep=False) & ~ids.isin(analysis.rows["id"])]
    return {
        name: OpenPrediction(now, Interval(value, _finite(low), _finite(high)))
        for name, value, low, high in frame.itertuples()
        if math.isfinite(value)
    }


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _same_effect(before: Conclusions, now: Conclusions, name: str) -> Interval | None:
    old = before.effects.get(name)
    if old and before.response == now.response and old.reference == now.effects[name].reference:
        return old.interval
    return None


def _outside(value: float, interval: Interval) -> bool:
    if interval.low is None or interval.high is None:
        return False
    # An exact fit has an interval of no width, and rounding is no move.
    return not (interval.low <= value <= interval.high or math.isclose(value, interval.estimate))
