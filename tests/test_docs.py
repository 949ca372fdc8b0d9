"""The manual's commands and configs work as it tells them, and its links lead somewhere."""

import json
import os
import re
import shutil
import subprocess
import sys
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from pipeline.config.json_schema import json_schema
from pipeline.config.model_keys import Assumption, FamilyName, RemedyName
from pipeline.config.terms import CALENDAR_TERMS, NUMBERED_FUNCTIONS, PLAIN_FUNCTIONS
from tests.helpers import ROOT, visible_text

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# The configs on these pages are for the example data.
RUNNABLE = ["README.md", *(f"docs/{n}.md" for n in ("config", "effects", "families", "forecasts"))]
SCHEMA = json.loads(json_schema())
KEYS = {key for section in (SCHEMA, *SCHEMA["$defs"].values()) for key in section["properties"]}


def blocks(page, *languages):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```({'|'.join(languages)})\n(.*?)^```", text, re.S | re.M)


def sales(header):
    rng = np.random.default_rng(0)
    months = pd.period_range(end=pd.Timestamp.now(), periods=61, freq="M")[:-1]
    advertising, price = rng.uniform(8000, 18000, 60).round(), rng.uniform(9, 11, 60).round(2)
    sold = (6000 + advertising / 8 - 350 * price + rng.normal(0, 120, 60)).round()
    return pd.DataFrame(zip(months, advertising, price, sold, strict=True), columns=header)


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    def shell(commands):
        commands = re.sub(r"\S*\.venv/bin/python", sys.executable, commands)
        commands = commands.replace("/srv/reports", str(tmp_path))
        environment = {"PATH": os.defpath, "PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            ["sh", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    steps = [text for _, text in blocks("docs/tutorial.md", "csv", "sh", "yaml", "crontab")]
    sample, _install, start, keys, make, guards, crontab = steps
    table = sales(sample.splitlines()[0].split(","))
    data, config = tmp_path / "sales.csv", tmp_path / "sales.yaml"
    table[:-1].to_csv(data, index=False)
    shell(start)
    assert "response: sales" in config.read_text()
    config.write_text(keys)
    assert "public/sales/sales.html" in shell(make)
    status = json.loads((tmp_path / "public" / "sales" / "status.json").read_bytes())
    assert "advertising" in status["content"]["headline"]

    config.write_text(keys + guards)
    table.to_csv(data, index=False)
    assert shell(crontab.split(maxsplit=5)[-1]) == ""
    assert "Since the last run" in visible_text(tmp_path / "public" / "sales" / "sales.html")
    assert "Sales, advertising and price" in visible_text(tmp_path / "public" / "index.html")


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        pytest.param(text, id=f"{page}-{at}")
        for page in RUNNABLE
        for at, (_, text) in enumerate(blocks(page, "yaml"))
    ],
)
def test_a_config_that_the_docs_show_makes_a_report(project, keys):
    shutil.copytree(ROOT / "configs" / "data", project.folder / "data")
    flu = ["dataset: data/flu.csv", "response: flu_cases", "predictors: [temperature]"]
    houses = ["dataset: data/houses.csv", "response: price", "predictors: [area, pool]"]
    rest = [] if keys.startswith("dataset:") else houses if "price" in keys else flu
    needed = [line for line in rest if f"\n{line.split()[0]}" not in f"\n{keys}"]
    done = project.run(project.write("shown.yaml", "\n".join([*needed, "formats: []", keys])))
    assert (done.code, done.err) == (0, "")
    assert project.json("shown/results.json")["recommended"]["effects"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "written"),
    [("README.md", ["training.html"]), ("docs/python.md", ["houses.pdf", "reports/flu/flu.html"])],
)
def test_the_python_that_the_docs_show_runs(tmp_path, monkeypatch, page, written):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    monkeypatch.chdir(tmp_path)
    for _, code in blocks(page, "python"):
        exec(code, {})
    assert [name for name in written if not (tmp_path / name).stat().st_size] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("config.md", KEYS),
        ("config.md", [*PLAIN_FUNCTIONS, *NUMBERED_FUNCTIONS, *CALENDAR_TERMS, "after"]),
        ("methods.md", get_args(Assumption)),
        ("remedies.md", get_args(RemedyName)),
        ("families.md", get_args(FamilyName)),
    ],
    ids=["keys", "terms", "checks", "remedies", "families"],
)
def test_every_name_is_in_a_table_of_its_page(page, names):
    lines = (ROOT / "docs" / page).read_text("utf-8").splitlines()
    tables = "\n".join(line for line in lines if line.startswith("|"))
    assert set(names) - set(re.findall(r"`(\w+)[`(]", tables)) == set()


def test_the_verdict_table_has_the_codes_that_the_verdict_gives():
    source = (ROOT / "pipeline" / "analysis" / "verdict" / "doubts.py").read_text("utf-8")
    manual = (ROOT / "docs" / "effects.md").read_text("utf-8").partition("## The verdict")[2]
    given = set(re.findall(r'"doubt\.(\w+)"', source))
    assert given
    assert given - set(re.findall(r"`(\w+)`", manual)) == set()


def test_the_readme_lists_every_page_and_example():
    linked = set(re.findall(r"\]\(([^)#]+)", (ROOT / "README.md").read_text("utf-8")))
    wanted = [*ROOT.glob("docs/*.md"), *ROOT.glob("configs/*.yaml")]
    assert {path.relative_to(ROOT).as_posix() for path in wanted} - linked == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
