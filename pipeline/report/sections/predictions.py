"""The predictions that the config asks for."""

from collections.abc import Sequence

from pipeline.report import document as doc
from pipeline.report.cells import digits_apart, from_to, measured, with_range
from pipeline.results import Interval, Prediction, Result, Variable
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

MOST_INPUT_COLUMNS = 2
MOST_INPUTS = 8
SUMMARY_ROWS = 6
IN_FILE = say("predicted.in_file")


def predictions(result: Result, charts: Charts) -> list[doc.Part]:
    found, response = result.predictions, result.data.response
    if found is None or not found.first:
        return []
    parts: list[doc.Part] = []
    if result.verdict.predictions == "unsound":
        parts.append(doc.Text(say("predicted.unsound"), "warning"))
    labels, shared = _inputs(found.first)
    apart = 0 < len(labels) <= MOST_INPUT_COLUMNS
    rows = [
        [
            *([each.inputs.get(label) for label in labels] if apart else [_case(each, labels, at)]),
            *_values(each, response),
            each.note,
        ]
        for at, each in enumerate(found.first, 1)
    ]
    heads = list(map(doc.ColumnHead, labels)) if apart else doc.columns(prose="case")
    heads += doc.columns("", "prediction", "likely declared_model", "note")
    caption = say("predicted.table", response=response.label)
    parts += doc.table(caption, heads, rows, SUMMARY_ROWS, IN_FILE, found.count)
    ranged, cut = any(each.low is not None for each in found.first), rows[SUMMARY_ROWS:]
    parts += doc.note(
        say("predicted.shared", inputs=shared) if shared else None,
        say("predicted.noted", count=found.flagged) if found.flagged and cut else None,
        say(f"predicted.kind.{found.kind}"),
        say("predicted.range", confidence=result.confidence) if ranged else None,
    )
    more = doc.table(caption, heads, rows, len(rows), IN_FILE, found.count)
    more = [*(more if cut else []), *doc.figures(charts.predictions)]
    return parts + doc.evidence(say("evidence.predictions"), more)


def _inputs(cases: Sequence[Prediction]) -> tuple[list[Words], list[Words]]:
    """The labels of the inputs to show for each case, and the inputs that all cases share."""
    labels = list(dict.fromkeys(label for each in cases for label in each.inputs))
    varied = [label for label in labels if len({each.inputs.get(label) for each in cases}) > 1]
    if len(labels) <= MOST_INPUT_COLUMNS or not varied:
        return labels, []
    return varied, _given(cases[0], [label for label in labels if label not in varied])


def _given(case: Prediction, labels: list[Words]) -> list[Words]:
    given = [(label, value) for label in labels if (value := case.inputs.get(label))]
    return [say("predicted.input", label=label, value=value) for label, value in given]


def likely_range(value: Interval, response: Variable) -> tuple[str, Words | None]:
    """A prediction and its range: "$183,000" and "$120,000 to $278,000"."""
    digits = digits_apart(value.estimate, value.low, value.high)
    ends = [measured(end, response, digits) for end in (value.low, value.high) if end is not None]
    span = from_to(ends[0], ends[-1], response.unit) if ends else None
    return measured(value.estimate, response, digits), span


def _case(prediction: Prediction, labels: list[Words], position: int) -> Words:
    inputs = _given(prediction, labels)
    more = max(0, len(inputs) - MOST_INPUTS)
    return say("predicted.case", position=position, inputs=inputs[:MOST_INPUTS], more=more)


def _values(prediction: Prediction, response: Variable) -> list[Words | None]:
    if prediction.value is None:
        return [say("predicted.not_given"), None, None]
    ours = likely_range(Interval(prediction.value, prediction.low, prediction.high), response)
    declared = prediction.declared
    return [*ours, with_range(*likely_range(declared, response)) if declared else None]
