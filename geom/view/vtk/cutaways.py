"""Draws a piece so that a ruling can be seen inside it or behind it."""

from collections.abc import Collection

import numpy as np
import pyvista as pv

from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.scene.scene import Scene, on_table
from geom.scene.terrain import Terrain
from geom.view.vtk import materials
from geom.view.vtk.tabletop import actor_name

WALL_OPACITY, _FLOOR_OPACITY = 0.2, 0.7
_FOOTING = 0.22  # The height of wall that stays solid, so that the piece stands on the table.
_UNDERFOOT = 0.15


def cut_away(plotter: pv.Plotter, scene: Scene, pieces: Collection[str]) -> None:
    """Make these pieces translucent, but for their footings and the floors that models are on."""
    actors = plotter.actors
    for name in sorted(pieces):
        piece, solid = scene.terrain[name], actors[actor_name(name)]
        assert piece.solid
        assert isinstance(solid, pv.Actor)
        solid.prop.opacity, colour = WALL_OPACITY, solid.prop.color.hex_rgb
        triangles = piece.solid.triangles()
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
        solid.prop.opacity = 1


def _floors_in_use(scene: Scene, piece: Terrain) -> Floats:
    """Its triangles that lie level with the base of a model that is over it."""
    assert piece.solid
    over = [name for name, m in on_table(scene).items() if m.footprint.intersects(piece.shadow)]
    feet = np.array([scene.position(name)[2] for name in over])
    triangles = piece.solid.triangles()
    is_level = (np.abs(triangles[..., 2, None] - feet) < _UNDERFOOT).all(axis=1).any(axis=1)
    return np.asarray(triangles[is_level])
