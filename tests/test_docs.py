"""The manual's commands and configs work as it tells them, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.helpers import ROOT, visible_text

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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

    config.write_text(keys + guards)
    table.to_csv(data, index=False)
    assert shell(crontab.split(maxsplit=5)[-1]) == ""
    assert "Since the last run" in visible_text(tmp_path / "public" / "sales" / "sales.html")
    assert "Sales, advertising and price" in visible_text(tmp_path / "public" / "index.html")


@pytest.mark.parametrize(
    "keys", [text for page in ("README.md", "docs/config.md") for _, text in blocks(page, "yaml")]
)
@pytest.mark.slow
def test_a_config_that_the_docs_show_makes_a_report(project, keys):
    shutil.copytree(ROOT / "configs" / "data", project.folder / "data")
    flu = ["dataset: data/flu.csv", "response: flu_cases", "predictors: [temperature]"]
    houses = ["dataset: data/houses.csv", "response: price", "predictors: [area, pool]"]
    rest = houses if "price" in keys else flu
    needed = [line for line in rest if f"\n{line.split()[0]}" not in f"\n{keys}"]
    done = project.run(project.write("shown.yaml", "\n".join([*needed, "formats: []", keys])))
    assert (done.code, done.err) == (0, "")
    assert project.json("shown/results.json")["recommended"]["effects"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
