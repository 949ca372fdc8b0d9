"""Future values of the predictors: those that were given, and forecasts of the rest."""

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, is_calendar, lagged_from
from pipeline.analysis.forecast import adaptive
from pipeline.analysis.forecast.grid import Ahead, SeriesModels
from pipeline.config.terms import Term


def is_own_past(variable: Term, spec: ModelSpec) -> bool:
    return variable.function == "lag" and variable.parts[0] in (spec.response, spec.outcome)


def unknown_inputs(specs: list[ModelSpec], asked: Ahead) -> dict[Term, int]:
    """Each variable that some row lacks, with how many periods ahead all rows still have it."""
    found = {}
    for spec in specs:
        for variable in (*spec.inputs, *filter(None, (spec.exposure, spec.weights))):
            if not (is_calendar(variable) or is_own_past(variable, spec)):
                fades = (
                    variable.function == "carry"
                )  # that passes over blanks, so look at its source
                lacking = np.isnan(
                    asked.rows.value(lagged_from(variable) or variable if fades else variable)
                )
                if lacking.any():
                    found[variable] = int(asked.steps[lacking].min()) - 1 + fades
    return found


class Inputs:
    """Numbers are forecast by smoothing. A category, or a step, stays as it last was."""

    def __init__(self, unknown: dict[Term, int], history: Sample, until: int, horizon: int) -> None:
        self.unknown, self._history = unknown, history
        self._models = {
            variable: SeriesModels(
                adaptive.smoothing if self.is_forecast(variable) else _held,
                history.value(variable), history, until, horizon,
            )
            for variable in unknown
        }  # fmt: skip

    def is_forecast(self, variable: Term) -> bool:
        return variable not in self._history.levels and not self._history.is_step(variable)

    def filled(self, ahead: Ahead, pretend: bool) -> Ahead:
        """With `pretend`, the rows are past ones, and what would not have been known is hidden."""
        changes = {}
        for variable, known in self.unknown.items():
            own, seen = ahead.rows.value(variable), self._history.value(variable)
            guess = self._models[variable].forecast(ahead, known)
            # It may grow past all that it has been, but not through zero.
            least = np.nanmin(seen)
            guess = guess.clip(
                least / 2 if least >= 0 else -np.inf, 1 if np.nanmax(seen) == 1 else np.inf
            )
            hidden = (
                ahead.steps > known if pretend or variable.function == "carry" else np.isnan(own)
            )
            changes[variable] = np.where(hidden, guess, own)
        return Ahead(ahead.rows.setting(changes), ahead.origins)


def _held(series: np.ndarray, learned: int, cycle: int, horizon: int) -> adaptive.Paths:
    return adaptive.last_cycle(
        series.round() if np.ptp(series) >= 1 else series, learned, 1, horizon
    )
