"""The keys that shape the pages."""

from typing import Annotated, Literal

from pipeline.config.keys import CommaSeparated, Keys, key

PageFormat = Literal["html", "markdown", "pdf", "docx"]  # each has a module in report/writers


class ReportKeys(Keys):
    title: str | None = key(None, "The report's heading.")
    description: str | None = key(None, "A sentence or two under the heading.")
    formats: Annotated[tuple[PageFormat, ...], CommaSeparated] = key(
        ("html", "markdown"), "The pages to write. [] writes only JSON and CSV files."
    )
    templates: str | None = key(None, "A folder whose templates override the built-in ones.")
