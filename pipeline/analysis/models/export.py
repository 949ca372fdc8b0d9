"""A fit as statsmodels' own result, for those who want to go on from there."""

from typing import Any

import numpy as np
import pandas as pd
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS, WLS
from statsmodels.robust.norms import TukeyBiweight
from statsmodels.robust.robust_linear_model import RLM

from pipeline.analysis.design.matrix import MAX_COLUMNS, indicators
from pipeline.analysis.models.clusters import clusters_of
from pipeline.analysis.models.covariance import hac_lag, infer
from pipeline.analysis.models.fit import Fit, offset_of, prior_weights
from pipeline.errors import DataError


def as_statsmodels(fit: Fit) -> Any:
    spec, sample = fit.spec, fit.sample
    # statsmodels has no model with memory or a robust fit beside weights, so it gets the rows
    # as they were filtered and weighted.
    whitened = bool(fit.is_linear and (fit.memory or spec.robust_fit))
    rows = pd.Index((fit.tested if whitened else sample).rows, name="row")
    columns = fit.whitened_x if whitened else fit.matrix(sample)
    x = pd.DataFrame(columns, rows, fit.design.names).loc[:, fit.kept]
    y = pd.Series(fit.whitened_y if whitened else sample.value(spec.response), rows)
    y.name = spec.response.text
    if whitened and spec.robust_fit:
        return RLM(y, x, TukeyBiweight()).fit()
    if whitened:
        return OLS(y, x).fit(**_errors(fit))
    x = pd.concat([x, *(each.set_axis(rows) for each in _dummies(fit))], axis=1)
    if not fit.is_linear:
        offset = offset_of(spec, sample) if spec.exposure else None
        model = GLM(
            y, x, fit.family.law(fit.alpha), offset, var_weights=prior_weights(spec, sample)
        )
        return model.fit(scale=None if fit.is_discrete else "X2", **_errors(fit))
    model = OLS(y, x) if fit.root_weights is None else WLS(y, x, fit.root_weights**2)
    return model.fit(**_errors(fit))


def _dummies(fit: Fit) -> list[pd.DataFrame]:
    if fit.absorber and fit.absorber.count > MAX_COLUMNS:
        raise DataError(
            f"statsmodels needs a column for each level of `fixed_effects`, and the "
            f"{fit.absorber.count:,} here are past the limit of {MAX_COLUMNS:,}"
        )
    found = []
    for factor in fit.spec.fixed_effects:
        values, names = fit.sample.value(factor), fit.sample.levels.get(factor)
        levels = np.unique(values)[1:]
        labels = [f"{factor.text}[{names[int(at)] if names else f'{at:.15g}'}]" for at in levels]
        found.append(pd.DataFrame(indicators(values, levels), columns=labels))
    return found


def _errors(fit: Fit) -> dict[str, Any]:
    kinds: dict[str, tuple[str, dict[str, Any]]] = {
        "classical": ("nonrobust", {}),
        "robust": ("HC3", {}),
        "hac": ("HAC", {"maxlags": hac_lag(fit.solution), "use_correction": True}),
        "cluster": ("cluster", {"groups": clusters_of(fit)}),
    }
    kind, settings = kinds[infer(fit).kind]
    return {"cov_type": kind, "cov_kwds": settings, "use_t": not fit.is_discrete}
