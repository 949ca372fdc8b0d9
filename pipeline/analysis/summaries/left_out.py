"""The rows that were left out: a few for the page, and all of them for a file."""

from collections.abc import Sequence

import pandas as pd

from pipeline.data.table import Omission, Table
from pipeline.results import LeftOut

ROWS_NAMED = 20


def summary_of(omission: Omission) -> LeftOut:
    rows = () if omission.source else tuple(omission.rows[:ROWS_NAMED].tolist())
    ids = () if omission.names is None else tuple(omission.names.iloc[:ROWS_NAMED])
    return LeftOut(omission.reason, omission.count, rows, ids, not omission.is_wanted)


def left_out_frame(omissions: Sequence[Omission], table: Table) -> pd.DataFrame:
    """Its `reason` is a place in `omissions`."""
    parts = []
    for at, each in enumerate(omissions):
        if not each.is_wanted:
            source, rows = (
                table.in_files(each.rows) if table.files else (each.source or None, each.rows)
            )
            names = None if each.names is None else each.names.array
            # A join's rows are counted in no file.
            columns = {"id": names, "source": source, "row": None if each.source else rows}
            parts.append(pd.DataFrame({**columns, "reason": at}))
    return pd.concat(parts).dropna(axis=1, how="all") if parts else pd.DataFrame()
