"""Draws a ruling's marks into a plotter. The caller draws the labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyvista as pv
import shapely
from numpy.typing import NDArray

from geom.meshes.primitives import fill
from geom.rays.shapes import Floats
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, Drape, Outline, dashes
from geom.view.vtk import materials

_LIFT = 0.04  # Marks are raised this far off a surface, to avoid z-fighting.
_THINNEST = 0.028
_IN_THE_AIR = 0.4  # Of a cell, so that what is under it shows.


def draw_marks(plotter: pv.Plotter, evidence: Evidence) -> list[pv.Actor]:
    """Returns all that it adds, so that a window can take them away again."""
    drape = evidence.drape
    actors = [_draw_drape(plotter, drape)] if drape and len(drape.places) else []
    for mesh, colour, opacity in _meshes(evidence):
        actors.append(plotter.add_mesh(mesh, color=colour, opacity=opacity, lighting=False))
    return actors


def dash_length(evidence: Evidence) -> float:
    """In inches. It grows with the extent of the marks, so that it looks the same on screen."""
    points = evidence.points
    return max(0.22, float(np.linalg.norm(np.ptp(points, axis=0))) / 45 if len(points) else 0)


def _meshes(evidence: Evidence) -> Iterator[tuple[pv.PolyData, str, float]]:
    dash = dash_length(evidence)
    radius = max(dash / 12, _THINNEST)
    for role, style in STYLES.items():
        paths = [np.array(each.points) for each in evidence.strokes if each.role == role]
        outlines = [each for each in evidence.outlines if each.role == role]
        paths += [_rim(each) for each in outlines]
        parts = [dashes(path, dash if style.dashed else 0) for path in paths]
        if sum(map(len, parts)):
            ends = np.concatenate(parts).reshape(-1, 3)
            ends[:, 2] = np.maximum(ends[:, 2], radius)
            yield pv.line_segments_from_points(ends).tube(radius=radius, n_sides=8), style.colour, 1
        for outline in outlines:
            yield _sheet(outline), style.colour, 0.25
    for stop in evidence.stops:
        yield pv.Sphere(radius=3.5 * radius, center=stop.at), STYLES[stop.role].colour, 1


def _rim(outline: Outline) -> Floats:
    return np.array([(x, y, outline.z + _LIFT) for x, y in (*outline.corners, outline.corners[0])])


def _sheet(outline: Outline) -> pv.PolyData:
    tiles = fill(shapely.Polygon(outline.corners))
    return materials.surface(np.insert(tiles, 2, outline.z + _LIFT, axis=2))


def _draw_drape(plotter: pv.Plotter, drape: Drape) -> pv.Actor:
    square = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * drape.cell / 2
    sizes = np.where(drape.in_the_air, _IN_THE_AIR, 1)[:, None, None]
    corners = (drape.places[:, None] + square * sizes + [0, 0, _LIFT]).reshape(-1, 3)
    faces: NDArray[Any] = np.arange(len(corners)).reshape(-1, 4)
    cells = pv.PolyData.from_regular_faces(corners, faces)
    cells.cell_data["colour"] = drape.colours
    return plotter.add_mesh(cells, scalars="colour", rgb=True, lighting=False, opacity=0.74)
