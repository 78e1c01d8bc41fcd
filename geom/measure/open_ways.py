"""Paths through rough ground, as one area however many pieces they are laid in."""

import shapely

from geom.core.tolerances import CONTACT
from geom.scene.packed.packed_terrain import PackedTerrain, Zones
from geom.scene.terrain import Area

_WIDEST_BASE = 6


def with_paths_joined(terrain: PackedTerrain, labels: frozenset[str]) -> Zones:
    """Every area. That of a path takes in the paths that it meets, and the ground beside them that
    is not rough. So a base is wholly in it unless it touches rough ground that is off the path."""
    areas = {piece: piece.area for piece in terrain.pieces if piece.area}
    paths = {piece: area for piece, area in areas.items() if piece.labels & labels}
    for piece, (outline, bottom, top) in paths.items():
        level = [a.outline for a in paths.values() if a.bottom <= top and bottom <= a.top]
        way, round_it = shapely.union_all(level).buffer(CONTACT / 2), outline.buffer(_WIDEST_BASE)
        near = terrain.index.near(round_it.bounds, 0)
        rough = shapely.union_all([each.footprint for each in near if each.is_a("rough")])
        areas[piece] = Area(round_it - (rough - way), bottom, top)
    return Zones([*areas.values()])
