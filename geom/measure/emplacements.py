"""The walls of a trench, a foxhole or a ring of sandbags, whose area is its inside."""

import shapely

from geom.core.tolerances import CONTACT
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain

WALLED = frozenset({"trench", "sandbags", "foxhole"})


def walls_round(terrain: PackedTerrain, inside: Terrain) -> list[Terrain]:
    """The solids with one of those traits that touch its area."""
    assert inside.area
    like = [piece for piece in terrain.solid_pieces if piece.traits & WALLED]
    return [piece for piece in like if shapely.dwithin(piece.shadow, inside.area.outline, CONTACT)]
