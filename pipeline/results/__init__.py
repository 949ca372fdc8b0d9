"""What an analysis found. `results.json` is a `Result`; pages only display it.

Every number is finite or None. `Words` are messages until `report.wording` makes them
plain text, as they are stored. Code may pass them on, but never looks inside.
"""

import math
from dataclasses import dataclass, field
from typing import Literal

from pipeline.results.messages import Message, Words

SCHEMA = 1
Status = Literal["pass", "caution", "fail", "skipped"]
Level = Literal["sound", "caution", "unsound"]
Shift = Literal["shrinks", "vanishes", "grows", "reverses", "holds"]
LEVELS: tuple[Level, ...] = ("sound", "caution", "unsound")


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float | None  # None where the rows are too few to say
    high: float | None


# The data


@dataclass(frozen=True)
class LeftOut:
    reason: Words  # completes "490 rows ...": "with no value for Lot frontage"
    count: int
    rows: tuple[int, ...]  # the first few
    ids: tuple[str, ...] = ()  # their names, where rows have any
    in_file: bool = False  # left_out.csv has them all


@dataclass(frozen=True)
class Variable:
    name: str
    label: Words
    unit: str
    # For a number: mean, sd, min, q1, median, q3, max. For a category: rows per level.
    summary: dict[str, float] = field(default_factory=dict)
    levels: dict[str, int] = field(default_factory=dict)
    is_year: bool = False  # written 2018, not 2,018
    # Of the response: a chance runs from 0 to 1, and is that of `event` where that is a word.
    kind: Literal["number", "chance", "count"] = "number"
    event: str | None = None
    per: Words = ""  # the label of its exposure


@dataclass(frozen=True)
class Correlations:
    labels: tuple[Words, ...]  # the response, then the numeric predictors
    covariance: tuple[tuple[float | None, ...], ...]
    pearson: tuple[tuple[float | None, ...], ...]
    p: tuple[float | None, ...]  # of each one's correlation with the response


@dataclass(frozen=True)
class DataSummary:
    rows_read: int
    rows_used: int
    left_out: tuple[LeftOut, ...]
    notes: tuple[Words, ...]  # sentences: what was skipped or assumed
    response: Variable  # in its own units: `price` where the model has `log(price)`
    predictors: tuple[Variable, ...]
    correlations: Correlations
    span: tuple[str, str] | None  # the first and last period, where there is time
    period: str  # "month", "day"...; "period" if irregular; "row" without time
    hash: str
    entity: Words = ""  # the label of the column that tells the series or groups apart


@dataclass(frozen=True)
class Imputation:
    filled: dict[Words, int]  # cells, by label
    complete_rows: int
    complete_effects: dict[str, Interval]  # the declared effects on those rows, by predictor


# One model


@dataclass(frozen=True)
class Coefficient:
    term: str
    label: Words
    estimate: float
    se: float | None
    t: float | None
    p: float | None
    low: float | None
    high: float | None
    standardised: float | None


# A switch is a number with two values; a step switches on at a date and stays on.
EffectKind = Literal["number", "level", "switch", "trend", "step"]
Claim = Literal["higher", "lower", "unclear", "withheld"]


@dataclass(frozen=True)
class OtherFigure:
    """The same effect, by another model that one could defend."""

    # with_slips, without_strays, without_season, without_trend, with_remedies, pooled, declared,
    # of_the_mean or without_controls
    step: str
    claim: Claim
    per_step: Interval
    percent: Interval | None
    elasticity: Interval | None
    differs: bool  # from the reported figure, materially and beyond chance


@dataclass(frozen=True)
class Effect:
    """How the mean response moves with one predictor, or one level against the reference."""

    predictor: str  # "area" or "pool[yes]"
    label: Words
    unit: str
    # The mean change per unit, over the rows, in the response's own units: for a yes-or-no, in its
    # chance. Where it builds up over time, the total.
    estimate: float
    se: float | None
    low: float | None
    high: float | None
    p: float | None
    claim: Claim  # what may be said: "withheld" where the checks undermine it, whatever its p
    per_step: Interval  # `estimate` and its ends, times `step`
    over_range: Interval  # the change across `typical`; for a level, the same as `per_step`
    step: float = 1  # a round amount of the predictor
    typical: tuple[float, float] | None = None  # its 10th and 90th percentile, or its two values
    level: str | None = None
    reference: str | None = None
    percent: Interval | None = None  # per step, where effects multiply, or of a step: 4.7 is 4.7%
    elasticity: Interval | None = None  # per cent per per cent, with logs on both sides
    # A curve's `estimate` is an average; one that turns has opposite signs at its two ends.
    shape: Literal["straight", "curved", "turns"] = "straight"
    # Per step, in the parts that differ most: {"before 2020-03": ..., "from 2020-03": ...},
    # {"where Area is 40 to 55": ..., ...} or {"where Pool is yes": ...}.
    parts: dict[Words, Interval] = field(default_factory=dict)
    caveat: Words | None = None  # a sentence; always set when the claim is withheld
    variable: str = ""  # "pool", for "pool[yes]"
    kind: EffectKind = "number"
    since: str | None = None  # when a step began
    total: Interval | None = None  # of a step, over all the rows since then
    immediate: Interval | None = None  # per unit, within the period, where more follows later
    ratio: Interval | None = None  # per step, of chances or of counts
    # The mean response if every row had the reference, and if it had this level. For a step, the
    # mean of the rows since then, without it and with it. With an exposure, per unit of that.
    baseline: Interval | None = None
    mean: Interval | None = None
    term_p: float | None = None  # of all of a category's levels together, by which it is judged
    varies: bool = False  # the parts differ, materially and beyond chance
    parts_percent: dict[Words, Interval] = field(default_factory=dict)  # where it has `percent`
    basis: Literal["rows", "within", "between"] = "rows"  # the last two: of absorbed levels
    others: tuple[OtherFigure, ...] = ()


@dataclass(frozen=True)
class FitSummary:
    n: int
    df_model: int
    df_residual: int
    r2: float | None
    adj_r2: float | None
    f: float | None
    f_p: float | None
    f_critical: float | None
    mse: float | None  # on the scale of the model's response, as is `rmse`, its root
    rmse: float | None
    aic: float | None  # in the response's own units, so that transforms compare
    bic: float | None
    exact: bool
    deviance: float | None = None  # for a family, whose R² is the share of deviance explained
    theta: float | None = None  # of a negative binomial: the variance is μ + μ² / theta
    absorbed: int = 0  # levels of fixed effects; R² is then that within them


@dataclass(frozen=True)
class AnovaRow:
    source: Words  # each term in turn, then "Model", "Residual" and "Total"
    df: int
    sum_of_squares: float
    mean_square: float | None
    f: float | None
    p: float | None


@dataclass(frozen=True)
class Statistic:
    """One test or measure. One that could not run has only a `note`, saying why."""

    label: Words
    statistic: float | None = None
    p: float | None = None
    note: Words = ""


@dataclass(frozen=True)
class Finding:
    title: Words  # "Even spread"
    fault: Words  # what a failure is called within a sentence: "an uneven spread"
    question: Words  # "Are the errors about the same size everywhere?"
    status: Status
    reason: Words  # a sentence or two: the size of the problem, or why the check was skipped
    stakes: Words  # a sentence: what a failure does to the conclusions
    tests: dict[str, Statistic] = field(default_factory=dict)


@dataclass(frozen=True)
class UnusualRow:
    row: int
    id: str
    actual: float  # in the response's own units, as is `fitted`
    fitted: float
    studentised: float | None
    leverage: float
    cooks_distance: float | None
    dfbetas: float | None  # the most that it moves a coefficient, in standard errors
    why: Words  # "far from the model's value", "unusual predictor values"...


@dataclass(frozen=True)
class EffectsModel:
    """The model that the reported effects come from."""

    response: str
    predictors: tuple[str, ...]
    family: str
    fixed_effects: tuple[str, ...]
    remedies: tuple[str, ...]
    description: Words
    errors: Literal["classical", "robust", "hac", "cluster"]  # the last is CR2
    terms: tuple[Coefficient, ...]
    rows: int
    set_aside: tuple[str, ...]  # the id of each slip
    fillings: int = 0  # of blank cells, by multiple imputation
    differences: bool = False


@dataclass(frozen=True)
class Model:
    response: str
    predictors: tuple[str, ...]
    remedies: tuple[str, ...]
    description: Words  # "log of Flu cases on Temperature and season, with robust errors"
    equation: Words
    errors: Literal["classical", "robust", "hac", "cluster"]
    terms: tuple[Coefficient, ...]
    redundant: tuple[Words, ...]  # labels of terms left out as exact copies of earlier ones
    effects: tuple[Effect, ...]  # in the order of the config
    fit: FitSummary
    anova: tuple[AnovaRow, ...]
    assumptions: dict[str, Finding]
    unusual_rows: tuple[UnusualRow, ...]  # most influential first
    without_unusual: dict[str, Interval]  # each effect per step without them, by predictor
    set_aside: tuple[str, ...]  # the id of every row that the fit leaves out or gives no weight
    impossible: Words | None  # a sentence, if some fitted values cannot occur
    differences: bool = False  # it compares changes from one period to the next
    family: str = "normal"
    effects_model: EffectsModel | None = None  # of the recommended model; the rest is what predicts


# Diagnosis and treatment


@dataclass(frozen=True)
class Treatment:
    remedy: str
    cause: str
    action: Words  # "Model the logarithm of Flu cases"
    fixes: bool  # False if it only allows for the fault
    outcome: Words  # a sentence: what it gained, or why it lost


@dataclass(frozen=True)
class Diagnosis:
    causes: tuple[str, ...]  # root causes in the declared model, the weightiest first
    consequences: dict[str, str]  # a failed check that is no cause, and the cause behind it
    untreated: tuple[str, ...]  # causes that the recommended model neither fixes nor allows for
    applied: tuple[Treatment, ...]
    rejected: tuple[Treatment, ...]
    pin: str  # YAML that reproduces the recommended model
    notes: tuple[Words, ...]
    shared_trend: bool = False  # the response drifts, and so does a predictor
    for_effects: tuple[Treatment, ...] = ()  # `applied` is what the model that predicts has


@dataclass(frozen=True)
class Reason:
    level: Level
    text: Words  # one plain sentence
    assumption: str | None = None  # `accept` silences the alarm for this one
    code: str = ""  # of its sentence

    def __post_init__(self) -> None:
        if isinstance(self.text, Message):
            object.__setattr__(self, "code", self.text.code)


@dataclass(frozen=True)
class Verdict:
    effects: Level
    predictions: Level
    effects_reasons: tuple[Reason, ...]  # worst first; never empty
    predictions_reasons: tuple[Reason, ...]


# Comparisons


@dataclass(frozen=True)
class Rival:
    name: Words
    description: Words
    coefficients: int
    adj_r2: float | None
    aic: float | None
    error: float | None  # leave-one-out RMSE in the response's own units
    best: bool
    f: float | None = None  # against the declared model, where one holds the other
    f_p: float | None = None
    note: Words = ""


@dataclass(frozen=True)
class Comparison:
    rows: int
    models: tuple[Rival, ...]  # the declared model first
    note: Words  # a sentence on the rows and scale that they share


@dataclass(frozen=True)
class Contribution:
    """What one term adds to the others, in the declared model."""

    term: str
    label: Words
    r2_gain: float
    f: float | None
    p: float | None
    error_change: float | None  # in leave-one-out error without it: 0.12 is 12% worse
    needed: bool


@dataclass(frozen=True)
class ControlShift:
    """A predictor's coefficient alone, and beside the control that moves it most."""

    predictor: str
    label: Words
    control: Words  # its label
    alone: Interval
    controlled: Interval
    change: Shift


@dataclass(frozen=True)
class TwinAlternative:
    """Another way to handle predictors that nearly repeat each other."""

    name: Words  # "Keep only WTI", "Combine them", "Ridge"
    coefficients: dict[Words, float]  # of the twins, by label
    error: float | None  # leave-one-out RMSE on the model's scale


# Unseen rows


@dataclass(frozen=True)
class Score:
    rmse: float
    mae: float
    coverage: float | None = None  # the share of rows inside their interval
    width: float | None = None
    interval_score: float | None = None  # width, plus a penalty for each miss: lower is better
    deviance: float | None = None  # per row, of a chance or a count
    auc: float | None = None  # how often an event got a higher chance than a case without it


@dataclass(frozen=True)
class Miss:
    id: str
    actual: float
    predicted: float


@dataclass(frozen=True)
class Trial:
    method: Words  # a sentence: which rows were held out
    rows: int
    recommended: Score
    declared: Score
    naive: Score
    gain: float  # 0.4: its deviance if it has one, else its mean miss, is 40% below the guess's
    coverage_by_range: dict[str, float]  # "low", "middle" and "high" predictions
    worst_miss: Miss | None  # None with `anonymous`
    remedied: Score | None = None  # of the remedies, where they lost and were dropped
    latest_rows: int = 0  # in time: the last stretch, and the gain there
    latest_gain: float | None = None
    miscalibration: float | None = None  # the mean gap between chance and share, if beyond chance
    distinct_rows: int = 0  # of forecasts, which predict each row from several origins
    by_horizon: tuple[Score, ...] = ()  # the same, from one period ahead on


@dataclass(frozen=True)
class Validation:
    skipped: Words | None  # why no rows could be held out
    naive_guess: Words = ""  # "the average", "the last known value"...
    holdout: Trial | None = None
    cross_validation: Trial | None = None
    notes: tuple[Words, ...] = ()
    fell_back: bool = False  # the remedies lost, so a plainer model predicts

    @property
    def main_trial(self) -> Trial | None:
        """The one that tested more rows, on which the verdicts rest."""
        return self.cross_validation or self.holdout


@dataclass(frozen=True)
class Prediction:
    inputs: dict[Words, str]  # as written for readers, by label
    value: float | None
    low: float | None
    high: float | None
    note: Words
    declared: Interval | None  # what the declared model says, where it differs
    case: int = 0  # its row of predictions.csv, from 1
    when: str | None = None  # its period
    parts: dict[str, float] = field(default_factory=dict)  # level, trend, season and predictors


@dataclass(frozen=True)
class Forecast:
    horizon: int  # the most periods ahead
    assumed: tuple[Words, ...]  # a sentence on each predictor whose future was not given
    weights: dict[str, float]  # of the regression, and of each adaptive model beside it
    predictors_help: bool | None  # whether earlier forecasts were better with them than without


@dataclass(frozen=True)
class Predictions:
    count: int
    flagged: int  # how many have a note
    kind: Literal["mean", "median"]
    first: tuple[Prediction, ...]  # predictions.csv has them all
    asked: bool = True  # False if they are only of rows whose response happens to be blank
    blank: int = 0  # how many could not be predicted
    extrapolated: int = 0
    forecast: Forecast | None = None
    # What a headline gives. Along one series, the first and the one furthest from it; otherwise
    # the lowest and the highest, of the first period if they are dated.
    quoted: tuple[Prediction, ...] = ()


@dataclass(frozen=True)
class Result:
    confidence: float
    data: DataSummary
    declared: Model
    recommended: Model
    diagnosis: Diagnosis
    verdict: Verdict
    leading: tuple[str, ...]  # predictors of the recommended effects, the weightiest first
    validation: Validation
    predictions: Predictions | None
    comparison: Comparison | None
    contributions: tuple[Contribution, ...]
    smaller_model: tuple[Words, ...] | None  # labels of fewer terms that predict as well
    controls: tuple[ControlShift, ...]
    twin_alternatives: tuple[TwinAlternative, ...]
    imputation: Imputation | None
    focus: tuple[str, ...] = ()  # the variables that the config says the report is about
    schema: int = SCHEMA


@dataclass(frozen=True)
class GroupDifference:
    """Whether one effect differs between the groups of a `by` report (Cochran's Q)."""

    predictor: str
    label: Words
    groups: int  # how many had an effect that could be compared
    q: float | None
    p: float | None
    differs: bool | None  # None where fewer than two could
