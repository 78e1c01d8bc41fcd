"""Which pieces would hide a ruling from a camera."""

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.rays import batches
from geom.rays.shapes import Floats
from geom.rulings.line import Line
from geom.scene.scene import Scene, on_table, packed_scene
from geom.view.evidence import Evidence
from geom.view.marks import UnitLabel

_OFF = np.array([0, 0, 0.1])
_SAME_LEVEL = 1.0


def in_the_way(scene: Scene, evidence: Evidence, camera: Floats) -> set[str]:
    """The pieces over a line, or in front of a model that matters or of what a label points at.
    Also glass. Never hills, nor ghosts, which are translucent already."""
    about = [each.id for each in evidence.lit] + _named(evidence)
    is_all = evidence.is_whole_table and not evidence.drape
    models = [m for m in on_table(scene).values() if m.id in about or is_all]
    middles = [np.add(scene.position(m.id), (0, 0, 0.7 * m.posed_height)) for m in models]
    hiding = {name for middle in middles for name in Line(scene, camera, middle).blockers}
    for label in evidence.labels:
        if label.of in scene.terrain:
            hiding |= set(Line(scene, camera, label.at + _OFF).blockers) - {label.of}
    ends = np.reshape([point for stroke in evidence.strokes for point in stroke.points], (-1, 3))
    roofs = _over(scene, ends + _OFF) - {each.id for each in evidence.lit}
    glass = {piece.id for piece in scene.terrain.values() if piece.solid and not piece.is_opaque}
    found = (hiding | roofs | glass) - evidence.ghosts.ids
    return {name for name in found if scene.terrain[name].kind != "hill"}


def cells_to_show(scene: Scene, evidence: Evidence, translucent: set[str]) -> NDArray[np.bool_]:
    """Which cells of the drape. Within a translucent piece they would show through each other, so
    only the level of a named model is kept there, or else the lowest."""
    assert evidence.drape
    x, y, z = evidence.drape.places.T
    is_shown = np.ones(len(z), bool)
    feet = [scene.position(name) for name in _named(evidence) if name in scene.models]
    for piece in map(scene.terrain.__getitem__, translucent):
        inside = (foot[2] for foot in feet if shapely.intersects_xy(piece.footprint, *foot[:2]))
        level = next(inside, piece.solid_bounds[0, 2])
        is_shown &= ~shapely.intersects_xy(piece.shadow, x, y) | (abs(z - level) < _SAME_LEVEL)
    return is_shown | evidence.drape.in_the_air


def _named(evidence: Evidence) -> list[str]:
    return [each.of for each in evidence.labels if each.of and not isinstance(each, UnitLabel)]


def _over(scene: Scene, places: Floats) -> set[str]:
    """The pieces above these places, from one upward ray for each square inch."""
    tops = [piece.solid_bounds[1, 2] for piece in scene.terrain.values() if piece.solid]
    up = np.array([0, 0, max(tops, default=0) + 1])
    covered = places[batches.blocked(packed_scene(scene).terrain.opaque, places, places + up, None)]
    _, rows = np.unique(covered.round(), axis=0, return_index=True)
    return {name for place in covered[rows] for name in Line(scene, place, place + up).blockers}
