"""The running record. Expected scores are worked out by hand from the figures given."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pandas as pd
import pytest

from pipeline.errors import PipelineError
from pipeline.publish.forecasts import ForecastRecord
from pipeline.publish.history import FORECASTS, OpenPredictions, Past
from pipeline.results import Variable
from pipeline.results.runs import HorizonScore
from tests.helpers import csv_text, line_rows


class Runs:
    stored = b""

    def __call__(self, actual, response="y", **predicted):
        """Each prediction has a range of 2 either way. Return the newly scored."""
        values = pd.Series(predicted, dtype=float).reset_index(drop=True)
        analysis = SimpleNamespace(
            result=SimpleNamespace(data=SimpleNamespace(response=Variable(response, "", ""))),
            rows=pd.DataFrame({"id": list(actual), "actual": list(actual.values())}),
            predictions=pd.DataFrame({"value": values, "low": values - 2, "high": values + 2}),
            prediction_ids=list(predicted),
            prediction_horizons=list(range(1, len(predicted) + 1)),
        )
        past = Past(0, (), (), b"", self.stored, OpenPredictions(), None)
        self.record = ForecastRecord(past, response, response)
        scored = self.record.score(analysis)
        self.record.add(analysis, datetime(2024, 1, 1, tzinfo=UTC))
        self.stored = self.record.files()[FORECASTS]
        return [(s.id, s.horizon, s.predicted.estimate, s.actual, s.was) for s in scored]


def test_every_horizon_is_scored_and_corrected():
    run = Runs()
    assert run({"jan": 5}, feb=10, mar=20) == []
    assert run({"jan": 5, "feb": 11}, mar=15, apr=30) == [("feb", 1, 10, 11, None)]
    known = {"jan": 5, "feb": 11, "mar": 12}
    assert run(known) == [("mar", 1, 15, 12, None), ("mar", 2, 20, 12, None)]
    assert run.record.by_horizon() == (
        HorizonScore(1, 2, miss=2, bias=1, inside=1, ranged=2),
        HorizonScore(2, 1, miss=8, bias=8, inside=0, ranged=1),
    )
    assert run(known) == []
    assert run(known | {"feb": 4}) == [("feb", 1, 10, 4, 11)]
    assert run.record.by_horizon()[0] == HorizonScore(1, 2, 4.5, 4.5, 0, 2)
    assert run({"mar": 12}) == []  # as in a rolling window
    assert run.record.by_horizon()[0].count == 2


def test_a_rerun_from_one_origin_is_kept_and_counts_once():
    run = Runs()
    for value in (10, 10, 13):
        run({"jan": 5}, feb=value)
    assert run({"jan": 5, "feb": 12}) == [("feb", 1, 13, 12, None)]
    assert run.record.rows["value"].tolist() == [10, 13]


def test_a_value_that_is_withdrawn_is_no_longer_scored():
    run = Runs()
    run({"jan": 5}, feb=10), run({"jan": 5, "feb": 99}), run({"jan": 5}, feb=10)
    assert run.record.by_horizon() == ()


def test_another_response_neither_scores_nor_loses_a_prediction():
    run = Runs()
    run({"jan": 5}, feb=10)
    assert run({"feb": 700}, response="z") == []
    assert run({"feb": 11}) == [("feb", 1, 10, 11, None)]


def test_a_damaged_record_is_not_written_over():
    run = Runs()
    run({"jan": 5}, feb=10)
    run.stored = run.stored[:-20]
    with pytest.raises(PipelineError, match="damaged"):
        run({"jan": 5})


@pytest.mark.slow
def test_the_page_shows_the_record_and_a_correction(project):
    def run(known, revision=0):
        rows = [(1980 + x, x, y if x <= known else "") for x, y in line_rows(known + 2)]
        rows[30] = (2011, 31, rows[30][2] and 72 + revision)
        project.run(project.config(data=csv_text("year,x,y", rows), time="year", formats=["html"]))
        return project.text("sales/sales.html")

    run(30), run(31)
    assert "The record so far" in run(32)
    assert "73 (was 72)" in run(32, revision=1)
    assert len(pd.read_parquet(project.out / "sales" / FORECASTS)) >= 6
