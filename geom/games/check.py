"""Finds what is odd about a scene that is valid: likely slips, for `geom check`."""

from collections.abc import Iterator

from geom.games.model_slips import about_figures, about_models
from geom.games.piece_slips import about_pieces
from geom.games.rules import Rules
from geom.meshes.mat_files import mat_fault
from geom.referee.slips import Cure, Slip
from geom.scene.scene import Scene, packed_scene
from geom.scene.solids.mesh_file import PartialShape
from geom.scene.unread import partly_read


def cautions(scene: Scene, rules: Rules) -> list[Slip]:
    files = *_about_mat(scene), *_about_meshes(scene), *about_figures(scene.models.values())
    return [*files, *about_pieces(scene), *about_models(scene, rules), *of_game(scene, rules)]


def of_game(scene: Scene, rules: Rules) -> Iterator[Slip]:
    """A game may give a plain `Caution`. If it is one of a model's `needs`, it is of that model."""
    found, owners = list(rules.cautions(scene)), {}
    if not all(isinstance(each, Slip) for each in found):
        owners = {need: model.id for model in scene.models.values() for need in rules.needs(model)}
    return (each if isinstance(each, Slip) else Slip(*each, owners.get(each)) for each in found)


def _about_mat(scene: Scene) -> Iterator[Slip]:
    if fault := mat_fault(scene.mat):
        says = "The mat's picture is missing or damaged, so the table is drawn without it."
        cure = Cure("Take the mat off", {"scene": {"mat": None}})
        yield Slip("bad-mat", f"The mat {fault}", None, says, [cure])


def _about_meshes(scene: Scene) -> Iterator[Slip]:
    for text in partly_read(packed_scene(scene)):
        shapes = {piece.id: piece.placed and piece.placed.shape for piece in scene.terrain.values()}
        shapes |= {model.id: model.figure for model in scene.models.values()}
        users = [
            id
            for id, shape in shapes.items()
            if isinstance(shape, PartialShape) and text.endswith(tuple(shape.unread))
        ]
        says = "Part of its 3D file cannot be read, so nothing can be ruled. Export it as an STL."
        label = f"Remove all {len(users)} copies" if users[1:] else "Remove it"
        yield Slip("partly-read", text, users[0], says, [Cure(label, {"remove": users})])
