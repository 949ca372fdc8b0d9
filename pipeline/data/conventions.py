"""What the dataset showed of how it is written, for the rows under `predict` to go by."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from pipeline.data.cells import Cells, Origin, Style

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Conventions:
    sources: list[Origin]

    @property
    def may_have_decimal_commas(self) -> bool:
        return any(_decimal(each) == "," or each.source.separator == ";" for each in self.sources)

    def style(self, name: str) -> Style:
        """The column's own, filled in from the other columns where they agree."""
        holders = [each for each in self.sources if name in each.styles] or self.sources
        style = holders[0].styles.get(name, Style())
        decimal = style.decimal or _agreed(map(_decimal, holders))
        day_first = style.day_first
        if day_first is None:
            day_first = _agreed(s.day_first for each in holders for s in each.styles.values())
        return replace(style, decimal=decimal, day_first=day_first)

    def lent_to(self, cells: Cells) -> Cells:
        """They settle only what the file leaves open."""
        style, own = self.style(cells.name), cells.origin.usual_decimal
        origin = replace(
            cells.origin,
            usual_decimal=lambda: own() or style.decimal,
            styles={cells.name: Style(day_first=style.day_first)},
        )
        return replace(cells, origin=origin)


def _decimal(source: Origin) -> str | None:
    shown = _agreed(style.decimal for style in source.styles.values())
    return source.source.decimal or source.usual_decimal() or shown


def _agreed(answers: Iterable[Answer | None]) -> Answer | None:
    given = set(answers) - {None}
    return given.pop() if len(given) == 1 else None
