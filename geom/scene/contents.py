"""What an item holds, as a value that can be compared and hashed."""

import hashlib
import weakref
from collections.abc import Hashable
from typing import Any

from geom.core.held_files import AnyFile
from geom.core.parsing import Form
from geom.rays.shapes import Shape
from geom.scene.item import Item
from geom.scene.models.model import Model
from geom.scene.solids.heightmap import Landform
from geom.scene.terrain import Terrain

_CONTENTS: weakref.WeakKeyDictionary[Item[Any], Hashable] = weakref.WeakKeyDictionary()
_DIGESTS: weakref.WeakKeyDictionary[Shape, bytes] = weakref.WeakKeyDictionary()


def content_of(item: Item[Any]) -> Hashable:
    """Its fields, with triangles in place of the file that they came from."""
    if item not in _CONTENTS:
        fields = vars(item.form) | {"extra": frozen(item.form.extra or None)}
        if isinstance(item, Model):
            fields["tags"], fields["ignores"] = frozenset(item.form.tags), item.ignores
            fields["figure"] = item.figure and digest_of(item.figure)
        elif isinstance(item, Terrain) and item.placed and hasattr(item.solid_form, "file"):
            fields[item.form.solid_key] = digest_of(item.placed.shape)
        values = tuple(fields.values())  # A model's hold no form or mapping by now.
        _CONTENTS[item] = values if isinstance(item, Model) else frozen(values)
    return _CONTENTS[item]


def are_same_file(one: AnyFile | None, other: AnyFile | None) -> bool:
    try:
        return one == other or bool(one and other and one.read_bytes() == other.read_bytes())
    except OSError:
        return False


def frozen(value: Any) -> Hashable:
    """The order of a mapping's keys makes no difference."""
    if isinstance(value, Form):
        value = [*vars(value).values()]
    if isinstance(value, dict):
        return frozenset((key, frozen(each)) for key, each in value.items())
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def digest_of(shape: Shape) -> bytes:
    if shape not in _DIGESTS:
        digest = hashlib.sha256()
        for numbers in [shape.stored, *([shape.heights] if isinstance(shape, Landform) else [])]:
            digest.update(f"{numbers.shape}".encode())
            digest.update((numbers + 0.0).tobytes())  # Adding zero turns -0.0 into 0.0.
        _DIGESTS[shape] = digest.digest()
    return _DIGESTS[shape]
