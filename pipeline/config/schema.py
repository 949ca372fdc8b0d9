"""The keys of a config. Every scalar arrives as text, and pydantic converts it."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr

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


def _as_list(value: Any) -> Any:
    """People write `predictors: temperature` for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def _as_sources(value: Any) -> Any:
    return [{"path": each} if isinstance(each, str) else each for each in _as_list(value)]


def _as_remedies(value: Any) -> Any:
    return get_args(RemedyName) if value == "auto" else [] if value == "none" else _as_list(value)


Listed = BeforeValidator(_as_list)
Texts = Annotated[tuple[str, ...], Listed]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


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
    time: str | None = None
    aggregate: Literal["mean", "sum", "last"] | None = None


class Column(Section):
    label: str | None = None
    unit: str = ""
    type: Literal["number", "category", "date"] | None = None
    format: str | None = None
    reference: str | None = None
    min: float | None = None
    max: float | None = None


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
    autoregression: Annotated[tuple[Annotated[int, Field(ge=1, le=400)], ...], Listed] = ()
    differences: bool = False
    robust_fit: bool = False
    exclude: Texts = ()
    since: str | None = None
    intervals: Literal["normal", "empirical"] = "normal"


class ValidationKeys(Section):
    holdout: float = Field(0.2, gt=0, le=0.5)
    folds: int = Field(5, ge=2, le=20)
    seed: int = Field(0, ge=0)


class Expect(Section):
    max_age: str | None = None
    min_rows: int | None = Field(None, ge=0)
    max_missing: str | None = None


class Email(Section):
    to: Texts
    sender: str = Field(alias="from")
    server: str
    user: str | None = None
    password: str | None = None
    when: Literal["always", "changed", "problem"] = "always"


class Config(ModelKeys):
    dataset: Annotated[tuple[Source, ...], BeforeValidator(_as_sources), Field(min_length=1)]
    response: str
    predictors: Annotated[Texts, Field(min_length=1)]
    title: str | None = None
    description: str | None = None
    frequency: Frequency | None = None
    time: str | None = None  # "none" turns off the search for a date column
    id: str | None = None
    where: Texts = ()
    by: str | None = None
    columns: dict[str, Column] = {}
    missing: Literal["drop", "impute", "fail"] = "drop"
    models: dict[str, ModelKeys] = {}
    remedies: Annotated[tuple[RemedyName, ...], BeforeValidator(_as_remedies)] = get_args(
        RemedyName
    )
    breaks: Texts = ()
    confidence: float = Field(0.95, ge=0.5, lt=1)
    validation: ValidationKeys = ValidationKeys()
    predict: str | tuple[dict[str, str], ...] = ()
    expect: Expect = Expect()
    accept: Annotated[tuple[Assumption, ...], Listed] = ()
    fail_on: Annotated[
        tuple[Literal["unsound", "caution", "changed"] | Assumption, ...], Listed
    ] = ()
    formats: Annotated[tuple[Literal["html", "markdown"], ...], Listed] = ("html", "markdown")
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
