"""A commented config to start from, for the columns of a data file."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pipeline.config.data_keys import ColumnKeys, Source
from pipeline.data.cells import SAMPLE_ROWS, Cells, shortened
from pipeline.data.io.extract import extract
from pipeline.data.io.sources import open_source
from pipeline.data.needs import Header, Role
from pipeline.data.parsing.kinds import holds_dates, read_column
from pipeline.errors import DataError
from pipeline.formatting import counted, listed, number

MOST_COLUMNS = 200
MOST_PREDICTORS = 10
ROWS_PER_COEFFICIENT = 10
BARE = re.compile(r"(?!(?i:null)$)[\w./]+(?:[ -][\w./]+)*")


@dataclass(frozen=True)
class Survey:
    name: str
    kind: str  # "number", "category", "time", "id" or "other"
    remark: str
    coefficients: int = 1


def starter_config(path: str | Path) -> str:
    """It runs as it is, when saved in the folder from which `path` leads to the data."""
    sheet = open_source(Source(path=str(path)), (), Path(), lambda _: 0)
    header = Header(sheet.names)
    names = [name for name in sheet.names if name and len(header.places(name)) == 1]
    if not names:
        raise sheet.origin.fault("it has no header; add a row that names the columns")
    cells = extract(sheet, names[:MOST_COLUMNS])
    columns = [_survey(each) for each in cells.values()]
    numbers = [column for column in columns if column.kind == "number"]
    if not numbers:
        found = listed(f"`{column.name}` ({column.remark})" for column in columns)
        raise sheet.origin.fault(f"no column holds numbers to explain; there are {found}")
    response, room = numbers[-1], len(next(iter(cells.values())).rows) // ROWS_PER_COEFFICIENT
    others = [column for column in columns if column != response and column.kind != "time"]
    chosen: list[Survey] = []
    for column in sorted(others, key=lambda column: column.coefficients):
        fits = sum(c.coefficients for c in [*chosen, column]) <= max(room, 1) or not chosen
        if column.kind in ("number", "category") and fits and len(chosen) < MOST_PREDICTORS:
            chosen.append(column)
    lines = [
        f"dataset: {_yaml(str(path))}  # relative to this file",
        "",
        "# What to explain. This is a guess: the last column of numbers.",
        f"response: {_yaml(response.name)}  # {response.remark}",
        "",
        "# What explains it. Terms such as log(x), poly(x, 2), a:b and lag(x, 1) work too.",
        "predictors:",
        *(f"  {'' if c in chosen else '# '}- {_yaml(c.name)}  # {c.remark}" for c in others),
        *([] if chosen else ["  - trend"]),
        "",
    ]
    for kind, purpose in (("time", "orders the rows"), ("id", "names the rows")):
        found_once = [column for column in columns if column.kind == kind][:1]
        lines += [f"{kind}: {_yaml(column.name)}  # {purpose}" for column in found_once]
    lines += [
        "# title: A title for the report",
        "# columns:",
        f"#   {_yaml(response.name)}: {{label: A plain name, unit: kg}}",
        "# where:",
        f"#   - {_yaml(f'{response.name} > 0')}",
    ]
    return "\n".join(lines) + "\n"


def _survey(cells: Cells) -> Survey:
    role = (
        Role.TIME
        if holds_dates(cells.only(np.arange(len(cells.rows)) < SAMPLE_ROWS), ColumnKeys())
        else None
    )
    try:
        values = pd.Series(read_column(cells, role or Role.VALUE, ColumnKeys())).dropna()
    except DataError as error:
        return Survey(cells.name, "other", shortened(error.message.partition(", ")[2], 200))
    distinct, rows = values.nunique(), len(cells.rows)
    if distinct < 2:
        return Survey(cells.name, "other", "one value only" if distinct else "empty")
    if values.dtype.kind == "M":
        kind = "time" if distinct == len(values) else "other"
        return Survey(cells.name, kind, f"dates from {values.min():%Y-%m-%d}")
    if values.dtype != float:
        kind = "id" if distinct == rows else "category" if distinct <= rows / 5 else "other"
        return Survey(cells.name, kind, counted(distinct, "category", "categories"), distinct - 1)
    if len(values) == rows > 2 and (values.diff()[1:] == 1).all() and values[0] in (0, 1):
        return Survey(cells.name, "id", "counts the rows")
    kind = "number" if len(values) >= 0.8 * rows else "other"
    blank = f", {rows - len(values):,} missing" if len(values) < rows else ""
    return Survey(
        cells.name, kind, f"{number(values.min(), 4)} to {number(values.max(), 4)}{blank}"
    )


def _yaml(text: str) -> str:
    return text if BARE.fullmatch(text) else json.dumps(text, ensure_ascii=False)
