"""Draws models: each its own figure, or else a token trooper on its base."""

import functools
from collections.abc import Iterator

import numpy as np
import pyvista as pv

from geom.meshes import primitives
from geom.scene.model import Model
from geom.scene.places import XYZ
from geom.scene.scene import Scene
from geom.view import materials


def draw_model(
    plotter: pv.Plotter, scene: Scene, model: Model, *, lit: str | None = None
) -> list[tuple[pv.PolyData, pv.Actor]]:
    """`lit` is a colour to paint it in place of its side's."""
    colour = lit or materials.of_side(scene, model.side)
    drawn = []
    for part, paint in _parts(model, colour):
        placed = part.rotate_z(model.facing).translate(scene.position(model.id))
        drawn.append((placed, materials.paint(plotter, placed, paint, specular=0.3)))
    return drawn


def draw_body(plotter: pv.Plotter, scene: Scene, model: Model) -> None:
    """The plain body that rulings use, as a faint case round the token trooper."""
    if not model.figure:
        body = materials.surface(model.mesh().triangles).rotate_z(model.facing)
        placed = body.translate(scene.position(model.id))
        materials.paint(plotter, placed, materials.INK, opacity=0.09)


def _parts(model: Model, colour: str) -> Iterator[tuple[pv.PolyData, str]]:
    """About the origin, facing +x."""
    if model.figure or "vehicle" in model.tags:
        yield materials.surface(model.mesh().triangles), colour
        return
    outline = model.base.outline(48)
    floor = float(np.clip(model.base_height, model.posed_height / 50, model.posed_height / 2))
    yield materials.surface(primitives.prism(outline, 0.8 * floor)), colour
    inner = primitives.prism(outline, floor) * [0.86, 0.86, 1]
    yield materials.surface(inner), materials.GUNMETAL
    girth = min(model.base.length, model.base.width, model.height)
    size = girth, girth, model.posed_height - floor
    for part, paint in zip(_trooper(), (colour, materials.GUNMETAL, materials.INK), strict=True):
        yield part.scale(size).translate((0, 0, floor)), paint


@functools.cache
def _trooper() -> tuple[pv.PolyData, pv.PolyData, pv.PolyData]:
    """Its armour, kit and helmet: 1 tall, and within a circle 1 across."""
    armour = [
        _limb((0.14, 0.14, 0.07), (0.09, 0.11, 0.28), 0.07),
        _limb((0.09, 0.11, 0.28), (0, 0.07, 0.48), 0.08),
        _limb((-0.14, -0.15, 0.07), (0, -0.07, 0.48), 0.078),
        _limb((0, 0, 0.52), (0.01, 0, 0.66), 0.15),
        _limb((0, -0.17, 0.72), (0, 0.17, 0.72), 0.1),
        _limb((0, 0.2, 0.68), (0.27, 0.02, 0.6), 0.055),
        _limb((0, -0.22, 0.68), (0.13, -0.13, 0.56), 0.055),
    ]
    kit = [
        pv.Box((0.04, 0.36, -0.08, -0.01, 0.58, 0.67)),
        _limb((0.3, -0.045, 0.64), (0.47, -0.045, 0.64), 0.022),
        pv.Box((-0.25, -0.1, -0.12, 0.12, 0.52, 0.8)),
        _limb((0.08, -0.04, 0.89), (0.08, 0.04, 0.89), 0.04),
    ]
    return pv.merge(armour), pv.merge(kit), pv.Sphere(radius=0.105, center=(0.01, 0, 0.895))


def _limb(start: XYZ, end: XYZ, radius: float) -> pv.PolyData:
    joints = [
        pv.Sphere(radius=radius, center=at, theta_resolution=14, phi_resolution=10)
        for at in (start, end)
    ]
    limb: pv.PolyData = pv.merge([pv.Line(start, end).tube(radius=radius, n_sides=14), *joints])
    return limb
