"""How the model did on rows that it had not seen."""

from pipeline.charts import Charts
from pipeline.formats import amount, percent
from pipeline.report.cells import digits_apart, figure, measured, share, with_unit
from pipeline.report.document import Column, Part, bullets, details, figures, numbers, table, text
from pipeline.results import Result, Trial


def validation(result: Result, charts: Charts) -> list[Part]:
    found = result.validation
    trials = [trial for trial in (found.holdout, found.cross_validation) if trial]
    parts = text(found.skipped)
    if trials:
        parts += [
            *_told(trials[0], result),
            *figures(charts.validation),
            *_scores(trials[0], result),
        ]
    for trial in trials[1:]:
        parts += details("Cross-validation", [*_told(trial, result), *_scores(trial, result)])
    return [*parts, *bullets(found.notes)]


def _told(trial: Trial, result: Result) -> list[Part]:
    response, miss = result.data.response, trial.worst_miss
    digits = digits_apart(miss.actual, miss.predicted)
    ours, naive = (amount(score.rmse, response.unit) for score in (trial.recommended, trial.naive))
    guess = f"a naive guess ({result.validation.naive_guess})"
    comparison = f"{share(trial.gain)} less than the {naive} of {guess}"
    if trial.gain < 0.005:
        comparison = f"no better than the {naive} of {guess}"
    worst = f"row {miss.id}" if miss.id.isdigit() and not result.data.span else miss.id
    return [
        *text(trial.method),
        *bullets(
            filter(
                None,
                [
                    f"The typical miss was {ours}: {comparison}.",
                    _coverage(trial, result),
                    f"The worst miss was {worst}: predicted "
                    f"{measured(miss.predicted, response, digits)}, "
                    f"actual {measured(miss.actual, response, digits)}.",
                ],
            )
        ),
    ]


def _coverage(trial: Trial, result: Result) -> str | None:
    coverage = trial.recommended.coverage
    if coverage is None:
        return None
    sentence = (
        f"{round(coverage * trial.rows):,} of {trial.rows:,} values ({share(coverage)}) fell "
        "inside "
        f"their likely range, which aims to hold {percent(result.confidence, 4)}."
    )
    ranges = ", ".join(f"{name} {share(value)}" for name, value in trial.coverage_by_range.items())
    return f"{sentence} By size of prediction: {ranges}." if ranges else sentence


def _scores(trial: Trial, result: Result) -> list[Part]:
    scores = {"Recommended": trial.recommended, "Declared": trial.declared}
    if trial.recommended == trial.declared:
        scores = {"The model": trial.declared}
    rows = (
        [name, figure(score.rmse), figure(score.mae), share(score.coverage), figure(score.width)]
        for name, score in {**scores, "Naive guess": trial.naive}.items()
    )
    columns = [
        Column("Model"),
        *numbers("Typical miss (RMSE)", "Mean miss (MAE)", "Inside range", "Width of range"),
    ]
    response = result.data.response
    return table(
        f"Errors in {with_unit(response.label, response.unit)} on unseen rows", columns, rows
    )
