"""How the model did on rows that it had not seen."""

from pipeline.formatting import amount, percent
from pipeline.report.cells import digits_apart, figure, measured, share, with_unit
from pipeline.report.document import (
    Column,
    Part,
    bullets,
    details,
    figures,
    headed,
    note,
    numbers,
    table,
    text,
)
from pipeline.results import Result, Trial
from pipeline.results.charts import Charts

LEAST_GAIN = 0.005  # less would be written as 0%


def validation(result: Result, charts: Charts) -> list[Part]:
    found = result.validation
    # Cross-validation tests more rows, so the verdict and the chart rest on it where it ran.
    trials = [trial for trial in (found.cross_validation, found.holdout) if trial]
    parts = text(found.skipped)
    for trial in trials[:1]:
        parts += text(trial.method) + bullets(_told(trial, result))
        parts += figures(charts.validation) + _scores(trial, result)
    parts += note(*found.notes)
    for trial in trials[1:]:
        miss, *rest = _told(trial, result)
        more = details("Its figures", bullets(rest) + _scores(trial, result))
        parts += headed("A second test", text(trial.method, miss) + more)
    return parts


def _told(trial: Trial, result: Result) -> list[str]:
    if result.recommended.fit.exact:
        return ["The formula gave every value, to within rounding."]
    response, miss = result.data.response, trial.worst_miss
    ours, naive = (amount(score.mae, response.unit) for score in (trial.recommended, trial.naive))
    comparison = f"{share(min(trial.gain, 0.999))} less than"
    if trial.gain < LEAST_GAIN:
        comparison = "worse than" if trial.gain < -LEAST_GAIN else "no better than"
    digits = digits_apart(miss.actual, miss.predicted)
    predicted, actual = (measured(each, response, digits) for each in (miss.predicted, miss.actual))
    row = f"row {miss.id}" if miss.id.isdigit() and not result.data.span else miss.id
    return [
        f"The average miss was {ours}, {comparison} the {naive} from a naive guess "
        f"({result.validation.naive_guess}).",
        *_coverage(trial, result),
        f"The worst miss was for {row}: {predicted} predicted, {actual} in fact.",
    ]


def _coverage(trial: Trial, result: Result) -> list[str]:
    coverage = trial.recommended.coverage
    if coverage is None:
        return []
    inside = (
        f"The likely ranges held {round(coverage * trial.rows):,} of {trial.rows:,} values "
        f"({share(coverage)}), against an aim of {percent(result.confidence, 4)}."
    )
    thirds = ", ".join(f"{name} {share(value)}" for name, value in trial.coverage_by_range.items())
    return [f"{inside} By size of prediction: {thirds}." if thirds else inside]


def _scores(trial: Trial, result: Result) -> list[Part]:
    if result.recommended.fit.exact:
        return []
    scores = {"Recommended": trial.recommended, "Declared": trial.declared}
    if trial.recommended == trial.declared:
        scores = {"The model": trial.declared}
    rows = (
        [
            name,
            *(figure(size, 3) for size in (each.mae, each.rmse)),
            share(each.coverage),
            *(figure(size, 3) for size in (each.width, each.interval_score)),
        ]
        for name, each in {**scores, "Naive guess": trial.naive}.items()
    )
    titles = ("Average miss (MAE)", "RMSE", "Inside range", "Width of range", "Interval score")
    response = with_unit(result.data.response.label, result.data.response.unit)
    return table(f"Misses in {response} on unseen rows", [Column("Model"), *numbers(*titles)], rows)
