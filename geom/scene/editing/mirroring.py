"""Copies pieces and regions, and makes one half of a table the image of the other."""

import itertools
from collections.abc import Container, Iterable
from typing import Annotated, Any, NamedTuple, TypeVar

from geom.core import parsing
from geom.core.errors import BadValue, quote
from geom.core.parsing import Form
from geom.core.tolerances import CONTACT
from geom.scene.positions import XY, Position
from geom.scene.region import Region, RegionForm
from geom.scene.resting.settling import supports_first
from geom.scene.scene import Scene
from geom.scene.solids.mesh_file import MeshFile
from geom.scene.solids.ruin import Ruin
from geom.scene.solids.structure import Structure
from geom.scene.terrain import Terrain, TerrainForm

HALVES = {"west": (0, -1), "east": (0, 1), "south": (1, -1), "north": (1, 1)}
"""The axis that each half lies along, and its end of it."""
WAYS = "reflection", "rotation"
_OPENINGS = "doors", "windows", "hatches"
_Form = TypeVar("_Form", bound=Form)


class MirrorForm(Form):
    half: Annotated[str, parsing.choice("half", HALVES)]
    by: Annotated[str, parsing.choice("way to mirror", WAYS)] = "reflection"


class MirrorImage(NamedTuple):
    """The ids to remove, and the items to add, which have yet to be checked."""

    replaced: list[str]
    terrain: list[TerrainForm]
    regions: list[RegionForm]


def copy_of(form: _Form, name: str) -> _Form:
    """Under another id. Its openings take their default ids, which start with that."""
    changes: dict[str, Any] = {"id": name}
    if isinstance(form, TerrainForm) and (structure := form.structure):
        changes[form.solid_key] = _with_openings(structure, lambda _: {"id": None})
    return form.model_copy(update=changes)


def mirror_image(scene: Scene, how: MirrorForm) -> MirrorImage:
    items: dict[str, Terrain | Region] = {**scene.terrain, **scene.regions}
    halves = {name: _half_of(item, scene.table, how) for name, item in items.items()}
    for name in supports_first(scene.terrain):
        halves[name] = halves[scene.terrain[name].rests_on or name] or halves[name]
    replaced = [name for name in items if halves[name] < 0]
    for region in scene.regions.values():
        if halves[region.id] and region.location is not None:
            problem = f"{quote(region.id)} is a card on a track, which has no image"
            raise BadValue(f"{problem}. Remove it, and add it again afterwards.")
    taken, names = {*items, *scene.models, *scene.openings} - {*replaced}, dict[str, str]()
    for name in (name for name in items if halves[name] > 0):
        taken.add(names.setdefault(name, _free_id(f"{name}-mirrored", taken)))
    pieces = [_piece(p, names, scene.table, how) for p in scene.terrain.values() if p.id in names]
    zones = [_region(r, names[r.id], scene, how) for r in scene.regions.values() if r.id in names]
    return MirrorImage(replaced, pieces, zones)


def _half_of(item: Terrain | Region, table: XY, how: MirrorForm) -> int:
    """1 if its middle is in the half to copy, -1 in the other, and 0 if it is its own image."""
    (axis, end), (west, south, east, north) = HALVES[how.half], item.footprint.bounds
    offsets = (west + east - table[0]) / 2, (south + north - table[1]) / 2
    for offset in (offsets[axis], offsets[1 - axis])[: 1 + (how.by == "rotation")]:
        if abs(offset) > CONTACT:
            return end if offset > 0 else -end
    return 0


def _free_id(stem: str, taken: Container[str]) -> str:
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


def _across(point: XY, table: XY, how: MirrorForm) -> XY:
    axes = (0, 1) if how.by == "rotation" else HALVES[how.half][:1]
    x, y = (round(table[i] - point[i], 9) if i in axes else point[i] for i in range(2))
    return x, y


def _region(region: Region, name: str, scene: Scene, how: MirrorForm) -> RegionForm:
    """On a table with just two sides, its copy is the other side's."""
    sides = {item.side for items in (scene.models, scene.regions) for item in items.values()}
    others = sides - {None, region.side}
    side = others.pop() if region.side and len(others) == 1 else region.side
    changes: dict[str, object] = {"id": name, "side": side}
    if at := region.form.at:
        changes["at"] = Position(*_across(at[:2], scene.table, how), at.z, at.near)
    if outline := region.form.outline:
        changes["outline"] = tuple(_across(corner, scene.table, how) for corner in outline)
    return region.form.model_copy(update=changes)


def _piece(piece: Terrain, names: dict[str, str], table: XY, how: MirrorForm) -> TerrainForm:
    form, (about_x, about_y, about_z) = copy_of(piece.form, names[piece.id]), piece.rotation
    x, y = _across(form.at[:2], table, how)
    changes: dict[str, Any] = {"at": form.at._replace(x=x, y=y)}
    if form.rests_on:
        changes["rests_on"] = names.get(form.rests_on, form.rests_on)
    if how.by == "rotation":
        turned = about_x, about_y, round(about_z + 180, 9) % 360
        return form.model_copy(update=changes | {"rotation": turned})
    if form.trees or form.heightmap:
        what = "trees, which are planted by their seed," if form.trees else "a heightmap"
        remedy = "Mirror by rotation, or remove it first."
        raise BadValue(f"{quote(piece.id)}: {what} cannot be reflected. {remedy}")
    axis = HALVES[how.half][0]
    tilt = (-about_x, about_y) if axis else (about_x, -about_y)
    changes["rotation"] = *tilt, round(-about_z % 360, 9)
    for key in filter(vars(form).get, ("area", form.solid_key)):
        changes[key] = _reflected(getattr(form, key), axis)
    return form.model_copy(update=changes)


def _reflected(form: Any, axis: int) -> Any:
    """A solid or a part of one, with one of its own axes reversed. Any size is symmetric."""
    own, changes = vars(form), dict[str, Any]()
    if isinstance(form, MeshFile):
        scale = [-s if i == axis else s for i, s in enumerate(form.scale or (1.0, 1.0, 1.0))]
        return form.model_copy(update={"scale": tuple(scale)})
    if isinstance(form, Ruin) and form.size:  # Only an outline can say which corner stands.
        changes |= {"size": None, "outline": _flipped(form.plan().exterior.coords[:-1], axis)}
    changes |= {key: _flipped(own[key], axis) for key in ("outline", "path") if own.get(key)}
    if own.get("top"):
        changes["top"] = _reflected(form.top, axis)
    if own.get("walls"):
        changes["walls"] = tuple(_backwards(_reflected(wall, axis)) for wall in form.walls)
    form = form.model_copy(update=changes)
    if not isinstance(form, Structure):
        return form

    def opening(old: Any) -> dict[str, Any]:
        turn = {"rotation": ((0 if axis else 180) - old.rotation) % 180} if _turns(old) else {}
        return {"at": _flipped([old.at], axis)[0], **turn}

    return _with_openings(_backwards(form) if "path" in own else form, opening)


def _turns(opening: Any) -> bool:
    return bool(vars(opening).get("rotation"))


def _backwards(wall: _Form) -> _Form:
    """A door faces to the right of its wall's path, so a reflected path must run the other way."""
    return wall.model_copy(update={"path": vars(wall)["path"][::-1]})


def _flipped(points: Iterable[XY], axis: int) -> tuple[XY, ...]:
    return tuple((x, 0 - y) if axis else (0 - x, y) for x, y in points)


def _with_openings(structure: Structure, changes_of: Any) -> Structure:
    lists = {key: vars(structure)[key] for key in _OPENINGS if key in vars(structure)}
    changed = {
        key: tuple(each.model_copy(update=changes_of(each)) for each in listed)
        for key, listed in lists.items()
    }
    return structure.model_copy(update=changed)
