"""The floors at a point of the plan that a model or a piece might be put on."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import shapely

from geom.core.tolerances import CONTACT, SAME_LEVEL
from geom.meshes.footprints import without_holes
from geom.scene.positions import XY
from geom.scene.resting.ledges import Ledge, ledges_of
from geom.scene.terrain import Terrain

_POINT = 1e-4  # The radius that stands for a point.
_ENOUGH = 0.5
"""The share of a piece's foot that must be over another, for it to rest on that."""


class Perch(NamedTuple):
    ledge: Ledge
    support: Terrain | None
    is_lowest: bool
    """Of its support's floors."""

    @property
    def height(self) -> float:
        return self.ledge.highest

    def fields(self, xy: XY) -> dict[str, Any]:
        at = list(xy) if self.is_lowest else {"xy": list(xy), "near": self.height}
        return {"at": at, "rests_on": self.support and self.support.id}

    @property
    def rank(self) -> float:
        """Of two perches at one height, such as a hilltop and the ground floor of a house on it,
        the one that ranks higher is the support."""
        return float(self.support.solid_bounds[0, 2]) if self.support else -float("inf")


TABLE = Perch(Ledge(0, 0), None, True)


def spot(xy: XY) -> shapely.Polygon:
    return shapely.Point(xy).buffer(_POINT, quad_segs=1)


def perches_on(pieces: Iterable[Terrain], outline: shapely.Geometry, room: float) -> list[Perch]:
    return [
        Perch(ledge, piece, is_lowest=not number)
        for piece in pieces
        for number, ledge in enumerate(ledges_of(piece, outline, room))
    ]


def free_perches(pieces: Iterable[Terrain], foot: shapely.Geometry, room: float) -> list[Perch]:
    """Those on which a piece with this foot might rest, the table's included."""
    perches = perches_on([piece for piece in pieces if _bears(piece, foot)], foot, room)
    return [p for p in (TABLE, *perches) if not is_buried(p.height, perches, room, p)] or perches


def nearest(perches: Iterable[Perch], height: float) -> Perch:
    return min(perches, key=lambda perch: (round(abs(perch.height - height), 3), -perch.rank))


def _bears(piece: Terrain, foot: shapely.Geometry) -> bool:
    if not (piece.solid and piece.is_obstacle and foot.intersects(piece.shadow.envelope)):
        return False
    plan = without_holes(piece.shadow) if piece.is_storeyed else piece.shadow
    return bool((plan & foot).area > _ENOUGH * foot.area)


def is_buried(height: float, perches: Iterable[Perch], room: float, own: Perch = TABLE) -> bool:
    """Whether a piece fills the space over a height, from its own foot to its lowest floor."""
    return any(
        other.is_lowest
        and other.support is not own.support
        and other.rank - room + SAME_LEVEL < height < other.height - CONTACT
        for other in perches
    )
