"""Finds the splices that make YAML or JSON text read as other data, and change nothing else.

ruamel.yaml's round trip would lay the whole file out afresh, so only its parser is used.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from geom.core.parsing import folded
from geom.formats.text_entries import Layout, NewEntry, Splice
from geom.formats.text_spelling import Speller
from geom.formats.text_tree import Entry, Span, past_trivia, tree_of
from geom.formats.yaml_text import is_listing

_NOT_FOR_YAML = re.compile(r"[\t\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
"""JSON may hold these as they are."""


def splices_for(text: str, data: Any, wanted: Any, speller: Speller) -> list[Splice]:
    """In order. `data` is what the text reads as. A mapping that others merge with << passes its
    changes on to them, so ask again of the result until that is alike."""
    root = tree_of(_NOT_FOR_YAML.sub(" ", text) if speller.is_json else text)
    editor = _Editor(text, root, speller)
    splices = [*editor.changed(root, None, root, data, wanted, in_extra=False)]
    splices += editor.anchors_handed_on(splices)
    return sorted(splices, key=lambda splice: splice[:2])


def is_alike(a: Any, b: Any, in_extra: bool = False) -> bool:
    """Outside `extra`, a key with no value is no key."""
    if isinstance(a, dict) and isinstance(b, dict):
        return (a.keys() == b.keys() or not in_extra) and all(
            is_alike(a.get(key), b.get(key), in_extra or folded(key) == "extra") for key in {*a, *b}
        )
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(is_alike(x, y, in_extra) for x, y in zip(a, b, strict=True))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def paired(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """For the items of a new list, the old ones that they take the place of. Both keep their
    order. Those with an id go by that."""
    if len(old) == len(new) and not any(map(id_of, old)):
        return {number: number for number in range(len(new))}
    was, now = ([id_of(item) or repr(item) for item in items] for items in (old, new))
    pairs: dict[int, int] = {}
    for tag, i, i_end, j, j_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        for a, b in zip(range(i, i_end), range(j, j_end), strict=False):
            if tag == "equal" or not (id_of(old[a]) or id_of(new[b])):
                pairs[b] = a
    return pairs


def id_of(item: Any) -> str | None:
    pairs = item.items() if isinstance(item, dict) else ()
    return next((str(value) for key, value in pairs if folded(key) == "id"), None)


class _Editor:
    def __init__(self, text: str, root: Span, speller: Speller) -> None:
        self._text, self._root, self._speller = text, root, speller
        self._layout = Layout(text, speller, root)
        self._aliases = [span for span in root.walk() if span.target]
        merges = (e.value for span in root.walk() for e in span.entries if e.is_merge)
        merged = {span for merge in merges for span in merge.walk()}
        self._shared = {alias.target for alias in self._aliases if alias not in merged}

    def changed(
        self, span: Span, entry: Entry | None, holder: Span, old: Any, new: Any, in_extra: bool
    ) -> Iterator[Splice]:
        if is_alike(old, new, in_extra):
            return
        within = None
        if span.kind == "mapping" and isinstance(new, dict):
            within = self._in_mapping(span, old, new, in_extra)
        elif span.kind == "sequence" and isinstance(new, list):
            within = self._in_sequence(span, entry, old, new, in_extra)
        if within is None:
            yield from self._replaced(span, entry, holder, new)
            return
        if span in self._shared:
            yield self._without_anchor(span)
        yield from within

    def anchors_handed_on(self, splices: Sequence[Splice]) -> list[Splice]:
        """Where an anchor has gone, the first alias that is left becomes what it stood for."""

        def is_gone(index: int) -> bool:
            return any(splice.start <= index < splice.end for splice in splices)

        heirs: dict[Span, Span] = {}
        for alias in self._aliases:
            assert alias.target
            if (
                alias.target not in heirs
                and is_gone(alias.target.start)
                and not is_gone(alias.start)
            ):
                heirs[alias.target] = alias
        return [
            Splice(alias.start, alias.end, f"&{old.anchor} {self._speller.copy(old)}")
            for old, alias in heirs.items()
        ]

    def _without_anchor(self, span: Span) -> Splice:
        word = self._text[span.start : span.body].split()[0]
        end = span.start + len(word)
        return Splice(span.start, end + self._text.startswith(" ", end))

    def _in_mapping(
        self, span: Span, old: dict[str, Any], new: dict[str, Any], in_extra: bool
    ) -> list[Splice] | None:
        """None if it must be written afresh. A null hides a value that is merged in."""
        own = {e.name: number for number, e in enumerate(span.entries) if not e.is_merge}
        inherited = _inherited(span)
        if in_extra and inherited - new.keys():
            return None
        new = new | dict.fromkeys(inherited - new.keys())
        gone = {
            n for key, n in own.items() if key not in new and (in_extra or old[key] is not None)
        }
        kept = [number for number in range(len(span.entries)) if number not in gone]
        splices: list[Splice] = []
        added, last = defaultdict[int, list[NewEntry]](list), -1
        for key, value in new.items():
            is_extra = in_extra or folded(key) == "extra"
            if key in own:
                entry = span.entries[last := own[key]]
                splices += self.changed(entry.value, entry, span, old[key], value, is_extra)
            elif not is_alike(old.get(key), value, is_extra) or (in_extra and key not in old):
                added[kept[-1] if inherited else last].append(NewEntry(key, value))
        if (entries := self._entries(span, gone, added)) is None:
            return None
        return splices + entries + self._comments_left(span, gone, gone)

    def _in_sequence(
        self, span: Span, entry: Entry | None, old: list[Any], new: list[Any], in_extra: bool
    ) -> list[Splice] | None:
        pairs, splices = paired(old, new), list[Splice]()
        added, last = defaultdict[int, list[NewEntry]](list), -1
        for number, value in enumerate(new):
            if number in pairs:
                item = span.entries[last := pairs[number]]
                splices += self.changed(item.value, item, span, old[last], value, in_extra)
            else:
                added[last].append(NewEntry(None, value))
        gone = set(range(len(old))) - {*pairs.values()}
        if not new and span.is_block and entry and entry.key and not span.anchor:
            colon = past_trivia(self._text, entry.key.end) + 1
            return [Splice(colon, colon, " []"), *self._layout.in_block(span, gone, {})]
        if _has_mixed_commas(self._text[span.body : span.end]) and not self._speller.is_json:
            return None
        if (entries := self._entries(span, gone, added)) is None:
            return None
        staying = set(map(id_of, new)) - {None}
        moved = {number for number in gone if id_of(old[number]) in staying}
        return splices + entries + self._comments_left(span, moved, gone)

    def _entries(
        self, span: Span, gone: set[int], added: dict[int, list[NewEntry]]
    ) -> list[Splice] | None:
        if not (gone or added):
            return []
        keeps_any = len(gone) < len(span.entries)
        if span.is_block:
            return [*self._layout.in_block(span, gone, added)] if keeps_any or added else None
        has_brackets = self._text[span.body] in "[{"  # A list may hold a pair without them.
        return [*self._layout.in_flow(span, gone, added)] if keeps_any and has_brackets else None

    def _replaced(self, span: Span, entry: Entry | None, holder: Span, new: Any) -> list[Splice]:
        """An anchor stays, unless aliases need its old value."""
        start = span.start if span in self._shared or not span.anchor else span.body
        text = self._speller.in_quotes_like(new, self._text[span.body : span.end])
        if not entry:
            return [Splice(start, span.end, text)]
        if entry.key and span.is_block and start == span.start:
            start = past_trivia(self._text, entry.key.end) + 1
        elif entry.key and span.is_block:
            start = span.start + len(f"&{span.anchor}")
        lost = self._keeping(self._comments(span, start, span.end), holder, entry)
        indent = self._layout.indent(entry.start)
        if entry.key and is_listing(new) and holder.is_block:
            start = len(self._text[:start].rstrip(" "))
            at = self._layout.line_end(span.end)
            return [
                Splice(start, span.end),
                *lost,
                Splice(at, at, self._layout.listing(new, indent)),
            ]
        if is_listing(new) and holder is self._root and self._layout.starts_line(entry.start):
            text = self._layout.bracketed(new, indent)
        if entry.key and entry.key.end == entry.end:
            text = f": {text}"
        elif self._text[start - 1] not in " \t\n[," and not self._speller.is_json:
            text = f" {text}"
        return [Splice(start, span.end, text), *lost]

    def _comments_left(self, span: Span, numbers: set[int], gone: set[int]) -> list[Splice]:
        """Keep the comments of some of the entries that go."""
        kept, splices = [n for n in range(len(span.entries)) if n not in gone], []
        for number in sorted(numbers) if kept else ():
            above = span.entries[max((n for n in kept if n < number), default=kept[0])]
            splices += self._keeping(self._comments_of(span, number), span, above)
        return splices

    def _comments_of(self, span: Span, number: int) -> list[str]:
        """Those that would go with an entry."""
        entry = span.entries[number]
        is_alone = span.is_block or self._layout.has_own_lines(entry)
        end = self._layout.line_end(entry.end) if is_alone else entry.end
        return self._comments(entry.value, entry.key.end if entry.key else entry.start, end)

    def _comments(self, span: Span, start: int, end: int) -> list[str]:
        gaps, at = [], start
        for scalar in (each for each in span.walk() if each.kind == "scalar"):
            gaps.append(self._text[at : scalar.body])
            at = max(at, scalar.end)
        return re.findall(r"#.*", "\n".join([*gaps, self._text[at:end]]))

    def _keeping(self, comments: list[str], holder: Span, entry: Entry | None) -> list[Splice]:
        """Comments that have lost their place get lines of their own, after an entry."""
        if not (comments and entry):
            return []
        at, indent = self._layout.line_end(entry.end), self._layout.indent(holder.entries[0].start)
        return [Splice(at, at, "".join(f"\n{indent}{comment}" for comment in comments))]


def _inherited(span: Span) -> set[str]:
    """The keys that a mapping merges in."""
    keys: set[str] = set()
    for merge in (entry.value.target or entry.value for entry in span.entries if entry.is_merge):
        parts = [entry.value for entry in merge.entries] if merge.kind == "sequence" else [merge]
        for part in (part.target or part for part in parts):
            keys |= {entry.name for entry in part.entries if not entry.is_merge} | _inherited(part)
    return keys


def _has_mixed_commas(text: str) -> bool:
    """[1.5,2, 3] may be read, but [1,2, 3] may not: its first comma could be a decimal one."""
    return bool(re.fullmatch(r"\[(?=.*\d,\d)(?=.*, )[^\[{#\n]*", text))
