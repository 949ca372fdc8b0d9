"""One file per remedy. To add one, list it here and name it in the config's schema."""

from pipeline.analysis.remedies import (
    autoregression,
    center,
    curve,
    differences,
    empirical_intervals,
    family,
    fixed_effects,
    interaction,
    intercept,
    lags,
    response_scale,
    season,
    shift,
    standard_errors,
    stray_rows,
    trend,
    variance_model,
)
from pipeline.analysis.remedies.base import Allowance, Opening, Treatment

OPENINGS: list[Opening] = [family.opening, fixed_effects.opening]
# Each with the remedies that it can propose.
TREATMENTS: dict[Treatment, tuple[str, ...]] = {
    response_scale.propose: tuple(response_scale.SCALES),
    family.propose: ("negative_binomial",),
    intercept.propose: ("intercept",),
    curve.propose: tuple(curve.REMEDIES.values()),
    interaction.propose: ("interaction",),
    variance_model.propose: ("variance_model",),
    season.propose: ("season",),
    autoregression.propose: ("autoregression",),
    trend.propose: ("trend",),
    differences.propose: ("differences",),
    lags.propose: ("lags",),
    stray_rows.propose: ("exclude_rows", "robust_fit"),
    shift.propose: ("shift",),
}
ALLOWANCES: list[Allowance] = [
    shift.allow_later_period,
    center.allow,
    standard_errors.allow,
    empirical_intervals.allow,
]
