"""From a file to a `Config`, or to one message that says what to mend."""

from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pipeline.config.document import MAX_BYTES, Document, YamlError, read_document
from pipeline.config.keys import Keys
from pipeline.config.schema import Config
from pipeline.errors import ConfigError, Key, PipelineError, suggestion

SUFFIXES = (".yaml", ".yml")
NEEDED = "a config needs `dataset`, `response` and `predictors`"
# What a value must be, by pydantic's type of error.
DEMANDS = {
    "bool_parsing": "must be `true` or `false`",
    "bool_type": "must be `true` or `false`",
    "dict_type": "must hold `key: value` lines, indented below it",
    "model_type": "must hold `key: value` lines, indented below it",
    "finite_number": "must be a number",
    "float_parsing": "must be a number, such as 0.25",
    "float_type": "must be a number",
    "int_parsing": "must be a whole number, without separators",
    "int_type": "must be a whole number",
    "greater_than": "must be more than {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than": "must be less than {lt:g}",
    "less_than_equal": "must be at most {le:g}",
    "string_type": "must be one piece of text; put it in quotes if it holds `: ` or brackets",
    "string_too_short": "is empty; give it a value",
    "too_short": "is empty; give it a value",
    "value_error": "{error}",
}


def load_config(path: Path) -> Config:
    keys = _read(path).value
    if not isinstance(keys, dict):
        found = "the file is empty" if keys is None else "the file holds no `key: value` lines"
        raise ConfigError(f"{found}; {NEEDED} (`--init DATA` prints a starter)")
    return validated(keys).at(path)


def validated(keys: dict[str, Any]) -> Config:
    try:
        return Config.model_validate(keys)
    except ValidationError as invalid:
        # A misspelt key is also a missing one, and the spelling is what to mend.
        first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise ConfigError(_explain(first), first["loc"]) from None


def line_of(error: PipelineError, path: Path) -> int | None:
    """The line of the config at `path` that an error is about."""
    if isinstance(error, YamlError):
        return error.line
    try:
        return _read(path).line(error.key) if error.key else None
    except ConfigError:  # the file has changed since it was loaded
        return None


def find_configs(path: Path) -> list[Path]:
    """A file, or every config directly in a folder, apart from editors' hidden copies."""
    if not path.is_dir():
        return [path]
    visible = (each for each in path.iterdir() if not each.name.startswith("."))
    found = sorted(each for each in visible if each.suffix.lower() in SUFFIXES)
    if not found:
        raise ConfigError("the folder holds no .yaml or .yml file")
    return found


def _read(path: Path) -> Document:
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".parquet"):
        raise ConfigError(f"this is data, not a config; `--init {path}` prints a config for it")
    try:
        with path.open("rb") as file:
            return read_document(file.read(MAX_BYTES + 1))
    except FileNotFoundError:
        neighbours = (each.name for each in path.parent.glob("*.y*ml"))
        raise ConfigError(f"no such file{suggestion(path.name, neighbours)}") from None
    except OSError as error:
        raise ConfigError(f"the file cannot be read: {error.strerror}") from None


def _explain(error: ErrorDetails) -> str:
    """Only a word from a fixed list is ever quoted back, since other values may be secret."""
    key, kind = error["loc"], error["type"]
    name = next((part for part in reversed(key) if isinstance(part, str)), "")
    if kind == "extra_forbidden":
        return _unknown_key(name, key[:-1])
    if kind == "missing":
        return f"`{name}` is missing; {NEEDED if len(key) == 1 else f'add it under `{key[0]}`'}"
    if error["input"] is None or error["input"] == {}:
        return f"`{name}` is empty; give it a value"
    if kind == "literal_error":
        choices = error["ctx"]["expected"].replace(" or ", ", ")[1:-1].split("', '")
        choices += ["auto", "none"] if name == "remedies" else []
        word = error["input"] if isinstance(error["input"], str) else "that"
        hint = suggestion(word, choices) or f"; use one of `{'`, `'.join(choices)}`"
        return f"`{name}` cannot be `{word[:40]}`{hint}"
    demand = DEMANDS.get(kind, "is not valid here").format_map(error.get("ctx", {}))
    if name in ("confidence", "holdout") and kind.startswith("less"):
        demand += "; write a percentage with its sign, as in `20%`"
    return f"`{name}` {demand}"


def _unknown_key(name: str, parent: Key) -> str:
    sections = {key: found[0] for key in _keys(Config) if (found := _sections(Config, key))}
    known = _keys(sections[str(parent[0])] if parent else Config)
    if ":" in name:  # `{password:secret}` is all one key
        return f"write `{name.partition(':')[0]}: value`, with a space after the colon"
    if parent and name in _keys(Config):
        return f"`{name}` does not belong under `{parent[0]}`; move it to the start of a line"
    if not parent and (homes := [key for key, kind in sections.items() if name in _keys(kind)]):
        return f"`{name}` belongs under `{homes[0]}`; move it there, and indent it"
    hint = suggestion(name, known) or f"; use one of {', '.join(sorted(known))}"
    return f"no key `{name}`{f' under `{parent[0]}`' if parent else ''}{hint}"


def _keys(section: type[Keys]) -> list[str]:
    return [field.alias or name for name, field in section.model_fields.items()]


def _sections(section: type[Keys], key: str) -> list[type[Keys]]:
    """The section that a key holds, alone or in a list or mapping."""
    annotation: Any = section.model_fields[key].annotation
    kinds = (annotation, *get_args(annotation))
    return [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Keys)]
