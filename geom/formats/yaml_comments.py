"""Hangs each comment of a YAML file on the entry that it is about, for ruamel.yaml to write.

Its own loader hangs a comment on whatever comes before, so that removing an item takes the next
one's heading too, and it drops a comment that follows a comma within braces.
"""

import bisect
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml.error import CommentMark
from ruamel.yaml.tokens import CommentToken

from geom.formats.yaml_nodes import children, walk


class Comments:
    def __init__(self, text: str, root: Any) -> None:
        """Take it before the tree is edited."""
        self._lines = text.removesuffix("\n").split("\n")
        self._columns: dict[int, int] = {}
        """By line, where its comment starts. A blank line counts as an empty comment."""
        for number, line in enumerate(_without_scalars(text, root).removesuffix("\n").split("\n")):
            if found := re.search(r"(?<!\w)#|^ *$", line):
                self._columns[number] = found.start()
        for node in walk(root):
            node.comment = None
        self._give_lines_to_entries(root)

    def hang(self, root: Any, removed: list[Any]) -> tuple[str, str]:
        """Gives the text for above and below the tree. A removed item takes its own comments."""
        for item in removed:
            if item.id == "mapping":
                last = max(node.start_mark.line for node in walk(item) if node.start_mark)
                for line in range(item.start_mark.line, last + 1):
                    self._columns.pop(line, None)
        starts: dict[int, Any] = {}
        for first, value in [*_entries(root, set())][::-1]:
            starts[line := first.start_mark.line] = first
            if value and line in self._columns:
                value.comment = [self._line_end(line), None]
        top, lines, tail = root.start_mark.line, sorted(starts), ""
        for line in [line for line in self._columns if line >= top]:
            if (index := bisect.bisect_left(lines, line)) < len(lines):
                _hang_above(starts[lines[index]], self._own_line(line))
            else:
                tail += self._own_line(line)
        head = "".join(f"{line}\n" for line in self._lines[:top])
        return re.sub(r"(?m)^%[^#\n]*\n?", "", head), tail  # The tree is written as YAML 1.2.

    def _line_end(self, number: int) -> CommentToken:
        """With the gap before it, but for the one space that ruamel.yaml adds."""
        line = self._lines[number]
        start = len(line[: self._columns.pop(number)].rstrip())
        return CommentToken(line[start:].removeprefix(" ") + "\n", CommentMark(0))

    def _own_line(self, number: int) -> str:
        line = self._lines[number]
        indent = " " * (len(line) - len(line.lstrip()))
        return (indent + line[self._columns[number] :]).rstrip() + "\n"

    def _give_lines_to_entries(self, root: Any) -> None:
        """ruamel.yaml puts all that is in brackets on one line. Use block style in place of those
        that have comments within them, or that span lines at the top of the file."""
        commented, top = sorted(self._columns), {root, *children(root)}
        for node in walk(root):
            if node.id != "scalar" and node.flow_style:
                first, last = node.start_mark.line, node.end_mark.line
                within = bisect.bisect_left(commented, first) < bisect.bisect_left(commented, last)
                node.flow_style = not (within or (first < last and node in top))


def _without_scalars(text: str, root: Any) -> str:
    """With dots in their place, since a # or a blank line within one is not a comment."""
    letters = list(text)
    for node in {node for node in walk(root) if node.id == "scalar"}:
        start, end = node.start_mark.index, node.end_mark.index
        if _is_text_block(node):  # A comment may follow the sign.
            start += len(text[start:end].partition("\n")[0]) + 1
        letters[start:end] = [".\n" if letter == "\n" else "." for letter in text[start:end]]
    return "".join(letters)


def _entries(node: Any, seen: set[Any]) -> Iterator[tuple[Any, Any]]:
    """Each entry in block style that was in the text: its first node, and its value if a comment
    can follow that."""
    if node.id == "scalar" or node.flow_style:
        seen.update(walk(node))
        return
    seen.add(node)
    for entry in node.value:
        first, value = entry if node.id == "mapping" else (entry, entry)
        if first.start_mark and first not in seen and not _is_text_block(first):
            yield first, None if value in seen or _is_text_block(value) else value
        if value not in seen:
            yield from _entries(value, seen)


def _is_text_block(node: Any) -> bool:
    return node.id == "scalar" and node.style in ("|", ">")


def _hang_above(node: Any, text: str) -> None:
    after, above = node.comment or (None, None)
    node.comment = [after, [*(above or ()), CommentToken(text, CommentMark(0))]]
