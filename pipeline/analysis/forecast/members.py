"""The forecasts that are combined. Each is the predictors' part, plus a model of what is left."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec, bare_term, is_calendar, variables_of
from pipeline.analysis.design.transforms import Scale
from pipeline.analysis.forecast.grid import Ahead, Model, SeriesModels, cycle_of
from pipeline.analysis.forecast.inputs import is_own_past
from pipeline.analysis.models.covariance import infer
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.models.predict import Predicted, predict
from pipeline.config.terms import Term

NOTICED_AFTER = 6  # periods, before which nobody could have dated a break


def as_known_at(spec: ModelSpec, history: Sample, origin: int) -> tuple[ModelSpec, Sample]:
    """The rows up to an origin, and the model without the breaks that only hindsight shows."""
    assert history.timeline
    rows = history.take(history.timeline.periods <= origin)
    if len(rows) == len(history):
        return spec, history
    unseen = {
        v for v in spec.variables if v.function == "after" and rows.value(v).sum() < NOTICED_AFTER
    }
    return replace(
        spec, terms=tuple(t for t in spec.terms if not unseen & set(variables_of(t)))
    ), rows


def regression(spec: ModelSpec, rows: Sample, ahead: Ahead, trial: bool = True) -> Predicted:
    """Where the response's own lags are predictors, each step's forecast feeds the next."""
    inference = infer(fit_model(spec, rows, trial))
    lags, future, steps = (
        [v for v in spec.variables if is_own_past(v, spec)],
        ahead.rows,
        ahead.steps,
    )
    assert future.timeline
    future = future.setting(
        {v: np.where(steps > (v.number or 1), np.nan, future.value(v)) for v in lags}
    )
    found = predict(inference, future)
    for _ in range(steps.max() - 1 if lags else 0):
        if not np.isnan(found.value).any():
            break
        made = future.setting({spec.outcome: found.value})
        assert made.timeline
        fed = {
            v: made.timeline.lagged(made.value(v.parts[0]), int(v.number or 1), np.nan)
            for v in lags
        }
        future = future.setting(
            {v: np.where(np.isnan(own := future.value(v)), fed[v], own) for v in lags}
        )
        found = predict(inference, future)
    return found


def inputs_of(spec: ModelSpec, history: Sample) -> list[Term]:
    """The terms that a model of the series alone could not stand in for."""

    def is_input(variable: Term) -> bool:
        is_time = is_calendar(variable) or variable.name == history.table.time
        return not (is_time or is_own_past(variable, spec) or variable == history.entity)

    return [term for term in spec.terms if all(map(is_input, variables_of(term)))]


class Adaptive:
    def __init__(
        self, model: Model, power: float, spec: ModelSpec, history: Sample, until: int, horizon: int
    ) -> None:
        """With no terms in `spec`, it leaves the predictors out."""
        self._exposure = spec.exposure
        response = {
            1: spec.outcome,
            0.5: spec.outcome.within("sqrt"),
            0: spec.outcome.within("log"),
        }[power]
        self._response = response
        self._scale = Scale.of(response) if power != 1 else Scale()
        if spec.exposure:
            history = history.setting(
                {spec.outcome: history.value(spec.outcome) / history.value(spec.exposure)}
            )
        self._terms = inputs_of(spec, history)
        calendar = [bare_term(name, history.table) for name in ("trend", "season")]
        calendar = [term for term in calendar if term in history.values]
        assert history.timeline
        if cycle_of(history) < history.timeline.calendar.season_length < len(history) / 2:
            self._terms.append(calendar[-1])  # too long a cycle to smooth
        if self._terms:
            # The slopes come from a model that allows for the trend, the season and memory.
            roomy = (history.timeline.periods <= until).sum() > 3 * cycle_of(history) + 10
            terms = tuple(dict.fromkeys((*self._terms, *calendar[: 2 if roomy else 1])))
            entity = (history.entity,) if history.entity and history.timeline.is_panel else ()
            wide = ModelSpec(response, terms, fixed_effects=entity, autoregression=(1,))
            self._fit = history.remember(
                (wide, until), lambda: fit_model(*as_known_at(wide, history, until))
            )
        self.models = SeriesModels(
            model, history.value(response) - self._part(history), history, until, horizon
        )

    def _part(self, rows: Sample) -> np.ndarray | float:
        """What the predictors add, on this member's scale."""
        return sum(
            self._fit.design.block(term, rows)
            @ self._fit.coefficients[self._fit.design.slices[term]]
            for term in self._terms
        )

    def without_predictors(self, rows: Sample) -> np.ndarray:
        """The response, had the predictors' part always been its mean."""
        part = np.broadcast_to(self._part(rows), len(rows))
        return self._scale.back(rows.value(self._response) - part + np.nanmean(part))

    def forecast(self, ahead: Ahead) -> np.ndarray:
        rates = self._scale.back(self.models.forecast(ahead) + self._part(ahead.rows))
        return rates * (ahead.rows.value(self._exposure) if self._exposure else 1)
