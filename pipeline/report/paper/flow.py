"""A page as one flat run of parts: nothing folds on paper, and nothing can be clicked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any, ClassVar

from markupsafe import Markup

from pipeline.report import document as doc
from pipeline.report.charts.lettering import UNWRITABLE, tidy
from pipeline.report.document import Badge, Card, Details, Page, Part, Section, Text
from pipeline.report.paper.tables import FittedTable, fitted
from pipeline.report.writers import Draft

# Printed values are escaped, so they can never spell this comment.
PLACE = re.compile(r"<!--part (\d+)-->")
FIGURES_IN_A_ROW = 2


@dataclass(frozen=True)
class Title:
    kind: ClassVar = "title"
    text: str
    level: int  # 0 for the page's own
    badges: Sequence[Badge] = ()
    new_page: bool = False


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    caption: str
    description: str  # its alternative text


@dataclass(frozen=True)
class PictureRow:
    kind: ClassVar = "pictures"
    pictures: Sequence[Picture]


Flat = Title | Text | doc.Bullets | doc.Code | doc.Trust | FittedTable | PictureRow


class Places:
    """The templates' `ui`, so that a user's blocks add and drop the same parts as in HTML."""

    def __init__(self, draft: Draft) -> None:
        self._say = draft.templates.say
        self.placed: dict[int, Part | Section | Title] = {}

    def parts(self, parts: Iterable[Part | Section | Title]) -> Markup:
        listed = list(parts)
        self.placed |= {id(part): part for part in listed}
        return Markup("".join(f"<!--part {id(part)}-->" for part in listed))

    def section(self, section: Section) -> Markup:
        return self.parts([section] if section.parts else [])

    def title(self, section: Section) -> Markup:
        return self.parts([Title(str(section.title), 1)])

    def paragraph(self, text: object) -> Markup:
        return self.parts([Text(text.striptags() if isinstance(text, Markup) else str(text))])

    def cell(self, cell: doc.Cell) -> str:
        return doc.plain(cell)

    def header(self, page: Page) -> Markup:
        facts = [self._say("page.made", made=page.made), *map(self.cell, page.facts)]
        notes = doc.note(page.description) + doc.note(" · ".join(facts))
        return self.parts([Title(str(page.title), 0), *notes])


def flow(draft: Draft) -> list[Flat]:
    places = Places(draft)
    parts: list[Part | Section | Title] = []
    for at, piece in enumerate(PLACE.split(draft.filled({}, ui=places).decode())):
        if at % 2:
            parts.append(places.placed[int(piece)])
        else:  # what a user's template wrote between the parts
            paragraphs = (Markup(each).striptags() for each in re.split(r"\n\s*\n", piece))
            parts += map(Text, filter(None, paragraphs))
    return writable(list(_flat(parts, 2, draft)))


def footer(draft: Draft) -> list[str]:
    """What the page is, and its number, with <page> and <pages> for the writer to fill in."""
    say = draft.templates.say
    about = say("page.footer", title=draft.page.title, made=draft.page.made)
    return writable([about, say("page.number", page="<page>", pages="<pages>")])


def writable(tree: Any) -> Any:
    """Text as a browser shows it: on one line unless it is code, and with no control characters."""
    if isinstance(tree, doc.Code):
        return replace(tree, text=UNWRITABLE.sub(lambda c: c[0] * (c[0] == "\n"), str(tree.text)))
    if isinstance(tree, list | tuple):
        return list(map(writable, tree))
    if is_dataclass(tree) and not isinstance(tree, type):
        return replace(tree, **{name: writable(value) for name, value in vars(tree).items()})
    return tidy(tree) if isinstance(tree, str) else tree


def _flat(parts: Iterable[Part | Section | Title], level: int, draft: Draft) -> Iterator[Flat]:
    say = draft.templates.say
    for part in parts:
        if isinstance(part, Section):
            if part.id != "answer":  # which its headline opens
                yield Title(str(part.title), 1, new_page=part.id == "evidence")
            yield from _flat(part.parts, 2, draft)
        elif isinstance(part, Card):
            yield Title(doc.plain(part.title), level, part.badges)
            yield from _flat(part.parts, 3, draft)
        elif isinstance(part, Details):
            if level == 2 or [type(each) for each in part.parts] != [doc.TablePart]:
                yield Title(str(part.title), level)  # within a card, a table's caption will do
            yield from _flat(part.parts, 3, draft)
        elif isinstance(part, doc.Heading):
            yield Title(str(part.text), level)
        elif isinstance(part, doc.TablePart):
            yield from fitted(part, say("page.continued", caption=part.caption))
        elif isinstance(part, doc.Figures):
            described = draft.templates.described
            row = [Picture(c.name, str(c.title), str(c.caption), described(c)) for c in part.charts]
            for start in range(0, len(row), FIGURES_IN_A_ROW):
                yield PictureRow(row[start : start + FIGURES_IN_A_ROW])
        else:
            yield part
