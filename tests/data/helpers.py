import io

import openpyxl
from hypothesis import settings

from pipeline.config.schema import Config
from pipeline.report.wording import wording

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def config_in(folder, **keys):
    defaults = {"dataset": "data.csv", "response": "y", "predictors": ["x"]}
    return Config(**defaults | keys).at(folder / "report.yaml")


def with_x(cells, separator=","):
    """A CSV whose column x holds these cells."""
    rows = (f'"{cell}"{separator}{number}' for number, cell in enumerate(cells, 1))
    return "\n".join([f"x{separator}y", *rows]) + "\n"


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def sheet_with_x(cells):
    """A workbook whose column x holds these cells, each with its own type."""
    return workbook(Sheet=[("x", "y"), *((cell, number) for number, cell in enumerate(cells, 1))])


def noted(table, words):
    return any(words in note for note in wording()(table.notes))
