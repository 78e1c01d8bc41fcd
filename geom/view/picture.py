"""Composes the picture of a ruling: the table, the source's own view, labels and a caption."""

import numpy as np
import pyvista as pv
import shapely
from PIL import Image, ImageOps

from geom.scene.places import XYZ
from geom.scene.scene import Scene
from geom.view import cameras, figures, materials, ruling, table
from geom.view.evidence import Evidence
from geom.view.lettering import Point, Sheet
from geom.view.marks import STYLES

WIDTH, HEIGHT = 1600, 1000
_SCALE = 2  # Drawn this much larger and then shrunk, which smooths the edges.
_INSET, _MARGIN = 290, 32


def picture(scene: Scene, evidence: Evidence) -> Image.Image:
    plotter = pv.Plotter(
        off_screen=True, window_size=[WIDTH * _SCALE, HEIGHT * _SCALE], lighting="none"
    )
    plotter.disable_anti_aliasing()
    at_the_eye = stage(plotter, scene, evidence)
    cameras.overlook(plotter, scene, evidence)
    image = _photograph(plotter)
    sheet = Sheet(image, _SCALE)
    _label(sheet, plotter, scene, evidence)
    _caption(sheet, scene, evidence)
    if evidence.rays and evidence.source != evidence.target:
        for actor in at_the_eye:
            actor.visibility = False
        corner = _MARGIN * _SCALE, _MARGIN * _SCALE
        image.paste(_inset(plotter, evidence), corner)
    plotter.close()
    return image.reduce(_SCALE)


def stage(plotter: pv.Plotter, scene: Scene, evidence: Evidence) -> list[pv.Actor]:
    """Set out the table and the ruling. Returns the actors that would bar the source's own view."""
    plotter.background_color = pv.Color(materials.BACKDROP)
    materials.light(plotter)
    way = shapely.multipoints(evidence.points[:, :2]).convex_hull
    busy = shapely.union_all([way, *(model.footprint for model in scene.models.values())])
    lit = {each.id: STYLES[each.role].colour for each in evidence.lit}
    standing = table.draw_terrain(plotter, scene, lit=lit, keep_clear=busy)
    at_the_eye = ruling.draw_marks(plotter, evidence)
    for name, model in scene.models.items():
        for mesh, actor in figures.draw_model(plotter, scene, model, lit=lit.get(name)):
            standing.append(mesh)
            if evidence.source and name == evidence.source.name:
                at_the_eye.append(actor)
        if evidence.rays and (name in lit or (evidence.target and name == evidence.target.name)):
            figures.draw_body(plotter, scene, model)
    table.draw_tabletop(plotter, scene, standing)
    return at_the_eye


def _photograph(plotter: pv.Plotter) -> Image.Image:
    plotter.render()
    return Image.fromarray(np.asarray(plotter.screenshot(return_img=True))).convert("RGB")


def _label(sheet: Sheet, plotter: pv.Plotter, scene: Scene, evidence: Evidence) -> None:
    def seen(point: XYZ) -> Point:
        x, y = cameras.on_screen(plotter, point)
        return x * WIDTH, y * HEIGHT

    for label in evidence.labels:
        sheet.label(seen(label.at), label.text, STYLES[label.role].colour, lead=(0, -50))


def _caption(sheet: Sheet, scene: Scene, evidence: Evidence) -> None:
    top, key = HEIGHT - 84 - 30 * max(2, len(evidence.notes)), WIDTH - _INSET - _MARGIN
    room = key - 2 * _MARGIN
    sheet.panel(0, top, WIDTH, HEIGHT)
    sheet.write((_MARGIN, top + 38), evidence.heading, 32, materials.INK, room=room, bold=True)
    for row, note in enumerate(evidence.notes):
        sheet.write((_MARGIN, top + 82 + 30 * row), note, 21, materials.FAINT_INK, room=room)
    title = " · ".join(filter(None, (scene.name, evidence.game)))
    sheet.write((key, top + 38), title, 19, materials.INK, room=_INSET)
    for row, blocked in enumerate((False, True)):
        sheet.key((key, top + 82 + 30 * row), blocked=blocked)


def _inset(plotter: pv.Plotter, evidence: Evidence) -> Image.Image:
    """The target as the source sees it, with a mark at the end of each line."""
    assert evidence.source
    side = _INSET * _SCALE
    plotter.window_size = [side, side]
    cameras.look_along(plotter, evidence)
    image = _photograph(plotter)
    sheet = Sheet(image, _SCALE)
    sheet.panel(0, _INSET - 34, _INSET, _INSET)
    title = f"as {evidence.source.name} sees it"
    sheet.write((12, _INSET - 18), title, 17, materials.INK, room=_INSET - 24)
    for ray in evidence.rays:
        x, y = cameras.on_screen(plotter, ray.points[1])
        sheet.mark((x * _INSET, y * _INSET), blocked=ray.role == "blocked")
    return ImageOps.expand(ImageOps.crop(image, 2 * _SCALE), 2 * _SCALE, materials.INK)
