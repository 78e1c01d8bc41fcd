"""Draws a piece so that a ruling can be seen inside it or behind it."""

from collections.abc import Collection

import numpy as np
import pyvista as pv

from geom.meshes import frames, primitives
from geom.meshes.footprints import footprint
from geom.rays.shapes import Floats
from geom.scene.scene import Scene, on_table
from geom.scene.terrain import Terrain
from geom.view.vtk import materials
from geom.view.vtk.tabletop import actor_name, draw_edges

_WALL_OPACITY, _FLOOR_OPACITY = 0.26, 0.75
_EDGE = "#f0e2c8"  # Pale, so that it shows against the backdrop.
_FOOTING = 0.22  # The height of wall that stays solid, so that the piece stands on the table.
_UNDERFOOT, _ROUND_A_BASE = 0.15, 1.0


def cut_away(
    plotter: pv.Plotter, scene: Scene, pieces: Collection[str], *, is_plain: bool = False
) -> None:
    """Make these pieces translucent, but for their footings and the floor round each model. Unless
    it `is_plain`, their edges are drawn too."""
    actors = plotter.actors
    for name in sorted(pieces):
        piece, solid = scene.terrain[name], actors[actor_name(name)]
        assert piece.solid
        assert isinstance(solid, pv.Actor)
        solid.prop.opacity, colour = _WALL_OPACITY, solid.prop.color.hex_rgb
        solid.prop.culling = "back"  # So that a wall is one layer, and not two.
        triangles = piece.solid.triangles()
        if not is_plain:
            draw_edges(plotter, materials.surface(triangles), _EDGE, 0.5)
        footing = frames.cut_at(triangles, piece.solid_bounds[0, 2] + _FOOTING)
        for part, opacity in (footing, 1), (_floors_in_use(scene, piece), _FLOOR_OPACITY):
            if len(part):
                raised = materials.surface(part + np.array([0, 0, 0.004]))
                materials.paint(plotter, raised, colour, opacity=opacity)


def restore(plotter: pv.Plotter, pieces: Collection[str]) -> None:
    """Make them opaque again."""
    actors = plotter.actors
    for name in pieces:
        solid = actors[actor_name(name)]
        assert isinstance(solid, pv.Actor)
        solid.prop.opacity, solid.prop.culling = 1, "none"


def _floors_in_use(scene: Scene, piece: Terrain) -> Floats:
    """Triangles: its floor round each model that stands on it. All of it would hide those below."""
    assert piece.solid
    triangles, patches = piece.solid.triangles(), [np.empty((0, 3, 3))]
    for name, model in on_table(scene).items():
        if model.footprint.intersects(piece.shadow):
            z = scene.position(name)[2]
            floor = footprint(triangles[(np.abs(triangles[..., 2] - z) < _UNDERFOOT).all(axis=1)])
            if (patch := floor & model.footprint.buffer(_ROUND_A_BASE)).area:
                patches.append(primitives.at_height(primitives.fill(patch), z))
    return np.concatenate(patches)
