"""Read YAML as text, lists and mappings, and remember the line of each key.

`yaml.safe_load` would read `no` as false and `010` as 8, let a repeated key win silently, and
expand aliases without bound.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from pipeline.errors import ConfigError, Key

MAX_BYTES = 2_000_000
MAX_VALUES = 200_000  # with aliases written out
MAX_DEPTH = 20
BLANKS = ("", "~", "null", "Null", "NULL")
# libyaml is faster, and allows a tab after a colon.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Text copied from a web page or a mail often has no-break spaces where YAML needs plain ones.
NO_BREAK_LAYOUT = re.compile(r"^[ \xa0-]+|(?<=[:,])[ \xa0]+|[ \xa0]+(?=#|$)", re.MULTILINE)

Value = str | None | list["Value"] | dict[str, "Value"]


class YamlError(ConfigError):
    """A mistake that has a line but no key."""

    line: int | None = None

    def at(self, line: int) -> "YamlError":
        self.line = line
        return self


@dataclass
class Document:
    value: Value = None
    lines: dict[Key, int] = field(default_factory=dict)

    def line(self, key: Key) -> int | None:
        """The line of as much of `key` as the file spells out."""
        known: Key = ()
        for part in key:
            if (*known, part) in self.lines:
                known = (*known, part)
            elif part != 0:  # item 0 of a list may be written without the list
                break
        return self.lines.get(known)


def read_document(content: bytes) -> Document:
    if len(content) > MAX_BYTES:
        raise YamlError(
            f"the file is over {MAX_BYTES // 10**6} MB, too large for a config; "
            "keep data and long lists of predictions in files of their own"
        )
    text = NO_BREAK_LAYOUT.sub(lambda match: match[0].replace("\xa0", " "), _decode(content))
    try:
        return _Reader(yaml.parse(text, Loader=LOADER)).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.split("\n")) from None
    except yaml.YAMLError:
        raise YamlError("the file holds control characters; save it as plain text") from None


def _decode(content: bytes) -> str:
    # A config has too little text to guess another encoding from: `°F` is read as Urdu.
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    try:
        return re.sub(r"\r\n?", "\n", content.decode(encoding))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise YamlError("this is not UTF-8 text; save the file as UTF-8").at(line) from None


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str]) -> YamlError:
    """Say what to mend without quoting the line, which may hold a password."""
    problem, context = error.problem or "", error.context or ""
    began_earlier = any(word in context for word in ("flow", "quoted", "simple key"))
    mark = error.context_mark if began_earlier else error.problem_mark
    number = min(mark.line if mark else 0, len(lines) - 1)
    if re.match(r" *\t", lines[number]):
        mend = "indent with spaces, not tabs"
    elif "escape" in problem or "hexdecimal" in problem:
        mend = "write a backslash inside 'single quotes'"
    elif "quoted" in context:
        mend = "close the quote"
    elif "flow" in context:
        mend = "close the bracket, and put in quotes any item that holds [ ] { } % or `: `"
    elif "simple key" in context:
        mend = "write `key: value`, with a space after the colon"
    elif number and re.match(r"\s*\w+(:\S| *=)", lines[number - 1]):
        number, mend = number - 1, "write `key: value`, with a space after the colon"
    else:
        mend = "check the indent, and put in quotes any text that holds `: ` or starts with a sign"
    return YamlError(f"this is not valid YAML ({problem}); {mend}").at(number + 1)


class _Reader:
    """Builds values from the parser's events, counting as it goes."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self.events = events
        self.lines: dict[Key, int] = {}
        self.anchors: dict[str | None, tuple[Value, int]] = {}  # with how many values each holds
        self.count = 0

    def document(self) -> Document:
        found = Document(lines=self.lines)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and (value := self.value(event, ())) is not None:
                if found.value is not None:
                    raise _error("a second config starts here; give it a file of its own", event)
                found.value = value
        return found

    def value(self, event: yaml.Event, key: Key) -> Value:
        assert isinstance(event, yaml.NodeEvent)
        if len(key) > MAX_DEPTH:
            raise _error(f"this nests more than {MAX_DEPTH} deep; check the brackets", event)
        before = self.count
        value: Value
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _error(
                    "text that starts with `*` needs quotes, or an `&` anchor above", event
                )
            value, size = self.anchors[event.anchor]
            self.count += size
        elif getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise _error("a config has no `!` tags; put text that starts with `!` in quotes", event)
        elif isinstance(event, yaml.ScalarEvent):
            # In a list, `null` is text: `na: [null]` names a missing-value mark.
            in_list = bool(key) and isinstance(key[-1], int)
            blank = not event.style and not in_list and event.value in BLANKS
            value = None if blank else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self.sequence(key, bool(event.flow_style))
        else:
            value = self.mapping(key)
        self.count += 1
        if self.count > MAX_VALUES:
            raise _error(f"a config may hold {MAX_VALUES:,} values, aliases included", event)
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - before
        return value

    def sequence(self, key: Key, in_brackets: bool) -> list[Value]:
        items: list[Value] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            item = self.value(event, (*key, len(items)))
            plain = isinstance(event, yaml.ScalarEvent) and not event.style
            if plain and in_brackets and items and _cut_at_comma(items[-1], item):
                items[-1] = f"{items[-1]}, {item}"
            elif item or not plain:  # a dash with nothing after it is no item
                self.lines[(*key, len(items))] = _line(event)
                items.append(item)
        return items

    def mapping(self, key: Key) -> dict[str, Value]:
        own: dict[str, Value] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise _error("a key must be text; put it in quotes", event)
            place = (*key, event.value)
            if event.value in own:
                message = f"`{event.value}` is set on line {self.lines[place]} too; keep one"
                raise _error(message, event)
            self.lines[place] = _line(event)
            own[event.value] = self.value(next(self.events), place)
        merged = own.pop("<<", [])
        for shared in merged if isinstance(merged, list) else [merged]:
            if not isinstance(shared, dict):
                raise YamlError("`<<` needs keys to merge").at(self.lines[(*key, "<<")])
            own = shared | own
        return own


def _cut_at_comma(last: Value, item: Value) -> bool:
    """YAML reads `[poly(x, 2)]` as the two items `poly(x` and `2)`."""
    if not (isinstance(last, str) and isinstance(item, str)):
        return False
    return last.count("(") > last.count(")") and "(" not in item.partition(")")[0]


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _error(message: str, event: yaml.Event) -> YamlError:
    return YamlError(message).at(_line(event))
