"""One report: its head and its sections, in order."""

import re
from collections.abc import Sequence
from datetime import datetime

from pipeline.config.schema import Config
from pipeline.formatting import counted, day, day_and_time, listed
from pipeline.report.document import Page, Section
from pipeline.report.sections.answer import answer, headline, sentences, verdicts
from pipeline.report.sections.appendix import appendix
from pipeline.report.sections.changes import change_sentences, changes_since
from pipeline.report.sections.checks import checks
from pipeline.report.sections.data import data
from pipeline.report.sections.effects import effects
from pipeline.report.sections.models import models
from pipeline.report.sections.predictions import predictions
from pipeline.report.sections.unusual import unusual
from pipeline.report.sections.validation import validation
from pipeline.results import DataSummary, Result
from pipeline.results.charts import Charts
from pipeline.results.runs import Changes


def report_page(
    config: Config,
    result: Result,
    charts: Charts,
    made_at: datetime,
    changes: Changes | None,
    group: str | None,
) -> Page:
    sections = [
        Section("answer", "The answer", answer(config, result, charts)),
        Section("changes", "Since the last run", changes_since(result, changes)),
        Section("effects", "Effects", effects(result)),
        Section("data", "The data", data(result, charts)),
        Section("checks", "Checks", checks(config, result, charts)),
        Section("models", "Remedies and models", models(config, result, charts)),
        Section("unusual", "Unusual rows", unusual(result)),
        Section("validation", "Validation", validation(result, charts)),
        Section("predictions", "Predictions", predictions(result, charts)),
        Section("appendix", "Appendix", appendix(config, result)),
    ]
    title, description = report_title(config, group), config.description or ""
    return Page(title, description, day_and_time(made_at), _facts(result.data), sections)


def report_title(config: Config, group: str | None = None) -> str:
    """It needs no data, so that a report which could not be made has one too."""
    # An interaction of the other predictors would add nothing to a title.
    terms = config.predictors
    main = [term for term in terms if ":" not in term or not {*term.split(":")} <= {*terms}]
    response, *predictors = (label_of(term, config) for term in (config.response, *main))
    title = " ".join((config.title or f"{response} against {listed(predictors, 3)}").split())
    return title if group is None else f"{title}: {group}"


def label_of(column: str, config: Config) -> str:
    return config.column(column).label or column


def summary_text(config: Config, result: Result, changes: Changes | None) -> str:
    """The first screen as plain text."""
    paragraphs = [
        " ".join([headline(result), *sentences(result)]),
        *(
            f"{each.question} {each.badge.text}. " + " ".join([*each.reasons, *each.lesser_reasons])
            for each in verdicts(config, result)
        ),
        f"{'; '.join(_facts(result.data))}.",
    ]
    if changes:
        lines = (f"- {sentence}" for sentence in change_sentences(result, changes))
        paragraphs.append("\n".join(["Since the last run:", *lines]))
    return "\n\n".join(paragraphs)


def covered(summaries: Sequence[DataSummary]) -> list[str]:
    """The period that the rows span, if they are in time."""
    ends = [end for summary in summaries for end in summary.span or ()]
    if len(summaries) > 1:
        ends.sort(key=lambda end: (len(end), end))  # dates are year first, and counters are whole
    return [f"Data from {_period(ends[0])} to {_period(ends[-1])}"] if ends else []


def _facts(summary: DataSummary) -> list[str]:
    return [
        *covered([summary]),
        f"{summary.rows_used:,} of {counted(summary.rows_read, 'row')} used",
    ]


def _period(label: str) -> str:
    """2019-09 as September 2019, and 2019-09-30 as 30 September 2019."""
    if re.fullmatch(r"\d{4}-\d\d", label):
        return f"{datetime.fromisoformat(label + '-01'):%B %Y}"
    return day(datetime.fromisoformat(label)) if re.fullmatch(r"\d{4}-\d\d-\d\d", label) else label
