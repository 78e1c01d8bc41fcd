"""Tabletop Simulator saves: custom models become terrain, and figurines models."""

import statistics
from pathlib import Path
from typing import Any

import numpy as np

from geom.core.errors import GeomError
from geom.core.tolerances import CONTACT
from geom.formats.importing import tts_objects as objects
from geom.formats.importing.draft import Draft, default_model, listing, rounded
from geom.formats.importing.tts_objects import Entry, Thing, label
from geom.formats.importing.unity import FROM_MESH, SWAP
from geom.meshes import frames
from geom.meshes.footprints import footprint
from geom.rays.shapes import Floats, bounds_of
from geom.referee.answers import Caution
from geom.scene.models.figures import Figure, base_of

_LEAST_BOARD, _SURELY_TABLE = 18.0, 29.0  # Inches each way.
_FLAT = 0.9  # The share of a board's plan that is level with its top.
_SAME_HEIGHT = 0.05
_LEANING = 5.0  # Degrees.
_MARGIN = 2.0


def draft(
    save: Entry,
    source: Path,
    *,
    meshes: Path | None = None,
    bag: str | None = None,
    surface: float | None = None,
    stand_ins: bool = False,
) -> Draft:
    holder = save if bag is None else objects.bag_called(bag, save)
    scene = Draft(str(holder.get("SaveName") or holder.get("Nickname") or source.stem))
    scene.assumed.append("a unit of the game is an inch, and every piece is of kind hard.")
    files = objects.Meshes(meshes)
    pieces: list[Thing] = []
    figurines: list[list[Thing]] = []
    for entry in objects.entries(holder, "ObjectStates" if bag is None else "ContainedObjects"):
        is_model = objects.is_figurine(entry)
        things = list(objects.things_of(entry, files, scene, stand_ins and not is_model))
        if things and is_model:
            figurines.append(things)
        else:
            pieces += [thing for thing in things if thing.file or thing.lack]
    origin = _frame(scene, pieces, figurines, surface)
    scene.extra["tts"] = {"origin": rounded(SWAP @ origin)}
    for thing in pieces:
        _add_piece(scene, thing, origin)
    for things in figurines:
        _add_model(scene, things, origin)
    if boxes := scene.stand_ins:
        text = (
            f"a {objects.STAND_IN_SIDE:g} in box stands in for each missing mesh, and rulings use "
            f"the box. Give each its real size in the file. Stand-ins: {listing(boxes)}."
        )
        scene.warnings.append(Caution("stand-ins", text))
    return scene


def _frame(
    scene: Draft, pieces: list[Thing], figurines: list[list[Thing]], surface: float | None
) -> Floats:
    """Sizes the table, and gives its south-west corner. A board is taken out of `pieces`."""
    boxes = np.reshape([*(thing.bounds for thing in pieces), *map(_bounds, figurines)], (-1, 2, 3))
    if board := _find_board(pieces, boxes, surface):
        pieces[:] = [thing for thing in pieces if thing is not board]
        scene.assumed.append(f"{label(board.entry)} is the table itself, and not a piece.")
        (low, high), level = board.bounds[:, :2], board.bounds[1, 2]
    elif len(boxes):
        scene.assumed.append(f"the table reaches about {_MARGIN:g} in beyond what is on it.")
        low, high = bounds_of(boxes)[:, :2]
        low, high, level = np.floor(low - _MARGIN), np.ceil(high + _MARGIN), _resting_level(boxes)
    else:
        high = np.divide(scene.table, 2)
        low, level = -high, 0.0
    if surface is None:
        scene.assumed.append(f"the table's top is at y = {level:.4g}. Set it with --surface.")
    scene.table = rounded(high - low, 2)
    return np.array(rounded([*low, level if surface is None else surface]))


def _bounds(things: list[Thing]) -> Floats:
    """Of a figurine and its parts. With no mesh, an inch upward from its position."""
    boxes = [thing.bounds for thing in things if thing.file]
    foot = SWAP @ things[0].transform.position
    return bounds_of(np.array(boxes or [foot, foot + frames.AXES["+z"]]))


def _is_over(boxes: Floats, box: Floats) -> Any:
    """(n,): whether the middle of each box lies within another in plan."""
    middles = boxes.mean(axis=1)[:, :2]
    return ((middles >= box[0, :2]) & (middles <= box[1, :2])).all(axis=1)


def _find_board(pieces: list[Thing], boxes: Floats, surface: float | None) -> Thing | None:
    """The highest wide, flat piece that supports most of the rest, or whose top is the `surface`.
    Left as a piece, a board would count as cover for every model on it."""
    slabs = [thing for thing in pieces if _is_slab(thing)]
    slabs.sort(key=lambda slab: slab.bounds[1, 2])
    if surface is not None:
        slabs = [slab for slab in slabs if abs(slab.bounds[1, 2] - surface) <= _SAME_HEIGHT]
    for slab in reversed(slabs):
        if surface is not None or _supports_most(slab.bounds, boxes):
            return slab
    return None


def _supports_most(slab: Floats, boxes: Floats) -> bool:
    """Beside a slab as wide as a table, things are in reserve and do not count."""
    others = boxes[(boxes != slab).any(axis=(1, 2))]
    overlaps = ((others[:, 1, :2] > slab[0, :2]) & (others[:, 0, :2] < slab[1, :2])).all(axis=1)
    is_supported = overlaps & (others[:, 1, 2] > slab[1, 2])
    is_table = np.ptp(slab, axis=0)[:2].min() >= _SURELY_TABLE
    rivals = (others[:, 1, 2] > slab[0, 2]) & ~is_supported & (overlaps | ~is_table)
    return bool(is_supported.sum() > rivals.sum())


def _is_slab(thing: Thing) -> bool:
    (length, width, _), top = np.ptp(thing.bounds, axis=0), thing.bounds[1, 2]
    if min(length, width) < _LEAST_BOARD:
        return False
    lid = thing.triangles[(thing.triangles[..., 2] > top - _SAME_HEIGHT).all(axis=1)]
    return bool(len(lid) and footprint(lid).area > _FLAT * length * width)


def _resting_level(boxes: Floats) -> float:
    """The median underside of the things that rest on nothing else. The lowest would not
    do, since people sink terrain into the table."""
    undersides, is_supported = boxes[:, 0, 2], np.zeros(len(boxes), bool)
    for box in boxes:
        is_supported |= _is_over(boxes, box) & (undersides > box[0, 2] + _SAME_HEIGHT)
    return float(statistics.median_low(undersides[~is_supported]))


def _is_placed(scene: Draft, entry: Entry, box: Floats) -> bool:
    if (box[1, :2] < 0).any() or (box[0, :2] > scene.table).any():
        scene.skip(label(entry), "beside the board.")
    elif box[1, 2] <= CONTACT:
        scene.skip(label(entry), "no higher than the table's top.")
    else:
        return True
    return False


def _item(scene: Draft, entry: Entry, **extra: object) -> dict[str, Any]:
    guid = objects.guid(entry)
    name = scene.new_id(f"{objects.title(entry)} {guid}")
    return {"id": name, "extra": {"tts": {"guid": guid, **extra}}}


def _add_piece(scene: Draft, thing: Thing, origin: Floats) -> None:
    if not _is_placed(scene, thing.entry, thing.bounds - origin):
        return
    scale, rotation = thing.transform.pose()
    piece = _item(scene, thing.entry)
    piece["at"] = rounded(SWAP @ thing.transform.position - origin)
    if thing.file:
        mesh = {"file": thing.file, "units": "in", "scale": scale, "origin": "file"}
        piece |= {"mesh": mesh, "rotation": rotation}
    else:
        piece |= {"box": [objects.STAND_IN_SIDE] * 3, "rotation": rotation[2]}
        piece["extra"]["stand_in"] = True
        scene.comments[piece["id"]] = f"A stand-in: {thing.lack}"
    scene.terrain.append(piece)


def _add_model(scene: Draft, things: list[Thing], origin: Floats) -> None:
    """`foot` is the middle of its underside in the object's own axes, for scripts in the game."""
    root = things[0]
    if not _is_placed(scene, root.entry, _bounds(things) - origin):
        return
    try:
        body, foot = _body(scene, things)
    except GeomError as error:
        scene.skip(label(root.entry), error.problem)
        return
    x, y, z = rounded(root.transform.placed(foot) - origin)
    east, north, _ = SWAP @ root.transform.matrix[:, 2]
    _, _, up = SWAP @ root.transform.matrix[:, 1] / np.linalg.norm(root.transform.matrix[:, 1])
    if up < frames.heading(_LEANING)[0]:
        scene.assumed.append(f"{label(root.entry)} stands upright, though it leans in the game.")
    facing = round(float(np.degrees(np.arctan2(north, east))), 2) % 360
    place = {"at": {"xy": [x, y], "near": z} if z > _SAME_HEIGHT else [x, y], "facing": facing}
    scene.models.append(_item(scene, root.entry, foot=rounded(FROM_MESH @ foot, 6)) | place | body)


def _body(scene: Draft, things: list[Thing]) -> tuple[dict[str, Any], Floats]:
    """A model's fields, and the point of its mesh that it stands on."""
    root = things[0]
    (across, along, up), _ = root.transform.pose()
    if not root.file:
        scene.assumed.append(f"{label(root.entry)} has the default base.")
        return _height(scene, things), np.zeros(3)
    figure = {"file": root.file, "units": "in", "scale": [along, across, up]}
    stood, free = (Figure.read(figure | {"origin": o}).shape() for o in ("bounds", "file"))
    foot = frames.rotation(0, 0, -90) @ (free.bounds[0] - stood.bounds[0]) / (across, along, up)
    if len(things) == 1:
        return {"figure": figure}, foot
    shape, *sides = base_of(stood)
    base = [f"{side:.4f}in" for side in sides]
    return {"base": base[0] if shape == "round" else {shape: base}} | _height(scene, things), foot


def _height(scene: Draft, things: list[Thing]) -> dict[str, str]:
    """The field for a plain body. If a part has no mesh, the rest may be only the base."""
    root, (bottom, top) = things[0], _bounds(things)[:, 2]
    name, height = label(root.entry), top - (bottom if root.file else root.transform.position[1])
    if all(thing.file for thing in things):
        scene.assumed.append(f"{name} is in parts, so it has a plain body of their height.")
    elif height > default_model().height:
        scene.assumed.append(f"{name} lacks a mesh, and is as tall as its other parts.")
    else:
        scene.assumed.append(f"{name} lacks a mesh, so it has the default height. Give its own.")
        return {}
    return {"height": f"{max(height, CONTACT):.4f}in"}
