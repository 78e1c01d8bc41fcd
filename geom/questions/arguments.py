"""The types of questions' arguments. Each gives its Python type, its JSON Schema and its help."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import pydantic

from geom.core import limits, parsing
from geom.core.parsing import LENGTH_SCHEMA, TEXT_SCHEMA, Field, array_schema

MAPPING = "mapping"
"""Marks an argument whose flag may be repeated, each time adding to it."""

_WHOLE = {"type": "integer", "minimum": 0}
_SPOT = {"anyOf": [array_schema(LENGTH_SCHEMA, 2, 3), {"type": "object", "required": ["xy"]}]}
_VIA = {"anyOf": [*_SPOT["anyOf"], {"type": "object", "required": ["jump"]}, TEXT_SCHEMA]}
_A_MAPPING = Field(lambda value, _: parsing.mapping(value), {"type": "object"})


def about(text: str) -> Any:
    """The help for an argument."""
    return pydantic.Field(description=text)


def _json(schema: dict[str, Any]) -> Field:
    """The value is passed on as it is. The ruling checks it, as for a caller in Python."""
    return Field(lambda value, _: value, schema)


def _positions(value: object, origin: parsing.Origin) -> list[list[float]]:
    """One alone need not be in a list."""

    def position(given: object, origin: parsing.Origin) -> list[float]:
        lengths = parsing.listed(given, "[x, y] or [x, y, z]", 2, 3)
        return [*parsing.each(lengths, parsing.length, origin)]

    listed = parsing.listed(value, "[[x, y], [x, y], ...]")
    is_one = bool(listed) and parsing.is_single(listed[0])
    return [position(listed, origin)] if is_one else [*parsing.each(listed, position, origin)]


def few_sightings(scene: Any, asked: Any) -> None:
    """The limit on a question that has `Positions` and `Others`."""
    others = len(asked.others if isinstance(asked.others, list | tuple) else scene.models)
    count, remedy = len(asked.positions) * others, "Give fewer positions, or name the others."
    limits.check(count, limits.SIGHTINGS, "positions times models", remedy, "positions")


Flag = parsing.Flag
Count = Annotated[int, _json(_WHOLE)]
MaybeCount = Annotated[int | None, _json(_WHOLE)]
Length = Annotated[float | str, _json(LENGTH_SCHEMA)]
MaybeLength = Annotated[float | str | None, _json(LENGTH_SCHEMA)]
MaybeNumber = Annotated[float | None, _json({"type": "number"})]
Name = Annotated[str, _json(TEXT_SCHEMA)]
MaybeName = Annotated[str | None, _json({"anyOf": [TEXT_SCHEMA, {"type": "null"}]})]
Names = Annotated[Sequence[str] | None, _json(array_schema(TEXT_SCHEMA))]
Texts = Annotated[Sequence[str] | None, _json(array_schema({"type": "string"}))]
Keywords = Annotated[Mapping[str, Any] | None, _A_MAPPING, MAPPING]

ModelId = Annotated[Name, about("A model's id.")]
UnitId = Annotated[Name, about("A unit, or the id of one of its models.")]
ModelOrSpot = Annotated[
    object, _json({"anyOf": [TEXT_SCHEMA, _SPOT]}), about("A model's id, or a spot: x,y or x,y,z.")
]
ModelOrUnit = Annotated[Name, about("A model's id, or a unit.")]
UnitOrSpot = Annotated[ModelOrSpot, about("A model's id, a unit, or a spot: x,y or x,y,z.")]
Anywhere = Annotated[
    object,
    _json({"anyOf": [TEXT_SCHEMA, _SPOT, {"type": "object", "required": ["edge"]}]}),
    about("A model, unit, piece or region; a spot x,y; or a table edge: edge=south."),
]
Lookers = Annotated[
    object,
    _json({"anyOf": [TEXT_SCHEMA, array_schema(TEXT_SCHEMA, 1), _SPOT]}),
    about("A model, a unit or a side, or a list of them; a region; or a spot x,y."),
]
Group = Annotated[object, _json({"anyOf": [TEXT_SCHEMA, array_schema(TEXT_SCHEMA)]})]
Positions = Annotated[
    Any,
    Field(_positions, array_schema(array_schema(LENGTH_SCHEMA, 2, 3))),
    about('Where it might stand: "14,10;14,12".'),
]
Facings = Annotated[
    Any,
    _json({"anyOf": [array_schema({"type": "number"}), {"type": "number"}]}),
    about("Its facing at each position, in degrees: by default, the one that it has."),
]
Others = Annotated[
    Iterable[str] | None,
    _json(array_schema(TEXT_SCHEMA)),
    about("Models, units or sides: by default, all the rest."),
]
Point = Annotated[object, _json(_SPOT), about("A point x,y,z, or a spot x,y.")]
BaseSize = Annotated[object, _json({"type": ["number", "string", "object"]})]

Ranges = Annotated[Keywords, about("The weapon's bands and their limits: short=12,long=36.")]
MinRange = Annotated[Length, about("The weapon's least range.")]
Arc = Annotated[MaybeNumber, about("The weapon's own firing arc, in degrees.")]
Traits = Annotated[
    Sequence[str],
    _json(array_schema({"type": "string"})),
    about("The weapon's traits, such as anti-tank or indirect."),
]

Outline = Annotated[
    object,
    _json({"type": ["string", "object"]}),
    about("blast=3, beam=8, teardrop=10,4, an outline, or a name such as FT."),
]
Cluster = Annotated[MaybeCount, about("The most models that it may hit.")]
HitChance = Annotated[
    float | None,
    _json({"type": "number", "minimum": 0, "maximum": 1}),
    about("The chance that the roll to hit succeeds."),
]
Stray = Annotated[MaybeLength, about("How far a miss scatters, where no die says.")]
D20s = Annotated[Sequence[int] | None, _json(array_schema(_WHOLE)), about("The d20s: 3,15.")]

Waypoints = Annotated[
    object, _json(array_schema(_VIA, 1)), about('The waypoints after the start: "14,10;14,12".')
]
MaybeWaypoints = Annotated[
    object, _json(array_schema(_VIA, 1)), about("The target's path, if it makes for another.")
]
Allowance = Annotated[Length, about("How far it may go in an action.")]
Cell = Annotated[Length, about("The grid's spacing: 0.5 in.")]
Actions = Annotated[Count, about("How many actions it may spend.")]
Manner = Annotated[MaybeName, about("A special move of the game's, such as run.")]
Avoid = Annotated[Names, about("Kinds, traits and ids to keep off, or falls.")]
OpenDoors = Annotated[Flag, about("It may open doors on its way, at the game's price.")]
Locked = Annotated[Names, about("With open_doors: those that it cannot open.")]
TargetSpeed = Annotated[MaybeLength, about("The MV of a target that is flying.")]
WantsOutline = Annotated[Flag, about("Give its area as GeoJSON, in place of its cells.")]
OutlineFloor = Annotated[
    int | str | None,
    _json({"anyOf": [{"type": "integer"}, {"const": "all"}]}),
    about("The floor of that outline: up from 0, down from -1, or all."),
]
