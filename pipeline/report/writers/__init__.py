"""One module for each format, under its name in `formats`.

A writer has `LAYOUT`, the templates that it fills, and `write(draft)`, which gives its files.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from pipeline.report.document import Page
from pipeline.report.templating import Templates


@dataclass(frozen=True)
class Draft:
    stem: str  # of the file's name
    page: Page  # worded
    figures: dict[str, bytes]  # SVG, by the chart's name
    templates: Templates
    template: str  # the one to fill: report.j2 or overview.j2
    values: dict[str, object]
    figure_folder: str = "figures"  # for a format that cannot hold them

    def filled(self, images: Mapping[str, str], **more: object) -> bytes:
        sections = {section.id: section for section in self.page.sections}
        values = self.values | {"page": self.page, "sections": sections} | more
        return self.templates.fill(self.template, images, **values).encode(errors="replace")
