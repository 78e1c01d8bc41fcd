"""Each question, declared once. Its JSON form, its schema and its command follow from this.

A question's own fields are the arguments of the method of the same name on the rules.
"""

from typing import Annotated, Any

import pydantic

from geom.core import parsing
from geom.core.parsing import LENGTH_SCHEMA, TEXT_SCHEMA, Count, Field, Flag, Form, Text

_WHOLE = {"type": "integer", "minimum": 0}
_SPOT = {
    "anyOf": [parsing.array_schema(LENGTH_SCHEMA, 2, 3), {"type": "object", "required": ["xy"]}]
}


def _passed_on(schema: dict[str, Any]) -> Field:
    """The rules check it, as they do for a caller in Python."""
    return Field(lambda value, _: value, schema)


def _about(text: str) -> Any:
    return pydantic.Field(description=text)


End = Annotated[
    Any,
    _passed_on({"anyOf": [TEXT_SCHEMA, _SPOT]}),
    _about("A model's id, or a spot: x,y or x,y,z."),
]
Point = Annotated[Any, _passed_on(_SPOT), _about("A point x,y,z, or a spot x,y.")]
MAPPING = "mapping"
"""Marks a field whose flag may be repeated, each time adding to it."""
Table = Annotated[Any, Field(lambda value, _: parsing.mapping(value), {"type": "object"}), MAPPING]
Ranges = Annotated[Table, _about("The weapon's bands and their limits: short=12,long=36.")]


ModelId = Annotated[Any, _passed_on(TEXT_SCHEMA), _about("A model's id.")]
UnitId = Annotated[Any, _passed_on(TEXT_SCHEMA), _about("A unit, or the id of one of its models.")]
MinRange = Annotated[Any, _passed_on(LENGTH_SCHEMA), _about("The weapon's least range.")]
WeaponTraits = Annotated[
    Any,
    _passed_on(parsing.array_schema({"type": "string"})),
    _about("The weapon's traits, such as anti-tank."),
]


Waypoints = Annotated[
    Any,
    _passed_on(parsing.array_schema(_SPOT, 1)),
    _about('The waypoints after the start: "14,10;14,12".'),
]
Allowance = Annotated[Any, _passed_on(LENGTH_SCHEMA), _about("How far it may go in an action.")]


class Question(Form):
    ask: Text
    game: Annotated[Text | None, _about("The game to rule under, in place of the scene's own.")] = (
        None
    )
    options: Annotated[Table, _about("House rules: models_block=false.")] = None
    place: Annotated[Table, _about("What if it stood there: marine=12,20.")] = None

    def arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set - _NOT_PASSED}


class Line(Question):
    """What terrain lies between two points, under no game."""

    source: Point
    target: Point


class Sight(Question):
    """Whether the source sees the target, and in what cover."""

    source: End
    target: End
    close_call: Annotated[Flag, _about("Also say whether a move of 1 mm changes the level.")] = (
        False
    )


class Range(Question):
    """How far it is from the source to the target."""

    source: End
    target: End
    ranges: Ranges = None


class Shot(Question):
    """Whether the source may shoot the target, and at what modifier."""

    source: ModelId
    target: End
    ranges: Ranges = None
    min_range: MinRange = None
    weapon: WeaponTraits = None


class Indirect(Question):
    """Whether the source may lob a shot at the target, and at what modifier."""

    source: ModelId
    target: End
    thrown: Annotated[Flag, _about("The weapon is thrown, not fired.")] = False
    ranges: Ranges = None
    min_range: MinRange = None
    observers: Annotated[
        Any,
        _passed_on(parsing.array_schema(TEXT_SCHEMA)),
        _about("The Forward Observers' ids; by default, every friend (Eternal War)."),
    ] = None
    earlier_shots: Annotated[
        Any,
        _passed_on(_WHOLE),
        _about("Speculative shots already made in this activation (Eternal War)."),
    ] = None


class Targets(Question):
    """The enemies that a model could shoot, and those that it may pick."""

    source: ModelId
    ranges: Ranges = None
    min_range: MinRange = None
    weapon: WeaponTraits = None


TemplateShape = Annotated[
    Any,
    _passed_on({"type": ["string", "object"]}),
    _about("blast=3, beam=8, teardrop=10,4, an outline, or a name such as FT."),
]
TemplateTraits = Annotated[WeaponTraits, _about("The weapon's traits, such as indirect.")]
Cluster = Annotated[Any, _passed_on(_WHOLE), _about("The most models that it may hit.")]
HitChance = Annotated[
    Any,
    _passed_on({"type": "number", "minimum": 0, "maximum": 1}),
    _about("The chance that the roll to hit succeeds."),
]
Stray = Annotated[
    Any, _passed_on(LENGTH_SCHEMA), _about("How far a miss scatters, where no die says.")
]


class Template(Question):
    """Who is hit by a template."""

    source: ModelId
    target: End
    shape: TemplateShape
    weapon: TemplateTraits = None
    cluster: Cluster = None


class Scatter(Question):
    """Where a shot that misses comes down."""

    source: End
    target: End
    rolls: Annotated[Any, _passed_on(parsing.array_schema(_WHOLE)), _about("The d20s: 3,15.")] = (
        None
    )
    bearing: Annotated[
        Any, _passed_on({"type": "number"}), _about("Degrees anticlockwise from east.")
    ] = None
    distance: Stray = None
    seed: Annotated[Any, _passed_on(_WHOLE), _about("Draws the dice that are not given.")] = None
    weapon: TemplateTraits = None


class Odds(Template):
    """Each model's chance of being hit by a template."""

    hit_chance: HitChance = None
    distance: Stray = None


class Aim(Question):
    """The legal placement of a template with most hits on enemies, less friends."""

    source: ModelId
    shape: TemplateShape
    ranges: Ranges = None
    hit_chance: HitChance = None
    distance: Stray = None
    weapon: TemplateTraits = None
    cluster: Cluster = None


class Coherency(Question):
    """Whether a unit is keeping together."""

    unit: UnitId


class UnitSight(Question):
    """Which models of a unit may shoot at another, and which may be hit (Warsurge)."""

    source: UnitId
    target: UnitId
    ranges: Ranges = None


class Closing(Question):
    """Whether a hostile moves closer to its target (Warfighter)."""

    source: ModelId
    target: ModelId
    ranges: Ranges
    min_range: MinRange = None
    suppressed: Annotated[Flag, _about("The hostile has a Suppress counter.")] = False


class Move(Question):
    """Whether a model may move along a path, and what it costs."""

    source: ModelId
    path: Waypoints
    allowance: Allowance
    actions: Annotated[Count, _about("How many actions it may spend.")] = 1
    manner: Annotated[Text | None, _about("A special move of the game's, such as run.")] = None


class Charge(Question):
    """The shortest legal way into contact, and whether the allowance covers it."""

    source: ModelId
    target: ModelId
    allowance: Allowance


class Watch(Question):
    """Where along its path the target is seen by the source."""

    source: ModelId
    target: ModelId
    path: Waypoints
    ranges: Ranges = None


class Viewshed(Question):
    """What a model, a unit or a region sees of the whole table."""

    source: Annotated[Any, _passed_on(TEXT_SCHEMA), _about("A model, a unit or a region.")]
    cell: Annotated[Any, _passed_on(LENGTH_SCHEMA), _about("The grid's spacing: 0.5 in.")] = None
    base: Annotated[
        Any,
        _passed_on({"type": ["number", "string", "object"]}),
        _about("The target's base: 30mm."),
    ] = None
    height: Annotated[Any, _passed_on(LENGTH_SCHEMA), _about("The target's height: 1.4 in.")] = None


class SightMatrix(Question):
    """Sight between all pairs of models."""


QUESTIONS: dict[str, type[Question]] = {
    "sight": Sight,
    "range": Range,
    "shot": Shot,
    "indirect": Indirect,
    "targets": Targets,
    "template": Template,
    "scatter": Scatter,
    "odds": Odds,
    "aim": Aim,
    "coherency": Coherency,
    "unit_sight": UnitSight,
    "closing": Closing,
    "move": Move,
    "charge": Charge,
    "watch": Watch,
    "viewshed": Viewshed,
    "line": Line,
    "sight_matrix": SightMatrix,
}

_NOT_PASSED = {*Question.model_fields, "close_call"}
