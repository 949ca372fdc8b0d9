"""Forecast from rolling origins, then from the last period, and combine the members."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.forecast import adaptive
from pipeline.analysis.forecast.grid import Ahead, Model, SeriesModels, cycle_of
from pipeline.analysis.forecast.inputs import Inputs, unknown_inputs
from pipeline.analysis.forecast.members import Adaptive, as_known_at, inputs_of, regression
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term
from pipeline.errors import DataError

MOST_ORIGINS, STRETCHES = 24, 2
MOST_SERIES_FOR_ARIMA = 10
# Before any miss is seen. The last counts only where the predictors had to be forecast too.
PRIORS = {
    "regression": 0.15,
    "smoothing": 0.45,
    "arima": 0.4,
    "last_cycle": 0.35,
    "without_predictors": 0.7,
}
TRUST_IN_MISSES = 3  # a member that has missed by a quarter more gets half of its prior


@dataclass(frozen=True)
class Rolled:
    """Each forecast from an earlier origin."""

    positions: np.ndarray  # of its row
    origins: np.ndarray
    steps: np.ndarray
    stretch: np.ndarray
    declared: np.ndarray  # value, low and high
    members: np.ndarray  # a row for each


class Forecaster:
    """What can be learned up to one period, and then used from that or any later origin."""

    def __init__(
        self, spec: ModelSpec, history: Sample, unknown: dict[Term, int], until: int, horizon: int
    ) -> None:
        assert history.timeline
        self.spec, self.history = spec, history
        self.inputs = Inputs(unknown, history, until, horizon)
        self.adaptive: dict[str, Adaptive] = {}
        power = power_of(spec, history)
        if spec.adaptive:
            members: dict[str, tuple[Model, float, ModelSpec]] = {
                "smoothing": (adaptive.smoothing, power, spec),
                "last_cycle": (adaptive.last_cycle, power, replace(spec, terms=())),
            }
            if len(history.timeline.lengths) <= MOST_SERIES_FOR_ARIMA:
                members["arima"] = (adaptive.arima, max(power, 0.5), spec)
            if inputs_of(spec, history):
                members["without_predictors"] = (adaptive.smoothing, power, replace(spec, terms=()))
            self.adaptive = {
                name: Adaptive(*each, history, until, horizon) for name, each in members.items()
            }

    def members(self, ahead: Ahead, origin: int) -> dict[str, np.ndarray]:
        own = regression(*as_known_at(self.spec, self.history, origin), ahead).value
        return {"regression": own} | {
            name: each.forecast(ahead) for name, each in self.adaptive.items()
        }

    def growth(self, horizon: int) -> np.ndarray:
        models = [
            self.adaptive[name].models for name in ("smoothing", "arima") if name in self.adaptive
        ]
        if not models:
            assert self.history.timeline
            values, last = self.history.value(self.spec.outcome), self.history.timeline.periods[-1]
            models = [SeriesModels(adaptive.smoothing, values, self.history, last, horizon)]
        return np.mean([each.growth for each in models], axis=0)


def power_of(spec: ModelSpec, history: Sample) -> float:
    """The scale on which the series' spread is steadiest; in a panel, the longest one's."""

    def find() -> float:
        assert history.timeline
        values = history.value(spec.outcome)
        longest = values[history.timeline.longest]
        power = adaptive.steadiest_power(longest[-400:], cycle_of(history))
        return 1 if values.min() < 0 else max(power, 0.5) if values.min() == 0 else power

    return history.remember(("power", spec.outcome), find)


def roll(spec: ModelSpec, declared: Fit, asked: Ahead) -> Rolled | None:
    """From origins in the later half, at the horizon asked for, knowing only what will be known."""
    history, horizon = declared.whole, int(asked.steps.max())
    assert history.timeline
    periods, unknown = history.timeline.periods, unknown_inputs([spec, declared.spec], asked)
    each = np.unique(periods)
    reach = max(5 * cycle_of(history), 4 * horizon, 48)
    candidates = each[max(len(each) // 2, len(each) - reach, 6) : -1]
    origins = (
        candidates[np.unique(np.linspace(0, len(candidates) - 1, MOST_ORIGINS).round().astype(int))]
        if len(candidates)
        else candidates
    )
    parts = []
    for stretch, some in enumerate(filter(len, np.array_split(origins, STRETCHES))):
        try:
            forecaster = Forecaster(spec, history, unknown, some[0], horizon)
        except DataError:
            continue
        for origin in some:
            positions = np.flatnonzero((periods > origin) & (periods <= origin + horizon))
            if not len(positions):
                continue
            ahead = Ahead(history.take(positions), np.full(len(positions), origin))
            ahead = forecaster.inputs.filled(ahead, pretend=True)
            try:
                plain = regression(*as_known_at(declared.spec, history, origin), ahead).stacked
                members = np.array(list(forecaster.members(ahead, origin).values()))
            except DataError:  # too few rows as yet
                continue
            # A member that cannot predict a row, as of a new category, leaves it to the rest.
            members = np.where(
                np.isfinite(members), members, np.nanmean([*members, plain[0]], axis=0)
            )
            fields = (
                positions,
                ahead.origins,
                ahead.steps,
                np.full(len(positions), stretch),
                plain,
                members,
            )
            parts.append([field[..., np.isfinite(plain[0])] for field in fields])
    joined = [np.concatenate(field, axis=-1) for field in zip(*parts, strict=True)]
    return Rolled(*joined) if parts and len(joined[0]) else None


def weights(names: list[str], misses: np.ndarray, with_bare: bool) -> np.ndarray:
    """The priors, moved towards the members that have missed by less."""
    found = np.array([PRIORS[name] * (with_bare or name != "without_predictors") for name in names])
    if misses.size:
        sizes = np.abs(misses).mean(axis=1) + np.finfo(float).tiny
        found = found * (sizes.min() / sizes) ** TRUST_IN_MISSES
    return found / found.sum()
