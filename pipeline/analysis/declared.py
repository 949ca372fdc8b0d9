"""The config's own models, fitted; or the reason why they cannot be."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.design.future import with_future
from pipeline.analysis.design.rows import gather, rows_to_predict, select
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, read_spec, variables_of
from pipeline.analysis.models.clusters import clusters_of
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.config.schema import Config
from pipeline.config.terms import Term, parse_term
from pipeline.data.table import Omission, Table
from pipeline.errors import ConfigError, DataError, TooFewRowsError, suggestion
from pipeline.formatting import counted


@dataclass(frozen=True)
class Declared:
    fit: Fit
    for_predictions: Fit  # the same, unless the config has a `prediction_model`
    focus: tuple[Term, ...]
    left_out: tuple[Omission, ...]
    asked: Sample | None
    on_shared_rows: Fit  # on the rows that every alternative can use too
    alternatives: dict[str, Fit]


def declare(table: Table, config: Config) -> Declared:
    table = with_future(table, config)
    spec = predicts = read_spec(config, table)
    others = {
        n: read_spec(config.overridden(keys), table, ("models", n))
        for n, keys in config.models.items()
    }
    if config.prediction_model:
        predicts = read_spec(
            config.overridden(config.prediction_model), table, ("prediction_model",)
        )
        if predicts.outcome != spec.outcome:
            raise ConfigError(
                f"`prediction_model` must explain `{spec.outcome.text}` too",
                ("prediction_model", "response"),
            )
    pool = gather(table, config, [spec, predicts, *others.values()])
    selection = select(pool, [spec])
    fit = shared = _fit(spec, selection.sample)
    for_predictions = fit if predicts == spec else _fit(predicts, select(pool, [predicts]).sample)
    alternatives = {}
    if others:
        common = select(pool, [spec, *others.values()]).sample
        shared = fit_model(spec, common)
        alternatives = {name: _fit(other, common) for name, other in others.items()}
    asked = rows_to_predict(pool, predicts, for_predictions.whole)
    return Declared(
        fit,
        for_predictions,
        _focus(config, spec, table),
        (*table.left_out, *selection.left_out),
        asked,
        shared,
        alternatives,
    )


def _focus(config: Config, spec: ModelSpec, table: Table) -> tuple[Term, ...]:
    found: list[Term] = []
    known = {variable.text.casefold(): variable for variable in spec.variables}
    for at, text in enumerate(config.focus):
        for variable in variables_of(parse_term(text, table.frame.columns)):
            # A column that appears only as its lags means those.
            own = [v for v in spec.variables if v == variable] or [
                v
                for name, v in known.items()
                if variable.text.casefold() in (name, *map(str.casefold, v.columns))
            ]
            if not own:
                hint = suggestion(text, (v.text for v in spec.variables)) or "; add it to them"
                raise ConfigError(f"`{text}` is not among the `predictors`{hint}", ("focus", at))
            found += own
    return tuple(dict.fromkeys(found))


def _fit(spec: ModelSpec, sample: Sample) -> Fit:
    """Fit a model that the config names, or say why there is nothing to fit."""
    if len(sample) > 1 and np.ptp(sample.value(spec.response)) == 0:
        same = f"is the same share of `{spec.trials.text}`" if spec.trials else "has the same value"
        raise DataError(
            f"`{spec.response.text}` is constant: it {same} in every row used, so "
            "there is nothing to explain; check `response` and `where`"
        )
    fit = fit_model(spec, sample)
    if fit.n < 2 or (fit.df < 1 and not fit.kept.all()):
        raise TooFewRowsError(
            f"too few rows: {counted(fit.n, 'usable row')} cannot fit "
            f"{counted(fit.design.width, 'coefficient')}; add rows or remove predictors"
        )
    if not fit.kept[int(spec.intercept) :].any():
        if spec.fixed_effects:
            raise DataError(
                "no predictor varies within the levels of `fixed_effects`; use `cluster` instead"
            )
        raise DataError("no predictor varies in the rows used; check `predictors` and `where`")
    clusters = clusters_of(fit)
    if spec.cluster and clusters is not None and not clusters.any():
        raise DataError(f"`{spec.cluster.text}` has one value in all rows; remove `cluster`")
    return fit
