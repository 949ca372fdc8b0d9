"""The predictions that the config asks for."""

from pipeline.formatting import counted, percent
from pipeline.report.cells import digits_apart, from_to, measured
from pipeline.report.document import Column, Part, Text, figures, note, numbers, ranges, table, text
from pipeline.results import Interval, Prediction, Result, Variable
from pipeline.results.charts import Charts

MOST_INPUT_COLUMNS = 2
MOST_INPUTS = 8
KINDS = {
    "mean": "Each prediction is the average expected for such a case.",
    "median": (
        "Each prediction is a median: the actual value is as likely to fall below it as above."
    ),
}


def predictions(result: Result, charts: Charts) -> list[Part]:
    found = result.predictions
    if found is None or not found.first:
        return []
    response = result.data.response
    parts: list[Part] = []
    if result.verdict.predictions == "unsound":
        parts.append(Text("The checks undermine these predictions; do not act on them.", "warning"))
    labels = list(dict.fromkeys(label for each in found.first for label in each.inputs))
    apart = 0 < len(labels) <= MOST_INPUT_COLUMNS
    rows = (
        [
            *([each.inputs.get(label) for label in labels] if apart else [_case(each, at)]),
            *_values(each, response),
            each.note[:1].upper() + each.note[1:],
        ]
        for at, each in enumerate(found.first, 1)
    )
    columns = [
        *(map(Column, labels) if apart else [Column("Case", "prose")]),
        *numbers("Prediction"),
        *ranges("Likely range", "Declared model"),
        Column("Note", "prose"),
    ]
    parts += table(f"Predicted {response.label}", columns, rows)
    if found.count > len(found.first):
        flagged = f", {found.flagged:,} of them with a note" if found.flagged else ""
        parts += text(
            f"These are the first {len(found.first):,}. "
            f"The file predictions.csv has all {counted(found.count, 'prediction')}{flagged}."
        )
    meaning = f"A likely range is meant to hold {percent(result.confidence, 4)} of actual values."
    parts += note(
        KINDS[found.kind], meaning if any(each.low is not None for each in found.first) else None
    )
    return parts + figures(charts.predictions)


def likely_range(value: Interval, response: Variable) -> tuple[str, str | None]:
    """A prediction and its range: "$183,000" and "$120,000 to $278,000"."""
    digits = digits_apart(value.estimate, value.low, value.high)
    ends = [measured(end, response, digits) for end in (value.low, value.high) if end is not None]
    span = from_to(ends[0], ends[-1], response.unit) if ends else None
    return measured(value.estimate, response, digits), span


def _case(prediction: Prediction, position: int) -> str:
    inputs = [f"{label}: {value}" for label, value in prediction.inputs.items() if value]
    if len(inputs) > MOST_INPUTS:
        inputs = [f"Case {position}", *inputs[:MOST_INPUTS], "…"]
    return "; ".join(inputs) or f"Case {position}"


def _values(prediction: Prediction, response: Variable) -> list[str | None]:
    if prediction.value is None:
        return ["not given", None, None]
    ours = likely_range(Interval(prediction.value, prediction.low, prediction.high), response)
    if prediction.declared is None:
        return [*ours, None]
    value, ends = likely_range(prediction.declared, response)
    return [*ours, f"{value} ({ends})" if ends else value]
