import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pipeline.report.markdown import fenced, literal

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|$~&#!+-=.:; \n1aé", "amp;", "<b>", "<!--", "---", "1. "]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join).filter(str.strip)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("around", "opening", "closing"),
    [
        ("{}", "<p>", "</p>"),
        ("# {}", "<h1>", "</h1>"),
        ("- {}", "<li>", "</li>"),
        ("| head |\n| --- |\n| {} |", "<td>", "</td>"),
    ],
)
@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(text=TEXTS)
def test_any_text_comes_back_as_typed(around, opening, closing, text):
    shown = GITHUB.render(around.format(literal(text))).partition(opening)[2].rpartition(closing)[0]
    assert "<" not in shown
    assert html.unescape(shown) == " ".join(text.split())


def test_ordinary_text_stays_readable():
    text = "+4.7% in flu_cases (p < 0.001), R&D's share"
    assert literal(text) == text


def test_dollars_cannot_open_a_formula():
    assert literal("$1 to $2") == r"\$1 to \$2"


def test_code_cannot_close_its_own_fence():
    code = "a\n```\n<b>"
    assert [token.content for token in GITHUB.parse(fenced(code, "text"))] == [code + "\n"]
