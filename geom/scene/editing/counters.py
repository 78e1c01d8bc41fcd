"""Where a counter lies, and where a round region comes to rest when it is dragged."""

from typing import Any

from geom.core.tolerances import CONTACT
from geom.scene.editing.perches import perches_on, spot
from geom.scene.positions import XY, XYZ, Position
from geom.scene.region import Region
from geom.scene.scene import Scene, packed_scene


def place_of(scene: Scene, counter: Region) -> XYZ:
    """On the floor nearest the height that it asks for, since a typed z may be a little out."""
    x, y, z, near = counter.middle
    return packed_scene(scene).terrain.place_of_counter(
        Position(x, y, None, near if z is None else z)
    )


def is_on_a_piece(region: Region) -> bool:
    """Whether it is a counter that asks for a height, as one does that was put on or in a piece."""
    return region.is_counter and bool(region.middle.z or region.middle.near is not None)


def put_circle(scene: Scene, region: Region, xy: XY, near: float) -> dict[str, Any]:
    """Its `at`. A counter goes on the floor nearest `near`. Indoors it names even the ground floor,
    which shows that it was put there, and not built over."""
    if not region.is_counter:
        return {"at": Position(*xy, *region.middle[2:])}
    terrain, point = packed_scene(scene).terrain, spot(xy)
    floor = round(terrain.place_of_counter(Position(*xy, None, near))[2], 6)
    houses = [p for p in terrain.index.near(point.bounds, 0) if p.is_storeyed]
    return {
        "at": Position(*xy, None, floor if floor or perches_on(houses, point, CONTACT) else None)
    }
