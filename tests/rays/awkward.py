"""Meshes that would mislead a careless search for plates, and lines that graze the plates found."""

import numpy as np
import trimesh

from geom.rays import batches
from geom.rays.bodies import Body
from geom.rays.plate_search import find_plates
from geom.rays.plates import NO_PLATES
from geom.rays.solids import SolidSet
from geom.rays.volumes import pack
from geom.rays.world import RayCaster
from tests.rays.tables import directions


def boulder(rng):
    ball = trimesh.creation.icosphere(3)
    ball.vertices *= [2, 1.2, 1.5] * rng.uniform(0.95, 1.05, (len(ball.vertices), 1))
    return ball.triangles + np.array([0, 0, 1])


def sheet(rng):
    """One rippled face, open all round."""
    x, z = np.meshgrid(np.linspace(-3, 3, 25), np.linspace(0, 3, 13))
    points = np.stack([x, rng.uniform(-0.05, 0.05, x.shape), z], axis=-1)
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def holed(rng, faces, count, size):
    """Each of some triangles gets a hole of that share of its width. Also the holes' centres."""
    order = rng.permutation(len(faces))
    outer, centres = faces[order[:count]], faces[order[:count]].mean(axis=1, keepdims=True)
    inner = centres + (outer - centres) * size
    on, inner_on = np.roll(outer, -1, axis=1), np.roll(inner, -1, axis=1)
    rings = np.stack([outer, on, inner_on, outer, inner_on, inner], axis=2).reshape(-1, 3, 3)
    return np.concatenate([faces[order[count:]], rings]), centres[:, 0]


def _flipped(rng, faces):
    return np.where(rng.random((len(faces), 1, 1)) < 0.5, faces, faces[:, ::-1])


def _tower(rng):
    ring = trimesh.creation.annulus(1.7, 2, 4, sections=48).subdivide().subdivide()
    return ring.triangles + np.array([0, 0, 2])


def _above(faces, height):
    return faces[faces[..., 2].min(axis=1) > height]


MESHES = {
    "closed": boulder,
    "inside-out": lambda rng: boulder(rng)[:, ::-1],
    "wound at random": lambda rng: _flipped(rng, boulder(rng)),
    "open below": lambda rng: _above(boulder(rng), 0.1),
    "open above": lambda rng: -_above(boulder(rng), 0.1) + [0, 0, 2.5],
    "open behind": lambda rng: (faces := boulder(rng))[faces[..., 1].max(axis=1) < 0.3],
    "overlapping": lambda rng: np.concatenate([boulder(rng), boulder(rng) * 0.9 + [1, 0.3, 0]]),
    "hollow": lambda rng: np.concatenate([boulder(rng), boulder(rng) * 0.7 + [0, 0, 0.3]]),
    "partly doubled": lambda rng: np.concatenate([faces := boulder(rng), faces[::300]]),
    "pinholed": lambda rng: holed(rng, boulder(rng), 6, 0.05)[0],
    "sheet": sheet,
    "pinholed sheet": lambda rng: holed(rng, sheet(rng), 6, 0.05)[0],
    "tower": _tower,
}


class BothWays:
    """A solid, with its plates and without."""

    def __init__(self, solid, plates=None):
        self.plates = find_plates(solid.shape) if plates is None else plates
        self.move(solid)

    def move(self, solid):
        self.solid = solid
        self._casters = self._caster(self.plates), self._caster(NO_PLATES)

    def _caster(self, plates):
        solids = SolidSet([self.solid])
        solids.set_plates(self.solid.shape, plates)
        solids.shapes = {}  # So that it never searches for any.
        return RayCaster(solids, pack([]), np.zeros(0, Body.dtype), [1])

    def blocked(self, starts, ends):
        """With plates, and without."""
        return [batches.blocked(caster, starts, ends, None) for caster in self._casters]

    def with_plates(self, starts, ends):
        return batches.blocked(self._casters[0], starts, ends, None)


def plates_of(record):
    """(n, 8): each plate's cosine and sine, centre and half-sizes."""
    groups = record["groups"][0, : record["group_count"][0]]
    fields = [groups["cos"][:, None], groups["sin"][:, None], groups["centre"], groups["half"]]
    rows = np.concatenate(fields, axis=1).swapaxes(1, 2).reshape(-1, 8)
    return rows[~np.isnan(rows[:, 0])].astype(float)


def grazing(rng, placed, plates, count):
    """Lines that pass an edge of a plate's face, at anything from a hair to a tenth of an inch."""
    chosen = plates[rng.integers(len(plates), size=count)]
    place = rng.choice([-1.0, 1.0], (count, 3))
    place[np.arange(count), rng.integers(1, 3, count)] *= rng.random(count) ** (
        np.arange(count) % 4 > 0
    )
    through, along, up = (chosen[:, 2:5] + chosen[:, 5:] * place).T
    cos, sin = chosen[:, 0], chosen[:, 1]
    points = np.column_stack([through * cos - along * sin, through * sin + along * cos, up])
    points += directions(rng, count) * 10 ** rng.uniform(-7, -1, (count, 1))
    ways = directions(rng, count) * np.where(rng.random((count, 1)) < 0.5, 1, [1, 1, 0.05])
    back, on = 10 ** rng.uniform([[[-0.5]], [[-3]]], 1.5, (2, count, 1))
    return np.array([points - ways * back, points + ways * on]) @ placed.rotation.T + placed.origin
