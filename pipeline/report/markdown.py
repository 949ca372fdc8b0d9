"""Keep text literal in GitHub's Markdown."""

import re
from functools import lru_cache

from markupsafe import Markup

# Only what could be read as markup is escaped, so that the source stays readable.
INLINE = re.compile(r"[\\`*\[\]|$~]|<(?! )|(?<! )>|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|#+$")
LINE_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>]|[+=-][ =-]|[+=-]$))")


def literal(value: object) -> Markup:
    """Escape one value for one line. What is already markup passes through."""
    return value if isinstance(value, Markup) else _escaped(str(value))


@lru_cache(maxsize=2048)  # the reports of a batch share most of their words
def _escaped(text: str) -> Markup:
    line = INLINE.sub(lambda found: "\\" + found[0], " ".join(text.split()))
    return Markup(LINE_START.sub(lambda found: found[0] + "\\", line))


def fenced(code: str, language: str) -> Markup:
    """A code block whose fence is longer than any run of backticks inside it."""
    fence = "`" * (1 + max(len(run) for run in ["``", *re.findall("`+", code)]))
    return Markup(f"{fence}{language}\n{code.strip()}\n{fence}")
