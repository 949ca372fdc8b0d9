"""A column as its source holds it, with what is needed to read it and to complain about it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.config.data_keys import Source
from pipeline.errors import DataError, Key
from pipeline.results.messages import Message, say

# These never name a category. `NA` may be North America, and `None` may be an answer.
ALWAYS_MISSING = frozenset(
    {"", "n/a", "nan", "null", "<na>", "\\n", "#n/a", "#na", "#div/0!", "#value!", "#ref!"}
    | {"#num!", "#name?", "#null!", "#nv"}
)
MISSING_MARKS = ALWAYS_MISSING | {
    *("na", "n.a.", "n.a", "none", "nat", "nd", "n.d.", "n/d", "missing", "not available"),
    *("-", "--", "---", "–", "—", ".", "..", "...", "…", "?"),
}
PUNCTUATION = re.compile(r"[-–—.…?*:_/·•†]+")  # as publishers mark a gap among figures
# The point of a true number in a column that also holds text: decimal whatever the text uses.
EXACT_POINT = "\u2024"
SAMPLE_ROWS = 200


@dataclass
class Style:
    """How a column turned out to be written, where its cells showed it."""

    decimal: str | None = None
    unit: str = ""
    day_first: bool | None = None
    week_start: int | None = None  # for weeks written as 202048; Monday is 0
    parts: tuple[str, ...] = ()  # the columns that its dates are made of
    period: str | None = None  # what the second part counts; or the periods to pick from a mix


@dataclass(frozen=True)
class Legend:
    """What a source says of a column, beside its cells."""

    label: str = ""
    levels: dict[Any, str] = field(default_factory=dict)  # the names of its values, in order


@dataclass(frozen=True)
class Origin:
    """One source while it is being read."""

    place: str  # what messages call it; never holds a secret
    source: Source = field(default_factory=Source.model_construct)
    key: Key = ()
    notes: list[Message] = field(default_factory=list)
    # The decimal mark that the source's other columns, or its format, point to.
    usual_decimal: Callable[[], str | None] = lambda: None
    styles: dict[str, Style] = field(default_factory=dict)  # of the columns read so far
    locate: Callable[[int], str] | None = None  # where rows are not those of one file
    files: tuple[tuple[str, int], ...] = ()  # each stacked file, and the rows before it

    def note(self, message: Message) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def row(self, number: int) -> str:
        """Where to find a row, for the operator."""
        return self.locate(number) if self.locate else f"{self.place}, row {number}"

    def fault(self, cause: str) -> DataError:
        return DataError(f"{self.place}: {cause}")


@dataclass(frozen=True)
class Cells:
    name: str
    values: pa.ChunkedArray
    rows: pd.Index
    origin: Origin
    legend: Legend = field(default_factory=Legend)

    @property
    def style(self) -> Style:
        return self.origin.styles.setdefault(self.name, Style())

    def note(self, code: str, **values: Any) -> None:
        """Say something about this column, which the sentence knows as `column`."""
        self.origin.note(say(code, column=self.name, **values))

    def only(self, keep: np.ndarray | None) -> "Cells":
        if keep is None:
            return self
        return replace(self, values=self.values.filter(keep), rows=self.rows[keep])

    def only_first(self, count: int) -> "Cells":
        return replace(self, values=self.values[:count], rows=self.rows[:count])

    def with_marks(self, marks: Sequence[str]) -> "Cells":
        """With more marks for a missing value than its source has."""
        if not marks:
            return self
        source = self.origin.source.model_copy(update={"na": (*self.origin.source.na, *marks)})
        return replace(self, origin=replace(self.origin, source=source))

    def unnoted(self) -> "Cells":
        """For a trial reading, whose assumptions should not reach the report."""
        return replace(self, origin=replace(self.origin, notes=[], styles={}))

    def text(self) -> pa.Array:
        """Without padding, and empty where a cell is blank or is one of the source's `na`."""
        text = as_text(self.values)
        if marks := [mark.strip() for mark in self.origin.source.na]:
            text = pc.if_else(pc.is_in(text, pa.array(marks)), "", text)
        return text

    def fault(self, position: int, cause: str) -> DataError:
        cell = str(self.values[int(position)].as_py()).strip().replace(EXACT_POINT, ".")
        if cell == self.name or (len(cell) > 1 and fold(cell) == fold(self.name)):
            cause = "repeats the header, as when files are pasted together; remove that row"
        return DataError(
            f"{self.origin.row(self.rows[position])}, column `{self.name}`: "
            f"`{shortened(cell)}` {cause}"
        )


def fold(text: str) -> str:
    """What is left of a name once case, padding and the encoding of accents are set aside."""
    return " ".join(normalize("NFC", text).replace("\ufeff", "").casefold().split())


def is_missing(text: str) -> bool:
    """Whether a cell among numbers or dates stands for none."""
    return text.lower() in MISSING_MARKS or bool(PUNCTUATION.fullmatch(text))


def shortened(text: str, most: int = 60) -> str:
    text = "".join(c if c.isprintable() else " " for c in text[: most + 1])
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(texts: Sequence[str]) -> list[Message]:
    return [say("data.quoted", text=shortened(text)) for text in texts]


def is_text(values: pa.ChunkedArray) -> bool:
    return not (is_number(values) or is_date(values) or is_duration(values))


def is_number(values: pa.ChunkedArray) -> bool:
    kind = values.type
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def is_date(values: pa.ChunkedArray) -> bool:
    return pa.types.is_timestamp(values.type) or pa.types.is_date(values.type)


def is_duration(values: pa.ChunkedArray) -> bool:
    return pa.types.is_duration(values.type)


def as_text(values: pa.ChunkedArray) -> pa.Array:
    text = None
    if not is_duration(values):  # which Arrow would write as a count of microseconds
        with suppress(pa.ArrowException):  # lists, raw bytes and the like
            text = values.cast(pa.large_string())
    if text is None:
        text = pa.array(map(cell_text, values.to_pylist()), pa.large_string())
    text = pc.utf8_trim_whitespace(text).fill_null("")
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, timedelta):  # as 30:15:00, where Python would count days
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        sign, within_hour = "-" if cell.days < 0 else "", str(rest).partition(":")[2]
        return f"{sign}{hours}:{within_hour}"
    return "" if cell is None else str(cell).strip()


def from_objects(cells: Sequence[Any]) -> pa.ChunkedArray:
    """A column of Python values: typed if they are all of one kind, else text."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float} or kinds in ({str}, {bool}, {date}, {datetime}, {timedelta}):
        try:
            return pa.chunked_array([pa.array(cells, from_pandas=True)])
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass  # such as a whole number of twenty digits: read it as text
    texts = (
        cell_text(cell).replace(".", EXACT_POINT)
        if isinstance(cell, float | Decimal)
        else cell_text(cell).encode(errors="replace")
        for cell in cells
    )
    return pa.chunked_array([pa.array(texts, pa.string())])


def concatenated(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """One column below another: typed if all are of one type, else text."""
    kinds = {each.type for each in columns if each.null_count < len(each)} or {columns[0].type}
    if len(kinds) == 1:
        kind = kinds.pop()
        columns = [
            c if c.type == kind else pa.chunked_array([pa.nulls(len(c), kind)]) for c in columns
        ]
    else:
        texts = (
            pc.replace_substring(as_text(each), ".", EXACT_POINT)
            if is_number(each)
            else as_text(each)
            for each in columns
        )
        kind, columns = pa.large_string(), [pa.chunked_array([text]) for text in texts]
    return pa.chunked_array([chunk for each in columns for chunk in each.chunks], kind)


def encoded(text: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """The distinct values in order of first appearance, and each cell's place among them."""
    coded = text.dictionary_encode()
    return coded.indices.to_numpy(), coded.dictionary
