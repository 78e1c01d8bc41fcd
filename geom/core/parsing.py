"""Checks mappings that people typed: scene files and questions. Built on pydantic.

Keys and names may be in any letter case, a key with no value counts as absent, and the first fault
becomes a `GeomError` that knows its place.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import pydantic
from pydantic import PlainSerializer, PlainValidator, ValidationInfo, WithJsonSchema

from geom.core import limits, units
from geom.core.errors import (
    BadValue,
    GeomError,
    MissingValue,
    UnknownName,
    as_word,
    inside,
    quote,
    suggest,
)
from geom.core.held_files import AnyFolder

T = TypeVar("T")

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


@dataclass(frozen=True)
class Origin:
    """Where a mapping came from: the unit of its bare lengths, and the folder of its paths."""

    units: str = "in"
    folder: AnyFolder = field(default_factory=Path)


Reader = Callable[[Any, Origin], T]
IN_PYTHON = Origin()


class Form(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def read(cls, data: object, origin: Origin = IN_PYTHON) -> Self:
        try:
            form: Self = _validator(cls)(data, context=origin)
        except pydantic.ValidationError as errors:
            raise _first_fault(errors) from None
        return form

    def changed(self, changes: Mapping[str, object]) -> Self:
        """A copy with some fields replaced, each read as if from Python. None changes nothing."""
        given = {name: value for name, value in changes.items() if value is not None}
        update = {}
        for name, value in keyed(given, type(self).model_fields).items():
            with inside(name):
                try:
                    update[name] = _field_reader(type(self), name).validate_python(value)
                except pydantic.ValidationError as errors:
                    raise _first_fault(errors) from None
        return self.model_copy(update=update)

    @classmethod
    def expand(cls, data: object) -> object:
        """Turn a short form, such as a bare file name, into the mapping it stands for."""
        return data

    @pydantic.model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: object) -> object:
        is_read = type(data) is not dict and isinstance(data, cls)
        return data if is_read else keyed(cls.expand(data), _keys_of(cls))


@functools.cache
def _validator(form: type[Form]) -> Callable[..., Any]:
    """`model_validate`, without the options that it would check and pass on at each call."""
    form.model_rebuild()
    return form.__pydantic_validator__.validate_python


@functools.cache
def _keys_of(form: type[Form]) -> Iterable[str]:
    """Kept, since pydantic takes a microsecond to give them."""
    return form.model_fields


@functools.cache
def _field_reader(form: type[Form], name: str) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(form.model_fields[name].rebuild_annotation())


def _first_fault(errors: pydantic.ValidationError) -> GeomError:
    fault = errors.errors(include_url=False)[0]
    error = fault.get("ctx", {}).get("error")
    if fault["type"] == "missing":
        return MissingValue(f"{quote(fault['loc'][-1])} is missing. Add it.", *fault["loc"][:-1])
    if not isinstance(error, GeomError):
        error = BadValue(f"{quote(fault['input'])} will not do. {fault['msg']}.")
    error.steps = (*fault["loc"], *error.steps)
    return error


class Field:
    """Annotates a field with the function that reads it, its JSON Schema, and how to write it."""

    __is_annotated_types_grouped_metadata__ = True

    def __init__(
        self, read: Reader[T], schema: dict[str, Any], write: Callable[[T], object] = lambda v: v
    ) -> None:
        def validate(value: object, info: ValidationInfo) -> T:
            return read(value, info.context or IN_PYTHON)

        self.parts = PlainValidator(validate), PlainSerializer(write, Any), WithJsonSchema(schema)

    def __iter__(self) -> Iterator[object]:
        return iter(self.parts)


def folded(name: object, joiner: str = "-") -> str:
    """A key or a name, normalised: in lower case, with its words joined by `joiner`.

    >>> folded(" Warzone Eternal"), folded("Base-Height", "_")
    ('warzone-eternal', 'base_height')
    """
    return joiner.join(as_word(name).lower().replace("_", " ").replace("-", " ").split())


def mapping(value: object, example: str = "{key: value}") -> Mapping[Any, Any]:
    """An empty list will do for an empty mapping, since Lua cannot tell them apart."""
    if type(value) is dict or isinstance(value, Mapping):
        return value
    if isinstance(value, list) and not value:
        return {}
    raise BadValue(f"{quote(value)} is not a mapping. Write it as {example}.")


def keyed(value: object, known: Iterable[str]) -> dict[str, Any]:
    """A mapping with its keys normalised and its None values dropped. Unknown keys fail."""
    tidy: dict[str, Any] = {}
    for key, item in mapping(value).items():
        name = key if key in known else folded(key, "_")
        if name not in known:
            raise UnknownName(f"there is no key {quote(key)}. {suggest(key, known)}", as_word(key))
        if name in tidy:
            raise BadValue(f"{quote(name)} is given twice. Keep one.", as_word(key))
        if item is not None:
            tidy[name] = item
    return tidy


def is_single(value: object) -> bool:
    """Whether a value is one id or number, and not a list or a mapping."""
    return isinstance(value, str) or not (isinstance(value, Iterable) or is_shapely(value))


def is_shapely(value: object) -> bool:
    return hasattr(value, "geom_type")


def _coordinates(shape: Any) -> Sequence[Any]:
    """Those of a shapely point, or a list of those of a line or of a polygon's outline."""
    parts = getattr(shape, "geoms", [shape])
    if len(parts) != 1 or hasattr(parts[0], "geoms") or len(getattr(parts[0], "interiors", "")):
        raise BadValue(f"{quote(shape.wkt)} has holes, or is not in one part. Split it up.")
    if parts[0].geom_type == "Polygon":
        return [corner[:2] for corner in parts[0].exterior.coords]
    points = [*parts[0].coords]
    return points[0] if len(points) == 1 else points


def listed(value: object, example: str, *lengths: int) -> Sequence[Any]:
    """A list, a tuple, an array, a generator or a shapely geometry; if any lengths are given, of
    one of those."""
    if type(value) is list and (not lengths or len(value) in lengths):
        return value
    value = list(value) if isinstance(value, Iterator | ValuesView) else value
    value = _coordinates(value) if is_shapely(value) else value
    items = value.tolist() if hasattr(value, "tolist") else [] if value == {} else value
    if not isinstance(items, list | tuple) or (lengths and len(items) not in lengths):
        raise BadValue(f"{quote(items)} will not do. Write it as {example}.")
    return items


def one_or_more(value: object, example: str, *lengths: int) -> Sequence[Any]:
    """A list, in which one item may also stand by itself."""
    return listed([value] if is_single(value) else value, example, *lengths)


def each(items: Iterable[Any], read: Reader[T], origin: Origin) -> tuple[T, ...]:
    done: list[T] = []
    try:
        for item in items:
            done.append(read(item, origin))
    except GeomError as error:
        error.steps = (len(done), *error.steps)
        raise
    return tuple(done)


def length(value: object, origin: Origin = IN_PYTHON) -> float:
    return units.inches(value, origin.units)


def distance(value: object, origin: Origin = IN_PYTHON) -> float:
    """A length that is not negative."""
    if (inches := length(value, origin)) < 0:
        raise BadValue(f"{quote(value)} is negative. Give a length of 0 or more.")
    return inches


def size(value: object, origin: Origin = IN_PYTHON) -> float:
    """A length of at least 0.001 inches."""
    if (inches := length(value, origin)) < 0.001:
        raise BadValue(f"{quote(value)} is too small for a size. Give 0.001 inches or more.")
    return inches


def count(value: object, origin: Origin = IN_PYTHON) -> int:
    amount = units.number(value)
    if amount != int(amount) or not 0 <= amount < 2**31:
        raise BadValue(f"{quote(value)} is not a count. Give a whole number, 0 or more.")
    return int(amount)


def share(value: object, origin: Origin = IN_PYTHON) -> float:
    if not 0 <= (amount := units.number(value)) <= 1:
        raise BadValue(f"{quote(value)} is not a share. Give a number from 0 to 1.")
    return amount


def flag(value: object, origin: Origin = IN_PYTHON) -> bool:
    if (word := as_word(value).strip().lower()) not in _YES + _NO:
        raise BadValue(f"{quote(value)} is neither true nor false. Give one of those.")
    return word in _YES


def text(value: object, origin: Origin = IN_PYTHON) -> str:
    """An id or a name. A number stands for its digits."""
    if type(value) is str and value.isascii() and value.strip():
        return value
    if not (value.strip() if isinstance(value, str) else _has_digits(value)):
        raise BadValue(f"{quote(value)} is not a name. Give some text.")
    return str(value).encode(errors="replace").decode()


def _has_digits(value: object) -> bool:
    is_number = isinstance(value, Integral | float) and not isinstance(value, bool)
    return is_number and as_word(value)[-1].isdigit()


def one_of(what: str, names: Iterable[str], *, custom: bool = False) -> Callable[..., str]:
    """A reader for one of some names; with `custom`, also any that starts with x-."""

    def read(value: object, origin: Origin = IN_PYTHON) -> str:
        if custom and isinstance(value, str) and value.lower().startswith("x-"):
            return "x-" + value[2:]
        if (name := folded(value)) not in names:
            own = " Start your own with x-." if custom else ""
            raise UnknownName(f"there is no {what} {quote(value)}. {suggest(value, names)}{own}")
        return name

    return read


def choice(what: str, names: Iterable[str]) -> Field:
    return Field(one_of(what, names), {"enum": list(names)})


def sizes(example: str, number: int) -> Field:
    """A field that holds a list of exactly `number` sizes."""
    return Field(
        lambda value, origin: each(listed(value, example, number), size, origin),
        array_schema(LENGTH_SCHEMA, number, number),
        written,
    )


def written(lengths: Iterable[float]) -> list[float | str]:
    return [units.written(each) for each in lengths]


class Many:
    """Annotates a list of forms: its length is checked first, and reading stops at a fault."""

    __is_annotated_types_grouped_metadata__ = True

    def __init__(self, most: int, what: str, remedy: str) -> None:
        def counted(value: object) -> Sequence[Any]:
            limits.check(len(items := listed(value, "a list")), most, what, remedy)
            return items

        self.parts = pydantic.FailFast(), pydantic.BeforeValidator(counted)

    def __iter__(self) -> Iterator[object]:
        return iter(self.parts)


def array_schema(items: dict[str, Any], fewest: int = 0, most: int | None = None) -> dict[str, Any]:
    schema = {"type": "array", "items": items, "minItems": fewest}
    return schema | {"maxItems": most} if most else schema


def whole(number: float) -> float:
    """Written without a needless ".0"."""
    return int(number) if number == int(number) else number


LENGTH_SCHEMA = {"type": ["number", "string"], "description": 'A number, or text such as "30mm".'}
TEXT_SCHEMA = {"type": ["string", "integer"]}

Distance = Annotated[float, Field(distance, LENGTH_SCHEMA, units.written)]
Size = Annotated[float, Field(size, LENGTH_SCHEMA, units.written)]
Angle = Annotated[float, Field(lambda value, _: units.degrees(value), {"type": "number"}, whole)]
Count = Annotated[int, Field(count, {"type": "integer", "minimum": 0})]
Share = Annotated[float, Field(share, {"type": "number", "minimum": 0, "maximum": 1})]
Flag = Annotated[bool, Field(flag, {"type": "boolean"})]
Text = Annotated[str, Field(text, TEXT_SCHEMA)]
