"""Formulas that were never worked out.

A program that writes a workbook leaves each result empty or 0, and asks the spreadsheet to work
them out on opening. The library that reads the cells does not show formulas.
"""

import io
import posixpath
import re
from xml.etree import ElementTree
from zipfile import ZipFile

from pipeline.data.io.packing import ZIP

FORMULA = re.compile(
    rb'<c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*))?'
)


def uncomputed_cells(data: bytes, sheet: str) -> list[tuple[int, int]]:
    """The row and column of each, from 0."""
    if not data.startswith(ZIP):
        return []
    with ZipFile(io.BytesIO(data)) as archive:
        try:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            if book.find("{*}calcPr[@fullCalcOnLoad]") is None:
                return []
            entry = next(e for e in book.iterfind("{*}sheets/*") if e.get("name") == sheet)
            link = next(value for name, value in entry.items() if name.endswith("}id"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
            cells = archive.read(posixpath.join("xl", target).lstrip("/"))
        except (KeyError, StopIteration, ElementTree.ParseError):  # ods, or xlsb
            return []
    formulas = FORMULA.findall(cells) if b"<f" in cells else []
    if any(result not in (b"", b"0") for *_, result in formulas):
        return []  # the program gave the results
    return [(int(row) - 1, _column_number(letters)) for letters, row, _ in formulas]


def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**power for power, code in enumerate(letters[::-1])) - 1
