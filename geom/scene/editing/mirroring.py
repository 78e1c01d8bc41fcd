"""Copies items, and makes one half of a table the image of the other."""

import itertools
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np

from geom.core import parsing
from geom.core.errors import BadValue, quote
from geom.core.parsing import Flag, Form
from geom.core.tolerances import CONTACT
from geom.meshes import frames
from geom.scene.angles import angles_of
from geom.scene.item import ItemForm
from geom.scene.models.model import Model, ModelForm
from geom.scene.models.transports import transports_of
from geom.scene.positions import XY, Position
from geom.scene.region import Region, RegionForm
from geom.scene.resting.settling import supports_first
from geom.scene.scene import Scene
from geom.scene.solids.mesh_file import MeshFile
from geom.scene.solids.ruin import Ruin
from geom.scene.solids.structure import OPENING_KEYS, Structure
from geom.scene.terrain import Terrain, TerrainForm

HALVES = {"west": (0, -1), "east": (0, 1), "south": (1, -1), "north": (1, 1)}
"""The axis that each half lies along, and its end of it."""
WAYS = "reflection", "rotation"
_USUAL_SIDES = {"red": "blue", "blue": "red"}
_Form = TypeVar("_Form", bound=Form)


class MirrorForm(Form):
    half: Annotated[str, parsing.choice("half", HALVES)]
    by: Annotated[str, parsing.choice("way to mirror", WAYS)] = "reflection"
    models: Flag = False


class MirrorImage(NamedTuple):
    """The ids to remove, and the items to add, which have yet to be checked."""

    replaced: list[str]
    images: dict[str, list[ItemForm]]


def copy_of(form: _Form, name: str) -> _Form:
    """Under another id. Its openings take their default ids, which start with that."""
    changes: dict[str, Any] = {"id": name}
    if isinstance(form, TerrainForm) and (structure := form.structure):
        changes[form.solid_key] = _with_openings(structure, lambda _: {"id": None})
    return form.model_copy(update=changes)


def mirror_image(scene: Scene, how: MirrorForm) -> MirrorImage:
    models = scene.models if how.models else {}
    items: dict[str, Terrain | Model | Region] = {**scene.terrain, **models, **scene.regions}
    halves = {name: _half_of(item, scene.table, how) for name, item in items.items()}
    for name in [*supports_first(scene.terrain), *models]:
        halves[name] = halves[vars(items[name])["rests_on"] or name] or halves[name]
    for model in models.values():
        halves[model.id] = halves[[model, *transports_of(model, models)][-1].id]
    for region in scene.regions.values():
        if halves[region.id] and region.location is not None:
            problem = f"{quote(region.id)} is a card on a track, which cannot be mirrored"
            raise BadValue(f"{problem}. Remove it, and add it again afterwards.")
    if not (kept := [name for name in items if halves[name] > 0]):
        problem = f"the {how.half} half has nothing in it to mirror"
        raise BadValue(f"{problem}. Put some terrain there, or choose another half.")
    replaced = [name for name in items if halves[name] < 0]
    sides = {name: item.side for name, item in items.items() if not isinstance(item, Terrain)}
    stems = {name: _for_other_side(name, sides.get(name), scene) for name in kept}
    names = _image_names(stems, {*items, *scene.models, *scene.openings} - {*replaced})
    staying = [model for model in models.values() if halves[model.id] >= 0]
    units = {m.unit: _for_other_side(m.unit, m.side, scene) for m in staying if m.unit}
    new_units = _image_names(units, {*units})
    return MirrorImage(
        replaced,
        {
            "terrain": [
                _piece(p, names, scene.table, how) for p in scene.terrain.values() if p.id in names
            ],
            "models": [_model(m, names, new_units, scene, how) for m in staying if m.id in names],
            "regions": [
                _region(r, names[r.id], scene, how) for r in scene.regions.values() if r.id in names
            ],
        },
    )


def _half_of(item: Terrain | Model | Region, table: XY, how: MirrorForm) -> int:
    """1 if its middle is in the half to copy, -1 in the other, and 0 if it is its own image."""
    (axis, end), (west, south, east, north) = HALVES[how.half], item.footprint.bounds
    offsets = (west + east - table[0]) / 2, (south + north - table[1]) / 2
    for offset in (offsets[axis], offsets[1 - axis])[: 1 + (how.by == "rotation")]:
        if abs(offset) > CONTACT:
            return end if offset > 0 else -end
    return 0


def _for_other_side(name: str, side: str | None, scene: Scene) -> str:
    """The image of blue-squad is red-squad."""
    if side and name.startswith(f"{side}-"):
        return f"{_other_side(side, scene)}{name.removeprefix(side)}"
    return name


def _image_names(stems: dict[str, str], taken: set[str]) -> dict[str, str]:
    images = {}
    for name in stems:
        stem = f"{stems[name]}-mirrored"
        choices = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        images[name] = next(choice for choice in choices if choice not in taken)
        taken.add(images[name])
    return images


def _across(point: XY, table: XY, how: MirrorForm) -> XY:
    axes = (0, 1) if how.by == "rotation" else HALVES[how.half][:1]
    x, y = (round(table[i] - point[i], 9) if i in axes else point[i] for i in range(2))
    return x, y


def _other_side(side: str | None, scene: Scene) -> str | None:
    """On a table with just two sides, the other. A lone side is given an enemy."""
    sides = {item.side for items in (scene.models, scene.regions) for item in items.values()}
    others = sides - {None, side}
    if side and not others:
        return _USUAL_SIDES.get(side, f"{side}-mirrored")
    return others.pop() if side and len(others) == 1 else side


def _model(
    model: Model, names: dict[str, str], units: dict[str, str], scene: Scene, how: MirrorForm
) -> ModelForm:
    ids = {
        key: names.get(id, id) for key in ("id", "rests_on", "aboard") if (id := vars(model)[key])
    }
    changes: dict[str, Any] = ids | {"unit": units.get(model.unit or "")}
    changes["side"] = _other_side(model.side, scene)
    if at := model.form.at:
        changes["at"] = Position(*_across(at[:2], scene.table, how), at.z, at.near)
        reflected = (0 if HALVES[how.half][0] else 180) - model.facing
        facing = round(model.facing + 180 if how.by == "rotation" else reflected, 9) % 360
        changes |= {"facing": facing} if facing != model.facing else {}
    return model.form.model_copy(update=changes)


def _region(region: Region, name: str, scene: Scene, how: MirrorForm) -> RegionForm:
    changes: dict[str, object] = {"id": name, "side": _other_side(region.side, scene)}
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
    axis = HALVES[how.half][0]
    if form.trees or form.heightmap:
        return form.model_copy(update=changes | _reflected_and_turned(form, axis))
    tilt = (-about_x, about_y) if axis else (about_x, -about_y)
    changes["rotation"] = *tilt, round(-about_z % 360, 9)
    for key in filter(vars(form).get, ("area", form.solid_key)):
        changes[key] = _reflected(getattr(form, key), axis)
    return form.model_copy(update=changes)


def _reflected_and_turned(form: TerrainForm, axis: int) -> dict[str, Any]:
    """Trees and heightmaps can each be reflected in just one line, so the image is turned too."""
    changes: dict[str, Any] = {}
    if ground := form.heightmap:
        own = np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1]])
        swapped = {"size": ground.size[::-1], "transposed": not ground.transposed}
        changes["heightmap"] = ground.model_copy(update=swapped)
    elif trees := form.trees:
        own = np.diag([-1, 1, 1])
        changes["trees"] = _reflected(trees, 0).model_copy(update={"mirrored": not trees.mirrored})
    if area := form.area:
        outline = tuple(map(tuple, (area.outline @ own[:2, :2]).tolist()))
        changes["area"] = area.model_copy(update={"outline": outline})
    turn = np.diag([1, -1, 1] if axis else [-1, 1, 1]) @ frames.rotation(*form.rotation) @ own
    x, y, z = (round(angle, 9) + 0.0 for angle in angles_of(turn))
    return changes | {"rotation": (x, y, z % 360)}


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
    lists = {key: vars(structure)[key] for key in OPENING_KEYS if key in vars(structure)}
    changed = {
        key: tuple(each.model_copy(update=changes_of(each)) for each in listed)
        for key, listed in lists.items()
    }
    return structure.model_copy(update=changed)
