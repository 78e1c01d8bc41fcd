"""The files that a scene names: its meshes, figures, heightmaps and mat."""

import itertools
import posixpath
from collections.abc import Iterable, Iterator, Mapping

from geom.core.errors import BadFile, quote
from geom.core.held_files import AnyFile, HeldFile
from geom.core.parsing import Form
from geom.meshes.files import self_contained
from geom.scene.item import F, ItemForm
from geom.scene.models.figures import Figure
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.scene import Scene, packed_scene
from geom.scene.solids.heightmap import Heightmap
from geom.scene.solids.mesh_file import MeshFile
from geom.scene.terrain import Terrain

WITH_A_FILE: dict[str, type[Form]] = {"mesh": MeshFile, "heightmap": Heightmap, "figure": Figure}
_PICTURES = b"\x89PNG", b"\xff\xd8", b"RIFF"
"""Nothing else is passed on as a mat, which loading never opens."""


def files_named(scene: Scene) -> list[AnyFile]:
    """Each once, in order, with the mat last."""
    forms = [item.form for items in (scene.terrain, scene.models) for item in items.values()]
    files = [*(solid.file for solid in solids_in_files(forms)), scene.mat]
    return [*dict.fromkeys(filter(None, files))]


def solids_in_files(forms: Iterable[ItemForm]) -> list[MeshFile | Heightmap]:
    return [solid for form in forms for key in WITH_A_FILE if (solid := vars(form).get(key))]


def with_copies(scene: Scene, copies: Mapping[AnyFile, AnyFile]) -> Scene:
    """The same scene, naming copies in place of some of its files. None is read again."""

    def renamed(form: F) -> F:
        solids = {key: solid for key in WITH_A_FILE if (solid := vars(form).get(key))}
        files = {key: {"file": copies.get(each.file, each.file)} for key, each in solids.items()}
        return form.model_copy(update={k: solids[k].model_copy(update=files[k]) for k in solids})

    if not copies:
        return scene
    packed = packed_scene(scene)
    pieces = [
        Terrain(renamed(piece.form), piece.placed and piece.placed.shape, piece.rest)
        for piece in packed.terrain.pieces
    ]
    models = [Model(renamed(model.form), model.figure, model.at) for model in packed.listed]
    return scene._with(
        _packed=PackedScene(PackedTerrain(pieces), models, packed.regions),
        mat=scene.mat and copies.get(scene.mat, scene.mat),
    )


def copy_files(scene: Scene, into: dict[str, bytes]) -> dict[AnyFile, str]:
    """Put a copy of each file among some others, by path. Give the path of each."""
    paths = {}
    for file in files_named(scene):
        content = self_contained(file)
        if file == scene.mat and not content.startswith(_PICTURES):
            raise BadFile(f"{quote(file.name)} is no PNG, JPEG or WebP. Give a picture.", "mat")
        wish = file.path if isinstance(file, HeldFile) else f"files/{file.name}"
        taken = {path.casefold(): path for path in into}
        for path in numbered(wish):
            if into.setdefault(path := taken.get(path.casefold(), path), content) == content:
                paths[file] = path
                break
    return paths


def numbered(name: str) -> Iterator[str]:
    """It, and then the same with a number, without end.

    >>> [*itertools.islice(numbered("rock.stl"), 3)]
    ['rock.stl', 'rock-2.stl', 'rock-3.stl']
    """
    stem, suffix = posixpath.splitext(name)
    return itertools.chain([name], (f"{stem}-{n}{suffix}" for n in itertools.count(2)))
