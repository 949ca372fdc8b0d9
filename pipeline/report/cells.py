"""Numbers that may be missing, as table cells."""

from pipeline.formatting import decimals, p_value, precise, quantity
from pipeline.results import Variable
from pipeline.results.messages import Words, say


def figure(value: float | None, digits: int = 4) -> str | None:
    return None if value is None else precise(value, digits)


def fixed(value: float | None, places: int = 2) -> str | None:
    if value is None:
        return None
    return decimals(value, places) if abs(value) < 1e9 else precise(value)


def p_cell(p: float | None) -> str | None:
    return None if p is None else p_value(p).removeprefix("p ").removeprefix("= ")


def share(value: float | None) -> str | None:
    """A whole percentage, unless that would pass for all."""
    return None if value is None else f"{decimals(100 * value, int(0.99 < value < 1))}%"


def measured(value: float, variable: Variable, digits: int = 3) -> str:
    """A value that the variable might take: $183,000, or 2018."""
    return f"{value:.0f}" if variable.is_year else quantity(value, variable.unit, digits)


def digits_apart(*values: float | None) -> int:
    """The fewest significant digits, from three, that keep different values looking different."""
    distinct = {value for value in values if value is not None}
    for digits in range(3, 8):
        if len({f"{value:.{digits}g}" for value in distinct}) == len(distinct):
            return digits
    return 3  # they differ only by rounding error


def from_to(low: str, high: str, unit: str) -> Words | None:
    """Such as "40 to 70 °F", with the unit once. None where the ends are the same."""
    return None if low == high else say("page.range", low=low.removesuffix(f" {unit}"), high=high)


def with_range(value: Words, span: Words | None) -> Words:
    return say("page.with_range", value=value, range=span) if span else value


def change_unit(response: Variable) -> str:
    """The short unit of a change in the response. A change in a percentage is in points."""
    return "points" if response.unit == "%" else response.unit


def with_unit(variable: Variable) -> Words:
    return say("page.with_unit", label=variable.label, unit=variable.unit)
