"""How far predictions missed, and how well their ranges held."""

import numpy as np
from scipy import special

from pipeline.results import Score, finite

MARGIN = 0.04
NEVER_SURE = 1e-3  # the least chance, or count, that a prediction is taken to give


def inside(actual: np.ndarray, said: np.ndarray) -> np.ndarray:
    """`said` has a row each of values, lows and highs; or of values alone."""
    slack = 1e-10 * np.abs(actual).max()  # an exact fit's interval is narrower than rounding
    return (said[1] - slack <= actual) & (actual <= said[2] + slack)


def score(
    actual: np.ndarray, said: np.ndarray, missed: float, kind: str, trials: np.ndarray
) -> Score:
    """`missed` is the share of rows that a range may miss, and `kind` that of the response."""
    misses = actual - said[0]
    figures = {"rmse": np.sqrt(np.mean(misses**2)), "mae": np.abs(misses).mean()}
    if kind != "number":
        value = said[0].clip(NEVER_SURE, 1 - NEVER_SURE if kind == "chance" else None)
        halves = special.kl_div(actual, value)
        halves += special.kl_div(1 - actual, 1 - value) if kind == "chance" else 0
        figures["deviance"] = 2 * np.mean(trials * halves)
    if kind == "chance":
        figures["auc"] = _auc(said[0], actual * trials, (1 - actual) * trials)
    elif len(said) > 1:  # the range of a chance is not one that outcomes could fall in
        width = np.mean(said[2] - said[1])
        beyond = np.abs(actual - actual.clip(said[1], said[2])).mean()
        figures |= {"coverage": inside(actual, said).mean(), "width": width}
        figures["interval_score"] = width + 2 / missed * beyond
    return Score(**{name: finite(value) for name, value in figures.items()})  # type: ignore[arg-type]


def _auc(chances: np.ndarray, events: np.ndarray, others: np.ndarray) -> float:
    """How often an event was given a higher chance than a case without it."""
    ranks = np.unique(np.round(chances, 12), return_inverse=True)[1]
    events, others = np.bincount(ranks, events), np.bincount(ranks, others)
    return events @ (others.cumsum() - others / 2) / (events.sum() * others.sum())


def loses(ours: Score, plain: Score, margin: float = MARGIN) -> bool:
    """Worse by more than noise, in its ranges or in its values."""
    if (
        ours.interval_score
        and plain.interval_score
        and ours.interval_score > (1 + margin) * plain.interval_score
    ):
        return True
    if ours.deviance and plain.deviance:
        return ours.deviance > (1 + margin) * plain.deviance
    # A median misses by less on the whole, and a mean by less at worst; it must lose by both.
    return min(ours.mae / (plain.mae or 1e-300), ours.rmse / (plain.rmse or 1e-300)) > 1 + margin
