"""The predictions that the config asks for."""

from pipeline.report import document as doc
from pipeline.report.cells import digits_apart, from_to, measured, with_range
from pipeline.results import Interval, Prediction, Result, Variable
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

MOST_INPUT_COLUMNS = 2
MOST_INPUTS = 8


def predictions(result: Result, charts: Charts) -> list[doc.Part]:
    found, response = result.predictions, result.data.response
    if found is None or not found.first:
        return []
    parts: list[doc.Part] = []
    if result.verdict.predictions == "unsound":
        parts.append(doc.Text(say("predicted.unsound"), "warning"))
    labels = list(dict.fromkeys(label for each in found.first for label in each.inputs))
    apart = 0 < len(labels) <= MOST_INPUT_COLUMNS
    rows = (
        [
            *([each.inputs.get(label) for label in labels] if apart else [_case(each, at)]),
            *_values(each, response),
            each.note and say("predicted.note", note=each.note),
        ]
        for at, each in enumerate(found.first, 1)
    )
    heads = list(map(doc.ColumnHead, labels)) if apart else doc.columns(prose="case")
    heads += doc.columns("", "prediction", "likely declared_model", "note")
    parts += doc.table(say("predicted.table", response=response.label), heads, rows)
    if found.count > (shown := len(found.first)):
        parts += doc.text(say("predicted.cut", shown=shown, count=found.count, noted=found.flagged))
    ranged = any(each.low is not None for each in found.first)
    meaning = say("predicted.range", confidence=result.confidence) if ranged else None
    parts += doc.note(say(f"predicted.kind.{found.kind}"), meaning)
    return parts + doc.figures(charts.predictions)


def likely_range(value: Interval, response: Variable) -> tuple[str, Words | None]:
    """A prediction and its range: "$183,000" and "$120,000 to $278,000"."""
    digits = digits_apart(value.estimate, value.low, value.high)
    ends = [measured(end, response, digits) for end in (value.low, value.high) if end is not None]
    span = from_to(ends[0], ends[-1], response.unit) if ends else None
    return measured(value.estimate, response, digits), span


def _case(prediction: Prediction, position: int) -> Words:
    inputs = [(label, value) for label, value in prediction.inputs.items() if value]
    cut = len(inputs) > MOST_INPUTS
    return say("predicted.case", position=position, inputs=inputs[:MOST_INPUTS], cut=cut)


def _values(prediction: Prediction, response: Variable) -> list[Words | None]:
    if prediction.value is None:
        return [say("predicted.not_given"), None, None]
    ours = likely_range(Interval(prediction.value, prediction.low, prediction.high), response)
    declared = prediction.declared
    return [*ours, with_range(*likely_range(declared, response)) if declared else None]
