"""Remedies and models: what was changed, what it gained, and what else was tried."""

from collections.abc import Iterable
from dataclasses import replace

from pipeline.config.schema import Config
from pipeline.formatting import decimals, listed
from pipeline.report.cells import figure, fixed, p_cell
from pipeline.report.change import Change
from pipeline.report.document import (
    Cell,
    Code,
    Column,
    Part,
    Text,
    bullets,
    details,
    figures,
    headed,
    note,
    numbers,
    ranges,
    table,
    text,
)
from pipeline.report.phrases import name_of, step_cell
from pipeline.report.sections.checks import TROUBLE, status_badge, tests_table
from pipeline.results import Effect, Result, TwinAlternative, Variable
from pipeline.results.charts import Charts


def models(config: Config, result: Result, charts: Charts) -> list[Part]:
    diagnosis = result.diagnosis
    rejected = ([each.action, each.outcome] for each in diagnosis.rejected)
    tried = table(
        "Remedies that lost", [Column("Remedy"), Column("Why it lost", "prose")], rejected
    )
    return [
        *(_treated(config, result, charts) if result.recommended.remedies else _untreated(result)),
        *bullets(diagnosis.notes),
        *details("What else was tried", tried),
        *headed("To keep this model", _pin(result)),
        *headed("Models compared", _comparison(result)),
        *headed("What each predictor adds", _contributions(result)),
        *headed("Predictors that nearly repeat each other", _twins(result.twin_alternatives)),
    ]


def _untreated(result: Result) -> list[Part]:
    if not result.diagnosis.causes:
        opening = "The checks called for no remedy."
    elif result.diagnosis.rejected:
        opening = "No remedy that was tried helped enough."
    else:
        opening = "No remedy was applied."
    model = f"The report uses the model as declared: {result.declared.description}."
    return [*text(opening, model), *_impossible(result)]


def _treated(config: Config, result: Result, charts: Charts) -> list[Part]:
    declared, recommended = result.declared, result.recommended
    after = tests_table("Tests of the recommended model", list(recommended.assumptions.values()))
    return [
        *text(f"{declared.description}.", label="Declared:"),
        *text(f"{recommended.description}.", label="Recommended:"),
        *_impossible(result),
        *_applied(result),
        *figures(
            replace(each, title=f"{each.title}, after the remedies") for each in charts.remedy
        ),
        *_before_and_after(config, result),
        *details("Test figures after the remedies", after),
        *details("Effects before and after", _effects_before_and_after(result)),
    ]


def _applied(result: Result) -> list[Part]:
    """A paragraph for each fault. Remedies that had the same outcome share its sentence."""
    applied, parts = result.diagnosis.applied, []
    for cause in dict.fromkeys(each.cause for each in applied):
        actions: dict[str, list[str]] = {}
        for each in applied:
            if each.cause == cause:
                actions.setdefault(each.outcome, []).append(f"{each.action}.")
        said = (sentence for outcome, done in actions.items() for sentence in (*done, outcome))
        parts += text(*said, label=f"For {result.declared.assumptions[cause].fault}:")
    return parts


def _pin(result: Result) -> list[Part]:
    if not (result.recommended.remedies and result.diagnosis.pin):
        return []
    how = "The search runs afresh each time. These keys in the config pin what it chose this time."
    return [*text(how), Code(result.diagnosis.pin.strip(), "yaml")]


def _impossible(result: Result) -> list[Part]:
    """Impossible fitted values, unless a verdict has told of them."""
    told = " ".join(reason.text for reason in result.verdict.predictions_reasons)
    found = {"": result.declared.impossible}
    if result.recommended.remedies:
        found = {
            "A fault of the declared model.": result.declared.impossible,
            "A fault of the recommended model.": result.recommended.impossible,
        }
    return [
        Text(sentence, "warning", model)
        for model, sentence in found.items()
        if sentence and sentence not in told
    ]


def _before_and_after(config: Config, result: Result) -> list[Part]:
    before, after = result.declared.assumptions, result.recommended.assumptions
    both = {id: {before[id].status, after[id].status} for id in after}
    troubled = [id for id in after if both[id] & TROUBLE and "skipped" not in both[id]]
    rows: Iterable[list[Cell]] = (
        [after[id].title, status_badge(id, before[id], config), status_badge(id, after[id], config)]
        for id in troubled
    )
    remaining = (
        Text(after[id].reason, "note", f"{after[id].title}, after.")
        for id in troubled
        if after[id].status != "pass" and after[id].reason != before[id].reason
    )
    columns = [Column("Check"), Column("Before"), Column("After")]
    return [*table("The checks before and after the remedies", columns, rows), *remaining]


def _effects_before_and_after(result: Result) -> list[Part]:
    response = result.data.response
    declared = {effect.predictor: effect for effect in result.declared.effects}
    rows = (
        [
            name_of(effect),
            step_cell(effect, result),
            _for_step(declared[effect.predictor], effect.step, response),
            _for_step(effect, effect.step, response),
        ]
        for effect in result.recommended.effects
        if effect.predictor in declared
    )
    columns = [Column("Predictor"), Column("Step"), *ranges("Declared", "Recommended")]
    return table(
        f"Average change in {result.data.response.label}, with likely ranges", columns, rows
    )


def _for_step(effect: Effect, step: float, response: Variable) -> str:
    if effect.claim == "withheld":
        return "withheld"
    return Change.scaled(effect.per_step, step / effect.step, response).signed_with_range()


def _comparison(result: Result) -> list[Part]:
    comparison = result.comparison
    if comparison is None:
        return []
    rows = (
        [
            each.name + (" (best)" if each.best else ""),
            f"{each.coefficients:,}",
            fixed(each.adj_r2, 3),
            fixed(each.aic, 1),
            figure(each.error),
            fixed(each.f),
            p_cell(each.f_p),
            " ".join(filter(None, [f"{each.description}.", each.note])),
        ]
        for each in comparison.models
    )
    columns = [
        Column("Model"),
        *numbers("Coefficients", "Adjusted R²", "AIC", "Error", "F", "p"),
        Column("What it is", "prose"),
    ]
    nested = any(each.f is not None for each in comparison.models)
    return [
        *table("Lower AIC and lower error are better", columns, rows),
        *note(
            comparison.note,
            "Error is the typical miss on a row left out of the fit (leave-one-out RMSE).",
            "F tests a model against the declared one, where one contains the other."
            if nested
            else None,
        ),
    ]


def _contributions(result: Result) -> list[Part]:
    if len(result.contributions) < 2:
        return []
    rows = (
        [
            each.label,
            "Yes" if each.needed else "No",
            fixed(each.r2_gain, 3),
            fixed(each.f),
            p_cell(each.p),
            None if each.error_change is None else _per_cent_more(each.error_change),
        ]
        for each in result.contributions
    )
    columns = [Column("Term"), Column("Needed"), *numbers("R² gain", "F", "p", "Error without it")]
    parts = table("Each term of the declared model, given all the others", columns, rows)
    if len(result.contributions) > 10:
        parts = details(f"All {len(result.contributions):,} terms", parts)
    smaller = (
        result.smaller_model
        and f"A model with only {listed(result.smaller_model, 12)} predicts about as well."
    )
    return [*text(smaller or None), *parts]


def _per_cent_more(change: float) -> str:
    return f"{'+' if change > 0 else ''}{decimals(100 * change, 1)}%"


def _twins(alternatives: tuple[TwinAlternative, ...]) -> list[Part]:
    rows = (
        [
            each.name,
            figure(each.error),
            "; ".join(f"{label} {figure(value, 3)}" for label, value in each.coefficients.items()),
        ]
        for each in alternatives
    )
    columns = [Column("Alternative"), *numbers("Error"), Column("Coefficients", "prose")]
    found = table("Other ways to handle them, with leave-one-out error", columns, rows)
    keeps = "The recommended model keeps them all, since dropping one hands its effect to its twin."
    return [*text(keeps), *found] if found else []
