"""A named outline: a deployment zone, a room, or a numbered location."""

import shapely

from geom.core.lazy import lazy
from geom.core.parsing import Count, Flag, Text, folded
from geom.scene.item import Item, ItemForm
from geom.scene.positions import Outline


class RegionForm(ItemForm):
    kind: Text | None = None
    side: Text | None = None
    location: Count | None = None
    obstructed: Flag = False
    entrance: Count | None = None
    outline: Outline


class Region(Item[RegionForm]):
    kind: str | None
    side: str | None
    location: int | None
    obstructed: bool
    entrance: int | None

    def __init__(self, form: RegionForm) -> None:
        self._set(form=form, id=form.id, kind=form.kind and folded(form.kind), side=form.side)
        self._set(location=form.location, obstructed=form.obstructed, entrance=form.entrance)

    @lazy
    def footprint(self) -> shapely.Polygon:
        return shapely.Polygon(self.form.outline)
