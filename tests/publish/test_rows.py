from collections import Counter

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.data.table import Table
from pipeline.publish.rows import Ledger, RowChanges


def ledger(id=None, **columns):
    frame = pd.DataFrame(columns).astype({"y": float} | ({id: "category"} if id else {}))
    table = Table(frame.set_axis(range(1, len(frame) + 1)), len(frame), id=id)
    return Ledger.of(table, "y")


def test_rows_with_names():
    old = ledger("name", name=["a", "b", "c", "d"], y=[1, 2, 3, None])
    new = ledger("name", name=["e", "d", "b", "a"], y=[5, 4, 9, 1])
    assert new.since(old.stored(), True) == RowChanges(2, 1, 1, ("b",))


def test_a_row_put_on_top_revises_no_other():
    assert ledger(y=[9, 1, 2, 2]).since(ledger(y=[1, 2, 2]).stored(), True) == RowChanges(1, 0)


def test_a_new_predictor_revises_no_row():
    new = ledger(y=[1, 2, 3], x=[4.0, 5.0, 6.0])
    assert new.since(ledger(y=[1, 2]).stored(), False) == RowChanges(1, 0)


def test_a_damaged_ledger_is_no_ledger():
    whole = ledger(y=[1, 2])
    assert [whole.since(whole.stored()[:cut], True) for cut in (0, 20, -3)] == [None] * 3


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(st.integers(0, 5)), st.lists(st.integers(0, 5)))
def test_every_unmatched_row_is_counted_once(old, new):
    changes = ledger(y=new).since(ledger(y=old).stored(), True)
    assert changes.added + changes.revised == (Counter(new) - Counter(old)).total()
    assert changes.removed + changes.revised == (Counter(old) - Counter(new)).total()
