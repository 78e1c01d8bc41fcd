"""The table from the side: an upright section."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.meshes import frames
from geom.meshes.footprints import footprint
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.scene import Scene, on_table
from geom.scene.terrain import Terrain
from geom.view import palette
from geom.view.evidence import Evidence
from geom.view.marks import LEVEL_ROLES, Drape, Stroke
from geom.view.palette import FAINT_INK, GROUND, INK
from geom.view.plan import symbols
from geom.view.plan.slices import section
from geom.view.svg import shading
from geom.view.svg.annotations import Labeller, draw_marks, lines_of
from geom.view.svg.elements import Panel, add, write

_MARGIN, _LEAST_SPAN = 2.0, 12.0
_BESIDE = 1.0  # What is this near the cut is drawn too.
_FEW_TRIANGLES = 3000  # A finer mesh is outlined only if the ruling names it and the cut misses it.
_GRAIN = 0.04  # Inches, of a figure's outline.
_MOST_STRETCH = 6
_HEADROOM, _FOOTROOM = 48, 18  # Pixels, for labels and for the ruler.


class Cut(NamedTuple):
    """An upright plane. Distances along it count from `origin`."""

    origin: Floats
    heading: Floats
    since: float
    until: float

    @classmethod
    def of(cls, scene: Scene, evidence: Evidence) -> "Cut":
        """Along the ruling's line, or else west to east through the marks or the tallest piece."""
        points = evidence.points[:, :2]
        if evidence.is_whole_table or not len(points):
            y = points[0, 1] if evidence.drape and len(points) else _through_tallest(scene)
            return cls(np.array([0.0, y]), np.array([1.0, 0.0]), 0.0, scene.table[0])
        if evidence.drape:
            west, east = points[:, 0].min() - _MARGIN, points[:, 0].max() + _MARGIN
            regions = [each.corners for each in evidence.outlines]
            y = np.mean(regions[0], axis=0)[1] if regions else points[0, 1]
            return cls(np.array([0.0, y]), np.array([1.0, 0.0]), float(west), float(east))
        if fan := _fan(evidence):
            first, last = max(
                (np.array(each.points)[:, :2] for each in fan), key=lambda ends: math.dist(*ends)
            )
            return cls._along(first, last, np.array([first, last]))
        start = np.array(evidence.source.foot[:2]) if evidence.source else points[0]
        farthest = points[np.linalg.norm(points - start, axis=1).argmax()]
        measured = [each.points[-1] for each in evidence.strokes if each.role == "measure"]
        end = measured[0] if measured else evidence.target.foot if evidence.target else farthest
        return cls._along(start, np.array(end[:2]), points)

    @classmethod
    def _along(cls, start: Floats, end: Floats, points: Floats) -> "Cut":
        """It is long enough for the (n, 2) points."""
        way = end - start
        heading = way / length if (length := math.hypot(*way)) > 0.01 else np.array([1.0, 0.0])
        along = (points - start) @ heading
        spare = max(_MARGIN, (_LEAST_SPAN - np.ptp(along)) / 2)
        return cls(start, heading, float(along.min() - spare), float(along.max() + spare))

    @property
    def line(self) -> shapely.LineString:
        return shapely.LineString(self.origin + np.outer([self.since, self.until], self.heading))

    def frame(self, points: ArrayLike) -> Floats:
        """(..., 3) points in the plane's own axes: along it, up, and behind it."""
        (x, y), offsets = self.heading, np.asarray(points, float) - (*self.origin, 0)
        return np.asarray(offsets @ np.array([[x, 0, -y], [y, 0, x], [0, 1, 0]]))

    def flatten(self, points: ArrayLike) -> Floats:
        return self.frame(points)[..., :2]

    def boxes(self, shape: shapely.Geometry, bottom: float, top: float) -> shapely.Geometry:
        """A shape in plan, raised between two heights: a box for each of its parts."""
        parts = [part for part in shapely.get_parts(shape) if not part.is_empty]
        spans = [(shapely.get_coordinates(part) - self.origin) @ self.heading for part in parts]
        return shapely.union_all([shapely.box(s.min(), bottom, s.max(), top) for s in spans])


def _fan(evidence: Evidence) -> list[Stroke]:
    """The lines to many models, which run in many directions."""
    return [each for each in evidence.strokes if each.role in LEVEL_ROLES]


def _only_on(strip: shapely.Geometry, evidence: Evidence) -> Evidence:
    """A clear line that runs elsewhere would seem to pass through what is cut."""

    def is_on(points: ArrayLike) -> bool:
        return bool(shapely.intersects_xy(strip, np.asarray(points)[:, :2]).all())

    labels = tuple(each for each in evidence.labels if is_on([each.at]))
    return evidence._replace(
        strokes=tuple(each for each in evidence.strokes if is_on(each.points)),
        stops=tuple(each for each in evidence.stops if is_on([each.at])),
        outlines=(),
        lit=tuple(each for each in evidence.lit if each.id in {label.of for label in labels}),
        labels=labels,
    )


def _through_tallest(scene: Scene) -> float:
    tallest = max(scene.terrain.values(), key=lambda piece: piece.bounds[1, 2], default=None)
    return float(tallest.bounds[:, 1] @ (0.7, 0.3)) if tallest else scene.table[1] / 2


def side_view(
    scene: Scene, evidence: Evidence, cut: Cut, width: float, height: float | None = None
) -> tuple[Panel, set[str]]:
    """The panel, and the names of the kinds of opening on it. It is at true scale, unless it has
    a `height` in pixels to fill."""
    strip = cut.line.buffer(_BESIDE, cap_style="flat")
    evidence = _only_on(strip, evidence) if _fan(evidence) else evidence
    lit = shading.highlights(evidence)
    named = {*lit, *(label.of for label in evidence.labels if not evidence.is_whole_table)}
    pieces = [p for p in scene.terrain.values() if p.id in lit or strip.intersects(p.footprint)]
    models = [m for m in on_table(scene).values() if m.id in named or strip.intersects(m.footprint)]
    bodies = [_body(scene, model, cut) for model in models]
    marks = Evidence("") if evidence.is_whole_table else evidence
    tops = [*(p.bounds[1, 2] for p in pieces), *(b.bounds[3] for b in bodies), *marks.points[:, 2]]
    top = max(tops, default=0)
    panel = _filling(cut, top, width, height) if height else _panel(cut, top, width)
    names = _draw_terrain(panel, pieces, cut, lit, evidence.ghosts.ids)
    if marks.drape:
        _draw_drape(panel, marks.drape, cut)
    for model, body in zip(models, bodies, strict=True):
        colour, is_aside = palette.of_side(scene, model.side), named and model.id not in named
        look: dict[str, object] = {
            "stroke": lit.get(model.id, INK),
            "opacity": 0.35 if is_aside else None,
        }
        if model.id in evidence.ghosts.ids:
            look = shading.painted(symbols.of_ghost(colour))
        panel.draw(body, model.id, **{"fill": colour} | look)
    _draw_ruler(panel, cut)
    draw_marks(panel, marks, cut.flatten)
    ruler = shapely.box(cut.since, panel.window[1], cut.until, 0)
    keep_clear = [*bodies, *lines_of(marks, cut.flatten), ruler, ruler, ruler]  # Weighted by 3.
    labeller = Labeller(panel, cut.flatten, keep_clear)
    for label in marks.labels:
        labeller.tag(label)
    return panel, names


def _panel(cut: Cut, top: float, width: float) -> Panel:
    """A tall section is drawn narrower."""
    span = cut.until - cut.since
    scale = min(width / span, 0.5 * width / max(top, 1))
    window = cut.since, -_FOOTROOM / scale, cut.until, top + _HEADROOM / scale
    return Panel(window, span * scale)


def _filling(cut: Cut, top: float, width: float, height: float) -> Panel:
    """Heights are stretched by a whole number. A section that is too tall is drawn smaller."""
    span, room = cut.until - cut.since, max(height - _HEADROOM - _FOOTROOM, 1) / max(top, 1)
    scale = min(width / span, room)
    stretch = min(int(room / scale), _MOST_STRETCH)
    spare, bottom = (width / scale - span) / 2, -_FOOTROOM / scale / stretch
    window = cut.since - spare, bottom, cut.until + spare, bottom + height / scale / stretch
    panel = Panel(window, width, stretch)
    if stretch > 1:
        write(panel.element, (4, 8), f"heights \N{MULTIPLICATION SIGN} {stretch}", 10, FAINT_INK)
    return panel


def _body(scene: Scene, model: Model, cut: Cut) -> shapely.Geometry:
    """A figure has its own outline, on a thin base."""
    at = scene.position(model.id)
    if not model.figure:
        return cut.boxes(model.footprint, at[2], at[2] + model.posed_height)
    turned = frames.transformed(model.mesh().triangles, frames.rotation(0, 0, model.facing))
    corners = cut.flatten(turned + at)
    # Snapped to a grid, most of a fine sculpt's triangles have no area, or are the same.
    corners = np.unique((corners / _GRAIN).round() * _GRAIN, axis=0)
    tiles = shapely.polygons(corners)
    base = cut.boxes(model.footprint, at[2], at[2] + _GRAIN)
    return shapely.union_all([base, *tiles[shapely.area(tiles) > 1e-9]], grid_size=_GRAIN / 8)


def _draw_terrain(
    panel: Panel, pieces: list[Terrain], cut: Cut, lit: dict[str, str], ghosts: Collection[str]
) -> set[str]:
    for piece in pieces:
        if area := piece.area:
            crossed = cut.boxes(area.outline & cut.line, area.bottom, area.top)
            look = shading.painted(symbols.of_area(piece)) | shading.edged(lit.get(piece.id))
            panel.draw(crossed, piece.id, **look)
    for piece in pieces:
        if piece.solid and piece.id in ghosts:
            edges = section(cut.frame(piece.solid.triangles()))
            dotted = symbols.of_ghost(palette.of_ghost(piece))._replace(fill=None)
            panel.draw(edges, piece.id, **shading.painted(dotted))
        elif piece.solid:
            _draw_solid(panel, piece, cut.frame(piece.solid.triangles()), lit.get(piece.id))
    names = set()
    for opening in (each for piece in pieces for each in piece.openings):
        plan, z, half = symbols.outline_of(opening), opening.centre[2], opening.height / 2
        if plan.intersects(cut.line):
            names.add(name := symbols.title_of_opening(opening))
            shape = cut.boxes(plan & cut.line, z - half, z + half)
            panel.draw(shape, opening.id, **shading.painted(symbols.OPENINGS[name]))
    return names


def _draw_drape(panel: Panel, drape: Drape, cut: Cut) -> None:
    """The cells that the cut passes through."""
    along, up, behind = cut.frame(drape.places).T
    half = drape.cell / 2
    for i, swatch in enumerate(drape.legend):
        rows = (drape.classes == i) & (-half < behind) & (behind <= half)
        cells = shapely.box(
            along[rows] - half, up[rows], along[rows] + half, up[rows] + 4 / panel.scale
        )
        panel.draw(shapely.union_all(cells), fill=swatch.colour)


def _draw_solid(panel: Panel, piece: Terrain, triangles: Floats, lit: str | None) -> None:
    """Solid where it is cut, and faint where it only stands beside the cut."""
    edges = section(triangles)
    if len(triangles) <= _FEW_TRIANGLES or (lit and edges.is_empty):
        colour = lit or palette.of_piece(piece)
        look = {"fill_opacity": 0.14, "stroke": colour, "stroke_opacity": 0.4}
        panel.draw(footprint(triangles), piece.id, fill=colour, **look)
    shading.draw_cut(panel, piece, edges, lit)
    if palette.is_stand_in(piece):
        shading.draw_stripes(panel, shapely.build_area(edges))


def _draw_ruler(panel: Panel, cut: Cut) -> None:
    """The tabletop, marked in inches."""
    y = panel.height - _FOOTROOM
    add(panel.element, "rect", y=y, width=panel.width, height=_FOOTROOM, fill=GROUND)
    add(panel.element, "path", d=f"M0 {y:.1f}H{panel.width:.1f}", stroke=FAINT_INK)
    step = math.ceil(44 / panel.scale)
    for inches in range(math.ceil(cut.since / step) * step, math.ceil(cut.until), step):
        x = (inches - panel.window[0]) * panel.scale
        add(panel.element, "path", d=f"M{x:.1f} {y:.1f}v6", stroke=FAINT_INK)
        if x < panel.width - 24:
            write(panel.element, (x + 3, y + 10), str(inches), 10, FAINT_INK)
