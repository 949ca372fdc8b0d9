"""The rows behind the report: pictures, summary figures, and what was left out."""

from pipeline.report import document as doc
from pipeline.report.cells import figure, fixed, p_cell, with_unit
from pipeline.report.document import Part
from pipeline.report.effect_size import EffectSize
from pipeline.report.phrases import name_of
from pipeline.report.sections.answer import main_chart
from pipeline.results import Correlations, Result, Variable
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

MOST_OPEN_ROWS = 10
WIDEST_MATRIX = 12
SUMMARY = "mean sd min q1 median q3 max"


def data(result: Result, charts: Charts) -> list[Part]:
    summary = result.data
    variables = [summary.response, *summary.predictors]
    rows = ([with_unit(each), *_summary(each)] for each in variables if each.summary)
    table = doc.table(say("rows.summary"), doc.columns("column", SUMMARY), rows)
    left_out = (say("rows.left_out", **vars(each)) for each in summary.left_out)
    return [
        *doc.figures(c for c in charts.data if c.name != main_chart(result, charts)[0].name),
        *(doc.details(say("rows.figures"), table) if len(variables) > MOST_OPEN_ROWS else table),
        *doc.bullets(_levels(each) for each in variables if each.levels),
        *doc.details(say("rows.correlations"), _correlations(summary.correlations)),
        *doc.headed(say("rows.left_out_heading"), doc.bullets(left_out)),
        *doc.headed(say("rows.filled_heading"), _imputation(result)),
        *doc.headed(say("rows.notes_heading"), doc.bullets(summary.notes)),
    ]


def _summary(variable: Variable) -> list[str | None]:
    values = {key: variable.summary.get(key) for key in SUMMARY.split()}
    years = {key for key, value in values.items() if variable.is_year and key != "sd" and value}
    return [f"{value:.0f}" if key in years else figure(value, 3) for key, value in values.items()]


def _levels(variable: Variable) -> Words:
    largest_first = sorted(variable.levels.items(), key=lambda level: -level[1])
    sizes = [f"{name} ({count:,})" for name, count in largest_first]
    return say("rows.levels", label=variable.label, levels=sizes)


def _correlations(found: Correlations) -> list[Part]:
    labels = found.labels
    if len(labels) < 2:
        return []
    pairs = list(zip(labels, found.pearson[0], found.p, found.covariance[0], strict=True))[1:]
    rows = ([label, fixed(r), p_cell(p), figure(covariance)] for label, r, p, covariance in pairs)
    heads = doc.columns("predictor", "correlation p covariance")
    parts = doc.table(say("rows.pairs", response=labels[0]), heads, rows)
    parts += doc.note(say("rows.pairs_note"))
    if len(labels) > WIDEST_MATRIX:
        return parts + doc.note(say("rows.matrices_cut"))
    heads = doc.columns("column") + doc.numbers(*labels)
    pearson = ([label, *map(fixed, found.pearson[at])] for at, label in enumerate(labels))
    covariance = ([label, *map(figure, found.covariance[at])] for at, label in enumerate(labels))
    parts += doc.table(say("rows.correlation_matrix"), heads, pearson if labels[2:] else [])
    return parts + doc.table(say("rows.covariance_matrix"), heads, covariance)


def _imputation(result: Result) -> list[Part]:
    imputation, response = result.imputation, result.data.response
    if imputation is None:
        return []
    filled = [say("rows.filled_in", count=n, label=label) for label, n in imputation.filled.items()]
    rows = []
    for effect in result.declared.effects:
        if complete := imputation.complete_effects.get(effect.predictor):
            sizes = EffectSize.scaled(effect, 1, response), EffectSize(complete, response)
            rows.append([name_of(effect), *(size.signed_with_range() for size in sizes)])
    heads = doc.columns("predictor", ranges="filled complete", count=imputation.complete_rows)
    said = doc.text(say("rows.filled", cells=filled) if filled else None)
    return said + doc.table(say("rows.filled_effects"), heads, rows)
