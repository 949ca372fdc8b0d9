"""Real reports, made from the example configs or from small tables."""

import shutil
import subprocess
from dataclasses import dataclass, is_dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from pipeline.analysis.analyse import analyse
from pipeline.analysis.effects.heterogeneity import compare_groups
from pipeline.config.loading import load_config
from pipeline.config.schema import Config
from pipeline.data.groups import split
from pipeline.data.load import load
from pipeline.report.document import plain
from pipeline.report.page import report_page
from pipeline.report.render import overview_files, report_files, summary_text
from pipeline.report.wording import wording
from pipeline.results import Interval, Result
from pipeline.results.charts import Charts
from pipeline.results.messages import Message
from pipeline.results.runs import Changes, EffectMove, Flip, Group

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted(path.stem for path in (ROOT / "configs").glob("*.yaml"))
NOW = datetime(2024, 3, 5, 6, 30, tzinfo=UTC)
HOSTILE = "<b>a|b</b> $x^$ *c* _d_ [e](f) &amp; 売上"


@dataclass
class Report:
    config: Config
    result: Result
    charts: Charts

    def render(self, changes=None, **keys):
        config = self.config.model_copy(update=keys)
        return report_files(config, self.result, self.charts, NOW, changes, "page")

    def said(self, section, **keys):
        config = self.config.model_copy(update=keys)
        page = report_page(config, self.result, self.charts, NOW, None, None)
        return messages_in([each for each in page.sections if each.id == section])

    @cached_property
    def files(self):
        return self.render()

    @property
    def text(self):
        return visible(self.files["page.html"])

    @property
    def answer(self):
        """The headline and what follows it."""
        return summary_text(self.config, self.result, None).splitlines()[0]

    def page(self, changes=None):
        """In words, with nothing drawn."""
        return wording()(report_page(self.config, self.result, self.charts, NOW, changes, None))


def eventful(result):
    """A run in which nearly everything changed."""
    was, earlier = Interval(-2, -3, -1), NOW - timedelta(days=30)
    now = {each.predictor: each.per_step for each in result.recommended.effects}
    moved = tuple(EffectMove(name, was, now[name]) for name in now)
    flips = tuple(Flip(name, "pass", "fail") for name in result.declared.assumptions)
    paths = {name: ((earlier, was), (NOW, now[name])) for name in now}
    return Changes(earlier, 1, 2, 3, ("a", "b"), True, moved, flips, "y on x", paths, ())


def messages_in(tree):
    """The values of each message, by its code; of a code said twice, the last."""
    found = {tree.code: tree.values} if isinstance(tree, Message) else {}
    inner = vars(tree) if is_dataclass(tree) else tree
    inner = list(inner.values()) if isinstance(inner, dict) else inner
    for each in inner if isinstance(inner, list | tuple) else ():
        found |= messages_in(each)
    return found


def report_of(config, table=None):
    analysis = wording()(analyse(load(config) if table is None else table, config))
    return Report(config, analysis.result, analysis.charts)


def from_frame(frame, **keys):
    """The response is y, and every other column is a predictor, unless `keys` says otherwise."""
    with TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "table.csv"), index=False)
        usual = {"response": "y", "predictors": [name for name in frame if name != "y"]}
        return report_of(Config(dataset=str(path), **usual | keys))


@cache
def example(name):
    return report_of(load_config(ROOT / "configs" / f"{name}.yaml"))


@cache
def grouped(name):
    config = load_config(ROOT / "configs" / f"{name}.yaml")
    tables = split(load(config), config)
    return config, {value: report_of(config, table) for value, table in tables.items()}


def overview(config, reports, extra=()):
    groups = [
        Group(value, f"{value}/page.html", each.result, None) for value, each in reports.items()
    ]
    differences = compare_groups([each.result for each in reports.values()])
    files = overview_files(config, [*groups, *extra], differences, NOW)
    return {name.replace(f"{config.name}.", "page."): content for name, content in files.items()}


@cache
def awkward(name):
    """One small table for each branch of the wording. Its truth is in how it is made."""
    random = np.random.default_rng(7)
    n = 300
    x, z, noise = random.uniform(1, 10, n), random.uniform(1, 10, n), random.normal(size=n)
    level = random.integers(28, size=n)
    months = pd.date_range("2000-01-01", periods=n, freq="MS")
    winter = np.cos(np.arange(n) * np.pi / 6)
    many = pd.DataFrame(random.normal(size=(n, 40))).add_prefix("x")
    walks = 500 + (random.normal(size=(2, n)) + 0.3).cumsum(axis=1)
    hostile_keys = {
        "title": HOSTILE,
        "description": f"1. {HOSTILE}",
        "id": "name",
        "predictors": ["x", "kind"],
        "columns": {"y": {"label": f"Y {HOSTILE}", "unit": "$"}, "x": {"label": f"X {HOSTILE}"}},
        "predict": [{"x": "3", "kind": "$a|<i>$"}],
    }
    depots = np.array([f"Northern Metropolitan Wholesale Warehouse Depot {i:02}" for i in range(4)])
    long_keys = {
        "columns": {
            "y": {"label": "Average weekly household spending on all groceries", "unit": "kg"},
            "x": {"label": "Distance to the nearest large supermarket by roads", "unit": "m"},
            "depot": {"label": "Warehouse_that_supplies_the_nearest_supermarket_id"},
        },
    }

    def scaled(unit):
        y = unit * (50 + 2 * x + level % 4 + noise * x / 3)
        asked = [{"x": str(at / unit), "depot": depots[at % 4]} for at in range(3, 13)]
        return {"x": x / unit, "depot": depots[level % 4], "y": y}, long_keys | {"predict": asked}

    ten = many.iloc[:, :10]
    columns, keys = {
        "tiny": scaled(1e-13),
        "huge": scaled(1e13),
        "ten": (
            {**ten, "y": 50 + ten.sum(axis=1) + noise},
            {"predict": [dict.fromkeys(ten, "0.5") | {"x9": last} for last in ("-1", "0", "1")]},
        ),
        "plain": ({"x": x, "y": 50 + 2 * x + noise}, {}),
        "no effect": ({"x": x, "y": 50 + noise}, {}),
        "levels": ({"town": [f"Town {i}" for i in level], "y": 50 + level + noise}, {}),
        "two levels": ({"pool": np.where(x > 5, "yes", "no"), "y": 50 + 3 * (x > 5) + noise}, {}),
        "log": ({"x": x, "y": np.exp(3 + 0.1 * x + 0.02 * noise)}, {"response": "log(y)"}),
        "log-log": (
            {"x": x, "y": 5 * x**0.8 * np.exp(0.02 * noise)},
            {"response": "log(y)", "predictors": ["log(x)"]},
        ),
        "turns": ({"x": x, "y": 20 + (x - 5.5) ** 2 + noise}, {"predictors": ["poly(x, 2)"]}),
        "interaction": (
            {"x": x, "z": z, "y": 9 + x * z + noise},
            {"predictors": ["x", "z", "x:z"]},
        ),
        "exact": ({"x": np.arange(40), "y": 10 + 2 * np.arange(40)}, {}),
        "three rows": ({"x": [1, 2, 3], "y": [2.0, 4.1, 5.9]}, {}),
        "forty": ({**many, "y": 100 + many @ np.linspace(2, 0, 40) ** 3 + noise}, {}),
        "untreated": ({"x": x, "y": np.exp(x / 2) + noise}, {"remedies": "none"}),
        "walks": ({"month": months, "x": walks[0], "y": walks[1]}, {"predictors": ["x"]}),
        "seasonal": (
            {
                "month": months,
                "x": 15 - 10 * winter + z / 2,
                "y": 50 + 20 * winter + 15 * (months.month == 2) + noise,
            },
            {"predictors": ["x"]},
        ),
        "twins": ({"x": x, "w": x + z / 200, "y": 50 + x + noise}, {}),
        "in time": ({"month": months, "y": 50 + np.arange(n) + noise}, {"predictors": ["trend"]}),
        "imputed": (
            {"x": x, "z": np.where(level < 3, np.nan, z), "y": 9 + x + z + noise},
            {"missing": "impute", "models": {"short": {"predictors": ["x"]}}},
        ),
        "hostile": (
            {
                "name": [f"<u>{i}|$</u>" for i in range(n)],
                "x": x,
                "kind": np.where(z > 5, "$a|<i>$", "**b**"),
                "y": 50 + 2 * x + 4 * (z > 5) + noise + 30 * (np.arange(n) == 9),
            },
            hostile_keys,
        ),
    }[name]
    return from_frame(pd.DataFrame(columns), **keys)


AWKWARD = (
    *("plain", "no effect", "levels", "two levels", "log", "log-log", "turns", "interaction"),
    *(
        "exact",
        "three rows",
        "forty",
        "untreated",
        "walks",
        "seasonal",
        "twins",
        "in time",
        "imputed",
        "hostile",
    ),
    *("tiny", "huge", "ten"),
)
PAGES = (*EXAMPLES, *AWKWARD)


@cache
def files_of(name):
    """The files of an example or an awkward case. For an example with `by`, its overview."""
    if name in AWKWARD:
        return awkward(name).files
    if load_config(ROOT / "configs" / f"{name}.yaml").by:
        return overview(*grouped(name))
    return example(name).files


class Reader(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.pieces, self.tags, self.hidden = [], [], False
        self.feed(markup.decode() if isinstance(markup, bytes) else markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.hidden = tag in ("style", "title")

    def handle_endtag(self, tag):
        self.hidden = False

    def handle_data(self, data):
        if not self.hidden and data.strip():
            self.pieces.append(" ".join(data.split()))


def visible(markup):
    return " ".join(Reader(markup).pieces)


def markdown_as_html(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown.decode())


def pdf_pages(pdf):
    """The text of each page, as Poppler reads it."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on the PATH")
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=pdf).decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def summary_pages(pdf):
    opening = f"{wording().say('section.evidence')} {wording().say('page.evidence')}"
    pages = (page.lstrip("0123456789 ") for page in pdf_pages(pdf))  # a browser's number is first
    return next(at for at, page in enumerate(pages) if page.startswith(opening))


def parts_in(holder):
    """Of a section, however deep they are folded."""
    for part in holder.parts:
        yield part
        yield from parts_in(part) if hasattr(part, "parts") else ()


def rows_of(section):
    """Those of all its tables, each by the titles of its columns."""
    tables = (part for part in parts_in(section) if part.kind == "table")
    return [
        {head.title: plain(cell) for head, cell in zip(table.heads, row, strict=True)}
        for table in tables
        for row in table.rows
    ]


def texts_in(section):
    for part in parts_in(section):
        for name in ("items", "reasons", "lesser_reasons"):
            yield from getattr(part, name, ())
        yield from filter(None, (getattr(part, name, "") for name in ("text", "caption")))
