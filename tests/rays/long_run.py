"""Compares lines with and without plates, far more of them than the tests have time for.

Usage: python -m tests.rays.long_run [SCENE ...]

It takes the awkward meshes, and the meshes of any scenes named, each in many poses.
"""

import itertools
import sys

import numpy as np

import geom
from geom.meshes import frames
from geom.rays.shapes import Placed, Shape
from tests import reference
from tests.rays.awkward import MESHES, BothWays, grazing, plates_of
from tests.rays.tables import on_rims, through

GRAZING, SEAMS = 100_000_000, 1_000_000_000
_LINES, _POSES = 100_000, 10


def main(files):
    rng = np.random.default_rng(0)
    shapes = [Shape(make(rng)) for make in MESHES.values()]
    pieces = [piece for file in files for piece in geom.load(file).terrain.values()]
    shapes += dict.fromkeys(p.solid.shape for p in pieces if p.solid and not p.solid.shape.is_box)
    ways = [BothWays(Placed(shape, np.eye(3), np.zeros(3))) for shape in shapes]
    grazed = differ = aimed = leaks = 0
    for both in itertools.cycle(ways):
        shape = both.solid.shape
        plates = plates_of(both.plates)
        lines, blocking = _through_seams(rng, shape.triangles)
        for pose in range(_POSES):
            both.move(solid := _posed(rng, shape, is_upright=pose % 2))
            if pose < 2 and len(plates) and grazed < GRAZING:
                differ += np.count_nonzero(
                    np.not_equal(*both.blocked(*grazing(rng, solid, plates, _LINES)))
                )
                grazed += _LINES
            blocked = both.with_plates(*(lines[:, blocking] @ solid.rotation.T + solid.origin))
            aimed, leaks = aimed + len(blocked), leaks + np.count_nonzero(~blocked)
        if grazed >= GRAZING and aimed >= SEAMS:
            break
    print(f"On {len(shapes)} meshes:")
    print(f"Of {grazed:,} lines that graze plates, {differ} differ without them.")
    print(f"Of {aimed:,} lines through edges and vertices, {leaks} got through.")
    return int(differ + leaks > 0)


def _posed(rng, shape, is_upright):
    angles = rng.uniform(0, 360, 3) * ([0, 0, 1] if is_upright else 1)
    return Placed(shape, frames.rotation(*angles), rng.uniform(0, 70, 3))


def _through_seams(rng, faces):
    """Lines, and which must be blocked: a triangle need not block one that ends on its plane."""
    chosen = faces[rng.integers(len(faces), size=_LINES)]
    normals = np.cross(chosen[:, 1] - chosen[:, 0], chosen[:, 2] - chosen[:, 0])
    lines = np.array(through(rng, points := on_rims(rng, chosen)))
    off_plane = abs(np.vecdot(lines - points, normals)).min(axis=0) / np.linalg.norm(
        normals, axis=1
    )
    return lines, off_plane > 1.01 * reference.ON_PLANE


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
