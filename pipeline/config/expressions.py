"""Parse the expressions under `compute`, such as `fatal / pop * 10000`. Nothing is evaluated."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pipeline.errors import suggestion

MAX_EXPRESSION_LENGTH = 2_000
MAX_NESTING = 50
TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?(?![\w.]))
    |(?P<symbol>(?:is\s+(?:not\s+)?missing|and|or|not)(?![\w.])|\*\*|[=!<>]=|<>|[-+*/^%<>=(),])
    |(?P<name>[^\W\d][\w.]*)|(?P<column>`[^`]+`)|(?P<text>"[^"]*"|'[^']*'|“[^”]*”)
    |(?P<other>[\w.]+|\S))""",
    re.VERBOSE | re.IGNORECASE,
)
SYNONYMS = {"=": "==", "<>": "!=", "**": "^", "≠": "!=", "≥": ">=", "≤": "<=", "−": "-", "×": "*"}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
TESTS = ("is missing", "is not missing")
# How tightly each operator binds.
NOT, COMPARISON, SIGN = 3, 4, 7
BINDING = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
BINDING |= dict.fromkeys((*COMPARISONS, *TESTS), COMPARISON)
# The fewest and the most values that each function takes.
FUNCTIONS = {"min": (2, math.inf), "max": (2, math.inf), "round": (1, 2), "if": (3, 3)}
FUNCTIONS |= dict.fromkeys(("abs", "log", "exp", "sqrt"), (1, 1))


@dataclass(frozen=True)
class Step:
    """A value; or an operation on the latest values, which its result replaces."""

    kind: Literal["number", "text", "column", "operation"]
    text: str
    operands: int = 0


@dataclass(frozen=True)
class Expression:
    steps: tuple[Step, ...]  # in postfix order

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.text for step in self.steps if step.kind == "column"))


@lru_cache(maxsize=256)
def parse_expression(text: str) -> Expression:
    """A ValueError completes a sentence that starts with the new column's name."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ValueError(f"is over {MAX_EXPRESSION_LENGTH:,} characters; compute it in steps")
    parser = _Parser(text)
    parser.expression(0, 0)
    parser.expect("")
    return Expression(tuple(parser.steps))


class _Parser:
    def __init__(self, text: str) -> None:
        self.steps: list[Step] = []
        # Each token's kind and text, with the next one last.
        self.tokens = [("symbol", ""), *reversed([*map(_token, TOKEN.finditer(text.strip()))])]

    @property
    def symbol(self) -> str | None:
        kind, text = self.tokens[-1]
        return text if kind == "symbol" else None

    def expect(self, symbol: str) -> None:
        if self.symbol != symbol:
            raise self.unexpected(f"an operator or `{symbol}`" if symbol else "an operator")
        self.tokens.pop()

    def unexpected(self, wanted: str) -> ValueError:
        if not (text := self.tokens[-1][1]):
            return ValueError(f"ends where it needs {wanted}")
        return ValueError(
            f"has `{text[:40]}` where it needs {wanted}; put a column's name in backticks if it "
            "has spaces or signs, and text or a date in quotes"
        )

    def expression(self, looser: int, depth: int) -> None:
        """A value, and then every operator that binds more tightly than `looser`."""
        if depth > MAX_NESTING:
            raise ValueError(f"nests over {MAX_NESTING} deep; compute it in steps")
        self.value(depth + 1)
        compared = False
        while (binding := BINDING.get(self.symbol or "", 0)) > looser:
            operator = self.tokens.pop()[1]
            if compared and binding == COMPARISON:
                raise ValueError("chains two comparisons; write them as `1 < x and x < 5`")
            compared = binding == COMPARISON
            if operator not in TESTS:
                self.expression(binding - (operator == "^"), depth + 1)  # 2^3^2 is 2^9
            self.steps.append(Step("operation", operator, 1 if operator in TESTS else 2))

    def value(self, depth: int) -> None:
        if self.tokens[-1][0] == "other" or self.symbol not in (None, "(", "-", "+", "not"):
            raise self.unexpected("a number or a column")
        kind, text = self.tokens.pop()
        if kind == "name" and self.symbol == "(":
            self.call(text.lower(), depth)
        elif kind == "name":
            self.steps.append(Step("column", text))
        elif kind == "number":
            self.steps.append(Step("number", text))
        elif kind != "symbol":
            self.steps.append(Step("text" if kind == "text" else "column", text[1:-1]))
        elif text == "(":
            self.expression(0, depth)
            self.expect(")")
        else:
            self.expression(NOT if text == "not" else SIGN, depth)
            self.steps.append(Step("operation", text, 1))

    def call(self, name: str, depth: int) -> None:
        if name not in FUNCTIONS:
            hint = suggestion(name, FUNCTIONS) or f"; use one of {', '.join(FUNCTIONS)}"
            raise ValueError(f"has no function `{name[:40]}`{hint}")
        count = 0
        while not count or self.symbol == ",":
            self.tokens.pop()
            self.expression(0, depth)
            count += 1
        self.expect(")")
        fewest, most = FUNCTIONS[name]
        if not fewest <= count <= most:
            raise ValueError(f"gives `{name}` too {'few' if count < fewest else 'many'} values")
        self.steps.append(Step("operation", name, count))


def _token(match: re.Match[str]) -> tuple[str, str]:
    kind = str(match.lastgroup)
    if kind == "symbol" or match[kind] in SYNONYMS:
        symbol = " ".join(match[kind].lower().split())
        return "symbol", SYNONYMS.get(symbol, symbol)
    return kind, match[kind]
