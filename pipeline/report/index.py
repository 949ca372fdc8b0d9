"""The list of every report in an output folder."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from pipeline.formatting import day_and_time, duration
from pipeline.report import document as doc
from pipeline.report.document import Card, Page, Part, Section, Text, badge
from pipeline.report.notice import alarm_words, failure_words, in_house_style
from pipeline.report.templating import templates
from pipeline.report.wording import wording
from pipeline.results.messages import say
from pipeline.results.runs import IndexEntry

MOST_ALARMS = 4  # on one card


def index_page(
    entries: Sequence[IndexEntry], made_at: datetime, folder: Path | None = None
) -> bytes:
    """Reports whose refresh failed come first, then those with an alarm."""
    ordered = sorted(
        entries, key=lambda e: (not e.failure, not e.alarms, e.title.casefold(), e.name)
    )
    cards = [_card(entry, at, made_at) for at, entry in enumerate(ordered, 1)]
    counts = {
        "index.count": len(entries),
        "index.failures": sum(bool(entry.failure) for entry in entries),
        "index.alarms": sum(bool(entry.alarms) for entry in entries),
    }
    facts = [say(code, count=count) for code, count in counts.items() if count]
    section = Section("reports", say("index.section"), cards or doc.text(say("index.empty")))

    def filled(files: Sequence[Path]) -> str:
        page = wording(files)(Page(say("index.title"), "", day_and_time(made_at), facts, [section]))
        sections = {"answer": page.sections[0]}
        return templates("html", files).fill("layout.html.j2", {}, page=page, sections=sections)

    return in_house_style(folder, filled).encode(errors="replace")


def _card(entry: IndexEntry, position: int, now: datetime) -> Card:
    verdicts = {"index.effects": entry.effects, "index.predictions": entry.predictions}
    badges = [badge(level, say(code, level=level)) for code, level in verdicts.items() if level]
    failure, made = entry.failure, entry.made_at
    parts: list[Part] = []
    stale = bool(failure and failure.code != "groups")
    if failure and stale:
        heading, *explanation = failure_words(failure)
        parts.append(Text(doc.together(*explanation), "warning", say("index.label", text=heading)))
        # An old verdict must not pass for a current one.
        badges = [
            badge("fail", say("index.retired" if failure.code == "retired" else "index.failed"))
        ]
    elif failure:
        parts.append(Text(say("index.groups_failed", reason=failure.reason), "warning"))
        badges.insert(0, badge("fail", say("index.partly")))
    if entry.alarms:
        alarms = doc.together(*alarm_words(entry.alarms, MOST_ALARMS))
        parts.append(Text(alarms, "warning", say("index.label", text=say("index.alarm"))))
        badges.insert(0, badge("fail", say("index.alarm")))
    worst = say("index.worst_group") if entry.groups and not stale else None
    parts += doc.text(entry.headline, worst, label=say("index.last_good") if stale else "")
    # The list is a still page, so an age counted from "now" would soon be untrue.
    age = duration(now - made) if made and (now - made).days > 0 else None
    parts += doc.note(
        say("index.about", name=entry.name, made=made and day_and_time(made), age=age)
    )
    return Card(f"report-{position}", doc.linked(entry.title, entry.link), badges, parts)
