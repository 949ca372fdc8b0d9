"""The list of every report in an output folder."""

from collections.abc import Sequence
from datetime import datetime

from pipeline.formatting import day_and_time, duration
from pipeline.report.document import Card, Page, Part, Section, Text, badge, linked, note, text
from pipeline.report.notice import failure_words
from pipeline.report.templating import templates
from pipeline.report.wording import wording
from pipeline.results.messages import Message
from pipeline.results.runs import IndexEntry


def say(code: str, **values: object) -> str:
    return wording().text(Message(code, values))


def index_page(entries: Sequence[IndexEntry], made_at: datetime) -> bytes:
    """Reports whose refresh failed come first."""
    ordered = sorted(entries, key=lambda each: (not each.failure, each.title.casefold(), each.name))
    cards = [_card(entry, at, made_at) for at, entry in enumerate(ordered, 1)]
    facts = [say("index.count", count=len(entries))]
    if failed := sum(bool(entry.failure) for entry in entries):
        facts.append(say("index.failures", count=failed))
    section = Section("reports", say("index.section"), cards or text(say("index.empty")))
    page = Page(say("index.title"), "", day_and_time(made_at), facts, [section])
    filled = templates("html").fill("layout.html.j2", {}, page=page, sections={"answer": section})
    return filled.encode(errors="replace")


def _card(entry: IndexEntry, position: int, now: datetime) -> Card:
    verdicts = {"index.effects": entry.effects, "index.predictions": entry.predictions}
    badges = [badge(level, say(code, level=level)) for code, level in verdicts.items() if level]
    parts: list[Part] = []
    if entry.failure:
        heading, *explanation = failure_words(entry.failure)
        parts.append(Text(" ".join(explanation), "warning", heading + "."))
        # An old verdict must not pass for a current one.
        badges = [badge("fail", say("index.failed"))]
    if entry.made_at:
        parts += text(entry.headline, label=say("index.last_good") if entry.failure else "")
    made = None if entry.failure else entry.made_at
    # The list is a still page, so an age counted from "now" would soon be untrue.
    age = duration(now - made) if made and (now - made).days > 0 else None
    parts += note(say("index.about", name=entry.name, made=made and day_and_time(made), age=age))
    return Card(f"report-{position}", linked(entry.title, entry.link), badges, parts)
