"""Draws a ruling's marks into a plotter. The caller draws the labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyvista as pv
import shapely
from numpy.typing import NDArray

from geom.meshes.primitives import fill
from geom.rays.shapes import Floats
from geom.view import drapes
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, WEIGHTS, Drape, Outline, dashes
from geom.view.meshes import SUN
from geom.view.vtk import materials

_LIFT = 0.04  # Marks are raised this far off a surface, to avoid z-fighting.
_THINNEST, _FEW_LINES = 0.028, 12
_RELIEF = 0.2  # How much darker a drape is on a slope, and again if that faces away from the sun.


def draw_marks(plotter: pv.Plotter, evidence: Evidence) -> list[pv.Actor]:
    """All but the drape. Returns what it adds, so that the source's own view can leave it out."""
    actors = []
    for mesh, colour, opacity in _meshes(evidence):
        actors.append(plotter.add_mesh(mesh, color=colour, opacity=opacity, lighting=False))
    return actors


def dash_length(evidence: Evidence) -> float:
    """In inches. It grows with the extent of the marks, so that it looks the same on screen."""
    points = evidence.points
    return max(0.22, float(np.linalg.norm(np.ptp(points, axis=0))) / 45 if len(points) else 0)


def _meshes(evidence: Evidence) -> Iterator[tuple[pv.PolyData, str, float]]:
    dash = dash_length(evidence)
    radius = max(dash / (12 if len(evidence.strokes) <= _FEW_LINES else 24), _THINNEST)
    for role, style in STYLES.items():
        paths = [np.array(each.points) for each in evidence.strokes if each.role == role]
        outlines = [each for each in evidence.outlines if each.role == role]
        paths += [_rim(each) for each in outlines]
        parts = [dashes(path, dash if style.dashed else 0) for path in paths]
        if sum(map(len, parts)):
            ends = np.concatenate(parts).reshape(-1, 3)
            ends[:, 2] = np.maximum(ends[:, 2], radius)
            yield (
                pv.line_segments_from_points(ends).tube(
                    radius=radius * WEIGHTS.get(role, 1), n_sides=8
                ),
                style.colour,
                1,
            )
        for outline in outlines:
            yield _sheet(outline), style.colour, 0.25
    for stop in evidence.stops:
        yield pv.Sphere(radius=3.5 * radius, center=stop.at), STYLES[stop.role].colour, 1


def _rim(outline: Outline) -> Floats:
    return np.array([(x, y, outline.z + _LIFT) for x, y in (*outline.corners, outline.corners[0])])


def _sheet(outline: Outline) -> pv.PolyData:
    tiles = fill(shapely.Polygon(outline.corners))
    return materials.surface(np.insert(tiles, 2, outline.z + _LIFT, axis=2))


def draw_drape(plotter: pv.Plotter, drape: Drape) -> None:
    """It is opaque, so that a level cell has just the colour that the key shows."""
    if not len(drape.places):
        return
    quads = drapes.quads(drape) + np.array([0, 0, _LIFT])
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    slopes, shadows = np.hypot(*normals.T[:2]), SUN[2] - normals @ SUN
    faces: NDArray[Any] = np.arange(4 * len(quads)).reshape(-1, 4)
    cells = pv.PolyData.from_regular_faces(quads.reshape(-1, 3), faces)
    shades = 1 - _RELIEF * (slopes + shadows.clip(0))
    cells.cell_data["colour"] = (drape.colours * shades[:, None]).round().astype(np.uint8)
    plotter.add_mesh(cells, scalars="colour", rgb=True, lighting=False)
