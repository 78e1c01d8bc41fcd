"""The oracle for hidden shares: a dense picture from the eye, in float64, with no kernel of geom's.

It takes only shapes and places from a scene. It knows nothing of parts that terrain cuts off, or of
any game's exemptions. Each ray is weighted by the solid angle of its cell.
"""

import itertools
from typing import NamedTuple

import numba
import numpy as np
import shapely

CONTACT = 0.02


class Shares(NamedTuple):
    hidden: float
    hidden_by: dict


class Body(NamedTuple):
    """An ellipse or a rectangle raised to a height. `turn` takes its own frame to the table's."""

    at: np.ndarray
    turn: np.ndarray
    half: np.ndarray
    height: float
    is_square: bool

    def corners(self):
        """(n, 3) points whose hull is the body, or all but."""
        angles = np.radians(np.arange(45, 405, 90 if self.is_square else 2))
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * self.half
        ring *= np.sqrt(2) if self.is_square else 1.001
        rings = [np.column_stack([ring, np.full(len(ring), z)]) for z in (0, self.height)]
        return np.concatenate(rings) @ self.turn.T + self.at

    def depths(self, eye, rays):
        """How far along each of (..., 3) rays the body is, from an eye outside it."""
        size = np.array([*self.half, self.height / 2])
        start = (eye - self.at) @ self.turn / size - [0, 0, 1]
        along = np.moveaxis(rays @ self.turn / size, -1, 0)
        with np.errstate(all="ignore"):
            spans = [((-1 - s) / d, (1 - s) / d) for s, d in zip(start, along, strict=True)]
            if not self.is_square:
                a, b = along[0] ** 2 + along[1] ** 2, start[0] * along[0] + start[1] * along[1]
                root = np.sqrt(b * b - a * (start[:2] @ start[:2] - 1))
                spans[:2] = [((-b - root) / a, (-b + root) / a)]
        enter = np.max([np.minimum(*span) for span in spans], axis=0)
        leave = np.min([np.maximum(*span) for span in spans], axis=0)
        return np.where((enter > 0) & (enter < leave), enter, np.inf)


class Camera:
    """A ray at random in each cell of a square grid of equal angles, just covering some points."""

    def __init__(self, eye, points, side):
        hull = shapely.convex_hull(shapely.linestrings(points[:, :2]))
        xy = shapely.shortest_line(hull, shapely.Point(eye[:2])).coords[0]
        # Facing the nearest point puts all of the target in front, however near it is.
        ahead = np.array([*xy, np.clip(eye[2], points[:, 2].min(), points[:, 2].max())]) - eye
        right = np.cross(ahead, [0, 0, 1]) if ahead[:2].any() else np.array([1.0, 0, 0])
        axes = np.array([right, np.cross(right, ahead), ahead])
        self.eye, self.axes = eye, axes / np.linalg.norm(axes, axis=1, keepdims=True)
        seen = (points - eye) @ self.axes.T
        angles = np.arctan(seen[:, :2] / seen[:, 2:])
        low, high = angles.min(axis=0), angles.max(axis=0)
        self.edges = np.ascontiguousarray(np.tan(np.linspace(low, high, side + 1)).T)
        cells = np.moveaxis(np.indices((side, side)), 0, -1)
        spots = (cells + np.random.default_rng(0).random(cells.shape)) / side
        u, v = np.moveaxis(np.tan(low + spots * (high - low)), -1, 0)
        self.rays = np.stack([u, v, np.ones_like(u)], axis=-1)
        self.weights = (1 + u * u) * (1 + v * v) / (1 + u * u + v * v) ** 1.5

    def may_see(self, points):
        """False if all of them are beyond one side of the picture."""
        u, v, ahead = self.axes @ (points - self.eye).T
        (left, right), (low, high) = self.edges[:, [0, -1]]
        beyond = u < left * ahead, u > right * ahead, v < low * ahead, v > high * ahead
        return not np.all(beyond, axis=1).any()

    def depths(self, thing):
        if isinstance(thing, Body):
            return thing.depths(self.eye, self.rays @ self.axes)
        return _mesh_depths(thing, self.eye, self.axes, self.rays, self.edges)


class Table:
    def __init__(self, scene):
        self._models = scene.models
        self._things = {p.id: p.solid.triangles() for p in scene.terrain.values() if p.solid}
        self._places = {name: np.array(scene.position(name), float) for name in scene.models}
        self._things |= {name: _shape(m, self._places[name]) for name, m in scene.models.items()}
        self._boxes = {name: _box(_points(thing)) for name, thing in self._things.items()}

    def shares(self, source, target, side=160):
        """Right to about 0.001 at the usual `side`."""
        model, shape = self._models[source], self._things[target]
        level = model.eye if model.pose == "standing" else model.height / 2
        if isinstance(shape, Body):
            shape = shape._replace(half=shape.half - CONTACT)
        camera = Camera(np.add(self._places[source], [0, 0, level]), _points(shape), side)
        surface = camera.depths(shape)
        weights = camera.weights * np.isfinite(surface)
        weights /= weights.sum()
        covers = {
            name: camera.depths(thing) < surface
            for name, thing in self._things.items()
            if name not in (source, target) and camera.may_see(self._boxes[name])
        }
        alone = {name: float(weights[cover].sum()) for name, cover in covers.items()}
        hidden = float(weights[np.any(list(covers.values()), axis=0)].sum())
        return Shares(hidden, {name: share for name, share in alone.items() if share})


def _points(thing):
    return thing.corners() if isinstance(thing, Body) else thing.reshape(-1, 3)


def _box(points):
    return np.array(list(itertools.product(*((axis.min(), axis.max()) for axis in points.T))))


def _shape(model, at):
    cos, sin = np.cos(np.radians(model.facing)), np.sin(np.radians(model.facing))
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    if model.figure:
        return model.mesh().triangles @ turn.T + at
    half = np.array([model.base.length, model.base.width]) / 2
    height = model.height if model.pose == "standing" else model.height / 2
    return Body(at, turn, half, height, model.base.shape == "rect")


@numba.njit(error_model="numpy")
def _mesh_depths(triangles, eye, axes, rays, edges):
    """Each triangle against each ray in its bounds in the picture."""
    depths, t = np.full(rays.shape[:2], np.inf), np.empty((3, 3))
    for n in range(len(triangles)):
        for corner in range(3):
            for axis in range(3):
                t[corner, axis] = 0
                for k in range(3):
                    t[corner, axis] += (triangles[n, corner, k] - eye[k]) * axes[axis, k]
        for i in range(*_cells(t, 0, edges)):
            for j in range(*_cells(t, 1, edges)):
                depths[i, j] = min(depths[i, j], _depth(t, rays[i, j, 0], rays[i, j, 1]))
    return depths


@numba.njit(error_model="numpy")
def _cells(t, axis, edges):
    """The range of cells along one axis that a triangle may cover."""
    side = edges.shape[1] - 1
    if max(t[0, 2], t[1, 2], t[2, 2]) <= 0:
        return 0, 0
    if min(t[0, 2], t[1, 2], t[2, 2]) <= 0:
        return 0, side
    spots = t[0, axis] / t[0, 2], t[1, axis] / t[1, 2], t[2, axis] / t[2, 2]
    if max(spots) < edges[axis, 0] or min(spots) > edges[axis, side]:
        return 0, 0
    first, last = np.searchsorted(edges[axis], min(spots)), np.searchsorted(edges[axis], max(spots))
    return max(first - 1, 0), min(last, side)


@numba.njit(error_model="numpy")
def _depth(t, u, v):
    """Shear space so that the ray (u, v, 1) is the z axis, and see if the triangle is over it."""
    ax, ay = t[0, 0] - u * t[0, 2], t[0, 1] - v * t[0, 2]
    bx, by = t[1, 0] - u * t[1, 2], t[1, 1] - v * t[1, 2]
    cx, cy = t[2, 0] - u * t[2, 2], t[2, 1] - v * t[2, 2]
    a, b, c = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
    if min(a, b, c) < 0 < max(a, b, c):
        return np.inf
    depth = (a * t[0, 2] + b * t[1, 2] + c * t[2, 2]) / (a + b + c)
    return depth if depth > 0 else np.inf
