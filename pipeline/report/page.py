"""One report: its head and its sections, in order."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from pipeline.config.schema import Config
from pipeline.formatting import day_and_time
from pipeline.report import document as doc
from pipeline.report.cells import period_name
from pipeline.report.document import Bullets, Page, Part, Section, Text, together
from pipeline.report.headline import headline, lead
from pipeline.report.phrases import asks_predictions, rows_behind
from pipeline.report.sections.answer import answer, verdicts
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
from pipeline.results.messages import Words, say
from pipeline.results.runs import Changes

MOST_CHANGES = 4


def report_page(
    config: Config,
    result: Result,
    charts: Charts,
    made_at: datetime,
    changes: Changes | None,
    group: str | None,
) -> Page:
    summary = titled(
        answer=answer(config, result, charts),
        changes=_brief(changes_since(result, changes)),
        effects=effects(result, charts),
        predictions=predictions(result, charts),
        checks=checks(config, result, charts),
        evidence=doc.text(say("page.evidence")),
    )
    evidence = titled(
        data=data(result, charts),
        models=models(config, result, charts),
        unusual=unusual(result),
        validation=validation(result, charts),
        appendix=appendix(config, result),
    )
    sections = [*summary, *(replace(section, folded=True) for section in evidence)]
    title, description = title_of(config, group), config.description or ""
    return Page(title, description, day_and_time(made_at), _facts(result), sections)


def titled(**sections: list[Part]) -> list[Section]:
    return [Section(id, say(f"section.{id}"), parts) for id, parts in sections.items()]


def _brief(changes: list[Part]) -> list[Part]:
    """The first few changes are for the summary. The rest, with charts and tables, are evidence."""
    brief = list(takewhile(lambda part: isinstance(part, Text | Bullets), changes))
    rest = changes[len(brief) :]
    for at, part in enumerate(brief):
        if isinstance(part, Bullets) and (more := part.items[MOST_CHANGES:])[1:]:
            brief[at] = Bullets([*part.items[:MOST_CHANGES], say("page.more", count=len(more))])
            rest = [Bullets(more), *rest]
    return brief + doc.evidence(say("evidence.changes"), rest)


def title_of(config: Config, group: str | None = None) -> Words:
    # An interaction of the other predictors would add nothing to a title.
    terms = config.predictors
    main = [term for term in terms if ":" not in term or not {*term.split(":")} <= {*terms}]
    response, *predictors = (label_of(term, config) for term in (config.response, *main))
    own = " ".join((config.title or "").split())
    code = "page.forecast_title" if config.forecast else "page.title"
    title = own or say(code, response=response, predictors=predictors)
    return title if group is None else say("page.group_title", title=title, group=group)


def label_of(column: str, config: Config) -> str:
    return " ".join((config.column(column).label or column).split())


def as_text(config: Config, result: Result, changes: Changes | None) -> Words:
    answer = together(headline(result), *lead(result))
    news = list(change_sentences(result, changes)) if changes else []
    trusts = verdicts(config, result)
    return say("page.as_text", answer=answer, verdicts=trusts, facts=_facts(result), changes=news)


def covered(summaries: Sequence[DataSummary]) -> list[Words]:
    """The period that the rows span, if they are in time."""
    ends = [end for summary in summaries for end in summary.span or ()]
    if len(summaries) > 1:
        ends.sort(key=lambda end: (len(end), end))  # dates are year first, and counters are whole
    return (
        [say("page.span", first=period_name(ends[0]), last=period_name(ends[-1]))] if ends else []
    )


def _facts(result: Result) -> list[Words]:
    """The rows are those behind the answer."""
    data, used, asks = result.data, rows_behind(result), asks_predictions(result)
    rows = say("page.rows", used=used, read=data.rows_read, aside=data.rows_used - used)
    if (other := rows_behind(result, not asks)) != used:
        code = "page.rows_for.effects" if asks else "page.rows_for.predictions"
        rows = say(code, rows=rows, used=other)
    return [*covered([data]), rows]
