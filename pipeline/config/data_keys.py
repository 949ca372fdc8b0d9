"""The keys that say which rows to read, and how."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from pipeline.config.expressions import parse_expression
from pipeline.config.keys import Keys, Texts, as_list, key

Frequency = Literal["day", "week", "month", "quarter", "year"]
MAX_COMPUTED = 100


def as_sources(value: Any) -> Any:
    return [{"path": each} if isinstance(each, str) else each for each in as_list(value)]


def as_questions(value: Any) -> Any:
    if isinstance(value, str):
        return value
    rows = as_list(value)
    cells = (cell for row in rows for cell in (row.values() if isinstance(row, dict) else [[]]))
    if any(isinstance(cell, list | dict) for cell in cells):
        raise ValueError(
            "must be a file, or one item per prediction, such as `- {temperature: 30, wind: 5}`"
        )
    return [{name: "" if cell is None else cell for name, cell in row.items()} for row in rows]


def as_one_column(value: Any) -> Any:
    if isinstance(value, list) and len(value) > 1:
        raise ValueError(
            "must be one column, and cannot combine several; add a column of whole dates, such as "
            "2020-03, to the file or the query, and name that"
        )
    return value


def checked_expression(text: str) -> str:
    parse_expression(text)
    return text


def few_enough(expressions: dict[str, str]) -> dict[str, str]:
    if len(expressions) > MAX_COMPUTED:
        raise ValueError(f"may make up to {MAX_COMPUTED} columns")
    return expressions


Expressions = Annotated[
    dict[str, Annotated[str, AfterValidator(checked_expression)]], AfterValidator(few_enough)
]
OneColumn = Annotated[str | None, BeforeValidator(as_one_column)]


class Source(Keys):
    path: str | None = key(None, "A file, relative to the config, or an http(s) URL.")
    database: str | None = key(None, "An SQLAlchemy URL. ${NAME} reads the environment.")
    query: str | None = key(None, "The SQL query, run read-only.")
    sheet: str | None = key(None, "The sheet of a workbook, or the list in a JSON file.")
    encoding: str | None = key(None, "The text encoding, such as cp1252.")
    separator: str | None = key(None, "The character between cells.")
    decimal: Literal[".", ","] | None = key(None, "The decimal mark.")
    na: Texts = key((), "More marks that mean a missing value.")
    rename: dict[str, str] = key({}, "New names for columns, as old: new.")
    time: OneColumn = key(None, "This source's time column, for a join.")
    aggregate: Literal["mean", "sum", "last"] | None = key(None, "How finer rows are combined.")
    dated: Literal["start", "end", "within"] | None = key(None, "Where in its period a date lies.")
    events: bool | None = key(None, "true if identical rows and empty days are real.")
    utc_midnights: bool | None = key(None, "true if its times are local midnights written in UTC.")

    @model_validator(mode="after")
    def _file_or_database(self) -> Self:
        if self.path and (self.database or self.query):
            raise ValueError("has both a `path` and a `database` or `query`; keep one of them")
        if not self.path and not (self.database and self.query):
            raise ValueError("needs a `path`, or a `database` with a `query`")
        return self


class ColumnKeys(Keys):
    label: str | None = key(None, "The name that readers see.")
    unit: str = key("", "Such as $, % or °F.")
    type: Literal["number", "category", "date"] | None = key(None, "How to read the column.")
    format: str | None = key(None, "The format of its dates, such as %d/%m/%Y.")
    reference: str | None = key(None, "The category that the others are compared with.")
    min: float | None = key(None, "The smallest possible value.")
    max: float | None = key(None, "The largest possible value.")

    @model_validator(mode="after")
    def _min_below_max(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("has a `min` above its `max`; swap them")
        return self


class DataKeys(Keys):
    dataset: Annotated[tuple[Source, ...], BeforeValidator(as_sources)] = key(
        ..., "A path or URL, a source with options, or several joined by period.", min_length=1
    )
    frequency: Frequency | None = key(None, "The period that sources are brought to.")
    time: OneColumn = key(None, "The column that orders the rows. none stops the search for one.")
    id: str | None = key(None, "The column that names rows.")
    compute: Expressions = key({}, "New columns, in order, such as rate: fatal / pop * 10000.")
    where: Texts = key((), "Row filters, such as year >= 2018.")
    by: str | None = key(None, "Make one report per value of this column, and an overview.")
    columns: dict[str, ColumnKeys] = key({}, "Labels, units, types and possible values, by column.")
    missing: Literal["drop", "impute", "fail"] = key("drop", "For rows that lack a value.")
    predict: Annotated[str | tuple[dict[str, str], ...], BeforeValidator(as_questions)] = key(
        (), "Predictor values to predict for, one item per prediction, or a file of them."
    )

    def column(self, name: str) -> ColumnKeys:
        return self.columns.get(name, ColumnKeys())
