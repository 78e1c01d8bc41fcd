"""Takes along what is upstairs in a piece that has moved, though it names no support."""

from geom.core.tolerances import CONTACT
from geom.scene.editing.changing import LISTS, Fields, changed
from geom.scene.editing.lowering import others_than
from geom.scene.editing.perches import free_perches, nearest, spot
from geom.scene.models.model import Model
from geom.scene.region import Region
from geom.scene.resting.ledges import drawn_in, foot_of, heights_of
from geom.scene.resting.settling import motion_with
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.scene.trusted_files import Trusted


def with_upstairs_carried(before: Scene, after: Scene, trusted: Trusted) -> Scene:
    """What is on a lowest floor stays, since the piece may only have been put down over it."""
    moved = {name for name, old in before.terrain.items() if _has_moved(old, after.terrain[name])}
    edits: dict[str, dict[str, Fields]] = {}
    for key in LISTS if moved else ():
        for name, item in getattr(before, key).items():
            is_left = getattr(after, key)[name].form == item.form and _has_own_height(item)
            if is_left and (support := _under(before, item)) and support.id in moved:
                motion = motion_with(item.form, support, after.terrain[support.id])
                if item.form.model_copy(update=motion) != item.form:
                    edits.setdefault(key, {})[name] = motion
    # What has now been carried may have a load of its own.
    return (
        with_upstairs_carried(before, changed(after, edits, trusted), trusted) if edits else after
    )


def _has_moved(old: Terrain, new: Terrain) -> bool:
    is_same_shape = old.solid_form == new.solid_form and old.rotation[:2] == new.rotation[:2]
    return is_same_shape and (old.at, old.rotation) != (new.at, new.rotation)


def _has_own_height(item: Terrain | Model | Region) -> bool:
    if isinstance(item, Region):
        is_loose = item.is_counter
    else:
        is_loose = not item.rests_on and not (isinstance(item, Model) and "airborne" in item.tags)
    return bool(is_loose and (at := item.form.at) and (at.z or at.near))


def _under(scene: Scene, item: Terrain | Model | Region) -> Terrain | None:
    terrain = packed_scene(scene).terrain
    if isinstance(item, Terrain):
        foot, height = drawn_in(foot_of(item)), heights_of(item)[0]
    else:
        at = terrain.surface(item.middle) if isinstance(item, Region) else scene.position(item.id)
        foot, height = spot(at[:2]), at[2]
    perch = nearest(free_perches(others_than(terrain, [item.id]), foot, CONTACT), height)
    return perch.support if abs(perch.height - height) <= CONTACT else None
