"""A label in the middle of a sentence."""

import re
from functools import cache

from pipeline.report.search_path import BUILT_IN

# One plain word, unless a second with a capital makes it part of a name: "New York", "Living Area".
OPENING = re.compile(r"[A-Z][a-z]+(?=$|[-,:/'’]| (?![A-Z][a-z]))")
COMMON_ENDING = re.compile(r".{3,}(tion|sion|ment|ness|ity|ship|ency|ancy|ology)")


def uncapital(label: str) -> str:
    """Lower the first letter of "Living area", and of any label that opens with a common word.

    Nothing in the letters tells "Brent price" from "Bread price", and a capital that is kept does
    less harm than "london".
    """
    word = found[0].lower() if (found := OPENING.match(label)) else ""
    forms = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    common = forms & _common_words() or any(map(COMMON_ENDING.fullmatch, forms))
    return word + label[len(word) :] if common else label


@cache
def _common_words() -> frozenset[str]:
    return frozenset((BUILT_IN / "common_words.txt").read_text(encoding="utf-8").split())
