"""Types for a game's options. Each reads and checks what a caller gives, and is hashable."""

from contextlib import AbstractContextManager
from typing import Annotated, Any

from geom.core import parsing
from geom.core.errors import as_word, inside
from geom.core.parsing import Field, Origin, Reader
from geom.scene.region import read_integer
from geom.scene.terrain import read_label

Flag = parsing.Flag
Distance = parsing.Distance
Share = parsing.Share
Size = parsing.Size
Name = parsing.Text


def one_of(what: str, names: tuple[str, ...]) -> Field:
    """Annotates a `str`."""
    return parsing.choice(what, names)


def any_of(what: str, names: tuple[str, ...]) -> Field:
    """Annotates a `tuple[str, ...]`."""
    return Field(_list_of(parsing.one_of(what, names), f"[{', '.join(names)}]"), {"type": "array"})


def reading(option: str) -> AbstractContextManager[Any]:
    """An error raised within this, such as for an unknown id, names the option."""
    return inside("options", option)


def _list_of(read: Reader[Any], example: str) -> Reader[tuple[Any, ...]]:
    return lambda value, origin: parsing.each(parsing.one_or_more(value, example), read, origin)


def _by_id(read: Reader[Any], example: str) -> Reader[tuple[tuple[str, Any], ...]]:
    def read_all(value: object, origin: Origin) -> tuple[tuple[str, Any], ...]:
        pairs = []
        for name, item in parsing.mapping(value, example).items():
            with inside(as_word(name)):
                pairs.append((parsing.text(name), read(item, origin)))
        return tuple(pairs)

    return read_all


def _pairs(read: Reader[str], key: str, item: str) -> Field:
    """One pair for each item in each list of a mapping."""
    read_lists = _by_id(_list_of(read, f"[{item}]"), f"{{{key}: [{item}]}}")

    def read_all(value: object, origin: Origin) -> tuple[tuple[str, str], ...]:
        return tuple((name, each) for name, items in read_lists(value, origin) for each in items)

    return Field(read_all, {"type": "object"})


Ids = Annotated[tuple[str, ...], Field(_list_of(parsing.text, "[bunker]"), {"type": "array"})]
IdsById = Annotated[tuple[tuple[str, str], ...], _pairs(parsing.text, "officer", "guard")]
LabelsById = Annotated[tuple[tuple[str, str], ...], _pairs(read_label, "troops", "water")]
CountById = Annotated[
    tuple[tuple[str, int], ...],
    Field(_by_id(parsing.count, "{machine-gun: 2}"), {"type": "object"}),
]
IntegersById = Annotated[
    tuple[tuple[str, tuple[int, ...]], ...],
    Field(_by_id(_list_of(read_integer, "[2, 6, 4]"), "{sentry: [2, 6, 4]}"), {"type": "object"}),
]
