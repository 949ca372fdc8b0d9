"""Score the whole procedure on rows that it has never seen.

Each training set gets its own filling of blanks and its own search for a remedy, so nothing
learned from a held-out row can flatter its score.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.design import imputation
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models.covariance import infer
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.linear import fit_model
from pipeline.analysis.models.predict import Forecast, forecast
from pipeline.analysis.remedies.recommendation import explain, recommend, search_size, thinned
from pipeline.analysis.validation.splits import Split, plan
from pipeline.errors import DataError
from pipeline.results import Miss, Score, Trial, Validation
from pipeline.results.messages import Message, say

FEWEST_HELD_OUT = 5
FEWEST_DF_TO_LEARN = 10
SEARCH_SIZES_VALIDATED = 4
GUESSES = (say("guess.average"), say("guess.last"))


@dataclass(frozen=True)
class HeldOut:
    """Held-out rows, each with what every contender said of it."""

    positions: np.ndarray
    actual: np.ndarray
    naive: np.ndarray  # a row for each guess
    recommended: np.ndarray  # value, low and high, a row of each
    declared: np.ndarray


@dataclass(frozen=True)
class Validated:
    summary: Validation
    shown: HeldOut | None  # the rows to draw


def validate(declared: Fit, asked: Sample | None) -> Validated:
    sample = thinned(declared.whole, SEARCH_SIZES_VALIDATED * search_size(declared))
    splits, tester = plan(sample, declared.spec), _Tester(declared, sample, asked)
    holdout = tester.run([splits.holdout])
    if holdout is None or len(holdout.actual) < FEWEST_HELD_OUT:
        why = say("note.no_holdout", rows=len(sample))
        return Validated(Validation(why), None)
    folds = tester.run(splits.folds)
    notes = []
    if len(sample) < len(declared.whole):
        notes.append(say("note.validation_sample", rows=len(sample)))
    tried = sum(int(split.test.sum()) for split in splits.folds)
    if folds and (lost := tried - len(folds.actual)):
        notes.append(say("note.unscored", rows=lost))
    # The model must beat whichever guess turns out better.
    both = folds or holdout
    guess = int(np.abs(both.naive - both.actual).mean(axis=1).argmin())
    summary = Validation(
        None,
        GUESSES[guess],
        _trial(holdout, splits.holdout_method, sample, guess),
        _trial(folds, splits.folds_method, sample, guess) if folds else None,
        tuple(notes),
    )
    return Validated(summary, both)


class _Tester:
    def __init__(self, declared: Fit, sample: Sample, asked: Sample | None) -> None:
        self.spec, self.rank = declared.spec, declared.rank
        self.sample, self.asked = sample, asked
        self._learned: dict[bytes, tuple[Fit, Fit]] = {}

    def run(self, splits: list[Split]) -> HeldOut | None:
        outcomes = [outcome for split in splits if (outcome := self._one(split))]
        if not outcomes:
            return None
        fields = zip(*(vars(outcome).values() for outcome in outcomes), strict=True)
        return HeldOut(*(np.concatenate(field, axis=-1) for field in fields))

    def _one(self, split: Split) -> HeldOut | None:
        if split.train.sum() < self.rank + FEWEST_DF_TO_LEARN or not split.test.any():
            return None
        try:
            declared, recommended = self._learn(split.train)
        except DataError:  # such as `since` a date that these rows have not reached
            return None
        if declared.df < 1:
            return None
        test = imputation.fill(self.sample.take(split.test), declared.whole)
        plain = _stacked(forecast(infer(declared), test))
        ours = plain if recommended is declared else _stacked(forecast(infer(recommended), test))
        # Had these rows been asked for, no remedy that cannot predict them would have been chosen.
        ours = np.where(np.isfinite(ours).all(axis=0), ours, plain)
        naive = _guesses(declared.whole, test, self.sample, self.spec)
        fields = (np.flatnonzero(split.test), test.value(self.spec.outcome), naive, ours, plain)
        scored = np.isfinite(plain).all(axis=0)
        return HeldOut(*(field[..., scored] for field in fields)) if scored.any() else None

    def _learn(self, train: np.ndarray) -> tuple[Fit, Fit]:
        key = train.tobytes()  # the holdout is usually one of the folds too
        if key not in self._learned:
            declared = fit_model(self.spec, imputation.fill(self.sample.take(train)))
            recommended = declared
            if allowed := self.sample.config.remedies:
                explained = explain(declared, self.asked, allowed)
                recommended = recommend(declared, self.asked, explained).fit
            self._learned[key] = declared, recommended
        return self._learned[key]


def _guesses(train: Sample, test: Sample, every: Sample, spec: ModelSpec) -> np.ndarray:
    guesses = np.full((len(GUESSES), len(test)), train.value(spec.outcome).mean())
    # A model with a lag of the response sees held-out values, so the guess may see them too.
    lags = [
        int(variable.number or 1)
        for variable in spec.variables
        if variable.function == "lag" and set(spec.outcome.columns) <= set(variable.columns)
    ]
    seen = every if lags else train
    if seen.in_sequence and test.timeline:
        until = test.timeline.periods + 1 - min(lags, default=1)
        last = seen.in_sequence.latest_before(test.timeline.series, until)
        guesses[1, last >= 0] = seen.value(spec.outcome)[last[last >= 0]]
    return guesses


def _stacked(found: Forecast) -> np.ndarray:
    return np.array([found.value, found.low, found.high])


def _trial(outcome: HeldOut, method: Message, sample: Sample, guess: int) -> Trial:
    actual, value = outcome.actual, outcome.recommended[0]
    inside = _inside(actual, outcome.recommended)
    missed = 1 - sample.config.confidence
    ours = _score(actual, outcome.recommended, missed)
    naive = _score(actual, outcome.naive[[guess]], missed)
    thirds = np.array_split(np.argsort(value, kind="stable"), 3)
    worst = int(np.abs(actual - value).argmax())
    return Trial(
        method=method,
        rows=len(actual),
        recommended=ours,
        declared=_score(actual, outcome.declared, missed),
        naive=naive,
        gain=1 - ours.mae / naive.mae if naive.mae else 0.0,
        coverage_by_range={
            name: float(inside[rows].mean())
            for name, rows in zip(("low", "middle", "high"), thirds, strict=True)
            if len(rows)
        },
        worst_miss=Miss(
            sample.ids(outcome.positions[[worst]])[0], float(actual[worst]), float(value[worst])
        ),
    )


def _inside(actual: np.ndarray, said: np.ndarray) -> np.ndarray:
    slack = 1e-10 * np.abs(actual).max()  # an exact fit's interval is narrower than rounding
    return (said[1] - slack <= actual) & (actual <= said[2] + slack)


def _score(actual: np.ndarray, said: np.ndarray, missed: float) -> Score:
    misses = actual - said[0]
    rmse, mae = float(np.sqrt(np.mean(misses**2))), float(np.abs(misses).mean())
    if len(said) == 1:
        return Score(rmse, mae)
    width = float(np.mean(said[2] - said[1]))
    beyond = float(np.abs(actual - actual.clip(said[1], said[2])).mean())
    return Score(rmse, mae, float(_inside(actual, said).mean()), width, width + 2 / missed * beyond)
