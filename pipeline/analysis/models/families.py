"""The kinds of response, each with the checks and remedies that suit it."""

from dataclasses import dataclass
from typing import get_args

from pipeline.config.model_keys import Assumption, RemedyName


@dataclass(frozen=True)
class Family:
    name: str
    checks: tuple[str, ...]
    remedies: tuple[str, ...]


FAMILIES = {"normal": Family("normal", get_args(Assumption), get_args(RemedyName))}
