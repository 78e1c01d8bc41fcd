"""Compares the data of two scene files, and finds which item has become which."""

import json
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import Any

from geom.core import units
from geom.core.errors import inside
from geom.core.parsing import folded
from geom.scene.editing.changing import LISTS

_PLACE = "at", "rests-on", "aboard"


class NewId(str):
    """The id of an item that is known to have been renamed."""

    was: str


def with_new_ids(data: dict[str, Any], old_ids: Mapping[str, str]) -> dict[str, Any]:
    """A scene's data, for `paired`. `old_ids` has what each renamed item used to be called."""

    def marked(item: dict[str, Any]) -> dict[str, Any]:
        if item["id"] not in old_ids:
            return item
        (name := NewId(item["id"])).was = old_ids[item["id"]]
        return item | {"id": name}

    return data | {key: [*map(marked, data[key])] for key in LISTS if key in data}


def is_alike(a: Any, b: Any, in_extra: bool = False) -> bool:
    """Outside `extra`, a key with no value is no key."""
    if isinstance(a, dict) and isinstance(b, dict):
        return (a.keys() == b.keys() or not in_extra) and all(
            is_alike(a.get(key), b.get(key), in_extra or folded(key) == "extra") for key in {*a, *b}
        )
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(is_alike(x, y, in_extra) for x, y in zip(a, b, strict=True))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def value_at(item: Any, name: str) -> Any:
    """The value of a key in any letter case. None if there is none, or this is no mapping."""
    pairs = item.items() if isinstance(item, Mapping) else ()
    return next((value for key, value in pairs if value is not None and folded(key) == name), None)


def unit_of(data: Mapping[str, Any]) -> str:
    with inside("units"):
        return units.unit("in" if (unit := value_at(data, "units")) is None else unit)


def id_of(item: Any) -> str | None:
    return None if (name := value_at(item, "id")) is None else str(name)


def paired(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """For each index of a new list, that of the old item which it takes the place of, if any.

    Items go by their ids, and a `NewId` by what it was. Any other with a new id has been renamed if
    it is like one that has gone, in its place or in all else. What has no id goes by its value,
    and then by its order.
    """
    if len(old) == len(new) and not any(map(id_of, old)):
        return {index: index for index in range(len(new))}
    pairs, places = dict[int, int](), {id_of(item): index for index, item in enumerate(old)}
    for index, item in enumerate(new):
        if isinstance(name := value_at(item, "id"), NewId) and name.was in places:
            pairs[index] = places.pop(name.was)
    for sign in (
        lambda item: id_of(item) or repr(item),
        lambda item: _without(item, "id"),
        lambda item: _without(item, "id", *_PLACE),
        lambda item: (
            id_of(item) and repr(value_at(item, "at") or value_at(item, "outline") or item)
        ),
        lambda item: not id_of(item),
    ):
        free = defaultdict[Any, deque[int]](deque)
        for index in sorted({*range(len(old))} - {*pairs.values()}):
            free[sign(old[index])].append(index)
        for index, item in enumerate(new):
            if index not in pairs and (mark := sign(item)) and free[mark]:
                pairs[index] = free[mark].popleft()
    return pairs


def _without(item: Any, *names: str) -> str | None:
    pairs = item.items() if isinstance(item, dict) else ()
    rest = {key: value for key, value in pairs if folded(key) not in names and value is not None}
    return json.dumps(rest, sort_keys=True, default=str) if rest else None
