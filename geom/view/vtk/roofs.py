"""Which pieces would hide a ruling from a camera."""

import numpy as np

from geom.rays.shapes import Floats
from geom.rulings.line import Line
from geom.scene.scene import Scene, on_table
from geom.view.evidence import Evidence

_OFF = np.array([0, 0, 0.1])


def in_the_way(scene: Scene, evidence: Evidence, camera: Floats) -> set[str]:
    """The pieces over a line or a drape, or in front of the models that matter. Never hills."""
    about = [each.id for each in evidence.lit] + [label.of for label in evidence.labels]
    models = [m for m in on_table(scene).values() if m.id in about or evidence.is_whole_table]
    middles = [np.add(scene.position(m.id), (0, 0, 0.7 * m.posed_height)) for m in models]
    hiding = {name for middle in middles for name in Line(scene, camera, middle).blockers}
    ends = [point for stroke in evidence.strokes for point in stroke.points]
    places = np.reshape(ends, (-1, 3))
    if evidence.drape:
        places = np.vstack([places, evidence.drape.places])
    roofs = _over(scene, places + _OFF) - {each.id for each in evidence.lit}
    return {name for name in hiding | roofs if scene.terrain[name].kind != "hill"}


def _over(scene: Scene, places: Floats) -> set[str]:
    """The pieces above these places, from one upward ray for each square inch."""
    tops = [piece.solid_bounds[1, 2] for piece in scene.terrain.values() if piece.solid]
    up = np.array([0, 0, max(tops, default=0) + 1])
    covered = places[scene.blocked(places, places + up)]
    _, rows = np.unique(covered.round(), axis=0, return_index=True)
    return {name for place in covered[rows] for name in Line(scene, place, place + up).blockers}
