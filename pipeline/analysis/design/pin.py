"""Models written back as the YAML that declares them."""

from dataclasses import fields, replace

import yaml

from pipeline.analysis.design.row_names import lasting_names
from pipeline.analysis.design.spec import FOR_PREDICTIONS, ModelSpec
from pipeline.config.terms import Term
from pipeline.data.table import Table


def pin(
    effects: ModelSpec, predictions: ModelSpec, declared: ModelSpec, focus: list[str], table: Table
) -> str:
    """Keys that, laid over the config, give both models with no further search."""
    effects = replace(effects, **{name: getattr(declared, name) for name in FOR_PREDICTIONS})
    unset = ModelSpec(effects.response, ())
    keys: dict[str, object] = {
        "response": effects.response.text,
        **_stated(effects, (unset, declared), table),
    }
    if effects.variables != declared.variables:  # or the terms that were added would count too
        keys["focus"] = focus
    if predictions != effects:
        keys["prediction_model"] = _stated(predictions, (effects,), table)
    return yaml.safe_dump(
        {**keys, "remedies": "none"},
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=10**6,
    )


def _stated(spec: ModelSpec, others: tuple[ModelSpec, ...], table: Table) -> dict:
    keys = {}
    for name in (field.name for field in fields(spec)):
        value = getattr(spec, name)
        if any(value != getattr(other, name) for other in others):
            written = lasting_names(value, table) if name == "exclude" else _written(value)
            keys["predictors" if name == "terms" else name] = written
    return keys


def _written(value: object) -> object:
    if isinstance(value, tuple):
        return list(map(_written, value))
    return value.text if isinstance(value, Term) else value
