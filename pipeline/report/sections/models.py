"""Remedies and models: what was changed, what it gained, and what else was tried."""

from dataclasses import replace

from pipeline.config.schema import Config
from pipeline.formatting import decimals
from pipeline.report import document as doc
from pipeline.report.cells import figure, fixed, p_cell
from pipeline.report.document import Part, Text
from pipeline.report.effect_size import EffectSize
from pipeline.report.phrases import effects_model, name_of, outcome_of, step_cell
from pipeline.report.sections.checks import TROUBLE, status_badge, tests_table
from pipeline.results import (
    Contribution,
    Result,
    Rival,
    Treatment,
    TwinAlternative,
)
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

MOST_OPEN_TERMS = 10


def models(config: Config, result: Result, charts: Charts) -> list[Part]:
    diagnosis, treated = result.diagnosis, bool(result.recommended.remedies)
    rejected = ([each.action, each.outcome] for each in diagnosis.rejected)
    tried = doc.table(say("models.rejected"), doc.columns("remedy", prose="why_lost"), rejected)
    pin = [*doc.text(say("models.pin")), doc.Code(diagnosis.pin.strip(), "yaml")]
    return [
        *(_treated(config, result, charts) if treated else _untreated(result)),
        *doc.bullets(diagnosis.notes),
        *doc.details(say("models.tried"), tried),
        *doc.headed(say("models.pin_heading"), pin if treated and diagnosis.pin else []),
        *doc.headed(say("models.compared"), _comparison(result)),
        *doc.headed(say("models.contributions"), _contributions(result)),
        *doc.headed(say("models.twins"), _twins(result.twin_alternatives)),
    ]


def _untreated(result: Result) -> list[Part]:
    why = "models.none_helped" if result.diagnosis.rejected else "models.none_applied"
    opening = say(why if result.diagnosis.causes else "models.none_needed")
    model = say("models.as_declared", description=result.declared.description)
    return doc.text(opening, model) + _impossible(result.declared.impossible, "", result)


def _treated(config: Config, result: Result, charts: Charts) -> list[Part]:
    both, parts = {"declared": result.declared, "recommended": result.recommended}, []
    for role, model in {
        "declared": result.declared,
        "effects": effects_model(result),
        **both,
    }.items():
        description = say("models.description", description=model.description)
        parts += doc.text(description, label=say(f"models.role.{role}"))
    parts += doc.note(say("models.two_purposes"))
    for role, model in both.items():
        parts += _impossible(model.impossible, say(f"models.fault.{role}"), result)
    after = tests_table(say("models.tests"), list(result.recommended.assumptions.values()))
    return [
        *parts,
        *doc.headed(say("models.for_effects"), _applied(result.diagnosis.for_effects)),
        *doc.details(say("models.effects"), _effects_before_and_after(result)),
        *doc.headed(say("models.for_predictions"), _applied(result.diagnosis.applied)),
        *doc.figures(replace(c, title=say("models.chart", title=c.title)) for c in charts.remedy),
        *(_before_and_after(config, result) if result.diagnosis.applied else []),
        *doc.details(say("models.tests_after"), after if result.diagnosis.applied else []),
    ]


def _applied(applied: tuple[Treatment, ...]) -> list[Part]:
    """A paragraph for each fault. Remedies that had the same outcome share its sentence."""
    parts = []
    for cause in dict.fromkeys(each.cause for each in applied):
        actions: dict[Words, list[Words]] = {}
        for each in (each for each in applied if each.cause == cause):
            actions.setdefault(each.outcome, []).append(say("done.action", action=each.action))
        said = (sentence for outcome, done in actions.items() for sentence in (*done, outcome))
        parts += doc.text(*said, label=say("models.for_fault", fault=say(f"check.{cause}.fault")))
    return parts


def on_declared(caption: Words, result: Result) -> Words:
    """A table that rests on the declared model says so, where that is not what the answer does."""
    faults = [say(f"check.{cause}.fault") for cause in result.diagnosis.causes]
    same = effects_model(result).description == result.declared.description
    code = "models.rests_on_faulty" if faults else "models.rests_on_other"
    return caption if same and not faults else say(code, caption=caption, faults=faults)


def _impossible(sentence: Words | None, label: Words, result: Result) -> list[Part]:
    """Impossible fitted values, unless a verdict has told of them."""
    told = [reason.text for reason in result.verdict.predictions_reasons]
    return [Text(sentence, "warning", label)] if sentence and sentence not in told else []


def _before_and_after(config: Config, result: Result) -> list[Part]:
    rows: list[list[doc.Cell]] = []
    remaining: list[Part] = []
    for id, after in result.recommended.assumptions.items():
        before = result.declared.assumptions.get(id, after)
        if (statuses := {before.status, after.status}) & TROUBLE and "skipped" not in statuses:
            rows.append([after.title, *(status_badge(id, f, config) for f in (before, after))])
            if after.status != "pass" and after.reason != before.reason:
                remaining.append(Text(after.reason, "note", say("models.after", title=after.title)))
    return doc.table(say("models.checks"), doc.columns("check before after"), rows) + remaining


def _effects_before_and_after(result: Result) -> list[Part]:
    """The declared model's effects, on the scale of the reported ones where it has that."""
    response, rows = result.data.response, []
    declared = {effect.predictor: effect for effect in result.declared.effects}
    for effect in result.recommended.effects:
        if before := declared.get(effect.predictor):
            sizes = [EffectSize.of(each, response) for each in (before, effect)]
            alike = (
                len({(e.step, e.percent is None, e.elasticity is None) for e in (before, effect)})
                == 1
            )
            if not alike:
                sizes = [EffectSize.scaled(e, effect.step, response) for e in (before, effect)]
            cells = (
                say("effects.withheld") if each.claim == "withheld" else size.signed_with_range()
                for each, size in zip((before, effect), sizes, strict=True)
            )
            rows.append([name_of(effect), step_cell(effect, result, alike), *cells])
    heads = doc.columns("predictor step", ranges="declared recommended")
    return doc.table(say("models.effects_table", outcome=outcome_of(response, False)), heads, rows)


def _comparison(result: Result) -> list[Part]:
    if (comparison := result.comparison) is None:
        return []
    heads = doc.columns("model", "coefficients adj_r2 aic error f p", prose="description")
    nested = say("models.nested") if any(each.f is not None for each in comparison.models) else None
    table = doc.table(
        on_declared(say("models.rivals"), result), heads, map(_rival, comparison.models)
    )
    return table + doc.note(comparison.note, say("models.error"), nested)


def _rival(model: Rival) -> list[Words | None]:
    name = say("models.best", name=model.name) if model.best else model.name
    fit = [f"{model.coefficients:,}", fixed(model.adj_r2, 3), fixed(model.aic, 1)]
    what = doc.together(say("models.description", description=model.description), model.note)
    return [name, *fit, figure(model.error), fixed(model.f), p_cell(model.f_p), what]


def _contributions(result: Result) -> list[Part]:
    terms, smaller = result.contributions, result.smaller_model
    if len(terms) < 2:
        return []
    heads = doc.columns("term needed", "r2_gain f p error_without")
    parts = doc.table(on_declared(say("models.terms"), result), heads, map(_contribution, terms))
    if len(terms) > MOST_OPEN_TERMS:
        parts = doc.details(say("models.all_terms", count=len(terms)), parts)
    return doc.text(say("models.smaller", terms=smaller) if smaller else None) + parts


def _contribution(term: Contribution) -> list[Words | None]:
    change, needed = term.error_change, say("page.yes" if term.needed else "page.no")
    more = None if change is None else f"{'+' if change > 0 else ''}{decimals(100 * change, 1)}%"
    return [term.label, needed, fixed(term.r2_gain, 3), fixed(term.f), p_cell(term.p), more]


def _twins(alternatives: tuple[TwinAlternative, ...]) -> list[Part]:
    rows = []
    for each in alternatives:
        written = [(label, figure(value, 3)) for label, value in each.coefficients.items()]
        rows.append([each.name, figure(each.error), say("models.pairs", pairs=written)])
    heads = doc.columns("alternative", "error", prose="coefficients")
    found = doc.table(say("models.alternatives"), heads, rows)
    return doc.text(say("models.twins_kept")) + found if found else []
