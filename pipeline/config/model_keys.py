"""The keys that define a model, and the analysis around it."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, model_validator

from pipeline.config.keys import CommaSeparated, Keys, Share, Texts, as_words, key

LONGEST_FORECAST = 1_000
PERIODS = ("year", "quarter", "month", "week", "day", "date")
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
    "carry_over",
    "group_effects",
    "overlap",
    "dispersion",
    "calibration",
    "separation",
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
    "logistic",
    "poisson",
    "negative_binomial",
    "lags",
    "fixed_effects",
    "adaptive",
]
FamilyName = Literal["normal", "binomial", "poisson", "negative_binomial"]
Errors = Literal["classical", "robust", "hac", "auto"]
Lags = Annotated[tuple[Annotated[int, Field(ge=1, le=400)], ...], CommaSeparated]


def as_remedies(value: Any) -> Any:
    return get_args(RemedyName) if value == "auto" else [] if value == "none" else as_words(value)


class ModelKeys(Keys):
    """What defines one model. An entry of `models` overrides the keys that it sets."""

    response: str = key("", "The term to explain, such as price or log(price).")
    predictors: Texts = key((), "The terms that explain it: columns, log(x), a:b, lag(x), season.")
    intercept: bool = key(True, "false for a line through the origin.")
    weights: str | None = key(None, "A column of weights.")
    cluster: str | None = key(None, "A column whose rows share errors.")
    errors: Errors = key("auto", "The kind of standard errors.")
    fixed_effects: Texts = key((), "Columns whose levels are absorbed, such as [state, year].")
    family: FamilyName | None = key(None, "The kind of response; unset, it follows from the data.")
    exposure: str | None = key(None, "For counts: the column that they are a rate of.")
    trials: str | None = key(None, "For a count of successes: the column of attempts.")
    # These pin a remedy.
    variance: Texts = key((), "Terms that the spread depends on; also fitted and recent.")
    autoregression: Lags = key((), "Lags at which the errors depend on earlier ones.")
    differences: bool = key(False, "Model changes from one period to the next.")
    robust_fit: bool = key(False, "Give stray rows less weight.")
    exclude: Texts = key((), "Ids of rows to leave out of the fit.")
    since: str | None = key(None, "Fit only the rows from this date on.")
    intervals: Literal["normal", "empirical"] = key("normal", "The shape of prediction intervals.")
    bounded: bool = key(False, "Keep predictions possible, and no wilder than the data or a line.")
    adaptive: bool = key(False, "Combine forecasts with a level and season that adapt.")


class ValidationKeys(Keys):
    holdout: Share = key(0.2, "The share of rows held out.", gt=0, le=0.5)
    folds: int = key(5, "The number of folds in cross-validation.", ge=2, le=20)
    seed: int = key(0, "The seed of every random choice.", ge=0)


class AnalysisKeys(ModelKeys):
    response: str = key(..., "The term to explain, such as price or log(price).", min_length=1)
    predictors: Texts = key(..., "The terms that explain it, such as x or log(x).", min_length=1)
    focus: Texts = key((), "The predictors that the report is about; the rest are controls.")
    entity: str | None = key(None, "The column that names who is followed over time.")
    prediction_model: ModelKeys | None = key(None, "Model keys that hold for predictions alone.")
    forecast: int | None = key(
        None, "How many periods past the last response to predict.", ge=1, le=LONGEST_FORECAST
    )
    models: dict[str, ModelKeys] = key({}, "Named alternatives, each overriding model keys.")
    remedies: Annotated[tuple[RemedyName, ...], BeforeValidator(as_remedies)] = key(
        get_args(RemedyName), "auto, none, or the remedies that are allowed."
    )
    breaks: Texts = key((), "Dates at which to test for a change.")
    confidence: Share = key(0.95, "The level of every interval.", ge=0.5, lt=1)
    validation: ValidationKeys = key(ValidationKeys.model_construct(), "The test on unseen rows.")

    @model_validator(mode="before")
    @classmethod
    def _time_alone_can_forecast(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("forecast") and not given.get("predictors"):
            return given | {"predictors": ["trend()"]}
        return given

    @property
    def series(self) -> str | None:
        """The column that tells the series of a panel apart."""
        time = getattr(self, "time", None)
        absorbed = (name for name in self.fixed_effects if name.casefold() not in PERIODS)
        return next((n for n in (self.entity, self.cluster, *absorbed) if n and n != time), None)

    def overridden(self, keys: ModelKeys) -> ModelKeys:
        """An entry of `models`, or `prediction_model`, filled out with the declared keys."""
        return self.model_copy(update=keys.model_dump(exclude_unset=True))
