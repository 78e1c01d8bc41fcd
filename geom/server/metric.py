"""Edits a metric file's scene so that its lengths stay short in the file's own unit.

A page works in inches, and a file is saved exactly. Left alone, a drag would be written as
`[9.37in, 155.702]`.
"""

from collections.abc import Mapping
from typing import Any

from geom.core import limits, units
from geom.core.tolerances import FARTHEST
from geom.formats.matching import LISTS
from geom.formats.retyping import Keys, is_length
from geom.scene.editing.patch import patched
from geom.scene.scene import Scene
from geom.scene.trusted_files import Trusted

METRIC = "mm", "cm", "m"
_DRAG_DIGITS, _LENGTH_DIGITS = 1, 2
"""Decimals of a millimetre. With two, a quarter of an inch is still exact."""


def patched_in(unit: str, scene: Scene, changes: Mapping[str, Any], trusted: Trusted) -> Scene:
    """A drag is rounded once it has settled, since it may snap to somewhere else."""
    lists = {key: changes[key] for key in LISTS if isinstance(changes.get(key), dict)}
    short = {
        key: {name: _shortened(fields, (key,), unit) for name, fields in items.items()}
        for key, items in lists.items()
    }
    scene = patched(scene, {**changes, **short}, trusted)
    drags = {
        key: {
            name: {"drag": [_rounded(each, unit, _DRAG_DIGITS) for each in at[:2]]}
            for name, fields in lists.get(key, {}).items()
            if "drag" in fields and name in items and (at := items[name].form.at)
        }
        for key, items in (("terrain", scene.terrain), ("models", scene.models))
    }
    return patched(scene, drags, trusted)


def _shortened(value: Any, keys: Keys, unit: str, depth: int = 0) -> Any:
    if "extra" in keys or depth > limits.NESTING:
        return value
    if isinstance(value, dict):
        return {key: _shortened(each, (*keys, key), unit, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each, keys, unit, depth + 1) for each in value]
    is_number = type(value) in (int, float) and abs(value) < FARTHEST
    return _rounded(value, unit, _LENGTH_DIGITS) if is_number and is_length(value, keys) else value


def _rounded(inches: float, unit: str, digits: int) -> float:
    amount = round(inches * units.MILLIMETRES["in"], digits) / units.MILLIMETRES[unit]
    return units.inches(float(f"{amount:.8g}"), unit)
