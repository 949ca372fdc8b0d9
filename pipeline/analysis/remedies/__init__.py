"""One file per remedy. To add one, list it here and name it in the config's schema."""

from pipeline.analysis.remedies import (
    autoregression,
    center,
    curve,
    differences,
    empirical_intervals,
    interaction,
    intercept,
    response_scale,
    season,
    shift,
    standard_errors,
    stray_rows,
    trend,
    variance_model,
)
from pipeline.analysis.remedies.base import Allowance, Treatment

TREATMENTS: list[Treatment] = [
    response_scale.propose,
    intercept.propose,
    curve.propose,
    interaction.propose,
    variance_model.propose,
    season.propose,
    autoregression.propose,
    trend.propose,
    differences.propose,
    stray_rows.propose,
    shift.propose,
]
ALLOWANCES: list[Allowance] = [
    shift.allow_later_period,
    center.allow,
    standard_errors.allow,
    empirical_intervals.allow,
]
