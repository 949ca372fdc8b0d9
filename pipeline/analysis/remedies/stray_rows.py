"""Set aside a few rows that nothing explains; where there are more, use a robust fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models import robust
from pipeline.analysis.models.error_shape import shape_gain
from pipeline.analysis.remedies.base import Case, Move, Proposal, setting
from pipeline.analysis.remedies.criterion import cost_of_naming, entry_price, price
from pipeline.analysis.remedies.settings import SEARCH
from pipeline.results.messages import say

MOST_SET_ASIDE = 0.03  # of the rows, or one
MOST_NAMED = 200
FAR = 3.7  # robust standard deviations
APART, CLEAR = 1.5, 1.8  # times the largest of the other errors
HIDDEN = 0.9  # strays pull the fit towards them, and so look smaller than they are


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    if fit.spec.robust_fit or fit.df < SEARCH.fewest_df:
        return
    if not fit.sample.is_continuous(fit.spec.outcome) or not _worth_a_look(case):
        return
    errors = robust.bisquare(fit, steps=2)[1]
    sizes = np.abs(errors)
    ordered = np.sort(sizes)[::-1]
    far = ordered[ordered > FAR]
    # Take as many as each gain more than it costs to call a row a stray.
    counts = np.arange(1, len(far) + 1)
    net = np.cumsum(far**2 / 2 - np.log(far)) - cost_of_naming(counts, fit.n)
    # The end of a long tail thins out gradually. Strays, in the main, stand apart from the rest.
    net[far[(counts - 1) // 2] < APART * ordered[counts]] = 0
    if net.any() and shape_gain(errors[sizes <= FAR]) > price(2):
        # The other errors have a long tail too, so a stray must stand well clear of it.
        net[far < CLEAR * ordered[counts]] = 0
    if not len(far) or net.max() <= 0:
        return
    strays = np.flatnonzero(sizes >= far[net.argmax()])
    earlier = set(fit.spec.exclude) - set(case.declared.exclude)
    rows = earlier | set(fit.tested.rows[strays].tolist())
    few = len(rows) <= min(max(1, MOST_SET_ASIDE * len(fit.whole)), MOST_NAMED)
    if few and "exclude_rows" in case.allowed:
        yield Proposal((_set_aside(rows, case),), net.max())
    else:
        action = say("action.robust_fit")
        move = Move("robust_fit", "outliers", action, setting(robust_fit=True), price(1), "strays")
        yield Proposal((move,), net.max())


def _worth_a_look(case: Case) -> bool:
    """A robust fit is slow, and strays always leave some large residuals, even when they hide."""
    sizes = np.abs(np.nan_to_num(case.fit.errors / case.fit.freedom))
    unit = np.median(sizes) * robust.MAD_TO_SD * HIDDEN
    far = sizes[sizes > FAR * unit] / unit
    gains = far**2 / 2 - np.log(len(sizes) / max(len(far), 1))
    return bool(gains[gains > 0].sum() > entry_price("outliers", len(sizes)))


def _set_aside(rows: set[int], case: Case) -> Move:
    def apply(spec: ModelSpec) -> ModelSpec:
        return replace(spec, exclude=tuple(sorted(rows | set(spec.exclude))))

    names = case.fit.sample.table.ids.loc[sorted(rows)].astype(str)
    action = say("action.exclude_rows", count=len(rows), ids=tuple(names))
    return Move("exclude_rows", "outliers", action, apply, price(1) / 2, "strays")
