"""Draws models: each its own figure, or else a token trooper or vehicle."""

import functools
from collections.abc import Iterator

import numpy as np
import pyvista as pv
import shapely

from geom.meshes import primitives
from geom.scene.models.model import Model
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.view import palette
from geom.view.palette import FAINT_INK, INK
from geom.view.vtk import materials

GHOST_OPACITY = 0.4
_PLATE = 0.04  # The height of the base that is drawn under a figure.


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
    for part, paint in *_parts(model, colour), *_stand(model, scene.position(model.id)[2]):
        placed = part.rotate_z(model.facing).translate(scene.position(model.id))
        drawn.append((placed, materials.paint(plotter, placed, paint, **finish)))
    return drawn


def draw_body(plotter: pv.Plotter, scene: Scene, model: Model) -> None:
    """The plain body that rulings use, as a faint case round the token trooper."""
    if not model.figure:
        body = materials.surface(model.mesh().triangles).rotate_z(model.facing)
        placed = body.translate(scene.position(model.id))
        materials.paint(plotter, placed, INK, opacity=0.09)


def _parts(model: Model, colour: str) -> Iterator[tuple[pv.PolyData, str]]:
    """A model's meshes and their colours, at the origin and facing +x."""
    if model.figure:
        yield materials.surface(model.mesh().triangles), colour
        plate = primitives.prism(model.base.outline(48), _PLATE)  # Thin, as it hides nothing.
        yield materials.surface(plate * [1.005, 1.005, 0.8]), colour
        yield materials.surface(plate * [0.9, 0.9, 1]), materials.GUNMETAL
        return
    if "vehicle" in model.tags:
        size = model.base.length, model.base.width, model.posed_height
        parts = _aircraft() if "airborne" in model.tags else _tank()
        for part, paint in zip(parts, (colour, materials.GUNMETAL), strict=True):
            yield part.scale(size), paint
        return
    outline = model.base.outline(48)
    floor = float(np.clip(model.base_height, model.posed_height / 50, model.posed_height / 2))
    yield materials.surface(primitives.prism(outline, 0.8 * floor)), colour
    inner = primitives.prism(outline, floor) * [0.86, 0.86, 1]
    yield materials.surface(inner), materials.GUNMETAL
    girth = min(model.base.length, model.base.width, model.height)
    size = girth, girth, model.posed_height - floor
    for part, paint in zip(_trooper(), (colour, materials.GUNMETAL, INK), strict=True):
        yield part.scale(size).translate((0, 0, floor)), paint


def _stand(model: Model, height: float) -> Iterator[tuple[pv.PolyData, str]]:
    """A flyer's stem, which shows what it is over."""
    if "airborne" in model.tags and height > 0:
        yield pv.Line((0, 0, -height), (0, 0, 0.05)).tube(radius=0.05, n_sides=8), FAINT_INK


@functools.cache
def _tank() -> tuple[pv.PolyData, pv.PolyData]:
    """Its armour and kit, within a unit cube."""
    turret = pv.Cylinder(
        center=(-0.08, 0, 0.8), direction=(0, 0, 1), radius=0.24, height=0.4, resolution=16
    )
    tracks = [pv.Box((-0.46, 0.46, y, y + 0.2, 0, 0.42)) for y in (-0.48, 0.28)]
    gun = _limb((0.1, 0, 0.82), (0.45, 0, 0.82), 0.045)
    hull = pv.Box((-0.42, 0.42, -0.36, 0.36, 0.12, 0.6))
    return pv.merge([hull, turret]), pv.merge([*tracks, gun])


@functools.cache
def _aircraft() -> tuple[pv.PolyData, pv.PolyData]:
    """Its skin and kit, within a unit cube."""
    fuselage = pv.Sphere(radius=0.5).scale((1, 0.34, 0.7)).translate((0, 0, 0.35))
    plan = [(0.2, 0), (-0.1, 0.48), (-0.22, 0.44), (-0.2, 0), (-0.22, -0.44), (-0.1, -0.48)]
    wings = materials.surface(primitives.prism(shapely.Polygon(plan), 0.08)).translate((0, 0, 0.35))
    fin = pv.Box((-0.47, -0.33, -0.015, 0.015, 0.4, 1))
    canopy = pv.Sphere(radius=0.5).scale((0.3, 0.18, 0.4)).translate((0.2, 0, 0.58))
    engines = [_limb((-0.2, y, 0.3), (0.05, y, 0.3), 0.06) for y in (-0.27, 0.27)]
    return pv.merge([fuselage, wings, fin]), pv.merge([canopy, *engines])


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
    ball = functools.partial(pv.Sphere, radius=radius, theta_resolution=14, phi_resolution=10)
    joints = ball(center=start), ball(center=end)
    limb: pv.PolyData = pv.merge([pv.Line(start, end).tube(radius=radius, n_sides=14), *joints])
    return limb
