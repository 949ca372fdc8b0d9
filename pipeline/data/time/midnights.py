"""Dates that were local midnights, until an export or a database wrote them in another zone."""

import re

import numpy as np
import pandas as pd

from pipeline.data.cells import Cells

# A mark of the zone, or a count of seconds or milliseconds since 1970.
MARKED_UTC = re.compile(r"(?i)\d\s*(z|utc|gmt|\+00(:?00)?)$|^\d{9,13}(\.0*)?$")
FURTHEST_EAST = pd.Timedelta(hours=14)
# Without a mark, a stamp earlier in the evening than this is more likely a closing time.
FURTHEST_UNMARKED = pd.Timedelta(hours=2)
SUMMER_TIME = pd.Timedelta(hours=1)
NOON = pd.Timedelta(hours=12)
FRIDAY = 4


def written_in_utc(cells: Cells) -> bool:
    first = cells.values.drop_null()[:1].to_pylist()
    return any(MARKED_UTC.search(str(cell).strip()) for cell in first)


def local_midnights(times: pd.Series) -> pd.Series:
    return (times + FURTHEST_EAST).dt.floor("D")


def are_early_midnights(times: pd.Series, in_utc: bool) -> bool:
    """Whether all fall one time zone before a midnight. Zones west of UTC keep their date."""
    known = times.dropna()
    midnights = known.dt.ceil("D")
    zones = pd.TimedeltaIndex((midnights - known).unique())
    if not (
        pd.Timedelta(0) < zones.min() <= zones.max() <= FURTHEST_EAST
        and zones.max() - zones.min() <= SUMMER_TIME
        and (zones == zones.round("15min")).all()  # which 23:59:59 is not
        and midnights.nunique() == known.nunique()
        and not (zones == NOON).all()  # the usual way to write a date that no zone can move
    ):
        return False
    on_firsts = bool((midnights.dt.day == 1).all())
    if not in_utc and not (zones.max() <= FURTHEST_UNMARKED and (on_firsts or len(zones) > 1)):
        return False
    weekdays = np.unique(known.dt.day_of_week)
    are_closing_times = len(weekdays) > 1 and weekdays.max() <= FRIDAY
    return on_firsts or not are_closing_times


def intended_days(instants: pd.Series) -> pd.Series | None:
    """The days that instants in UTC stand for, if they are its own midnights, or the starts of
    months in some other zone."""
    known = instants.dropna()
    if (known == known.dt.floor("D")).all():
        return instants
    days = local_midnights(known)
    zones = days - known
    in_one_zone = (
        zones.max() - zones.min() <= SUMMER_TIME and (zones == zones.dt.round("15min")).all()
    )
    month_starts = (days.dt.day == 1).all() and days.nunique() > 2 and not (zones == NOON).all()
    return local_midnights(instants) if in_one_zone and month_starts else None
