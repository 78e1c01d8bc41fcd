"""One piece from above, cut open at one of its floors. It is kept for as long as the piece is."""

import math
import weakref
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.meshes import frames
from geom.scene.openings import Opening
from geom.scene.resting.ledges import heights_of
from geom.scene.terrain import Terrain
from geom.scene.titles import title_of
from geom.view import palette
from geom.view.page.data import rounded
from geom.view.palette import BACKDROP
from geom.view.plan import symbols
from geom.view.plan.floors import upper_floors
from geom.view.plan.plan_types import (
    Paint,
    PlanOpening,
    PlanPiece,
    PlanShape,
    Points,
    Rings,
    line_ring,
    rings_of,
)
from geom.view.plan.slices import CUT_HEIGHT, Slice, Slices
from geom.view.plan.symbols import Spread

_OVER_A_BASE = 0.6  # A mesh's lowest floor is cut here, since many are sculpted on a thick base.
_STRIPE_GAP, _MOST_STRIPES = 0.4, 100


class CutPiece(NamedTuple):
    piece: PlanPiece
    openings: list[PlanOpening]


def cut_piece(piece: Terrain, floor: float, is_ghost: bool) -> CutPiece:
    """`floor` is one of its own, as `floor_at` gives it."""
    stopping.check()
    cuts = _CUTS.setdefault(piece, {})
    if (floor, is_ghost) not in cuts:
        height = piece.at[2] + floor + CUT_HEIGHT
        openings = [_opening(o, height) for o in piece.openings if o.floor <= height < o.ceiling]
        cuts[floor, is_ghost] = CutPiece(_piece(piece, floor, is_ghost), openings)
    return cuts[floor, is_ghost]


def _piece(piece: Terrain, floor: float, is_ghost: bool) -> PlanPiece:
    upper = upper_floors(piece)
    return PlanPiece(
        id=piece.id,
        title=title_of(piece),
        kind=piece.kind,
        traits=sorted(piece.traits),
        solid=piece.form.solid_key or None,
        size=size_of(piece),
        floors=rounded(piece.at[2] + np.array([0, *upper] if upper else [])),
        at=rounded(piece.at),
        rotation=piece.rotation[2],
        bounds=rounded(piece.bounds),
        box=_box(piece),
        outline=rings_of(piece.footprint),
        shapes=[shape for shape in _shapes(piece, floor, is_ghost) if shape.rings],
        on_floor=True,
    )


def size_of(piece: Terrain) -> list[float]:
    """Of its solid before it is turned, or else of its area."""
    if piece.placed:
        lintel = piece.solid_bounds[0, 2] - heights_of(piece)[0] if piece.openings else 0
        return rounded(np.ptp(piece.placed.shape.bounds, axis=0) + np.array([0, 0, lintel]))
    assert piece.form.area
    return rounded([*np.ptp(piece.form.area.outline, axis=0), piece.form.area.height])


def _box(piece: Terrain) -> Points:
    """Anticlockwise, from what is its south-west corner before it is turned."""
    turn, middle = frames.rotation(0, 0, piece.rotation[2])[:2, :2], piece.at[:2]
    own = (shapely.get_coordinates(piece.footprint) - middle) @ turn
    own = own if len(own) else np.zeros((1, 2))
    (west, south), (east, north) = own.min(axis=0), own.max(axis=0)
    corners = np.array([(west, south), (east, south), (east, north), (west, north)])
    return rounded(corners @ turn.T + middle)


def _shapes(piece: Terrain, floor: float, is_ghost: bool) -> Iterator[PlanShape]:
    if piece.area:
        yield symbols.of_area(piece).on(rings_of(piece.area.outline), "area")
    if piece.solid and is_ghost:
        yield symbols.of_ghost(palette.of_ghost(piece)).on(rings_of(piece.shadow), "ghost")
    elif piece.solid:
        yield from _solid(piece, floor)
        yield from _slope(piece)
    if palette.is_stand_in(piece):
        yield Paint(stroke=BACKDROP, width=1.5).on(_stripes(piece.shadow), "contour")


def _solid(piece: Terrain, floor: float) -> Iterator[PlanShape]:
    """Floors are faint, so that walls stand out. Hills and one-floor meshes have contours."""
    form, colour = piece.form, palette.of_piece(piece)
    is_open = bool(form.building or form.ruin or upper_floors(piece))
    is_broad = piece.kind in ("hill", "building") and not (form.stairs or form.ramp)
    opacity = 0.12 if floor else 0.3 if is_open else 0.5 if is_broad else 0.8
    yield Paint(colour, colour, opacity).on(rings_of(piece.shadow), "solid")
    if floor:
        deck = _placed(piece, Slices.of(piece).deck(floor))
        yield Paint(colour, colour, 0.3).on(rings_of(deck), "solid")
    if is_open or form.structure:
        height = floor + (_OVER_A_BASE if form.mesh and not floor else CUT_HEIGHT)
        yield Paint(colour, colour).on(_slice(piece, Slices.of(piece).cut(height)), "wall")
    elif form.hill or form.heightmap or form.mesh:
        for contour in Slices.of(piece).contours:
            yield Paint(colour, f"{BACKDROP}80", 0.2).on(_slice(piece, contour), "contour")


def _slope(piece: Terrain) -> list[PlanShape]:
    if not (way := piece.form.stairs or piece.form.ramp) or any(piece.rotation[:2]):
        return []
    foot, head = shapely.get_coordinates(_placed(piece, shapely.LineString(way.path)))
    facing = math.degrees(math.atan2(*(head - foot)[::-1]))
    slope = Spread((foot + head) / 2, facing, way.length, way.width)
    return symbols.slope_marks(slope, has_treads=bool(piece.form.stairs))


def _stripes(area: shapely.Geometry) -> Rings:
    if area.is_empty:
        return []
    west, south, east, north = area.bounds
    first = west - (north - south)
    starts = np.arange(first, east, max(_STRIPE_GAP, (east - first) / _MOST_STRIPES))
    lines = shapely.MultiLineString([[(x, south), (x + north - south, north)] for x in starts])
    return _lines(lines & area)


def _slice(piece: Terrain, cut: Slice) -> Rings:
    return rings_of(_placed(piece, cut.area)) + _lines(_placed(piece, cut.lines))


def _lines(lines: shapely.Geometry) -> Rings:
    return [line_ring(line.coords) for line in shapely.get_parts(lines) if line.length]


def _placed(piece: Terrain, shape: shapely.Geometry) -> shapely.Geometry:
    turn = frames.rotation(0, 0, piece.rotation[2])[:2, :2]
    return shapely.transform(shape, lambda points: points @ turn.T + piece.at[:2])


def _opening(opening: Opening, height: float) -> PlanOpening:
    """As it is seen from a height."""
    title, is_hatch = symbols.title_of_opening(opening), opening.kind == "hatch"
    spread = Spread(opening.centre[:2], opening.facing, opening.length, opening.width)
    return PlanOpening(
        **vars(symbols.OPENINGS[title].on(rings_of(symbols.outline_of(opening)))),
        id=opening.id,
        title=title,
        piece=opening.piece,
        kind=opening.kind,
        open=opening.open,
        z=round(opening.floor, 3),
        leads=None if not is_hatch else "up" if height < opening.centre[2] else "down",
        marks=symbols.hatch_marks(spread, opening.open) if is_hatch else [],
    )


_CUTS: weakref.WeakKeyDictionary[Terrain, dict[tuple[float, bool], CutPiece]]
_CUTS = weakref.WeakKeyDictionary()
