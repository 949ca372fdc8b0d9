"""The work of one report. It reads and writes no file of the user's, so it can run anywhere."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime

from pipeline.analysis.analyse import Analysis, analyse
from pipeline.config.schema import Config
from pipeline.data.table import Table
from pipeline.publish.changes import compare, conclusions_of, score, with_paths
from pipeline.publish.fingerprint import config_digest, digest
from pipeline.publish.folder import RESULTS, Content
from pipeline.publish.history import LEDGER, OPEN_PREDICTIONS, Entry, Past
from pipeline.publish.records import record_bytes
from pipeline.publish.rows import Ledger
from pipeline.publish.spreadsheet import csv_bytes
from pipeline.report.render import MapFigures, headline, report_files, summary_text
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
    outputs: dict[str, bytes]
    history: dict[str, bytes]  # empty if the last entry already has this content
    news: Changes | None  # what this very run changed


def make(task: Task, map_figures: MapFigures = map) -> Product:
    config, past = task.config, task.past
    analysis = wording(user_files(config))(analyse(task.table, config))
    result = analysis.result
    with ThreadPoolExecutor(1) as background:  # a long CSV is written while figures are drawn
        rows = background.submit(csv_bytes, analysis.rows)
        outputs = {RESULTS: record_bytes(result)}
        if analysis.predictions is not None:
            outputs["predictions.csv"] = csv_bytes(analysis.predictions_table)
        keys = config_digest(config)
        entry = Entry(task.made_at, digest(keys, *outputs.values()), keys)
        entries = past.entries
        history: dict[str, bytes] = {}
        if not past.ends_with(entry.content):
            entry, history = _compared(entry, task, analysis)
            entries = (*entries, entry)
        changes = with_paths(entries)
        if analysis.charts:
            page = (analysis.charts, task.made_at, changes, task.name, task.group)
            outputs |= report_files(config, result, *page, map_figures)
        outputs["rows.csv"] = rows.result()
    if history:
        history |= past.entry_files(entry, outputs)
    content = Content(
        task.made_at,
        entry.content,
        headline(result, config),
        summary_text(config, result, changes),
        result.verdict.effects,
        result.verdict.predictions,
    )
    return Product(result, content, outputs, history, entry.changes)


def _compared(entry: Entry, task: Task, analysis: Analysis) -> tuple[Entry, dict[str, bytes]]:
    """Complete a new entry. Return it, with the files that the next run will compare against."""
    table, past, response = task.table, task.past, task.config.response
    ledger = Ledger.of(table, response)
    scored, waiting = score(past.predictions, analysis, table, response, task.made_at)
    entry = replace(entry, conclusions=conclusions_of(analysis.result, table))
    if past.entries:
        entry = replace(
            entry, changes=compare(past.entries[-1], entry, past.ledger, ledger, scored)
        )
    return entry, {LEDGER: ledger.stored(), OPEN_PREDICTIONS: record_bytes(waiting)}
