"""What a figure shows, without how it looks. Analysis fills these in; the report draws them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from pipeline.results.messages import Words

if TYPE_CHECKING:
    import numpy as np

# "data" is what was observed; "declared" and "recommended" are the two models; "guide" is what
# good looks like (a zero line, a limit, a band); "alert" is what the reader should notice.
Role = Literal["data", "declared", "recommended", "guide", "alert"]


@dataclass(frozen=True)
class Layer:
    """One set of marks, already thinned to what can be drawn.

    points, line   at (x, y); NaN in y breaks a line; `names`, if given, label the points
    band           from y to `upper`, along x
    columns        upright bars of height y, centred on evenly spaced x
    bars           a level bar of length y for each of `names`
    ranges         at each x, a mark at y with a whisker from `lower` to `upper`
    hline, vline   a rule across the plot at each y, or at each x
    matrix         y is a square of correlations, whose rows and columns are `names`
    """

    kind: Literal["points", "line", "band", "columns", "bars", "ranges", "hline", "vline", "matrix"]
    x: np.ndarray | None = None  # float or datetime64
    y: np.ndarray | None = None
    role: Role = "data"
    label: Words = ""  # for the legend
    lower: np.ndarray | None = None
    upper: np.ndarray | None = None
    names: tuple[Words, ...] = ()

    def times(self, factor: float) -> Layer:
        y, lower, upper = (
            None if e is None else factor * e for e in (self.y, self.lower, self.upper)
        )
        return replace(self, y=y, lower=lower, upper=upper)


@dataclass(frozen=True)
class Chart:
    name: str  # safe as a file name, and unique in its report
    title: Words
    caption: Words  # what it shows, and what good looks like
    x_label: Words
    y_label: Words
    layers: tuple[Layer, ...]
    x_categories: tuple[Words, ...] = ()  # if set, x = 0, 1, 2... stands for these
    x_unit: str = ""
    y_unit: str = ""


@dataclass(frozen=True)
class Charts:
    effect: tuple[Chart, ...]  # of the leading effect, where it takes the rows to draw it
    data: tuple[Chart, ...]  # the leading predictors as they are; actual and fitted over time
    checks: dict[str, tuple[Chart, ...]]  # of the declared model, by assumption
    remedy: tuple[Chart, ...]  # the recommended model's residuals, if it differs
    validation: tuple[Chart, ...]
    predictions: tuple[Chart, ...]  # of a single series: its past, then a fan
