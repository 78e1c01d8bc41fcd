"""Takes along what stands up on a piece that is changed, though it names no support."""

from collections.abc import Callable, Collection, Iterator

import shapely

from geom.core.tolerances import CONTACT
from geom.scene.editing.changing import Fields, changed
from geom.scene.editing.counters import place_of
from geom.scene.editing.lowering import others_than
from geom.scene.editing.perches import Perch, free_perches, nearest, perches_on, spot
from geom.scene.models.model import Model
from geom.scene.positions import XYZ
from geom.scene.region import Region
from geom.scene.resting.ledges import drawn_in, foot_of, heights_of
from geom.scene.resting.settling import motion_with
from geom.scene.scene import Scene, packed_scene
from geom.scene.solids.structure import Storeyed
from geom.scene.terrain import Terrain
from geom.scene.trusted_files import Trusted

Thing = Terrain | Model | Region


def carrying(
    scene: Scene, pieces: Collection[str], change: Callable[[Scene], Scene], trusted: Trusted
) -> Scene:
    """Make a change to some pieces, once what stands on them has been given a `rests_on`. A counter
    cannot have one, so it is moved afterwards."""
    supports = dict(_loads(scene, pieces))
    resting: dict[str, dict[str, Fields]] = {"terrain": {}, "models": {}}
    for thing, support in supports.items():
        if not isinstance(thing, Region):
            key = "terrain" if isinstance(thing, Terrain) else "models"
            resting[key][thing.id] = {"rests_on": support.id}
    after = change(changed(scene, resting, trusted))
    counters = {
        thing.id: motion_with(thing.form, support, after.terrain[support.id])
        for thing, support in supports.items()
        if after.regions.get(thing.id) is thing and _has_only_moved(support, after)
    }
    return changed(after, {"regions": counters}, trusted)


def _has_only_moved(old: Terrain, scene: Scene) -> bool:
    if not (new := scene.terrain.get(old.id)):
        return False
    return old.solid_form == new.solid_form and (old.at, old.rotation) != (new.at, new.rotation)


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
        is_loose = thing.is_counter
    else:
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
    # A building has no ground floor of its own: it may only have been put down over the thing.
    perches = [p for p in perches if not (p.is_lowest and p.support and _is_storeyed(p.support))]
    return nearest(perches, height).support if perches else None


def _under_base(scene: Scene, at: XYZ, base: shapely.Geometry) -> list[Perch]:
    """A base may be on a slope, or reach over a hole."""
    centre, height = spot(at[:2]), at[2]
    near = packed_scene(scene).terrain.index.near(centre.bounds, 0)
    floors = [p for p in near if p.solid and p.is_floor and perches_on([p], centre, CONTACT)]
    return [
        perch
        for outline in (centre, base)
        for perch in perches_on(floors, outline, CONTACT)
        if perch.ledge.lowest - CONTACT <= height <= perch.height + CONTACT
    ]


def _is_storeyed(piece: Terrain) -> bool:
    return isinstance(piece.solid_form, Storeyed)
