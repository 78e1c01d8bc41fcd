"""The paint and lighting of 3D pictures."""

from typing import Any

import numpy as np
import pyvista as pv
from numpy.typing import NDArray

from geom.rays.shapes import Floats
from geom.view.meshes import SUN
from geom.view.palette import BACKDROP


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


def light(plotter: pv.Plotter, backdrop: str = BACKDROP) -> None:
    """A warm sun and a cool sky opposite, against the backdrop."""
    plotter.background_color = pv.Color(backdrop)
    for position, colour, intensity in (SUN, "#fff3dd", 0.95), ((0.8, -0.2, 0.4), "#c5d8ff", 0.38):
        plotter.add_light(pv.Light(position=tuple(position), color=colour, intensity=intensity))
