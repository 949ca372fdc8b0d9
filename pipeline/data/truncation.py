"""Tell a file that was cut inside its last number from one that only lacks a line end."""

import re

import pyarrow as pa

from pipeline.data.cells import MISSING_MARKS
from pipeline.data.numbers import shapes_in, shown_decimal

FEWEST_VALUES = 10  # to show a pattern
ENDING = re.compile(r"[.,]\d*$")


def is_stump(last: str, above: list[str]) -> bool:
    """Whether `last` falls short of the decimals that every cell above it has."""
    above = [cell for cell in above if cell.lower() not in MISSING_MARKS]
    endings = [_ending(cell) for cell in above]
    patterns = {(ending[:1], len(ending)) for ending in endings}
    # Only a trailing zero shows that the decimals are fixed, and not the same by chance.
    fixed = len(patterns) == 1 and any(ending.endswith("0") for ending in endings)
    if not fixed or len(above) < FEWEST_VALUES or not re.search(r"\d[.,]?$", last):
        return False
    mark, length = patterns.pop()
    if _ending(last).startswith(mark):
        return len(_ending(last)) < length
    return shown_decimal(shapes_in(pa.array(above))[1]) == mark  # 987 may well follow 1,230


def _ending(cell: str) -> str:
    found = ENDING.search(cell)
    return found[0] if found else ""
