"""Which pieces are the same part from the box of terrain, and what that is called."""

import math

import numpy as np

from geom.meshes.footprints import without_holes
from geom.meshes.primitives import at_height, fill
from geom.rays.shapes import Floats
from geom.scene.terrain import Terrain
from geom.scene.titles import title_of
from geom.view.plan.plan_pieces import size_of
from geom.view.sheet.measures import inches
from geom.view.sheet.placings import Placing
from geom.view.sheet.twins import moments_of

_SAME_PART = 0.05
_WIDER = 1.1


def by_part(placings: list[Placing]) -> list[list[Placing]]:
    """The largest part first."""
    parts: list[tuple[object, Floats, list[Placing]]] = []
    for placing in placings:
        sort, shape = _sort_of(placing.piece), _shape(placing)
        same = (
            alike for s, own, alike in parts if s == sort and abs(own - shape).max() <= _SAME_PART
        )
        if alike := next(same, None):
            alike.append(placing)
        else:
            parts.append((sort, shape, [placing]))
    return sorted((alike for *_, alike in parts), key=lambda alike: -math.prod(alike[0].size[:2]))


def name_of_part(piece: Terrain) -> str:
    """Such as "2-floor ruin", "soft box", a mesh's file, or "ruins, with wall 6 x 4 x 3"."""
    form = piece.form
    words = [trait for trait, is_on in (form.traits or {}).items() if is_on]
    words += ["soft"] * (form.kind == "soft")
    words += [f"{house.floors}-floor"] if (house := form.building or form.ruin) else []
    source = form.mesh or form.heightmap
    solid = source.file.name if source else form.solid_key
    if solid and _is_on_a_base(piece):
        own_size = " x ".join(map(inches, size_of(piece)))
        is_plain = piece.kind in ("hard", "soft")
        return " ".join([*words, f"{'area' if is_plain else piece.kind}, with {solid} {own_size}"])
    return " ".join([*words, solid if source else title_of(piece)])


def _is_on_a_base(piece: Terrain) -> bool:
    """Whether it has an area that is wider or taller than its solid."""
    is_wider = piece.footprint.area > _WIDER * without_holes(piece.shadow).area
    area = piece.form.area
    return bool(area and (is_wider or area.height > size_of(piece)[2] + _SAME_PART))


def _sort_of(piece: Terrain) -> object:
    return name_of_part(piece), piece.labels, len(piece.openings), len(piece.floor_heights)


def _shape(placing: Placing) -> Floats:
    """Lengths that are the same however it is turned or mirrored."""
    outline, piece = placing.outline, placing.piece
    placed = None if piece.form.trees else piece.placed
    solid = moments_of(placed.triangles())[1] if placed else np.zeros((3, 3))
    _, spread = moments_of(at_height(fill(outline), 0))
    thickness = 2 * outline.area / outline.length
    return np.array([*placing.size, thickness, *np.linalg.eigvalsh([2 * spread, 2 * solid]).flat])
