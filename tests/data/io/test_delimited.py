from pathlib import Path

import pytest

from pipeline.data.io import delimited_body
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import noted

CLEAN = "place,x,y\nZürich,1.5,10\nGenève,2.5,20\nSão Paulo,4.5,40\n"
KEYS = {"predictors": ["x", "place"]}
RESAVED = {
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "tildes": CLEAN.replace(",", "~"),
    "padded": CLEAN.replace(",", " , "),
    "spaced quotes": 'x, y, place\n1.5, 10, "Zürich"\n2.5, 20, "Genève"\n4.5, 40, "São Paulo"',
    "upper-case names": CLEAN.replace("place,x,y", "PLACE,X,Y"),
    "titles": "Sales, by x\n\nx\nUnit:,kg,kg\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units": CLEAN.replace("y\n", "y\n,kg,EUR\n"),
    "notes": CLEAN + '\nSource: Office of Statistics, 2020\n"* provisional",,\n',
    "note without a gap": CLEAN + "Source: survey,,\n",
    "blank rows": CLEAN.replace("10\n", "10\n\n,,\n   \n") + ",,\n,,\n",
    "stray separators": CLEAN.replace("\n", ",\n"),
    "stray separators below the header": CLEAN.replace("0\n", "0,\n"),
    "one stray separator": CLEAN.replace("20\n", "20,\n"),
    "total": CLEAN + "Total,8.5,70\n",
    "total and average": CLEAN + "Grand total,8.5,70\nAverage,2.83,23.3\n\nSource: us\n",
}


@pytest.mark.parametrize("way", RESAVED)
def test_a_file_gives_the_same_table_however_it_was_saved(read, way):
    frame = read(RESAVED[way], **KEYS).frame
    assert frame.index.tolist() == [1, 2, 3]
    assert frame.to_dict("list") == {
        "y": [10, 20, 40],
        "x": [1.5, 2.5, 4.5],
        "place": ["Zürich", "Genève", "São Paulo"],
    }


@pytest.mark.parametrize(
    ("way", "words"),
    [
        ("titles", "Skipped 3 lines above the header"),
        ("units", "1 line of units"),
        ("notes", "Skipped 2 lines below the table"),
        ("total", "Row 4 sums up the other rows"),
        ("semicolons", "decimal comma"),
        ("windows-1252", "read as Windows-1252"),
    ],
)
def test_what_was_skipped_or_assumed_is_noted(read, way, words):
    assert noted(read(RESAVED[way], **KEYS), words)


def test_a_clean_file_needs_no_note(read):
    assert read(CLEAN, **KEYS).notes == ()


def test_notes_below_a_long_table_with_quoted_line_breaks(read):
    table = read("x,y,remark\n" + '1.5,2,"one\ntwo"\n' * 9000 + "\nSource: survey\n")
    assert table.rows_read == 9000


@pytest.mark.parametrize(
    ("encoding", "places"),
    [
        ("cp1251", ["Казань", "Москва"]),
        ("cp932", ["北海道", "大阪", "東京"]),
        ("cp1252", ["£ zone"]),
    ],
)
def test_an_encoding_is_found_from_text_far_down_the_file(read, encoding, places):
    text = "x,y\n" + "A,1\n" * 60_000 + "".join(f"{place},2\n" for place in places)
    assert set(read(text.encode(encoding)).frame["x"]) == {"A", *places}


@pytest.mark.parametrize("form", ["£{}", "{} €"])
def test_prices_saved_on_windows(read, form):
    rows = "".join(f"{form.format(n)},1\n" for n in range(1, 40))
    assert read(f"x,y\n{rows}".encode("cp1252")).frame["x"].tolist() == list(range(1, 40))


def test_a_long_file_is_not_cut_inside_quotes(read, monkeypatch):
    monkeypatch.setattr(delimited_body, "SLICE_BYTES", 20)
    table = read("x,y,z\n" + '1.5,2,a\n1.5,2,"b"\n' * 9 + '2.5,3,"one\n9,9,two"\n' * 9)
    assert table.frame["y"].tolist() == [2] * 18 + [3] * 9


def test_a_stated_encoding(read):
    content = CLEAN.encode("cp850")
    assert read(content, {"encoding": "cp850"}, **KEYS).frame["place"][1] == "Zürich"
    with pytest.raises(DataError, match="line 2 is not utf-8"):
        read(content, {"encoding": "utf-8"})
    with pytest.raises(ConfigError, match="not an encoding"):
        read(content, {"encoding": "klingon"})


def test_a_total_in_front_is_left_out_and_rows_keep_their_numbers(read):
    table = read("area,x,y\nAll areas,0.4,60\nA,0.2,10\nB,0.5,20\nC,0.4,30\n")
    assert table.frame.index.tolist() == [2, 3, 4]


def test_a_total_is_recognised_by_a_column_that_the_model_does_not_use(read):
    assert read("area,n,x,y\nA,5,1,7\nB,6,2,8\nC,7,3,9\nTotal,18,2.1,8.1\n").rows_read == 3


def test_subtotals_go_with_their_total(read):
    rows = "a,1,2\nb,3,4\nNorth Total,4,6\nc,5,6\nd,1,1\nSouth Total,6,7\nGrand Total,10,13\n"
    table = read("area,x,y\n" + rows)
    assert table.frame.index.tolist() == [1, 2, 4, 5]
    assert noted(table, "Rows 3, 6 and 7 sum up")


def test_a_last_row_without_a_name_is_left_out_only_if_it_is_the_sum(read):
    assert read("area,x,y\na,1,2\nb,3,4\nc,5,6\n,9,12\n").rows_read == 3
    assert read("area,x,y\na,1,2\nb,3,4\nc,5,6\n,9,7\n").rows_read == 4


def test_a_company_called_total_is_kept(read):
    table = read("firm,x,y\nBP,1,10\nEni,2,20\nShell,3,35\nTotal,4,30\n")
    assert table.rows_read == 4
    assert noted(table, "kept as data")


def test_last_rows_that_lack_values_are_data(read):
    assert read("place,x,y\nOhio,1,2\nIowa,2,3\nUtah,3,\nTexas,,\n").rows_read == 4
    assert read("order,x,y\n1,1,2\n2,2,3\n#3,3,5\n").rows_read == 3
    assert read("month,x,y\n2020-01,1,2\n2020-02,2,3\n2020-03,,\n").rows_read == 3


def test_a_row_with_values_only_in_other_columns_is_counted(read):
    assert read("x,y,z\n1,2,3\n,,4\n5,6,7\n").frame.index.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n1,2\n3,4,5\n6,7\n", r"row 2 \(`3,4,5`\) has 3 cells where the header has 2"),
        ("x,y,z\n1,2,3\n4,5,6\n7,8", "row 3 .* has 2 cells"),
        ("x,y\n" + "1,2\n" * 900 + "3,4,5\n6,7\n", "row 901 .* has 3 cells"),
        ("x,y\n" + "1,2,\n" * 900 + "3,4,5\n6,7,\n", "row 901 .* has 3 cells"),
        ("x,y\n1,1,5\n2,2,5\n", "row 1 .* has 3 cells"),
        ('x,y,z\n1,2,a\n3,4,"b\n5,6,c\n7,8,d\n', "row 2 has a quotation mark"),
        ('z,x,y\na,1,2\n"b,3,4\nc,5,6\nd,7,8\n', "row 2 has a quotation mark"),
        ("x,y\n1,2\n3,4\nx,y\n5,6\n", "row 3.*repeats the header"),
        ("x,y,x\n1,2,3\n", "columns 1 and 3 .* both named `x`"),
        ("x,y\n1,oops\n2,3\n4,5\n", "row 1, column `y`: `oops`"),
        ("x,y\n2,3\n4,5\noops,7\n", "row 3, column `x`: `oops`"),
        ("x,y\n", "no data rows"),
        ("", "empty"),
        ("<!DOCTYPE html><html>Sign in</html>", "web page"),
        (bytes(range(256)) * 9, "not CSV"),
    ],
    ids=range(15),
)
def test_damage_is_named(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_rename_tells_twin_columns_apart(read):
    assert read("x,y,x\n1,2,3\n", {"rename": {"x": "first"}}).frame["x"][1] == 3


def ending_in(last, form):
    rows = (f"{number}\t{form.format(1000.25 + 1.25 * number)}" for number in range(12))
    return "\n".join(["x\ty", *rows, f"12\t{last}"])


@pytest.mark.parametrize(
    ("last", "form"),
    [("10", "{:.2f}"), ("1015.", "{:.2f}"), ("1015.2", "{:.2f}"), ("1,0", "{:,.0f}")],
)
def test_a_file_cut_inside_its_last_number_is_refused(read, last, form):
    with pytest.raises(DataError, match=f"last line, `12 {last}`.*cut off"):
        read(ending_in(last, form))


@pytest.mark.parametrize(
    ("last", "form"),
    [
        ("9.25", "{:.2f}"),
        ("10\n", "{:.2f}"),
        ("", "{:.2f}"),
        ("n/a", "{:.2f}"),
        ("10", "{:g}"),
        ("10", "{:.0f}"),
        ("987", "{:,.0f}"),
    ],
)
def test_a_last_line_needs_no_line_end(read, last, form):
    assert read(ending_in(last, form), {"decimal": "."}).rows_read == 13


@pytest.mark.parametrize("place", ["España", "Logroño", "Forlì"])
def test_one_western_word_is_read_as_written(read, place):
    assert read(f"x,y\n{place},1\n".encode("cp1252")).frame["x"][1] == place


WHOLE = "".join(
    f"{['North', 'South'][n % 2]},{n},{n * n},{['open', 'shut'][n % 2]}\n" for n in range(400)
)


@pytest.mark.parametrize(
    "rows",
    [WHOLE + "Nor", WHOLE + "North,1,2,op", WHOLE + "\0" * 50, WHOLE + "North,1"],
    ids=["first cell", "last cell", "room set aside", "between cells"],
)
def test_a_half_written_file_is_refused(read, rows):
    with pytest.raises(DataError, match=r"cut off|has 2 cells"):
        read("place,x,y,state\n" + rows)


def test_a_file_that_ends_with_a_block_and_no_line_is_refused(read):
    text = "x,y\n" + "12,34567\n" * 999
    assert read(text[:4095]).rows_read == 455
    with pytest.raises(DataError, match="cut off"):
        read(text[:4096])


def test_a_file_that_grows_while_it_is_read_is_refused(read, monkeypatch):
    def read_and_grow(path, read_bytes=Path.read_bytes):
        content = read_bytes(path)
        path.write_bytes(content + b"3,4\n")
        return content

    monkeypatch.setattr(Path, "read_bytes", read_and_grow)
    with pytest.raises(DataError, match="changed while it was read"):
        read("x,y\n1,2\n")
