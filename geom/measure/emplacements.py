"""The walls of an emplacement, whose area is its inside."""

import shapely

from geom.core.tolerances import CONTACT
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain


def walls_round(terrain: PackedTerrain, inside: Terrain) -> list[Terrain]:
    """The walled solids that touch its area."""
    assert inside.area
    like = [piece for piece in terrain.solid_pieces if piece.walled_traits]
    return [piece for piece in like if shapely.dwithin(piece.shadow, inside.area.outline, CONTACT)]
