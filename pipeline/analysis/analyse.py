"""One table and one config in, one result out.

statsmodels and scipy.stats take a second to load, so the analysis imports them where it calls
them. The trials on unseen rows can then be under way on another core.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import statsmodels.tools.sm_exceptions  # noqa: F401 (loaded later, it would undo `quietly`)

from pipeline.analysis.charts.gallery import gallery
from pipeline.analysis.declared import Declared, declare
from pipeline.analysis.design import imputation, naming
from pipeline.analysis.effects.answer import Answer, answer
from pipeline.analysis.effects.confounding import control_shifts
from pipeline.analysis.effects.estimates import effects
from pipeline.analysis.forecast.outlook import future_of, look_ahead
from pipeline.analysis.models.collinear import twin_alternatives
from pipeline.analysis.models.comparison import compare
from pipeline.analysis.models.covariance import Inference, infer
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.models.submodels import contributions, smaller_model
from pipeline.analysis.prediction.requests import Made, predictions
from pipeline.analysis.remedies.diagnosis import Diagnosed, checked_after, diagnose
from pipeline.analysis.remedies.recommendation import explain, recommend
from pipeline.analysis.summaries.data import describe_data, rows_frame
from pipeline.analysis.summaries.diagnosis import summarise
from pipeline.analysis.summaries.left_out import left_out_frame
from pipeline.analysis.summaries.model import account, effects_model
from pipeline.analysis.validation.trials import Trials, Validated, validate
from pipeline.analysis.verdict.doubts import Findings
from pipeline.analysis.verdict.effects import judge_effects
from pipeline.analysis.verdict.predictions import judge_predictions
from pipeline.aside import Aside, later
from pipeline.config.schema import Config
from pipeline.config.terms import Term
from pipeline.data.table import Table
from pipeline.results import Effect, Imputation, Interval, Result, Verdict
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say


@dataclass(frozen=True)
class Analysis:
    result: Result
    charts: Charts | None  # None if no page is wanted
    rows: pd.DataFrame
    left_out: pd.DataFrame
    predictions: pd.DataFrame | None
    prediction_ids: list[str | None]
    prediction_notes: tuple[Words, ...] = ()  # the `note` of `predictions` is a place in this
    prediction_horizons: list[int | None] = field(default_factory=list)  # past the last response

    @property
    def left_out_table(self) -> pd.DataFrame:
        reasons = np.array([each.reason for each in self.result.data.left_out], dtype=object)
        return self.left_out.assign(reason=reasons[self.left_out["reason"]])

    @property
    def predictions_table(self) -> pd.DataFrame | None:
        """With each note written out, once the analysis has been worded."""
        if self.predictions is None:
            return None
        notes = np.array(self.prediction_notes, dtype=object)
        return self.predictions.assign(note=notes[self.predictions["note"]])


def analyse(table: Table, config: Config, aside: Aside = later) -> Analysis:
    with quietly():
        return _analyse(declare(table, config), config, aside)


def check(table: Table, config: Config) -> None:
    """Raise what `analyse` would, without the search."""
    with quietly():
        declare(table, config)


@contextmanager
def quietly() -> Iterator[None]:
    """Degenerate rows divide by zero on the way to a NaN, which every result turns into None."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield


def predict_only(table: Table, config: Config) -> Made:
    """The predictions that `analyse` would make, for a table that has rows to predict."""
    with quietly():
        given = declare(table, config)
        trials = Trials(given.for_predictions, given.asked)
        made = _predict(given, diagnose(given.fit, given.asked), infer(given.fit), trials)[-1]
    assert made
    return made


def _predict(
    given: Declared, diagnosed: Diagnosed, declared: Inference, trials: Trials
) -> tuple[Validated, Inference, Made | None]:
    """The model that predicts, once it has held up on unseen rows, and what it says."""
    asked, start, chosen = given.asked, given.for_predictions, diagnosed.recommendation
    if start is not given.fit:
        chosen = recommend(start, asked, explain(start, asked, start.sample.config.remedies))
    outlook = look_ahead(start, chosen, asked) if asked else None
    validated = outlook.validated if outlook else validate(start, chosen, trials)
    fit = validated.recommendation.fit
    recommended = declared if fit is given.fit else infer(fit)
    made = predictions(recommended, declared, asked, outlook) if asked else None
    return validated, recommended, made


def _analyse(given: Declared, config: Config, aside: Aside) -> Analysis:
    fit = given.fit
    is_forecast = given.asked and future_of(given.asked, given.for_predictions)  # has its own
    trials = Trials(given.for_predictions, given.asked, later if is_forecast else aside)
    diagnosed, declared = diagnose(fit, given.asked), infer(fit)
    answered = answer(fit, diagnosed.recommendation, given.focus)
    validated, recommended, made = _predict(given, diagnosed, declared, trials)
    chosen = validated.recommendation
    controls = control_shifts(_widest(given), fit.spec.terms)
    found = Findings(diagnosed, answered, controls)
    on_effects, reported = judge_effects(found)
    checked = checked_after(diagnosed, chosen)
    diagnosis = summarise(diagnosed, chosen, checked, answered)
    before = account(
        declared, diagnosed.before, _as_declared(declared, diagnosed, reported), fit.spec.variables
    )
    after = before if recommended is declared else account(recommended, checked, (), ())
    for_effects = tuple(dict.fromkeys(each.remedy for each in diagnosis.for_effects))
    after = replace(
        after,
        effects=reported,
        remedies=tuple(dict.fromkeys((*(move.remedy for move in chosen.moves), *for_effects))),
        effects_model=effects_model(answered, for_effects),
    )
    summary = made.summary if made else None
    on_predictions = judge_predictions(
        found, after, diagnosis.untreated, validated.summary, summary
    )
    result = Result(
        confidence=config.confidence,
        data=describe_data(fit, given.left_out, chosen.fit),
        declared=before,
        recommended=after,
        diagnosis=diagnosis,
        verdict=Verdict(on_effects[0].level, on_predictions[0].level, on_effects, on_predictions),
        leading=_leading(reported, given.focus, answered),
        validation=validated.summary,
        predictions=summary,
        comparison=compare(given.on_shared_rows, given.alternatives, len(fit.whole))
        if given.alternatives
        else None,
        contributions=contributions(declared),
        smaller_model=smaller_model(fit),
        controls=controls,
        twin_alternatives=twin_alternatives(fit),
        imputation=_imputation(fit),
        focus=tuple(variable.text for variable in given.focus),
    )
    charts = None
    if config.formats:
        charts = gallery(result, answered, declared, diagnosed, validated, made)
    rows = rows_frame(chosen.fit), left_out_frame(given.left_out, fit.whole.table)
    if not made:
        return Analysis(result, charts, *rows, None, [])
    return Analysis(result, charts, *rows, made.frame, made.ids, made.notes, made.horizons)


def _as_declared(
    declared: Inference, diagnosed: Diagnosed, reported: tuple[Effect, ...]
) -> tuple[Effect, ...]:
    """The declared model's own effects, withheld where its checks leave nothing of them."""
    found = effects(declared, declared.fit.spec.variables)
    caveats = {effect.predictor: effect.caveat for effect in reported if effect.claim == "withheld"}
    if diagnosed.before["stationarity"].status == "fail":
        caveats = {effect.predictor: say("doubt.merely_trend") for effect in found}
    return tuple(
        replace(e, claim="withheld", caveat=caveats[e.predictor]) if e.predictor in caveats else e
        for e in found
    )


def _leading(
    found: tuple[Effect, ...], focus: tuple[Term, ...], answered: Answer
) -> tuple[str, ...]:
    """The focus first; then clear effects, each by its size over the predictor's typical range.

    A category is represented by its surest level: its largest is often a handful of rows.
    """
    alpha = 1 - answered.inference.fit.sample.config.confidence

    def weight(effect: Effect) -> tuple[bool, bool, bool, bool, float]:
        clear = effect.claim in ("higher", "lower") or effect.shape == "turns"
        now = effect.immediate
        clear |= bool(now and (now.low or 0) * (now.high or 0) > 0)
        linked = clear if effect.term_p is None else effect.term_p < alpha
        ends = (effect.over_range.low or 0, effect.over_range.high or 0)
        first = any(variable.text == effect.variable for variable in focus)
        size = min(map(abs, ends)) if clear else -(effect.p or 1)
        return first, effect.claim != "withheld", linked, clear, size

    return tuple(effect.predictor for effect in sorted(found, key=weight, reverse=True))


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
