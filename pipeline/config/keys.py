"""What every group of keys shares. Each scalar arrives as text, and pydantic converts it."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from pipeline.config import values


def as_list(value: Any) -> Any:
    """People write `predictors: temperature` for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def as_words(value: Any) -> Any:
    """Where no item can hold a comma, `html, markdown` needs no brackets."""
    return [word.strip() for word in value.split(",")] if isinstance(value, str) else as_list(value)


def as_share(value: Any) -> Any:
    return values.share(value) if isinstance(value, str) and value.endswith("%") else value


def key(default: Any, description: str, **limits: Any) -> Any:
    """Editors show the description, through the JSON Schema. A key that is needed has `...`."""
    return Field(default, description=description, **limits)


Listed = BeforeValidator(as_list)
CommaSeparated = BeforeValidator(as_words)
Texts = Annotated[tuple[str, ...], Listed]
Share = Annotated[float, BeforeValidator(as_share)]


class Keys(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,  # only `Config` is ever validated by itself
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        blank = {name for name, value in given.items() if value is None} & set(cls.model_fields)
        fields = {name: cls.model_fields[name] for name in blank}
        return given | {name: f.default for name, f in fields.items() if not f.is_required()}
