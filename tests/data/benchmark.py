"""Time the reading of each kind of source, at a usual size and at ten times that.

Run it as `python -m tests.data.benchmark [CASE...]`. Every step has a process of its own, so that
the peak memory shown is that of Python, its imports and the reading alone.
"""

import resource
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from pipeline.config.schema import Config
from pipeline.data.groups import split
from pipeline.data.load import load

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


def groups(table, path):
    csv(table.assign(group=table.index // 100), path)
    return {"by": "group"}


def predictions(table, path):
    csv(table[:100], path)
    csv(table[PREDICTORS], asked := path.with_name("asked"))
    return {"predict": str(asked)}


# The usual number of rows, and what writes them and returns any keys that the config needs.
CASES = {
    "csv": (100_000, csv),
    "decimal-commas": (100_000, decimal_commas),
    "money": (100_000, money),
    "day-first": (100_000, day_first),
    "parquet": (1_000_000, lambda table, path: table.to_parquet(path)),
    "excel": (10_000, lambda table, path: table.to_excel(path, engine="openpyxl")),
    "json": (10_000, lambda table, path: table.to_json(path, orient="records")),
    "json-lines": (100_000, lambda table, path: table.to_json(path, orient="records", lines=True)),
    "sqlite": (100_000, sqlite),
    "join": (100_000, join),
    "groups": (10_000, groups),
    "predictions": (100_000, predictions),
}


def write(case, rows, path):
    values = np.random.default_rng(0).normal(size=(rows, 11)).round(5)
    keys = CASES[case][1](pd.DataFrame(values, columns=[*PREDICTORS, "y"]), path)
    return {"dataset": str(path), "response": "y", "predictors": PREDICTORS} | (keys or {})


def read(keys):
    config, start = Config(**keys), time.perf_counter()
    table = load(config)
    if config.by:
        split(table, config)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


if __name__ == "__main__":
    for case in sys.argv[1:] or CASES:
        for rows in (CASES[case][0], 10 * CASES[case][0]):
            with tempfile.TemporaryDirectory() as folder:
                seconds, megabytes = apart(read, apart(write, case, rows, Path(folder, "data")))
            print(f"{case:16}{rows:>12,} rows {seconds:6.2f} s {megabytes:6.0f} MB", flush=True)
