"""One model, as a value, read from a config's keys."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pipeline.analysis.design.row_names import rows_named
from pipeline.config.model_keys import Errors, FamilyName, ModelKeys
from pipeline.config.terms import CALENDAR_TERMS, IN_TIME, SPREAD_TERMS, Term, column, parse_term
from pipeline.data.table import Table
from pipeline.errors import ConfigError, Key

INVERTIBLE = ("log", "log1p", "sqrt", "power")
FOR_PREDICTIONS = ("variance", "robust_fit", "intervals", "bounded", "adaptive")
AFTER_FITTING = ("errors", "intervals", "bounded", "adaptive")
CURVES = ("poly", "spline")


@dataclass(frozen=True)
class ModelSpec:
    response: Term
    terms: tuple[Term, ...]
    intercept: bool = True
    weights: Term | None = None
    cluster: Term | None = None
    errors: Errors = "auto"
    fixed_effects: tuple[Term, ...] = ()
    family: FamilyName = "normal"
    exposure: Term | None = None
    trials: Term | None = None
    variance: tuple[Term, ...] = ()
    autoregression: tuple[int, ...] = ()
    differences: bool = False
    robust_fit: bool = False
    exclude: tuple[int, ...] = ()  # source rows
    since: str | None = None
    intervals: Literal["normal", "empirical"] = "normal"
    bounded: bool = False
    adaptive: bool = False

    @property
    def outcome(self) -> Term:
        """The response in its own units: `price`, where the model has `log(price)`."""
        return self.response.parts[0] if self.response.function in INVERTIBLE else self.response

    @cached_property
    def terms_with(self) -> dict[Term, list[Term]]:
        """Each variable, and the terms that it is in."""
        found: dict[Term, list[Term]] = {}
        for term in self.terms:
            for variable in variables_of(term):
                found.setdefault(variable, []).append(term)
        return found

    @property
    def variables(self) -> tuple[Term, ...]:
        return tuple(self.terms_with)

    @cached_property
    def pasts(self) -> dict[Term, Term]:
        """Each variable that is a lag, and the term whose past it is."""
        return {each: past for each in self.variables if (past := lagged_from(each))}

    @cached_property
    def functions(self) -> set[str]:
        return {part.function for term in self.terms for part in term.walk()}

    @property
    def inputs(self) -> tuple[Term, ...]:
        """Every variable that a row must give to be predicted, with its interval."""
        of_spread = (v for term in self.variance for v in variables_of(term))
        both = dict.fromkeys((*self.variables, *of_spread))
        return tuple(v for v in both if v.function not in SPREAD_TERMS)

    @property
    def for_effects(self) -> "ModelSpec":
        """Without the keys that serve predictions alone."""
        return replace(self, **{name: getattr(ModelSpec, name) for name in FOR_PREDICTIONS})

    def is_fitted_as(self, other: "ModelSpec") -> bool:
        """Whether they have the same estimates, whatever their intervals."""
        return replace(self, **{name: getattr(other, name) for name in AFTER_FITTING}) == other

    @property
    def helpers(self) -> tuple[Term, ...]:
        """The other columns that a row needs in order to be fitted."""
        named = (self.weights, self.cluster, self.exposure, self.trials, *self.fixed_effects)
        return tuple(dict.fromkeys(term for term in named if term))


def variables_of(term: Term) -> tuple[Term, ...]:
    """The quantities that a term is made of, row by row: `x` and `lag(z, 1)` in `log(x):lag(z)`."""
    if not term.parts or term.function in IN_TIME:
        return (term,)
    return tuple(dict.fromkeys(v for part in term.parts for v in variables_of(part)))


def lagged_from(variable: Term) -> Term | None:
    """The term whose past this is: `log(x)` for `lag(log(x), 2)` or `carry(log(x), 0.5)`."""
    if variable.function not in ("lag", "carry"):
        return None
    return lagged_from(variable.parts[0]) or variable.parts[0]


def is_calendar(term: Term) -> bool:
    return term.function in (*CALENDAR_TERMS, "after")


def bare_term(function: str, table: Table) -> Term:
    """`season`, `fitted` and the like, spelled so that no column of the source can hide it."""
    hidden = function in {name.strip().casefold() for name in (*table.header, *table.frame)}
    return Term(function, name=f"{function}()" if hidden else function)


def read_spec(keys: ModelKeys, table: Table, key: Key = ()) -> ModelSpec:
    """Parse and check a model's keys. `key` leads to them in the config."""

    def terms(name: str) -> tuple[Term, ...]:
        read = (_read_term(t, table, (*key, name, i)) for i, t in enumerate(getattr(keys, name)))
        return tuple(dict.fromkeys(read))

    def named(name: str | None) -> Term | None:
        return column(name) if name else None

    response = _read_term(keys.response, table, (*key, "response"))
    in_words = any(table.frame[name].dtype == "category" for name in response.columns)
    usual: FamilyName = "poisson" if keys.exposure else "normal"
    spec = ModelSpec(
        response=response,
        terms=terms("predictors"),
        intercept=keys.intercept,
        weights=named(keys.weights),
        cluster=named(keys.cluster),
        errors=keys.errors,
        fixed_effects=tuple(map(column, dict.fromkeys(keys.fixed_effects))),
        family=keys.family or ("binomial" if in_words or keys.trials else usual),
        exposure=named(keys.exposure),
        trials=named(keys.trials),
        variance=terms("variance"),
        autoregression=tuple(sorted(set(keys.autoregression))),
        differences=keys.differences,
        robust_fit=keys.robust_fit,
        exclude=rows_named(keys.exclude, table, (*key, "exclude")),
        since=keys.since,
        intervals=keys.intervals,
        bounded=keys.bounded,
        adaptive=keys.adaptive,
    )
    if any(part.function in CURVES or is_calendar(part) for part in spec.response.walk()):
        raise ConfigError(
            f"`{keys.response}` cannot be a response; name a column", (*key, "response")
        )
    if spec.outcome in spec.variables:
        raise ConfigError(
            f"`{spec.outcome.text}` is both the response and a predictor; remove one",
            (*key, "predictors"),
        )
    for name in ("autoregression", "differences", "since"):
        if getattr(spec, name) and not table.time:
            raise ConfigError(f"`{name}` needs rows in order of time; set `time`", (*key, name))
    for name, clash in _clashes(spec):
        raise ConfigError(clash, (*key, name))
    return spec


def _clashes(spec: ModelSpec) -> Iterator[tuple[str, str]]:
    """Keys that cannot be fitted rightly together, each with the reason."""
    family = f"`family: {spec.family}`"
    if spec.exposure and spec.family not in ("poisson", "negative_binomial"):
        yield "exposure", f"`exposure` is for counts, and does not suit {family}; remove one"
    if spec.trials and spec.family != "binomial":
        yield "trials", f"`trials` is for chances, and does not suit {family}; remove one"
    if spec.differences and spec.fixed_effects:
        yield "differences", "`differences` and `fixed_effects` both take out levels; keep one"
    if spec.family == "normal":
        return
    if spec.response.function != "column":
        yield "response", f"{family} has its own scale; name a plain column as the response"
    for name in ("variance", "differences", "robust_fit"):
        if getattr(spec, name):
            yield name, f"`{name}` is for least squares, not {family}; remove one"
    if spec.family == "negative_binomial" and spec.fixed_effects:
        mend = "use `family: poisson`, whose effects hold however spread the counts are"
        yield "family", f"`fixed_effects` would bias the spread of {family}; {mend}"


def _read_term(text: str, table: Table, key: Key) -> Term:
    try:
        term = parse_term(text, table.frame.columns)
    except ConfigError as error:
        raise ConfigError(error.message, key) from error
    for part in term.walk():
        in_time = part.function in (*IN_TIME, "recent") or is_calendar(part)
        if in_time and not table.time:
            raise ConfigError(f"`{part.text}` needs rows in order of time; set `time`", key)
        if part.function == "season" and table.calendar and table.calendar.season_length < 2:
            raise ConfigError(f"`{table.time}` has no seasons; remove `season`", key)
        if part.function in SPREAD_TERMS and "variance" not in key:
            raise ConfigError(f"no column `{part.text}`; as a term it is only for `variance`", key)
        if part.function != "product" and any(inner.function in CURVES for inner in part.parts):
            raise ConfigError(f"in `{text}`, put `poly` or `spline` on the outside", key)
    return term
