"""The config's JSON Schema, for editors.

An editor types YAML's scalars, while we read them all as text; and a config may leave a key
blank, or give one item for a list. So this is looser than the schema that pydantic would write.
"""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from pipeline.config import data_keys, keys, model_keys
from pipeline.config.schema import Config

NULL = {"type": "null"}
YES_AND_NO = "^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[yYnNtTfF01])$"


def json_schema() -> str:
    whole = Config.model_json_schema(schema_generator=_AsTyped)
    whole["required"].remove("predictors")  # a forecast may do without
    whole["anyOf"] = [{"required": [key]} for key in ("predictors", "forecast")]
    return json.dumps({"$schema": _AsTyped.schema_dialect, **whole}, indent=2)


def _any_of(*choices: JsonSchemaValue) -> JsonSchemaValue:
    return {"anyOf": list(choices)}


def _text_like(pattern: str) -> JsonSchemaValue:
    return {"type": "string", "pattern": pattern}


class _AsTyped(GenerateJsonSchema):
    def model_schema(self, core: Any) -> JsonSchemaValue:
        section = super().model_schema(core)
        if core["cls"] is not Config:
            section["type"] = ["object", "null"]
        return section

    def field_title_should_be_set(self, core: Any) -> bool:
        return False

    def default_schema(self, core: Any) -> JsonSchemaValue:
        return _any_of(self.generate_inner(core["schema"]), NULL)

    def nullable_schema(self, core: Any) -> JsonSchemaValue:
        return self.generate_inner(core["schema"])  # each has a default, which allows null

    def str_schema(self, core: Any) -> JsonSchemaValue:
        return {"type": ["string", "number", "boolean"]}

    def bool_schema(self, core: Any) -> JsonSchemaValue:
        return _any_of({"type": "boolean"}, {"enum": [0, 1]}, _text_like(YES_AND_NO))

    def int_schema(self, core: Any) -> JsonSchemaValue:
        return _any_of(super().int_schema(core), _text_like(r"^\d+$"))

    def float_schema(self, core: Any) -> JsonSchemaValue:
        return _any_of(super().float_schema(core), _text_like(r"^[-+]?[\d.]+([eE][-+]?\d+)?$"))

    def function_before_schema(self, core: Any) -> JsonSchemaValue:
        """Add the short forms that each key's reader accepts."""
        full, reader = self.generate_inner(core["schema"]), core["function"]["function"]
        text = self.str_schema(core)
        commas = _text_like(",")
        if reader is keys.as_list:
            return _any_of({**full, "items": _any_of(full["items"], NULL)}, full["items"])
        if reader is keys.as_words:
            return _any_of(full, full["items"], commas)
        if reader is model_keys.as_remedies:
            return _any_of({"enum": ["auto", "none"]}, full, full["items"], commas)
        if reader is data_keys.as_sources:
            source = _any_of(text, full["items"])
            return _any_of(source, {**full, "items": source})
        if reader is data_keys.as_questions:
            row = {"type": "object", "additionalProperties": _any_of(text, NULL)}
            return _any_of(text, row, {"type": "array", "items": row})
        if reader is keys.as_share:
            return _any_of(full, _text_like(r"^[\d.]+ *%$"))
        return full
