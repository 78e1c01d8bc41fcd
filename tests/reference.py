"""The oracle: every line against every triangle, in float64. It imports nothing from geom.

It reads a scene mapping in plain inches, whose meshes say `units: in, up: z, origin: file`.
"""

from typing import NamedTuple

import numpy as np
import shapely
import trimesh

MUST_BLOCK, MUST_CLEAR, ON_PLANE, CONTACT = 1e-5, 1e-3, 1e-4, 0.02
ROUNDING = 1e-9


class Verdicts(NamedTuple):
    """A flag for each line. Where neither is set, either answer will do."""

    blocked: np.ndarray
    clear: np.ndarray

    def broken_by(self, answers):
        """The indices of the answers that the contract forbids."""
        return np.flatnonzero(np.where(answers, self.clear, self.blocked)).tolist()


def placed(piece, points):
    """Points in a piece's own frame, put on the table."""
    angles = piece.get("rotation", 0)
    angles = (0, 0, angles) if np.isscalar(angles) else angles
    turn = trimesh.transformations.euler_matrix(*np.radians(angles), "sxyz")[:3, :3]
    return np.asarray(points) @ turn.T + [*piece.get("at", (0, 0)), 0][:3]


def triangles(terrain):
    """(n, 3, 3) for a list of boxes, prisms and meshes."""
    return np.concatenate([np.empty((0, 3, 3)), *(placed(p, _own_triangles(p)) for p in terrain)])


def _own_triangles(piece):
    if size := piece.get("box"):
        return np.add(trimesh.creation.box(size).triangles, [0, 0, size[2] / 2])
    if mesh := piece.get("mesh"):
        return trimesh.load_mesh(mesh["file"], process=False).triangles * mesh.get("scale", 1)
    outline, top = piece["prism"]["outline"], piece["prism"]["height"]
    caps = shapely.constrained_delaunay_triangles(shapely.Polygon(outline)).geoms
    faces = [[(*p, z) for p in cap.exterior.coords[:3]] for cap in caps for z in (0, top)]
    for a, b in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        faces += [[(*a, 0), (*b, 0), (*b, top)], [(*a, 0), (*b, top), (*a, top)]]
    return faces


def lines(faces, starts, ends):
    """Rule on (n, 3) lines against (m, 3, 3) triangles."""
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    faces, normals = faces[areas > 0], normals[areas > 0] / areas[areas > 0, None]
    p, q = (np.asarray(points, float)[:, None] for points in (starts, ends))
    p_above, q_above = (np.vecdot(end - faces[:, 0], normals) for end in (p, q))
    edges = [(faces[:, i - 1], faces[:, i]) for i in range(3)]

    def is_over(point):
        return np.all([np.vecdot(np.cross(b - a, point - a), normals) >= 0 for a, b in edges], 0)

    on_plane = _along(p, q, _ratio(p_above, p_above - q_above))
    gap = np.min(
        [
            np.where((p_above * q_above < 0) & is_over(on_plane), 0, np.inf),
            np.where(is_over(p), abs(p_above), np.inf),
            np.where(is_over(q), abs(q_above), np.inf),
            *(_between_segments(p, q, a, b) for a, b in edges),
        ],
        axis=0,
    )
    off_plane = np.minimum(abs(p_above), abs(q_above))
    return Verdicts(
        blocked=((gap <= MUST_BLOCK) & (off_plane > ON_PLANE + ROUNDING)).any(axis=1),
        clear=((gap >= MUST_CLEAR) | (off_plane < ON_PLANE - ROUNDING)).all(axis=1),
    )


def _ratio(a, b):
    """Clipped to between 0 and 1."""
    with np.errstate(all="ignore"):
        return np.clip(np.nan_to_num(a / b), 0, 1)


def _along(a, b, fraction):
    return a + (b - a) * fraction[..., None]


def _to_segment(point, a, b):
    nearest = _along(a, b, _ratio(np.vecdot(point - a, b - a), np.vecdot(b - a, b - a)))
    return np.linalg.norm(point - nearest, axis=-1)


def _between_segments(p, q, a, b):
    """The nearest pair of points has an end in it, or is where the unbounded lines are nearest."""
    square = np.cross(q - p, b - a)
    fraction = _ratio(np.vecdot(np.cross(a - p, b - a), square), np.vecdot(square, square))
    trials = [(_along(p, q, fraction), a, b), (p, a, b), (q, a, b), (a, p, q), (b, p, q)]
    return np.min([_to_segment(*trial) for trial in trials], axis=0)


def past_cylinder(model, starts, ends):
    """Rule on lines that start and end outside a round model at `[x, y, z]`.

    The distance to a convex body is convex along a line, so a ternary search finds its least.
    """

    def distance(fraction):
        x, y, z = (_along(starts, ends, fraction) - model["at"]).T
        out, up = np.hypot(x, y) - model["base"] / 2, np.maximum(-z, z - model["height"])
        return np.hypot(np.maximum(out, 0), np.maximum(up, 0))

    low, high = np.zeros(len(starts)), np.ones(len(starts))
    for _ in range(50):
        one, other = (2 * low + high) / 3, (low + 2 * high) / 3
        is_before = distance(one) < distance(other)
        low, high = np.where(is_before, low, one), np.where(is_before, other, high)
    return Verdicts(distance(low) <= MUST_BLOCK, distance(low) >= MUST_CLEAR)


def five_points(model, other):
    """Top, middle, bottom, left and right of a round model at `[x, y, z]`, facing another."""
    x, y, _ = np.subtract(other["at"], model["at"])
    left = np.array([-y, x, 0]) / np.hypot(x, y) * (model["base"] / 2 - CONTACT)
    top, bottom = (np.add(model["at"], [0, 0, model[key]]) for key in ("height", "base_height"))
    middle = (top + bottom) / 2
    return np.array([top, middle, bottom, middle + left, middle - left])


def blocked_lines(layout, source, target):
    """The least and most that the five-point count may be, for models that touch nothing."""
    others = {model["id"]: model for model in layout["models"]}
    a, b = others.pop(source), others.pop(target)
    starts, ends = np.repeat(five_points(a, b), 5, axis=0), np.tile(five_points(b, a), (5, 1))
    verdicts = [lines(triangles(layout["terrain"]), starts, ends)]
    verdicts += [past_cylinder(model, starts, ends) for model in others.values()]
    surely = np.any([each.blocked for each in verdicts], axis=0)
    maybe = ~np.all([each.clear for each in verdicts], axis=0)
    return tuple(int(flags.reshape(5, 5).sum(axis=1).min()) for flags in (surely, maybe))
