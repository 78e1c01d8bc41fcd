"""Reads where things are to go, for `Scene.move` and `Scene.place`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from geom.core import parsing
from geom.core.errors import BadValue, as_word, inside
from geom.core.tolerances import FARTHEST
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import Position
from geom.scene.resting.settling import supports_first

_KEYS = dict.fromkeys(["at", "facing", "pose", "rotation", "tags"]).keys()
_NUMBERS = {float, int, np.float64, np.float32, np.int64}
_ROWS = {tuple, list, np.ndarray}


def read_changes(name: object, place: Any) -> Mapping[str, Any]:
    """One value of a `place`, as a mapping. It has `open` if it is for an opening."""
    if place is None:
        raise BadValue("it has no place. Give one, such as [12, 20].", as_word(name))
    if type(place) in _ROWS:
        return {"at": place}
    if type(place) is dict and place.keys() <= _KEYS:
        return place
    keys = {*map(parsing.folded, place)} if isinstance(place, Mapping) else {"xy"}
    if "open" in keys:
        return {parsing.folded(key): value for key, value in place.items()}
    with inside(as_word(name)):
        return {"at": place} if "xy" in keys else parsing.keyed(place, _KEYS)


def in_order_of_resting(packed: PackedScene, places: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    """Supports come first, so that none carries off what has been placed already."""
    if len(places) < 2 or places.keys() <= packed.by_id.keys():
        return list(places.items())
    resting = supports_first(packed.terrain.by_id)
    resting += [model.id for model in packed.listed if model.rests_on]
    turns = {name: turn for turn, name in enumerate(resting)}
    return sorted(places.items(), key=lambda place: turns.get(as_word(place[0]), -1))


def changed_model(model: Model, changes: Mapping[str, Any]) -> Model:
    """None changes nothing. To give a passenger an `at` puts it on the table."""
    if (at := _plain_position(changes.get("at"))) and not model.aboard:
        if len(changes) == 1:
            return model.moved(at)
        if len(changes) == 2 and _is_plain(changes.get("facing")):
            return model.moved(at, float(changes["facing"]))
    with inside(model.id):
        form = model.form.changed(changes)
        if model.aboard and form.at:
            form = form.model_copy(update={"aboard": None})
        return Model(form, model.figure)


def _plain_position(value: Any) -> Position | None:
    """As `read_position`, for just two or three numbers that need no checking. Otherwise None."""
    row = value.tolist() if type(value) is np.ndarray else value
    if type(row) not in (tuple, list) or not 2 <= len(row) <= 3:
        return None
    if not (_is_plain(row[0]) and _is_plain(row[1])):
        return None
    if len(row) == 2:
        return Position(float(row[0]), float(row[1]))
    return Position(*map(float, row)) if _is_plain(row[2]) and row[2] >= 0 else None


def _is_plain(number: Any) -> bool:
    return type(number) in _NUMBERS and -FARTHEST <= number <= FARTHEST
