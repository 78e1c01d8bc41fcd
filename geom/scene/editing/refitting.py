"""Makes the inner walls and the openings of a structure follow a change to its shape."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from geom.core.tolerances import LIMIT
from geom.scene.editing.opening_fitter import Fitter, Wish
from geom.scene.editing.plan_changes import LineChange
from geom.scene.openings import Hatch, OpeningForm
from geom.scene.positions import XY
from geom.scene.solids.building import Building
from geom.scene.solids.holes import Hole, Storey
from geom.scene.solids.structure import OPENING_KEYS, InnerWall, Storeyed, Structure

_LEAST_HEIGHT = 0.5


def refitted(old: Structure, new: Structure, wider: float = 1.0) -> Structure:
    """`new`, in which whatever is listed just as in `old` has followed its wall or its floor, or
    gone with it. Openings grow `wider` by a factor. The result has yet to be checked."""
    outer = LineChange(_outer_wall(old), _outer_wall(new))
    new, inner = _with_inner_walls(old, new, outer)
    fitter, holes = Fitter(new), {hole.form: hole for hole in old.holes()}
    wishes, forms, storeys = [], dict[tuple[str, int], OpeningForm](), old.storeys()
    for key, number, form in new.listed_openings():
        if not (hole := holes.get(form)):
            forms[key, number] = form
            fitter.fit(key, form, [form.at])  # If it does not fit, the check will say why.
        elif isinstance(form, Hatch):
            if floor := _ceiling_for(form, old, new):
                form = form.model_copy(update={"at": outer.within(form.at), "floor": floor})
                wishes.append(Wish(key, number, _widened(form, wider)))
        elif form.floor <= len(fitter.storeys) and (line := _line_of(hole, outer, inner)):
            form = _lowered(form, storeys[form.floor - 1], fitter.storeys[form.floor - 1])
            form = _widened(form.model_copy(update={"at": line.along(form.at)}), wider)
            wishes.append(Wish(key, number, form, not line.keeps_its_corners))
    forms |= fitter.granted(wishes)
    lists: dict[str, Any] = {key: () for key in OPENING_KEYS if key in vars(new)}
    for key, number in sorted(forms):
        lists[key] += (forms[key, number],)
    if isinstance(old, Storeyed) and isinstance(new, Storeyed) and new.hatches == old.hatches:
        lists["hatches"] += tuple(_hatches_upward(old, new, lists["hatches"], fitter))
    return new.model_copy(update=lists)


def _outer_wall(structure: Structure) -> list[XY]:
    if isinstance(structure, Storeyed):
        return [*structure.plan().exterior.coords]
    return [*vars(structure)["path"]]


def _with_inner_walls(
    old: Structure, new: Structure, outer: LineChange
) -> tuple[Structure, dict[InnerWall, LineChange | None]]:
    """Also what has become of each old one: None if it is gone."""
    if not (isinstance(old, Storeyed) and isinstance(new, Storeyed)):
        return new, {}

    def followed(point: XY) -> XY:
        is_on_outer = outer.old.dwithin(shapely.Point(point), old.thickness + LIMIT)
        return outer.along(point) if is_on_outer else outer.within(point)

    walls, changes = [], dict[InnerWall, LineChange | None].fromkeys(old.walls)
    gone = (wall for wall in old.walls if wall not in new.walls)
    for wall in new.walls:
        was = wall if wall in old.walls else next(gone, None)
        if was is wall:
            if (wall.floor or 1) > new.floors:
                continue
            wall = wall.model_copy(update={"path": tuple(map(followed, wall.path))})
        walls.append(wall)
        if was:
            changes[was] = LineChange(was.path, wall.path)
    return new.model_copy(update={"walls": tuple(walls)}), changes


def _line_of(
    hole: Hole, outer: LineChange, inner: dict[InnerWall, LineChange | None]
) -> LineChange | None:
    centre = shapely.Point(hole.centre[:2])
    for wall, change in inner.items():
        is_on_its_floor = wall.floor in (None, hole.form.floor)
        if is_on_its_floor and centre.dwithin(shapely.LineString(wall.path), hole.length / 4):
            return change
    return outer


def _widened(form: OpeningForm, by: float) -> OpeningForm:
    if by == 1:
        return form
    sizes = {"width": form.span, "length": vars(form).get("length")}
    return form.model_copy(update={key: round(n * by, 6) for key, n in sizes.items() if n})


def _lowered(form: OpeningForm, old: Storey, new: Storey) -> OpeningForm:
    """One that is now too tall for its wall keeps its share of the wall's height. One with no
    height of its own shrinks anyway, so it needs only to keep some."""
    sill, height = vars(form).get("sill", 0), vars(form)["height"] or 0
    if new.headroom >= min(old.headroom, sill + (height or _LEAST_HEIGHT)) - LIMIT:
        return form
    share, sizes = new.headroom / old.headroom, {"sill": sill, "height": height}
    return form.model_copy(update={key: round(n * share, 6) for key, n in sizes.items() if n})


def _ceiling_for(hatch: Hatch, old: Any, new: Any) -> int | None:
    """A hatch in the roof comes down with the roof, unless the new roof has one already."""
    is_in_the_roof = hatch.floor == old.floors > new.floors
    if is_in_the_roof and all(other.floor != new.floors for other in new.hatches):
        return new.floors if new.is_roofed(new.floors) else None
    return hatch.floor if hatch.floor <= new.floors and new.is_roofed(hatch.floor) else None


def _hatches_upward(
    old: Storeyed, new: Storeyed, hatches: tuple[Hatch, ...], fitter: Fitter
) -> Iterator[OpeningForm]:
    """One for each added floor, if every old one had a way in, and one for a roof that had one.
    Each is across the room from the one below, so that a model has somewhere to step off."""
    was_one_room = isinstance(old, Building) and old.floors == 1 and bool(old.doors)
    if new.floors <= old.floors or not (old.hatches or was_one_room):
        return
    middle, has_roof_hatch = new.plan().centroid, any(h.floor == old.floors for h in old.hatches)
    corner = (np.add(new.plan().bounds[:2], middle.coords[0]) / 2).round(4).tolist()
    below: OpeningForm = max(hatches, key=lambda h: h.floor, default=Hatch(at=tuple(corner)))
    for floor in range(old.floors + has_roof_hatch, new.floors + has_roof_hatch):
        at = round(2 * middle.x - below.at[0], 4), round(2 * middle.y - below.at[1], 4)
        form = below.model_copy(update={"id": None, "floor": floor, "at": at})
        if new.is_roofed(floor) and (fitted := fitter.fit("hatches", form, fitter.in_plan(at))):
            yield (below := fitted)
