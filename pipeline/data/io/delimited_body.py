"""The data rows of a delimited file. Arrow parses them; Python steps in if they are uneven."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.csv

from pipeline.data.cells import Origin, as_text, shortened
from pipeline.data.io.layout import is_figure
from pipeline.data.io.sheet import check_size
from pipeline.data.parsing.numbers import DECIMAL_COMMA, PLAINLY_MISSING, shapes_in, shown_decimal
from pipeline.formatting import counted

MAX_LINE_BYTES = 2**21
SLICE_BYTES = 2**24
LINE = re.compile(rb"[^\r\n]+(?:\r\n|[\r\n])?|\r\n|[\r\n]")
BARE_NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE][-+]?\d+)?")

csv.field_size_limit(MAX_LINE_BYTES)


@dataclass(frozen=True)
class Body:
    origin: Origin
    data: bytes
    start: int
    end: int
    separator: str
    header_width: int
    width: int  # of a usual row, which may end in stray separators
    sample: list[pa.ChunkedArray]  # the first rows of each column, up to the last with a name

    def read(self, places: Sequence[int], numeric: Collection[int]) -> list[pa.ChunkedArray]:
        if self.start >= self.end:
            return [pa.chunked_array([], pa.string()) for _ in places]
        # Arrow does not see quotes after a space, and lets an unclosed one swallow rows.
        if not (self._holds('"') and self._holds(f'{self.separator} "')):
            with suppress(pa.ArrowInvalid):
                columns = self._typed(places, numeric)
                if not self._holds('"') or len(columns[0]) > self._line_ends():
                    return columns
        even = self._evened()
        try:
            return replace(self, data=even, start=0, end=len(even))._typed(places, numeric)
        except pa.ArrowInvalid:
            raise self.origin.fault(
                f"a row is over the limit of {MAX_LINE_BYTES >> 20} MB"
            ) from None

    def _holds(self, text: str) -> bool:
        return self.data.find(text.encode(), self.start, self.end) >= 0

    def _line_ends(self) -> int:
        return self.data.count(b"\n" if self._holds("\n") else b"\r", self.start, self.end - 2)

    def _typed(self, places: Sequence[int], numeric: Collection[int]) -> list[pa.ChunkedArray]:
        marks = {place: _plain_decimal(self.sample[place]) for place in numeric}
        decimal = self.origin.source.decimal or ("," if "," in marks.values() else ".")
        texts = dict.fromkeys(places, "string")
        if floats := {place: "float64" for place, mark in marks.items() if mark == decimal}:
            with suppress(pa.ArrowInvalid):  # a later cell is not plain: read the text instead
                columns = self._parse(texts | floats, decimal)
                if decimal == ",":
                    self.origin.note(DECIMAL_COMMA)
                return columns
        return self._parse(texts, decimal)

    def _parse(self, types: dict[int, str], decimal: str) -> list[pa.ChunkedArray]:
        must_be_empty = dict.fromkeys(range(self.header_width, self.width), "null")
        named_types = {str(place): kind for place, kind in (types | must_be_empty).items()}
        quoted = self._holds('"')
        options = (
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(self.width))), block_size=MAX_LINE_BYTES
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(
                column_types=named_types,
                include_columns=list(named_types),
                null_values=PLAINLY_MISSING,
                decimal_point=decimal,
                check_utf8=False,
            ),
        )
        table = pa.concat_tables(pyarrow.csv.read_csv(part, *options) for part in self._slices())
        check_size(self.origin, table.num_rows, len(types))
        return table.columns[: len(types)]

    def _slices(self) -> Iterator[pa.Buffer]:
        """Parsing all at once takes as much memory again. No cut is made inside quotes."""
        start = self.start
        while start < self.end:
            end = self.data.find(b"\n", start + SLICE_BYTES, self.end) + 1 or self.end
            if self.data.find(b'"', start, end) >= 0 and self.data.count(b'"', start, end) % 2:
                end = self.end
            yield pa.py_buffer(self.data)[start:end]
            start = end

    def _evened(self) -> bytes:
        """The rows written again, all of one width; an error at the first that is ragged."""
        even = io.BytesIO()
        text = io.TextIOWrapper(even, "utf-8", newline="")
        writer = csv.writer(text, delimiter=self.separator)
        lines = (line[0].decode() for line in LINE.finditer(self.data, self.start, self.end))
        named, number = len(self.sample), 0
        padding = [""] * (self.width - named)
        try:
            for row in split_rows(lines, self.separator, strict=True):
                if not "".join(row).strip():
                    continue
                number += 1
                row = self._without_wrapping(row)
                if len(row) < named or "".join(row[self.header_width :]).strip():
                    raise self.origin.fault(
                        f"row {number} (`{shortened(self.separator.join(row))}`) has "
                        f"{counted(len(row), 'cell')} where the header has {named}; correct the "
                        "row (a cell that holds the separator needs quotes), or set `separator`"
                    )
                writer.writerow(row[:named] + padding)
        except csv.Error as error:
            raise self.origin.fault(
                f"row {number + 1} has a quotation mark that is not closed, or a cell that is "
                f"too long ({error}); correct that row"
            ) from None
        text.flush()
        return even.getvalue() or b"\n"

    def _without_wrapping(self, row: list[str]) -> list[str]:
        """Without quotes around the whole line or, where spaces align the columns, a remark."""
        width = self.header_width
        if len(row) == 1 and width > 1 and "\n" not in row[0]:
            return next(split_rows(iter(row), self.separator))
        if self.separator == " " and len(row) > width and is_figure(row[width - 1]):
            return row if any(map(is_figure, row[width:])) else row[:width]
        return row


def split_rows(lines: Iterator[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _plain_decimal(sample: pa.ChunkedArray) -> str | None:
    """The decimal mark, if the first rows are bare numbers that leave no doubt about it."""
    filled = [s for s in shapes_in(as_text(sample))[1] if s.text not in PLAINLY_MISSING]
    return shown_decimal(filled) if all(BARE_NUMBER.fullmatch(s.text) for s in filled) else None
