"""How the runner lends a second core to the analysis, which knows nothing of processes."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Aside(Protocol):
    def __call__(self, work: Callable[[], T]) -> Callable[[], T]:
        """Take on some work, and return the function that waits for its result."""


def later(work: Callable[[], T]) -> Callable[[], T]:
    """With one core, the work is done when its result is wanted."""
    return work
