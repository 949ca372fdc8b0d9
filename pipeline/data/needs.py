"""Which columns a config asks for, and what it does with each."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum

from pipeline.config.expressions import parse_expression
from pipeline.config.filters import parse_filter
from pipeline.config.model_keys import ModelKeys
from pipeline.config.schema import Config
from pipeline.config.terms import Term, parse_term
from pipeline.data.cells import fold
from pipeline.errors import ConfigError, Key

FILE = "file"  # the column that stacked files are named in


class Role(IntEnum):
    """A column with several roles is read for the highest."""

    LABEL = 1  # id, by, cluster: any text will do
    VALUE = 2  # a number, a date or a category, as its cells show
    RESPONSE = 3  # a number, or a category if its cells are words
    TIME = 4
    NUMBER = 5


@dataclass(frozen=True)
class Need:
    name: str  # as the config spells it
    role: Role
    key: Key
    parts: tuple[str, ...] = ()  # of a time that is made of several columns


class Header:
    """A source's column names, matched whatever their case and padding."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self._places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            if name:
                self._places.setdefault(fold(name), []).append(place)

    def __contains__(self, name: object) -> bool:
        return fold(str(name)) in self._places

    @property
    def folded(self) -> set[str]:
        return set(self._places)

    def places(self, name: str) -> list[int]:
        """Where the name stands. An exact match wins, so that `t` and `T` can both be used."""
        near = self._places.get(fold(name), [])
        return [place for place in near if self.names[place] == name] or near


@contextmanager
def at_key(key: Key) -> Iterator[None]:
    """Give config errors raised inside the place in the config that they lack."""
    try:
        yield
    except ConfigError as error:
        raise ConfigError(error.message, error.key or key) from None


def time_of(config: Config) -> str | None:
    return None if config.time in (None, "none") else time_name(config.time or "")


def time_name(time: str | tuple[str, ...]) -> str:
    """The date that is made of `[Year, Month]` is the column `Year-Month`."""
    return time if isinstance(time, str) else "-".join(time)


def parts_of(time: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return time if isinstance(time, tuple) else ()


def needs_of(config: Config, header: Header) -> list[Need]:
    """Terms are parsed against the header, because `log(x)` may be a column's own name."""
    needs = list(_model_needs(config, header, ()))
    for name, model in config.models.items():
        needs += _model_needs(model, header, ("models", name))
    if config.prediction_model:
        needs += _model_needs(config.prediction_model, header, ("prediction_model",))
    if time := time_of(config):
        needs.append(Need(time, Role.TIME, ("time",), parts_of(config.time)))
    labels = {"id": config.id, "by": config.by, "entity": config.entity}
    needs += [Need(name, Role.LABEL, (key,)) for key, name in labels.items() if name]
    for name, text in config.compute.items():
        inputs = parse_expression(text).columns
        needs += [Need(each, Role.VALUE, ("compute", name)) for each in (*inputs, name)]
    for index, text in enumerate(config.where):
        with at_key(("where", index)):
            rule = parse_filter(text, header)
        role = Role.VALUE if rule.operator[0] in "<>" else Role.LABEL
        needs.append(Need(rule.column, role, ("where", index)))
    return needs


def roles_of(needs: Iterable[Need]) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for need in needs:
        roles[need.name] = max(need.role, roles.get(need.name, need.role))
    return roles


def share_named(config: Config, header: Header) -> float:
    """The share of the config's columns that a row names: the header is the row with most."""
    try:
        names = [need.name for need in needs_of(config, Header([*header.names, *config.compute]))]
    except ConfigError:  # a faulty term is reported once the header is known
        names = [config.response, *config.predictors]
    made = {*config.compute, "" if FILE in header else FILE}
    for time in filter(None, [config.time, *(source.time for source in config.dataset)]):
        names += parts_of(time) or [time_name(time)] * (time != config.time)
        made |= {time_name(time)} if parts_of(time) else set()
    renamed = {new: old for source in config.dataset for old, new in source.rename.items()}
    found = [n in header or renamed.get(n, n) in header for n in names if n not in made]
    return sum(found) / max(len(found), 1)


def _model_needs(model: ModelKeys, header: Header, key: Key) -> Iterator[Need]:
    terms: list[tuple[str, Role, Key]] = []
    if model.response or not key:
        terms.append((model.response, Role.RESPONSE, (*key, "response")))
    for field, texts in (("predictors", model.predictors), ("variance", model.variance)):
        terms += [(text, Role.VALUE, (*key, field, index)) for index, text in enumerate(texts)]
    for text, role, place in terms:
        with at_key(place):
            term = parse_term(text, header)
            # The response's own past is whatever the response is: it may be two words.
            if not (term.function == "lag" and term.parts[0].name == model.response):
                yield from _term_needs(term, role, place)
    for field in ("weights", "exposure", "trials"):
        if name := getattr(model, field):
            yield Need(name, Role.NUMBER, (*key, field))
    for index, name in enumerate(model.fixed_effects):
        yield Need(name, Role.LABEL, (*key, "fixed_effects", index))
    if model.cluster:
        yield Need(model.cluster, Role.LABEL, (*key, "cluster"))


def _term_needs(term: Term, role: Role, key: Key) -> Iterator[Need]:
    if term.function == "column":
        yield Need(term.name, role, key)
    keeps_kind = term.function == "product" and role == Role.VALUE
    for part in term.parts:
        yield from _term_needs(part, role if keeps_kind else Role.NUMBER, key)
