"""The config's JSON Schema, for editors.

An editor types YAML's scalars, while we read them all as text; and a config may leave a key
blank, or give one item for a list. So this is looser than the schema that pydantic would write.
"""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from pipeline.config import schema
from pipeline.config.schema import Config

NULL = {"type": "null"}
YES_AND_NO = "^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[yYnNtTfF01])$"
MODEL_KEYS = {
    "response": "The term to explain, such as price or log(price).",
    "predictors": "The terms that explain it: columns, log(x), poly(x, 2), a:b, lag(x, 1), season.",
    "intercept": "false for a line through the origin.",
    "weights": "A column of weights.",
    "cluster": "A column whose rows share errors.",
    "errors": "The standard errors. auto: classical, then whatever the checks call for.",
    "variance": "Terms that the spread depends on; fitted and recent are allowed too.",
    "autoregression": "Lags at which the errors depend on earlier ones.",
    "differences": "Model changes from one period to the next.",
    "robust_fit": "Give stray rows less weight.",
    "exclude": "Ids of rows to leave out of the fit.",
    "since": "Fit only the rows from this date on.",
    "intervals": "empirical takes prediction intervals from the residuals' own quantiles.",
}
DESCRIPTIONS = {
    "ModelKeys": MODEL_KEYS,
    "Config": {
        **MODEL_KEYS,
        "dataset": "A path or URL, a source with its options, or several sources joined by period.",
        "title": "The report's heading.",
        "description": "A sentence or two under the heading.",
        "frequency": "The period that sources are brought to.",
        "time": "The column that orders the rows. none turns off the search for one.",
        "id": "The column that names rows.",
        "where": "Row filters, such as year >= 2018.",
        "by": "Make one report per value of this column, and an overview.",
        "columns": "Labels, units, types and possible values, by column.",
        "missing": "What to do with rows that lack a value.",
        "models": "Named alternatives, each overriding model keys, compared in the same report.",
        "remedies": "auto, none, or the remedies that are allowed.",
        "breaks": "Dates at which to test for a change.",
        "confidence": "The level of every interval.",
        "validation": "How the model is tried on unseen rows.",
        "predict": "Predictor values to predict for, one item per prediction, or a file of them.",
        "expect": "What the data must satisfy, or the run fails.",
        "accept": "Assumptions known to fail: still shown, no longer alarming.",
        "fail_on": "Conditions that make the exit code 3.",
        "formats": "The pages to write. [] writes only JSON and CSV files.",
        "templates": "A folder whose templates override or extend the built-in ones.",
        "email": "Mail the summary, with the page attached.",
    },
    "Source": {
        "path": "A file, relative to the config, or an http(s) URL. ${NAME} reads the environment.",
        "database": "An SQLAlchemy URL. ${NAME} reads the environment.",
        "query": "The SQL query, run read-only.",
        "sheet": "The sheet of a workbook, or the list in a JSON file.",
        "encoding": "The text encoding, such as cp1252.",
        "separator": "The character between cells.",
        "decimal": "The decimal mark.",
        "na": "More marks that mean a missing value.",
        "rename": "New names for columns, as old: new.",
        "time": "This source's time column, for a join.",
        "aggregate": "How to bring finer rows to the frequency.",
        "dated": "Whether a row's date starts, ends or lies within its week, quarter or year.",
        "events": "true if rows are events, so that identical rows and empty days are real.",
        "utc_midnights": "true if its times are local midnights that were written in UTC.",
    },
    "Column": {
        "label": "The name that readers see.",
        "unit": "Such as $, % or °F.",
        "type": "How to read the column.",
        "format": "The format of its dates, such as %d/%m/%Y.",
        "reference": "The category that the others are compared with.",
        "min": "The smallest possible value.",
        "max": "The largest possible value.",
    },
    "ValidationKeys": {
        "holdout": "The share of rows held out.",
        "folds": "The number of folds in cross-validation.",
        "seed": "The seed of every random choice.",
    },
    "Expect": {
        "max_age": "The oldest that the latest data may be, such as 45 days.",
        "min_rows": "The fewest usable rows.",
        "max_missing": "The most rows that may be absent or incomplete: a count, or such as 5%.",
    },
    "Email": {
        "to": "The recipients.",
        "from": "The sender.",
        "server": "host, host:port or smtps://host:port.",
        "tls": "false sends the mail, and any password, unencrypted.",
        "user": "The login.",
        "password": "The login's password. Write ${NAME} to read it from the environment.",
        "when": "After every run, when the report changed, or when there is a problem.",
    },
}


def json_schema() -> str:
    whole = Config.model_json_schema(schema_generator=_AsTyped)
    return json.dumps({"$schema": _AsTyped.schema_dialect, **whole}, indent=2)


def _any_of(*choices: JsonSchemaValue) -> JsonSchemaValue:
    return {"anyOf": list(choices)}


def _text_like(pattern: str) -> JsonSchemaValue:
    return {"type": "string", "pattern": pattern}


class _AsTyped(GenerateJsonSchema):
    def model_schema(self, core: Any) -> JsonSchemaValue:
        section = super().model_schema(core)
        for key, described in section["properties"].items():
            described["description"] = DESCRIPTIONS[core["cls"].__name__][key]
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
        """Add the short forms that each of `schema.py`'s readers accepts."""
        full, reader = self.generate_inner(core["schema"]), core["function"]["function"]
        text = self.str_schema(core)
        commas = _text_like(",")
        if reader is schema.as_list:
            return _any_of({**full, "items": _any_of(full["items"], NULL)}, full["items"])
        if reader is schema.as_words:
            return _any_of(full, full["items"], commas)
        if reader is schema.as_remedies:
            return _any_of({"enum": ["auto", "none"]}, full, full["items"], commas)
        if reader is schema.as_sources:
            source = _any_of(text, full["items"])
            return _any_of(source, {**full, "items": source})
        if reader is schema.as_questions:
            row = {"type": "object", "additionalProperties": _any_of(text, NULL)}
            return _any_of(text, row, {"type": "array", "items": row})
        if reader is schema.as_share:
            return _any_of(full, _text_like(r"^[\d.]+ *%$"))
        return full
