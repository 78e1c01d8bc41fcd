"""Carries the changes between two scenes over to the data that a person typed for the first.

What has not changed stays as it was typed: its keys' spelling, its short forms and its units.
"""

import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from geom.core import parsing, units
from geom.core.errors import GeomError
from geom.core.parsing import LENGTH_SCHEMA, folded
from geom.formats import schemas
from geom.formats.matching import is_alike, paired, unit_of, value_at
from geom.scene.editing.changing import LISTS

Keys = tuple[str, ...]
"""The keys that lead to a value, leaving out its places in lists."""

_NEED_A_UNIT = "base", "height", "eye"  # Of a model: a large bare one is refused.
_UNIT = re.compile(r"\s*[^\d\s.,/]+\s*$")


def retyped(typed: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """`old` and `new` are as `as_mapping` gives them, and `typed` reads as `old`."""
    emptied: dict[str, Any] = {key: [] for key in LISTS if key in old and key not in new}
    return _Retyper(unit_of(typed)).mapping(typed, old, new | emptied, ())


class _Retyper:
    def __init__(self, unit: str) -> None:
        self._unit = unit

    def value(self, typed: Any, old: Any, new: Any, keys: Keys) -> Any:
        if "extra" in keys:
            return new
        if is_alike(old, new):
            return typed
        if isinstance(old, dict) and isinstance(new, dict):
            if isinstance(typed, dict):
                return self.mapping(typed, old, new, keys)
            if len(old) == 1:  # It was typed in short, as a bare file name or point.
                whole = self.mapping(dict.fromkeys(old, typed), old, new, keys)
                return whole[next(iter(old))] if new.keys() == old.keys() else whole
        if isinstance(old, list) and isinstance(new, list) and isinstance(typed, list):
            return (
                self._list(typed, old, new, keys) if len(typed) == len(old) else self.new(new, keys)
            )
        if keys[-1] == "at" and isinstance(new, dict | list) and (xy := _xy_of(typed, old)):
            if isinstance(new, dict):
                return self.new(new, keys) | {"xy": self._list(*xy, new["xy"], keys)}
            return self._list(*xy, new, keys)
        return self._length(new, keys, typed) if is_length(new, keys) else self.new(new, keys)

    def mapping(
        self, typed: dict[str, Any], old: dict[str, Any], new: dict[str, Any], keys: Keys
    ) -> dict[str, Any]:
        """A new key follows the one that it follows in `new`."""
        spelling = {folded(key, "_"): key for key in typed}
        pairs, place = {}, 0
        order = [key for key in typed if (name := folded(key, "_")) in new or name not in old]
        for name, value in new.items():
            if (key := spelling.get(name)) is not None:
                pairs[key] = self.value(typed[key], old.get(name), value, (*keys, name))
                place = max(place, order.index(key) + 1)
            elif not is_alike(old.get(name), value, name == "extra"):
                pairs[name] = self.new(value, (*keys, name))
                order.insert(place, name)
                place += 1
        return {key: pairs[key] if key in pairs else typed[key] for key in order}

    def _list(self, typed: list[Any], old: list[Any], new: list[Any], keys: Keys) -> list[Any]:
        pairs = paired(old, new)
        return [
            self.value(typed[pairs[j]], old[pairs[j]], item, keys)
            if j in pairs
            else self.new(item, keys)
            for j, item in enumerate(new)
        ]

    def new(self, value: Any, keys: Keys) -> Any:
        if "extra" in keys:
            return value
        if isinstance(value, dict):
            return {key: self.new(item, (*keys, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self.new(item, keys) for item in value]
        return self._length(value, keys, None) if is_length(value, keys) else value

    def _length(self, written: Any, keys: Keys, typed: Any) -> Any:
        """In the unit that the old value was typed in, or else in the file's, or else in its own:
        the first in which it is exact."""
        inches = units.inches(written)
        suffix = _UNIT.search(typed) if isinstance(typed, str) else None
        with suppress(GeomError):  # A file that is saved over may have a unit that is none.
            if suffix and (amount := _exactly(inches, units.unit(suffix[0]))) is not None:
                return f"{amount}{suffix[0]}"
        if self._unit == "in" or (isinstance(written, str) and _needs_a_unit(keys)):
            return written
        if (amount := _exactly(inches, self._unit)) is not None:
            return amount
        return written if isinstance(written, str) else f"{written}in"


def _needs_a_unit(keys: Keys) -> bool:
    return keys[0] == "models" and keys[1] in _NEED_A_UNIT


def _exactly(inches: float, unit: str) -> float | None:
    """The short number of these units that reads back as just this length, if there is one."""
    amount = parsing.whole(
        float(f"{inches * units.MILLIMETRES['in'] / units.MILLIMETRES[unit]:.8g}")
    )
    return amount if units.inches(amount, unit) == inches else None


def _xy_of(typed: Any, old: Any) -> tuple[list[Any], list[Any]] | None:
    """The x and y of a position in any of its forms, as typed and as read."""
    typed, old = (value_at(each, "xy") or each for each in (typed, old))
    return (typed[:2], old[:2]) if isinstance(typed, list) and isinstance(old, list) else None


def is_length(value: Any, keys: Keys) -> bool:
    return not isinstance(value, dict | list) and keys in _lengths()


@functools.cache
def _lengths() -> frozenset[Keys]:
    schema = schemas.scene()

    def within(part: dict[str, Any], keys: Keys) -> Iterator[Keys]:
        if part.get("description") == LENGTH_SCHEMA["description"]:
            yield keys
        if "$ref" in part:
            yield from within(schema["$defs"][part["$ref"].rpartition("/")[2]], keys)
        for each in (*part.get("anyOf", ()), *filter(None, [part.get("items")])):
            yield from within(each, keys)
        for key, each in part.get("properties", {}).items():
            yield from within(each, (*keys, key))

    return frozenset(within(schema, ()))
