"""What is put above a finished page: a failure, links to the rest of the folder, or that it is an
archived copy. Each goes in and out without redrawing the page, whatever its layout."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from pipeline.errors import ConfigError
from pipeline.formatting import day_and_time, duration
from pipeline.report.document import Page
from pipeline.report.search_path import SENTENCES, house_style
from pipeline.report.templating import Format, templates
from pipeline.report.wording import wording
from pipeline.results.messages import Message, Words, say
from pipeline.results.runs import Alarm, Failure

T = TypeVar("T")
Links = Sequence[tuple[datetime, str]]  # when each earlier version was made, and its path
BODY = re.compile(r"<body\b[^>]*>\n?", re.IGNORECASE)
# Links to other files. Users' text is escaped in both formats, so it can never spell one.
LOCAL = r"(?!#|[a-zA-Z]+:)"
HTML_LINK = re.compile(rf'<a\b[^>]*\bhref="{LOCAL}[^"]*"[^>]*>(.*?)</a>', re.DOTALL)
MARKDOWN_LINK = re.compile(rf"(?<!\\)(!?)\[((?:\\.|[^][\\\n])*)\]\({LOCAL}[^)\s]*\)")


def in_house_style(folder: Path | None, make: Callable[[Sequence[Path]], T]) -> T:
    """With as much of the user's logo, styles and sentences as works: no failure may be hidden."""
    files = house_style(folder)
    for tried in (files, [path for path in files if path.name != SENTENCES]):
        with suppress(ConfigError):
            return make(tried)
    return make(())


def worded(tree: T, folder: Path | None) -> T:
    return in_house_style(folder, lambda files: wording(files)(tree))


def with_failure(
    page: bytes | None, suffix: str, title: str, failure: Failure | None, folder: Path | None = None
) -> bytes:
    """Put in, replace or remove the notice. With no page, make one that holds only the notice."""
    format, bare = _format(suffix), Page(title, "", "", (), ())

    def empty(files: Sequence[Path]) -> str:
        return templates(format, files).fill(f"layout.{format}.j2", {}, page=bare, sections={})

    page = _without(page or in_house_style(folder, empty).encode(errors="replace"), "failure")
    return _with(page, suffix, "failure", folder, *failure_words(failure)) if failure else page


def with_links(
    page: bytes, suffix: str, overview: str | None, earlier: Links, folder: Path | None
) -> bytes:
    up = [(say("site.index"), "../../index.html" if overview else "../index.html")]
    up += [(say("site.overview"), quote(overview))] if overview else []
    versions = [(day_and_time(made_at), quote(path)) for made_at, path in earlier]
    return _with(
        page, suffix, "links", folder, say("site.label"), up, say("site.earlier"), versions
    )


def as_archived(page: bytes, name: str, made_at: datetime, folder: Path | None) -> bytes:
    """For a folder two levels down, where only its figures are beside it."""
    suffix = Path(name).suffix
    words = say("site.archived"), say("site.archived.when", made=day_and_time(made_at))
    current = say("site.current"), quote(f"../../{name}")
    return _with(alone(page, suffix, figures=True), suffix, "archived", folder, *words, *current)


def alone(page: bytes, suffix: str, figures: bool = False) -> bytes:
    """Without whatever leads to another file."""
    text = _without(page, "links").decode(errors="replace")
    if suffix == ".html":
        return HTML_LINK.sub(r"\1", text).encode()
    return MARKDOWN_LINK.sub(lambda link: link[0 if link[1] and figures else 2], text).encode()


def failure_words(failure: Failure) -> tuple[Words, Words, Words]:
    """A short heading, the sentences that go under it, and the reason."""
    when, made = day_and_time(failure.at), failure.content_made_at
    # A failure with no code is from release 0.1.0, whose reasons may quote the data.
    reason = say("notice.reason", reason=failure.reason) if failure.code else say("notice.unknown")
    if failure.code == "unreadable":
        return say("notice.unreadable"), say("notice.unreadable.why"), ""
    if made is None:
        return say("notice.never"), say("notice.never.when", when=when), reason
    dates = {"when": when, "made": day_and_time(made), "age": duration(failure.at - made)}
    if failure.code in ("retired", "gone"):
        return say("notice.retired"), say("notice.retired.when", **dates), reason
    return say("notice.stale"), say("notice.stale.when", **dates), reason


def alarm_words(alarms: Sequence[Alarm], most: int) -> list[Message]:
    told = [(each.group, Message(each.code, each.values)) for each in alarms[:most]]
    words = [say("alarm.in_group", group=group, alarm=m) if group else m for group, m in told]
    return words + [say("alarm.more", count=len(alarms) - most)] * (len(alarms) > most)


def _format(suffix: str) -> Format:
    return "html" if suffix == ".html" else "md"


def _with(page: bytes, suffix: str, kind: str, folder: Path | None, *words: object) -> bytes:
    """`kind` is a macro of the notice template, and marks where its text begins and ends."""
    format, text = _format(suffix), page.decode(errors="replace")
    macros = templates(format).sandbox.get_template(f"notice.{format}.j2").module
    notice = getattr(macros, kind)(*worded(words, folder))
    body = BODY.search(text) if format == "html" else None
    at = body.end() if body else 0
    marked = f"{text[:at]}<!--{kind}-->\n{notice}\n<!--/{kind}-->\n\n{text[at:]}"
    return marked.encode(errors="replace")


def _without(page: bytes, kind: str) -> bytes:
    before, _, rest = page.partition(f"<!--{kind}-->".encode())
    _, closed, after = rest.partition(f"<!--/{kind}-->\n\n".encode())
    return before + after if closed else page
