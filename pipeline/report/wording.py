"""Turn messages into text, by the sentences in `templates/sentences/` and a user's own."""

import dataclasses
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import yaml
from jinja2 import TemplateSyntaxError

from pipeline.config.document import LOADER, read_document
from pipeline.errors import ConfigError, suggestion
from pipeline.report.sandbox import FILTERS, Sandbox, mistake, read_user_file
from pipeline.report.search_path import SENTENCES, built_in_sentences
from pipeline.results.messages import Message, Words, only_numbers

T = TypeVar("T")
PLAIN_VALUE = re.compile(r"{{ (\w+)(?: \| (" + "|".join(FILTERS) + "))? }}")


class Wording:
    def __init__(self, path: Path | None, content: bytes) -> None:
        self._path, self._sandbox = path, Sandbox()
        self._sandbox.globals["say"] = self.say
        self._compiled: dict[str, Callable[[dict[str, Any]], str]] = {}
        self._lines: dict[str, int | None] = {}  # of the user's own sentences
        if path:
            self._read(content)

    def __call__(self, tree: T) -> T:
        """A copy of a result, a page or any part of one, with text for every message in it."""
        return self._worded(tree)

    def say(self, code: str, /, **values: Any) -> str:
        return self.text(Message(code, values))

    def text(self, words: Words) -> str:
        if isinstance(words, str):
            return words
        fill, values = self.compile(words.code), self._worded(words.values)
        try:
            return fill(values).strip()
        except Exception as error:  # a template can raise whatever Python can
            if words.code not in self._lines:
                raise
            raise mistake(self._path, self._lines[words.code], str(error)) from error

    def compile(self, code: str) -> Callable[[dict[str, Any]], str]:
        if code not in self._compiled:
            sentence = built_in()[code]
            # Jinja takes a millisecond to compile one, and most only have values to fill in.
            plain = "{" not in PLAIN_VALUE.sub("", sentence)
            fill = partial(_filled, sentence)
            self._compiled[code] = fill if plain else self._sandbox.from_string(sentence).render
        return self._compiled[code]

    def _worded(self, tree: Any) -> Any:
        if tree is None or isinstance(tree, str | float | int):
            return tree
        if isinstance(tree, Message):
            return self.text(tree)
        if isinstance(tree, tuple | list):
            return tree if only_numbers(tree) else type(tree)(map(self._worded, tree))
        if isinstance(tree, dict):
            return {self._worded(key): self._worded(value) for key, value in tree.items()}
        if dataclasses.is_dataclass(tree) and not isinstance(tree, type):
            names = (field.name for field in dataclasses.fields(tree))
            return type(tree)(**{name: self._worded(getattr(tree, name)) for name in names})
        return tree

    def _read(self, content: bytes) -> None:
        try:
            document = read_document(content)
        except ConfigError as error:
            raise mistake(self._path, getattr(error, "line", None), error.message) from None
        if not isinstance(document.value, dict):
            raise mistake(self._path, None, "write one `code: sentence` on each line")
        for code, sentence in document.value.items():
            line = self._lines[code] = document.line((code,))
            if code not in built_in():
                hint = suggestion(code, built_in())
                raise mistake(self._path, line, f"there is no sentence `{code}`{hint}")
            if not isinstance(sentence, str):
                raise mistake(self._path, line, "put the sentence in quotes")
            try:
                self._compiled[code] = self._sandbox.from_string(sentence).render
            except TemplateSyntaxError as error:
                raise mistake(self._path, line, str(error.message)) from error


def _filled(sentence: str, values: dict[str, Any]) -> str:
    return PLAIN_VALUE.sub(lambda at: FILTERS.get(at[2], str)(values[at[1]]), sentence)


@cache
def built_in() -> dict[str, str]:
    files = (yaml.load(path.read_bytes(), LOADER) for path in built_in_sentences())
    return {code: sentence for file in files for code, sentence in file.items()}


def wording(user_files: Sequence[Path] = ()) -> Wording:
    """Made once for each state of the user's file."""
    path = next((path for path in user_files if path.name == SENTENCES), None)
    return _cached(path, read_user_file(path) if path else b"")


_cached = lru_cache(maxsize=16)(Wording)
