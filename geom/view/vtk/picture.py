"""Composes the picture of a ruling: the table, the source's own view, labels and a caption."""

import functools
import math
import textwrap
from collections.abc import Callable

import numpy as np
import pyvista as pv
import shapely
from PIL import Image, ImageOps

from geom.scene.positions import XYZ
from geom.scene.scene import Scene, on_table
from geom.view import axes, palette, tags
from geom.view.evidence import Evidence
from geom.view.lettering import Box, Lettering, Point, tag_font_size
from geom.view.marks import STYLES, Label, Swatch, dashes
from geom.view.naming import is_crowded
from geom.view.palette import Theme
from geom.view.picture_options import CameraAngle, PictureOptions
from geom.view.vtk import cameras, cutaways, materials, miniatures, overlay, roofs, tabletop
from geom.view.vtk.floor_plans import FloorPlans

WIDTH, HEIGHT = 1600, 1000
_INSET, _MARGIN, _ROW = 270, 32, 30
_KEY_WIDTH, _KEY_ROWS = 265, 3
_MOST_NOTES, _LETTER_WIDTH = 5, 11.2
_MOST_HEADINGS, _HEADING_ROW, _BOLD_WIDTH = 3, 40, 17.8
_MOST_TRACED = 40
_LARGER = 1.25
_RIM = 0.6


def picture(
    scene: Scene, evidence: Evidence, options: PictureOptions = PictureOptions()
) -> Image.Image:
    """It is laid out in points, of which there are at least `WIDTH` by `HEIGHT`. It is drawn larger
    than it is wanted and then shrunk, which smooths the edges."""
    pixels, theme = options.size or (WIDTH, HEIGHT), options.theme
    zoom = min(pixels[0] / WIDTH, pixels[1] / HEIGHT)
    scale, (width, height) = math.ceil(_LARGER * zoom), (round(each / zoom) for each in pixels)
    caption = _caption(scene, evidence, width, scale, theme)
    plotter = unseen_plotter([width * scale, height * scale - caption.height])
    plotter.disable_anti_aliasing()
    plotter.renderer.SetUseDepthPeeling(True)  # Translucent things otherwise blend in no order.
    plotter.renderer.SetMaximumNumberOfPeels(6)
    materials.light(plotter, theme.backdrop)
    in_front_of_eye = add_scene(plotter, scene, evidence)
    plans = FloorPlans(scene, evidence)
    has_inset = bool(evidence.rays) and evidence.source != evidence.target
    corner = _MARGIN + _INSET if has_inset else 0
    covered = corner / width, plans.width / width
    translucent = frame_ruling(plotter, scene, evidence, covered, options.camera)
    view = _screenshot(plotter)
    taken: list[Box] = [(0, 0, corner, corner), (width - plans.width, 0, width, height)]
    _annotate(
        Lettering(view, scale, theme), plotter, scene, evidence, (width, view.height / scale), taken
    )
    if plans.width:
        view.paste(plans.image(view.height, scale, theme), ((width - plans.width) * scale, 0))
    if has_inset:
        cutaways.restore(plotter, translucent)
        for actor in in_front_of_eye:
            actor.visibility = False
        view.paste(_inset(plotter, evidence, scale, theme), (_MARGIN * scale, _MARGIN * scale))
    plotter.close()
    image = ImageOps.expand(view, (0, 0, 0, caption.height))
    image.paste(caption, (0, view.height))
    return image.resize((pixels[0], pixels[1]), Image.Resampling.HAMMING)


def unseen_plotter(size: list[int]) -> pv.Plotter:
    """An off-screen plotter that ignores the caller's own pyvista theme and notebook."""
    theme = pv.themes.DocumentTheme()
    with pv.vtk_verbosity("off"):  # It warns of a missing display, which is not needed.
        return pv.Plotter(
            off_screen=True, notebook=False, window_size=size, lighting="none", theme=theme
        )


def add_scene(plotter: pv.Plotter, scene: Scene, evidence: Evidence) -> list[pv.Actor]:
    """Add the table and the ruling's lines. Returns the actors that the source's view omits."""
    busy = shapely.union_all(
        [*_in_plan(evidence), *(m.footprint for m in on_table(scene).values())]
    )
    lit = {each.id: STYLES[each.role].colour for each in evidence.lit}
    ghosts = evidence.ghosts.ids
    standing = tabletop.draw_terrain(
        plotter, scene, lit=lit, ghosts=ghosts, keep_clear=busy, is_plain=is_crowded(scene)
    )
    in_front_of_eye = overlay.draw_marks(plotter, evidence)
    actors = plotter.actors
    for name in map(tabletop.actor_name, ghosts):
        if isinstance(ghost := actors.get(name), pv.Actor):
            in_front_of_eye.append(ghost)
    blockers = {each.id: lit[each.id] for each in evidence.lit if each.role == "blocker"}
    for name, model in on_table(scene).items():
        is_ghost = name in ghosts
        parts = miniatures.draw_model(
            plotter, scene, model, lit=blockers.get(name), is_ghost=is_ghost
        )
        standing += [mesh for mesh, _ in parts]
        if is_ghost or (evidence.source and name == evidence.source.name):
            in_front_of_eye += [actor for _, actor in parts]
        if evidence.rays and (name in lit or (evidence.target and name == evidence.target.name)):
            miniatures.draw_body(plotter, scene, model)
    tabletop.draw_tabletop(plotter, scene, standing)
    return in_front_of_eye


def frame_ruling(
    plotter: pv.Plotter,
    scene: Scene,
    evidence: Evidence,
    covered: Point = (0, 0),
    camera: CameraAngle | None = None,
) -> set[str]:
    """Aim the camera, as `cameras.overlook` does, and add what suits that view of any drape.
    Returns the pieces that are made translucent, as they would hide the ruling."""
    cameras.overlook(plotter, scene, evidence, covered, camera)
    translucent = roofs.in_the_way(scene, evidence, np.array(plotter.camera.position))
    cutaways.cut_away(plotter, scene, translucent, is_plain=is_crowded(scene))
    if drape := evidence.drape:
        overlay.draw_drape(plotter, drape.only(roofs.cells_to_show(scene, evidence, translucent)))
        tabletop.outline_flat_areas(plotter, scene)
    plotter.reset_camera_clipping_range()
    return translucent


def _in_plan(evidence: Evidence) -> list[shapely.Geometry]:
    strokes = [shapely.LineString([at[:2] for at in each.points]) for each in evidence.strokes]
    return [*shapely.make_valid(strokes), *(shapely.Polygon(o.corners) for o in evidence.outlines)]


def _screenshot(plotter: pv.Plotter) -> Image.Image:
    plotter.render()
    return Image.fromarray(np.asarray(plotter.screenshot(return_img=True))).convert("RGB")


def _annotate(
    lettering: Lettering,
    plotter: pv.Plotter,
    scene: Scene,
    evidence: Evidence,
    room: Point,
    taken: list[Box],
) -> None:
    project = functools.cache(functools.partial(cameras.on_screen, plotter, room))
    strokes = evidence.strokes if len(evidence.strokes) <= _MOST_TRACED else ()
    for stroke in strokes:
        style = STYLES[stroke.role]
        dash = overlay.dash_length(evidence) if style.dashed else 0
        for start, end in dashes(np.array(stroke.points), dash).tolist():
            lettering.trace(project(tuple(start)), project(tuple(end)), style.colour)
    for stop in () if evidence.rays or evidence.drape else evidence.stops:
        lettering.mark(project(stop.at), blocked=STYLES[stop.role].dashed)
    if evidence.is_whole_table:
        _number_the_edges(lettering, scene, plotter.camera.direction, project)
    size = tag_font_size(len(evidence.labels))
    avoided = tags.to_avoid(scene, strokes, project)
    wanted = [
        (project(label.at), lettering.tag_size(label.text, size)) for label in evidence.labels
    ]
    boxes = tags.arrange(wanted, (8, 8, room[0] - 8, room[1] - 8), taken, avoided)
    placed = [(label, box) for label, box in zip(evidence.labels, boxes, strict=True) if box]
    for label, box in placed:
        lettering.leader(project(label.at), box, _colour_of(scene, label))
    for label, box in placed:
        lettering.tag(box, label.text, _colour_of(scene, label), size)


def _number_the_edges(
    lettering: Lettering, scene: Scene, looking: XYZ, project: Callable[[XYZ], Point]
) -> None:
    """Along the two that are nearest the camera, in the inches that positions are given in."""
    gap = max(scene.table) / 9
    for along, across in (0, 1), (1, 0):
        is_far_side = looking[across] < -0.01
        for inches in axes.ticks(0, scene.table[along], gap):
            at, out = np.array([0, 0, -0.6]), np.zeros(3)
            at[along], out[across] = inches, 1 if is_far_side else -1
            at[across] = scene.table[across] * is_far_side + _RIM * out[across]
            rim, beyond = (np.array(project(tuple(each.tolist()))) for each in (at, at + out))
            x, y = rim + 24 * (beyond - rim) / (np.linalg.norm(beyond - rim) or 1)
            lettering.number((x, y), inches, 16)


def _colour_of(scene: Scene, label: Label) -> str:
    if label.role == "name" and label.of and (model := scene.models.get(label.of)):
        return palette.of_side(scene, model.side)
    return STYLES[label.role].colour


def _caption(scene: Scene, evidence: Evidence, width: int, scale: int, theme: Theme) -> Image.Image:
    """The ruling in words on the left, and the key on the right."""
    legend = [*evidence.drape.legend] if evidence.drape else []
    if any(each.role == "blocker" and each.id in scene.terrain for each in evidence.lit):
        legend.append(Swatch(STYLES["blocker"].meaning, STYLES["blocker"].colour))
    legend += [Swatch(name, colour + "50") for name, colour in evidence.ghosts.legend(scene)]
    if any(map(palette.is_stand_in, scene.terrain.values())):
        legend.append(Swatch(palette.STAND_IN_MEANING, palette.STAND_IN))
    names = [evidence.meaning(role) for role in evidence.key] + [each.name for each in legend]
    left = width - _MARGIN - max(math.ceil(len(names) / _KEY_ROWS) * _KEY_WIDTH, 330)
    room = left - 2 * _MARGIN
    notes = [x for note in evidence.notes for x in textwrap.wrap(note, int(room / _LETTER_WIDTH))]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES - 1 :] = ["…"]
    headings = textwrap.wrap(
        evidence.heading, int(room / _BOLD_WIDTH), max_lines=_MOST_HEADINGS, placeholder=" …"
    )
    drop = _HEADING_ROW * max(len(headings) - 1, 0)
    height = 84 + max(drop + _ROW * len(notes), _ROW * min(len(names), _KEY_ROWS))
    image = Image.new("RGB", (width * scale, height * scale), theme.backdrop)
    lettering = Lettering(image, scale, theme)
    for row, line in enumerate(headings):
        y = 36 + _HEADING_ROW * row
        lettering.write((_MARGIN, y), line, 30, theme.ink, room=room, bold=True)
    for row, note in enumerate(notes):
        lettering.write((_MARGIN, 78 + drop + _ROW * row), note, 21, theme.faint_ink, room=room)
    title = " · ".join(filter(None, (scene.name, evidence.game))) if evidence.game else ""
    lettering.write((left, 36), title, 19, theme.ink, room=width - left - 12)
    for i, name in enumerate(names):
        x, y = left + i // _KEY_ROWS * _KEY_WIDTH, 78 + _ROW * (i % _KEY_ROWS)
        if i < len(evidence.key):
            lettering.sample((x, y), evidence.key[i])
        else:
            lettering.swatch((x, y), legend[i - len(evidence.key)].colour)
        if name == palette.STAND_IN_MEANING:
            lettering.stripes((x, y))
        lettering.write((x + 54, y), name, 18, theme.faint_ink, room=_KEY_WIDTH - 56)
    return image


def _inset(plotter: pv.Plotter, evidence: Evidence, scale: int, theme: Theme) -> Image.Image:
    """The target as the source sees it, with a mark at the end of each line."""
    assert evidence.source
    plotter.window_size = [_INSET * scale] * 2
    cameras.look_along(plotter, evidence)
    image = _screenshot(plotter)
    lettering = Lettering(image, scale, theme)
    lettering.panel(0, _INSET - 34, _INSET, _INSET)
    title = f"as {evidence.source.name} sees it"
    lettering.write((12, _INSET - 18), title, 17, theme.ink, room=_INSET - 24)
    for ray in evidence.rays:
        at = cameras.on_screen(plotter, (_INSET, _INSET), ray.points[1])
        lettering.mark(at, blocked=ray.role == "blocked")
    return ImageOps.expand(ImageOps.crop(image, 2 * scale), 2 * scale, theme.ink)
