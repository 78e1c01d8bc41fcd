"""The table from above, and a ruling's marks on it, as plain JSON in inches."""

import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from geom.core.errors import printable
from geom.games.rules import Rules
from geom.referee.referee import Referee
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.view import palette
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, WEIGHTS, Drape, Role
from geom.view.svg import shading
from geom.view.web.data import Json, mat_url, rounded

_CUT_HEIGHT = 0.3
_DETAIL = 0.01
_DRAWN: weakref.WeakKeyDictionary[Terrain, dict[float, Json]] = weakref.WeakKeyDictionary()


def plan_data(scene: Scene, rules: Rules, floor: float) -> Json:
    packed = Referee(rules, scene).packed
    pieces = sorted(scene.terrain.values(), key=lambda piece: piece.bounds[1, 2])
    return {
        "size": [*scene.table],
        "mat": mat_url(scene),
        "floors": sorted({0.0, *(round(z, 2) for p in pieces for z in _storeys(p)[1:])}),
        "pieces": [_piece(piece, _cut(piece, floor)) for piece in pieces],
        "openings": [
            {"id": o.id, "piece": o.piece, "kind": o.kind, "open": o.open, "z": o.floor}
            | {"rings": _rings(shading.plan_of(o))}
            for piece in pieces
            for o in piece.openings
            if o.floor <= _cut(piece, floor) < o.ceiling
        ],
        "regions": [
            {"id": r.id, "kind": r.kind, "side": r.side, "rings": _rings(r.footprint)}
            | {"colour": palette.of_side(scene, r.side)}
            for r in scene.regions.values()
        ],
        "models": [
            {"id": m.id, "side": m.side, "unit": m.unit, "at": rounded(at), "facing": m.facing}
            | {"height": m.posed_height, "rings": _rings(m.footprint), "on_floor": True}
            | {"colour": palette.of_side(scene, m.side)}
            for m, at in zip(packed.models, packed.bodies["at"].tolist(), strict=True)
        ],
    }


def plan_marks(evidence: Evidence) -> Json:
    return {
        "strokes": [
            {"points": rounded(s.points), **_pen(s.role), "weight": WEIGHTS.get(s.role, 1)}
            for s in evidence.strokes
        ],
        "stops": [
            {"at": rounded(s.at), "colour": STYLES[s.role].colour, "cross": STYLES[s.role].dashed}
            for s in evidence.stops
        ],
        "outlines": [
            {"corners": rounded(o.corners), "z": o.z, **_pen(o.role)} for o in evidence.outlines
        ],
        "lit": [{"id": each.id, "colour": STYLES[each.role].colour} for each in evidence.lit],
        "labels": [
            {"at": rounded(x.at), "text": printable(x.text), "colour": STYLES[x.role].colour}
            for x in evidence.labels
        ],
        "drape": evidence.drape and _drape(evidence.drape),
        "legend": [{"name": evidence.meaning(role), **_pen(role)} for role in evidence.key],
    }


def _pen(role: Role) -> Json:
    return {"colour": STYLES[role].colour, "dashed": STYLES[role].dashed}


def _drape(drape: Drape) -> Json:
    return {
        "cell": drape.cell,
        "places": rounded(drape.places.ravel()),
        "classes": drape.classes.tolist(),
        "legend": [each._asdict() for each in drape.legend],
    }


def _storeys(piece: Terrain) -> list[float]:
    house = piece.form.building or piece.form.ruin
    rises = [n * house.floor_height for n in range(house.floors)] if house else [0.0]
    return [piece.at[2] + rise for rise in rises]


def _cut(piece: Terrain, floor: float) -> float:
    storeys = _storeys(piece)
    return max([storeys[0], *(z for z in storeys if z <= floor + _CUT_HEIGHT)]) + _CUT_HEIGHT


def _piece(piece: Terrain, cut: float) -> Json:
    drawn = _DRAWN.setdefault(piece, {})
    if cut not in drawn:
        own = shapely.affinity.rotate(piece.footprint, -piece.rotation[2], piece.at[:2])
        box = shapely.affinity.rotate(shapely.box(*own.bounds), piece.rotation[2], piece.at[:2])
        drawn[cut] = {
            "id": piece.id,
            "kind": piece.kind,
            "solid": piece.form.solid_key or None,
            "at": rounded(piece.at),
            "rotation": piece.rotation[2],
            "bounds": rounded(piece.bounds),
            "box": rounded(shapely.get_coordinates(box)[:4]),
            "outline": _rings(piece.footprint),
            "shapes": [*_shapes(piece, cut)],
        }
    return drawn[cut]


def _shapes(piece: Terrain, cut: float) -> Iterator[Json]:
    colour = palette.of_piece(piece)
    look = {"fill": colour, "stroke": colour, "dashed": False}
    if piece.area:
        yield look | {"rings": _rings(piece.area.outline), "opacity": 0.22, "dashed": True}
    if piece.solid:
        opacity = 0.3 if piece.form.building or piece.form.ruin else 0.7
        yield look | {"rings": _rings(piece.shadow), "opacity": opacity}
    if piece.solid and piece.form.structure:
        edges = shading.section(piece.solid.triangles() - np.array([0, 0, cut]))
        yield look | {"rings": _rings(shapely.build_area(edges)), "opacity": 1}


def _rings(shape: shapely.Geometry) -> list[Any]:
    rings = shapely.get_rings(shapely.get_parts(shapely.simplify(shape, _DETAIL)))
    return [rounded(shapely.get_coordinates(ring)[:-1]) for ring in rings]
