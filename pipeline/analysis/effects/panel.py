"""Entities followed over time: what to absorb, and whether paths were parallel before a step."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, is_calendar, variables_of
from pipeline.analysis.models.absorb import MOST_OTHER_LEVELS
from pipeline.analysis.models.clusters import within_and_between
from pipeline.analysis.models.covariance import Estimate
from pipeline.analysis.models.fit import Fit, absorber_for
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.models.small_sample import infer_effects
from pipeline.config.terms import Term, column
from pipeline.errors import DataError

DIFFER = 0.15  # a hint is enough, since absorbing costs little where it is not needed
MOST_GAPS = 8  # periods shown on each side of a step


def period_of(sample: Sample) -> Term | None:
    """The time column, if entities share their periods."""
    timeline, entity = sample.timeline, sample.entity
    if not (timeline and entity and sample.table.time):
        return None
    periods = sample.codes(column(sample.table.time))
    cells = len(pd.unique(sample.codes(entity).astype(np.int64) * (periods.max() + 1) + periods))
    shared = cells >= 2 * max(periods.max() + 1, sample.codes(entity).max() * 0.75)
    return column(sample.table.time) if shared and periods.max() < MOST_OTHER_LEVELS else None


def to_absorb(fit: Fit) -> list[Term]:
    """In a panel, entities and periods; otherwise groups, if within and between may differ."""
    sample, entity, period = fit.sample, fit.sample.entity, period_of(fit.sample)
    if not entity or fit.spec.fixed_effects:
        return []
    found = [] if period else within_and_between(fit)
    if not (period or any(each.p * len(found) < DIFFER for each in found)):
        return []
    chosen: list[Term] = []
    for factor in filter(None, (entity, period)):
        declared = factor in sample.levels and factor in fit.spec.variables
        if not declared and _leaves_something(
            replace(fit.spec, fixed_effects=(*chosen, factor)), sample
        ):
            chosen.append(factor)
    return chosen


def _leaves_something(spec: ModelSpec, sample: Sample) -> bool:
    absorber = absorber_for(spec, sample, None)
    assert absorber
    own = (v for v in spec.variables if not is_calendar(v) and v not in spec.fixed_effects)
    return len(sample) - absorber.count > 10 and any(
        np.ptp(absorber.within(sample.value(v))) > 0 for v in own
    )


@dataclass(frozen=True)
class EventStudy:
    variable: Term
    staggered: bool  # entities took the step at different dates
    drift: Estimate | None  # of the gap before the step, per period
    gaps: dict[int, Estimate]  # by periods since the step, against the last period before it


def event_study(variable: Term, fit: Fit, with_gaps: bool) -> EventStudy | None:
    sample, period = fit.sample, period_of(fit.sample)
    if not (period and sample.entity and sample.timeline and sample.is_step(variable)):
        return None
    on, periods = sample.value(variable) == sample.value(variable).max(), sample.timeline.periods
    entities = sample.codes(sample.entity)
    first, starts = (
        pd.Series(values).groupby(entities).transform("min").to_numpy()
        for values in (periods, np.where(on, periods, np.inf))
    )
    takes_it = np.isfinite(starts) & (starts > first)
    since = np.where(takes_it, periods - starts, -1)
    staggered = len(np.unique(starts[takes_it])) > 1
    if not staggered and takes_it.all():
        return None  # there is nobody to compare with
    others = tuple(
        t
        for t in fit.spec.terms
        if variable not in t.walk() and not set(variables_of(t)) & {period, sample.entity}
    )
    spec = replace(
        fit.spec, fixed_effects=(sample.entity, period), cluster=fit.spec.cluster or sample.entity,
        family="poisson" if fit.scale.is_log and not fit.is_linear else "normal", trials=None,
        differences=False, autoregression=(),
    )  # fmt: skip

    def estimates(columns: dict[int, np.ndarray], rows: np.ndarray) -> dict[int, Estimate]:
        terms = {key: Term("gap", name=str(key)) for key in columns}
        some = sample.setting({terms[key]: values for key, values in columns.items()}).take(rows)
        try:
            gapped = fit_model(replace(spec, terms=(*terms.values(), *others)), some)
        except DataError:  # as where some period has no events
            return {}
        inference = infer_effects(gapped)
        known = inference.fit.kept[1:] & (inference.df > 0)
        return {key: inference.coefficient(at + 1) for at, key in enumerate(terms) if known[at]}

    drift = estimates({0: 1.0 * (since + 1)}, ~on).get(0) if since.min() < -1 else None
    near = since.clip(-MOST_GAPS, MOST_GAPS - 1)
    columns = {int(at): 1.0 * (near == at) for at in np.unique(near) if at != -1}
    gaps = estimates(columns, np.ones(len(on), bool)) if with_gaps else {}
    return EventStudy(variable, staggered, drift, gaps)
