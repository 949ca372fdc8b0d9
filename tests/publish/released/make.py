"""Wrote `0.1.0.tar.xz`: configs, data and the output folder of three runs of commit 2ac59a3.

Run it with that commit's checkout on PYTHONPATH. Never make the archive with later code.
"""

import contextlib
import math
import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from pipeline import clock
from pipeline.cli import main

KEYS = "response: y\npredictors: [x]\nfail_on: [changed]\nformats: [html]\n"


def write(known: int, shops: str) -> None:
    rows = [
        (f"{2020 + n // 12}-{n % 12 + 1:02}", n * 7 % 24, round(math.sin(n * n), 3))
        for n in range(known + 2)
    ]
    sales = [f"{m},{x},{10 + 2 * x + e:.3f}" for m, x, e in rows[:known]]
    sales += [f"{m},{x}," for m, x, _ in rows[known:]]
    Path("sales.csv").write_text("\n".join(["month,x,y", *sales, ""]))
    each = [f"{s},{x},{10 + k * x + e:.3f}" for k, s in enumerate(shops, 1) for _, x, e in rows]
    Path("shops.csv").write_text("\n".join(["shop,x,y", *each, ""]))


archive = Path(__file__).with_name("0.1.0.tar.xz").resolve()
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    Path("sales.yaml").write_text(f"dataset: sales.csv\n{KEYS}")
    Path("shops.yaml").write_text(f"dataset: shops.csv\nby: shop\n{KEYS}")
    for month, known, shops in ((11, 22, "abc"), (12, 23, "abc"), (12, 23, "ab")):
        clock.now = lambda month=month: datetime(2021, month, 5, 6, 30, tzinfo=UTC)
        write(known, shops)
        main([".", "--jobs", "1"])
    with tarfile.open(archive, "w:xz") as tar:
        tar.add(".")
