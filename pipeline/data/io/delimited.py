"""CSV and its kin: find the separator, and where the table starts and ends."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import pyarrow as pa

from pipeline.data.cells import MISSING_MARKS, SAMPLE_ROWS, Origin, shortened
from pipeline.data.io.delimited_body import LINE, MAX_LINE_BYTES, Body, split_rows
from pipeline.data.io.layout import (
    EDGE_ROWS,
    MOST_GAPS,
    REMARK,
    TITLE_ROWS,
    Layout,
    Row,
    count_notes,
    find_layout,
    is_another_table,
    is_figure,
    note_skipped,
)
from pipeline.data.io.sheet import Matcher, Sheet, check_size
from pipeline.data.parsing.numbers import shapes_in, shown_decimal
from pipeline.errors import ConfigError
from pipeline.results.messages import say

SEPARATORS = ",;\t|"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
EDGE_BYTES = 2**16
SEARCHED_BYTES = 2**21  # for a second table; further down, its header is an error
BLOCK_BYTES = 4096  # a program that is still writing has saved whole blocks
# A spreadsheet that took each line for one cell saves it within quotes.
WRAPPED = re.compile(rb'"((?:[^"\r\n]|"")*+)"\s*')
WRAPPED_LINES = re.compile(rb'^"((?:[^"\r\n]|"")*+)"(?=\r?$)', re.MULTILINE)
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
    def header_span(self) -> tuple[int, int]:
        return [0, *self.ends][self.layout.header], self.ends[self.layout.header]

    @property
    def evenness(self) -> int:
        return sum(len(row) == len(self.header) > 1 for row in self.rows)


def read_delimited(data: bytes, origin: Origin, matcher: Matcher) -> Sheet:
    if data.endswith(b"\0\0"):
        raise origin.fault("it ends in zero bytes, as a copy that was cut off does; fetch it again")
    top = _find_top(data, origin, matcher)
    if len(top.header) == 1 and WRAPPED.fullmatch(data, *top.header_span):
        inner = WRAPPED_LINES.sub(lambda line: line[1].replace(b'""', b'"'), data)
        if len((unwrapped := _find_top(inner, origin, matcher)).header) > 1 > top.layout.matches:
            data, top = inner, unwrapped
    names, separator = top.header, top.separator
    if not "".join(names).strip(SEPARATORS):
        raise origin.fault("it holds no table; check that the export finished")
    origin = replace(origin, source=origin.source.model_copy(update={"separator": separator}))
    start = top.ends[top.layout.first - 1]
    data = _first_table(data, start, top, origin)
    bottom, starts = _bottom(data, start, separator, origin)
    below = zip(top.rows, top.ends, strict=True)
    kept = len(bottom) - count_notes(bottom, [row for row, at in below if start < at <= len(data)])
    end = starts[kept]
    note_skipped(origin, top.rows, top.layout, bottom[kept:])
    within = (row for row, at in zip(top.rows, top.ends, strict=True) if start < at <= end)
    rows = list(filter(any, within))[:SAMPLE_ROWS]
    if _has_row_names(names, rows, separator, data[start : start + 1] == b'"'):
        names = ["", *names]
    width = Counter(map(len, rows or [names])).most_common(1)[0][0]
    named = max(place for place, name in enumerate(names) if name.strip(SEPARATORS)) + 1
    columns = ([row[at] if at < len(row) else "" for row in rows] for at in range(named))
    sample = [pa.chunked_array([column], pa.string()) for column in columns]
    body = Body(origin, data, start, end, separator, len(names), max(width, named), sample)
    last_row = bottom[kept - 1] if kept else []
    if data[-1:] not in b'\r\n" \t' and bottom and _is_cut_off(bottom, kept, named, len(data)):
        raise origin.fault(
            f"its last line, `{shortened(separator.join(bottom[-1]))}`, has no line end and looks "
            "cut off; export the file again or, if it is whole, end the line"
        )
    return Sheet(origin, names[:named], sample, last_row, body.read)


def _first_table(data: bytes, start: int, top: Top, origin: Origin) -> bytes:
    """The file, up to any second table."""
    gaps = re.compile(rb"\n[%s \t]*\r?\n(?=[^\r\n])" % re.escape(top.separator.encode()))
    for gap in islice(gaps.finditer(data, start, start + SEARCHED_BYTES), MOST_GAPS):
        below, _ = _rows(data, gap.end(), top.separator, origin, TITLE_ROWS)
        first = next(filter(any, top.rows[top.layout.first :]), [""])
        in_quotes = data.count(b'"', start, gap.start()) % 2
        if not in_quotes and is_another_table(below, top.header, first, origin):
            origin.note(say("data.skipped.table"))
            return data[: gap.start() + 1]
    return data


def _has_row_names(names: Row, rows: list[Row], separator: str, are_quoted: bool) -> bool:
    """R writes no header cell above them. A cell too many may also be a stray separator, a
    decimal comma or a remark, so nothing else may be likely."""
    firsts = [row[0] for row in rows]
    if {len(row) for row in rows} != {len(names) + 1} or len(set(firsts)) < max(len(rows), 3):
        return False
    if any(row[-1] for row in rows):
        return are_quoted or separator in "\t;" or (separator == " " and is_figure(rows[0][-1]))
    return are_quoted and all(map(str.isdecimal, firsts))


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
    if (
        best.layout.matches < 1
        and (spaced := split(" ")).layout.matches == 1
        and spaced.evenness > best.evenness
    ):
        return spaced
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


def _is_cut_off(bottom: list[Row], kept: int, width: int, size: int) -> bool:
    """For a file with no line end after its last line, as many whole files have."""
    *above, last = bottom[-EDGE_ROWS:]
    if size % BLOCK_BYTES == 0:
        return True
    if kept < len(bottom):  # it was taken for a note, but may be the first word of a row
        is_word = len(last) < width and " " not in last[0] and not REMARK.match(last[0])
        return kept == len(bottom) - 1 and is_word and last[0][:1].isalpha()
    cells = [row[width - 1] for row in above if len(row) >= width]
    if len(last) != width or not last[-1] or last[-1] in cells:
        return False
    if is_figure(last[-1]):
        return _is_stump(last[-1], cells)
    return any(n > 1 and cell.startswith(last[-1]) for cell, n in Counter(cells).items())


def _is_stump(last: str, above: list[str]) -> bool:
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
