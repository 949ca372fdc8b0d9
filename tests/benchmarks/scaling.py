"""Time the whole command on each kind of large input, at a usual size and at ten times that.

Run it as `python -m tests.benchmarks.scaling [CASE...]`.
"""

import argparse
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


def stacked(table, path):
    path.mkdir()
    for start in range(0, len(table), 2_000):
        csv(table[start : start + 2_000], path / f"{start:07}.csv")


def computed(table, path):
    csv(table, path)
    made = {f"c{n}": f"if(x{n} > 0, x{n} * 2, x{n}) / sqrt(1 + abs(x0))" for n in range(10)}
    return {"compute": made, "predictors": list(made)}


def of_family(name):
    def write(table, path):
        rng, mean = np.random.default_rng(1), np.exp(table[PREDICTORS].sum(axis=1) / 6)
        draws = {
            "binomial": rng.binomial(1, mean / (1 + mean)),
            "poisson": rng.poisson(mean),
            "negative_binomial": rng.negative_binomial(2, 2 / (2 + mean)),
        }
        csv(table.assign(y=draws[name]), path)
        return {"family": name}

    return write


def panel(table, path):
    firm, year = np.divmod(np.arange(len(table)), 10)
    level = np.random.default_rng(1).normal(size=len(table) // 10)[firm]
    csv(table.assign(firm=firm, year=2010 + year, x1=table.x1 + level, y=table.y + level), path)
    return {"fixed_effects": ["firm", "year"], "cluster": "firm", "time": "year"}


def few_clusters(table, path):
    rng = np.random.default_rng(1)
    region = (30 * rng.random(len(table)) ** 2).astype(int)
    csv(table.assign(region=region, y=table.y + rng.normal(size=30)[region]), path)
    return {"cluster": "region"}


def blanks(table, path):
    gone = np.random.default_rng(1).random((len(table), 3)) < 0.1
    csv(table.assign(**table[PREDICTORS[:3]].mask(gone)), path)
    return {"missing": "impute"}


def forecasts(count, path):
    table = uneven_line(96 * count, 1)
    shop, month = np.divmod(np.arange(len(table)), 96)
    months = pd.period_range("2015-01", periods=96, freq="M").astype(str)[month]
    y = table.y + month / 20 + 2 * np.sin(month * np.pi / 6)
    csv(table.assign(shop=shop, month=months, y=y), path)
    return {"predictors": ["x0"], "time": "month", "by": "shop", "forecast": 12}


def printed(format):
    def write(count, path):
        table = uneven_line(2_000, count)
        csv(table, path)
        return {"predictors": list(table)[:-1], "formats": ["html", format]}

    return write


def widest(count, path):
    table = uneven_line(10_000, count)
    csv(table, path)
    return {"predictors": list(table)[:-1]}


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
    "stacked": rows(100_000, stacked),
    "compute": rows(100_000, computed),
    "binomial": rows(100_000, of_family("binomial")),
    "poisson": rows(100_000, of_family("poisson")),
    "negative-binomial": rows(100_000, of_family("negative_binomial")),
    "fixed-effects": rows(100_000, panel),
    "30-clusters": rows(100_000, few_clusters),
    "imputation": rows(10_000, blanks),
    "forecasts": (10, "groups", forecasts),
    "pdf": (10, "predictors", printed("pdf")),
    "docx": (10, "predictors", printed("docx")),
    "predictors": (99, "predictors", widest),
}
# As in a notebook: the user reads the table, and splits it if it has groups.
THROUGH_FIT = """
import sys, pathlib, pandas, pipeline, yaml
config = pathlib.Path(sys.argv[1])
keys = yaml.safe_load(config.read_text())
source, by, formats = pathlib.Path(keys.pop("dataset")), keys.pop("by", 0), keys.pop("formats", 0)
table = pandas.concat(map(pandas.read_csv, sorted(source.glob("*.csv")) or [source]))
for _, rows in table.groupby(by) if by else [(0, table)]:
    pipeline.fit(rows, **keys).save(config.with_suffix("." + (formats or ["html"])[-1]))
"""


def configured(path, keys):
    usual = {"dataset": str(path), "response": "y", "predictors": PREDICTORS}
    (config := path.with_name("case.yaml")).write_text(yaml.safe_dump(usual | keys))
    return config


def prepare(case, size, path):
    return configured(path, CASES[case][2](size, path) or {})


def run(config, through_fit=False):
    """Return the seconds, and the peak megabytes of the largest process."""
    command = [sys.executable, "-m", "pipeline", config, "--quiet", "--out", config.parent / "out"]
    command = [sys.executable, "-c", THROUGH_FIT, config] if through_fit else command
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    assert status == 0, "the run failed"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--fit", action="store_true", help="time `pipeline.fit` on CSV cases")
    arguments = parser.parse_args()
    for case in arguments.cases:
        usual, unit, _ = CASES[case]
        for size in (usual, 10 * usual):
            # Data is made in another process, since a child inherits its parent's peak memory.
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
                config = apart.submit(prepare, case, size, Path(folder, "data")).result()
                seconds, megabytes = run(config, arguments.fit)
            print(f"{case:18}{size:>12,} {unit:11}{seconds:7.1f} s {megabytes:6.0f} MB", flush=True)
