"""The `extra` mapping, which a scene keeps untouched for other tools."""

import itertools
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from geom.core import limits
from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import IN_PYTHON, Field, each, mapping, text


def _plain_data(value: object) -> Any:
    """A deep copy of anything that both YAML and JSON can hold."""
    return _copied(value, 0, itertools.count(1))


def _copied(value: object, depth: int, tally: Iterator[int]) -> Any:
    limits.check(depth, limits.NESTING, "levels of nesting", "Flatten it.")
    limits.check(next(tally), limits.VALUES, "values or more", "Keep them in another file.")
    if isinstance(value, Mapping):
        copy = {}
        for key, item in value.items():
            with inside(name := key if isinstance(key, str) else text(key)):
                if name in copy:
                    raise BadValue(f"{quote(name)} is given twice. Keep one.")
                copy[_copied(name, depth, tally)] = _copied(item, depth + 1, tally)
        return copy
    if isinstance(value, list | tuple):
        return list(each(value, lambda item, _: _copied(item, depth + 1, tally), IN_PYTHON))
    if isinstance(value, str) and re.search(r"[\ud800-\udfff]", value):
        raise BadValue(f"{quote(value)} has half of a character. Remove it.")
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int | float) and abs(value) <= sys.float_info.max:
        return value if isinstance(value, int) else float(value)
    raise BadValue(f"{quote(value)} cannot be saved. Use text, finite numbers, lists and mappings.")


Extra = Annotated[
    dict[str, Any], Field(lambda value, _: _plain_data(mapping(value)), {"type": "object"})
]
