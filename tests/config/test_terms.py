import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.config.terms import column, parse_term, product
from pipeline.errors import ConfigError
from tests.data.helpers import quick

COLUMNS = ("x", "a-b", "Adj Close", "CO(GT)", "größe", "price, net", "time: start", "2016")


def nested(inner):
    plain = st.sampled_from(["log", "log1p", "sqrt", "diff", "pct_change"])
    return st.one_of(
        st.builds(lambda term, name: term.within(name), inner, plain),
        st.builds(lambda term, n: term.within("lag", n), inner, st.integers(1, 400)),
        st.builds(lambda term, n: term.within("poly", n), inner, st.integers(1, 10)),
        st.builds(product, inner, inner),
    )


terms = st.recursive(st.sampled_from(COLUMNS).map(column), nested, max_leaves=4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lag( x )", column("x").within("lag", 1)),
        ("poly(price, net)", column("price, net").within("poly", 2)),
        ("log(CO(GT)) : x", product(column("CO(GT)").within("log"), column("x"))),
        ("x**2", column("x**2")),
        ("__import__('os')", column("__import__('os')")),
    ],
)
def test_terms(text, expected):
    assert parse_term(text, COLUMNS) == expected


@pytest.mark.parametrize(
    "text", ["", "x:", "lgo(x)", "lag(x, 0)", "poly(x, 1.5)", "log(" * 12 + "x" + ")" * 12]
)
def test_what_is_no_term(text):
    with pytest.raises(ConfigError):
        parse_term(text, COLUMNS)


@quick
@given(terms)
def test_a_terms_text_reads_back(term):
    assert parse_term(term.text, COLUMNS) == term


@quick
@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_a_columns_own_name_is_that_column(name):
    assert parse_term(name, [name]) == column(name)


@quick
@given(st.lists(st.sampled_from([*"x():, 2", "log(", "lag(", "trend", "nan"])).map("".join))
def test_any_text_is_a_term_or_a_config_error(text):
    try:
        term = parse_term(text, COLUMNS)
    except ConfigError as error:
        assert error.message
    else:
        assert all(name in text for name in term.columns)
