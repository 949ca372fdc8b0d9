"""Parse row filters such as `year >= 2018` or `state in [Ohio, Iowa]`. Nothing is evaluated."""

import re
from collections.abc import Container
from dataclasses import dataclass

from pipeline.errors import ConfigError

OPERATOR = re.compile(
    r"[=!<>]=|<>|[=<>≥≤≠]|(?<=\s)(?:not\s+)?in(?=\s*[\[(])|(?<=\s)is\s+(?:not\s+)?missing$",
    re.IGNORECASE,
)
SYNONYMS = {"=": "==", "<>": "!=", "≠": "!=", "≥": ">=", "≤": "<="}
ITEM = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]*?)\s*(?:,|\Z)""")
QUOTES = ('""', "''", "``", "“”", "‘’")
MAX_FILTER_LENGTH = 20_000
HIDDEN = "…"


@dataclass(frozen=True)
class Filter:
    column: str
    operator: str  # ==, !=, <, <=, >, >=, in, not in, is missing, is not missing
    values: tuple[str, ...] = ()


def parse_filter(text: str, columns: Container[str] = ()) -> Filter:
    """A column's own name may hold an operator, so prefer a cut that leaves a name whole."""
    text = text.strip()
    if len(text) > MAX_FILTER_LENGTH:
        raise ConfigError(f"a filter may have {MAX_FILTER_LENGTH:,} characters; shorten it")
    cuts = [(_unquoted(text[: cut.start()]), cut) for cut in OPERATOR.finditer(text) if cut.start()]
    if not cuts:
        raise ConfigError(
            f"`{text}` is not a filter; write a column, an operator and a value, such as "
            "`year >= 2018`, `state in [Ohio, Iowa]` or `price is not missing`"
        )
    column, cut = next((pair for pair in cuts if pair[0] in columns), cuts[0])
    operator, rest = " ".join(cut[0].lower().split()), text[cut.end() :].strip()
    if operator.endswith("missing"):
        return Filter(column, operator)
    if not operator.endswith("in"):
        values = [rest] if rest else []
    elif rest[0] + rest[-1] in ("[]", "()"):
        values = [item for item in ITEM.findall(rest[1:-1]) if item]
    else:
        raise ConfigError(f"the list in `{text}` is not closed; write it as `[Ohio, Iowa]`")
    if not values:
        raise ConfigError(f"`{text}` has no value after `{cut[0]}`")
    return Filter(column, SYNONYMS.get(operator, operator), tuple(map(_unquoted, values)))


def without_ids(text: str, id: str | None) -> str:
    """A filter as an anonymous page may give it."""
    rule = parse_filter(text, [id or ""])
    names_rows = rule.values and rule.column.casefold() == (id or "").casefold()
    return f"{rule.column} {rule.operator} {HIDDEN}" if names_rows else text


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in QUOTES else text
