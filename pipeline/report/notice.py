"""The notice on a page whose refresh failed. It goes in and out without redrawing the page."""

import re
from typing import Literal

from pipeline.formatting import day_and_time, duration
from pipeline.report.document import Page
from pipeline.report.templating import Format, templates
from pipeline.report.wording import wording
from pipeline.results.messages import say
from pipeline.results.runs import Failure

# Users' text is escaped in both formats, so it can never spell these comments.
NOTICE = re.compile(r"<!--failure-->.*?<!--/failure-->\n\n", re.DOTALL)
BODY = re.compile(r"<body\b[^>]*>\n?", re.IGNORECASE)


def with_failure(
    page: bytes | None, suffix: Literal[".html", ".md"], title: str, failure: Failure | None
) -> bytes:
    """Put in, replace or remove the notice. With no page, make one that holds only the notice."""
    format: Format = "html" if suffix == ".html" else "md"
    if page is None:
        bare = Page(title, "", "", (), ())
        text = templates(format).fill(f"layout.{format}.j2", {}, page=bare, sections={})
    else:
        text = NOTICE.sub("", page.decode(errors="replace"))
    if failure is None:
        return text.encode()
    heading, explanation, reason = failure_words(failure)
    notice = templates(format).sandbox.get_template(f"notice.{format}.j2")
    words = notice.render(heading=heading, explanation=explanation, reason=reason)
    body = BODY.search(text) if format == "html" else None
    at = body.end() if body else 0
    marked = f"{text[:at]}<!--failure-->\n{words}\n<!--/failure-->\n\n{text[at:]}"
    return marked.encode(errors="replace")


def failure_words(failure: Failure) -> tuple[str, ...]:
    """A short heading, the sentences that go under it, and the reason."""
    when, made = day_and_time(failure.at), failure.content_made_at
    told = say("notice.never"), say("notice.never.when", when=when)
    if made:
        dates = {"when": when, "made": day_and_time(made), "age": duration(failure.at - made)}
        told = say("notice.stale"), say("notice.stale.when", **dates)
    reason = say("notice.reason", reason=failure.reason or say("failure.unreadable"))
    return tuple(map(wording().text, (*told, reason)))
