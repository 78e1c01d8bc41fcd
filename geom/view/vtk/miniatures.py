"""Draws models: each its own figure, or else a token trooper or vehicle."""

import pyvista as pv

from geom.scene.models.model import Model
from geom.scene.scene import Scene
from geom.view import meshes, palette
from geom.view.vtk import materials

GHOST_OPACITY = 0.4


def draw_model(
    plotter: pv.Plotter,
    scene: Scene,
    model: Model,
    *,
    lit: str | None = None,
    is_ghost: bool = False,
) -> list[tuple[pv.PolyData, pv.Actor]]:
    """`lit` is a colour to paint it in place of its side's."""
    colour = lit or palette.of_side(scene, model.side)
    finish = {"specular": 0.3, "opacity": GHOST_OPACITY if is_ghost else 1}
    drawn = []
    for part in meshes.of_model(model, scene.position(model.id), colour):
        if part.look != "body":
            placed = materials.surface(part.triangles())
            drawn.append((placed, materials.paint(plotter, placed, part.colour, **finish)))
    return drawn


def draw_body(plotter: pv.Plotter, scene: Scene, model: Model) -> None:
    """The plain body that rulings use, as a faint case round the token trooper."""
    for part in meshes.of_model(model, scene.position(model.id), palette.INK):
        if part.look == "body":
            materials.paint(plotter, materials.surface(part.triangles()), part.colour, opacity=0.09)
