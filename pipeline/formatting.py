"""Numbers and lists as people write them."""

import math
import re
from collections.abc import Iterable
from datetime import datetime, timedelta

YEARS = (1600, 2200)  # a whole number between these may be a year
ODD_PLURALS = ("ches", "shes", "sses", "xes", "ies")  # which take more than an s
CURRENCIES = ("$", "€", "£", "¥")
COLUMN_NAME = re.compile(r"[a-z]+[A-Z_\d]|[b-z]\b")
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """Round to `digits` significant figures: 183,000, 21.4 trillion or 0.0421, never 2e+05."""
    if value == 0:
        return "0"
    rounded = float(f"{value:.{digits}g}")
    power = math.floor(math.log10(abs(rounded)))
    if 12 <= power < 15:
        return f"{number(rounded / 1e12, digits)} trillion"
    if not -7 < power < 12:
        return f"{number(rounded / 10.0**power, digits)}×10{str(power).translate(RAISED)}"
    text = f"{rounded:,.{max(0, digits - 1 - power)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def quantity(value: float, unit: str = "", digits: int = 3) -> str:
    """A number with its unit: $183,000, 4.5% or 30 °F."""
    written = number(value, digits)
    in_cents = unit in CURRENCIES and written[-2:-1] == "."  # nobody writes $96.8
    return attach_unit(decimals(value) if in_cents else written, unit)


def attach_unit(written: str, unit: str) -> str:
    sign, size = "−" if written.startswith("−") else "", written.removeprefix("−")
    if unit.startswith(CURRENCIES):
        return f"{sign}{unit[0]}{size}{unit[1:]}"
    return f"{sign}{size}{unit}" if unit in ("", "%") else f"{sign}{size} {unit}"


def percent(share: float, digits: int = 2) -> str:
    return quantity(100 * share, "%", digits)


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 6, joint: str = "and", total: int = 0) -> str:
    """Join as "a, b and c". A long list, or the first few of `total`, ends with "and 5 more"."""
    names = list(map(str, items))
    if (total := max(total, len(names))) > min(most, len(names)):
        names = [*names[: most - 1], f"{total - len(names[: most - 1]):,} more"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def precise(value: float, digits: int = 4) -> str:
    """As `number`, but whole digits are never rounded to zeros: 183,457 or 0.04213."""
    whole_digits = len(f"{abs(value):.0f}")
    return number(value, max(digits, whole_digits) if whole_digits <= 12 else digits)


def decimals(value: float, places: int = 2) -> str:
    """A fixed number of places, so that a column lines up: 0.70 or −1,204.50."""
    return f"{value:z,.{places}f}".replace("-", "−")


def amount(size: float, unit: str = "", digits: int = 3) -> str:
    """A difference between two quantities: $4,000, 1 year or 2 percentage points."""
    one = number(abs(size), digits) == "1"
    if unit == "%":
        unit = "percentage points"
    if one and re.search(r"(^| )[a-z]{2,}[^\Wiosu]s$", unit) and not unit.endswith(ODD_PLURALS):
        unit = unit[:-1]
    return quantity(size, unit, digits)


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def day_and_time(moment: datetime) -> str:
    return f"{day(moment)}, {moment:%H:%M %Z}".rstrip()


def duration(span: timedelta) -> str:
    """Whole days, or whole hours below two days."""
    if span < timedelta(hours=1):
        return "less than an hour"
    return (
        counted(span.days, "day") if span.days >= 2 else counted(span // timedelta(hours=1), "hour")
    )


def capital(text: str) -> str:
    """To open a sentence. Unlike `str.capitalize`, it leaves "WTI" and "lifeExp" as they are."""
    return text if COLUMN_NAME.match(text) else text[:1].upper() + text[1:]
