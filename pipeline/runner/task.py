"""The work of one report. It reads and writes no file of the user's, so it can run anywhere."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from datetime import datetime

from pipeline.analysis.analyse import Analysis, analyse
from pipeline.aside import Aside, later
from pipeline.config.schema import Config
from pipeline.data.table import Table
from pipeline.publish import site
from pipeline.publish.changes import compare, conclusions_of, with_paths
from pipeline.publish.files import Contents
from pipeline.publish.fingerprint import config_digest, digest
from pipeline.publish.folder import LEFT_OUT, RESULTS, Content
from pipeline.publish.forecasts import ForecastRecord
from pipeline.publish.history import LEDGER, METHOD, Entry, Past
from pipeline.publish.privacy import anonymous
from pipeline.publish.records import record_bytes
from pipeline.publish.rows import Ledger
from pipeline.publish.spreadsheet import Csv
from pipeline.report.render import headline, report_files, summary_text
from pipeline.report.search_path import user_files
from pipeline.report.wording import wording
from pipeline.results import Result
from pipeline.results.runs import Changes


@dataclass(frozen=True)
class Task:
    config: Config
    name: str
    group: str | None
    table: Table
    past: Past
    made_at: datetime


@dataclass(frozen=True)
class Product:
    result: Result
    content: Content
    outputs: dict[str, Contents]
    history: dict[str, Contents]  # empty if the last entry already has this content
    links: tuple[str, ...]  # the earlier versions that its pages lead to
    news: Changes | None  # what this very run changed


def worded_analysis(table: Table, config: Config, aside: Aside = later) -> tuple[Analysis, Result]:
    """The analysis as its pages tell it, and its result as a mail's body may: naming no row."""
    whole, words = analyse(table, config, aside), wording(user_files(config))
    if config.anonymous:
        analysis = words(anonymous(whole, table, config))
        return analysis, analysis.result
    nameless = anonymous(replace(whole, charts=None), table, config)
    return words(whole), words(nameless.result)


def data_files(analysis: Analysis) -> dict[str, Contents]:
    """What is written beside the pages, which `report_files` makes."""
    files: dict[str, Contents] = {RESULTS: record_bytes(analysis.result)}
    if analysis.predictions is not None:
        files["predictions.csv"] = b"".join(Csv(analysis.predictions_table))
    if len(analysis.rows):
        files["rows.csv"] = Csv(analysis.rows)
    if len(analysis.left_out):
        files[LEFT_OUT] = Csv(analysis.left_out_table)
    return files


def make(task: Task, painter: Executor, aside: Aside) -> Product:
    config, past, made_at = task.config, task.past, task.made_at
    analysis, for_mail = worded_analysis(task.table, config, aside)
    result, outputs, keys = analysis.result, data_files(analysis), config_digest(config)
    # The results hold a digest of the rows, so the long file of them need not be read.
    content = digest(str(METHOD), keys, *(f for f in outputs.values() if isinstance(f, bytes)))
    entry = Entry(made_at, content, keys, method=METHOD, anonymous=config.anonymous)
    entries, history = past.entries, dict[str, Contents]()
    if is_new := not past.ends_with(content):
        entry, history = _compared(entry, task, analysis)
        entries = (*entries, entry)
    changes = with_paths(entries)
    page = (analysis.charts, made_at, changes, task.name, task.group)
    pages = painter.submit(report_files, config, result, *page)
    summary = summary_text(config, for_mail, changes and replace(changes, revised_ids=()))
    outputs |= pages.result()
    if is_new:
        history |= site.archived(outputs, config, past, entry)
    earlier = site.earlier_versions(past, entry)
    verdicts = result.verdict.effects, result.verdict.predictions
    return Product(
        result,
        Content(made_at, content, headline(result, config), summary, *verdicts),
        site.linked(outputs, config, task.group is not None, earlier),
        history,
        tuple(path for _, path in earlier),
        entry.changes,
    )


def _compared(entry: Entry, task: Task, analysis: Analysis) -> tuple[Entry, dict[str, Contents]]:
    """Complete a new entry. Return it, with the files that the next run will compare against."""
    table, past, config = task.table, task.past, task.config
    entry = replace(entry, conclusions=conclusions_of(analysis.result, table))
    if config.anonymous:  # even a row's digest gives its values away to whoever can guess them
        return replace(entry, changes=compare(past, entry, None)), {}
    ledger, last = Ledger(table, config.response), past.entries[-1] if past.entries else None
    before = last.conclusions if last and not last.anonymous else None
    changes = compare(past, entry, ledger.since(past.ledger, before.columns) if before else None)
    files: dict[str, Contents] = {LEDGER: ledger.stored()}
    predicts = past.forecasts or past.open_predictions.rows or analysis.predictions is not None
    if predicts and (table.id or table.time):  # a row's number may name another row next time
        record = ForecastRecord(past, analysis.result.data.response.name, config.response)
        scored = record.score(analysis)
        record.add(analysis, task.made_at)
        changes = changes and replace(changes, scored=scored, record=record.by_horizon())
        files |= record.files()
    return replace(entry, changes=changes), files
