"""Where each value is in YAML text, with its aliases left as they were typed."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events

_PROPERTIES = re.compile(r"(?:[&!][^\s,\]}]*(?:\s+|(?<=\s)#.*)*)*")
_TRIVIA = re.compile(r"(?:\s+|#.*)*")


@dataclass(eq=False)
class Span:
    """A scalar, a sequence, a mapping or an alias."""

    kind: str
    start: int
    """Of its anchor or tag, if it has one."""
    body: int
    end: int
    anchor: str | None = None
    value: str = ""
    is_plain: bool = False
    is_flow: bool = False
    entries: list["Entry"] = field(default_factory=list)
    target: "Span | None" = None
    """What an alias stands for."""

    def walk(self) -> Iterator["Span"]:
        """It and all within it, in the order of the text."""
        yield self
        for entry in self.entries:
            yield from entry.key.walk() if entry.key else ()
            yield from entry.value.walk()

    @property
    def is_block(self) -> bool:
        return bool(self.entries) and not self.is_flow

    @property
    def is_blank(self) -> bool:
        return self.body == self.end


class Entry(NamedTuple):
    """A key with its value, or an item with its dash."""

    start: int
    key: Span | None
    value: Span

    @property
    def end(self) -> int:
        return self.value.end

    @property
    def name(self) -> str:
        return (self.key.target or self.key).value if self.key else ""

    @property
    def is_merge(self) -> bool:
        return bool(self.key and self.key.is_plain and self.name == "<<")


def tree_of(text: str) -> Span:
    """The text must be one document that has been read without fault."""
    with warnings.catch_warnings(action="ignore"):
        parsed = iter([*YAML(typ="safe", pure=True).parse(text)][2:])
    return _Builder(text, parsed).span(next(parsed))


def past_trivia(text: str, index: int) -> int:
    """The first place from here that is neither space nor comment."""
    return _end(_TRIVIA, text, index)


def _end(pattern: re.Pattern[str], text: str, index: int) -> int:
    found = pattern.match(text, index)
    return found.end() if found else index


class _Builder:
    def __init__(self, text: str, parsed: Iterator[Any]) -> None:
        self._text, self._events = text, parsed
        self._anchored: dict[str, Span] = {}

    def span(self, event: Any, after: int = 0) -> Span:
        """`after` is the end of its key's colon, or of its dash."""
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, events.AliasEvent):
            return Span("alias", start, start, end, target=self._anchored[event.anchor])
        has_properties = event.anchor or event.tag
        body = _end(_PROPERTIES, self._text, start) if has_properties else start
        if not isinstance(event, events.ScalarEvent):
            span = self._collection(event, start, body)
        elif not (event.value or event.style or has_properties):
            span = Span("scalar", after, after, after, is_plain=True)
        else:
            end = start + len(self._text[start:end].rstrip(" \t\n"))
            span = Span("scalar", start, min(body, end), end, value=event.value)
            span.is_plain = not event.style
        if event.anchor:
            span.anchor, self._anchored[event.anchor] = event.anchor, span
        return span

    def _collection(self, opening: Any, start: int, body: int) -> Span:
        kind = "mapping" if isinstance(opening, events.MappingStartEvent) else "sequence"
        span = Span(kind, start, body, body, is_flow=bool(opening.flow_style))
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            entry = self._pair(event) if kind == "mapping" else self._item(event, span)
            if span.is_flow and span.entries and _is_fraction(span.entries[-1], entry):
                span.entries[-1].value.end = entry.end
                span.entries[-1].value.value += f",{entry.name}"
            else:
                span.entries.append(entry)
            span.end = entry.end
        if span.is_flow and self._text[body] in "[{":
            span.end = event.end_mark.index
        return span

    def _pair(self, event: Any) -> Entry:
        key = self.span(event)
        colon = past_trivia(self._text, key.end)
        after = colon + 1 if self._text.startswith(":", colon) else key.end
        return Entry(key.start, key, self.span(next(self._events), after))

    def _item(self, event: Any, sequence: Span) -> Entry:
        if sequence.is_flow:
            return Entry(event.start_mark.index, None, self.span(event))
        dash = past_trivia(self._text, sequence.end)
        return Entry(dash, None, self.span(event, dash + 1))


def _is_fraction(before: Entry, entry: Entry) -> bool:
    """To YAML, {height: 1,5in} has a key with no value. To geom, it is one length."""
    is_bare_key = entry.key is not None and entry.key.end == entry.end
    return is_bare_key and entry.start == before.end + 1 and entry.name[:1].isdigit()
