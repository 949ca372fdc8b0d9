"""What repeated times mean: a log of events, or a series with rows that were written twice."""

import pandas as pd

from pipeline.data.parts import Part
from pipeline.data.time.calendar import Calendar
from pipeline.formatting import counted


def is_log(part: Part) -> bool:
    """Whether the rows are events, of which a day may have any number."""
    if part.origin.source.events is not None:
        return part.origin.source.events
    return part.shares_times and not _is_series(
        pd.concat([part.frame[part.keys], part.skipped]), part.calendar
    )


def refuse_copies(part: Part, of_events: bool) -> None:
    """Two sales can be alike, but one day's total written twice would be counted twice."""
    source = part.origin.source
    if source.events or source.aggregate == "last" or not part.shares_times:
        return
    rows = part.frame.sort_index()
    copies = rows.duplicated()
    if copies.any() and (not of_events or _were_appended(part, rows, copies)):
        label = part.calendar.labels(part.times)[copies.idxmax()]
        more = f" ({counted(copies.sum(), 'row')} do so)" if copies.sum() > 1 else ""
        raise part.origin.fault(
            f"row {copies.idxmax()} repeats an earlier row for {label}{more}, and would be counted "
            "twice; remove the copies or, if each row is an event of its own, give the source "
            "`events: true`"
        )


def _is_series(keyed: pd.DataFrame, calendar: Calendar) -> bool:
    """Whether most times have one row, and the next time is one step on. Events that come at
    random manage that at most 37% of the time, whatever their rate."""
    time, *keys = keyed.columns
    rows_at = keyed.groupby([*keys, time], observed=True, dropna=False).size()
    steady = calendar.one_step_apart(rows_at.index.get_level_values(time).to_series())
    return 2 * ((rows_at.to_numpy()[:-1] == 1) & steady).sum() > len(steady)


def _were_appended(part: Part, rows: pd.DataFrame, copies: pd.Series) -> bool:
    """Whether a series was written out again further down, so that most of its times repeat."""
    once = rows[~copies]
    values = once.drop(columns=part.keys)
    return (
        part.origin.source.aggregate == "sum"
        and _is_series(once[part.keys], part.calendar)
        and _is_like_row_above(values).mean() < 0.5  # a log of one fixed fee is no series
        and _is_like_row_above(rows)[copies].mean() < 0.5
    )


def _is_like_row_above(rows: pd.DataFrame) -> pd.Series:
    return ((rows == rows.shift()) | (rows.isna() & rows.shift().isna())).all(axis=1)
