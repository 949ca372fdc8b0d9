"""The settings of the search, as docs/remedies.md explains them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SearchSettings:
    chance: float = 0.03  # how often a move may pay its price by luck, once its cause is named
    entry: float = 2.2  # naming a cause costs this more, so that luck does it 3 times in 1,000
    # In a large sample, luck is no worry but pedantry is. A cause must gain this much per row...
    entry_per_row: float = 0.012
    entry_per_row_for: tuple[tuple[str, float], ...] = (("normality", 0.025), ("outliers", 0.01))
    rows_for_prices: int = 700  # ...and past so many rows, more of them buy no more clutter
    row_of_a_family: float = 0.3  # a yes-or-no or a small count tells less than a measurement
    sure: float = 2e-4  # a check that fails after treatment is a cause only at this p-value
    rounds: int = 6
    fewest_df: int = 5
    rows_per_slope: int = 3
    kept: float = 0.9  # even a robust fit must give weight to this share of the rows
    rows: int = 5_000  # in the sample searched
    cells: int = 300_000  # a wide model gets fewer rows...
    rows_per_coefficient: int = 15  # ...though never fewer than this


SEARCH = SearchSettings()
