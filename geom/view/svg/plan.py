"""The table from above. A building is cut open at one floor, as on an architect's plan."""

import base64
import io
import math
from collections.abc import Collection
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import shapely.affinity
from numpy.typing import ArrayLike

from geom.core.held_files import AnyFile
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.scene import Scene, on_table
from geom.scene.terrain import Terrain
from geom.view import axes, drapes, palette
from geom.view.evidence import Evidence
from geom.view.lettering import Box
from geom.view.marks import Drape
from geom.view.mat_picture import mat_jpeg
from geom.view.palette import BACKDROP, FAINT_INK, GROUND, INK
from geom.view.svg import shading
from geom.view.svg.annotations import Labeller, draw_marks, lines_of
from geom.view.svg.elements import Panel, add, write
from geom.view.svg.section import Cut

_TALLEST = 0.8  # Of a plan's width.
_LEAST_SPAN, _MARGIN = 14.0, 3.0
_CUT_HEIGHT = 0.3  # Above a floor: under window sills, and through a ruin's low walls.
_MOST_LINES, _FEW_LABELS = 100, 24
_MAT_PIXELS = 1600
_OVER_A_DRAPE = "#7d858d"
AXIS_ROOM = 24  # Pixels, to the left of a plan.


def plan_view(scene: Scene, evidence: Evidence, cut: Cut, width: float) -> tuple[Panel, set[str]]:
    """The panel, and the names of the kinds of opening on it."""
    panel, lit = Panel(_window(scene, evidence), width), shading.highlights(evidence)
    ghosts = evidence.ghosts.ids
    _draw_tabletop(panel, scene, scene.mat)
    pieces = _draw_terrain(panel, scene, lit, ghosts)
    if evidence.drape:
        _draw_drape(panel, drapes.floors(scene, evidence.drape)[0])
        _outline_terrain(panel, pieces, ghosts)
    built = [piece for piece in pieces if piece.form.structure and piece.id not in ghosts]
    floors = {piece: _floor_shown(piece, evidence) for piece in built}
    names = set()
    for piece, floor in floors.items():
        names |= _draw_walls(panel, piece, floor, lit.get(piece.id))
    _draw_regions(panel, scene, 0 if evidence.drape else 0.07)
    panel.draw(cut.line, stroke=FAINT_INK, stroke_opacity=0.5, stroke_dasharray="10 3 2 3")
    for model in on_table(scene).values():
        _draw_model(
            panel, model, palette.of_side(scene, model.side), lit.get(model.id), model.id in ghosts
        )
    draw_marks(panel, evidence, _flatten)
    _label(panel, scene, evidence, cut, floors)
    return panel, names


def upper_plan(scene: Scene, evidence: Evidence, layer: Drape, width: float) -> Panel:
    """One layer of a drape, over the bare terrain, with the models that are at that level."""
    panel = Panel(drapes.closer(_window(scene, evidence), layer), width)
    _draw_tabletop(panel, scene, None)
    _draw_terrain(panel, scene, {}, evidence.ghosts.ids)
    add(panel.element, "rect", width=panel.width, height=panel.height, fill=BACKDROP, opacity=0.5)
    _draw_drape(panel, layer)
    for model in on_table(scene).values():
        if drapes.is_on(layer, scene.position(model.id)):
            _draw_model(panel, model, palette.of_side(scene, model.side), None)
    return panel


def with_axes(plan: Panel, scene: Scene) -> Panel:
    """The plan, with the table's x along its foot and y up its left, in inches."""
    framed = Panel((0, 0, plan.width + AXIS_ROOM, plan.height + 16), plan.width + AXIS_ROOM)
    framed.element = Element("g")
    plan.element.set("x", str(AXIS_ROOM))
    framed.element.append(plan.element)
    (west, south, east, north), gap = plan.window, 40 / plan.scale
    left, foot = plan.pixels((max(west, 0), max(south, 0))).tolist()
    left += AXIS_ROOM
    for inches in axes.ticks(max(west, 0), min(east, scene.table[0]), gap):
        x = AXIS_ROOM + (inches - west) * plan.scale
        add(framed.element, "path", d=f"M{x:.1f} {foot:.1f}v4", stroke=FAINT_INK)
        number = write(framed.element, (x, foot + 11), str(inches), 10, FAINT_INK)
        number.set("text-anchor", "middle")
    for inches in axes.ticks(max(south, 0), min(north - 6 / plan.scale, scene.table[1]), gap):
        y = (north - inches) * plan.scale
        add(framed.element, "path", d=f"M{left:.1f} {y:.1f}h-4", stroke=FAINT_INK)
        number = write(framed.element, (left - 6, y), str(inches), 10, FAINT_INK)
        number.set("text-anchor", "end")
    return framed


def _flatten(points: ArrayLike) -> Floats:
    return np.asarray(points, float)[..., :2]


def _window(scene: Scene, evidence: Evidence) -> Box:
    """The part of the table to draw: it holds the marks, and is widened to suit the page."""
    points, margin = _flatten(evidence.points), _MARGIN
    if evidence.is_whole_table or not len(points):
        points, margin = np.vstack([points, (0, 0), scene.table]), 0.02 * max(scene.table)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    width, depth = (high - low).tolist()
    width = max(width, depth / _TALLEST, _LEAST_SPAN)
    depth = max(depth, width / 3)
    x, y = ((low + high) / 2).tolist()
    return x - width / 2, y - depth / 2, x + width / 2, y + depth / 2


def _draw_tabletop(panel: Panel, scene: Scene, mat: AnyFile | None) -> None:
    """A mat is dimmed, so that the marks stand out."""
    panel.draw(shapely.box(0, 0, *scene.table), fill=GROUND, stroke=FAINT_INK)
    if mat:
        _draw_image(panel, mat_jpeg(mat, _MAT_PIXELS), "jpeg", (0, 0, *scene.table), opacity=0.5)


def _draw_terrain(
    panel: Panel, scene: Scene, lit: dict[str, str], ghosts: Collection[str]
) -> list[Terrain]:
    """Returns the pieces in view, lowest first."""
    pieces = [p for p in scene.terrain.values() if panel.shows(shapely.box(*p.bounds[:, :2].flat))]
    pieces.sort(key=lambda piece: piece.bounds[1, 2])
    for piece in pieces:
        if piece.area:
            shading.draw_area(panel, piece, piece.area.outline, lit.get(piece.id))
        if piece.solid and piece.id in ghosts:
            panel.draw(piece.shadow, piece.id, **shading.ghost(palette.of_ghost(piece)))
        elif piece.solid:
            _draw_solid(panel, piece, lit.get(piece.id))
        if palette.is_stand_in(piece):
            shading.draw_stripes(panel, piece.shadow)
    for step, opacity in (1, 0.05), (6, 0.1):
        panel.draw(_grid(scene, panel.window, step), stroke=INK, stroke_opacity=opacity)
    return pieces


def _outline_terrain(panel: Panel, pieces: list[Terrain], ghosts: Collection[str]) -> None:
    """Over a drape, which would otherwise hide where the pieces are."""
    for piece in pieces:
        if piece.area and piece.kind in ("water", "woods"):
            panel.draw(piece.area.outline, stroke=palette.of_piece(piece), stroke_width=2)
        if piece.solid and piece.id not in ghosts:
            panel.draw(piece.shadow, stroke=_OVER_A_DRAPE)


def _grid(scene: Scene, window: Box, step: int) -> shapely.Geometry:
    (width, depth), (west, south, east, north) = scene.table, window
    xs = range(max(math.ceil(west / step), 1) * step, math.ceil(min(east, width)), step)
    ys = range(max(math.ceil(south / step), 1) * step, math.ceil(min(north, depth)), step)
    if max(len(xs), len(ys)) > _MOST_LINES:
        return shapely.MultiLineString()
    lines = [[(x, 0), (x, depth)] for x in xs] + [[(0, y), (width, y)] for y in ys]
    return shapely.MultiLineString(lines)


def _draw_solid(panel: Panel, piece: Terrain, lit: str | None) -> None:
    """Floors are faint, so that walls stand out. Hills and meshes have contours."""
    colour, form = palette.of_piece(piece), piece.form
    opacity = 0.5 if piece.kind in ("hill", "building") else 0.8
    if form.building or form.ruin:
        opacity = 0.3
    look = {"fill_opacity": opacity, "stroke": lit or colour, "stroke_width": 2 if lit else 0.8}
    panel.draw(piece.shadow, piece.id, fill=lit or colour, **look)
    if form.hill or form.heightmap or form.mesh:
        bottom, top = piece.solid_bounds[:, 2].tolist()
        for height in np.linspace(bottom, top, 4)[1:] - 0.01:
            panel.draw(_level_cut(piece, height), stroke=BACKDROP, stroke_opacity=0.5)


def _level_cut(piece: Terrain, height: float) -> shapely.Geometry:
    assert piece.placed
    return shading.section(piece.placed.triangles() - (0, 0, height))


def _storeys(piece: Terrain) -> list[float]:
    """The height of each floor that has walls."""
    house = piece.form.building or piece.form.ruin
    return [piece.at[2] + rise for rise in piece.floor_heights[: house.floors if house else 1]]


def _floor_shown(piece: Terrain, evidence: Evidence) -> int:
    """The floor that the source or target is on, if in this piece; else 0, the ground."""
    for end in filter(None, (evidence.source, evidence.target)):
        if shapely.intersects_xy(piece.footprint, *end.foot[:2]):
            return max(sum(z <= end.foot[2] + _CUT_HEIGHT for z in _storeys(piece)) - 1, 0)
    return 0


def _draw_walls(panel: Panel, piece: Terrain, floor: int, lit: str | None) -> set[str]:
    height = _storeys(piece)[floor] + _CUT_HEIGHT
    shading.draw_cut(panel, piece, _level_cut(piece, height), lit)
    shown = [each for each in piece.openings if each.floor <= height < each.ceiling]
    for opening in shown:
        look = shading.OPENINGS[shading.name_of(opening)]
        panel.draw(shading.plan_of(opening), opening.id, **look)
    return {shading.name_of(each) for each in shown if panel.shows(shading.plan_of(each))}


def _draw_drape(panel: Panel, drape: Drape) -> None:
    """As an image of one pixel a cell."""
    if not len(drape.places):
        return
    cells, edges = drapes.from_above(drape)
    cells.save(png := io.BytesIO(), "png")
    _draw_image(panel, png.getvalue(), "png", edges, image_rendering="pixelated")


def _draw_image(panel: Panel, file: bytes, kind: str, edges: Box, **look: object) -> None:
    """Stretched between its west, south, east and north edges."""
    (left, bottom), (right, top) = panel.pixels(np.reshape(edges, (2, 2))).tolist()
    href = f"data:image/{kind};base64,{base64.b64encode(file).decode()}"
    place = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    add(panel.element, "image", href=href, preserveAspectRatio="none", **place, **look)


def _draw_regions(panel: Panel, scene: Scene, tint: float) -> None:
    for region in scene.regions.values():
        colour = palette.of_side(scene, region.side)
        look = {"fill_opacity": tint, "stroke_width": 1.5, "stroke_dasharray": "9 5"}
        panel.draw(region.footprint, fill=colour, stroke=colour, **look)


def _draw_model(
    panel: Panel, model: Model, colour: str, lit: str | None, is_ghost: bool = False
) -> None:
    """Its base, with an arrowhead for its facing."""
    dashes = "3 2" if "airborne" in model.tags else None
    look: dict[str, object] = {
        "stroke": lit or INK,
        "stroke_width": 2.5 if lit else 1,
        "stroke_dasharray": dashes,
    }
    if is_ghost:
        look = shading.ghost(colour)
    panel.draw(model.footprint, model.id, **{"fill": colour} | look)
    nose, size = model.base.length / 2, model.base.width / 5
    arrow = shapely.Polygon([(nose, 0), (nose - 1.5 * size, size), (nose - 1.5 * size, -size)])
    arrow = shapely.affinity.rotate(arrow, model.facing, origin=(0, 0))
    panel.draw(shapely.affinity.translate(arrow, model.at.x, model.at.y), fill=INK)


def _label(
    panel: Panel, scene: Scene, evidence: Evidence, cut: Cut, floors: dict[Terrain, int]
) -> None:
    bases = [model.footprint for model in on_table(scene).values()]
    labeller = Labeller(panel, _flatten, [*bases, *lines_of(evidence, _flatten)])
    for label in evidence.labels:
        labeller.tag(label, 13 if len(evidence.labels) <= _FEW_LABELS else 9)
    for end, letter in zip(cut.line.coords, "AB", strict=True):
        labeller.remark(end, letter)
    for piece, floor in floors.items():
        if (count := len(_storeys(piece))) > 1:
            labeller.remark(piece.bounds.mean(axis=0), f"floor {floor + 1} of {count}")
    for model in on_table(scene):
        if (at := scene.position(model))[2] > _CUT_HEIGHT:
            labeller.remark(at, f"↑{at[2]:.3g}")
    for region in scene.regions.values():
        if region.location is not None:
            middle = region.footprint.centroid.x, region.footprint.bounds[1]
            suffix = ", obstructed" if region.obstructed else ""
            labeller.remark(middle, f"card {region.location}{suffix}")
