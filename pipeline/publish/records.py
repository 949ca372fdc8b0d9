"""Dataclasses as JSON files. Each has a `schema` number, so that later releases can read it."""

import json
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from pipeline.errors import PipelineError

Record = TypeVar("Record")


def record_bytes(record: object) -> bytes:
    """Strict JSON: null, never NaN. The fallback turns a NumPy scalar into a plain one."""
    return to_json(record, indent=1, inf_nan_mode="null", fallback=lambda n: n.item()) + b"\n"


def read_record(path: Path, kind: type[Record]) -> Record | None:
    """None if the file is absent, damaged or of another kind."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["schema"] > kind.schema:  # type: ignore[attr-defined]
            raise PipelineError(
                f"{path} was written by a later release of the pipeline; upgrade this one"
            )
        return _adapter(kind).validate_python(stored)  # type: ignore[arg-type]
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        return None


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
