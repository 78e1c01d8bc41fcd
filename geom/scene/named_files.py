"""The files that a scene names: its meshes, figures, heightmaps and mat."""

import itertools
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from geom.core.errors import BadFile, quote
from geom.core.held_files import AnyFile, HeldFile
from geom.core.parsing import Form
from geom.meshes.files import self_contained
from geom.scene.contents import digest_of
from geom.scene.item import F, ItemForm
from geom.scene.models.figures import Figure
from geom.scene.scene import Scene, with_forms
from geom.scene.solids.heightmap import Heightmap
from geom.scene.solids.mesh_file import MeshFile

WITH_A_FILE: dict[str, type[Form]] = {"mesh": MeshFile, "heightmap": Heightmap, "figure": Figure}
_PICTURE_STARTS = b"\x89PNG", b"\xff\xd8", b"RIFF"
PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg", ".webp"


def files_named(scene: Scene) -> list[AnyFile]:
    """Each once, in order, with the mat last."""
    forms = [item.form for items in (scene.terrain, scene.models) for item in items.values()]
    files = [*(solid.file for solid in solids_in_files(forms)), scene.mat]
    return [*dict.fromkeys(filter(None, files))]


def files_held(scene: Scene) -> list[HeldFile]:
    return [file for file in files_named(scene) if isinstance(file, HeldFile)]


def solids_in_files(forms: Iterable[ItemForm]) -> list[MeshFile | Heightmap]:
    return [solid for form in forms for key in WITH_A_FILE if (solid := vars(form).get(key))]


def with_copies(scene: Scene, copies: Mapping[AnyFile, AnyFile]) -> Scene:
    """The same scene, naming copies in place of some of its files. None is read again."""

    def renamed(form: F) -> F:
        solids = {key: solid for key in WITH_A_FILE if (solid := vars(form).get(key))}
        files = {key: {"file": copies.get(each.file, each.file)} for key, each in solids.items()}
        return form.model_copy(update={k: solids[k].model_copy(update=files[k]) for k in solids})

    mat = scene.mat and copies.get(scene.mat, scene.mat)
    return with_forms(scene, renamed)._with(mat=mat) if copies else scene


def with_held_files_kept(scene: Scene, keep: Callable[[str, bytes], Path]) -> Scene:
    """The same scene, holding no file. `keep` writes each one's name and content to some path."""
    return with_copies(scene, {f: keep(f.name, _content(scene, f)) for f in files_held(scene)})


def copy_files(scene: Scene, into: dict[str, bytes]) -> dict[AnyFile, str]:
    """Put a copy of each file among some others, by path. Give the path of each."""
    _refuse_changed_files(scene)
    paths = {}
    for file in files_named(scene):
        content = self_contained(file) if isinstance(file, HeldFile) else _content(scene, file)
        taken = {path.casefold(): path for path in into}
        for path in numbered(file.path if isinstance(file, HeldFile) else f"files/{file.name}"):
            if into.setdefault(path := taken.get(path.casefold(), path), content) == content:
                paths[file] = path
                break
    return paths


def _content(scene: Scene, file: AnyFile) -> bytes:
    """Loading never opens a mat, so it could be any file. Only a picture is passed on."""
    content = self_contained(file)
    is_picture = content.startswith(_PICTURE_STARTS) and file.suffix.lower() in PICTURE_SUFFIXES
    if file == scene.mat and not is_picture:
        raise BadFile(f"{quote(file.name)} is no PNG, JPEG or WebP. Give a picture.", "mat")
    return content


def _refuse_changed_files(scene: Scene) -> None:
    """A copy of one would give other rulings than the scene does."""
    shapes = [(p.form, p.placed.shape) for p in scene.terrain.values() if p.placed]
    for form, shape in *shapes, *((m.form, m.figure) for m in scene.models.values() if m.figure):
        for solid in solids_in_files([form]):
            if isinstance(solid.file, Path) and digest_of(solid.shape()) != digest_of(shape):
                problem = f"{quote(solid.file.name)} has changed since the scene was loaded"
                raise BadFile(f"{problem}. Save the scene as YAML, load that, and save the zip.")


def numbered(name: str) -> Iterator[str]:
    """It, and then the same with a number, without end.

    >>> [*itertools.islice(numbered("rock.stl"), 3)]
    ['rock.stl', 'rock-2.stl', 'rock-3.stl']
    """
    stem, suffix = posixpath.splitext(name)
    return itertools.chain([name], (f"{stem}-{n}{suffix}" for n in itertools.count(2)))
