"""CSV and its kin: find the separator, and where the table starts and ends."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd
import pyarrow as pa

from pipeline.data.cells import MISSING_MARKS, SAMPLE_ROWS, Cells, Origin
from pipeline.data.io.delimited_body import LINE, MAX_LINE_BYTES, Body, split_rows
from pipeline.data.io.layout import EDGE_ROWS, Layout, Row, count_notes, find_layout, note_skipped
from pipeline.data.io.sheet import Matcher, Sheet, check_size
from pipeline.data.parsing.numbers import shapes_in, shown_decimal
from pipeline.errors import ConfigError

SEPARATORS = ",;\t|"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
EDGE_BYTES = 2**16
FEWEST_VALUES = 10  # to show a pattern
ENDING = re.compile(r"[.,]\d*$")


@dataclass(frozen=True)
class Top:
    """The first rows, as one separator splits them."""

    separator: str
    rows: list[Row]
    ends: list[int]  # the offset at which each row ends
    layout: Layout

    @property
    def header(self) -> Row:
        return self.rows[self.layout.header] if self.rows else []

    @property
    def evenness(self) -> int:
        return sum(len(row) == len(self.header) > 1 for row in self.rows)


def read_delimited(data: bytes, origin: Origin, matcher: Matcher) -> Sheet:
    top = _find_top(data, origin, matcher)
    names, separator = top.header, top.separator
    if not "".join(names).strip(SEPARATORS):
        raise origin.fault("it holds no table; check that the export finished")
    origin = replace(origin, source=origin.source.model_copy(update={"separator": separator}))
    start = top.ends[top.layout.first - 1]
    bottom, starts = _bottom(data, start, separator, origin)
    kept = len(bottom) - count_notes(bottom, top.rows[top.layout.first :])
    end = starts[kept]
    note_skipped(origin, top.rows, top.layout, bottom[kept:])
    within = (row for row, at in zip(top.rows, top.ends, strict=True) if start < at <= end)
    rows = list(filter(any, within))[:SAMPLE_ROWS]
    width = Counter(map(len, rows or [names])).most_common(1)[0][0]
    named = max(place for place, name in enumerate(names) if name.strip(SEPARATORS)) + 1
    columns = ([row[at] if at < len(row) else "" for row in rows] for at in range(named))
    sample = [pa.chunked_array([column], pa.string()) for column in columns]
    body = Body(origin, data, start, end, separator, len(names), max(width, named), sample)
    last_row = bottom[kept - 1] if kept else []
    if end == len(data) and len(last_row) == named and data[-1:] not in b'\r\n" \t':
        _refuse_stump(body, names[named - 1], bottom)
    return Sheet(origin, names[:named], sample, last_row, body.read)


def _refuse_stump(body: Body, name: str, bottom: list[Row]) -> None:
    place, last = len(bottom[-1]) - 1, bottom[-1][-1]
    if is_stump(last, [row[place] for row in bottom[-EDGE_ROWS:-1] if place < len(row)]):
        rows = pd.Index([len(body.read([place], ())[0])])
        raise Cells(name, pa.chunked_array([[last]]), rows, body.origin).fault(
            0,
            "ends the file with fewer decimals than the cells above, as if cut off; export it "
            "again or, if the value is right, end the line",
        )


def _find_top(data: bytes, origin: Origin, matcher: Matcher) -> Top:
    """The separator is the one that brings out the config's columns."""

    def split(separator: str) -> Top:
        rows, ends = _rows(data, 0, separator, origin, EDGE_ROWS)
        return Top(separator, rows, ends, find_layout(rows, matcher))

    if origin.source.separator:
        return split(_stated_separator(origin.source.separator, origin))
    head = data[:EDGE_BYTES].decode(errors="ignore")
    tops = []
    for separator in [mark for mark in SEPARATORS if mark in head] or [","]:
        tops.append(split(separator))
        if tops[-1].layout.matches == 1 and len(tops[-1].header) > 1:
            return tops[-1]
    best = max(tops, key=lambda top: (top.layout.matches, top.evenness))
    if best.layout.matches:
        return best
    import clevercsv  # slow to import, and needed only when the names settle nothing

    sample = "".join(head.splitlines(keepends=True)[:30])[:20_000]
    dialect = clevercsv.Detector().detect(sample, delimiters=f"{SEPARATORS} ~^")
    return split(dialect.delimiter) if dialect and dialect.delimiter else best


def _stated_separator(stated: str, origin: Origin) -> str:
    separator = SEPARATOR_NAMES.get(stated.lower(), stated)
    if len(separator.encode()) != 1 or separator in '"\r\n\0':
        raise ConfigError(
            '`separator` must be one plain character, such as ";", or `tab`',
            (*origin.key, "separator"),
        )
    return separator


def _rows(
    data: bytes, start: int, separator: str, origin: Origin, most: int | None = None
) -> tuple[list[Row], list[int]]:
    """The rows from `start` on, and the offset at which each ends."""
    reached = start

    def lines() -> Iterator[str]:
        nonlocal reached
        while line := LINE.match(data, reached, reached + MAX_LINE_BYTES + 1):
            if len(line[0]) > MAX_LINE_BYTES:
                raise origin.fault(f"a line is over the limit of {MAX_LINE_BYTES // 2**20} MB")
            reached = line.end()
            yield line[0].decode(errors="replace")

    rows, ends = [], []
    with suppress(csv.Error):  # an unclosed quote, which is named when the body is read
        for row in islice(split_rows(lines(), separator), most):
            check_size(origin, 1, len(row))
            rows.append([cell.strip() for cell in row])
            ends.append(reached)
    return rows, ends


def _bottom(data: bytes, start: int, separator: str, origin: Origin) -> tuple[list[Row], list[int]]:
    """The last rows, and the offset at which each starts, then that of the end."""
    if len(data) - start > EDGE_BYTES:
        # Start at a line that is not inside quotes.
        for line in islice(LINE.finditer(data, len(data) - EDGE_BYTES), EDGE_ROWS):
            start = line.end()
            if data.count(b'"', start) % 2 == 0:
                break
    rows, ends = _rows(data, start, separator, origin)
    starts = [start, *ends]
    if any("\n" in cell for row in rows[-1:] for cell in row) and data.count(b'"', starts[-2]) % 2:
        return [], [len(data)]  # an unclosed quote has swallowed rows: they are no remark
    return rows, starts


def is_stump(last: str, above: list[str]) -> bool:
    """Whether `last` falls short of the decimals that every cell above it has."""
    above = [cell for cell in above if cell.lower() not in MISSING_MARKS]
    endings = [_ending(cell) for cell in above]
    patterns = {(ending[:1], len(ending)) for ending in endings}
    # Only a trailing zero shows that the decimals are fixed, and not the same by chance.
    fixed = len(patterns) == 1 and any(ending.endswith("0") for ending in endings)
    if not fixed or len(above) < FEWEST_VALUES or not re.search(r"\d[.,]?$", last):
        return False
    mark, length = patterns.pop()
    if _ending(last).startswith(mark):
        return len(_ending(last)) < length
    return shown_decimal(shapes_in(pa.array(above))[1]) == mark  # 987 may well follow 1,230


def _ending(cell: str) -> str:
    found = ENDING.search(cell)
    return found[0] if found else ""
