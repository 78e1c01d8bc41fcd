"""Rounds what an edit has changed in a metric file's scene, so that it is short in that unit.

A page works in inches, and a file is saved exactly. Left alone, a drag would be written as
`[9.37in, 155.702]`.
"""

from contextlib import suppress
from typing import Any

from geom.core import units
from geom.core.errors import GeomError
from geom.formats.retyping import Keys, is_length
from geom.scene.editing.changing import LISTS, Fields, changed, written
from geom.scene.scene import Scene
from geom.scene.trusted_files import Trusted

METRIC = "mm", "cm", "m"
_PLACE_DIGITS, _LENGTH_DIGITS = 1, 2
"""Decimals of a millimetre. With two, a quarter of an inch is still exact."""


def rounded_in(unit: str, old: Scene, new: Scene, trusted: Trusted) -> Scene:
    changes: dict[str, dict[str, Fields]] = {key: {} for key in LISTS}
    for key in LISTS:
        before = getattr(old, key)
        for name, item in getattr(new, key).items():
            was = before.get(name)
            if not was or was.form is not item.form:
                fields = _changed_fields(was and written(was.form), written(item.form))
                changes[key][name] = _shortened(fields, (key,), unit)
    if new.table != old.table:
        new = new._with(table=tuple(_rounded(side, unit, _PLACE_DIGITS) for side in new.table))
    with suppress(GeomError):  # What fits only exactly stays exact.
        return changed(new, changes, trusted)
    return new


def _changed_fields(old: Fields | None, new: Fields) -> Fields:
    """A new place comes with its support, which it would otherwise be free to leave."""
    keys = {key for key in new if new[key] != (old or {}).get(key)} - {"id", "extra"}
    return {key: new[key] for key in new if key in keys or (key == "rests_on" and "at" in keys)}


def _shortened(value: Any, keys: Keys, unit: str, digits: int = _LENGTH_DIGITS) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(each, (*keys, key), unit) for key, each in value.items()}
    if isinstance(value, list | tuple):
        places = 2 * (keys[1:] in (("at",), ("at", "xy")))
        return [
            _shortened(each, keys, unit, _PLACE_DIGITS if index < places else _LENGTH_DIGITS)
            for index, each in enumerate(value)
        ]
    is_number = type(value) in (int, float)
    return _rounded(value, unit, digits) if is_number and is_length(value, keys) else value


def _rounded(inches: float, unit: str, digits: int) -> float:
    amount = round(inches * units.MILLIMETRES["in"], digits) / units.MILLIMETRES[unit]
    return units.inches(float(f"{amount:.8g}"), unit)
