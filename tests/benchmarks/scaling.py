"""Time the whole command on each kind of large input, at a usual size and at ten times that.

Run it as `python -m tests.benchmarks.scaling [CASE...]`.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import yaml

from tests.analysis.faults import remembering

PREDICTORS = [f"x{n}" for n in range(10)]


def csv(table, path):
    pyarrow.csv.write_csv(pa.table(table), path)


def decimal_commas(table, path):
    csv(table, path)
    path.write_bytes(path.read_bytes().replace(b",", b";").replace(b".", b","))


def money(table, path):
    csv(table.assign(**{name: (table[name] * 1e4).map("${:,.2f}".format) for name in table}), path)


def hours(table):
    return pd.date_range("1900", periods=len(table), freq="h")


def day_first(table, path):
    csv(table.assign(time=hours(table).strftime("%d/%m/%Y %H:%M")), path)


def sqlite(table, path):
    with closing(sqlite3.connect(path)) as connection:
        table.to_sql("t", connection, index=False)
    return {"dataset": {"database": str(path), "query": "select * from t"}}


def join(table, path):
    csv(table[PREDICTORS].assign(time=hours(table)), path)
    csv(table[["y"]].assign(time=hours(table))[::24], days := path.with_name("days"))
    return {"dataset": [{"path": str(days)}, {"path": str(path), "aggregate": "mean"}]}


def series(table, path):
    memory = remembering(table.y - table.y.mean(), [0.6])
    csv(table.assign(y=table.y + memory, time=hours(table)), path)


def wide(count, path):
    table = uneven_line(count, 100)
    csv(table, path)
    return {"predictors": list(table)[:-1]}


def category(table, path):
    rng = np.random.default_rng(1)
    codes = rng.integers(200, size=len(table))
    y = table.y + rng.normal(size=200)[codes]
    csv(table.assign(y=y, shop=[f"shop {code}" for code in codes]), path)
    return {"predictors": [*PREDICTORS, "shop"]}


def groups(count, path):
    table = uneven_line(50 * count, 2)
    csv(table.assign(group=table.index // 50), path)
    return {"predictors": PREDICTORS[:2], "by": "group"}


def predictions(table, path):
    csv(table[:1000], path)
    csv(table[PREDICTORS], asked := path.with_name("asked"))
    return {"predict": str(asked)}


def history(count, path):
    """One real entry, copied, and then a new row for the timed run to find."""
    table = uneven_line(200)
    csv(table[:-1], path)
    run(configured(path, {}))
    (first,) = path.parent.glob("out/case/history/0*")
    for number in range(2, count + 1):
        shutil.copytree(first, first.with_name(f"{number:05}{first.name[5:]}"))
    csv(table, path)


def uneven_line(rows, predictors=10):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, predictors))).add_prefix("x")
    noise = rng.normal(size=rows) * np.exp(0.3 * table.x0)
    return table.assign(y=20 + table.sum(axis=1) / 2 + noise).round(5)


def rows(usual, write):
    return usual, "rows", lambda count, path: write(uneven_line(count), path)


# The usual size, what it counts, and what writes the data and returns any keys for the config.
CASES = {
    "csv": rows(100_000, csv),
    "gzip": rows(100_000, lambda table, path: table.to_csv(path, index=False, compression="gzip")),
    "decimal-commas": rows(100_000, decimal_commas),
    "money": rows(100_000, money),
    "day-first": rows(100_000, day_first),
    "parquet": rows(1_000_000, lambda table, path: table.to_parquet(path)),
    "excel": rows(10_000, lambda table, path: table.to_excel(path, engine="openpyxl")),
    "json": rows(10_000, lambda table, path: table.to_json(path, orient="records")),
    "json-lines": rows(100_000, lambda t, path: t.to_json(path, orient="records", lines=True)),
    "sqlite": rows(100_000, sqlite),
    "join": rows(100_000, join),
    "series": rows(100_000, series),
    "predictions": rows(100_000, predictions),
    "100-predictors": (10_000, "rows", wide),
    "200-levels": rows(10_000, category),
    "groups": (100, "groups", groups),
    "history": (1000, "runs", history),
}


def configured(path, keys):
    usual = {"dataset": str(path), "response": "y", "predictors": PREDICTORS}
    (config := path.with_name("case.yaml")).write_text(yaml.safe_dump(usual | keys))
    return config


def prepare(case, size, path):
    return configured(path, CASES[case][2](size, path) or {})


def run(config):
    """Return the seconds, and the peak megabytes of the largest process."""
    command = [sys.executable, "-m", "pipeline", config, "--quiet", "--out", config.parent / "out"]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    assert status == 0, "the run failed"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if __name__ == "__main__":
    for case in sys.argv[1:] or CASES:
        usual, unit, _ = CASES[case]
        for size in (usual, 10 * usual):
            # Data is made in another process, since a child inherits its parent's peak memory.
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
                config = apart.submit(prepare, case, size, Path(folder, "data")).result()
                seconds, megabytes = run(config)
                page = Path(folder, "out", "case", "case.html").stat().st_size / 1e6
            figures = f"{seconds:7.1f} s {megabytes:6.0f} MB, page {page:.2f} MB"
            print(f"{case:16}{size:>12,} {unit:11}{figures}", flush=True)
