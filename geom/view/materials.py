"""The colours of things, and the light that they are seen in."""

from typing import Any

import numpy as np
import pyvista as pv
from numpy.typing import NDArray

from geom.rays.shapes import Floats
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain

BACKDROP, FRAME, MAT, ROAD = "#161b22", "#3a2f28", "#76825a", "#5f5f61"
INK, FAINT_INK, GUNMETAL, BARK = "#f4f1e8", "#b4bcc6", "#25282d", "#54402f"
DOOR = "#8a4b2a"
SUN = np.array([-0.42, -0.56, 0.71])
"""Towards the sun."""

_KINDS = {
    "hard": "#a9b0b5",
    "soft": "#a8814f",
    "building": "#d3bfa2",
    "hill": "#8e9666",
    "ruins": "#978b7b",
    "woods": "#3f6a45",
    "water": "#3f84a8",
    "smoke": "#d9dce0",
}
_HEDGE = "#4d7340"
_SIDES = ("#3f86e8", "#c9344f", "#9a62d6", "#2bb5a0", "#e88fc0", "#e09a2b")
_NO_SIDE = "#c4c4c4"


def of_piece(piece: Terrain) -> str:
    """A soft piece is paving if it has no solid, a hedge if it is long, and otherwise timber."""
    if piece.kind != "soft":
        return _KINDS[piece.kind]
    if not piece.placed:
        return ROAD
    width, length = np.sort(np.ptp(piece.placed.shape.bounds, axis=0)[:2])
    return _HEDGE if length > 3 * width else _KINDS["soft"]


def of_side(scene: Scene, side: str | None) -> str:
    """Sides take their colours in the order of their first models."""
    sides = list(dict.fromkeys(model.side for model in scene.models.values() if model.side))
    return _SIDES[sides.index(side) % len(_SIDES)] if side in sides else _NO_SIDE


def surface(triangles: Floats) -> pv.PolyData:
    """(n, 3, 3) triangles as a mesh whose faces share their corners."""
    points = triangles.reshape(-1, 3)
    faces: NDArray[Any] = np.arange(len(points)).reshape(-1, 3)
    mesh: pv.PolyData = pv.PolyData.from_regular_faces(points, faces).clean()
    return mesh


def paint(plotter: pv.Plotter, mesh: pv.PolyData, colour: str, **finish: Any) -> pv.Actor:
    """Add a mesh in matt paint, smooth on its curves and crisp at its edges."""
    matt: dict[str, Any] = {"ambient": 0.3, "diffuse": 0.75, "specular": 0.08}
    return plotter.add_mesh(
        mesh, color=colour, smooth_shading=True, split_sharp_edges=True, **matt | finish
    )


def light(plotter: pv.Plotter) -> None:
    """A warm sun, and a cool sky opposite."""
    for position, colour, intensity in (SUN, "#fff3dd", 0.95), ((0.8, -0.2, 0.4), "#c5d8ff", 0.38):
        plotter.add_light(pv.Light(position=tuple(position), color=colour, intensity=intensity))
