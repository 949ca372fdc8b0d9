from collections import Counter

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.data.table import Table
from pipeline.publish.rows import Ledger, RowChanges


def ledger(id=None, **columns):
    frame = pd.DataFrame(columns).astype({"y": float} | ({id: "category"} if id else {}))
    table = Table(frame.set_axis(range(1, len(frame) + 1)), len(frame), id=id)
    return Ledger(table, "y")


def test_rows_with_names():
    old = ledger("name", name=["a", "b", "c", "d"], y=[1, 2, 3, None])
    new = ledger("name", name=["e", "d", "b", "a"], y=[5, 4, 9, 1])
    assert new.since(old.stored(), ["name", "y"]) == RowChanges(2, 1, 1, ("b",))


def test_a_row_put_on_top_revises_no_other():
    assert ledger(y=[9, 1, 2, 2]).since(ledger(y=[1, 2, 2]).stored(), ["y"]) == RowChanges(1, 0)


def test_a_new_predictor_neither_revises_a_row_nor_hides_a_revision():
    new = ledger(y=[1, 7, 3], x=[4.0, 5.0, 6.0])
    assert new.since(ledger(y=[1, 2]).stored(), ["y"]) == RowChanges(1, 0, 1, ("2",))


def test_without_one_of_its_columns_a_row_cannot_be_compared():
    old = ledger(y=[1, 2], x=[4.0, 5.0]).stored()
    assert ledger(y=[1, 7, 3]).since(old, ["x", "y"]) == RowChanges(1, 0, compared=False)


def test_digests_do_not_depend_on_the_size_of_a_block(monkeypatch):
    columns = {"y": range(50), "g": pd.Categorical(list("ab") * 25)}
    whole = ledger(**columns).stored()
    monkeypatch.setattr("pipeline.publish.rows.BLOCK_ROWS", 7)
    assert ledger(**columns).stored() == whole


def test_a_damaged_ledger_is_no_ledger():
    whole = ledger(y=[1, 2])
    assert [whole.since(whole.stored()[:cut], ["y"]) for cut in (0, 20, -3)] == [None] * 3


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(st.integers(0, 5)), st.lists(st.integers(0, 5)))
def test_every_unmatched_row_is_counted_once(old, new):
    changes = ledger(y=new).since(ledger(y=old).stored(), ["y"])
    assert changes.added + changes.revised == (Counter(new) - Counter(old)).total()
    assert changes.removed + changes.revised == (Counter(old) - Counter(new)).total()
