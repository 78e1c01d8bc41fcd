"""Draws a plan in SVG, with a ruling's marks. `geom.view.plan` says how each thing looks."""

import base64
import io
import math
from collections.abc import Iterable
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.rays.shapes import Floats
from geom.scene.scene import Scene, on_table
from geom.scene.terrain import Terrain
from geom.view import axes, drapes
from geom.view.evidence import Evidence
from geom.view.lettering import Box
from geom.view.marks import Drape
from geom.view.palette import BACKDROP, FAINT_INK, GROUND, INK
from geom.view.plan import symbols
from geom.view.plan.floor_plan import whole_plan
from geom.view.plan.floors import floor_at, upper_floors
from geom.view.plan.plan_types import FloorPlan, PlanModel, PlanPiece
from geom.view.plan.slices import CUT_HEIGHT
from geom.view.svg.annotations import Labeller, draw_marks, lines_of
from geom.view.svg.elements import Panel, add, write
from geom.view.svg.section import Cut
from geom.view.svg.shading import draw_shape, edged, highlights, painted

_TALLEST = 0.8  # Of a plan's width.
_LEAST_SPAN, _MARGIN = 14.0, 3.0
_MOST_LINES, _FEW_LABELS = 100, 24
_OVER_A_DRAPE = "#dfe3e6"
AXIS_ROOM = 24  # Pixels, to the left of a plan.


def plan_view(scene: Scene, evidence: Evidence, cut: Cut, width: float) -> tuple[Panel, set[str]]:
    """The panel, and the names of the entries of the key that it needs."""
    panel, lit = Panel(_window(scene, evidence), width), highlights(evidence)
    ghosts = evidence.ghosts.ids
    built = [p for p in scene.terrain.values() if p.id not in ghosts and upper_floors(p)]
    floors = {piece: _floor_shown(piece, evidence) for piece in built}
    plan = whole_plan(scene, ghosts, floors)
    _draw_ground(panel, plan, lit, plan.mat)
    if evidence.drape:
        _draw_drape(panel, drapes.floors(scene, evidence.drape)[0])
        _outline_terrain(panel, plan.pieces)
    _draw_parts(panel, plan.pieces, lit, "wall", "mark")
    units = [] if evidence.strokes or evidence.drape else plan.units  # They would look like marks.
    for tinted in (*plan.regions, *(shape for unit in units for shape in unit.shapes)):
        draw_shape(panel, tinted, **({"fill": None, "stroke_width": 2.5} if evidence.drape else {}))
    for opening in plan.openings:
        for shape in opening, *opening.marks:
            draw_shape(panel, shape, opening.id)
    panel.draw(cut.line, stroke=FAINT_INK, stroke_opacity=0.5, stroke_dasharray="10 3 2 3")
    for model in plan.models:
        ghost = painted(symbols.of_ghost(model.colour)) if model.id in ghosts else {}
        _draw_model(panel, model, **edged(lit.get(model.id), 2.5) | ghost)
    draw_marks(panel, evidence, _flatten)
    _label(panel, scene, evidence, cut, floors)
    out_of_view = {each.title for each in plan.openings}
    out_of_view -= {o.title for o in plan.openings if panel.shows(shapely.Polygon(o.rings[0]))}
    return panel, {entry.name for entry in plan.key} - out_of_view


def upper_plan(scene: Scene, evidence: Evidence, layer: Drape, width: float) -> Panel:
    """One layer of a drape, over the bare terrain, with the models that are at that level."""
    panel = Panel(drapes.closer(_window(scene, evidence), layer), width)
    _draw_ground(panel, plan := whole_plan(scene, evidence.ghosts.ids, {}), {}, None)
    add(panel.element, "rect", width=panel.width, height=panel.height, fill=BACKDROP, opacity=0.5)
    _draw_drape(panel, layer)
    for model in plan.models:
        if drapes.is_on(layer, scene.position(model.id)):
            _draw_model(panel, model)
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


def _draw_ground(panel: Panel, plan: FloorPlan, lit: dict[str, str], mat: str | None) -> None:
    """All that a drape goes over. A mat is dimmed, so that the marks stand out."""
    width, depth = plan.size
    panel.draw(shapely.box(0, 0, width, depth), fill=GROUND, stroke=FAINT_INK)
    if mat:
        _draw_image(panel, mat, (0, 0, width, depth), opacity=0.5)
    _draw_parts(panel, plan.pieces, lit, "area", "ghost", "solid", "contour")
    for step, opacity in (1, 0.05), (6, 0.1):
        panel.draw(_grid(width, depth, panel.window, step), stroke=INK, stroke_opacity=opacity)


def _draw_parts(panel: Panel, pieces: list[PlanPiece], lit: dict[str, str], *parts: str) -> None:
    for piece in pieces:
        colour = lit.get(piece.id)
        filled: dict[str, object] = {"fill": colour, "stroke": colour} if colour else {}
        changes = {"area": edged(colour), "solid": filled | edged(colour), "wall": filled}
        changes["contour"] = {"fill": None} if colour else {}
        for shape in (shape for shape in piece.shapes if shape.part in parts):
            draw_shape(panel, shape, piece.id, **changes.get(shape.part, {}))


def _outline_terrain(panel: Panel, pieces: Iterable[PlanPiece]) -> None:
    """Over a drape, which would otherwise hide where the pieces are."""
    for piece in pieces:
        for shape in piece.shapes:
            if shape.part in ("area", "solid"):  # The dark casing shows on the lightest cells.
                line = {"fill": None, "stroke_dasharray": None, "stroke_opacity": None}
                colour = shape.stroke if piece.kind in ("water", "woods") else _OVER_A_DRAPE
                draw_shape(panel, shape, **line, stroke=BACKDROP, stroke_width=3)
                draw_shape(panel, shape, piece.id, **line, stroke=colour, stroke_width=1.4)


def _grid(width: float, depth: float, window: Box, step: int) -> shapely.Geometry:
    west, south, east, north = window
    xs = range(max(math.ceil(west / step), 1) * step, math.ceil(min(east, width)), step)
    ys = range(max(math.ceil(south / step), 1) * step, math.ceil(min(north, depth)), step)
    if max(len(xs), len(ys)) > _MOST_LINES:
        return shapely.MultiLineString()
    lines = [[(x, 0), (x, depth)] for x in xs] + [[(0, y), (width, y)] for y in ys]
    return shapely.MultiLineString(lines)


def _storeys(piece: Terrain) -> list[float]:
    """Its own floors, but for a building's roof."""
    house = piece.form.building or piece.form.ruin
    return [0.0, *upper_floors(piece)][: house.floors if house else None]


def _floor_shown(piece: Terrain, evidence: Evidence) -> float:
    """That of the source, or else the target, if in this piece. Of the two, a roof comes last."""
    feet = [end.foot for end in (evidence.source, evidence.target) if end]
    floors = [
        floor_at(piece, z) for x, y, z in feet if shapely.intersects_xy(piece.footprint, x, y)
    ]
    return min(floors, key=lambda floor: floor not in _storeys(piece), default=0.0)


def _draw_drape(panel: Panel, drape: Drape) -> None:
    """As an image of one pixel a cell."""
    if not len(drape.places):
        return
    cells, edges = drapes.from_above(drape)
    cells.save(png := io.BytesIO(), "png")
    url = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    _draw_image(panel, url, edges, image_rendering="pixelated")


def _draw_image(panel: Panel, url: str, edges: Box, **look: object) -> None:
    """Stretched between its west, south, east and north edges."""
    (left, bottom), (right, top) = panel.pixels(np.reshape(edges, (2, 2))).tolist()
    place = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    add(panel.element, "image", href=url, preserveAspectRatio="none", **place, **look)


def _draw_model(panel: Panel, model: PlanModel, **changes: object) -> None:
    draw_shape(panel, model, model.id, **changes)
    for mark in model.marks:
        draw_shape(panel, mark)


def _label(
    panel: Panel, scene: Scene, evidence: Evidence, cut: Cut, floors: dict[Terrain, float]
) -> None:
    bases = [model.footprint for model in on_table(scene).values()]
    labeller = Labeller(panel, _flatten, [*bases, *lines_of(evidence, _flatten)])
    for label in evidence.labels:
        labeller.tag(label, 13 if len(evidence.labels) <= _FEW_LABELS else 9)
    for end, letter in zip(cut.line.coords, "AB", strict=True):
        labeller.remark(end, letter)
    for piece, floor in floors.items():
        if floor not in (storeys := _storeys(piece)):
            labeller.remark(piece.bounds.mean(axis=0), "roof")
        elif len(storeys) > 1:
            text = f"floor {storeys.index(floor) + 1} of {len(storeys)}"
            labeller.remark(piece.bounds.mean(axis=0), text)
    for model in on_table(scene):
        if (at := scene.position(model))[2] > CUT_HEIGHT:
            labeller.remark(at, f"↑{at[2]:.3g}")
    for region in scene.regions.values():
        if region.location is not None:
            middle = region.footprint.centroid.x, region.footprint.bounds[1]
            suffix = ", obstructed" if region.obstructed else ""
            labeller.remark(middle, f"card {region.location}{suffix}")
