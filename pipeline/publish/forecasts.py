"""The running record: every prediction made for a named row, and what the row turned out to be."""

import io
from collections.abc import Iterator
from datetime import datetime

import numpy as np
import pandas as pd

from pipeline.analysis.analyse import Analysis
from pipeline.errors import PipelineError
from pipeline.publish.history import FORECASTS, Past
from pipeline.results import Interval, finite
from pipeline.results.runs import HorizonScore, ScoredPrediction

SCHEMA = 1
MOST_NEWLY_SCORED = 100  # in one history entry; the record itself has them all
COLUMNS = {
    "response": "str",
    "id": "str",
    "horizon": "Int64",  # periods past the last response; missing where that has no meaning
    "made_at": "str",  # ISO 8601, in the zone of the run
    **dict.fromkeys(("value", "low", "high", "actual"), "float64"),
}
SAME_TARGET = ["response", "id", "horizon"]
SAME_PREDICTION = [*SAME_TARGET, "value", "low", "high"]


class ForecastRecord:
    def __init__(self, past: Past, response: str, term: str) -> None:
        """`response` is the column, and `term` how the config writes it, such as log(price)."""
        self.response = response
        if past.forecasts:
            self.rows = _read(past.forecasts)
        else:
            self.rows = _typed(pd.DataFrame(_migrated(past, response, term), columns=[*COLUMNS]))

    def score(self, analysis: Analysis) -> tuple[ScoredPrediction, ...]:
        """Bring the actual values up to date. Return the predictions for which they are news."""
        rows, known = self.rows, analysis.rows
        ours, before = rows["response"] == self.response, rows["actual"]
        if not ours.any():
            return ()
        arrived = known[known["id"].isin(rows["id"].unique())].drop_duplicates("id", keep=False)
        actual = rows["id"].map(arrived.set_index("id")["actual"]).astype(float)
        # A row that has left the data keeps its value. One that is predicted again has lost it.
        withdrawn = rows["id"].isin(analysis.prediction_ids)
        rows["actual"] = actual.fillna(before.mask(withdrawn)).where(ours, before)
        scored = self._scored()
        news = scored[~np.isclose(scored["actual"], before[scored.index], rtol=1e-12, atol=0)]
        return tuple(
            ScoredPrediction(
                row.id,
                datetime.fromisoformat(row.made_at),
                Interval(row.value, finite(row.low), finite(row.high)),
                row.actual,
                None if np.isnan(row.low + row.high) else bool(row.inside),
                None if pd.isna(row.horizon) else int(row.horizon),
                finite(before[row.Index]),
            )
            for row in news.sort_values(["id", "horizon"]).head(MOST_NEWLY_SCORED).itertuples()
        )

    def add(self, analysis: Analysis, now: datetime) -> None:
        if analysis.predictions is None:
            return
        new = analysis.predictions[["value", "low", "high"]].assign(
            response=self.response,
            id=analysis.prediction_ids,
            horizon=analysis.prediction_horizons or None,
            made_at=now.isoformat(),
            actual=np.nan,
        )
        if analysis.result.data.response.kind == "chance":  # its range is not meant to hold 0 or 1
            new = new.assign(low=np.nan, high=np.nan)
        # Several scenarios for one period are no forecast, and nor is a row that is already known.
        ids = new["id"]
        named = ids.notna() & ~ids.duplicated(keep=False) & ~ids.isin(analysis.rows["id"])
        new = _typed(new[named & np.isfinite(new["value"])])
        latest = self.rows.drop_duplicates(SAME_TARGET, keep="last")
        repeated = pd.concat([latest, new]).duplicated(SAME_PREDICTION).to_numpy()[len(latest) :]
        self.rows = pd.concat([self.rows, new[~repeated]], ignore_index=True)

    def by_horizon(self) -> tuple[HorizonScore, ...]:
        scored = self._scored()
        return tuple(
            HorizonScore(
                None if pd.isna(horizon) else int(horizon),
                len(rows),
                float((rows["value"] - rows["actual"]).abs().mean()),
                float((rows["value"] - rows["actual"]).mean()),
                int(rows["inside"].sum()),
                int((rows["low"] + rows["high"]).count()),
            )
            for horizon, rows in scored.groupby("horizon", dropna=False)
        )

    def files(self) -> dict[str, bytes]:
        self.rows.attrs = {"schema": SCHEMA}
        return {FORECASTS: self.rows.to_parquet(index=False)} if len(self.rows) else {}

    def _scored(self) -> pd.DataFrame:
        """Of several predictions from one origin the last counts, so reruns add no weight."""
        rows = self.rows[self.rows["response"] == self.response]
        rows = rows.drop_duplicates(SAME_TARGET, keep="last").dropna(subset="actual")
        # An exact fit has a range of no width, and rounding is no miss.
        exact = np.isclose(rows["actual"], rows["value"], rtol=1e-9, atol=0) & rows["low"].notna()
        return rows.assign(inside=rows["actual"].between(rows["low"], rows["high"]) | exact)


def _typed(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[[*COLUMNS]].astype(COLUMNS)


def _read(stored: bytes) -> pd.DataFrame:
    try:
        rows = pd.read_parquet(io.BytesIO(stored))
        if rows.attrs.get("schema", SCHEMA) <= SCHEMA:
            return _typed(rows)
    except (OSError, ValueError, KeyError):
        pass
    # Unlike the other files it cannot be made again, so it is never written over.
    raise PipelineError(
        f"{FORECASTS} is damaged, or was written by a later release; restore it, upgrade the "
        "pipeline, or delete it to start a new record"
    )


def _migrated(past: Past, response: str, term: str) -> Iterator[tuple]:
    """Release 0.1.0 kept a row's latest prediction: in a file, then in the entry that scored it."""
    for entry in past.entries:
        if entry.method == 1 and entry.changes and entry.conclusions:
            for each in entry.changes.scored:
                made = each.made_at.isoformat(), *vars(each.predicted).values()
                yield entry.conclusions.response, each.id, None, *made, each.actual
    waiting = past.open_predictions
    for name, row in waiting.rows.items():
        made = row.made_at.isoformat(), *vars(row.predicted).values()
        yield response if waiting.response == term else waiting.response, name, None, *made, None
