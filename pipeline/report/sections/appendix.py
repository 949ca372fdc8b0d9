"""What a statistician needs to check the work, and a glossary for everyone else."""

import platform
from functools import cache
from importlib.metadata import version

from pipeline import __version__
from pipeline.config.model_keys import ModelKeys
from pipeline.config.schema import Config
from pipeline.formatting import listed, percent
from pipeline.report.cells import figure, fixed, p_cell
from pipeline.report.document import Code, Column, Part, Text, details, note, numbers, table, text
from pipeline.results import Model, Result

# Only these keys are printed. The others can hold addresses, queries, passwords or recipients.
SHOWN_KEYS = (
    *ModelKeys.model_fields,
    *("time", "frequency", "id", "where", "by", "missing", "models", "remedies", "breaks"),
    *("confidence", "validation", "accept"),
)
LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib")
ERRORS = {
    "classical": "classical",
    "robust": "robust to unequal variance (HC3)",
    "hac": "robust to unequal variance and autocorrelation (HAC)",
    "cluster": "clustered",
}
GLOSSARY = {
    "Response and predictor": (
        "The response is what the model explains. Predictors are what it explains it with."
    ),
    "Least squares": (
        "The usual way to fit a line: choose the one that makes the sum of the squared misses "
        "smallest."
    ),
    "Error and residual": (
        "Strictly, an error is a row's distance from the true line, which nobody can see, and a "
        "residual is its distance from the fitted line. Residuals stand in for the errors in "
        "every check and chart."
    ),
    "Beta (coefficient)": (
        "The change in the response that goes with one more unit of a term, the others held "
        "equal. A standardised beta counts both in standard deviations. In finance, beta is the "
        "slope of a share's returns on the market's."
    ),
    "Likely range": (
        "For an effect, a confidence interval: the values that the data cannot rule out. For a "
        "prediction, a prediction interval: where a single new value should fall."
    ),
    "p-value": (
        "How often chance alone would give a result at least this strong if there were nothing "
        "to find. It says nothing about size or importance."
    ),
    "R²": (
        "The share of the response's variation that the model accounts for. A high R² does not "
        "make a model right. Adjusted R² charges for each extra term."
    ),
    "MAE, RMSE and interval score": (
        "MAE is the average size of a miss, and RMSE is an average that gives large misses more "
        "weight. The interval score is a range's width plus a penalty for each value outside it. "
        "For all three, lower is better."
    ),
    "AIC and BIC": "Scores that weigh fit against complexity. On the same rows, lower is better.",
    "Leverage and influence": (
        "A row has leverage when its predictors are unusual, and influence when leaving it out "
        "moves the fit. Cook's distance measures influence."
    ),
    "Regression to the mean": (
        "An extreme value is partly luck, so the next one tends to be nearer the average, even "
        "when nothing has changed."
    ),
}


def appendix(config: Config, result: Result) -> list[Part]:
    models = {"The model": result.declared}
    if result.recommended.remedies:
        models = {"Declared model": result.declared, "Recommended model": result.recommended}
    parts = _fit(models, result)
    for name, model in models.items():
        parts += details(f"{name}: coefficients and ANOVA", _estimates(model, result))
    parts += details("Config, data and versions", _provenance(config, result))
    return parts + details(
        "Glossary", [Text(meaning, label=f"{term}.") for term, meaning in GLOSSARY.items()]
    )


def _fit(models: dict[str, Model], result: Result) -> list[Part]:
    fits = [model.fit for model in models.values()]
    measures: dict[str, list[str | None]] = {
        "Rows": [f"{fit.n:,}" for fit in fits],
        "R²": [fixed(fit.r2, 3) for fit in fits],
        "Adjusted R²": [fixed(fit.adj_r2, 3) for fit in fits],
        "F": [fixed(fit.f) for fit in fits],
        "Degrees of freedom": [f"{fit.df_model:,} and {fit.df_residual:,}" for fit in fits],
        f"Critical F at {percent(1 - result.confidence, 4)}": [
            fixed(fit.f_critical) for fit in fits
        ],
        "p of F": [p_cell(fit.f_p) for fit in fits],
        "MSE": [figure(fit.mse) for fit in fits],
        "RMSE": [figure(fit.rmse) for fit in fits],
        "AIC": [fixed(fit.aic, 1) for fit in fits],
        "BIC": [fixed(fit.bic, 1) for fit in fits],
    }
    rows = ([name, *cells] for name, cells in measures.items() if any(cells))
    parts = table("Fit", [Column("Measure"), *numbers(*models)], rows)
    if result.declared.response != result.recommended.response:
        parts += note(
            "The two models put the response on different scales, so their R², MSE and RMSE "
            "do not compare. AIC and BIC are in the response's own units."
        )
    if len({fit.n for fit in fits}) > 1:
        parts += note("The two models use different rows, so their AIC and BIC do not compare.")
    return parts


def _estimates(model: Model, result: Result) -> list[Part]:
    confidence = percent(result.confidence, 4)
    terms = (
        [
            t.label,
            figure(t.estimate, 5),
            figure(t.se),
            fixed(t.t),
            p_cell(t.p),
            figure(t.low),
            figure(t.high),
            fixed(t.standardised, 3),
        ]
        for t in model.terms
    )
    titles = ("Estimate", "SE", "t", "p", f"{confidence} low", f"{confidence} high", "Standardised")
    anova = (
        [
            a.source,
            f"{a.df:,}",
            figure(a.sum_of_squares),
            figure(a.mean_square),
            fixed(a.f),
            p_cell(a.p),
        ]
        for a in model.anova
    )
    redundant = f"Left out as exact copies of earlier terms: {listed(model.redundant, 20)}."
    return [
        *([] if model.equation == result.recommended.equation else [Code(model.equation)]),
        *table("Coefficients", [Column("Term"), *numbers(*titles)], terms, 1000),
        *note(
            f"Standard errors are {ERRORS[model.errors]}.", redundant if model.redundant else None
        ),
        *table(
            "Analysis of variance, each term after those above it",
            [Column("Source"), *numbers("df", "Sum of squares", "Mean square", "F", "p")],
            anova,
            1000,
        ),
    ]


def _provenance(config: Config, result: Result) -> list[Part]:
    import yaml

    keys = config.model_dump(mode="json", include=set(SHOWN_KEYS), exclude_defaults=True)
    written = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True)
    return [
        *text("The config's model keys, where they differ from the defaults:"),
        Code(written.strip(), "yaml"),
        *text(result.data.hash, label="Hash of the data:"),
        *text(_versions(), label="Versions:"),
    ]


@cache
def _versions() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return f"pipeline {__version__}, Python {platform.python_version()}, {libraries}"
