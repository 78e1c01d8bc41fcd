"""What `geom check` says of pieces, and what might cure each slip."""

from collections.abc import Iterator

import numpy as np
import shapely

from geom.core.tolerances import CONTACT
from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.referee.slips import Cure, Slip
from geom.scene.editing.patch import patched
from geom.scene.models.model import Model
from geom.scene.resting.ledges import heights_of
from geom.scene.resting.unsound import Unsound
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.scene.titles import title_of
from geom.scene.trusted_files import files_of

_STEPS = 48  # Places that are tried for a piece, along each side of the table.


def about_pieces(scene: Scene) -> Iterator[Slip]:
    for piece in scene.terrain.values():
        yield from _about_piece(scene, piece)
    unsound = Unsound.of(packed_scene(scene).terrain)
    for piece, (within, depth) in unsound.buried.items():
        remedy = f"Give it rests_on: {within.id} and no z, or move it."
        text = f"{piece.id} is sunk {depth:.3g} in into {within.id}. {remedy}"
        says = f"{_this(piece)} sunk {_inches(depth)} into the {title_of(within)}."
        yield Slip("buried", text, piece.id, says, _settle(scene, piece, "Lift it out", depth))
    for piece in unsound.aloft:
        remedy = "Leave out its z, and name any piece under it in rests_on."
        text, says = f"{piece.id} rests on nothing. {remedy}", f"{_this(piece)} in mid-air."
        yield Slip("floating", text, piece.id, says, _settle(scene, piece, "Set it down"))
    for piece, gap in unsound.overhangs.items():
        remedy = "Move it to level ground, or dig it in with a lower z."
        text = f"Part of {piece.id} is {gap:.3g} in off the ground. {remedy}"
        ground = title_of(scene.terrain[piece.rests_on]) if piece.rests_on else "ground"
        says = f"{_this(piece, 'overhangs', 'overhang')} the {ground} by {_inches(gap)}."
        yield Slip("floating", text, piece.id, says, _settle(scene, piece, "Set it down"))


def _about_piece(scene: Scene, piece: Terrain) -> Iterator[Slip]:
    name, ((west, south, bottom), (east, north, _)) = piece.id, piece.bounds.tolist()
    if min(east, north) < 0 or west > scene.table[0] or south > scene.table[1]:
        text = f"{name} is off the table. Check its at, and the units."
        yield Slip("off-table", text, name, f"{_this(piece)} off the table.", _fetch(scene, piece))
    if piece.solid and bottom < -CONTACT:
        text = f"{name} reaches {-bottom:.3g} in below the table."
        says = f"{_this(piece)} sunk {_inches(-bottom)} into the table."
        cure = _cure("Lift it out", piece, at=[*piece.at[:2], round(piece.at[2] - bottom, 4)])
        yield Slip("below-table", text, name, says, [cure])
    if piece.is_a("dense") and not piece.area:
        says = f"{_this(piece)} dense, but with no area for a model to be in."
        text = f"{name} is dense but has no area. Give it one."
        yield Slip("no-area", text, name, says, _give_an_area(piece))
    if piece.kind == "smoke" and piece.level is None:
        text = f"{name} is smoke with no level. Give it one."
        says = "This smoke has no level, to say how thick it is."
        yield Slip("no-level", text, name, says, [_cure("Make it level 1", piece, level=1)])


def _this(piece: Terrain, one: str = "is", many: str = "are") -> str:
    title = title_of(piece)
    return f"These {title} {many}" if _is_plural(piece) else f"This {title} {one}"


def _is_plural(piece: Terrain) -> bool:
    return title_of(piece).endswith("s")


def _inches(length: float) -> str:
    return f"{round(length, 1 if length >= 1 else 2):g} in"


def _cure(label: str, piece: Terrain, **fields: object) -> Cure:
    label = label.replace(" it ", " them ") if _is_plural(piece) else label
    return Cure.setting(label, "terrain", piece.id, **fields)


def _settle(scene: Scene, piece: Terrain, label: str, rise: float = 0.0) -> Iterator[Cure]:
    """Where it is in plan, or failing that, on clear ground."""
    yield from _dig_in(scene, piece.id, "Dig it in")
    yield (drop := _cure(label, piece, drag=[*piece.at[:2]], near=heights_of(piece)[0] + rise))
    dropped = packed_scene(scene).terrain.keep(
        (_settle, piece), lambda: patched(scene.remove(*scene.models), drop.patch, files_of(scene))
    )
    yield from _dig_in(dropped, piece.id, label)
    yield from _move_clear(scene, piece, "Move it to clear ground")


def _dig_in(scene: Scene, name: str, label: str) -> Iterator[Cure]:
    """If it overhangs a hill. Nothing is dug into a roof or a flight of stairs."""
    piece = scene.terrain[name]
    gap = Unsound.of(packed_scene(scene).terrain).overhangs.get(piece)
    if gap and piece.rests_on and title_of(scene.terrain[piece.rests_on]) == "hill":
        x, y, z = piece.at
        yield _cure(label, piece, at=[x, y, round(z - gap, 3)], rests_on=piece.rests_on)


def _fetch(scene: Scene, piece: Terrain) -> Iterator[Cure]:
    label = "Bring it onto the table"
    yield from _move_clear(scene, piece, label)
    for shift in _shifts(scene, piece)[0], np.divide(scene.table, 2) - piece.bounds.mean(0)[:2]:
        yield _cure(label, piece, drag=(piece.at[:2] + shift).round(2).tolist(), near=0)


def _move_clear(scene: Scene, piece: Terrain, label: str) -> Iterator[Cure]:
    """To the nearest place where it meets no other solid and no model."""
    packed = packed_scene(scene)
    things: list[Terrain | Model] = [*packed.terrain.solid_pieces, *packed.models]
    things = [each for each in things if piece.id not in (each.id, each.rests_on)]
    shifts = _shifts(scene, piece)
    boxes = shapely.box(*(piece.bounds[:, :2] + shifts[:, None]).reshape(-1, 4).T)
    taken, _ = shapely.STRtree([thing.footprint for thing in things]).query(boxes)
    for shift in np.delete(shifts, taken, axis=0)[:1]:
        yield _cure(label, piece, drag=(piece.at[:2] + shift).round(2).tolist(), near=0)


def _shifts(scene: Scene, piece: Terrain) -> Floats:
    """(n, 2): moves that leave it on the table, the shortest first."""
    xs, ys = np.linspace(-piece.bounds[0, :2], scene.table - piece.bounds[1, :2], _STEPS).T
    shifts = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return np.asarray(shifts[np.hypot(*shifts.T).argsort()])


def _give_an_area(piece: Terrain) -> Iterator[Cure]:
    corners = shapely.get_coordinates(piece.shadow.convex_hull.simplify(CONTACT))[:-1]
    own = (corners - piece.at[:2]) @ frames.rotation(0, 0, piece.rotation[2])[:2, :2]
    height = round(float(piece.bounds[1, 2]) - piece.at[2], 3)
    area = {"outline": own.round(3).tolist(), "height": height}
    yield _cure("Give it an area to match", piece, area=area)
