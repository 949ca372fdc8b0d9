"""Read a column of dates, in one order of day and month that fits all of it."""

import pandas as pd

from pipeline.data.spellings import spell_out
from pipeline.errors import ConfigError


def typed_span(text: str) -> tuple[pd.Timestamp, pd.Timestamp]:
    spelt = spell_out(text)
    try:
        start = pd.Timestamp(spelt.year, spelt.month, spelt.day) if spelt else pd.Timestamp(text)
    except ValueError:
        raise ConfigError(f"`{text}` is not a date; write it as 2020-01-31") from None
    return start, start
