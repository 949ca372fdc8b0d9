"""The data as it was used: its size, each variable's figures, and how they go together."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from pipeline.analysis.checks import linearity
from pipeline.analysis.design import naming
from pipeline.analysis.design.matrix import indicators
from pipeline.analysis.design.response import event_of, kind_of
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.least_squares import chunks
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.predict import limits
from pipeline.analysis.summaries.left_out import summary_of
from pipeline.analysis.verdict.dropped import differ_in_response
from pipeline.config.terms import Term
from pipeline.data.table import Omission
from pipeline.results import Correlations, DataSummary, Variable, finite
from pipeline.results.messages import Message, say

MOST_CODES = 12
QUANTILES = {"min": 0, "q1": 25, "median": 50, "q3": 75, "max": 100}


def describe_data(fit: Fit, left_out: tuple[Omission, ...], predicts: Fit) -> DataSummary:
    sample, table, timeline = fit.whole, fit.whole.table, fit.whole.timeline
    shown = [v for v in fit.spec.variables if not is_calendar(v) and not naming.is_date(v, sample)]
    numbers = [fit.spec.outcome, *(v for v in shown if v not in sample.levels)]
    covariance = _covariance(numbers, sample)
    sds = dict(zip(numbers, np.sqrt(np.diag(covariance)), strict=True))
    return DataSummary(
        rows_read=table.rows_read,
        rows_used=len(sample),
        left_out=tuple(map(summary_of, left_out)),
        notes=(*table.notes, *_hints(fit)),
        response=replace(
            _variable(fit.spec.outcome, sample, sds),
            kind=kind_of(predicts.spec, sample),
            event=event_of(fit.spec.outcome, table),
            per=naming.label(fit.spec.exposure, sample) if fit.spec.exposure else "",
        ),
        predictors=tuple(_variable(variable, sample, sds) for variable in shown),
        correlations=_correlations(numbers, covariance, sample),
        span=(timeline.label(0), timeline.label(len(sample) - 1)) if timeline else None,
        period=naming.period(sample),
        hash=table.hash,
        entity=naming.label(sample.entity, sample) if sample.entity else "",
    )


def _hints(fit: Fit) -> Iterator[Message]:
    sample = fit.sample
    if (dropped := differ_in_response(fit)) and not dropped.matters:
        yield say("note.dropped_differ", count=dropped.count, higher=dropped.higher)
    for term in fit.spec.terms:
        is_number = term.function == "column" and not sample.config.column(term.name).type
        if (
            is_number
            and sample.is_continuous(term)
            and sample.distinct(term) <= MOST_CODES
            and sample.is_count(term)
        ):
            added = fit.score_test(
                fit.whiten(indicators(sample.value(term), np.unique(sample.value(term))))
            )
            if added.testable and added.p < 0.001 and added.share > linearity.FAIL:
                yield say(
                    "note.codes", name=naming.label(term, sample), count=sample.distinct(term)
                )


def _variable(term: Term, sample: Sample, sds: dict[Term, float]) -> Variable:
    names = (term.text, naming.label(term, sample), naming.unit(term, sample))
    if term in sample.levels:
        levels, counts = sample.levels[term], sample.counts(term)
        return Variable(*names, levels={levels[at]: int(counts[at]) for at in sample.present(term)})
    summary = {"mean": float(sample.value(term).mean()), "sd": float(sds[term])}
    summary |= {name: float(sample.percentiles(term)[at]) for name, at in QUANTILES.items()}
    return Variable(*names, summary=summary, is_year=naming.is_year(term, sample))


def _covariance(numbers: list[Term], sample: Sample) -> np.ndarray:
    columns = [sample.value(term) for term in numbers]
    means = np.array([values.mean() for values in columns])[:, None]
    parts = (np.array([values[rows] for values in columns]) - means for rows in chunks(len(sample)))
    return np.sum([part @ part.T for part in parts], axis=0) / (len(sample) - 1)


def _correlations(numbers: list[Term], covariance: np.ndarray, sample: Sample) -> Correlations:
    sds, df = np.sqrt(np.diag(covariance)), len(sample) - 2
    constant = [sample.percentiles(term)[0] == sample.percentiles(term)[100] for term in numbers]
    sds[constant] = np.nan
    pearson = (covariance / sds / sds[:, None]).clip(-1, 1)
    p = special.betainc(df / 2, 0.5, 1 - pearson[0] ** 2) if df else pearson[0] * np.nan

    def table(matrix: np.ndarray) -> tuple[tuple[float | None, ...], ...]:
        return tuple(map(tuple, np.where(np.isfinite(matrix), matrix, np.array(None)).tolist()))

    labels = tuple(naming.label(term, sample) for term in numbers)
    return Correlations(labels, table(covariance), table(pearson), (None, *map(finite, p[1:])))


def rows_frame(fit: Fit) -> pd.DataFrame:
    """Each row used: actual and fitted in the response's own units, and its pull on the fit."""
    sample = fit.whole
    actual = sample.value(fit.spec.outcome)

    def spread(values: np.ndarray) -> np.ndarray:
        if fit.tested is sample:
            return values
        return pd.Series(values, fit.tested.rows).reindex(sample.rows).to_numpy()

    fitted = spread(fit.scale.back(fit.expected))
    fitted = fitted.clip(*limits(fit)) if fit.spec.bounded else fitted
    distances = np.full(fit.n, np.nan) if fit.exact else fit.cooks_distance
    ids = sample.table.ids
    return pd.DataFrame(
        {
            "row": sample.rows,
            "id": (ids if len(ids) == len(sample) else ids.loc[sample.rows]).array,
            "actual": actual,
            "fitted": fitted,
            "residual": actual - fitted,
            "leverage": spread(fit.leverage),
            "cooks_distance": spread(distances),
        },
        copy=False,
    )
