"""How the model did on rows that it had not seen."""

from dataclasses import replace

from pipeline.report import document as doc
from pipeline.report.cells import digits_apart, distance, figure, fixed, measured, share, with_unit
from pipeline.results import Result, Score, Trial
from pipeline.results.charts import Charts
from pipeline.results.messages import Words, say

LEAST_GAIN = 0.005  # less would be written as 0%
SCORES = "mae rmse deviance auc inside width interval_score"


def validation(result: Result, charts: Charts) -> list[doc.Part]:
    found = result.validation
    # Cross-validation tests more rows, so the verdict and the chart rest on it where it ran.
    trials = [trial for trial in (found.cross_validation, found.holdout) if trial]
    parts = doc.text(found.skipped)
    for trial in trials[:1]:
        parts += doc.text(trial.method) + doc.bullets(_told(trial, result))
        parts += doc.figures(charts.validation) + _scores(trial, result)
        parts += _by_horizon(trial, result)
    parts += doc.note(say("unseen.fell_back") if found.fell_back else None, *found.notes)
    for trial in trials[1:]:
        miss, *rest = _told(trial, result)
        more = doc.details(say("unseen.figures"), doc.bullets(rest) + _scores(trial, result))
        parts += doc.headed(say("unseen.second"), doc.text(trial.method, miss) + more)
    return parts


def _told(trial: Trial, result: Result) -> list[Words]:
    if result.recommended.fit.exact:
        return [say("unseen.exact")]
    response, miss, guess = result.data.response, trial.worst_miss, result.validation.naive_guess
    ours, naive = (distance(score.mae, response) for score in (trial.recommended, trial.naive))
    no_gain = "unseen.worse" if trial.gain < -LEAST_GAIN else "unseen.no_better"
    code = no_gain if trial.gain < LEAST_GAIN else "unseen.better"
    by_deviance = trial.recommended.deviance is not None
    if by_deviance:
        ours, naive = (figure(s.deviance, 3) or "" for s in (trial.recommended, trial.naive))
    figures = {"miss": ours, "naive": naive, "gain": share(min(trial.gain, 0.999))}
    said = [
        say(code, guess=guess, measure=say("unseen.measure", deviance=by_deviance), **figures),
        _coverage(trial, result.confidence),
    ]
    if miss is None:
        return said
    digits = digits_apart(miss.actual, miss.predicted)
    predicted, actual = (measured(each, response, digits) for each in (miss.predicted, miss.actual))
    row = say("unseen.row", id=miss.id) if miss.id.isdigit() and not result.data.span else miss.id
    return [*said, say("unseen.worst", row=row, predicted=predicted, actual=actual)]


def _coverage(trial: Trial, aim: float) -> Words:
    if (coverage := trial.recommended.coverage) is None:
        return ""
    counts = {"inside": round(coverage * trial.rows), "rows": trial.rows}
    thirds = [(name, share(value)) for name, value in trial.coverage_by_range.items()]
    by_size = say("unseen.by_size", thirds=thirds) if thirds else None
    return doc.together(say("unseen.coverage", share=share(coverage), aim=aim, **counts), by_size)


def _scores(trial: Trial, result: Result) -> list[doc.Part]:
    if result.recommended.fit.exact:
        return []
    scores = {"column.recommended": trial.recommended, "column.declared": trial.declared}
    if trial.recommended == trial.declared:
        scores = {"appendix.model.only": trial.declared}
    scores |= {"unseen.remedied": trial.remedied} if trial.remedied else {}
    scores["unseen.naive"] = replace(trial.naive, auc=None)  # one guess for all ranks nothing
    rows = ([say(code), *_cells(score)] for code, score in scores.items())
    caption = say("unseen.table", response=with_unit(result.data.response))
    return doc.table(caption, doc.columns("model", SCORES), rows)


def _by_horizon(trial: Trial, result: Result) -> list[doc.Part]:
    rows = (
        [say("changes.ahead", count=ahead, period=result.data.period), *_cells(score)]
        for ahead, score in enumerate(trial.by_horizon, 1)
    )
    table = doc.table(say("unseen.by_horizon"), doc.columns("ahead", SCORES), rows)
    return doc.details(say("unseen.horizons"), table if trial.by_horizon[1:] else [])


def _cells(score: Score) -> list[Words | None]:
    misses = [figure(size, 3) for size in (score.mae, score.rmse, score.deviance)]
    ranges = [share(score.coverage), figure(score.width, 3), figure(score.interval_score, 3)]
    return [*misses, fixed(score.auc), *ranges]
