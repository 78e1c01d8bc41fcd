"""The base of the answers that are arrays, and have no reasons."""

from collections.abc import Iterable
from typing import Any

from geom.referee.answers import plain


class ArrayAnswer:
    """A subclass declares its fields by annotations."""

    ids: tuple[str, ...]

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def to_dict(self) -> dict[str, Any]:
        """As plain data that `json.dumps` takes."""
        return self._as_plain(self._fields)

    def _as_plain(self, names: Iterable[str]) -> dict[str, Any]:
        found = {name: getattr(self, name, ()) for name in names}
        return {
            name: value.to_dict() if isinstance(value, ArrayAnswer) else plain(value)
            for name, value in found.items()
        }

    @property
    def _fields(self) -> tuple[str, ...]:
        return tuple(self._arrays)

    @property
    def _arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __getstate__(self) -> dict[str, Any]:
        return self._arrays

    def __repr__(self) -> str:
        shape = next(each.shape for each in self._arrays.values() if hasattr(each, "shape"))
        return f"<{type(self).__name__} {shape}: {', '.join(self._arrays)}>"
