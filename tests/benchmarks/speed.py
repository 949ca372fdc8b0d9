"""Time whole default runs of the pipeline against plain_script.py, in turn, on the same data."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from product import command, write_config
from scipy.signal import lfilter

HERE = Path(__file__).resolve().parent
GROUPS = 40
MUST_CHOOSE = {"yes_no": "logistic", "panel": "fixed_effects"}
SIZES = {
    "100k": (100_000, 10), "1m": (1_000_000, 10), "wide": (10_000, 100),
    "yes_no": (100_000, 10), "panel": (100_000, 10), "daily": (9_000, 10),
}  # fmt: skip
HOUSE_PREDICTORS = ["area", "neighborhood", "bedrooms", "bathrooms", "year_built", "renovated"]
# Our time over the script's; for `groups`, per report.
TARGETS = {
    "flu": 0.8, "houses": 0.85, "100k": 0.65, "1m": 0.25, "groups": 0.06, "unchanged": 0.1,
    "wide": 0.3, "yes_no": 0.9, "panel": 0.9, "daily": 0.9, "forecast": 1.2,
}  # fmt: skip
# Runs one command from a small process, so that its peak memory is not inherited from this one.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, status)
"""


def measure(arguments: list[str]) -> tuple[float, float]:
    """Return wall seconds and the largest process's peak megabytes."""
    said = subprocess.check_output([sys.executable, "-c", METER, *arguments], text=True)
    seconds, megabytes, status = map(float, said.split())
    if status:
        sys.exit(f"failed: {' '.join(arguments)}")
    return seconds, megabytes


def workload(name: str, folder: Path) -> Path:
    rng = np.random.default_rng(0)
    if name in SIZES:
        n, width = SIZES[name]
        table = pd.DataFrame(rng.normal(size=(n, width))).add_prefix("x")
        keys = {"response": "y", "predictors": list(table)}
        noise = rng.normal(size=n) * np.exp(0.3 * table.x0)
        table["y"] = 50 + table @ np.linspace(0.2, 2, width) + noise
        if name == "yes_no":
            table["y"] = 1 * (table.y + rng.logistic(0, 3, n) > 53)
        if name == "panel":
            table["firm"], table["year"] = np.divmod(np.arange(n), 10)
            level = rng.normal(size=n // 10)[table.firm]
            table = table.assign(year=table.year + 2010, x1=table.x1 + level, y=table.y + 3 * level)
            keys |= {"cluster": "firm", "time": "year"}
        if name == "daily":
            table["y"] += lfilter([1], [1, -0.7], rng.normal(size=n)) + np.arange(n) % 7 / 3
            table["day"] = pd.date_range("2000", periods=n)
        return write_config(
            folder, name, table.round(dict.fromkeys(table.select_dtypes(float), 5)), **keys
        )
    if name == "forecast":
        table = pd.read_csv(HERE / "series" / "visitors.csv")
        return write_config(
            folder, name, table, response="visshort", predictors=["resshort"], forecast=12
        )
    if name == "houses":
        table = pd.read_csv(HERE.parents[1] / "configs" / "data" / "houses.csv")
        return write_config(folder, name, table, response="price", predictors=HOUSE_PREDICTORS)
    table = pd.read_csv(HERE.parents[1] / "configs" / "data" / "flu.csv")
    keys = {"response": "flu_cases", "predictors": ["temperature"], "time": "month"}
    if name == "groups":
        table = pd.concat(table.assign(region=f"r{i}") for i in range(GROUPS))
        table["flu_cases"] = (table.flu_cases * rng.lognormal(0, 0.3, len(table))).round()
        keys["by"] = "region"
    return write_config(folder, name, table, **keys)


def compare(name: str, folder: Path, runs: int) -> bool:
    config = workload(name, folder)
    keys = yaml.safe_load(config.read_text(encoding="utf-8"))
    formula = f"{keys['response']} ~ {' + '.join(keys['predictors'])}"
    script = [sys.executable, str(HERE / "plain_script.py"), str(folder / keys["dataset"])]
    pairs = []
    for run in range(runs):
        ours = command(config, folder / f"out{run}")
        if name == "unchanged":
            measure(ours)
        pairs.append((measure(ours), measure([*script, formula, str(folder / "plain.html")])))
    reports = GROUPS if name == "groups" else 1
    time = statistics.median(ours[0] / reports / plain[0] for ours, plain in pairs)
    memory = statistics.median(ours[1] / plain[1] for ours, plain in pairs)
    print(f"{name}: time {time:.2f}x (target {TARGETS[name]}), memory {memory:.2f}x", flush=True)
    if remedy := MUST_CHOOSE.get(name):
        results = json.loads((folder / "out0" / name / "results.json").read_text(encoding="utf-8"))
        if remedy not in results["recommended"]["remedies"]:
            print(f"{name}: `{remedy}` was not chosen")
            return False
    return time <= TARGETS[name] and (name != "1m" or memory <= 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        met = [compare(each, Path(name, each), arguments.runs) for each in arguments.workloads]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
