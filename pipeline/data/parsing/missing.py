"""Cells that are not what they seem: a code that stands for a blank, or a blank for a label."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from pipeline.data.cells import SAMPLE_ROWS, Cells, as_text

CODE = re.compile(r"-?(9+[789](\.9+)?|777+|888+)|-9(\.9+)?")
FAR = 2  # times the range of the other values


def missing_code(values: np.ndarray, labelled: Collection[Any] = ()) -> float | None:
    """A value at either end that is more likely a code for "no answer" than a measurement.

    It is written as codes are, or has a label of its own, and lies far from every other value.
    """
    for end in (np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)):
        as_codes_are = bool(CODE.fullmatch(f"{end:.15g}")) or end in labelled
        if not (as_codes_are or (end < 0 and end.is_integer())):
            continue
        # 997, 998 and 999 may be three kinds of no answer.
        near = np.abs(values - end) <= (2 if as_codes_are else 0)
        near |= np.isin(values, list(labelled))
        rest = values[~near & ~np.isnan(values)]
        if len(rest) < max(near.sum() / 3, 8) or not (spread := np.ptp(rest)):
            continue
        is_far = max(rest.min() - end, end - rest.max()) > FAR * spread
        alone_below_zero = end < 0 <= rest.min()
        repeats, is_long = (values == end).sum() > 1, abs(end) > 100 or end in labelled
        if as_codes_are and (repeats or is_long) and (is_far or alone_below_zero):
            return float(end)
        if repeats and is_far and alone_below_zero:
            return float(end)
    return None


def labels_only_first_rows(cells: Cells) -> bool:
    """Whether each label stands once above a run of blanks, as in a pivot table."""
    top = pc.equal(as_text(cells.values[:SAMPLE_ROWS]), "").to_numpy(False)
    if top[0] or top.mean() < 0.5:
        return False
    text = as_text(cells.values)
    labels = text.filter(pc.not_equal(text, ""))
    return (
        2 <= len(labels) <= len(text) / 2 and not pc.any(pc.equal(labels[1:], labels[:-1])).as_py()
    )


def filled_down(cells: Cells) -> Cells:
    filled = pc.not_equal(as_text(cells.values), "").to_numpy(False)
    above = np.maximum.accumulate(np.where(filled, np.arange(len(filled)), 0))
    return replace(cells, values=cells.values.take(above))
