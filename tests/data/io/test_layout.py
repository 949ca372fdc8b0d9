"""The table is found among what surrounds it, or the run stops and says why."""

import io
import zipfile

import pytest

from pipeline.errors import DataError
from tests.data.helpers import noted, workbook

ROWS = [(2001 + n, 1.5 + n, n * n + 3) for n in range(6)]


def lines(form, rows=ROWS):
    return "".join(form.format(*row) + "\n" for row in rows)


BODY = lines("{},{},{}")
CLEAN = "t,x,y\n" + BODY
SHAPES = {
    "questions": 't,x,y\nWhen?,How far?,How much?\n"{""id"":1}","{""id"":2}","{""id"":3}"\n' + BODY,
    "units with figures": "t,x,y\n,2015=100,per 1000\n" + BODY,
    "units that start with figures": "t,x,y\n,1000 t,2015 prices\n" + BODY,
    "metadata": "t,x,y\nCode,A1,B2\nReleased,15-02-2024,15-02-2024\nNotes,,\n" + BODY,
    "aligned": "Station 4\n    t     x    y\n         mm   kg\n" + lines("{:5} {:5} {:4}"),
    "aligned with remarks": "t  x  y\n" + lines("{}  {}  {}  Not final"),
    "wrapped lines": '"t,""x"",""y"""\n' + lines('"{},""{}"",""{}"""'),
    "some wrapped lines": "t,x,y\n"
    + lines('"{},""{}"",{}"', ROWS[:2])
    + lines("{},{},{}", ROWS[2:]),
    "row names": '"x","y"\n' + lines('"r{}",{},{}'),
    "row names, tabs": "x\ty\n" + lines("r{}\t{}\t{}"),
    "row names, spaces": '"x" "y"\n' + lines('"{}" {} {}'),
    "row names, blank end": '"x","y","memo"\n' + lines('"{}",{},{},'),
    "quoted names, stray end": '"t","x","y"\n' + lines('"r{}",{},{},'),
    "second table": CLEAN + "\nBy region\nregion,x,y\nNorth,4,5\nSouth,6,8\n",
    "second table, no title": CLEAN + ",,\nregion,low,high\nNorth,4,5\nSouth,6,8\n",
    "second table, same times": CLEAN + "\nRevised\n" + CLEAN,
    "summary first": "x,y\nmean,sum\n\nDetail\n" + CLEAN,
    "several totals": CLEAN + "Total: all,24,73\nTotal: early,7.5,14\nTotal: late,16.5,59\n",
    "total of more rows": CLEAN + "Total,400,900\n",
    "subtotals only": "t,x,y\n"
    + lines("{},{},{}", [*ROWS[:3], ("A total", 7.5, 14), *ROWS[3:], ("B total", 16.5, 59)]),
    "contents sheet": workbook(
        Contents=[("Sheet", "x", "y"), ("Data", "Distance", "Cost"), ("Issued", 2024, 3)],
        Data=[("t", "x", "y"), *ROWS],
    ),
    "second table in a sheet": workbook(
        Data=[("t", "x", "y"), *ROWS, (), ("By region",), ("region", "x", "y"), ("North", 4, 5)]
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_same_rows_are_found(read, shape):
    frame = read(SHAPES[shape]).frame
    assert frame[["x", "y"]].to_numpy().tolist() == [[x, y] for _, x, y in ROWS]


def test_a_table_that_may_go_on_under_another_header_is_refused(read):
    more = lines("{},{},{}", [(t + 6, x, y) for t, x, y in ROWS])
    with pytest.raises(DataError, match="repeats the header above `2007`"):
        read(CLEAN + "\nPage 2\nt,x,y\n" + more)


def test_a_row_of_words_below_a_gap_does_not_end_the_table(read):
    with pytest.raises(DataError, match="`closed` is not a number"):
        read("place,x,y\nOhio,1,2\nIowa,2,3\n\nUtah,closed,closed\nMaine,4,5\nIdaho,5,6\n")


def test_subtotals_are_kept_for_a_config_that_picks_by_their_column(read):
    rows = "".join(f"a,{n},1\nb,2,{n}\nTotal,{n + 2},{n + 1}\n" for n in range(1, 6))
    assert read("shop,x,y\n" + rows).rows_read == 10
    assert read("shop,x,y\n" + rows, where=["shop == Total"]).frame["x"].tolist() == [3, 4, 5, 6, 7]


def test_a_grade_named_average_is_no_summary(read):
    assert read("grade,x,y\nAverage,1,9\nGood,3,1\nPoor,2,4\nAverage,2,7\n").rows_read == 4


def test_notes_quote_nothing_that_the_report_does_not_use(read):
    text = "Key SECRET\nt,x,y,SECRET day\nSECRET,SECRET a,SECRET b,\n"
    text += lines("{},{},{},13/01/2020") + "Total SECRET,24,73,\n\nSource: SECRET\n"
    sheets = {"Data": [("x", "y"), (1, 2), (2, 3), (3, 5)], "SECRET": [("x", "y"), (3, 4)]}
    for content, notes in ((text, 5), (workbook(**sheets), 1)):
        table = read(content)
        assert len(table.notes) == notes
        assert "SECRET" not in repr(table.notes)


def with_results(content, result):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            new.writestr(name, part.replace(b"<v></v>", b"<v>%s</v>" % result))
    return saved.getvalue()


LEDGER = workbook(Data=[(), (None, "x", "y", "z"), (None, 1, 2, 5), (None, 2, "=B4*2", 7)])


@pytest.mark.parametrize("result", [b"", b"0"])
def test_a_formula_that_was_never_worked_out_is_refused_if_it_is_used(read, result):
    with pytest.raises(DataError, match=r"column `y` has a formula .* row 4 of the sheet"):
        read(with_results(LEDGER, result))
    assert read(with_results(LEDGER, result), response="z").rows_read == 2


def test_a_formula_with_its_result_is_read(read):
    assert read(with_results(LEDGER, b"4")).frame["y"].tolist() == [2, 4]


def test_a_row_of_totals_needs_no_results(read):
    book = workbook(Data=[("t", "x", "y"), *ROWS, ("Total", "=SUM(B2:B7)", "=SUM(C2:C7)")])
    table = read(with_results(book, b"0"))
    assert table.rows_read == 6
    assert not noted(table, "kept as data")
