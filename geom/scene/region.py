"""A named outline: a deployment zone, a room, or a numbered location."""

import math
from typing import Annotated, Self

import pydantic
import shapely

from geom.core import units
from geom.core.errors import BadValue, MissingValue, quote
from geom.core.lazy import lazy
from geom.core.parsing import (
    IN_PYTHON,
    Count,
    Field,
    Flag,
    Form,
    Origin,
    Size,
    Text,
    choice,
    folded,
)
from geom.core.tolerances import LIMIT
from geom.scene.item import Item, ItemForm
from geom.scene.positions import At, Outline, Position

_WIDEST_COUNTER = 2.5
_SIDES = 96
"""Of a circle. It is then true to 0.05% of its radius."""
_NEED_A_LOCATION = (
    "card",
    "inactive",
    "night_entrance",
    "engage",
    "obstacle",
    "reinforce",
    "activity",
)


def read_integer(value: object, origin: Origin = IN_PYTHON) -> int:
    amount = units.number(value)
    if amount != int(amount) or abs(amount) >= 2**31:
        raise BadValue(f"{quote(value)} will not do. Give a whole number, such as 3 or -1.")
    return int(amount)


Integer = Annotated[int, Field(read_integer, {"type": "integer"})]
Card = Annotated[str, choice("card", ("objective", "extraction", "empty"))]
Reinforce = Annotated[str, choice("way to reinforce", ("always", "never"))]


class Circle(Form):
    diameter: Size


class RegionForm(ItemForm):
    kind: Text | None = None
    side: Text | None = None
    location: Count | None = None
    card: Card | None = None
    inactive: Flag = False
    obstructed: Flag = False
    entrance: Count | None = None
    night_entrance: Count = 0
    engage: Count | None = None
    obstacle: Flag = False
    reinforce: Reinforce | None = None
    activity: Integer | None = None
    outline: Outline | None = None
    circle: Circle | None = None
    at: At | None = None

    @pydantic.model_validator(mode="after")
    def _one_shape(self) -> Self:
        if self.outline and (self.circle or self.at):
            raise BadValue("circle and at stand in place of an outline. Keep them, or it.")
        if not (self.outline or self.circle):
            raise MissingValue('"outline" is missing. Add it, or a circle.')
        if self.circle and not self.at:
            raise MissingValue('"at" is missing. Give the centre of the circle.')
        return self


class Region(Item[RegionForm]):
    kind: str | None
    side: str | None
    location: int | None
    card: str | None
    inactive: bool
    obstructed: bool
    entrance: int | None
    night_entrance: int
    engage: int | None
    obstacle: bool
    reinforce: str | None
    activity: int | None

    def __init__(self, form: RegionForm) -> None:
        _check_card(form)
        self._set(form=form, id=form.id, kind=form.kind and folded(form.kind), side=form.side)
        self._set(location=form.location, obstructed=form.obstructed, entrance=form.entrance)
        self._set(**{key: getattr(form, key) for key in _NEED_A_LOCATION})

    @lazy
    def footprint(self) -> shapely.Polygon:
        if (circle := self.form.circle) and (at := self.form.at):
            return shapely.Point(at[:2]).buffer(circle.diameter / 2, quad_segs=_SIDES // 4)
        return shapely.Polygon(self.form.outline)

    @property
    def middle(self) -> Position:
        """With the height that it asks for, if any."""
        return self.form.at or Position(*self.footprint.centroid.coords[0])

    @lazy
    def is_counter(self) -> bool:
        """Whether it is an objective that is a thing on the table, and not a part of the table."""
        if self.kind != "objective":
            return False
        corners = shapely.oriented_envelope(self.footprint).exterior.coords
        return max(map(math.dist, corners[:2], corners[1:3])) <= _WIDEST_COUNTER + LIMIT


def _check_card(form: RegionForm) -> None:
    for key in _NEED_A_LOCATION if form.location is None else ():
        if getattr(form, key) != RegionForm.model_fields[key].default:
            raise BadValue("that is for a card on a track. Give the region a location.", key)
    if form.inactive and form.card != "objective":
        raise BadValue(
            "only the Objective can be inactive. Make this card the objective.", "inactive"
        )
