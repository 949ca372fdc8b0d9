"""The rows that `forecast` asks for: the next periods of each series, with known inputs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pipeline.config.schema import Config
from pipeline.config.terms import parse_term
from pipeline.data.table import Omission, Table
from pipeline.errors import ConfigError, TooFewRowsError
from pipeline.formatting import counted
from pipeline.results.messages import say

FEWEST_PERIODS = 10
MOST_SERIES = 2_000
KEY = ("forecast",)


def with_future(table: Table, config: Config) -> Table:
    """Rows with a blank response, and dated rows under `predict`, give the known predictors."""
    frame, time, calendar, count = table.frame, table.time, table.calendar, config.forecast
    if not count:
        return table
    if not (time and calendar):
        raise ConfigError("`forecast` needs rows in order of time; set `time`", KEY)
    keys = [table.series] if table.series and table.series != time else []
    answered = frame[list(parse_term(config.response, frame.columns).columns)].notna().all(axis=1)
    known = frame[answered]
    if known.duplicated([*keys, time]).any():
        mend = "name the column that tells the series apart, with `entity` or `by`"
        raise ConfigError(f"`forecast` needs one row per period, but `{time}` repeats; {mend}", KEY)
    periods = known[time].nunique()
    if periods < max(FEWEST_PERIODS, count):
        raise TooFewRowsError(
            f"too few rows to forecast {counted(count, calendar.period)}: that needs "
            f"{max(FEWEST_PERIODS, count):,} known ones, and there are {periods:,}; add rows, or "
            "lower `forecast`",
            KEY,
        )
    lasts = (
        known.dropna(subset=keys).drop_duplicates(keys, keep="last").sort_values(keys)
        if keys
        else known.tail(1)
    )
    if len(lasts) > MOST_SERIES:
        raise ConfigError(
            f"`forecast` takes up to {MOST_SERIES:,} series, and there are {len(lasts):,}", KEY
        )
    following = {last: calendar.following(last, count) for last in lasts[time].unique()}
    future = lasts.loc[lasts.index.repeat(count), keys].reset_index(drop=True)
    future[time] = pd.concat(map(following.get, lasts[time]), ignore_index=True)

    def places(rows: pd.DataFrame) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays(
            [*(rows[key].astype(str) for key in keys), calendar.periods(rows[time])]
        )

    wanted, blank = places(future), frame[~answered]
    is_wanted = places(blank).isin(wanted) if len(blank) else np.zeros(0, bool)
    given, extra, notes = [blank[is_wanted]], None, table.notes
    if table.asked is not None:
        if not {*keys, time} <= set(table.asked) or table.asked[[*keys, time]].isna().any(
            axis=None
        ):
            needed = " and ".join(f"`{name}`" for name in (*keys, time))
            raise ConfigError(
                f"with `forecast`, each row under `predict` needs its {needed}", ("predict",)
            )
        given.insert(0, table.asked)
        if places(table.asked).has_duplicates:
            raise ConfigError(
                "with `forecast`, `predict` may give each period only once", ("predict",)
            )
        last = calendar.periods(future[time]).max()
        if beyond := int((calendar.periods(table.asked[time]) > last).sum()):
            notes += (say("note.past_horizon", count=beyond),)
        if table.asked_extra is not None:
            extra = (
                table.asked_extra.set_axis(places(table.asked))
                .reindex(wanted)
                .reset_index(drop=True)
            )
    for rows in filter(len, given):
        rows = rows.set_axis(places(rows))
        rows = rows[~rows.index.duplicated()].reindex(wanted).reset_index(drop=True)
        for name in rows.columns.difference([*keys, time]):
            future[name] = (
                future[name].astype(rows[name].dtype).fillna(rows[name])
                if name in future
                else rows[name]
            )
    taken = blank.index[is_wanted]
    omitted = (Omission(say("left_out.future"), taken),) if len(taken) else ()
    return replace(
        table,
        frame=frame.drop(taken),
        asked=future,
        asked_extra=extra,
        left_out=(*table.left_out, *omitted),
        notes=notes,
    )
