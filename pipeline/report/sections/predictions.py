"""The predictions that the config asks for."""

from collections.abc import Sequence

from pipeline.report import document as doc
from pipeline.report.cells import likely_range, measured, period_name, with_range
from pipeline.report.effect_size import EffectSize
from pipeline.report.phrases import outcome_of
from pipeline.report.sections.answer import main_chart
from pipeline.results import Interval, Prediction, Predictions, Result, Variable
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

MOST_INPUT_COLUMNS = 2
MOST_INPUTS = 8
SUMMARY_ROWS = 6
PARTS = ("trend", "season", "predictors")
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
    notes = {each.note for each in found.first}
    one_note = notes.pop() if len(notes) == 1 and found.count > 1 else ""
    rows = [
        [
            *([_input(each, label) for label in labels] if apart else [_case(each, labels)]),
            *_values(each, response),
            None if one_note else each.note,
        ]
        for each in found.first
    ]
    heads = list(map(doc.ColumnHead, labels)) if apart else doc.columns(prose="case")
    heads += doc.columns("", "prediction", "likely declared_model", "note")
    caption = say("predicted.table", outcome=outcome_of(response, False))
    # The declared model's figures are evidence.
    brief = ([*row[:-2], None, row[-1]] for row in rows)
    parts += doc.table(caption, heads, brief, SUMMARY_ROWS, IN_FILE, found.count)
    ranged, cut = any(each.low is not None for each in found.first), rows[SUMMARY_ROWS:]
    parts += doc.note(
        say("predicted.all_noted", note=one_note) if one_note else None,
        say("predicted.shared", inputs=shared) if shared else None,
        say("predicted.noted", count=found.flagged)
        if found.flagged and cut and not one_note
        else None,
        say(
            "predicted.kind.chance" if response.kind == "chance" else f"predicted.kind.{found.kind}"
        ),
        say("predicted.range", confidence=result.confidence, chance=response.kind == "chance")
        if ranged
        else None,
    )
    more = doc.table(caption, heads, rows, len(rows), IN_FILE, found.count)
    more = more if cut or any(each.declared for each in found.first) else []
    more += doc.figures(
        c for c in charts.predictions if c.name != main_chart(result, charts)[0].name
    )
    return (
        parts
        + _made_of(found, response, True)
        + doc.evidence(say("evidence.predictions"), more + _made_of(found, response, False))
    )


def _made_of(found: Predictions, response: Variable, brief: bool) -> list[doc.Part]:
    """What the trend, the season and the predictors each add to a forecast."""
    cases = [each for each in found.first if each.parts]
    if not (found.forecast and cases):
        return []
    names = [name for name in PARTS if any(each.parts[name] for each in cases)]

    def cells(case: Prediction) -> list[str]:
        # A part gets no more digits than the forecast has.
        size = EffectSize(Interval(case.value or 0, case.low, case.high), response)
        return [size.signed(case.parts[name]) for name in names]

    if brief:
        case = next((each for each in found.quoted[::-1] if each.parts), cases[0])
        added = [
            say(f"predicted.part.{name}", size=size)
            for name, size in zip(names, cells(case), strict=True)
        ]
        level, when = measured(case.parts["level"], response), period_name(case.when or "")
        idle = say("predicted.predictors_idle") if found.forecast.predictors_help is False else None
        return doc.text(say("predicted.made_of", when=when, level=level, parts=added), idle)
    rows = (
        [
            f"{each.case}",
            period_name(each.when or ""),
            measured(each.parts["level"], response),
            *cells(each),
        ]
        for each in cases
    )
    heads = doc.columns("case period", " ".join(f"of_{name}" for name in ("level", *names)))
    shares = [
        say(f"predicted.member.{name}", share=share)
        for name, share in found.forecast.weights.items()
    ]
    blend = say("predicted.blend", shares=shares) if shares[1:] else None
    return doc.table(say("predicted.parts"), heads, rows) + doc.note(blend, *found.forecast.assumed)


def _inputs(cases: Sequence[Prediction]) -> tuple[list[Words], list[Words]]:
    """The labels of the inputs to show for each case, and the inputs that all cases share."""
    labels = list(dict.fromkeys(label for each in cases for label in each.inputs))
    varied = [label for label in labels if len({each.inputs.get(label) for each in cases}) > 1]
    if len(labels) <= MOST_INPUT_COLUMNS or not varied:
        return labels, []
    return varied, _given(cases[0], [label for label in labels if label not in varied])


def _input(case: Prediction, label: Words) -> str:
    """A date is written as in the headline."""
    return period_name(value) if (value := case.inputs.get(label, "")) == case.when else value


def _given(case: Prediction, labels: list[Words]) -> list[Words]:
    given = [(label, value) for label in labels if (value := _input(case, label))]
    return [say("predicted.input", label=label, value=value) for label, value in given]


def _case(prediction: Prediction, labels: list[Words]) -> Words:
    inputs = _given(prediction, labels)
    more = max(0, len(inputs) - MOST_INPUTS)
    return say("predicted.case", position=prediction.case, inputs=inputs[:MOST_INPUTS], more=more)


def _values(prediction: Prediction, response: Variable) -> list[Words | None]:
    if prediction.value is None:
        return [say("predicted.not_given"), None, None]
    ours = likely_range(Interval(prediction.value, prediction.low, prediction.high), response)
    declared = prediction.declared
    return [*ours, with_range(*likely_range(declared, response)) if declared else None]
