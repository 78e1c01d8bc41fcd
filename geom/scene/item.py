"""What pieces, models and regions share: an id, and `extra` data kept for other tools."""

import copy
import itertools
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Generic, NoReturn, TypeVar

from geom.core import limits
from geom.core.errors import BadValue, inside, quote
from geom.core.lazy import without_lazy
from geom.core.parsing import IN_PYTHON, Field, Form, Text, each, mapping, text


def _copied(value: object, depth: int, tally: Iterator[int]) -> Any:
    """A deep copy of anything that both YAML and JSON can hold. `tally` counts the values."""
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
    dict[str, Any],
    Field(lambda value, _: _copied(mapping(value), 0, itertools.count(1)), {"type": "object"}),
]


class ItemForm(Form):
    id: Text
    extra: Extra | None = None


F = TypeVar("F", bound=ItemForm)


class Frozen:
    """Attributes are set once, by `_set`, and lazy ones are left out of pickles."""

    __getstate__ = without_lazy

    def _set(self, **attributes: object) -> None:
        vars(self).update(attributes)

    def _refuse(self, name: str, *value: object) -> NoReturn:
        raise AttributeError(f"cannot change {name}: use scene.move, add or remove for a new scene")

    __setattr__ = __delattr__ = _refuse


class Item(Frozen, Generic[F]):
    id: str
    form: F

    @property
    def extra(self) -> dict[str, Any]:
        """A copy of what the scene file keeps here for other tools."""
        return copy.deepcopy(self.form.extra or {})

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id!r}>"
