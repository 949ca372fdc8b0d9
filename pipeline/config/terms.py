"""Parse terms such as `log(price)` or `a:b`. Config text is never evaluated."""

import math
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property

from pipeline.errors import ConfigError, suggestion

MAX_TERM_LENGTH = 500
MAX_NESTING = 10
PLAIN_FUNCTIONS = ("log", "log1p", "sqrt", "center", "diff", "pct_change")
# Functions that take a number too: its smallest and largest value, and its default.
NUMBERED_FUNCTIONS = {
    "poly": (1, 10, 2),
    "spline": (2, 12, 4),
    "lag": (1, 10_000, 1),
    "power": (0.05, 5, None),
    "carry": (0.05, 0.95, None),
}
IN_TIME = ("lag", "carry", "diff", "pct_change")  # these need a row's neighbours
CALENDAR_TERMS = ("trend", "season")
# Only for `variance`: the model's own value, and the size of its latest errors.
SPREAD_TERMS = ("fitted", "recent")
CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)


@dataclass(frozen=True)
class Term:
    """A column, a calendar term, a function of one term, or a product of several."""

    function: str  # "column", "product", "after", or a name from the lists above
    parts: tuple["Term", ...] = ()
    name: str = ""  # a column's name, the date in `after`, or a bare term as it was spelled
    number: float | None = None

    @cached_property
    def text(self) -> str:
        if self.function in ("column", *CALENDAR_TERMS, *SPREAD_TERMS):
            return self.name
        if self.function == "product":
            return ":".join(part.text for part in self.parts)
        inner = self.parts[0].text if self.parts else self.name
        return f"{self.function}({inner}{'' if self.number is None else f', {self.number:g}'})"

    def __hash__(self) -> int:
        return hash(self.text)  # terms are keys everywhere, and a string remembers its hash

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.name for term in self.walk() if term.function == "column"))

    def within(self, function: str, number: float | None = None) -> "Term":
        return Term(function, (self,), number=number)


def column(name: str) -> Term:
    return Term("column", name=name)


def product(*factors: Term) -> Term:
    parts = (part for f in factors for part in (f.parts if f.function == "product" else (f,)))
    return Term("product", tuple(parts))


def parse_term(text: str, columns: Container[str], depth: int = 0) -> Term:
    """Text that is exactly a column's name is that column, at any depth.

    Text that is nothing else comes back as a column too; the reader says if there is none.
    """
    text = text.strip()
    if text in columns:
        return column(text)
    if not text:
        raise ConfigError("a term is empty; name a column")
    if len(text) > MAX_TERM_LENGTH or depth > MAX_NESTING:
        raise ConfigError(
            f"a term may have {MAX_TERM_LENGTH} characters and nest {MAX_NESTING} deep; shorten it"
        )
    # `season()` is the calendar's even where a column is named `season`.
    if text.removesuffix("()") in (*CALENDAR_TERMS, *SPREAD_TERMS):
        return Term(text.removesuffix("()"), name=text)
    if colons := _outer_colons(text):
        # A column's own name may hold a colon, so prefer a cut that leaves a name whole.
        whole = (at for at in reversed(colons) if text[:at].strip() in columns)
        at = next(whole, colons[0])
        return product(*(parse_term(s, columns, depth + 1) for s in (text[:at], text[at + 1 :])))
    call = CALL.fullmatch(text)
    if call and call[1] == "after":
        return Term("after", name=call[2].strip())
    if call and call[1] in PLAIN_FUNCTIONS:
        return parse_term(call[2], columns, depth + 1).within(call[1])
    if call and call[1] in NUMBERED_FUNCTIONS:
        inner, number = _split_number(call[1], call[2], columns)
        return parse_term(inner, columns, depth + 1).within(call[1], number)
    if call and call[2].strip() in columns:
        known = [*PLAIN_FUNCTIONS, *NUMBERED_FUNCTIONS]
        hint = suggestion(call[1], known) or f"; use one of {', '.join(known)}"
        raise ConfigError(f"no function `{call[1]}` in `{text}`{hint}")
    return column(text)


def _outer_colons(text: str) -> list[int]:
    found, depth = [], 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == ":" and depth == 0:
            found.append(at)
    return found


def _split_number(function: str, arguments: str, columns: Container[str]) -> tuple[str, float]:
    low, high, default = NUMBERED_FUNCTIONS[function]
    inner, comma, last = arguments.rpartition(",")
    if default and (not comma or ")" in last or arguments.strip() in columns):
        return arguments, default
    try:
        number = float(last)
    except ValueError:
        number = math.nan
    if not (comma and low <= number <= high and (not default or number.is_integer())):
        kind = "whole number" if default else "number"
        raise ConfigError(
            f"`{function}({arguments})` needs a {kind} from {low:,} to {high:,} after the comma"
        )
    return inner, number
