"""The keys of a config. Every scalar arrives as text, and pydantic converts it.

`json_schema.py` describes each key, for editors.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator

from pipeline.config import values

Assumption = Literal[
    "linearity",
    "constant_variance",
    "independence",
    "normality",
    "outliers",
    "collinearity",
    "stationarity",
    "stability",
    "sample_size",
]
RemedyName = Literal[
    "log_response",
    "sqrt_response",
    "box_cox",
    "log_predictor",
    "square_predictor",
    "spline",
    "interaction",
    "intercept",
    "variance_model",
    "robust_errors",
    "season",
    "autoregression",
    "hac_errors",
    "trend",
    "differences",
    "exclude_rows",
    "robust_fit",
    "center",
    "shift",
    "later_period",
    "empirical_intervals",
]
Frequency = Literal["day", "week", "month", "quarter", "year"]
Alarm = Literal["unsound", "caution", "changed", Assumption]


def as_list(value: Any) -> Any:
    """People write `predictors: temperature` for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def as_words(value: Any) -> Any:
    """Where no item can hold a comma, `html, markdown` needs no brackets."""
    return [word.strip() for word in value.split(",")] if isinstance(value, str) else as_list(value)


def as_sources(value: Any) -> Any:
    return [{"path": each} if isinstance(each, str) else each for each in as_list(value)]


def as_remedies(value: Any) -> Any:
    return get_args(RemedyName) if value == "auto" else [] if value == "none" else as_words(value)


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


def as_share(value: Any) -> Any:
    return values.share(value) if isinstance(value, str) and value.endswith("%") else value


Listed = BeforeValidator(as_list)
Words = BeforeValidator(as_words)
Texts = Annotated[tuple[str, ...], Listed]
OneColumn = Annotated[str | None, BeforeValidator(as_one_column)]
Share = Annotated[float, BeforeValidator(as_share)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,  # only `Config` is ever validated by itself
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        blank = {name for name, value in given.items() if value is None} & set(cls.model_fields)
        fields = {name: cls.model_fields[name] for name in blank}
        return given | {name: f.default for name, f in fields.items() if not f.is_required()}


class Source(Section):
    path: str | None = None
    database: str | None = None
    query: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    na: Texts = ()
    rename: dict[str, str] = {}
    time: OneColumn = None
    aggregate: Literal["mean", "sum", "last"] | None = None
    dated: Literal["start", "end", "within"] | None = None
    events: bool | None = None
    utc_midnights: bool | None = None

    @model_validator(mode="after")
    def _file_or_database(self) -> Self:
        if self.path and (self.database or self.query):
            raise ValueError("has both a `path` and a `database` or `query`; keep one of them")
        if not self.path and not (self.database and self.query):
            raise ValueError("needs a `path`, or a `database` with a `query`")
        return self


class Column(Section):
    label: str | None = None
    unit: str = ""
    type: Literal["number", "category", "date"] | None = None
    format: str | None = None
    reference: str | None = None
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _min_below_max(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("has a `min` above its `max`; swap them")
        return self


class ModelKeys(Section):
    """What defines one model. An entry of `models` overrides the keys that it sets."""

    response: str = ""
    predictors: Texts = ()
    intercept: bool = True
    weights: str | None = None
    cluster: str | None = None
    errors: Literal["classical", "robust", "hac", "auto"] = "auto"
    # These pin a remedy.
    variance: Texts = ()
    autoregression: Annotated[tuple[Annotated[int, Field(ge=1, le=400)], ...], Words] = ()
    differences: bool = False
    robust_fit: bool = False
    exclude: Texts = ()
    since: str | None = None
    intervals: Literal["normal", "empirical"] = "normal"


class ValidationKeys(Section):
    holdout: Share = Field(default=0.2, gt=0, le=0.5)
    folds: int = Field(default=5, ge=2, le=20)
    seed: int = Field(default=0, ge=0)


class Expect(Section):
    max_age: Annotated[str, values.readable_by(values.duration)] | None = None
    min_rows: int | None = Field(default=None, ge=0)
    max_missing: Annotated[str, values.readable_by(values.count_or_share)] | None = None


class Email(Section):
    to: Annotated[tuple[Annotated[str, values.readable_by(values.mailboxes)], ...], Listed] = Field(
        min_length=1
    )
    sender: Annotated[str, values.readable_by(values.mailboxes)] = Field(alias="from")
    server: Annotated[str, values.readable_by(values.mail_server)]
    tls: bool = True
    user: str | None = None
    password: str | None = None
    when: Literal["always", "changed", "problem"] = "always"

    @model_validator(mode="after")
    def _whole_login(self) -> Self:
        if bool(self.user) != bool(self.password):
            raise ValueError("needs both `user` and `password` to log in, or neither")
        return self


class Config(ModelKeys):
    dataset: Annotated[tuple[Source, ...], BeforeValidator(as_sources), Field(min_length=1)]
    response: Annotated[str, Field(min_length=1)]
    predictors: Annotated[Texts, Field(min_length=1)]
    title: str | None = None
    description: str | None = None
    frequency: Frequency | None = None
    time: OneColumn = None  # "none" turns off the search for a date column
    id: str | None = None
    where: Texts = ()
    by: str | None = None
    columns: dict[str, Column] = {}
    missing: Literal["drop", "impute", "fail"] = "drop"
    models: dict[str, ModelKeys] = {}
    remedies: Annotated[tuple[RemedyName, ...], BeforeValidator(as_remedies)] = get_args(RemedyName)
    breaks: Texts = ()
    confidence: Share = Field(default=0.95, ge=0.5, lt=1)
    validation: ValidationKeys = ValidationKeys.model_construct()
    predict: Annotated[str | tuple[dict[str, str], ...], BeforeValidator(as_questions)] = ()
    expect: Expect = Expect.model_construct()
    accept: Annotated[tuple[Assumption, ...], Words] = ()
    fail_on: Annotated[tuple[Alarm, ...], Words] = ()
    formats: Annotated[tuple[Literal["html", "markdown"], ...], Words] = ("html", "markdown")
    templates: str | None = None
    email: Email | None = None

    _path: Path = PrivateAttr(Path("report.yaml"))

    @property
    def name(self) -> str:
        return self._path.stem

    @property
    def folder(self) -> Path:
        """What the config's paths are relative to."""
        return self._path.parent

    def at(self, path: Path) -> "Config":
        """The same keys, as read from the file at `path`."""
        located = self.model_copy()
        located._path = path
        return located

    def column(self, name: str) -> Column:
        return self.columns.get(name, Column())

    def alternatives(self) -> dict[str, ModelKeys]:
        """Each entry of `models`, with the declared model's keys where it sets none."""
        return {
            name: self.model_copy(update=keys.model_dump(exclude_unset=True))
            for name, keys in self.models.items()
        }
