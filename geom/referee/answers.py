"""What every answer has: fields worked out when first read, reasons, warnings and a JSON form."""

import functools
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, ClassVar, NamedTuple, TypeVar

from geom.core.lazy import lazy
from geom.sight.lines import SightLine

T = TypeVar("T")
Call = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]
"""A method of the rules, with the arguments and options that it was given."""

_PLAIN = frozenset({bool, int, float, str, type(None)})


class Reason(NamedTuple):
    """Why a ruling is what it is. The text may change between releases; the code does not."""

    code: str
    text: str
    section: str
    """The section of the rulebook that it comes from."""

    def saying(self, **values: object) -> "Reason":
        """With the blanks in its text filled."""
        return Reason(self.code, self.text.format(**values), self.section)


class Caution(NamedTuple):
    """A warning: something that did not stop the ruling, but that a player should know."""

    code: str
    text: str


class fact(lazy[T]):
    """Marks a field of an answer. It is worked out when first read, and is in the JSON form."""


class Answer:
    _fields: ClassVar[tuple[str, ...]] = ()
    _call: Call | None = None

    def __init_subclass__(cls) -> None:
        own = [name for name, value in vars(cls).items() if isinstance(value, fact)]
        last = "reasons", "warnings"
        cls._fields = (*dict.fromkeys(n for n in (*cls._fields, *own) if n not in last), *last)

    @fact
    def reasons(self) -> list[Reason]:
        return []

    @fact
    def warnings(self) -> list[Caution]:
        return []

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain data that `json.dumps` takes."""
        return self._as_plain(self._fields)

    def _as_plain(self, names: Iterable[str]) -> dict[str, Any]:
        fields = {}
        for name in names:
            value = getattr(self, name)
            fields[name] = value if type(value) in _PLAIN else plain(value)
        return fields

    def __str__(self) -> str:
        """The ruling in a line."""
        return type(self).__name__

    def __repr__(self) -> str:
        return f"<{self}>"

    def __bool__(self) -> bool:
        """Refused, since `if rules.sight(...)` would hold even for a target that is not seen."""
        raise TypeError(f"{self!r} is not true or false. Test a field: {', '.join(self._fields)}.")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the question, to be asked again: the answer holds addresses in this process."""
        if self._call is None:
            raise TypeError(f"{self!r} cannot be pickled. Pickle its to_dict().")
        method, arguments, options = self._call
        return functools.partial(method, **options), arguments

    def _repr_svg_(self) -> str | None:
        """For notebooks."""
        from geom.view import notebook

        return self._call and notebook.of_answer(self, self._call)


def plain(value: Any) -> Any:
    """The value as plain data for JSON. The commonest cases come first, for speed."""
    if type(value) in _PLAIN:
        return value
    kinds = set(map(type, value)) if type(value) is list else None
    if kinds == {SightLine}:
        return [*map(SightLine.to_dict, value)]
    if kinds == {tuple} and _PLAIN.issuperset(map(type, chain.from_iterable(value))):
        return [*map(list, value)]
    if hasattr(value, "_asdict"):
        fields = zip(value._fields, value, strict=True)
        return {key: item if type(item) in _PLAIN else plain(item) for key, item in fields}
    if isinstance(value, list | tuple):
        return [*value] if _PLAIN.issuperset(map(type, value)) else [*map(plain, value)]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value
