"""Finds the line of the value that some steps lead to, or of the nearest that holds it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from geom.core.errors import Steps
from geom.core.parsing import folded

T = TypeVar("T")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def in_yaml(root: Any, steps: Steps) -> int:
    return int(_follow(root, steps, _yaml_entries).start_mark.line) + 1


def in_json(text: str, steps: Steps) -> int:
    """The text must be valid."""
    place = _follow(_past_gap(text, 0), steps, lambda start: _json_entries(text, start))
    return text.count("\n", 0, place) + 1


def _follow(value: T, steps: Steps, entries: Callable[[T], Iterable[tuple[object, T, T]]]) -> T:
    """An entry is a key or an index, where the entry starts, and where its value does."""
    start = value
    for step in map(folded, steps):
        if not (found := [entry for entry in entries(value) if folded(entry[0]) == step]):
            break
        _, start, value = found[-1]
    return start


def _yaml_entries(node: Any) -> list[tuple[object, Any, Any]]:
    if node.id == "mapping":
        return [(key.value, key, value) for key, value in node.value]
    items = node.value if node.id == "sequence" else []
    return [(index, item, item) for index, item in enumerate(items)]


def _json_entries(text: str, opening: int) -> Iterator[tuple[object, int, int]]:
    start, index = _past_gap(text, opening + 1), 0
    while text[opening] in "[{" and text[start] not in "]}":
        key, end = _DECODER.raw_decode(text, start) if text[opening] == "{" else (index, start)
        yield key, start, (value := _past_gap(text, end))
        start, index = _past_gap(text, _DECODER.raw_decode(text, value)[1]), index + 1


def _past_gap(text: str, place: int) -> int:
    gap = _GAP.match(text, place)
    return gap.end() if gap else place
