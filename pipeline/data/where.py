"""Apply the config's `where` filters to typed columns."""

from functools import reduce

import numpy as np
import pandas as pd

from pipeline.config.filters import Filter
from pipeline.data.parsing.categories import find_category, no_category
from pipeline.data.parsing.dates import typed_span
from pipeline.data.parsing.kinds import Values
from pipeline.errors import ConfigError, DataError, Key
from pipeline.results.messages import Message, say

Span = tuple[np.generic, np.generic]
NEGATIONS = ("!=", "not in", "is not missing")


def passes(rule: Filter, values: Values, notes: list[Message]) -> np.ndarray:
    """A missing value equals nothing, so it passes only `!=`, `not in` and `is missing`."""
    if rule.operator.endswith("missing"):
        found = np.asarray(pd.isna(values))
    elif isinstance(values, pd.Categorical):
        found = _among(rule, values, notes)
    else:
        spans = [span_of(text, rule.column, values) for text in rule.values]
        if rule.operator[0] in "<>":
            return compared(values, rule.operator, spans[0])
        found = reduce(np.logical_or, (compared(values, "==", span) for span in spans))
    return ~found if rule.operator in NEGATIONS else found


def compared(values: np.ndarray, operator: str, span: Span) -> np.ndarray:
    start, end = span
    if operator[0] == "<":
        return values < (end if operator == "<=" else start)
    if operator[0] == ">":
        return values >= (start if operator == ">=" else end)
    return ((values >= start) & (values < end)) == (operator == "==")


def nothing_left(place: str, text: str, key: Key) -> DataError:
    return DataError(f"no row of {place} is left after the filter `{text}`", key)


def _among(rule: Filter, values: pd.Categorical, notes: list[Message]) -> np.ndarray:
    if rule.operator[0] in "<>":
        raise ConfigError(
            f"`{rule.column}` holds categories, which have no order; use `==`, `!=` or `in [...]`"
        )
    found = [find_category(text, values.categories) for text in rule.values]
    for text in (text for text, name in zip(rule.values, found, strict=True) if name is None):
        if rule.operator not in NEGATIONS:
            raise ConfigError(no_category(text, rule.column, values.categories))
        notes.append(say("data.filter_unused", value=text, column=rule.column))
    return values.isin([name for name in found if name is not None])


def span_of(text: str, name: str, values: np.ndarray) -> Span:
    """From a value up to the next, so that `date <= 2018` takes in all of 2018."""
    if values.dtype.kind == "M":
        start, end = typed_span(text)
        return start.to_datetime64(), end.to_datetime64()
    try:
        if np.isfinite(number := np.float64(text.replace("−", "-"))):
            return number, np.nextafter(number, np.inf)
    except ValueError:
        pass
    raise ConfigError(
        f"`{name}` holds numbers, and `{text}` is not one; write it as 1234.5, and put each "
        "condition on a line of its own"
    )
