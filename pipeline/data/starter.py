"""A commented config to start from, for the columns of a data file."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pipeline.config.data_keys import ColumnKeys, Source
from pipeline.config.schema import Config
from pipeline.data.cells import SAMPLE_ROWS, Cells, fold, shortened
from pipeline.data.io.extract import extract
from pipeline.data.io.sources import open_source
from pipeline.data.load import load
from pipeline.data.needs import FILE, Header, Role
from pipeline.data.parsing.date_parts import NAMES
from pipeline.data.parsing.kinds import holds_dates, read_column
from pipeline.data.parsing.missing import labels_only_first_rows, missing_code
from pipeline.errors import DataError
from pipeline.formatting import counted, listed, number

MOST_COLUMNS = 200
MOST_PREDICTORS = 10
MOST_LEVELS = 20
ROWS_PER_COEFFICIENT = 10
FEWEST_ROWS = 4
TRIED_ROWS = 5_000  # on which predictors are tried together
LEAST_FILLED = 0.8
BARE = re.compile(r"(?!(?i:null)$)[\w./]+(?:[ -][\w./]+)*")
ID_WORDS = {"id", "ids", "no", "nr", "key", "code", "zip", "postcode", "ssn", "phone", "obs"}
PEOPLE = {"name", "surname", "employee", "staff", "worker", "person", "patient", "subject", "user"}
PEOPLE |= {"customer", "client", "student", "member", "respondent", "participant", "email"}
ROW_LABELS = re.compile(r"row ?(names?|num(ber)?)?|index|unnamed: \d+|column \d+|.*[a-z]id")
FULL_NAME = re.compile(r"[^\W\d_a-z][\w'’.-]*,?( [^\W\d_a-z][\w'’.-]*){1,2}|\S+@\S+")


@dataclass(frozen=True, eq=False)
class Survey:
    name: str
    kind: str  # "number", "category", "time", "id" or "other"
    remark: str
    values: pd.Series = field(default_factory=pd.Series)


def starter_config(path: str | Path) -> str:
    """It runs as it is, when saved in the folder from which `path` leads to the data.

    Nothing in it brings the names of people into a report: that is for the user to ask.
    """
    sheet = open_source(Source(path=str(path)), (), Path(), lambda _: 0)
    header = Header(sheet.names)
    names = [name for name in sheet.names if len(header.places(name)) == 1]
    names = [name for name in names if not (sheet.extract and name == FILE)]
    if not names:
        raise sheet.origin.fault("it has no header; add a row that names the columns")
    columns = [_survey(each) for each in extract(sheet, names[:MOST_COLUMNS]).values()]
    numbers = [column for column in columns if column.kind == "number"]
    measured = [column for column in numbers if column.values.nunique() > 2]
    answers = [each for each in columns if each.kind == "category" and each.values.nunique() == 2]
    if not numbers + answers:
        found = listed(f"`{column.name}` ({column.remark})" for column in columns)
        raise sheet.origin.fault(f"no column holds numbers to explain; there are {found}")
    response = (measured or numbers or answers)[-1]
    if response.values.count() < FEWEST_ROWS:
        raise sheet.origin.fault(f"it has fewer than {FEWEST_ROWS} rows, which is too few to model")
    others = [column for column in columns if column != response]
    chosen = _predictors(response, [c for c in others if c.kind in ("number", "category")])
    time = _time_line(str(path), response, chosen, others)
    if not chosen and (not time or time.startswith("time: none ")):
        years = [each for each in others if each.kind == "time" and each.values.dtype == float]
        if not (chosen := _predictors(response, years)):
            raise sheet.origin.fault(f"no other column can explain `{response.name}`")
    lines = [
        f"dataset: {_yaml(str(path))}  # relative to this file",
        "",
        "# What to explain. This is a guess: the last column that will do.",
        f"response: {_yaml(response.name)}  # {response.remark}",
        "",
        "# What explains it. Terms such as log(x), poly(x, 2), a:b and lag(x, 1) work too.",
        "predictors:",
        *(
            f"  {'' if each in chosen else '# '}- {_yaml(each.name)}  # {each.remark}"
            for each in others
            if each.kind != "id"
        ),
        *([] if chosen else ["  - trend()" if "trend" in header else "  - trend"]),
        "",
        *filter(None, [time]),
        *(
            f"# id: {_yaml(each.name)}  # readers would see these beside unusual rows' values"
            for each in columns
            if each.kind == "id"
        ),
        "# title: A title for the report",
        "# columns:",
        f"#   {_yaml(response.name)}: {{label: A plain name, unit: kg}}",
        "# where:",
        f"#   - {_yaml(f'{response.name} > 0')}",
    ]
    return "\n".join(lines) + "\n"


def _survey(cells: Cells) -> Survey:
    role = Role.TIME if holds_dates(cells.only_first(SAMPLE_ROWS), ColumnKeys()) else Role.VALUE
    try:
        values = pd.Series(read_column(cells, role, ColumnKeys()))
    except DataError as error:
        return Survey(cells.name, "other", shortened(error.message.partition(", ")[2], 200))
    survey, filled = Survey(cells.name, "other", "", values), values.dropna()
    distinct, rows = filled.nunique(), len(values)
    if distinct < 2:
        return replace(survey, remark="one value only" if distinct else "empty")
    if values.dtype.kind == "M":
        return replace(survey, kind="time", remark=f"dates from {filled.min():%Y-%m-%d}")
    if values.dtype == float and NAMES["year"].fullmatch(fold(cells.name)) and filled.min() > 1000:
        return replace(survey, kind="time", remark=f"years from {filled.min():.0f}")
    if values.dtype == float and fold(cells.name) == "time" and _rises_evenly(values):
        return replace(survey, kind="time", remark="counts the periods")
    if _identifies(cells.name, filled):
        return replace(survey, kind="id", remark="names the rows")
    if values.dtype != float:
        usable = distinct <= min(rows / 3, MOST_LEVELS) and not labels_only_first_rows(cells)
        remark = counted(distinct, "category", "categories")
        return replace(survey, kind="category" if usable else "other", remark=remark)
    if (code := missing_code(values.to_numpy(), cells.legend.levels)) is not None:
        return replace(survey, remark=f"list {code:.15g} under `na` if it marks a missing value")
    blank = f", {rows - len(filled):,} missing" if len(filled) < rows else ""
    remark = f"{number(filled.min(), 4)} to {number(filled.max(), 4)}{blank}"
    kind = "number" if len(filled) >= LEAST_FILLED * rows else "other"
    return replace(survey, kind=kind, remark=remark)


def _rises_evenly(values: pd.Series) -> bool:
    steps = values.diff()[1:]
    return bool(steps.iloc[0] > 0 and np.allclose(steps, steps.iloc[0], rtol=0.1))


def _identifies(name: str, values: pd.Series) -> bool:
    """Whether a column says who or which, and not how much or what kind."""
    words = re.findall(r"[^\W\d_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))) or [""]
    if words[-1] in ("number", "num") and len(words) > 1:
        words[-1] = "no"
    is_named_so = words[-1] in ID_WORDS | PEOPLE or words[0] == "id"
    distinct = values.nunique()
    if values.dtype != float:
        levels = values.cat.categories[:SAMPLE_ROWS]
        are_names = all(map(FULL_NAME.fullmatch, levels))
        return distinct == len(values) or (distinct > 2 and is_named_so) or are_names
    if (values % 1 != 0).any() or distinct <= 2:
        return False
    steps = values.diff()[1:]
    counts_rows = distinct == len(values) > FEWEST_ROWS and (steps == 1).mean() > 0.9
    is_label = ROW_LABELS.fullmatch(fold(name)) and (steps >= 0).all()
    return bool(is_named_so or counts_rows or is_label)


def _predictors(response: Survey, others: list[Survey]) -> list[Survey]:
    """As many as the rows can bear, of those that leave most rows and repeat no other."""
    answered = response.values.dropna().index
    rows = answered[np.random.default_rng(0).permutation(len(answered))[:TRIED_ROWS]]
    room = max(len(answered) // ROWS_PER_COEFFICIENT, 1)
    blocks = {each: _design(each, rows) for each in others}
    chosen, design = list[Survey](), np.column_stack([np.ones(len(rows)), _design(response, rows)])
    for column in sorted(blocks, key=lambda each: blocks[each].shape[1]):
        wider = np.column_stack([design, blocks[column]])
        whole = wider[~np.isnan(wider).any(axis=1)]
        fits = (wider.shape[1] - 2 <= room or not chosen) and len(chosen) < MOST_PREDICTORS
        if fits and len(whole) >= max(LEAST_FILLED * len(rows), wider.shape[1] + 1):
            scaled = whole / np.maximum(np.linalg.norm(whole, axis=0), np.finfo(float).tiny)
            if np.linalg.matrix_rank(scaled, tol=1e-6) == wider.shape[1]:
                chosen, design = [*chosen, column], wider
    return chosen


def _design(column: Survey, rows: pd.Index) -> np.ndarray:
    values = column.values[rows]
    if values.dtype == float:
        return values.to_numpy()[:, None]
    dummies = pd.get_dummies(values.cat.remove_unused_categories(), drop_first=True, dtype=float)
    return np.where(values.isna().to_numpy()[:, None], np.nan, dummies)


def _time_line(path: str, response: Survey, chosen: list[Survey], others: list[Survey]) -> str:
    """What a run would find by itself; else a counter named `time`."""
    predictors = [each.name for each in chosen] or [response.name]
    keys: dict[str, Any] = {"dataset": path, "response": response.name, "predictors": predictors}
    try:
        table = load(Config(**keys))
    except DataError as error:
        load(Config(**keys, time="none"))
        return f"time: none  # {shortened(error.message.partition(', ')[2], 300)}"
    counters = (each.name for each in others if each.kind == "time" and fold(each.name) == "time")
    if not table.time:
        return next((f"time: {_yaml(name)}  # orders the rows" for name in counters), "")
    parts = table.styles[table.time].parts if table.time in table.styles else ()
    time = f"[{', '.join(map(_yaml, parts))}]" if parts else _yaml(table.time)
    return f"time: {time}  # orders the rows"


def _yaml(text: str) -> str:
    return text if BARE.fullmatch(text) else json.dumps(text, ensure_ascii=False)
