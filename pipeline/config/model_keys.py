"""The keys that define a model, and the analysis around it."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field

from pipeline.config.keys import CommaSeparated, Keys, Share, Texts, as_words, key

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
    # These pin a remedy.
    variance: Texts = key((), "Terms that the spread depends on; also fitted and recent.")
    autoregression: Lags = key((), "Lags at which the errors depend on earlier ones.")
    differences: bool = key(False, "Model changes from one period to the next.")
    robust_fit: bool = key(False, "Give stray rows less weight.")
    exclude: Texts = key((), "Ids of rows to leave out of the fit.")
    since: str | None = key(None, "Fit only the rows from this date on.")
    intervals: Literal["normal", "empirical"] = key("normal", "The shape of prediction intervals.")


class ValidationKeys(Keys):
    holdout: Share = key(0.2, "The share of rows held out.", gt=0, le=0.5)
    folds: int = key(5, "The number of folds in cross-validation.", ge=2, le=20)
    seed: int = key(0, "The seed of every random choice.", ge=0)


class AnalysisKeys(ModelKeys):
    response: str = key(..., "The term to explain, such as price or log(price).", min_length=1)
    predictors: Texts = key(..., "The terms that explain it, such as x or log(x).", min_length=1)
    models: dict[str, ModelKeys] = key({}, "Named alternatives, each overriding model keys.")
    remedies: Annotated[tuple[RemedyName, ...], BeforeValidator(as_remedies)] = key(
        get_args(RemedyName), "auto, none, or the remedies that are allowed."
    )
    breaks: Texts = key((), "Dates at which to test for a change.")
    confidence: Share = key(0.95, "The level of every interval.", ge=0.5, lt=1)
    validation: ValidationKeys = key(ValidationKeys.model_construct(), "The test on unseen rows.")

    @property
    def series(self) -> str | None:
        """The column that tells the series of a panel apart."""
        return self.cluster

    def alternatives(self) -> dict[str, ModelKeys]:
        """Each entry of `models`, with the declared model's keys where it sets none."""
        return {
            name: self.model_copy(update=keys.model_dump(exclude_unset=True))
            for name, keys in self.models.items()
        }
