"""Places the camera."""

import math

import numpy as np
import pyvista as pv

from geom.rays.shapes import Floats, bounds_of
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.view.evidence import Evidence
from geom.view.lettering import Point
from geom.view.naming import is_crowded
from geom.view.picture_options import CameraAngle

_VIEW_ANGLE = 30
_SWINGS = (-112, 112, -90, 90, -140, 140)  # From the marks' long axis, best first.
_ELEVATIONS = (36, 50, 65)
_FROM_THE_SOUTH, _OVER_A_CROWD = (-90, 48), (-90, 62)
_STEEPEST = 89.9  # From straight above, no way would be up.
_MARGIN = np.array([1.6, 1.6, 0])
_LEAST_REACH = 22
_MOST_SAMPLES = 200


def overlook(
    plotter: pv.Plotter,
    scene: Scene,
    evidence: Evidence,
    covered: Point = (0, 0),
    camera: CameraAngle | None = None,
) -> None:
    """Look down on the marks from wherever terrain hides least, or on the whole table.

    They are kept out of the `covered` shares of the view's width, on its left and on its right.
    Any `camera` gives the angle, and leaves only the distance to be chosen.
    """
    left, right = covered
    view = np.ptp(np.reshape(plotter.renderer.viewport, (2, 2)), axis=0) * plotter.window_size
    width, height = view[0] * (1 - left - right), view[1]
    plotter.camera.SetWindowCenter(right - left, 0)
    given = camera and (camera.facing + 180, min(camera.pitch, _STEEPEST))
    if evidence.is_whole_table or not len(points := evidence.points):
        x, y = scene.table
        corners = [(-2, -2.5, -1), (x + 2, -2.5, -1), (x, y, 1), (0, y, 1)]
        corners += [(-2.5, y + 2.5, -1), (x + 2.5, y + 2.5, -1)] if given else []
        angle = given or (_OVER_A_CROWD if is_crowded(scene) else _FROM_THE_SOUTH)
        framed = np.vstack([corners, evidence.points, *(p.bounds for p in scene.terrain.values())])
        _aim(plotter, *_framing(framed, _towards(*angle), width / height, 0.96))
        return
    framed = np.vstack([points + _MARGIN, points - _MARGIN, points + np.array([0, 0, 1])])
    bearing, shown = _bearing(evidence), _sampled(evidence)
    angles = [(bearing + swing, elevation) for elevation in _ELEVATIONS for swing in _SWINGS]
    views = [
        _framing(framed, _towards(*each), width / height, 0.8)
        for each in ([given] if given else angles)
    ]
    hidden = [scene.blocked(np.tile(place, (len(shown), 1)), shown).mean() for place, _ in views]
    _aim(plotter, *views[int(np.round(hidden, 1).argmin())])


def _sampled(evidence: Evidence) -> Floats:
    """(n, 3): points that should be in plain view, each just off any surface that it is on."""
    ends = [end.up(0.5) for end in (evidence.source, evidence.target) if end]
    along = [np.linspace(each.points[0], each.points[1], 5) for each in evidence.strokes]
    points = np.vstack([evidence.points, *along])
    points = points[:: len(points) // _MOST_SAMPLES + 1]
    return np.asarray(np.vstack([points, *ends * 3]) + np.array([0, 0, 0.05]), np.float64)


def look_along(plotter: pv.Plotter, evidence: Evidence) -> None:
    """From where the lines start, with the target filling the view."""
    assert evidence.target
    plotter.camera.SetWindowCenter(0, 0)
    eye, centre = np.array(evidence.rays[0].points[0]), np.array(evidence.target.up(0.5))
    radius = max(0.7, *(math.dist(centre, ray.points[1]) for ray in evidence.rays))
    _aim(plotter, eye, centre, 2 * math.degrees(math.atan2(1.7 * radius, math.dist(eye, centre))))


def on_screen(plotter: pv.Plotter, size: Point, point: XYZ) -> Point:
    """Where a point appears in a view of this width and height, from its top left."""
    width, height = plotter.window_size
    matrix = plotter.camera.GetCompositeProjectionTransformMatrix(width / height, -1, 1)
    x, y, _, w = pv.array_from_vtkmatrix(matrix) @ [*point, 1]
    return float(1 + x / w) / 2 * size[0], float(1 - y / w) / 2 * size[1]


def _bearing(evidence: Evidence) -> float:
    """The bearing of the marks' long axis in plan, pointing away from the first of them."""
    plan = evidence.points[:, :2]
    axis = np.linalg.svd(plan - plan.mean(axis=0), full_matrices=False)[2][0]
    x, y = axis if axis @ (plan.mean(axis=0) - plan[0]) >= 0 else -axis
    return math.degrees(math.atan2(y, x))


def _framing(points: Floats, back: Floats, aspect: float, fill: float) -> tuple[Floats, Floats]:
    """The camera position and focus that centre the points and fill that share of the view."""
    right = np.cross((0, 0, 1), back) / math.hypot(*back[:2])
    axes = np.array([right, np.cross(back, right)])
    slopes = fill * math.tan(math.radians(_VIEW_ANGLE / 2)) * np.array([aspect, 1])
    focus = bounds_of(points).mean(axis=0)
    across, depth = (points - focus) @ axes.T, ((points - focus) @ back)[:, None]
    high, low = (across + slopes * depth).max(axis=0), (across - slopes * depth).min(axis=0)
    focus = focus + (high + low) / 2 @ axes
    return focus + back * max(_LEAST_REACH, *((high - low) / 2 / slopes)), focus


def _towards(bearing: float, elevation: float) -> Floats:
    turn, rise = math.radians(bearing), math.radians(elevation)
    flat = math.cos(rise)
    return np.array([flat * math.cos(turn), flat * math.sin(turn), math.sin(rise)])


def _aim(plotter: pv.Plotter, place: Floats, focus: Floats, angle: float = _VIEW_ANGLE) -> None:
    is_vertical = np.allclose(place[:2], focus[:2])
    plotter.camera_position = [tuple(place), tuple(focus), (0, 1, 0) if is_vertical else (0, 0, 1)]
    plotter.camera.view_angle = angle
    plotter.reset_camera_clipping_range()
