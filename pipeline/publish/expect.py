"""Hold the data to `expect`. The facts are stored, so an unchanged run can check them again."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from pipeline.config import values
from pipeline.config.delivery_keys import Expect
from pipeline.config.paths import local_files
from pipeline.config.schema import Config
from pipeline.errors import ConfigError, DataError
from pipeline.formatting import counted, duration, percent
from pipeline.publish import clock

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from pipeline.data.table import Table

NEEDED_KEYS = {"weights", "cluster", "by", "fixed_effects", "entity", "exposure", "trials"}
FIRST_YEAR = 1900  # a counter starts below this, and a date such as 202048 above


@dataclass(frozen=True)
class Facts:
    usable: int
    missing: (
        int | None
    )  # rows with a missing value, and periods with no row; only with `max_missing`
    expected: int  # the rows that there would be with none missing
    ends: datetime | None  # in local time; set only with `max_age`
    ends_with: str  # completes "the data is stale: ..."
    complete: int | None = None  # rows with every value; fewer than `usable` if some are imputed


def are_enough(facts: Facts | None, expect: Expect) -> bool:
    """Whether stored facts can tell if the data meets these expectations."""
    if not facts or (expect.max_age and not facts.ends):
        return False
    return facts.missing is not None or not expect.max_missing


def measure(table: Table, config: Config) -> Facts:
    from pipeline.data.table import lacking
    from pipeline.publish.rows import has_values

    answered = has_values(table, [config.response])
    needed = [*config.predictors]
    for names in config.model_dump(include=NEEDED_KEYS).values():
        needed += names if isinstance(names, tuple) else [names]
    complete = answered & has_values(table, needed)
    usable = answered if config.missing == "impute" else complete
    rows, absent = len(table.frame), 0
    if config.expect.max_missing and table.time and table.calendar and answered.any():
        # Rows after the last known response wait for a prediction; they are not missing.
        times = table.frame[table.time]
        due = times <= times[answered].max()
        undated = sum(o.count for o in table.left_out if o.reason == lacking(table.time))
        periods = table.calendar.periods(times[due])
        series = [table.frame[name][due] for name in (config.by, config.series) if name]
        # A row with no date may be the very one that a period lacks.
        rows, absent = len(periods), max(_absent(periods, series), undated)
    ends, ends_with = _end(table, usable, config) if config.expect.max_age else (None, "")
    whole = int(complete.sum())
    missing = rows - whole + absent if config.expect.max_missing else None
    return Facts(int(usable.sum()), missing, rows + absent, ends, ends_with, whole)


def _absent(periods: np.ndarray, series: list[pd.Series]) -> int:
    """Periods with no row: in the whole data or, in a panel, within each series' own span."""
    import pandas as pd

    from pipeline.data.time.calendar import distinct

    present = len(distinct(periods))
    overall = int(periods.max() - periods.min() + 1 - present)
    if not series or present == len(periods):
        return overall
    each = pd.Series(periods, series[0].index).groupby(series, observed=True)
    within = int((each.max() - each.min() + 1 - each.nunique()).sum())
    is_panel = within < len(periods)  # and not, say, customers who buy now and then
    return max(overall, within * is_panel)


def breach(facts: Facts, expect: Expect, age_only: bool = False) -> DataError | None:
    """The first expectation that the data breaks. A group is held to `max_age` alone."""

    def broken(key: str, finding: str) -> DataError:
        limit = f"`{key}` is {getattr(expect, key)}"
        return DataError(f"{finding}, and {limit}; check the source", ("expect", key))

    if expect.max_age and facts.ends:
        age = clock.now().replace(tzinfo=None) - facts.ends
        if age > values.duration(expect.max_age):
            return broken("max_age", f"the data is stale: {facts.ends_with} {duration(age)} ago")
    if age_only:
        return None
    if expect.min_rows is not None and facts.usable < expect.min_rows:
        return broken("min_rows", f"the data has only {counted(facts.usable, 'usable row')}")
    if expect.max_missing and facts.missing is not None:
        limit = values.count_or_share(expect.max_missing)
        share = facts.missing / max(facts.expected, 1)
        if (facts.missing if isinstance(limit, int) else share) > limit:
            gaps = f"{facts.missing:,} of {facts.expected:,} rows ({percent(share)})"
            return broken("max_missing", f"the data has gaps: {gaps} absent or lacking a value")
    return None


def loss(before: Facts, now: Facts, expect: Expect) -> DataError | None:
    """A column that goes blank is a loss too, even where its values would be imputed."""
    counts = [(before.usable, now.usable), (before.complete or 0, now.complete or 0)]
    for kind, (was, left) in zip(("usable", "complete"), counts, strict=True):
        if (was - left) / max(before.usable, 1) > expect.max_loss:
            return DataError(
                f"the {kind} rows fell from {was:,} to {left:,} since the last good run, and "
                f"`expect.max_loss` is {percent(expect.max_loss)}; check the source. If the loss "
                "is right, run once with `--force`, or raise `expect.max_loss`",
                ("expect", "max_loss"),
            )
    return None


def _end(table: Table, usable: pd.Series, config: Config) -> tuple[datetime | None, str]:
    """When the last usable period ended or, without dates, when the file was saved."""
    calendar = table.calendar
    if not (table.time and calendar) or (calendar.unit == "number" and calendar.period != "year"):
        _refuse_unread_dates(table, config)
        each = ({"dataset": (source,), "predict": ()} for source in config.dataset)
        sources = [local_files(config.model_copy(update=keys)) for keys in each]
        if not all(sources):
            raise ConfigError(
                "`max_age` needs dates to judge a URL or a database by; set `time` to their column",
                ("expect", "max_age"),
            )
        # Every source must be fresh. One that stacks many files is as fresh as its newest.
        saved = min(max(file.stat().st_mtime for file in files or ()) for files in sources)
        return datetime.fromtimestamp(saved), "the file was last saved"
    times = table.frame[table.time][usable]
    if times.empty:
        return None, ""
    # One mistyped date in the future must not make old data look fresh.
    tomorrow = clock.now().replace(tzinfo=None) + timedelta(days=1)
    past = times[times <= (tomorrow.year if calendar.unit == "number" else tomorrow)]
    last = (times if past.empty else past).tail(1)
    if calendar.unit == "number":
        ends = datetime(int(last.item()) + 1, 1, 1)
    else:
        unit = {"year": "Y", "quarter": "Q", "month": "M", "week": "D", "day": "D"}
        period = last.item().to_period(unit.get(calendar.period, "s"))
        ends = (period + 1).start_time.to_pydatetime()
    return ends, f"its last usable row, {calendar.labels(last).item()}, ended"


def _refuse_unread_dates(table: Table, config: Config) -> None:
    """A job that saves old rows again keeps the file fresh, so its age is a last resort."""
    key = ("expect", "max_age")
    if table.time and table.frame[table.time].min() >= FIRST_YEAR:
        raise ConfigError(
            f"`max_age` cannot read `{table.time}` as dates; give its `format` under `columns`", key
        )
    years = [name for name in table.header if name.strip().casefold() == "year"]
    if not (table.time or config.time) and (dated := [*table.date_columns, *years]):
        raise ConfigError(
            f"`max_age` needs the column that dates the rows, perhaps `{dated[0]}`; name it under "
            "`time`, or set `time: none` to judge by the file's age",
            key,
        )
