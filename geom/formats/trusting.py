"""Loads a caller's scene, which may name the files that the user's own scene names."""

from collections.abc import Mapping
from typing import Any

from geom.core import units
from geom.core.errors import GeomError, inside
from geom.core.parsing import Origin, folded
from geom.formats.scene_file import load
from geom.scene.scene import Scene, SceneForm
from geom.scene.trusted_files import Trusted, trusted_path, trusting, with_trusted_read


def load_trusting(data: Mapping[str, Any], trusted: Trusted) -> Scene:
    if not trusted:
        return load(data)
    head = {folded(key): value for key, value in data.items() if value is not None}
    with inside("units"):
        origin = Origin(units.unit(head.get("units", "in")))
    mat, given = trusted_path(head.get("mat"), trusted), dict(data)
    for key, value in data.items():
        if folded(key) in ("terrain", "models") and isinstance(value, list):
            given[key] = [with_trusted_read(item, trusted, origin) for item in value]
        elif folded(key) == "mat" and mat:
            given[key] = None
    try:
        form = SceneForm.read(given, origin)
    except GeomError:
        load(given)  # It fails alike, and names the item by its id.
        raise
    with trusting([*form.terrain, *form.models], trusted):
        return load(vars(form) | {"units": "in", "mat": mat or form.mat})
