import bz2
import gzip
import json
import lzma
import sqlite3
import zipfile
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import config_in, noted

FRAME = pd.DataFrame(
    {
        "day": pd.date_range("2020-01-30", periods=4),
        "x": [0.1, None, -1234.567, 1e-7],
        "place": ["Zürich", "NA", None, "Zürich"],
        "open": [True, False, True, True],
        "floor": [1, 10, 2, 2],
        "y": [1, 2, 3, 4],
    }
)
KEYS = {"predictors": ["x", "place", "open", "floor"], "columns": {"floor": {"type": "category"}}}
CSV = FRAME.to_csv(index=False).encode()


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("export/data.csv", CSV)
        archive.writestr("__MACOSX/._data.csv", "")


def wrapped(path):
    records = json.loads(FRAME.to_json(orient="records", date_format="iso"))
    path.write_text(json.dumps({"links": [{"self": "a"}], "result": {"rows": records}}))


def after_metadata(path):
    path.write_text(f'[{{"pages": 1}}, {FRAME.to_json(orient="records", date_format="iso")}]')


def under_a_header(path):
    rows = json.loads(FRAME.to_json(orient="values", date_format="iso"))
    path.write_text(json.dumps([list(FRAME), *rows]))


WRITERS = {
    "metadata.json": after_metadata,
    "header.json": under_a_header,
    "split.json": lambda path: FRAME.to_json(path, orient="split", date_format="iso"),
    "data.tsv": lambda path: FRAME.to_csv(path, sep="\t"),
    "data.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV)),
    "data.csv.bz2": lambda path: path.write_bytes(bz2.compress(CSV)),
    "data.csv.xz": lambda path: path.write_bytes(lzma.compress(CSV)),
    "data.csv.zst": lambda path: path.write_bytes(pa.compress(CSV, "zstd", asbytes=True)),
    "data.zip": zipped,
    "data.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "data.parquet": lambda path: FRAME.astype({"place": "category"}).to_parquet(path),
    "periods.parquet": lambda path: FRAME.assign(day=FRAME["day"].dt.to_period("D")).to_parquet(
        path
    ),
    "data.json": lambda path: FRAME.to_json(path, orient="records", date_format="iso"),
    "epoch.json": lambda path: FRAME.assign(day=FRAME["day"].dt.as_unit("ms").astype(int)).to_json(
        path, orient="records"
    ),
    "data.jsonl": lambda path: FRAME.to_json(path, orient="records", date_format="iso", lines=True),
    "wrapped": wrapped,
    "columns.json": lambda path: FRAME.to_json(path, date_format="iso"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_the_same_table_in_every_format(read, tmp_path, name):
    WRITERS[name](tmp_path / name)
    table, expected = load(config_in(tmp_path, dataset=name, **KEYS)), read(CSV, **KEYS)
    pd.testing.assert_frame_equal(table.frame, expected.frame, check_exact=True)
    assert table.hash == expected.hash
    assert table.frame["x"].dropna().tolist() == [0.1, -1234.567, 1e-7]
    assert table.ids[1] == "2020-01-30"


def test_the_same_table_in_sqlite(read, tmp_path):
    with closing(sqlite3.connect(tmp_path / "data.db")) as connection:
        FRAME.astype({"open": str}).to_sql("rows", connection)
    source = {"database": "sqlite:///data.db", "query": "select * from rows"}
    assert load(config_in(tmp_path, dataset=source, **KEYS)).hash == read(CSV, **KEYS).hash


@pytest.mark.parametrize("name", [n for n in WRITERS if n not in ("data.tsv", "data.jsonl")])
def test_a_file_that_was_cut_off_is_refused(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(DataError, match=r"cut off|not valid JSON"):
        load(config_in(tmp_path, dataset=name))


def test_parquet_types(tmp_path):
    columns = {
        "day": [date(2020, 1, 1), date(2020, 1, 2)],
        "x": pa.array([0.1, float("inf")], pa.float32()),
        "y": [Decimal("1.10"), Decimal("2.25")],
        "key": [2**60, 2**60 + 1],
        "unused": [[1], [2]],
        "blob": [b"\xff", b"\xfe"],
    }
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "data.parquet")
    table = load(config_in(tmp_path, dataset="data.parquet", id="key"))
    assert (table.frame["x"][1], table.frame["y"][1], table.time) == (0.1, 1.1, "day")
    assert table.ids.tolist() == [str(2**60), str(2**60 + 1)]
    assert noted(table, "infinity counted as missing")


def test_json_with_nested_records_and_mixed_types(read):
    lines = '{"a": {"x": 1.234}, "y": 1}\n{"a": {"x": "2,5"}, "y": "n/a"}\n{"y": 3}\n'
    frame = read(lines, predictors=["a.x"]).frame.fillna(-1)
    assert frame.to_dict("list") == {"y": [1, -1, 3], "a.x": [1.234, 2.5, -1]}


def test_json_lines_keep_their_local_dates(read):
    days = (f'{{"day": "2020-01-0{n}T00:00:00+09:00", "x": 1, "y": 2}}\n' for n in (1, 2))
    assert read("".join(days)).ids.tolist() == ["2020-01-01", "2020-01-02"]


def test_json_records_keyed_by_date(read):
    series = {"2020-02": {"x": "3", "y": 4}, "2020-01": {"x": "1", "y": 2}}
    table = read(json.dumps({"Meta": {"symbol": "A"}, "Series": series}))
    assert (table.time, table.ids.tolist()) == ("date", ["2020-01", "2020-02"])
    assert table.frame["x"].tolist() == [1, 3]


def test_json_columns_beside_one_that_holds_lists(read):
    assert read('{"tags": [["a"], ["b"]], "x": [1, 2], "y": [3, 4]}').rows_read == 2


def test_two_json_lists_with_the_columns_need_sheet(read):
    content = '{"train": [{"x": 1, "y": 2}], "held": {"test": [{"x": 3, "y": 4, "z": 5}]}}'
    with pytest.raises(DataError, match=r"`train` and `held\.test`.*`sheet`"):
        read(content)
    assert read(content, {"sheet": "held.test"}).frame["x"].tolist() == [3]
    with pytest.raises(ConfigError, match="no list `tset`"):
        read(content, {"sheet": "tset"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"pages": 3}, [{"x": 1, "y": 2}]]', "one page of 3"),
        ('{"next": "/rows?page=2", "results": [{"x": 1, "y": 2}]}', "more follow"),
        ('{"data": [{"x": 1, "y": 2}], "meta": {"has_more": true}}', "more follow"),
        ('{"records": [{"x": 1, "y": 2}], "total": 2, "_links": {"next": "/2"}}', "more follow"),
        ('[["x", "y"], [1, 2], [3]]', "row 2 is not a list of 2 cells"),
        ('[["x", "y", "x"], [1, 2, 3]]', "two columns are named `x`"),
    ],
)
def test_json_that_is_not_one_whole_table_is_refused(read, content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


def test_damaged_json_gets_its_line(read):
    with pytest.raises(DataError, match="line 2, character 10"):
        read('{"x": 1, "y": 2}\n{"x": 1, y: 2}\n')


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active.append(["x", "is explained here"])
    for name, factor in (("Old", 100), ("Data", 1), ("Other", 10)):
        sheet = book.create_sheet(name)
        for row in (
            [],
            [None, "Sales"],
            [None, "region", "x", 2020],
            [None, "North", 1.234, 1 * factor],
            [None, None, "2,5", 2 * factor],
            [],
            [None, "South", "#N/A", 4 * factor],
            [None, "Total", None, 7 * factor],
            [None, "Source: survey"],
        ):
            sheet.append(row)
        sheet.merge_cells("B4:B5")
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")

    def read(**source):
        keys = {"response": "2020", "predictors": ["x", "region"]}
        return load(config_in(tmp_path, dataset={"path": "book.xlsx", **source}, **keys))

    return read


def test_the_first_visible_sheet_with_the_columns_is_read(workbook):
    table = workbook()
    assert table.frame["2020"].tolist() == [1, 2, 4]
    assert table.frame["x"].dropna().tolist() == [1.234, 2.5]
    assert table.frame["region"].tolist() == ["North", "North", "South"]
    assert noted(table, "sheet “Data”")


def test_other_sheets_with_the_columns_are_counted(workbook, monkeypatch):
    assert noted(workbook(), "and not 1 later sheet with these columns.")
    monkeypatch.setattr("pipeline.data.io.excel.QUICK_BYTES", 0)
    assert noted(workbook(), "and not 1 later sheet.")


def test_a_named_sheet(workbook):
    assert workbook(sheet="other").frame["2020"].tolist() == [10, 20, 40]
    with pytest.raises(ConfigError, match="did you mean `Data`"):
        workbook(sheet="Daat")


def test_an_open_document_spreadsheet(tmp_path):
    def row(kind, attribute, *cells):
        cell = f'<table:table-cell office:value-type="{kind}" office:{attribute}="{{}}"/>'
        return f"<table:table-row>{''.join(map(cell.format, cells))}</table:table-row>"

    rows = row("string", "string-value", "x", "y") + row("float", "value", 1.5, 2)
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
        archive.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
        archive.writestr("META-INF/manifest.xml", "")
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    frame = load(config_in(tmp_path, dataset="data.ods")).frame
    assert frame.to_dict("list") == {"y": [2], "x": [1.5]}


@pytest.mark.parametrize(
    "about", ['"next": null, "has_more": false', '"total": 1, "_links": {"next": "/2"}']
)
def test_the_only_page_of_json_is_read(read, about):
    assert read(f'{{"records": [{{"x": 1, "y": 2}}], {about}}}').rows_read == 1


def test_parquet_as_other_programs_write_it(tmp_path):
    columns = {
        "day": [datetime(1600, 1, 1), datetime(1600, 1, 2)],
        "a": [{"b": 1}, {"b": 2}],
        "a.b": [10, 20],
        "x": pa.array(["p", "q"], pa.string_view()),
        "y": [1, 2],
    }
    path = tmp_path / "data.parquet"
    pyarrow.parquet.write_table(pa.table(columns), path, use_deprecated_int96_timestamps=True)
    table = load(config_in(tmp_path, dataset=path.name, predictors=["x", "a.b"], where=["y > 1"]))
    assert table.frame.loc[2].tolist() == [pd.Timestamp("1600-01-02"), 2, "q", 20]
