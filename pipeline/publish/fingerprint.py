"""Digests that tell whether a report's inputs are the ones that it was made from."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pipeline.config.environment import redact
from pipeline.config.paths import local_files
from pipeline.config.schema import Config
from pipeline.report.search_path import template_files


def digest(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        content = part.encode(errors="replace") if isinstance(part, str) else part
        whole.update(b"%d:" % len(content))
        whole.update(content)
    return whole.hexdigest()[:32]


@cache
def code_digest() -> str:
    """Covers the version, and an install from a later commit that has the same version."""
    return files_digest(sorted(Path(__file__).parents[1].rglob("*.py")))


def config_digest(config: Config) -> str:
    """Of the keys that shape the report. A password leaves no trace in it."""
    addresses = {"dataset", "predict"} if isinstance(config.predict, str) else {"dataset"}
    apart = {"email", "expect", "fail_on", *addresses}
    # Only addresses are redacted, since an edit to anything hidden would go unnoticed.
    keys = config.model_dump(mode="json", exclude=apart, exclude_unset=True)
    return digest(
        json.dumps(sorted(keys.items())),
        redact(config.model_dump_json(include=addresses, exclude_unset=True, indent=1), config),
    )


def setup_digest(config: Config) -> str:
    """Of everything but the data."""
    templates = files_digest(template_files(config) if config.formats else [])
    return digest(code_digest(), config_digest(config), templates)


def inputs_digest(config: Config, setup: str) -> str | None:
    """None where only reading the data can tell: a URL, a database or an unreadable file."""
    files = local_files(config)
    try:
        return None if files is None else digest(setup, files_digest(files))
    except (OSError, ValueError):
        return None


def files_digest(paths: Iterable[Path]) -> str:
    parts = []
    for path in paths:
        if not path.is_file():  # reading a pipe would use it up
            raise FileNotFoundError(path)
        with path.open("rb") as file:
            parts += [path.name, hashlib.file_digest(file, "sha256").hexdigest()]
    return digest(*parts)
