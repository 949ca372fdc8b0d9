"""Where a user's templates and sentences run, and how their mistakes are told."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from pipeline import formatting
from pipeline.errors import ConfigError
from pipeline.report.capitals import uncapital

ORIGINAL = "builtin/"
MAX_USER_BYTES = 500_000  # of one file, which every page may have to carry
FORMATTERS = ("number", "quantity", "amount", "percent", "p_value", "counted", "listed", "capital")
FILTERS: dict[str, Callable[..., str]] = {
    **{name: getattr(formatting, name) for name in FORMATTERS},
    "whole": "{:,}".format,
    "uncapital": uncapital,
}


class Sandbox(ImmutableSandboxedEnvironment):
    def __init__(self, **options: Any) -> None:
        # Folding constants costs more than it saves in one rendering.
        super().__init__(undefined=StrictUndefined, optimized=False, **options)
        self.filters.update(FILTERS)
        self._safe: dict[tuple[type, str], bool] = {}

    def join_path(self, template: str, parent: str) -> str:
        """A file that extends its own name means the built-in one."""
        return ORIGINAL + template if template == parent else template

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # The answer depends only on the type, and a page asks thousands of times.
        if (key := (type(obj), attr)) not in self._safe:
            # NumPy's arrays and numbers have methods that write files.
            from_numpy = type(obj).__module__.startswith("numpy")
            self._safe[key] = not from_numpy and super().is_safe_attribute(obj, attr, value)
        return self._safe[key]


def read_user_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_USER_BYTES:
            limit = f"{MAX_USER_BYTES // 1000} kB"
            raise mistake(path, None, f"this is over {limit}; shrink it, or move it elsewhere")
        return path.read_bytes()
    except OSError as error:
        raise mistake(path, None, f"cannot read this: {error.strerror}") from error


def mistake(file: Path | str | None, line: int | None, cause: str) -> ConfigError:
    place = f"{file}, line {line}" if line else file
    return ConfigError(f"{place}: {cause}", ("templates",))
