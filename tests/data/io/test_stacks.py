from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.data.load import load
from pipeline.errors import DataError
from tests.data.helpers import config_in, noted, quick

WRITERS = {
    "csv": lambda part, path: part.to_csv(path, index=False),
    "txt": lambda part, path: part.to_csv(path, index=False, sep=";", decimal=","),
    "parquet": lambda part, path: part.to_parquet(path, index=False),
    "jsonl": lambda part, path: part.to_json(path, orient="records", lines=True, date_format="iso"),
}


def sales(count=40, seed=0):
    rng = np.random.default_rng(seed)
    x = np.where(rng.random(count) < 0.1, np.nan, rng.normal(50, 9, count).round(2))
    days, kinds = pd.date_range("2020-01-01", periods=count), rng.choice(["a", "b"], count)
    return pd.DataFrame({"day": days, "x": x, "kind": kinds, "y": rng.integers(0, 500, count)})


@pytest.fixture
def stack(tmp_path):
    def stack(files, dataset="exports", **keys):
        (tmp_path / "exports").mkdir(exist_ok=True)
        for name, content in files.items():
            text = content if isinstance(content, str) else content.to_csv(index=False)
            (tmp_path / "exports" / name).write_text(text)
        return load(config_in(tmp_path, dataset=dataset, **keys))

    return stack


@pytest.mark.slow
@settings(quick, max_examples=40)
@given(st.data(), st.sets(st.integers(1, 39), max_size=5), st.integers(0, 99), st.booleans())
def test_a_table_split_into_files_is_the_whole(tmp_path_factory, data, cuts, seed, dated):
    folder, whole = tmp_path_factory.mktemp("split"), sales(seed=seed)
    whole = whole if dated else whole.drop(columns="day")
    whole.to_csv(folder / "data.csv", index=False)
    edges = [0, *sorted(cuts), len(whole)]
    for start, end in pairwise(edges):
        part = whole[start:end][data.draw(st.permutations(list(whole)))]
        suffix = data.draw(st.sampled_from(sorted(WRITERS)))
        WRITERS[suffix](part, folder / f"part {start}.{suffix}")
    keys = {"predictors": ["x", "kind"]}
    split, expected = (load(config_in(folder, dataset=d, **keys)) for d in ("part *", "data.csv"))
    pd.testing.assert_frame_equal(split.frame, expected.frame, check_exact=True)
    assert split.hash == expected.hash


def test_each_file_has_its_own_layout_and_its_name_is_a_column(stack):
    files = {
        "2.csv": "Sales\nx,y,n\n1,2,a\n2,3,b\n3,5,c\n6,10,Total\n",
        "10.csv": "Y,X\n7,8\n",
        ".hidden.csv": "junk",
        "~$2.csv": "junk",
        "notes.md": "junk",
    }
    table = stack(files, predictors=["x", "file"])
    assert table.frame["x"].tolist() == [1, 2, 3, 8]
    assert table.frame["file"].tolist() == ["2.csv"] * 3 + ["10.csv"]
    assert table.ids.tolist()[2:] == ["2.csv row 3", "10.csv row 1"]
    assert noted(table, "2.csv: Row 4 sums up")


def test_one_file_settles_the_order_of_day_and_month_for_all(stack):
    table = stack({"a.csv": "day,x,y\n01/02/2020,1,2\n", "b.csv": "day,x,y\n13/02/2020,2,3\n"})
    assert table.frame["day"].dt.month.tolist() == [2, 2]


def test_each_file_keeps_its_decimal_mark(stack):
    files = {"a.csv": 'x,y\n"$1,234",1.5\n$7,2.5\n', "b.csv": "x;y\n$1,5;3,5\n"}
    assert stack(files).frame["x"].tolist() == [1234, 7, 1.5]


def test_a_column_may_have_been_renamed_in_some_files(stack):
    source = {"path": "exports/*.csv", "rename": {"old": "x"}}
    assert stack({"a.csv": "old,y\n1,2\n", "b.csv": "x,y\n3,4\n"}, source).rows_read == 2


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("z,y\n3,4\n", r"b\.csv in exports: it has no column `x`"),
        ("x,y\n3,4\noops,5\n", r"b\.csv in exports, row 2, column `x`: `oops`"),
        ("", r"b\.csv in exports: it is empty"),
    ],
)
def test_a_fault_leads_back_to_its_file(stack, second, message):
    with pytest.raises(DataError, match=message):
        stack({"a.csv": "x,y\n1,2\n2,3\n", "b.csv": second})


@pytest.mark.parametrize("start", [0, 10, 19])
@pytest.mark.parametrize("columns", [["day", "x", "y"], ["x", "y"]])
def test_files_that_overlap_are_named(stack, start, columns):
    files = {"a.csv": sales()[columns][:20], "b.csv": sales()[columns][start:]}
    with pytest.raises(DataError, match=rf"b\.csv .* overlaps a\.csv .* has {20 - start} of"):
        stack(files)
    assert stack(files, {"path": "exports", "events": True}).rows_read == 60 - start


def test_an_overlap_with_revised_values_is_named(stack):
    with pytest.raises(DataError, match=r"a\.csv .* row 19 and b\.csv .* row 1 .* 2020-01-19"):
        stack({"a.csv": sales()[:20], "b.csv": sales(seed=1)[18:]})


def test_rows_that_are_equal_by_chance_or_differ_elsewhere_are_no_overlap(stack):
    rng = np.random.default_rng(0)
    files = {
        f"{n}.csv": pd.DataFrame(rng.integers(0, 6, (30, 2)), columns=["x", "y"]) for n in range(9)
    }
    assert stack(files).rows_read == 270
    assert stack({name: sales().assign(shop=name) for name in files}).rows_read == 360


def test_a_path_that_exists_is_no_pattern(stack):
    files = {"a[1].csv": "x,y\n1,2\n", "a1.csv": "x,y\n3,4\n"}
    assert stack(files, "exports/a[1].csv").frame["x"].tolist() == [1]
    with pytest.raises(DataError, match="none that it matches"):
        stack({}, "exports/*.xlsx")


def test_stacked_files_can_be_summed_and_joined(stack, tmp_path):
    (tmp_path / "b.csv").write_text("month,x\n2020-01,1\n2020-02,2\n")
    days = sales(60).assign(y=1)[["day", "y"]]
    dataset = [{"path": "exports/*.csv", "aggregate": "sum"}, "b.csv"]
    assert stack({"1.csv": days[:9], "2.csv": days[9:]}, dataset).frame["y"].tolist() == [31, 29]


@pytest.mark.slow
def test_a_new_file_is_a_change(project):
    project.write("exports/1.csv", sales()[:30].to_csv(index=False))
    config = project.config(dataset="exports/*.csv")
    for rows in (30, 40):
        assert project.run(config).code == 0
        assert project.json("sales/results.json")["data"]["rows_read"] == rows
        project.write("exports/2.csv", sales()[30:].to_csv(index=False))
