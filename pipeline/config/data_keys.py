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


def as_time(value: Any) -> Any:
    parts = as_list(value)
    if not 0 < len(parts) <= 3 or any(isinstance(part, list | dict) for part in parts):
        raise ValueError(
            "must be a column, or the parts of a date: the year, then the quarter, month or week, "
            "then the day"
        )
    return parts if len(parts) > 1 else parts[0]


def as_unpivot(value: Any) -> Any:
    if isinstance(value, dict) and set(value) - set(Unpivot.model_fields):
        raise ValueError("takes only the keys `keep`, `names` and `values`")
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
Time = Annotated[str | tuple[str, ...] | None, BeforeValidator(as_time)]


class Unpivot(Keys):
    keep: Texts = key((), "The columns that stay as they are.")
    names: str = key("name", "The new column for the names of the others.")
    values: str = key("value", "The new column for their cells.")

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        if len({*self.keep, self.names, self.values}) < len(self.keep) + 2:
            raise ValueError("names a column twice; give `names` and `values` new names")
        return self


class Source(Keys):
    path: str | None = key(None, "A file, a folder or a pattern of files, or an http(s) URL.")
    database: str | None = key(None, "An SQLAlchemy URL. ${NAME} reads the environment.")
    query: str | None = key(None, "The SQL query, run read-only.")
    sheet: str | None = key(None, "The sheet of a workbook, or the list in a JSON file.")
    encoding: str | None = key(None, "The text encoding, such as cp1252.")
    separator: str | None = key(None, "The character between cells.")
    decimal: Literal[".", ","] | None = key(None, "The decimal mark.")
    na: Texts = key((), "More marks that mean a missing value.")
    rename: dict[str, str] = key({}, "New names for columns, as old: new.")
    unpivot: Annotated[Unpivot | None, BeforeValidator(as_unpivot)] = key(
        None, "Turn the columns of a wide table into rows."
    )
    time: Time = key(None, "This source's time column, for a join.")
    aggregate: Literal["mean", "sum", "last"] | None = key(None, "How finer rows are combined.")
    dated: Literal["start", "end", "within"] | None = key(None, "Where in its period a date lies.")
    events: bool | None = key(None, "true if identical rows and empty days are real.")
    utc_midnights: bool | None = key(None, "true if its times are local midnights written in UTC.")

    @property
    def renamed_time(self) -> str | tuple[str, ...] | None:
        if isinstance(self.time, tuple):
            return tuple(self.rename.get(part, part) for part in self.time)
        return self.time and self.rename.get(self.time, self.time)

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
    na: Texts = key((), "Marks that mean a missing value in this column alone.")
    blanks: Literal["above", "missing"] | None = key(None, "What a blank cell stands for.")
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
    time: Time = key(None, "The column that orders the rows, or its parts. none stops the search.")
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
