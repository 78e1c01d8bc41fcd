"""Adds and deletes the entries of a list or a mapping in YAML or JSON text, in the layout of their
neighbours."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from geom.formats.text_spelling import Speller
from geom.formats.text_tree import Entry, Span, past_trivia
from geom.formats.yaml_text import is_listing

_LINE_ENDS = re.compile(r"[ \t]*(?:#.*)?$", re.MULTILINE)


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


class NewEntry(NamedTuple):
    key: str | None
    value: Any


Additions = Mapping[int, Sequence[NewEntry]]
"""By the number of the entry that they follow, which is one that is kept. -1 is the start."""


class Layout:
    def __init__(self, text: str, speller: Speller, root: Span) -> None:
        self._text, self._speller = text, speller
        lists = [e.value for e in root.entries if e.value.kind == "sequence" and e.value.is_block]
        self._first_list = lists[0] if lists and root.is_block else None
        self._root = root

    def line_start(self, index: int) -> int:
        return self._text.rfind("\n", 0, index) + 1

    def line_end(self, index: int) -> int:
        found = self._text.find("\n", index)
        return len(self._text) if found < 0 else found

    def indent(self, index: int) -> str:
        """White space as wide as what is before this place on its line."""
        return re.sub(r"[^\t]", " ", self._text[self.line_start(index) : index])

    def starts_line(self, index: int) -> bool:
        return not self._text[self.line_start(index) : index].strip()

    def listing(self, items: Sequence[Any], indent: str) -> str:
        """The lines of a new list of mappings, to follow its key."""
        like = self._first_list.entries[0] if self._first_list else None
        deeper = (
            self.indent(like.start).removeprefix(self.indent(self._root.body)) if like else "  "
        )
        indent += deeper
        return "".join(f"\n{indent}{self._item(item, indent, like)}" for item in items)

    def bracketed(self, value: Any, indent: str) -> str:
        """For the top of a file in brackets: a list of mappings has one on each line."""
        if not (is_listing(value) and indent):
            return self._speller.inline(value)
        lines = ",\n".join(indent * 2 + self._speller.inline(item) for item in value)
        return f"[\n{lines}\n{indent}]"

    def in_block(self, span: Span, gone: set[int], added: Additions) -> Iterator[Splice]:
        entries = span.entries
        indent = self.indent(entries[0].start)
        for number in gone:
            yield self._without_lines(entries[number])
        for number, new in added.items():
            like = entries[max(number, 0)]
            gap = "\n" * (number >= 0 and self._has_gaps(span))
            texts = [self._block_entry(each, indent, like) for each in new]
            if number >= 0:
                at = self.line_end(like.end)
                yield Splice(at, at, "".join(f"{gap}\n{indent}{text}" for text in texts))
            elif 0 in gone:
                at = self.line_end(like.end)
                yield Splice(at, at, "".join(f"\n{indent}{text}" for text in texts))
            else:
                at = self._above_comments(like, span)
                yield Splice(at, at, "".join(f"{text}\n{indent}" for text in texts))

    def _above_comments(self, first: Entry, span: Span) -> int:
        """The comments over a list's first item are its own, and should stay over it."""
        at, indent = first.start, self.indent(first.start)
        while span.kind == "sequence" and self.starts_line(at) and self.line_start(at):
            above = self.line_start(self.line_start(at) - 1)
            if not self._text.startswith(f"{indent}#", above):
                break
            at = above + len(indent)
        return at

    def _has_gaps(self, span: Span) -> bool:
        """Whether a blank line comes before every item but the first."""
        pairs = zip(span.entries, span.entries[1:], strict=False)
        gaps = ["\n\n" in self._text[before.end : after.start] for before, after in pairs]
        return span.kind == "sequence" and bool(gaps) and all(gaps)

    def _block_entry(self, new: NewEntry, indent: str, like: Entry) -> str:
        if new.key is None:
            return self._item(new.value, indent, like)
        if is_listing(new.value):
            return f"{self._speller.inline(new.key)}:{self.listing(new.value, indent)}"
        return self._speller.pair(new.key, new.value)

    def _item(self, value: Any, indent: str, like: Entry | None) -> str:
        if value and isinstance(value, dict) and like and like.value.is_block:
            return "- " + f"\n{indent}  ".join(map(self._speller.pair, value, value.values()))
        return f"- {self._speller.inline(value)}"

    def _without_lines(self, entry: Entry) -> Splice:
        """It takes the break before it, so that what is added after the line above stays clear."""
        start = self.line_start(entry.start)
        is_whole = start and self.starts_line(entry.start)
        return Splice(start - 1 if is_whole else entry.start, self.line_end(entry.end))

    def in_flow(self, span: Span, gone: set[int], added: Additions) -> Iterator[Splice]:
        """At least one entry must be kept."""
        entries = span.entries
        kept = [number for number in range(len(entries)) if number not in gone]
        ends_in_comma = self._comma(entries[-1]) is not None
        for number in gone:
            yield self._without_flow_entry(entries[number], is_tail=number > kept[-1])
        if new := added.get(-1):
            first = entries[kept[0]]
            texts = (self._flow_entry(each, first, span) for each in new)
            between = self._separator(first, span)
            yield Splice(first.start, first.start, "".join(text + between for text in texts))
        for number in {*added, kept[-1]} - {-1}:
            is_last = number == kept[-1] and not ends_in_comma
            yield from self._after(entries[number], added.get(number, ()), span, is_last)

    def _after(
        self, entry: Entry, new: Sequence[NewEntry], span: Span, is_last: bool
    ) -> Iterator[Splice]:
        """Add entries after one that is kept. With `is_last`, no comma is to follow them."""
        texts, comma = [self._flow_entry(each, entry, span) for each in new], self._comma(entry)
        if texts and self.has_own_lines(entry):
            at, indent = self.line_end(comma or entry.end), self.indent(entry.start)
            lines = ",".join(f"\n{indent}{text}" for text in texts)
            yield Splice(entry.end, entry.end, "" if comma else ",")
            yield Splice(at, at, lines if is_last else f"{lines},")
            return
        between = self._separator(entry, span)
        yield Splice(entry.end, entry.end, "".join(between + text for text in texts))
        if comma and is_last:
            yield Splice(comma, comma + 1)

    def _flow_entry(self, new: NewEntry, like: Entry, span: Span) -> str:
        speller, indent = self._speller, self.indent(like.start)
        if new.key is not None:
            is_top = span is self._root and self.starts_line(like.start)
            return f"{speller.inline(new.key)}: {self.bracketed(new.value, indent * is_top)}"
        inner = like.value.entries
        if new.value and isinstance(new.value, dict) and inner and self.starts_line(inner[0].start):
            deeper = self.indent(inner[0].start)
            lines = ",\n".join(deeper + speller.pair(*pair) for pair in new.value.items())
            return f"{{\n{lines}\n{indent}}}"
        return speller.inline(new.value)

    def _separator(self, beside: Entry, span: Span) -> str:
        if self.starts_line(beside.start) and beside.value.kind != "scalar":
            return f",\n{self.indent(beside.start)}"
        first, *others = span.entries
        is_tight = others and others[0].start == first.end + 1
        return "," if is_tight and (self._speller.is_json or span.kind == "sequence") else ", "

    def _without_flow_entry(self, entry: Entry, is_tail: bool) -> Splice:
        comma = self._comma(entry)
        end = comma + 1 if comma else entry.end
        if self.has_own_lines(entry):
            return Splice(self.line_start(entry.start) - 1, self.line_end(end))
        rest = self._text[end : self.line_end(end)]
        if is_tail or not rest:
            before = self._text[self.line_start(entry.start) : entry.start]
            spaces = len(before) - len(before.rstrip(" ")) if before.strip() else 0
            return Splice(entry.start - spaces, end)
        return Splice(entry.start, end + len(rest) - len(rest.lstrip(" ")))

    def _comma(self, entry: Entry) -> int | None:
        at = past_trivia(self._text, entry.end)
        return at if self._text.startswith(",", at) else None

    def has_own_lines(self, entry: Entry) -> bool:
        comma = self._comma(entry)
        ends_line = _LINE_ENDS.match(self._text, comma + 1 if comma else entry.end)
        return self.starts_line(entry.start) and bool(ends_line)
