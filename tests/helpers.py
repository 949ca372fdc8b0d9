"""Drive the command as a user does: files in a folder, a command line, files out."""

import html
import json
import math
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import yaml

from pipeline.cli import main

ROOT = Path(__file__).resolve().parents[1]
FLU = ROOT / "configs" / "data" / "flu.csv"


def line_rows(count=40, slope=2.0, start=1):
    """y = 10 + slope * x, with a little noise that is the same every time."""
    return [(x, round(10 + slope * x + math.sin(x * x), 4)) for x in range(start, start + count)]


def csv_text(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def grouped_text(slopes, count=30):
    rows = [(name, *row) for name, slope in slopes.items() for row in line_rows(count, slope)]
    return csv_text("g,x,y", rows)


def visible_text(page):
    body = re.sub(r"<(style|script)\b.*?</\1>", "", page.read_text(encoding="utf-8"), flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def local_links(page):
    """Where a page in either format leads, apart from its own parts and embedded images."""
    found = re.findall(r'(?:href="|src="|\]\()([^")]+)', page)
    return [unquote(link) for link in found if not link.startswith(("#", "data:"))]


def files_under(folder):
    """Every file that a reader can see, with its content."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if "/." not in f"/{name}"}


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


@dataclass
class Outcome:
    code: int
    out: str
    err: str


class Project:
    def __init__(self, folder, capsys):
        self.folder = folder
        self.out = folder / "reports"
        self.capsys = capsys

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def config(self, name="sales", data=None, **keys):
        """A config and, unless it exists, its data. By default it draws nothing, which is quick."""
        if data or not (self.folder / f"{name}.csv").exists():
            self.write(f"{name}.csv", data or csv_text("x,y", line_rows()))
        defaults = {"dataset": f"{Path(name).name}.csv", "response": "y", "predictors": ["x"]}
        keys = defaults | {"formats": []} | keys
        return self.write(f"{name}.yaml", yaml.safe_dump(keys, sort_keys=False))

    def run(self, *arguments):
        """In this process, which saves the imports."""
        self.capsys.readouterr()
        code = main(["--out", str(self.out), "--jobs", "1", *map(str, arguments)])
        return Outcome(code, *self.capsys.readouterr())

    def start(self, *arguments, python=(), under=(), **options):
        command = [*under, sys.executable, *python, "-m", "pipeline", "--out", self.out, *arguments]
        options = {"cwd": ROOT, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen(list(map(str, command)), encoding="utf-8", **options)

    def command(self, *arguments, **options):
        """In a process of its own."""
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=300)
        return Outcome(process.returncode, out, err)

    def json(self, name):
        return json.loads((self.out / name).read_bytes())

    def slope(self, report="sales"):
        return self.json(f"{report}/results.json")["declared"]["terms"][1]["estimate"]

    def text(self, name):
        return visible_text(self.out / name)

    def entries(self, report="sales"):
        return sorted(path for path in (self.out / report).glob("history/*") if path.is_dir())

    def changes(self, report="sales"):
        return json.loads((self.entries(report)[-1] / "entry.json").read_bytes())["changes"]
