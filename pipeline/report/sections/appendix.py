"""What a statistician needs to check the work, and a glossary for everyone else."""

import platform
from functools import cache
from importlib.metadata import version

import yaml

from pipeline.config.filters import HIDDEN, without_ids
from pipeline.config.model_keys import ModelKeys
from pipeline.config.schema import Config
from pipeline.formatting import percent
from pipeline.report import document as doc
from pipeline.report.cells import figure, fixed, p_cell
from pipeline.report.document import Code, Part
from pipeline.report.sections.models import on_declared
from pipeline.results import AnovaRow, Coefficient, EffectsModel, FitSummary, Model, Result
from pipeline.results.messages import Words, say
from pipeline.version import __version__

# Only these keys are printed. The others can hold addresses, queries, passwords or recipients.
SHOWN_KEYS = (
    *ModelKeys.model_fields,
    *("time", "frequency", "id", "where", "by", "missing", "models", "remedies", "breaks"),
    *("confidence", "validation", "accept", "focus", "entity", "forecast", "prediction_model"),
)
LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib")
CUT = 1000, doc.IN_RESULTS
TERMS = "response least_squares residual beta range p r2 misses deviance aic leverage to_the_mean"


def appendix(config: Config, result: Result) -> list[Part]:
    models = {"only": result.declared}
    if result.recommended.description != result.declared.description:
        models = {"declared": result.declared, "recommended": result.recommended}
    parts = _fit(models, result)
    for role, model in models.items():
        title = say("appendix.estimates", model=say(f"appendix.model.{role}"))
        parts += doc.details(title, _estimates(model, role, result))
    if (own := result.recommended.effects_model) and own.terms != result.declared.terms:
        filled = say("appendix.fillings", count=own.fillings) if own.fillings else None
        how = doc.note(say("appendix.small_sample") if own.errors == "cluster" else None, filled)
        parts += doc.details(
            say("appendix.for_effects"),
            _coefficients(own, say("appendix.coefficients"), result) + how,
        )
    parts += doc.details(say("appendix.provenance"), _provenance(config, result))
    glossary = [
        doc.Text(say(f"glossary.{term}.meaning"), label=say(f"glossary.{term}.name"))
        for term in TERMS.split()
    ]
    return parts + doc.details(say("appendix.glossary"), glossary)


def _measures(fit: FitSummary) -> dict[str, Words | None]:
    """By the title that each would have as a column."""
    df = say("appendix.df", model=fit.df_model, residual=fit.df_residual)
    found = {"rows": f"{fit.n:,}", "r2": fixed(fit.r2, 3), "adj_r2": fixed(fit.adj_r2, 3)}
    test = {"f": fixed(fit.f), "degrees": df, "f_critical": fixed(fit.f_critical)}
    misses = {"f_p": p_cell(fit.f_p), "mse": figure(fit.mse), "rmse": figure(fit.rmse)}
    family = {"total_deviance": figure(fit.deviance), "theta": figure(fit.theta)}
    found |= {"absorbed": f"{fit.absorbed:,}" if fit.absorbed else None, **family}
    return {**found, **test, **misses, "aic": fixed(fit.aic, 1), "bic": fixed(fit.bic, 1)}


def _fit(models: dict[str, Model], result: Result) -> list[Part]:
    fits, level = [_measures(each.fit) for each in models.values()], 1 - result.confidence
    rows = ([say(f"column.{name}", level=level), *(fit[name] for fit in fits)] for name in fits[0])
    heads = doc.columns("measure") + doc.numbers(*(say(f"appendix.model.{r}") for r in models))
    parts = doc.table(say("appendix.fit"), heads, (row for row in rows if any(row[1:])))
    if result.declared.response != result.recommended.response:
        parts += doc.note(say("appendix.other_scale"))
    if any(model.family != "normal" for model in models.values()):
        parts += doc.note(say("appendix.family"))
    if any(model.fit.absorbed for model in models.values()):
        parts += doc.note(say("appendix.absorbed"))
    if len({model.fit.n for model in models.values()}) > 1:
        parts += doc.note(say("appendix.other_rows"))
    return parts


def _coefficient(term: Coefficient) -> list[Words | None]:
    test = [figure(term.estimate, 5), figure(term.se), fixed(term.t), p_cell(term.p)]
    return [term.label, *test, figure(term.low), figure(term.high), fixed(term.standardised, 3)]


def _anova(row: AnovaRow) -> list[Words | None]:
    squares = map(figure, (row.sum_of_squares, row.mean_square))
    return [row.source, f"{row.df:,}", *squares, fixed(row.f), p_cell(row.p)]


def _coefficients(model: Model | EffectsModel, caption: Words, result: Result) -> list[Part]:
    confidence = percent(result.confidence, 4)
    heads = doc.columns("term", "estimate se t p low high standardised", confidence=confidence)
    table = doc.table(caption, heads, map(_coefficient, model.terms), *CUT)
    return table + doc.note(say(f"appendix.errors.{model.errors}"))


def _estimates(model: Model, role: str, result: Result) -> list[Part]:
    heads = doc.columns("source", "df sum_of_squares mean_square f p")
    redundant = say("appendix.redundant", terms=model.redundant) if model.redundant else None
    captions = [
        say("appendix.coefficients"),
        say("appendix.anova", deviance=model.family != "normal"),
    ]
    terms, anova = (
        say("appendix.to_predict", caption=each)
        if role == "recommended"
        else on_declared(each, result)
        for each in captions
    )
    return [
        Code(model.equation),
        *_coefficients(model, terms, result),
        *doc.note(redundant),
        *doc.table(anova, heads, map(_anova, model.anova), *CUT),
    ]


def _provenance(config: Config, result: Result) -> list[Part]:
    keys = config.model_dump(mode="json", include=set(SHOWN_KEYS), exclude_defaults=True)
    if config.anonymous:
        for model in (keys, keys.get("prediction_model") or {}, *keys.get("models", {}).values()):
            if "exclude" in model:
                model["exclude"] = HIDDEN
        if config.where:
            keys["where"] = [without_ids(text, config.id) for text in config.where]
    return [
        *doc.text(say("appendix.keys")),
        Code(yaml.safe_dump(keys, sort_keys=False, allow_unicode=True).strip(), "yaml"),
        *doc.text(result.data.hash, label=say("appendix.hash")),
        *doc.text(_versions(), label=say("appendix.versions")),
    ]


@cache
def _versions() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return f"pipeline {__version__}, Python {platform.python_version()}, {libraries}"
