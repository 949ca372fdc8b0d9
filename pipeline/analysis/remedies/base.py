"""What a remedy offers to the search: moves, each a small edit of the model with a price."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.least_squares import Addition, solve
from pipeline.analysis.models.clusters import clusters_of
from pipeline.analysis.models.covariance import sandwich
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.remedies.criterion import price
from pipeline.config.terms import Term
from pipeline.results.messages import Message

ONE_ROW_DECIDES = 0.8  # the share of its own error that a row would lose
SHORTLIST, BINS = 24, 8
SCALE = "scale"  # stands for whichever cause a transformed response turns out to treat


@dataclass(frozen=True)
class Move:
    remedy: str
    cause: str
    action: Message
    apply: Callable[[ModelSpec], ModelSpec]
    price: float = 0  # the log-likelihood that it must gain
    slot: Hashable = None  # a later move in the same slot replaces this one
    fixes: bool = True  # False if the fault stays, and is only allowed for
    why: Message | None = None  # for readers, where "it allows for the fault" would not explain it


@dataclass(frozen=True)
class Proposal:
    """Moves to try together. `promise` is a quick estimate of their gain, to skip hopeless fits."""

    moves: tuple[Move, ...]
    promise: float = np.inf


@dataclass(frozen=True)
class Case:
    fit: Fit  # the model so far
    declared: ModelSpec
    allowed: tuple[str, ...]
    every_row: Sample  # `fit` may be on a sample, but the model must suit all the rows...
    asked: Sample | None  # ...and stay able to predict these


@dataclass(frozen=True)
class Conclusion:
    """What is known once the search is over."""

    causes: tuple[str, ...]
    treated: Fit  # the best explanation, with any remedy allowed
    chosen: Fit  # the best with the remedies that the config allows
    moves: tuple[Move, ...]  # those that led to `chosen`

    def is_open(self, cause: str) -> bool:
        return cause in self.causes and all(move.cause != cause for move in self.moves)


# An opening changes the kind of model, before the search. A treatment competes in the search. An
# allowance is added afterwards, for a cause that was found.
Opening = Callable[[Case], Iterable[Move]]
Treatment = Callable[[Case], Iterable[Proposal]]
Allowance = Callable[[Conclusion], Move | None]


def adding(*terms: Term) -> Callable[[ModelSpec], ModelSpec]:
    return lambda spec: replace(spec, terms=tuple(dict.fromkeys((*spec.terms, *terms))))


def setting(**changes: object) -> Callable[[ModelSpec], ModelSpec]:
    return lambda spec: replace(spec, **changes)  # type: ignore[arg-type]


def rank_terms(fit: Fit, terms: list[Term]) -> Iterator[tuple[Term, Addition]]:
    """The terms that could be added, the most convincing first."""
    additions = fit.score_tests(fit.columns_for(terms))
    found = [(term, each) for term, each in zip(terms, additions, strict=True) if each.testable]
    return iter(sorted(found, key=lambda pair: price(pair[1].df) - pair[1].gain))


def shortlist(variables: list[Term], sample: Sample, values: np.ndarray) -> set[Term]:
    """Of many numbers, those along which `values` change most: only they are worth a close look."""
    centred = values - values.mean()

    def between_bins(variable: Term) -> float:
        low, high = sample.typical(variable)
        place = (sample.value(variable) - low) * ((BINS - 2) / (high - low or 1)) + 1
        bins = place.clip(0, BINS - 1).astype(np.intp)
        return float(np.sum(np.bincount(bins, centred) ** 2 / np.bincount(bins).clip(1)))

    if len(variables) > SHORTLIST:
        variables = sorted(variables, key=between_bins)[-SHORTLIST:]
    return set(variables)


def broadly_supported(fit: Fit, terms: list[Term]) -> bool:
    """Whether new terms still count under robust errors: one row or cluster is no pattern."""
    new = solve(fit.beyond_model(np.hstack(fit.columns_for(terms))), fit.errors)
    if new.exact:
        return True
    reached = np.nan_to_num(new.leverage / fit.freedom) if new.rank else np.zeros(1)
    if reached.max() > ONE_ROW_DECIDES:
        # The new term could be there only to reach that row, so it must count without it.
        rest = np.arange(fit.n) != reached.argmax()
        old = solve(fit.whitened_x[rest], fit.whitened_y[rest])
        added = old.adding(np.hstack(fit.columns_for(terms))[rest])
        return added.gain > price(added.df)
    if new.rank > 4:  # with many columns, the robust test is itself unreliable
        return True
    along = new.root.T @ (new.x.T @ fit.errors)
    statistic = along @ np.linalg.pinv(sandwich(new, clusters_of(fit))) @ along
    return bool(statistic / 2 > price(new.rank))


def stays_positive(term: Term, case: Case) -> bool:
    """Whether a logarithm is possible, on the rows to predict too."""
    in_data = case.every_row.percentiles(term)[0] > 0
    return in_data and not (case.asked and (case.asked.value(term) <= 0).any())
