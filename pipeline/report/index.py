"""The list of every report in an output folder."""

from collections.abc import Sequence
from datetime import datetime

from pipeline.formatting import counted, day_and_time, duration
from pipeline.report.document import Card, Page, Part, Section, Text, badge, linked, note, text
from pipeline.report.notice import failure_words
from pipeline.report.templating import templates
from pipeline.results.runs import IndexEntry


def index_page(entries: Sequence[IndexEntry], made_at: datetime) -> bytes:
    """Reports whose refresh failed come first."""
    ordered = sorted(entries, key=lambda each: (not each.failure, each.title.casefold(), each.name))
    cards = [_card(entry, at, made_at) for at, entry in enumerate(ordered, 1)]
    facts = [counted(len(entries), "report")]
    if failed := sum(bool(entry.failure) for entry in entries):
        facts.append(f"{failed:,} failed on the last run")
    section = Section("reports", "All reports", cards or text("There are no reports yet."))
    page = Page("Reports", "", day_and_time(made_at), facts, [section])
    filled = templates("html").fill("layout.html.j2", {}, page=page, sections={"answer": section})
    return filled.encode(errors="replace")


def _card(entry: IndexEntry, position: int, now: datetime) -> Card:
    verdicts = {"Effects": entry.effects, "Predictions": entry.predictions}
    badges = [badge(level, f"{name}: {level}") for name, level in verdicts.items() if level]
    parts: list[Part] = []
    if entry.failure:
        heading, explanation = failure_words(entry.failure)
        parts.append(
            Text(f"{explanation} Reason: {entry.failure.reason}", "warning", heading + ".")
        )
        # An old verdict must not pass for a current one.
        badges = [badge("fail", "Last run failed")]
    if entry.made_at:
        parts += text(entry.headline, label="Last good run:" if entry.failure else "")
    age = _age(entry.made_at, now) if entry.made_at and not entry.failure else None
    parts += note(" · ".join(filter(None, [f"Config: {entry.name}", age])))
    return Card(f"report-{position}", linked(entry.title, entry.link), badges, parts)


def _age(made_at: datetime, now: datetime) -> str:
    # The list is a still page, so an age counted from "now" would soon be untrue.
    age = f", {duration(now - made_at)} before this list" if (now - made_at).days > 0 else ""
    return f"made {day_and_time(made_at)}{age}"
