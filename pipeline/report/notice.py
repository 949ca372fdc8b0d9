"""The notice on a page whose refresh failed. It goes in and out without redrawing the page."""

import re
from typing import Literal

from pipeline.formatting import day_and_time, duration
from pipeline.report.document import Page
from pipeline.report.templating import Format, templates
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
    heading, explanation = failure_words(failure)
    notice = templates(format).sandbox.get_template(f"notice.{format}.j2")
    words = notice.render(heading=heading, explanation=explanation, reason=failure.reason)
    body = BODY.search(text) if format == "html" else None
    at = body.end() if body else 0
    marked = f"{text[:at]}<!--failure-->\n{words}\n<!--/failure-->\n\n{text[at:]}"
    return marked.encode(errors="replace")


def failure_words(failure: Failure) -> tuple[str, str]:
    """A short heading, and the sentences that go under it."""
    when, made = day_and_time(failure.at), failure.content_made_at
    if made is None:
        return "No report could be made", f"The attempt on {when} failed."
    return "This report is out of date", (
        f"The refresh on {when} failed. The content dates from {day_and_time(made)}, "
        f"{duration(failure.at - made)} earlier."
    )
