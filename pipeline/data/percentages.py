"""25% is 25 in one source and 0.25 in another. Put rows to predict on the dataset's scale."""

import numpy as np

from pipeline.data.cells import Cells

# A value this many times the data's largest is on another scale, and no mere extrapolation.
FAR = 10


def on_scale_of(
    data: np.ndarray, data_unit: str, cells: Cells, asked: np.ndarray, typed: bool
) -> np.ndarray:
    """`asked` are the numbers in `cells`; `typed` says that they stand in the config."""
    if (cells.style.unit == "%") == (data_unit == "%"):
        return asked
    sizes, asked_sizes = np.abs(data[~np.isnan(data)]), np.abs(np.nan_to_num(asked))
    if not (sizes.any() and asked_sizes.any()):
        return asked
    position, size, largest = int(asked_sizes.argmax()), asked_sizes.max(), sizes.max()
    value = asked[position]
    if data_unit == "%":
        # A spreadsheet stores 25% as 0.25, but a person who types a value in range means it.
        like_a_fraction = size <= min(largest / FAR, max(1, largest / 100))
        if like_a_fraction and not (typed and size >= sizes.min()):
            raise cells.fault(
                position,
                f"could be {100 * value:g}% or {value:g}%, since the dataset is in percent; "
                "write it as text with its % sign",
            )
        return asked
    if size <= FAR * largest and np.median(sizes) > 1:
        return asked
    if size > FAR * largest and largest <= 1 and size / 100 <= 2 * largest:
        cells.origin.note(f"{cells.name} was then divided by 100, since the data holds fractions.")
        return asked / 100
    raise cells.fault(
        position,
        f"could be {value:g} or {value / 100:g}, since the dataset has no % sign; write it "
        "without one, as the dataset would",
    )
