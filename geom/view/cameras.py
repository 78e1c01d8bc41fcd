"""Where a ruling is seen from."""

import math

import numpy as np
import pyvista as pv

from geom.rays.shapes import Floats
from geom.scene.places import XYZ
from geom.scene.scene import Scene
from geom.view.evidence import Evidence

_VIEW_ANGLE = 30
_SWINGS = (-112, 112, -90, 90, -140, 140)  # From the line's bearing, best first.
_ELEVATIONS = (33, 50, 70)


def overlook(plotter: pv.Plotter, scene: Scene, evidence: Evidence) -> None:
    """From beside the line and above it, wherever terrain hides least of the evidence."""
    shown = evidence.points + np.array([0, 0, 0.05])
    if evidence.is_whole_table or not len(shown):
        shown = np.array([(0, 0, 0), (*scene.table, 0)], float)
    middle = (shown.min(axis=0) + shown.max(axis=0)) / 2
    reach = 20 + 1.45 * float(np.linalg.norm(np.ptp(shown, axis=0)))
    x, y, _ = shown[min(2, len(shown) - 1)] - shown[0]
    bearing = math.degrees(math.atan2(y, x))
    places = [middle + reach * _towards(bearing + s, e) for e in _ELEVATIONS for s in _SWINGS]
    place = min(places, key=lambda at: scene.blocked(np.tile(at, (len(shown), 1)), shown).sum())
    _aim(plotter, place, middle - np.array([0, 0, reach / 50]), _VIEW_ANGLE)


def look_along(plotter: pv.Plotter, evidence: Evidence) -> None:
    """From where the lines start, with the target filling the view."""
    assert evidence.target
    eye, centre = np.array(evidence.rays[0].points[0]), np.array(evidence.target.up(0.5))
    radius = max(0.7, *(math.dist(centre, ray.points[1]) for ray in evidence.rays))
    _aim(plotter, eye, centre, 2 * math.degrees(math.atan2(1.7 * radius, math.dist(eye, centre))))


def on_screen(plotter: pv.Plotter, point: XYZ) -> tuple[float, float]:
    """Where a point appears, as shares of the view's width and height from its top left."""
    width, height = plotter.window_size
    matrix = plotter.camera.GetCompositeProjectionTransformMatrix(width / height, -1, 1)
    x, y, _, w = pv.array_from_vtkmatrix(matrix) @ [*point, 1]
    return float(1 + x / w) / 2, float(1 - y / w) / 2


def _towards(bearing: float, elevation: float) -> Floats:
    turn, rise = math.radians(bearing), math.radians(elevation)
    flat = math.cos(rise)
    return np.array([flat * math.cos(turn), flat * math.sin(turn), math.sin(rise)])


def _aim(plotter: pv.Plotter, place: Floats, focus: Floats, angle: float) -> None:
    is_plumb = np.allclose(place[:2], focus[:2])
    plotter.camera_position = [tuple(place), tuple(focus), (0, 1, 0) if is_plumb else (0, 0, 1)]
    plotter.camera.view_angle = angle
    plotter.reset_camera_clipping_range()
