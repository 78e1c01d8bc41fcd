"""The table from above, as plain JSON in inches. Buildings are cut open at one floor."""

import functools
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from geom.core import stopping
from geom.games.registry import rules_with
from geom.meshes import frames
from geom.referee.referee import Referee
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.positions import XYZ
from geom.scene.region import Region
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.view import palette
from geom.view.ghosts import on_bare_table
from geom.view.page.data import Json, mat_url, rounded
from geom.view.palette import BACKDROP
from geom.view.plan.floors import Floors, floor_at, upper_floors
from geom.view.plan.slices import CUT_HEIGHT, DETAIL, Slice, Slices
from geom.view.svg import shading

Rings = list[Any]

_OVER_A_BASE = 0.6  # A mesh's lowest floor is cut here, since many are sculpted on a thick base.
_BASES: weakref.WeakKeyDictionary[Model, Json] = weakref.WeakKeyDictionary()
_PLANS: weakref.WeakKeyDictionary[Terrain, dict[tuple[float, bool], tuple[Json, list[Json]]]]
_PLANS = weakref.WeakKeyDictionary()


def plan_data(scene: Scene, game: str, options: Json, floor: float) -> Json:
    """Each piece shows the highest of its own floors that is not above `floor`."""
    packed = Referee(rules_with(game, options), scene).packed
    ghosts = on_bare_table(scene, game).ids
    pieces = sorted(scene.terrain.values(), key=lambda piece: piece.bounds[1, 2])
    floors = Floors.of(scene)
    plans = _plans(pieces, floors, floor, ghosts)
    colour_of = functools.cache(functools.partial(palette.of_side, scene))
    feet = packed.bodies["at"]
    is_shown = floors.shows(feet, floor).tolist()
    return {
        "size": [*scene.table],
        "mat": mat_url(scene),
        "floors": floors.heights,
        "pieces": [piece for piece, _ in plans],
        "openings": [opening for _, openings in plans for opening in openings],
        "regions": [_region(each, colour_of(each.side)) for each in scene.regions.values()],
        "models": [
            _model(model, foot, colour_of(model.side), shown or "airborne" in model.tags)
            for model, foot, shown in zip(packed.models, feet.tolist(), is_shown, strict=True)
        ],
    }


def _plans(
    pieces: list[Terrain], floors: Floors, floor: float, ghosts: frozenset[str]
) -> list[tuple[Json, list[Json]]]:
    """Each piece, and its openings on this floor."""
    plans = [_plan_of(piece, floor_at(piece, floor), piece.id in ghosts) for piece in pieces]
    corners = np.reshape([_corners(piece, floor) for piece, _ in plans], (-1, 3))
    is_shown = floors.shows(corners, floor).reshape(-1, 4)
    cut_away = set(floors.cut_away(floor))
    return [
        plan if shown.any() and piece not in cut_away else _faint(plan[0])
        for piece, plan, shown in zip(pieces, plans, is_shown, strict=True)
    ]


def _corners(piece: Json, floor: float) -> list[XYZ]:
    """A little inside its box, at the one of its heights that is nearest the floor."""
    (west, south, bottom), (east, north, top) = piece["bounds"]
    middle_x, middle_y, z = (west + east) / 2, (south + north) / 2, min(max(floor, bottom), top)
    return [(0.9 * x + 0.1 * middle_x, 0.9 * y + 0.1 * middle_y, z) for x, y in piece["box"]]


def _faint(piece: Json) -> tuple[Json, list[Json]]:
    """A piece on another floor is only a dashed outline, with no openings."""
    outline = _shape(piece["outline"], None, f"{palette.FAINT_INK}70", 0, dashed=True)
    return piece | {"shapes": [outline], "on_floor": False}, []


def _plan_of(piece: Terrain, floor: float, is_ghost: bool) -> tuple[Json, list[Json]]:
    stopping.check()
    plans = _PLANS.setdefault(piece, {})
    if (floor, is_ghost) not in plans:
        height = piece.at[2] + floor + CUT_HEIGHT
        openings = [_opening(o) for o in piece.openings if o.floor <= height < o.ceiling]
        plans[floor, is_ghost] = _piece(piece, floor, is_ghost), openings
    return plans[floor, is_ghost]


def _piece(piece: Terrain, floor: float, is_ghost: bool) -> Json:
    return {
        "id": piece.id,
        "kind": piece.kind,
        "traits": sorted(piece.traits),
        "solid": piece.form.solid_key or None,
        "at": rounded(piece.at),
        "rotation": piece.rotation[2],
        "bounds": rounded(piece.bounds),
        "box": _box(piece),
        "outline": _rings(piece.footprint),
        "shapes": [shape for shape in _shapes(piece, floor, is_ghost) if shape["rings"]],
        "on_floor": True,
    }


def _box(piece: Terrain) -> list[Any]:
    """Anticlockwise, from what is its south-west corner before it is turned."""
    turn, middle = frames.rotation(0, 0, piece.rotation[2])[:2, :2], piece.at[:2]
    own = (shapely.get_coordinates(piece.footprint) - middle) @ turn
    own = own if len(own) else np.zeros((1, 2))
    (west, south), (east, north) = own.min(axis=0), own.max(axis=0)
    corners = np.array([(west, south), (east, south), (east, north), (west, north)])
    return rounded(corners @ turn.T + middle)


def _shapes(piece: Terrain, floor: float, is_ghost: bool) -> Iterator[Json]:
    colour = palette.of_piece(piece)
    if piece.area:
        tint = 0.22 if piece.solid else 0.55
        yield _shape(_rings(piece.area.outline), colour, colour, tint, dashed=True)
    if piece.solid and is_ghost:
        colour = palette.of_ghost(piece)
        yield _shape(_rings(piece.shadow), colour, colour, 0.12, dashed=True)
    elif piece.solid:
        yield from _solid(piece, floor, colour)


def _solid(piece: Terrain, floor: float, colour: str) -> Iterator[Json]:
    """Floors are faint, so that walls stand out. Hills and one-floor meshes have contours."""
    form = piece.form
    is_open = bool(form.building or form.ruin or upper_floors(piece))
    opacity = 0.3 if is_open else 0.5 if piece.kind in ("hill", "building") else 0.8
    yield _shape(_rings(piece.shadow), colour, colour, 0.12 if floor else opacity)
    if floor:
        yield _shape(_rings(_placed(piece, Slices.of(piece).deck(floor))), colour, colour, 0.3)
    if is_open or form.structure:
        height = floor + (_OVER_A_BASE if form.mesh and not floor else CUT_HEIGHT)
        yield _shape(_slice(piece, Slices.of(piece).cut(height)), colour, colour, 1)
    elif form.hill or form.heightmap or form.mesh:
        for contour in Slices.of(piece).contours:
            yield _shape(_slice(piece, contour), colour, f"{BACKDROP}80", 0.2)


def _shape(
    rings: Rings, fill: object, stroke: object, opacity: float, dashed: bool = False
) -> Json:
    return {"rings": rings, "fill": fill, "stroke": stroke, "opacity": opacity, "dashed": dashed}


def _slice(piece: Terrain, cut: Slice) -> Rings:
    """A line is a ring that goes out and comes back, and so holds nothing."""
    lines = map(shapely.get_coordinates, shapely.get_parts(_placed(piece, cut.lines)))
    there_and_back = [rounded(np.vstack([line, line[-2:0:-1]])) for line in lines]
    return _rings(_placed(piece, cut.area)) + there_and_back


def _placed(piece: Terrain, shape: shapely.Geometry) -> shapely.Geometry:
    turn = frames.rotation(0, 0, piece.rotation[2])[:2, :2]
    return shapely.transform(shape, lambda points: points @ turn.T + piece.at[:2])


def _opening(opening: Opening) -> Json:
    look = shading.OPENINGS[shading.name_of(opening)]
    return {
        "id": opening.id,
        "piece": opening.piece,
        "kind": opening.kind,
        "open": opening.open,
        "z": round(opening.floor, 3),
        "rings": _rings(shading.plan_of(opening)),
        "fill": look.get("fill"),
        "stroke": look["stroke"],
        "dashed": "stroke_dasharray" in look,
    }


def _region(region: Region, colour: str) -> Json:
    about = {"id": region.id, "kind": region.kind, "side": region.side}
    return about | {"rings": _rings(region.footprint), "colour": colour}


def _model(model: Model, foot: XYZ, colour: str, is_on_floor: bool) -> Json:
    if model not in _BASES:
        _BASES[model] = _base(model)
    return {
        "id": model.id,
        "side": model.side,
        "unit": model.unit,
        "at": [round(each, 3) for each in foot],
        "facing": model.facing,
        "height": round(model.posed_height, 3),
        **_BASES[model],
        "colour": colour,
        "on_floor": is_on_floor,
    }


def _base(model: Model) -> Json:
    """Its outline, and an arrowhead for its facing."""
    tip, size = model.base.length / 2, model.base.width / 5
    nose = np.array([(tip, 0), (tip - 1.5 * size, size), (tip - 1.5 * size, -size)])
    nose = nose @ frames.rotation(0, 0, model.facing)[:2, :2].T + (model.at.x, model.at.y)
    outline = shapely.get_coordinates(model.footprint.simplify(DETAIL / 2))[:-1]
    return {"rings": [rounded(outline)], "nose": [rounded(nose)]}


def _rings(shape: shapely.Geometry) -> Rings:
    """The first corner of each is not repeated."""
    rings = shapely.get_rings(shapely.get_parts(shapely.simplify(shape, DETAIL)))
    return [rounded(shapely.get_coordinates(ring)[:-1]) for ring in rings]
