"""The rows behind the report: pictures, summary figures, and what was left out."""

from pipeline.formatting import counted, listed
from pipeline.report.cells import figure, fixed, p_cell, with_unit
from pipeline.report.change import Change
from pipeline.report.document import (
    Column,
    Part,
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
from pipeline.report.phrases import name_of
from pipeline.results import Correlations, LeftOut, Result, Variable
from pipeline.results.charts import Charts

MOST_OPEN_ROWS = 10
WIDEST_MATRIX = 12
SUMMARY = {
    "mean": "Mean",
    "sd": "SD",
    "min": "Min",
    "q1": "Q1",
    "median": "Median",
    "q3": "Q3",
    "max": "Max",
}


def data(result: Result, charts: Charts) -> list[Part]:
    summary = result.data
    variables = [summary.response, *summary.predictors]
    figures_table = _summary(variables)
    if len(variables) > MOST_OPEN_ROWS:
        figures_table = details("Summary figures", figures_table)
    return [
        *figures(charts.data),
        *figures_table,
        *bullets(_levels(each) for each in variables if each.levels),
        *details("Correlation and covariance", _correlations(summary.correlations)),
        *headed("Rows left out", bullets(map(_left_out, summary.left_out))),
        *headed("Values filled in", _imputation(result)),
        *headed("How the data was read", bullets(summary.notes)),
    ]


def _summary(variables: list[Variable]) -> list[Part]:
    def cell(variable: Variable, key: str) -> str | None:
        value = variable.summary.get(key)
        return f"{value:.0f}" if variable.is_year and key != "sd" and value else figure(value, 3)

    rows = (
        [with_unit(each.label, each.unit), *(cell(each, key) for key in SUMMARY)]
        for each in variables
        if each.summary
    )
    return table("Summary of the rows used", [Column("Column"), *numbers(*SUMMARY.values())], rows)


def _levels(variable: Variable) -> str:
    largest_first = sorted(variable.levels.items(), key=lambda level: -level[1])
    sizes = listed((f"{name} ({count:,})" for name, count in largest_first), 8)
    count = counted(len(largest_first), "category", "categories")
    return f"The rows fall into {count} of {variable.label}: {sizes}."


def _correlations(found: Correlations) -> list[Part]:
    labels = found.labels
    if len(labels) < 2:
        return []
    rows = (
        [label, fixed(found.pearson[0][at]), p_cell(found.p[at]), figure(found.covariance[0][at])]
        for at, label in enumerate(labels)
        if at
    )
    columns = [Column("Predictor"), *numbers("Correlation", "p", "Covariance")]
    parts = table(f"Each predictor with {labels[0]}", columns, rows)
    parts += note(
        "These take one pair at a time, and allow for neither trends nor other predictors."
    )
    if len(labels) > WIDEST_MATRIX:
        return parts + note("The full matrices are in results.json.")
    columns = [Column("Column"), *numbers(*labels)]
    if len(labels) > 2:
        pearson = (
            [label, *map(fixed, row)] for label, row in zip(labels, found.pearson, strict=True)
        )
        parts += table("Correlation matrix", columns, pearson)
    covariance = (
        [label, *map(figure, row)] for label, row in zip(labels, found.covariance, strict=True)
    )
    return parts + table("Covariance matrix", columns, covariance)


def _left_out(left: LeftOut) -> str:
    rows = [str(row) for row in left.rows[:5]]
    if rows and left.count > len(rows):
        rows.append(f"{left.count - len(rows):,} more")
    which = f" ({'row' if left.count == 1 else 'rows'} {listed(rows)})" if rows else ""
    return f"{counted(left.count, 'row')} {left.reason}{which}."


def _imputation(result: Result) -> list[Part]:
    imputation = result.imputation
    if imputation is None:
        return []
    response = result.data.response
    filled = listed(f"{count:,} in {label}" for label, count in imputation.filled.items())
    rows = (
        [
            name_of(effect),
            Change.scaled(effect, 1, response).signed_with_range(),
            Change(imputation.complete_effects[effect.predictor], response).signed_with_range(),
        ]
        for effect in result.declared.effects
        if effect.predictor in imputation.complete_effects
    )
    complete = f"On the {counted(imputation.complete_rows, 'complete row')}"
    columns = [Column("Predictor"), *ranges("With filled values", complete)]
    return [
        *text(f"Missing values were filled with estimates: {filled}." if filled else None),
        *table("The declared model's effects per unit, with and without them", columns, rows),
    ]
