"""The sheet's plan: the terrain with its measured corners, and the regions."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.core import stopping
from geom.meshes.footprints import without_holes
from geom.rays.shapes import Floats
from geom.scene.terrain import Terrain
from geom.view import axes, tags
from geom.view.lettering import Box, Point
from geom.view.plan.floors import Floors, upper_floors
from geom.view.plan.plan_pieces import cut_piece
from geom.view.plan.plan_types import PlanShape
from geom.view.sheet.lists import grid_step, letters_of
from geom.view.sheet.paper import Paper, length_of
from geom.view.sheet.placings import Layout

MARGIN = 16
"""Points round the table, for the names of its edges."""

_GREYS = {"area": 0.94, "solid": 0.82, "wall": 0.0}
_UPPER_FLOOR = 0.62
_TAG_SIZE, _TAG_ROOM, _DOT = 7, 7, 1.9
_OVERHANG, _SMALL = 4, 28
_LEADERS = (0, 8, 16, 26, 40)


class PrintedPlan:
    """As large as fits a box on the paper, with its top at the top of that, and north up."""

    def __init__(self, paper: Paper, layout: Layout, box: Box) -> None:
        self._paper, self._layout, self._scene, self._box = paper, layout, layout.scene, box
        (left, top, right, bottom), table = box, layout.scene.table
        room = np.array([right - left, bottom - top]) - 2 * MARGIN
        self._scale = float((room / table).min())
        west = (left + right - self._scale * table[0]) / 2
        self._origin = west, top + MARGIN + self._scale * table[1]
        on_paper = shapely.transform(shapely.box(0, 0, *table), self._on_paper)
        self._window = on_paper.buffer(_OVERHANG, join_style="mitre")

    def draw(self) -> None:
        self._draw_table()
        for piece in Floors.of(self._scene).pieces:
            self._draw_piece(piece)
        self._draw_regions()
        self._draw_corners()
        self._draw_tags()

    def _on_paper(self, points: ArrayLike) -> Floats:
        return np.asarray(np.asarray(points, float) * (self._scale, -self._scale) + self._origin)

    def _shown(self, shape: shapely.Geometry) -> shapely.Geometry:
        """On the paper, and cut off where it would run out over the words."""
        return shapely.clip_by_rect(shapely.transform(shape, self._on_paper), *self._window.bounds)

    def _trace(self, lines: shapely.Geometry, width: float, **look: Any) -> None:
        parts = shapely.get_parts(self._shown(lines))
        self._paper.trace(
            map(shapely.get_coordinates, parts[shapely.length(parts) > 0]), width, **look
        )

    def _draw_table(self) -> None:
        paper, (width, depth) = self._paper, self._scene.table
        gap = grid_step(self._scene.table)
        grid: list[list[Point]] = [[(x, 0), (x, depth)] for x in axes.ticks(0, width, gap)]
        grid += [[(0, y), (width, y)] for y in axes.ticks(0, depth, gap)]
        paper.trace(map(self._on_paper, grid), 0.3, grey=0.8)
        self._trace(shapely.box(0, 0, width, depth).boundary, 1.4)
        (west, south), (east, north) = self._on_paper([(0, 0), (width, depth)]).tolist()
        x, y, out = (west + east) / 2, (south + north) / 2, MARGIN / 2 + 1
        edges = {"W": (west - out, y), "E": (east + out, y)}
        for name, at in (edges | {"S": (x, south + out), "N": (x, north - out)}).items():
            paper.write(at, name, 9, ha="center", weight="bold")

    def _draw_piece(self, piece: Terrain) -> None:
        """Its walls on the ground floor, over all of its upper floors."""
        stopping.check()
        shapes = cut_piece(piece, 0.0, False).piece.shapes
        for shape in (shape for shape in shapes if shape.part in ("area", "solid")):
            self._draw_shape(shape, _GREYS[shape.part])
        for floor in upper_floors(piece):
            solids = [s for s in cut_piece(piece, floor, False).piece.shapes if s.part == "solid"]
            for deck in solids[1:]:
                self._draw_shape(deck, _UPPER_FLOOR)
        for shape in (shape for shape in shapes if shape.part not in ("area", "solid")):
            if not (piece.form.bridge and shape.part == "wall"):  # Its ramps would print as walls.
                self._draw_shape(shape, _GREYS.get(shape.part))
        for door in cut_piece(piece, 0.0, False).openings:
            if door.kind == "door":
                self._draw_shape(door, 1)

    def _draw_shape(self, shape: PlanShape, grey: float | None) -> None:
        rings = shapely.MultiLineString([[*ring, ring[0]] for ring in shape.rings])
        if grey is not None:
            self._paper.fill(self._shown(shapely.build_area(shapely.node(rings))), grey)
        is_faint = shape.part == "contour" or (shape.part == "mark" and shape.width == 1)
        self._trace(rings, 0.25 if is_faint else 0.85 if shape.width > 1.5 else 0.6)

    def _draw_regions(self) -> None:
        for region in self._scene.regions.values():
            if region.kind == "objective":
                hatched = self._shown(region.footprint)
                self._paper.fill(hatched, 1, fill=False, hatch="////", edgecolor="0.45")
                self._trace(region.footprint.boundary, 0.6)
            else:
                self._trace(region.footprint.boundary, 1.3, linestyle=(0, (4, 2.5)))

    def _draw_corners(self) -> None:
        """Where two pieces share a corner, the ring of one goes round the dot of the other."""
        pairs = [each.corners for each in self._layout.placings]
        for each in self._layout.placings:
            if len(each.corners) == 2:  # A line over it shows whose corners they are.
                self._trace(shapely.LineString(each.corners) & without_holes(each.outline), 0.35)
        for which, radius, grey in (1, _DOT + 0.8, 1), (0, _DOT, 0):
            for pair in (pair for pair in pairs if which < len(pair)):
                dot = shapely.Point(self._on_paper(pair[which])).buffer(radius, quad_segs=4)
                if self._window.covers(dot):
                    self._paper.fill(dot, grey, edgecolor=str(1 - grey), linewidth=0.6)

    def _draw_tags(self) -> None:
        """A piece's number is in a round tag, and a region's letter in a square one."""
        pieces = {each.number: each.outline for each in self._layout.placings}
        regions = {letter: each.footprint for letter, each in letters_of(self._layout).items()}
        outlines = pieces | regions
        anchors = self._anchors(outlines)
        sizes = {name: max(length_of(name, _TAG_SIZE, True) + 4, 10) for name in anchors}
        wanted = [(at, (sizes[name], 10.0)) for name, at in anchors.items()]
        corners = [self._on_paper(at) for each in self._layout.placings for at in each.corners]
        dots = [(x - _DOT / 2, y - _DOT / 2, x + _DOT / 2, y + _DOT / 2) for x, y in corners]
        left, top, right, bottom = self._box
        frame = left + MARGIN, top + MARGIN, right - MARGIN, bottom - MARGIN
        slopes = (p.footprint for p in self._scene.terrain.values() if p.form.stairs or p.form.ramp)
        shown = map(self._shown, (*regions.values(), *slopes))  # A tag would hide these.
        small = [each.bounds for each in shown if 0 < each.length < 4 * _SMALL]
        boxes = tags.arrange(wanted, frame, dots + small, leaders=_LEADERS, gap=1.5)
        placed = {name: shapely.box(*box) for name, box in zip(anchors, boxes, strict=True) if box}
        self._paper.trace(([anchors[n], box.centroid.coords[0]] for n, box in placed.items()), 0.6)
        for name, box in placed.items():
            tag = box.buffer(-4.9).buffer(4.9) if name in pieces else box
            self._paper.fill(tag, 1, edgecolor="0", linewidth=0.6)
            self._paper.write(box.centroid.coords[0], name, _TAG_SIZE, ha="center", weight="bold")

    def _anchors(self, outlines: dict[str, shapely.Geometry]) -> dict[str, Point]:
        """For each, the smallest first, a point well inside it and clear of the smaller ones."""
        anchors, smaller = dict[str, Point](), list[shapely.Geometry]()
        for name in sorted(outlines, key=lambda name: round(outlines[name].area)):
            if (whole := self._shown(outlines[name])).area:
                near = [other for other in smaller if other.intersects(whole)]
                untagged = whole - shapely.MultiPoint([*anchors.values()]).buffer(
                    _TAG_ROOM, quad_segs=2
                )
                rooms = untagged - shapely.union_all(near), untagged, whole
                room = next(room for room in rooms if room.area > whole.area / 10)
                anchors[name] = shapely.maximum_inscribed_circle(room, 0.5).coords[0]
                smaller.append(whole)
        return anchors
