"""Loads a caller's scene, which may name the files that the user's own scene names."""

from collections.abc import Mapping
from typing import Any

from geom.core.errors import GeomError
from geom.core.parsing import Origin, folded
from geom.formats.matching import unit_of, value_at
from geom.formats.scene_file import load
from geom.scene.scene import Scene, SceneForm
from geom.scene.trusted_files import Trusted, trusted_path, trusting, with_trusted_read


def load_trusting(data: Mapping[str, Any], trusted: Trusted) -> Scene:
    if not trusted:
        return load(data)
    origin, given = Origin(unit_of(data)), dict(data)
    mat = trusted_path(value_at(data, "mat"), trusted)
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
