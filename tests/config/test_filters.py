import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.config.filters import Filter, parse_filter
from pipeline.errors import ConfigError
from tests.data.helpers import quick


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("year >= 2018", Filter("year", ">=", ("2018",))),
        ("year≥2018", Filter("year", ">=", ("2018",))),
        ("state = New York", Filter("state", "==", ("New York",))),
        ("age <> '<18'", Filter("age", "!=", ("<18",))),
        ("state IN (Ohio, 'A, B')", Filter("state", "in", ("Ohio", "A, B"))),
        ("town not in [L'Aquila, O'Fallon]", Filter("town", "not in", ("L'Aquila", "O'Fallon"))),
        ("price is not missing", Filter("price", "is not missing")),
        ("made in Italy == yes", Filter("made in Italy", "==", ("yes",))),
        ("age>65 == yes", Filter("age>65", "==", ("yes",))),
        ("<b> > 1", Filter("<b>", ">", ("1",))),
    ],
)
def test_filters(text, expected):
    assert parse_filter(text, ["age>65", "<b>"]) == expected


@pytest.mark.parametrize("text", ["", "year", "year >=", "> 1", "a in [b", "a in []", "a in b"])
def test_what_is_no_filter(text):
    with pytest.raises(ConfigError):
        parse_filter(text)


names = st.text("ab <>=!,[]é", min_size=1, max_size=8).map(str.strip).filter(bool)


@quick
@given(names, st.sampled_from(["==", "!=", "<", "<=", ">", ">="]), names)
def test_any_column_and_value_read_back(column, operator, value):
    rule = parse_filter(f'{column} {operator} "{value}"', [column])
    assert rule == Filter(column, operator, (value,))


@quick
@given(st.lists(names, min_size=1, max_size=4))
def test_any_quoted_list_reads_back(values):
    items = ", ".join(f'"{value}"' for value in values)
    assert parse_filter(f"x in [{items}]").values == tuple(values)


@quick
@given(st.lists(st.sampled_from([*"x <=>[](),'\"\n", " in ", " not", " is missing"])).map("".join))
def test_any_text_is_a_filter_or_a_config_error(text):
    try:
        rule = parse_filter(text)
    except ConfigError as error:
        assert text.strip() in error.message
    else:
        assert rule.values or rule.operator.endswith("missing")
