"""A named outline: a deployment zone, a room, or a numbered location."""

import math
from typing import Annotated

import shapely

from geom.core import units
from geom.core.errors import BadValue, quote
from geom.core.lazy import lazy
from geom.core.parsing import IN_PYTHON, Count, Field, Flag, Origin, Text, choice, folded
from geom.core.tolerances import LIMIT
from geom.scene.item import Item, ItemForm
from geom.scene.positions import Outline

_WIDEST_COUNTER = 2.5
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
    outline: Outline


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
        return shapely.Polygon(self.form.outline)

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
        raise BadValue("only the Objective can be inactive. Add card: objective.", "inactive")
