"""One model, as a value: read from a config's keys, and written back as YAML."""

from dataclasses import dataclass
from typing import Literal

import yaml

from pipeline.config.model_keys import ModelKeys
from pipeline.config.terms import CALENDAR_TERMS, SPREAD_TERMS, Term, column, parse_term
from pipeline.data.table import Table
from pipeline.errors import ConfigError, Key

IN_TIME = ("lag", "diff", "pct_change")  # these need a row's neighbours
INVERTIBLE = ("log", "log1p", "sqrt", "power")
CURVES = ("poly", "spline")


@dataclass(frozen=True)
class ModelSpec:
    response: Term
    terms: tuple[Term, ...]
    intercept: bool = True
    weights: Term | None = None
    cluster: Term | None = None
    errors: Literal["classical", "robust", "hac", "auto"] = "auto"
    variance: tuple[Term, ...] = ()
    autoregression: tuple[int, ...] = ()
    differences: bool = False
    robust_fit: bool = False
    exclude: tuple[int, ...] = ()  # source rows
    since: str | None = None
    intervals: Literal["normal", "empirical"] = "normal"

    @property
    def outcome(self) -> Term:
        """The response in its own units: `price`, where the model has `log(price)`."""
        return self.response.parts[0] if self.response.function in INVERTIBLE else self.response

    @property
    def variables(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(v for term in self.terms for v in variables_of(term)))

    @property
    def inputs(self) -> tuple[Term, ...]:
        """Every variable that a row must give to be predicted, with its interval."""
        of_spread = (v for term in self.variance for v in variables_of(term))
        both = dict.fromkeys((*self.variables, *of_spread))
        return tuple(v for v in both if v.function not in SPREAD_TERMS)


def variables_of(term: Term) -> tuple[Term, ...]:
    """The quantities that a term is made of, row by row: `x` and `lag(z, 1)` in `log(x):lag(z)`."""
    if not term.parts or term.function in IN_TIME:
        return (term,)
    return tuple(dict.fromkeys(v for part in term.parts for v in variables_of(part)))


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

    spec = ModelSpec(
        response=_read_term(keys.response, table, (*key, "response")),
        terms=terms("predictors"),
        intercept=keys.intercept,
        weights=column(keys.weights) if keys.weights else None,
        cluster=column(keys.cluster) if keys.cluster else None,
        errors=keys.errors,
        variance=terms("variance"),
        autoregression=tuple(sorted(set(keys.autoregression))),
        differences=keys.differences,
        robust_fit=keys.robust_fit,
        exclude=_rows_named(keys.exclude, table, (*key, "exclude")),
        since=keys.since,
        intervals=keys.intervals,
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
    return spec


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


def _rows_named(names: tuple[str, ...], table: Table, key: Key) -> tuple[int, ...]:
    if not names:
        return ()
    ids = table.ids.astype(str)
    found = ids[ids.isin(names)]
    if unknown := sorted(set(names) - set(found)):
        raise ConfigError(f"no row has the id `{unknown[0]}`; remove it from `exclude`", key)
    return tuple(sorted(found.index))


def pin(spec: ModelSpec, declared: ModelSpec, table: Table) -> str:
    """The keys that declare this model, with no further search."""
    keys = {
        "response": spec.response.text,
        "predictors": [term.text for term in spec.terms],
        "intercept": spec.intercept,
        "weights": spec.weights and spec.weights.text,
        "cluster": spec.cluster and spec.cluster.text,
        "errors": spec.errors,
        "variance": [term.text for term in spec.variance],
        "autoregression": list(spec.autoregression),
        "differences": spec.differences,
        "robust_fit": spec.robust_fit,
        "exclude": table.ids.loc[list(spec.exclude)].tolist() if spec.exclude else [],
        "since": spec.since,
        "intervals": spec.intervals,
    }
    defaults = ModelKeys().model_dump(mode="json")
    stated = {name: value for name, value in keys.items() if value != defaults[name]}
    if spec.intercept != declared.intercept:
        stated["intercept"] = spec.intercept
    return yaml.safe_dump(
        {**stated, "remedies": "none"},
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=10**6,
    )
