"""Each limit is tried at its real size, in a process with capped memory and processor time."""

import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from pipeline.config.schema import Config
from pipeline.data.groups import split
from pipeline.data.load import load
from pipeline.errors import DataError
config = Config(dataset=sys.argv[1], response="y", predictors="x", by="x")
try:
    split(load(config), config)
except DataError as error:
    print(error)
"""


def packed_file(path):
    path.write_bytes(gzip.compress(b"1,2\n" * 2**22) * 300)  # 5 GB


def packed_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "")
        with archive.open("xl/sharedStrings.xml", "w") as part:
            for _ in range(21):
                part.write(bytes(10**7))


def far_cell(path):
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    book.active["XFD1048576"] = 1
    book.save(path)


def large_file(path):
    with path.open("wb") as file:
        file.truncate(3 * 10**9)  # sparse: it takes no room


def large_json(path):
    with path.open("wb") as file:
        file.write(b'[{"x": 1')
        file.truncate(501 * 10**6)


def many_rows(path):
    block = pa.table({"x": pa.nulls(10**6, pa.int8()), "y": pa.nulls(10**6, pa.int8())})
    pyarrow.parquet.write_table(pa.concat_tables([block] * 51), path)


def long_line(path):
    path.write_text("x,y\n" + "1," * 10**7)


def many_columns(path):
    path.write_text("x,y" + ",z" * 300_000 + "\n" + "1," * 300_001 + "1\n")


def deep_json(path):
    path.write_text("[" * 10**6)


def ever_new_keys(path):
    path.write_text(json.dumps([{f"k{n}": 1} for n in range(100_000)]))


def many_groups(path):
    path.write_text("x,y\n" + "".join(f"g{n},1\n" for n in range(200_000)))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped as Linux does it")
@pytest.mark.parametrize(
    ("write", "message"),
    [
        (packed_file, "unpacks to more than"),
        (packed_workbook, "unpacks to more than 2"),
        (far_cell, "stray cells"),
        (large_file, "limit of 2 GB"),
        (large_json, "limit of 500 MB"),
        (many_rows, "50,000,000 rows"),
        (long_line, "limit of 2 MB"),
        (many_columns, "20,000 columns"),
        (deep_json, "nests too deeply"),
        (ever_new_keys, "20,000 columns"),
        (many_groups, "200,000 different values"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, write, message):
    write(path := tmp_path / "data")
    root = Path(__file__).parents[3]
    command = [sys.executable, "-c", CAPPED, path]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert message in done.stdout, done.stderr
