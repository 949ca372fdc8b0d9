from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.config.expressions import parse_expression
from pipeline.config.loading import line_of, load_config
from pipeline.errors import ConfigError
from tests.data.helpers import quick

PIECES = [*"()+-*/^%<>=,`'\" .", "x", "if", "min", "not", "and", "1", "2e", "is missing", "é"]


def test_columns_may_have_any_name():
    expression = parse_expression("`net, in €` / Sepal.Length + größe * order - notes + `if`")
    assert expression.columns == ("net, in €", "Sepal.Length", "größe", "order", "notes", "if")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ends where it needs a number"),
        ("(a + b", r"ends where it needs an operator or `\)`"),
        ("net sales / 2", "has `sales` where it needs an operator; .*backticks"),
        ("2020q1 + 1", "has `2020q1`"),
        ("1,5 * a", "has `,`"),
        ("1 < x < 5", "chains two comparisons"),
        ("sqr(x)", "did you mean `sqrt`"),
        ("if(a, b)", "`if` too few"),
        ("log(a, 10)", "`log` too many"),
        ("__import__('os').getcwd()", "no function `__import__`"),
        ("x[0]", r"has `\[`"),
        ("(" * 60 + "1" + ")" * 60, "nests over 50"),
        ("-" * 1000 + "1", "nests over 50"),
        ("1+" * 1000 + "1", "over 2,000 characters"),
    ],
    ids=range(14),
)
def test_a_faulty_expression_is_explained(text, message):
    with pytest.raises(ValueError, match=message):
        parse_expression(text)


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_refused_or_leaves_one_value(text):
    steps = None
    with suppress(ValueError):
        steps = parse_expression(text).steps
    assert steps is None or sum(1 - step.operands for step in steps) == 1


def test_a_mistake_is_found_with_its_line_before_any_data_is_read(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text("dataset: a.csv\nresponse: y\npredictors: x\ncompute:\n  a: 1\n  b: a +\n")
    with pytest.raises(ConfigError, match="`b` ends where") as caught:
        load_config(path)
    assert line_of(caught.value, path) == 6
