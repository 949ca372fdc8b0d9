"""One table and one config in, one result out."""

import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pipeline.analysis import plotting
from pipeline.analysis.charts import link
from pipeline.analysis.checks import CHECKS
from pipeline.analysis.design import imputation, naming
from pipeline.analysis.design.rows import gather, rows_to_predict, select
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, read_spec
from pipeline.analysis.effects.confounding import control_shifts
from pipeline.analysis.effects.estimates import effects
from pipeline.analysis.models.collinear import twin_alternatives
from pipeline.analysis.models.comparison import compare
from pipeline.analysis.models.covariance import Inference, clusters_of, infer
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.linear import fit_model
from pipeline.analysis.models.submodels import contributions, smaller_model
from pipeline.analysis.prediction.requests import Predicted, predict
from pipeline.analysis.remedies.diagnosis import Diagnosed, diagnose
from pipeline.analysis.summaries.data import describe_data, rows_frame
from pipeline.analysis.summaries.model import account
from pipeline.analysis.validation.trials import Validated, validate
from pipeline.analysis.verdict.reasons import judge
from pipeline.config.schema import Config
from pipeline.data.table import Table
from pipeline.errors import DataError, TooFewRowsError
from pipeline.formatting import counted
from pipeline.results import Effect, Imputation, Interval, LeftOut, Model, Result
from pipeline.results.charts import Chart, Charts, Role
from pipeline.results.messages import Words

MOST_SCATTER_PLOTS = 3


@dataclass(frozen=True)
class Analysis:
    result: Result
    charts: Charts | None  # None if no page is wanted
    rows: pd.DataFrame
    predictions: pd.DataFrame | None
    prediction_ids: list[str | None]
    prediction_notes: tuple[Words, ...] = ()  # the `note` of `predictions` is a place in this
    prediction_horizons: list[int | None] = field(default_factory=list)  # past the last response

    @property
    def predictions_table(self) -> pd.DataFrame | None:
        """With each note written out, once the analysis has been worded."""
        if self.predictions is None:
            return None
        notes = np.array(self.prediction_notes, dtype=object)
        return self.predictions.assign(note=notes[self.predictions["note"]])


@dataclass(frozen=True)
class Declared:
    """The config's own models, fitted."""

    fit: Fit
    left_out: tuple[LeftOut, ...]
    asked: Sample | None
    on_shared_rows: Fit  # on the rows that every alternative can use too
    alternatives: dict[str, Fit]


def analyse(table: Table, config: Config) -> Analysis:
    # Degenerate rows divide by zero on the way to a NaN, which every result turns into None.
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        return _analyse(check(table, config), config)


def check(table: Table, config: Config) -> Declared:
    """Raise what `analyse` would, without the search."""
    spec = read_spec(config, table)
    others = {n: read_spec(keys, table, ("models", n)) for n, keys in config.alternatives().items()}
    pool = gather(table, config, [spec, *others.values()])
    selection = select(pool, [spec])
    fit = shared = _fit(spec, selection.sample)
    alternatives = {}
    if others:
        common = select(pool, [spec, *others.values()]).sample
        shared = fit_model(spec, common)
        alternatives = {name: _fit(other, common) for name, other in others.items()}
    return Declared(
        fit, selection.left_out, rows_to_predict(pool, spec, fit.whole), shared, alternatives
    )


def _fit(spec: ModelSpec, sample: Sample) -> Fit:
    """Fit a model that the config names, or say why there is nothing to fit."""
    fit = fit_model(spec, sample)
    if fit.n < 2 or (fit.df < 1 and not fit.kept.all()):
        raise TooFewRowsError(
            f"too few rows: {counted(fit.n, 'usable row')} cannot fit "
            f"{counted(fit.design.width, 'coefficient')}; add rows or remove predictors"
        )
    if np.ptp(fit.y) == 0:
        raise DataError(
            f"`{spec.response.text}` is constant: it has the same value in every row used, so "
            "there is nothing to explain; check `response` and `where`"
        )
    if not fit.kept[int(spec.intercept) :].any():
        raise DataError("no predictor varies in the rows used; check `predictors` and `where`")
    clusters = clusters_of(fit)
    if spec.cluster and clusters is not None and not clusters.any():
        raise DataError(f"`{spec.cluster.text}` has one value in all rows; remove `cluster`")
    return fit


def _analyse(given: Declared, config: Config) -> Analysis:
    fit, asked = given.fit, given.asked
    diagnosed = diagnose(fit, asked)
    chosen = diagnosed.recommendation
    declared = recommended = infer(fit)
    before = after = account(declared, diagnosed.before, fit, ())
    if chosen.moves:
        recommended = infer(chosen.fit)
        remedies = tuple(dict.fromkeys(move.remedy for move in chosen.moves))
        after = account(recommended, diagnosed.after, fit, remedies)
    validated = validate(fit, asked)
    predicted = predict(recommended, declared, asked) if asked else None
    controls = control_shifts(_widest(given), fit.spec.terms)
    result = Result(
        confidence=config.confidence,
        data=describe_data(fit, given.left_out),
        declared=before,
        recommended=after,
        diagnosis=diagnosed.summary,
        verdict=judge(diagnosed, fit, recommended, validated.summary, after, controls),
        leading=_leading(after),
        validation=validated.summary,
        predictions=predicted.summary if predicted else None,
        comparison=(
            compare(given.on_shared_rows, given.alternatives, len(fit.whole))
            if given.alternatives
            else None
        ),
        contributions=contributions(declared),
        smaller_model=smaller_model(fit),
        controls=controls,
        twin_alternatives=twin_alternatives(fit),
        imputation=_imputation(fit),
    )
    charts = None
    if config.formats:
        charts = _charts(result, declared, recommended, diagnosed, validated, predicted, asked)
    if not predicted:
        return Analysis(result, charts, rows_frame(fit), None, [])
    return Analysis(
        result, charts, rows_frame(fit), predicted.frame, predicted.ids, predicted.notes
    )


def _leading(model: Model) -> tuple[str, ...]:
    """Clear effects first, each kind by its size over the predictor's typical range.

    A category is represented by its surest level: its largest is often a handful of rows.
    """

    def weight(effect: Effect) -> tuple[bool, float]:
        clear = effect.claim in ("higher", "lower") or effect.shape == "turns"
        ends = (effect.over_range.low or 0, effect.over_range.high or 0)
        return clear, min(map(abs, ends)) if clear else -(effect.p or 1)

    return tuple(effect.predictor for effect in sorted(model.effects, key=weight, reverse=True))


def _widest(given: Declared) -> Fit:
    """The declared model, or the alternative that adds most controls to it."""
    spec = given.fit.spec
    wider = (
        fit
        for fit in given.alternatives.values()
        if fit.spec.response == spec.response and set(fit.spec.terms) > set(spec.terms)
    )
    return max([given.fit, *wider], key=lambda fit: len(fit.spec.terms))


def _imputation(fit: Fit) -> Imputation | None:
    sample = fit.whole
    filled = {naming.label(v, sample): int(m.sum()) for v, m in sample.filled.items() if m.any()}
    if not filled:
        return None
    complete = sample.take(~np.any(list(sample.filled.values()), axis=0))
    found = []
    if len(complete) > fit.design.width:
        found = effects(
            infer(fit_model(fit.spec, imputation.fill(complete))), fit.spec.variables, False
        )
    return Imputation(
        filled, len(complete), {e.predictor: Interval(e.estimate, e.low, e.high) for e in found}
    )


def _charts(
    result: Result,
    declared: Inference,
    recommended: Inference,
    diagnosed: Diagnosed,
    validated: Validated,
    predicted: Predicted | None,
    asked: Sample | None,
) -> Charts:
    fit, sample, outcome = declared.fit, declared.fit.whole, declared.fit.spec.outcome
    refitted = not recommended.fit.shares_estimates_with(fit)
    models: dict[Role, Inference] = {"declared": declared}
    if refitted:
        models["recommended"] = recommended
    by_name = {variable.text: variable for variable in fit.spec.variables}
    owner = {effect.predictor: effect.variable for effect in result.recommended.effects}
    leading = [owner[name] for name in result.leading]
    ranked = [by_name[name] for name in dict.fromkeys([*leading, *by_name])]
    scattered = ranked[0 if refitted else 1 :][:MOST_SCATTER_PLOTS]
    data = [link.link_chart(f"scatter-{n}", v, declared, None) for n, v in enumerate(scattered, 1)]
    if sample.timeline:
        data.append(link.time_chart(models))
    remedy: tuple[Chart, ...] = ()
    if refitted and not recommended.fit.exact:
        remedy = (plotting.residuals_chart(recommended.fit, "residuals-after", "recommended"),)
    ran = ((CHECKS[name], found) for name, found in diagnosed.before.items())
    return Charts(
        main=link.link_chart("main", ranked[0], declared, models.get("recommended")),
        data=tuple(data),
        checks={c.id: c.charts(fit, found) if found.tests else () for c, found in ran},
        remedy=remedy,
        validation=(link.validation_chart(validated.shown, outcome, sample),)
        if validated.shown
        else (),
        predictions=link.forecast_charts(predicted.forecast, asked, outcome, sample)
        if predicted and asked
        else (),
    )
