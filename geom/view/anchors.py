"""Where a label touches its piece."""

import numpy as np
import shapely

from geom.rays.shapes import Floats
from geom.scene.positions import XYZ
from geom.scene.terrain import Terrain


def on_top(piece: Terrain) -> XYZ:
    """A point on the piece, near the middle of its top; or on the floor of a bare area."""
    spot = piece.footprint.representative_point()
    return nearest(piece, (spot.x, spot.y, float(piece.bounds[1 if piece.solid else 0, 2])))


def nearest(piece: Terrain, point: XYZ) -> XYZ:
    """The nearest point of the piece's solid. A wood is named by its area, not by one tree."""
    if piece.solid and piece.kind != "woods":
        x, y, z = _nearest_of(piece.solid.triangles(), np.array(point)).tolist()
        return x, y, z
    x, y = shapely.shortest_line(piece.footprint, shapely.Point(point[:2])).coords[0]
    bottom, top = piece.bounds[:, 2].tolist()
    return x, y, min(max(point[2], bottom), top)


def _nearest_of(triangles: Floats, point: Floats) -> Floats:
    """It is on an edge, or else straight out from a face."""
    edges, offsets = np.roll(triangles, -1, axis=1) - triangles, point - triangles
    along = np.vecdot(offsets, edges) / np.maximum(np.vecdot(edges, edges), 1e-18)
    on_edges = triangles + along.clip(0, 1)[..., None] * edges
    normals = np.cross(edges[:, 0], edges[:, 1])
    is_over = (np.vecdot(np.cross(edges, offsets), normals[:, None]) > 0).all(axis=1)
    normals, offsets = normals[is_over], offsets[is_over, 0]
    heights = np.vecdot(offsets, normals) / np.vecdot(normals, normals)
    found = np.vstack([on_edges.reshape(-1, 3), point - normals * heights[:, None]])
    return np.asarray(found[np.linalg.norm(found - point, axis=1).argmin()])
