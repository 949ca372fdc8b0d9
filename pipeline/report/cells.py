"""Numbers that may be missing, as table cells and as phrases."""

from pipeline.formats import decimals, p_value, precise, quantity
from pipeline.results import Effect, Interval, Variable


def figure(value: float | None, digits: int = 4) -> str | None:
    return None if value is None else precise(value, digits)


def fixed(value: float | None, places: int = 2) -> str | None:
    if value is None:
        return None
    return decimals(value, places) if abs(value) < 1e9 else precise(value)


def p_cell(p: float | None) -> str | None:
    return None if p is None else p_value(p).removeprefix("p ").removeprefix("= ")


def share(value: float | None) -> str | None:
    return None if value is None else f"{decimals(100 * value, 0)}%"


def measured(value: float, variable: Variable, digits: int = 3) -> str:
    """A value that the variable might take: $183,000, or 2018."""
    return f"{value:.0f}" if variable.is_year else quantity(value, variable.unit, digits)


def digits_apart(*values: float | None, least: int = 3) -> int:
    """The fewest significant digits that keep different values looking different."""
    distinct = {value for value in values if value is not None}
    for digits in range(least, 8):
        if len({f"{value:.{digits}g}" for value in distinct}) == len(distinct):
            return digits
    return least  # they differ only by rounding error


def signed(value: float, unit: str, digits: int = 3) -> str:
    return ("+" if value > 0 else "") + quantity(value, unit, digits)


def signed_cells(change: Interval, unit: str, least: int = 3) -> tuple[str, str | None]:
    """A change and its range: "+4.7%" and "+4.5% to +4.9%"."""
    digits = digits_apart(change.estimate, change.low, change.high, least=least)
    ends = [signed(end, unit, digits) for end in (change.low, change.high) if end is not None]
    return signed(change.estimate, unit, digits), " to ".join(ends) or None


def signed_with_range(change: Interval, unit: str) -> str:
    estimate, ends = signed_cells(change, unit)
    return f"{estimate} ({ends})" if ends else estimate


def change_unit(response: Variable) -> str:
    """The unit of a change in the response. A change in a percentage is in points."""
    return "points" if response.unit == "%" else response.unit


def scaled(effect: Effect, step: float) -> Interval:
    """The mean change for `step` units, so that effects whose own steps differ can be compared."""
    low, high = (None if end is None else end * step for end in (effect.low, effect.high))
    return Interval(effect.estimate * step, low, high)


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if label and unit else label
