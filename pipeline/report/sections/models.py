"""Remedies and models: what was changed, what it gained, and what else was tried."""

from pipeline.charts import Charts
from pipeline.config.schema import Config
from pipeline.formats import listed
from pipeline.report.cells import (
    change_unit,
    figure,
    fixed,
    p_cell,
    scaled,
    signed,
    signed_with_range,
)
from pipeline.report.document import (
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
    table,
    text,
)
from pipeline.report.phrases import name_of, step_cell
from pipeline.report.sections.checks import status_badge, tests_table
from pipeline.results import Result, TwinAlternative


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
    pin = [
        *text("Put these keys in the config to keep this model from run to run."),
        Code(result.diagnosis.pin, "yaml"),
    ]
    return [
        *text(f"{declared.description}.", label="Declared:"),
        *text(f"{recommended.description}.", label="Recommended:"),
        *_impossible(result),
        *bullets(f"{each.action}. {each.outcome}" for each in result.diagnosis.applied),
        *figures(charts.remedy),
        *_before_and_after(config, result),
        *details("Test figures after the remedies", after),
        *details("Effects before and after", _effects_before_and_after(result)),
        *headed("To pin the recommendation", pin if result.diagnosis.pin else []),
    ]


def _impossible(result: Result) -> list[Part]:
    """Impossible fitted values, unless a verdict has told of them."""
    told = " ".join(reason.text for reason in result.verdict.predictions_reasons)
    found = {"The model": result.declared.impossible}
    if result.recommended.remedies:
        found = {
            "The declared model": result.declared.impossible,
            "The recommended model": result.recommended.impossible,
        }
    return [
        Text(sentence, "warning", f"{model} gives impossible values.")
        for model, sentence in found.items()
        if sentence and sentence not in told
    ]


def _before_and_after(config: Config, result: Result) -> list[Part]:
    before, after = result.declared.assumptions, result.recommended.assumptions
    rows = (
        [
            finding.title,
            status_badge(id, before[id], config),
            status_badge(id, finding, config),
            None
            if finding.status == "pass" or finding.reason == before[id].reason
            else finding.reason,
        ]
        for id, finding in after.items()
        if {finding.status, before[id].status} & {"caution", "fail"}
    )
    columns = [Column("Check"), Column("Before"), Column("After"), Column("What remains", "prose")]
    return table("Checks that either model does not pass", columns, rows)


def _effects_before_and_after(result: Result) -> list[Part]:
    unit = change_unit(result.data.response)
    declared = {effect.predictor: effect for effect in result.declared.effects}
    rows = (
        [
            name_of(effect),
            step_cell(effect, result),
            *(
                "withheld"
                if each.claim == "withheld"
                else signed_with_range(scaled(each, effect.step), unit)
                for each in (declared[effect.predictor], effect)
            ),
        ]
        for effect in result.recommended.effects
        if effect.predictor in declared
    )
    columns = [Column("Predictor"), Column("Step"), *numbers("Declared", "Recommended")]
    return table(
        f"Average change in {result.data.response.label}, with likely ranges", columns, rows
    )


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
            None if each.error_change is None else signed(round(100 * each.error_change, 1), "%"),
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
