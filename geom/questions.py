"""Each question, declared once. Its JSON form, its schema and its command follow from this.

A question's own fields are the arguments of the method of the same name on the rules.
"""

from typing import Annotated, Any, ClassVar

import pydantic

from geom import forms
from geom.forms import LENGTH_SCHEMA, TEXT_SCHEMA, Field, Flag, Form, Text

_SPOT = {"anyOf": [forms.array_schema(LENGTH_SCHEMA, 2, 3), {"type": "object", "required": ["xy"]}]}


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
Table = Annotated[Any, Field(lambda value, _: forms.mapping(value), {"type": "object"}), MAPPING]
Ranges = Annotated[Table, _about("The weapon's bands and their limits: short=12,long=36.")]


class Question(Form):
    method: ClassVar[str | None] = None
    """Of the rules, if it is not the question's name."""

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

    source: End
    target: End
    ranges: Ranges = None


class Matrix(Question):
    """Sight between all pairs of models."""

    method = "sight_matrix"


QUESTIONS: dict[str, type[Question]] = {
    "sight": Sight,
    "range": Range,
    "shot": Shot,
    "line": Line,
    "matrix": Matrix,
}

_NOT_PASSED = {*Question.model_fields, "close_call"}
