"""Score the whole procedure on rows that it has never seen, and drop remedies that lose there.

Each training set gets its own filling of blanks and its own search for a remedy, so nothing
learned from a held-out row can flatter its score.
"""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.checks import calibration
from pipeline.analysis.checks.base import EVIDENCE
from pipeline.analysis.design import imputation
from pipeline.analysis.design.response import kind_of
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models.covariance import infer
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.models.predict import predict
from pipeline.analysis.remedies.recommendation import (
    Recommendation,
    explain,
    plainer,
    recommend,
    search_size,
    thinned,
)
from pipeline.analysis.validation.guesses import GUESSES, guesses
from pipeline.analysis.validation.scores import MARGIN, inside, loses, score
from pipeline.analysis.validation.splits import Split, plan
from pipeline.aside import Aside, later
from pipeline.errors import DataError
from pipeline.results import Miss, Score, Trial, Validation
from pipeline.results.messages import Message, Words, say

FEWEST_HELD_OUT = 5
FEWEST_DF_TO_LEARN = 10
SEARCH_SIZES_VALIDATED = 4
RUNGS = 3  # the model with its remedies, with its family alone, and as declared


@dataclass(frozen=True)
class HeldOut:
    """Held-out rows, each with what every contender said of it."""

    positions: np.ndarray
    stretch: np.ndarray  # the fold, or the origin, that it was predicted in
    actual: np.ndarray
    trials: np.ndarray
    naive: np.ndarray  # a row for each guess
    declared: np.ndarray  # value, low and high, a row of each
    rungs: np.ndarray  # the same, for each of RUNGS

    @classmethod
    def joined(cls, parts: list["HeldOut"]) -> "HeldOut | None":
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(field, axis=-1) for field in fields)) if parts else None

    def only(self, rows: np.ndarray) -> "HeldOut":
        return HeldOut(*(field[..., rows] for field in vars(self).values()))


@dataclass(frozen=True)
class Validated:
    summary: Validation
    recommendation: Recommendation  # after any falling back
    shown: HeldOut | None = None  # the rows to draw
    rung: int = 0


def validate(declared: Fit, chosen: Recommendation, trials: "Trials") -> Validated:
    sample, splits, (holdout, folds) = trials.sample, trials.splits, trials.outcome()
    if holdout is None:
        return Validated(Validation(say("note.no_holdout", rows=len(sample))), chosen)
    notes: list[Words] = []
    if len(sample) < len(declared.whole):
        notes.append(say("note.validation_sample", rows=len(sample)))
    tried = sum(int(split.test.sum()) for split in splits.folds)
    if folds and (lost := tried - len(folds.actual)):
        notes.append(say("note.unscored", rows=lost))
    main, judge = folds or holdout, Judge(sample, kind_of(chosen.fit.spec, sample))
    rung, scores = 0, [judge.score(main, said) for said in main.rungs]
    # A line must be well ahead to be preferred to a model of counts, whose values are all possible.
    margins = [
        MARGIN,
        MARGIN,
        MARGIN if chosen.fit.spec.family == declared.spec.family else 3 * MARGIN,
    ]
    while chosen.moves and any(
        loses(scores[rung], scores[at], margins[at]) for at in range(rung + 1, RUNGS)
    ):
        rung += 1
    chosen = plainer(declared, chosen)[rung - 1] if rung else chosen
    guess = judge.best_guess(main)
    summary = Validation(
        None,
        GUESSES[guess],
        judge.trial(holdout, splits.holdout_method, guess, rung),
        judge.trial(folds, splits.folds_method, guess, rung) if folds else None,
        tuple(notes),
        fell_back=rung > 0,
    )
    return Validated(summary, chosen, main, rung)


class Trials:
    """They need nothing from the rest of the analysis, so they may go on `aside` from it."""

    def __init__(self, declared: Fit, asked: Sample | None, aside: Aside = later) -> None:
        self.spec, self.rank, self.asked = declared.spec, declared.rank, asked
        self.sample = thinned(declared.whole, SEARCH_SIZES_VALIDATED * search_size(declared))
        self.splits = plan(self.sample, self.spec)
        self._learned: dict[bytes, list[Fit]] = {}
        self.outcome = aside(self._holdout_and_folds)

    def _holdout_and_folds(self) -> tuple[HeldOut | None, HeldOut | None]:
        holdout = self._run([self.splits.holdout])
        if holdout is None or len(holdout.actual) < FEWEST_HELD_OUT:
            return None, None
        return holdout, self._run(self.splits.folds)

    def _run(self, splits: list[Split]) -> HeldOut | None:
        return HeldOut.joined(
            [found for at, split in enumerate(splits) if (found := self._one(split, at))]
        )

    def _one(self, split: Split, stretch: int) -> HeldOut | None:
        if split.train.sum() < self.rank + FEWEST_DF_TO_LEARN or not split.test.any():
            return None
        key = split.train.tobytes()  # the holdout is usually one of the folds too
        try:
            if key not in self._learned:
                self._learned[key] = learn(
                    self.spec, imputation.fill(self.sample.take(split.train)), self.asked
                )
        except DataError:  # such as `since` a date that these rows have not reached
            return None
        declared, *ladder = self._learned[key]
        if declared.df < 1:
            return None
        test = imputation.fill(self.sample.take(split.test), declared.whole)
        plain = predict(infer(declared), test).stacked
        said = {id(fit): fit for fit in ladder}  # a rung may be there twice
        stacks = {key: predict(infer(fit), test).stacked for key, fit in said.items()}
        rungs = [stacks[id(fit)] for fit in ladder] or [plain]
        # Had these rows been asked for, no remedy that cannot predict them would have been chosen.
        rungs = [np.where(np.isfinite(each).all(axis=0), each, plain) for each in rungs]
        spec = self.spec
        found = HeldOut(
            np.flatnonzero(split.test),
            np.full(len(test), stretch),
            test.value(spec.outcome),
            test.value(spec.trials) if spec.trials else np.ones(len(test)),
            guesses(declared.whole, test, self.sample, spec),
            plain,
            np.array(rungs * RUNGS if len(rungs) == 1 else rungs),
        )
        scored = np.isfinite(plain).all(axis=0)
        return found.only(scored) if scored.any() else None


def learn(spec: ModelSpec, rows: Sample, asked: Sample | None) -> list[Fit]:
    """The declared model; then, if the search finds a remedy, its choice and the plainer ones."""
    declared, allowed = fit_model(spec, rows, trial=True), rows.config.remedies
    if np.ptp(declared.actual) == 0:
        raise DataError("these rows do not vary")
    if not allowed:
        return [declared]
    chosen = recommend(declared, asked, explain(declared, asked, allowed, trial=True))
    ladder = [chosen, *plainer(declared, chosen, trial=True)] if chosen.moves else []
    return [declared, *(each.fit for each in ladder)]


@dataclass(frozen=True)
class Judge:
    sample: Sample
    kind: str

    def score(self, rows: HeldOut, said: np.ndarray) -> Score:
        return score(rows.actual, said, 1 - self.sample.config.confidence, self.kind, rows.trials)

    def _loss(self, rows: HeldOut, said: np.ndarray) -> float:
        """A miss says little where most outcomes are no, or zero; there deviance decides."""
        found = self.score(rows, said[:1])
        return found.mae if found.deviance is None else found.deviance

    def best_guess(self, rows: HeldOut) -> int:
        """The model must beat whichever turns out best."""
        return int(np.argmin([self._loss(rows, guess[None]) for guess in rows.naive]))

    def _gain(self, rows: HeldOut, guess: int, rung: int) -> float:
        naive = self._loss(rows, rows.naive[[guess]])
        return 1 - self._loss(rows, rows.rungs[rung]) / naive if naive else 0.0

    def trial(self, rows: HeldOut, method: Message, guess: int, rung: int) -> Trial:
        actual, said = rows.actual, rows.rungs[rung]
        thirds = (
            np.array_split(np.argsort(said[0], kind="stable"), 3) if self.kind != "chance" else []
        )
        worst, held = int(np.abs(actual - said[0]).argmax()), inside(actual, said)
        found = Trial(
            method=method,
            rows=len(actual),
            recommended=self.score(rows, said),
            declared=self.score(rows, rows.declared),
            naive=self.score(rows, rows.naive[[guess]]),
            gain=self._gain(rows, guess, rung),
            coverage_by_range={
                name: float(held[at].mean())
                for name, at in zip(("low", "middle", "high"), thirds, strict=False)
                if len(at)
            },
            worst_miss=Miss(
                self.sample.ids(rows.positions[[worst]])[0],
                float(actual[worst]),
                float(said[0, worst]),
            ),
            remedied=self.score(rows, rows.rungs[0]) if rung else None,
        )
        tested = (
            calibration.hosmer_lemeshow(said[0], actual, rows.trials.clip(0, 1), 0)
            if self.kind == "chance"
            else None
        )
        if tested and tested[1] < EVIDENCE and tested[2] > calibration.FAIL:
            found = replace(found, miscalibration=tested[2])
        latest = rows.only(rows.stretch == rows.stretch.max())
        if not self.sample.timeline or len(latest.actual) in (*range(FEWEST_HELD_OUT), len(actual)):
            return found
        return replace(
            found, latest_rows=len(latest.actual), latest_gain=self._gain(latest, guess, rung)
        )
