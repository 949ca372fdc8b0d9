"""What is to be said, as data. The sentence for each code is in `templates/sentences/`."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Message:
    code: str
    values: dict[str, Any] = field(default_factory=dict, hash=False)  # may hold more messages


# A user's own text, or a message. `report.wording` turns every message into text.
Words = Message | str


def say(code: str, /, **values: Any) -> Message:
    return Message(code, values)


def only_numbers(items: tuple | list) -> bool:
    """Then a search for words can pass over them, of which a correlation table has a million."""
    return set(map(type, items)) <= {float, int, type(None)}
