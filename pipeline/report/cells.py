"""Values as they are written in a cell or a sentence."""

import math
import re
from datetime import datetime

from pipeline.formatting import (
    CURRENCIES,
    amount,
    attach_unit,
    day,
    decimals,
    number,
    p_value,
    precise,
    quantity,
)
from pipeline.results import Interval, Variable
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


def scale_of(variable: Variable) -> tuple[int, str]:
    """The factor and the unit that its values are shown in: a chance is in per cent."""
    return (100, "%") if variable.kind == "chance" else (1, variable.unit)


def measured(value: float, variable: Variable, digits: int = 3) -> str:
    """A value that the variable might take: $183,000, 2018 or 31%."""
    factor, unit = scale_of(variable)
    if variable.kind == "chance":  # which must not pass for a certainty
        digits = digits_apart(value, 1, fewest=digits - 1)
    return f"{value:.0f}" if variable.is_year else quantity(factor * value, unit, digits)


def distance(size: float, variable: Variable) -> str:
    """A difference between two such values."""
    factor, unit = scale_of(variable)
    return amount(factor * size, unit)


def likely_range(value: Interval, response: Variable) -> tuple[str, Words | None]:
    """A value and its range, all to the same place: "$183,000" and "$120,000 to $278,000"."""
    if value.low is None or value.high is None or math.isclose(value.low, value.high):
        is_exact = value.low is not None and math.isclose(value.low, value.estimate)
        return measured(value.estimate, response, 7 if is_exact else 3), None
    factor, unit = scale_of(response)
    middle, low, high = (factor * each for each in (value.estimate, value.low, value.high))
    # Three digits of the largest, but two of the value itself, and enough to tell the ends apart.
    usual = power_of(max(-low, high)) - (1 if factor > 1 else 2)
    own = power_of(middle) - 1 if low > 0 else usual
    places = -min(max(min(usual, own), power_of(high - low) - 2), power_of((high - low) / 4))
    of_ends = min(places, 0) if response.kind == "count" and low % 1 == high % 1 == 0 else places
    said = [
        f"{each:.0f}" if response.is_year else to_places(each, own, unit)
        for each, own in ((middle, places), (low, of_ends), (high, of_ends))
    ]
    return said[0], from_to(said[1], said[2], unit)


def power_of(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value else 0


def to_places(value: float, places: int, unit: str) -> str:
    """Rounded to so many decimal places; −2 rounds to hundreds."""
    if not -12 < places < 7 or abs(value) >= 1e12:
        return attach_unit(number(value, max(1, power_of(value) + places + 1)), unit)
    places += places == 1 and unit in CURRENCIES  # nobody writes $96.8
    return attach_unit(decimals(round(value, places), max(0, places)), unit)


def period_name(label: str) -> str:
    """2019-09 as September 2019, and 2019-09-30 as 30 September 2019."""
    if re.fullmatch(r"\d{4}\.\d{4,}", label):  # a decimal year; three places tell days apart
        return f"{float(label):.3f}".rstrip("0").rstrip(".")
    if re.fullmatch(r"\d{4}-\d\d", label):
        return f"{datetime.fromisoformat(label + '-01'):%B %Y}"
    return day(datetime.fromisoformat(label)) if re.fullmatch(r"\d{4}-\d\d-\d\d", label) else label


def digits_apart(*values: float | None, fewest: int = 3) -> int:
    """The fewest significant digits that keep different values looking different."""
    distinct = {value for value in values if value is not None}
    for digits in range(fewest, 8):
        if len({f"{value:.{digits}g}" for value in distinct}) == len(distinct):
            return digits
    return fewest  # they differ only by rounding error


def from_to(low: str, high: str, unit: str) -> Words | None:
    """Such as "40 to 70 °F", with the unit once. None where the ends are the same."""
    return None if low == high else say("page.range", low=low.removesuffix(f" {unit}"), high=high)


def with_range(value: Words, span: Words | None) -> Words:
    return say("page.with_range", value=value, range=span) if span else value


def change_unit(response: Variable) -> str:
    """The short unit of a change in the response. A change in a percentage is in points."""
    return "points" if scale_of(response)[1] == "%" else response.unit


def with_unit(variable: Variable) -> Words:
    return say("page.with_unit", label=variable.label, unit=variable.unit)
