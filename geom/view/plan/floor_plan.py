"""Makes the plan of a scene, which the browser table and the diagrams draw."""

import dataclasses
import functools
import weakref
from collections.abc import Callable, Mapping

import numpy as np

from geom.formats.messages import json_bytes
from geom.games.rules import Rules
from geom.meshes.mat_files import mat_fault
from geom.rays.shapes import Floats
from geom.referee.referee import Referee
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.region import Region
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.view import palette
from geom.view.ghosts import on_bare_table
from geom.view.page.data import mat_url, rounded
from geom.view.plan import symbols
from geom.view.plan.floors import Floors
from geom.view.plan.plan_models import model_plan, unit_plans
from geom.view.plan.plan_pieces import CutPiece, cut_piece
from geom.view.plan.plan_types import FloorPlan, PlanCard, PlanRegion, rings_of

_TEXTS: weakref.WeakKeyDictionary[object, bytes] = weakref.WeakKeyDictionary()


def floor_plan(scene: Scene, rules: Rules, floor: float = 0.0) -> FloorPlan:
    """Each piece shows the highest of its own floors that is not above `floor`, and what is on
    another is not `on_floor`. A mat that cannot be read is left out."""
    packed, floors = Referee(rules, scene).packed, Floors.of(scene)
    ghosts, cuts = on_bare_table(scene, rules).ids, []
    for piece, own_floor, is_shown in floors.pieces_at(floor):
        cut = cut_piece(piece, own_floor, piece.id in ghosts)
        cuts.append(cut if is_shown else _faint(cut))
    mat = None if mat_fault(scene.mat) else mat_url(scene)
    return _plan(scene, packed, mat, cuts, lambda places: floors.shows(places, floor).tolist())


def whole_plan(scene: Scene, ghosts: frozenset[str], floors: Mapping[Terrain, float]) -> FloorPlan:
    """With everything on show. `floors` has the own floor at which to cut a piece, if not its
    lowest."""
    packed, pieces = packed_scene(scene), Floors.of(scene).pieces
    cuts = [cut_piece(piece, floors.get(piece, 0.0), piece.id in ghosts) for piece in pieces]
    return _plan(scene, packed, mat_url(scene), cuts, lambda places: [True] * len(places))


def plan_json(plan: FloorPlan) -> bytes:
    """Writing is half the work of a plan, so each thing's text is kept for as long as it is."""

    def text(value: object) -> bytes:
        if not (isinstance(value, list) and value and dataclasses.is_dataclass(value[0])):
            return json_bytes(value)
        texts = (_TEXTS.get(each) or _TEXTS.setdefault(each, json_bytes(each)) for each in value)
        return b"[%s]" % b",".join(texts)

    return b"{%s}" % b",".join(b'"%s":%s' % (k.encode(), text(v)) for k, v in vars(plan).items())


def _plan(
    scene: Scene,
    packed: PackedScene,
    mat: str | None,
    cuts: list[CutPiece],
    shows: Callable[[Floats], list[bool]],
) -> FloorPlan:
    colour_of = functools.cache(functools.partial(palette.of_side, scene))
    pieces, openings = [cut.piece for cut in cuts], [o for cut in cuts for o in cut.openings]
    feet, shown = rounded(packed.bodies["at"]), shows(packed.bodies["at"])
    models = [
        model_plan(model, foot, colour_of(model.side), is_shown or "airborne" in model.tags)
        for model, foot, is_shown in zip(packed.models, feet, shown, strict=True)
    ]

    def region_plan(region: Region) -> PlanRegion:
        if not region.is_counter:
            return _region(region, palette.of_region(scene, region), None, on_floor=True)
        at = packed.terrain.place_of_counter(region.middle)
        [on_floor] = shows(np.array([at]))
        return _region(region, palette.of_region(scene, region), round(at[2], 3), on_floor=on_floor)

    on_show = {opening.title for opening in openings}
    on_show |= {f"{piece.solid} up" if piece.on_floor else "on another floor" for piece in pieces}
    on_show |= {tag for model in packed.models for tag in model.tags}
    return FloorPlan(
        size=[*scene.table],
        mat=mat,
        floors=Floors.of(scene).heights,
        pieces=pieces,
        regions=[*map(region_plan, scene.regions.values())],
        openings=openings,
        units=unit_plans(models),
        models=models,
        key=symbols.key_to(on_show),
    )


def _faint(cut: CutPiece) -> CutPiece:
    """A piece on another floor is only a dashed outline, with no openings."""
    shapes = [symbols.ELSEWHERE.on(cut.piece.outline)]
    return CutPiece(dataclasses.replace(cut.piece, shapes=shapes, on_floor=False), [])


@functools.lru_cache(maxsize=256)
def _region(region: Region, colour: str, z: float | None, *, on_floor: bool) -> PlanRegion:
    shape = symbols.of_region(colour, region.kind == "objective").on(rings_of(region.footprint))
    return PlanRegion(
        **vars(shape),
        id=region.id,
        kind=region.kind,
        side=region.side,
        colour=colour,
        z=z,
        card=None if region.location is None else PlanCard(region.location, _printed_on(region)),
        on_floor=on_floor,
    )


def _printed_on(card: Region) -> list[str]:
    """Its costs, and then its keywords."""
    costs = {"entrance": card.entrance, "night": card.night_entrance or None, "engage": card.engage}
    keywords = {"obstructed": card.obstructed, "obstacle": card.obstacle, "inactive": card.inactive}
    lines = [f"{name} {cost}" for name, cost in costs.items() if cost is not None]
    return lines + [card.card or ""] * bool(card.card) + [*filter(keywords.get, keywords)]
