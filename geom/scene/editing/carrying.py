"""Takes along what stands up on a piece that is changed, though it names no support."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import shapely

from geom.core.tolerances import CONTACT
from geom.scene.editing.changing import Fields, changed
from geom.scene.editing.counters import is_on_a_piece, place_of, put_circle
from geom.scene.editing.loads import same_floor
from geom.scene.editing.lowering import others_than
from geom.scene.editing.perches import Perch, free_perches, nearest, perches_on, spot
from geom.scene.models.model import Model
from geom.scene.positions import XY, XYZ
from geom.scene.region import Region
from geom.scene.resting.ledges import drawn_in, foot_of, heights_of
from geom.scene.resting.settling import motion_with
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.scene.trusted_files import Trusted

Thing = Terrain | Model | Region
Move = tuple[Terrain, Terrain]
"""A piece as it was, and as it or its copy is."""


def rest_loads(
    scene: Scene, pieces: Collection[str], trusted: Trusted
) -> tuple[Scene, dict[Region, Terrain]]:
    """Give a `rests_on` to what stands on some pieces. A counter cannot have one, so each is listed
    with its support, for `carry_counters`."""
    resting: dict[str, dict[str, Fields]] = {"terrain": {}, "models": {}}
    counters = {}
    for thing, support in _loads(scene, pieces):
        if isinstance(thing, Region):
            counters[thing] = support
        else:
            key = "terrain" if isinstance(thing, Terrain) else "models"
            resting[key][thing.id] = {"rests_on": support.id}
    return changed(scene, resting, trusted), counters


def carry_counters(
    before: Scene,
    after: Scene,
    supports: Mapping[Region, Terrain],
    trusted: Trusted,
    resized: Collection[str] = (),
) -> Scene:
    """Each keeps its floor, and its place on its support unless that has been resized."""
    places = {}
    for counter, old in supports.items():
        now, new = after.regions.get(counter.id), after.terrain.get(old.id)
        if not (new and now and now.is_counter and now.form.at == counter.form.at):
            continue
        is_reshaped = old.solid_form != new.solid_form
        if not is_reshaped and (old.at, old.rotation) == (new.at, new.rotation):
            continue
        x, y, height = place_of(before, counter)
        if old.id not in resized:
            x, y = motion_with(counter.form, old, new)["at"][:2]
        floor = same_floor(height, old, new) if is_reshaped else height + new.at[2] - old.at[2]
        places[now.id] = put_circle(after, now, (x, y), floor)
    return changed(after, {"regions": places}, trusted)


def rise_with(moves: Iterable[Move], start: XYZ, end: XY) -> float:
    """How far a floor has risen, if its piece has come along with a thing that was on it."""
    rises = [
        (heights_of(old)[0], new.at[2] - old.at[2])
        for old, new in moves
        if old.solid
        and heights_of(old)[0] - CONTACT <= start[2] <= heights_of(old)[1] + CONTACT
        and old.shadow.convex_hull.intersects(spot(start[:2]))
        and new.shadow.convex_hull.intersects(spot(end))
    ]
    return max(rises, default=(0, 0.0))[1]


def _loads(scene: Scene, pieces: Collection[str]) -> Iterator[tuple[Thing, Terrain]]:
    """Each loose thing that is on one of the pieces, or on what they carry, with its support."""
    if not (waiting := [scene.terrain[name] for name in pieces if name in scene.terrain]):
        return
    things: list[Thing] = [*scene.terrain.values(), *scene.models.values(), *scene.regions.values()]
    loose, seen = [thing for thing in things if _is_loose_and_raised(thing)], {*pieces}
    for piece in waiting:  # It grows.
        load = [each for each in scene.terrain.values() if each.rests_on == piece.id]
        outline = piece.shadow.envelope
        for thing in loose:
            if outline.intersects(thing.footprint) and _support_of(scene, thing) is piece:
                yield thing, piece
                load += [thing] if isinstance(thing, Terrain) else []
        waiting += [each for each in load if each.id not in seen]
        seen.update(each.id for each in load)


def _is_loose_and_raised(thing: Thing) -> bool:
    """One that asks for no height is on a piece only because that was put down under it."""
    if isinstance(thing, Region):
        return is_on_a_piece(thing)
    is_loose = not (thing.rests_on or (isinstance(thing, Model) and "airborne" in thing.tags))
    return bool(is_loose and (at := thing.form.at) and (at.z or at.near))


def _support_of(scene: Scene, thing: Thing) -> Terrain | None:
    terrain = packed_scene(scene).terrain
    if isinstance(thing, Terrain):
        height = heights_of(thing)[0]
        perches = free_perches(others_than(terrain, [thing.id]), drawn_in(foot_of(thing)), CONTACT)
        perches = [perch for perch in perches if abs(perch.height - height) <= CONTACT]
    else:
        at = place_of(scene, thing) if isinstance(thing, Region) else scene.position(thing.id)
        height, perches = at[2], _under_base(scene, at, drawn_in(thing.footprint))
    if not (isinstance(thing, Region) and thing.middle.near is not None):
        perches = [perch for perch in perches if not _is_a_ground_floor(perch)]
    return nearest(perches, height).support if perches else None


def _under_base(scene: Scene, at: XYZ, base: shapely.Geometry) -> list[Perch]:
    """A base may be on a slope, or reach over a hole."""
    centre, height = spot(at[:2]), at[2]
    near = packed_scene(scene).terrain.index.near(centre.bounds, 0)
    perches = perches_on([p for p in near if p.solid and p.is_floor], centre, CONTACT)
    perches += perches_on(dict.fromkeys(p.support for p in perches if p.support), base, CONTACT)
    return [p for p in perches if p.ledge.lowest - CONTACT <= height <= p.height + CONTACT]


def _is_a_ground_floor(perch: Perch) -> bool:
    """That is not a building's own: the building may only have been put down over the thing."""
    piece = perch.support
    return bool(piece and piece.is_storeyed and perch.height <= piece.at[2] + CONTACT)
