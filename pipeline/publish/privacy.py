"""Keep secrets, and single rows where the config says so, out of all that a run writes."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from pipeline.analysis.analyse import Analysis
from pipeline.config.environment import hidden, secrets_in_data, secrets_of
from pipeline.config.filters import HIDDEN, without_ids
from pipeline.config.schema import Config
from pipeline.data.table import Table
from pipeline.results import Diagnosis, LeftOut, Prediction, Variable
from pipeline.results.charts import Chart, Layer
from pipeline.results.messages import Message, only_numbers

Tree = TypeVar("Tree")
ROW_FIELDS = {"unusual_rows": (), "worst_miss": None}  # wherever they are
# The values of a sentence that come from single rows. Any sentence's `ids` do too.
ROW_VALUES = {
    "data.spellings": ("merged",),
    "flag.outside": ("low", "high"),
    "flag.unseen": ("level",),
}
# The charts that are safe once their rows are gone. The lines of others may follow single rows.
SAFE_WITHOUT_ROWS = ("effect", "scatter", "forecast", "gaps")
PREDICTED = ("value", "low", "high", "note")


def without_secrets(table: Table, config: Config) -> Table:
    """A source may echo the token that it was asked with, in a title line or in its cells."""
    secrets, in_cells = secrets_of(config), secrets_in_data(config)

    def clean(value: Any) -> Any:
        return hidden(value, secrets) if isinstance(value, str) else value

    def cleaned(frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.copy(deep=False)
        for name in frame.select_dtypes(["category", "str", "object"]) if in_cells else ():
            cells = frame[name].astype("category").cat
            texts = cells.categories.astype("str")
            for secret, shown in in_cells.items():
                texts = texts.str.replace(secret, shown, regex=False)
            if not texts.equals(cells.categories):
                places, distinct = pd.factorize(texts)
                codes = cells.codes.where(cells.codes < 0, places[cells.codes])
                frame[name] = pd.Categorical.from_codes(codes, distinct)
        return frame

    notes, left_out = _rebuilt((table.notes, table.left_out), clean)
    asked = None if table.asked is None else cleaned(table.asked)
    return replace(table, frame=cleaned(table.frame), asked=asked, notes=notes, left_out=left_out)


def anonymous(analysis: Analysis, table: Table, config: Config) -> Analysis:
    """Before it is worded: the analysis, with no row's name or values.

    Predictions keep their dates, and any other inputs only if the config itself gives them.
    """
    clean = _rebuilt(analysis, partial(_without_rows, config=config))
    frame, summary = analysis.predictions, clean.result.predictions
    if frame is None or summary is None:
        return clean
    typed = pd.DataFrame() if isinstance(config.predict, str) else pd.DataFrame(table.asked)
    given = typed.notna().reset_index(drop=True).reindex_like(frame).eq(True)
    frame = frame.drop(columns=[table.id, table.series], errors="ignore")
    for name in frame.columns.difference([table.time or "", *PREDICTED]):
        frame[name] = frame[name].where(
            given[name]
        )  # what a forecast assumes may be the last row's
    frame = frame[[name for name in frame if name in PREDICTED or frame[name].notna().any()]]

    def nameless(each: Prediction) -> Prediction:
        labels = {
            config.column(name).label or name for name in frame.iloc[each.case - 1].dropna().index
        }
        inputs = {k: v for k, v in each.inputs.items() if k in labels}
        return replace(each, inputs=inputs, parts={})  # its level may be the last row's value

    first, quoted = (tuple(map(nameless, cases)) for cases in (summary.first, summary.quoted))
    result = replace(clean.result, predictions=replace(summary, first=first, quoted=quoted))
    return replace(clean, result=result, predictions=frame, prediction_ids=[None] * len(frame))


def _without_rows(part: Any, config: Config) -> Any:
    match part:
        case Message(code, values) if "filter" in values:
            return Message(code, values | {"filter": without_ids(values["filter"], config.id)})
        case Message("data.filter_unused", values) if values["column"] == config.id:
            return Message(part.code, values | {"value": HIDDEN})
        case Message(code, values):
            named = values.keys() & {"ids", *ROW_VALUES.get(code, ())}
            return Message(code, values | dict.fromkeys(named, ()))
        case pd.DataFrame():
            return part.iloc[:0]
        case LeftOut():
            return replace(part, rows=(), ids=(), in_file=False)
        case Variable():
            summary = {k: v for k, v in part.summary.items() if k not in ("min", "max")}
            return replace(part, summary=summary)
        case Diagnosis() if "exclude:" in part.pin:
            return replace(part, pin="")
        case Chart(name) if any(map(_shows_rows, part.layers)):
            safe = name.startswith(SAFE_WITHOUT_ROWS)
            layers = tuple(layer for layer in part.layers if safe and not _shows_rows(layer))
            return replace(part, layers=layers, caption="")  # it would speak of dots that are gone
        case tuple():  # a chart that has only its guides left shows nothing
            return tuple(each for each in part if not (isinstance(each, Chart) and _bare(each)))
        case _ if is_dataclass(part) and not isinstance(part, type):
            # Rows that were set aside are still counted.
            empty = ROW_FIELDS | {"set_aside": ("",) * len(getattr(part, "set_aside", ()))}
            return replace(part, **{k: v for k, v in empty.items() if hasattr(part, k)})
    return part


def _shows_rows(layer: Layer) -> bool:
    return layer.kind == "points" or (layer.kind, layer.role) == ("line", "data")


def _bare(chart: Chart) -> bool:
    return all(layer.role == "guide" for layer in chart.layers)


def _rebuilt(tree: Tree, change: Callable[[Any], Any]) -> Tree:
    """A copy in which every part, innermost first, has been through `change`."""
    part: Any = tree
    if isinstance(part, Message):
        part = Message(part.code, _rebuilt(part.values, change))
    elif isinstance(part, tuple | list) and not only_numbers(part):
        part = type(part)(_rebuilt(each, change) for each in part)
    elif isinstance(part, dict):
        part = {key: _rebuilt(each, change) for key, each in part.items()}
    elif is_dataclass(part) and not isinstance(part, type):
        inner = {each.name: getattr(part, each.name) for each in fields(part)}
        part = replace(part, **_rebuilt(inner, change))
    return change(part)
