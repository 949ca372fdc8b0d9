"""A forecast with its ranges, its test on unseen rows, and what it is made of."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pipeline.analysis.design import naming
from pipeline.analysis.design.future import FEWEST_PERIODS, MOST_SERIES
from pipeline.analysis.design.response import kind_of
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import is_calendar
from pipeline.analysis.forecast.combine import Forecaster, Rolled, power_of, roll, weights
from pipeline.analysis.forecast.grid import Ahead
from pipeline.analysis.forecast.inputs import is_own_past, unknown_inputs
from pipeline.analysis.forecast.members import regression
from pipeline.analysis.forecast.ranges import Misses, Ranges
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.predict import Predicted, limits
from pipeline.analysis.remedies.base import Move, setting
from pipeline.analysis.remedies.recommendation import Recommendation, plainer
from pipeline.analysis.validation.guesses import GUESSES, guesses
from pipeline.analysis.validation.scores import MARGIN
from pipeline.analysis.validation.trials import FEWEST_HELD_OUT, RUNGS, HeldOut, Judge, Validated
from pipeline.results import Forecast, Validation
from pipeline.results.messages import say

ADAPTIVE = Move(
    "adaptive",
    "independence",
    say("action.adaptive"),
    setting(adaptive=True),
    why=say("outcome.adaptive"),
    fixes=False,
)
SMALL_COUNT = 10
MOST_HORIZONS_SCORED = 36


@dataclass(frozen=True)
class Outlook:
    validated: Validated
    which: np.ndarray  # of the rows asked for
    ahead: Ahead  # those rows, with what was assumed filled in
    predicted: Predicted
    parts: dict[str, np.ndarray]  # of each value
    summary: Forecast


def future_of(asked: Sample, fit: Fit) -> tuple[np.ndarray, Ahead] | None:
    """The rows that are dated after the last response of their series, if they can be forecast."""
    timeline, past = asked.timeline, fit.whole.in_sequence
    if not (timeline and past) or len(past.lengths) > MOST_SERIES:
        return None
    last = past.latest_before(timeline.series, np.full(len(asked), 2**38))
    steps, periods = timeline.periods - past.periods[last], len(np.unique(past.periods))
    which = timeline.dated & (last >= 0) & (steps > 0)
    if not which.any() or (
        not asked.config.forecast and periods < max(FEWEST_PERIODS, steps[which].max())
    ):
        return None
    return which, Ahead(asked.take(which), past.periods[last[which]])


def look_ahead(declared: Fit, chosen: Recommendation, asked: Sample) -> Outlook | None:
    """None where the model's own predictions are all that is wanted."""
    if not (future := future_of(asked, declared)):
        return None
    (which, ahead), history, spec = future, declared.whole, chosen.fit.spec
    kind = kind_of(spec, history)
    may_adapt = "adaptive" in history.config.remedies and (kind != "chance" or spec.trials)
    needed = unknown_inputs([spec], ahead) or any(is_own_past(v, spec) for v in spec.variables)
    required = spec.adaptive or needed or history.config.forecast
    if not (may_adapt or required):
        return None
    first = made = _Making(declared, _adapting(chosen) if may_adapt else chosen, ahead, kind)
    if made.loses:
        plain = plainer(declared, chosen)[-1]
        if may_adapt and chosen.moves:
            made = _Making(declared, _adapting(plain), ahead, kind)
        if made.loses and not required:
            return None  # as if it could not adapt, which is also what the pinned YAML will do
        made = _Making(declared, plain, ahead, kind) if made.loses else made
        made.lost = first
    return made.outlook(which)


def _adapting(chosen: Recommendation) -> Recommendation:
    if chosen.fit.spec.adaptive:
        return chosen
    fit = replace(chosen.fit, spec=replace(chosen.fit.spec, adaptive=True, bounded=True))
    return replace(chosen, fit=fit, moves=(*chosen.moves, ADAPTIVE))


class _Making:
    def __init__(self, declared: Fit, chosen: Recommendation, ahead: Ahead, kind: str) -> None:
        self.chosen, self.spec, self.history = chosen, chosen.fit.spec, declared.whole
        assert self.history.timeline
        self.last, horizon = self.history.timeline.periods[-1], int(ahead.steps.max())
        self.unknown = unknown_inputs([self.spec], ahead)
        self.forecaster = Forecaster(self.spec, self.history, self.unknown, self.last, horizon)
        self.ahead = self.forecaster.inputs.filled(ahead, pretend=False)
        self.names = ["regression", *self.forecaster.adaptive]
        self.judge = Judge(self.history, kind)
        self.lost: _Making | None = None  # the forecast that this one took the place of
        outcome = self.history.value(self.spec.outcome)
        small = self.history.is_count(self.spec.outcome) and np.median(outcome) < SMALL_COUNT
        growth, confidence = self.forecaster.growth(horizon), self.history.config.confidence
        # A fading mean is known for as long as its own predictor is, so it is not listed.
        self.given = {v: known for v, known in self.unknown.items() if v.function != "carry"}
        power, given_until = power_of(self.spec, self.history), tuple(sorted(self.given.values()))
        self.ranges = Ranges(power, growth, confidence, bool(small), given_until)
        self.rolled = roll(self.spec, declared, ahead)
        if self.rolled and len(np.unique(self.rolled.positions)) < FEWEST_HELD_OUT:
            self.rolled = None
        self.held_out = self._held_out(self.rolled) if self.rolled else None

    def _weights(self, known: np.ndarray | slice = slice(None)) -> np.ndarray:
        misses = np.zeros((len(self.names), 0))
        if rolled := self.rolled:
            misses = (rolled.members - self.history.value(self.spec.outcome)[rolled.positions])[
                :, known
            ]
        return weights(self.names, misses, bool(self.unknown))

    def _with_ranges(
        self, values: np.ndarray, steps: np.ndarray, past: np.ndarray, among: np.ndarray
    ) -> np.ndarray:
        assert self.rolled
        rolled, actual = self.rolled, self.history.value(self.spec.outcome)
        fields = (past, actual[rolled.positions], rolled.steps, rolled.origins + rolled.steps)
        found = self.ranges.around(values, steps, Misses(*(each[among] for each in fields)))
        return found.clip(*limits(self.chosen.fit))

    def _held_out(self, rolled: Rolled) -> HeldOut:
        """Each stretch is weighted by the misses before it, and ranged by those outside it."""
        history, spec = self.history, self.spec
        assert history.timeline
        self.past, naive = np.empty(len(rolled.steps)), np.empty((len(GUESSES), len(rolled.steps)))
        for origin in np.unique(rolled.origins):
            own, known = rolled.origins == origin, history.take(history.timeline.periods <= origin)
            self.past[own] = (
                self._weights(rolled.origins + rolled.steps <= origin) @ rolled.members[:, own]
            )
            naive[:, own] = guesses(
                known, history.take(rolled.positions[own]), known, replace(spec, terms=())
            )
        said = np.empty((3, len(self.past)))
        for stretch in np.unique(rolled.stretch):
            own = rolled.stretch == stretch
            said[:, own] = self._with_ranges(
                self.past[own], rolled.steps[own], self.past, own if own.all() else ~own
            )
        trials = history.value(spec.trials) if spec.trials else np.ones(len(history))
        actual = history.value(spec.outcome)[rolled.positions]
        return HeldOut(
            rolled.positions,
            rolled.stretch,
            actual,
            trials[rolled.positions],
            naive,
            rolled.declared,
            np.array([said] * RUNGS),
        )

    @property
    def loses(self) -> bool:
        yes_or_no = self.judge.kind == "chance" and not self.spec.trials
        if not (rows := self.held_out) or not self.chosen.moves or yes_or_no:
            return False
        ours, plain = (
            np.abs(said[0] - rows.actual).mean() for said in (rows.rungs[0], rows.declared)
        )
        return bool(ours > (1 + MARGIN) * plain)

    def _values(self, ahead: Ahead) -> np.ndarray:
        members, shares = (
            np.array(list(self.forecaster.members(ahead, self.last).values())),
            self._weights(),
        )
        return np.nansum(members.T * shares, axis=1) / (np.isfinite(members).T @ shares)

    def outlook(self, which: np.ndarray) -> Outlook:
        values, steps = self._values(self.ahead), self.ahead.steps
        if self.rolled and (self.judge.kind != "chance" or self.spec.adaptive):
            found = self._with_ranges(values, steps, self.past, np.ones(len(self.past), bool))
        else:  # there is only the regression's own range
            own = regression(self.spec, self.history, self.ahead, trial=False).stacked
            found = (own + values - own[0]).clip(*limits(self.chosen.fit))
        shares, helps = dict(zip(self.names, self._weights().tolist(), strict=True)), None
        if self.held_out and self.rolled and "without_predictors" in shares:
            misses = dict(
                zip(
                    self.names,
                    np.abs(self.rolled.members - self.held_out.actual).mean(axis=1),
                    strict=True,
                )
            )
            helps = bool(
                min(misses["smoothing"], misses["regression"])
                < (1 - MARGIN) * misses["without_predictors"]
            )
        assumed = tuple(
            say(
                "note.assumed",
                forecast=self.forecaster.inputs.is_forecast(v),
                name=naming.label(v, self.history),
                known=known,
                period=naming.period(self.history),
            )
            for v, known in self.given.items()
            if known < steps.max()
        )
        summary = Forecast(
            int(steps.max()),
            assumed,
            {name: share for name, share in shares.items() if share},
            helps,
        )
        return Outlook(
            self._validated(),
            which,
            self.ahead,
            Predicted(*found),
            self._parts(found[0], values),
            summary,
        )

    def _validated(self) -> Validated:
        rows, rolled, judge = self.held_out, self.rolled, self.judge
        if not (rows and rolled):
            return Validated(
                Validation(say("note.no_holdout", rows=len(self.history))), self.chosen
            )
        horizon, guess = int(self.ahead.steps.max()), judge.best_guess(rows)
        method = say(
            "method.origins",
            count=len(np.unique(rolled.origins)),
            horizon=horizon,
            period=naming.period(self.history),
        )
        by_step = (
            rows.only(rolled.steps == step)
            for step in range(1, min(rolled.steps.max(), MOST_HORIZONS_SCORED) + 1)
        )
        lost = self.lost and self.lost.held_out
        trial = replace(
            judge.trial(rows, method, guess, 0),
            distinct_rows=len(np.unique(rows.positions)),
            by_horizon=tuple(
                judge.score(each, each.rungs[0]) for each in by_step if len(each.actual)
            ),
            remedied=judge.score(lost, lost.rungs[0]) if lost else None,
        )
        trial = replace(
            trial, latest_rows=len(np.unique(rows.positions[rows.stretch == rows.stretch.max()]))
        )
        notes = (say("note.form_chosen"),) if self.chosen.moves else ()
        return Validated(
            Validation(None, GUESSES[guess], None, trial, notes, bool(lost)), self.chosen, rows
        )

    def _parts(self, shown: np.ndarray, values: np.ndarray) -> dict[str, np.ndarray]:
        """The last cycle's mean, then what the predictors, the season and the trend add to it."""
        history, rows, timeline = self.history, self.ahead.rows, self.history.timeline
        assert timeline and rows.timeline
        cycle = max(timeline.calendar.season_length, 1)
        ends = pd.Series(timeline.periods).groupby(timeline.series).transform("max").to_numpy()
        recent = timeline.periods > ends - cycle

        def usual(of: np.ndarray) -> np.ndarray:
            assert rows.timeline
            return (
                pd.Series(of[recent])
                .groupby(timeline.series[recent])
                .mean()
                .reindex(rows.timeline.series)
                .to_numpy()
            )

        own = (
            v
            for v in self.spec.variables
            if not (is_calendar(v) or is_own_past(v, self.spec) or v in history.levels)
        )
        calm = {v: usual(history.value(v)) for v in own if v.name != history.table.time}
        base = self._values(Ahead(rows.setting(calm), self.ahead.origins)) if calm else values
        level, season = usual(history.value(self.spec.outcome)), np.zeros(len(values))
        if cycle > 1 and self._has_season and len(np.unique(timeline.periods)) >= 2 * cycle:
            season = self._seasonal(level, cycle)
        predictors = values - base
        return {
            "level": level,
            "trend": shown - level - season - predictors,
            "season": season,
            "predictors": predictors,
        }

    @property
    def _has_season(self) -> bool:
        return self.spec.adaptive or any(v.function == "season" for v in self.spec.variables)

    def _seasonal(self, level: np.ndarray, cycle: int) -> np.ndarray:
        """Each place in the cycle against the moving mean around it, over the last few cycles."""
        timeline, future = self.history.timeline, self.ahead.rows.timeline
        assert timeline and future
        smoother = self.forecaster.adaptive.get("smoothing")
        left = (
            smoother.without_predictors(self.history)
            if smoother
            else self.history.value(self.spec.outcome)
        )
        means = pd.Series(left).groupby(timeline.periods).mean().tail(4 * cycle)
        around = means.rolling(cycle, center=True).mean()
        multiplies = power_of(self.spec, self.history) < 1 and around.min() > 0
        off = (means / around if multiplies else means - around).groupby(means.index % cycle).mean()
        own = (
            (off / off.mean() if multiplies else off - off.mean())
            .reindex(future.periods % cycle)
            .to_numpy()
        )
        return np.nan_to_num(level * (own - 1) if multiplies else own)
