"""Which pieces and models are drawn as ghosts, since they do not block in the game being ruled."""

from typing import NamedTuple

from geom.formats.asking import Asked
from geom.games.registry import rules_with
from geom.games.rules import Rules
from geom.scene.packed.blockers import Blockers
from geom.scene.scene import Scene, on_table
from geom.view.marks import Swatch
from geom.view.palette import GHOST, GHOST_TREE

_ABOUT_BASES = ("stand", "places", "deploy", "move", "route", "reach", "charge", "countercharge")
_ALONG_A_LINE = "line", "sight", "shot"


class Ghosts(NamedTuple):
    ids: frozenset[str] = frozenset()
    """Pieces whose solids do not block, and such models. An area may still count."""
    meaning: str = "does not block sight"
    trees_meaning: str = "trees do not block"

    def legend(self, scene: Scene) -> list[Swatch]:
        """An entry for the trees among them, and one for the rest."""
        trees = {piece.id for piece in scene.terrain.values() if piece.kind == "woods"}
        legend = [Swatch(self.trees_meaning, GHOST_TREE)] if self.ids & trees else []
        return [*legend, Swatch(self.meaning, GHOST)] if self.ids - trees else legend


def on_bare_table(scene: Scene, game: str | Rules | None = None) -> Ghosts:
    blockers = rules_with(game or scene.game, {})._optics.blockers
    return _to_sight(blockers, _pieces(scene, blockers))


def in_ruling(asked: Asked, ends: list[str]) -> Ghosts:
    """`ends` names the source and the target, which are never ghosts."""
    scene, ask = asked.scene, asked.declared.name
    solids = [piece for piece in scene.terrain.values() if piece.solid or piece.kind == "woods"]
    if ask != "line" and asked.rules.measured_in != "in":
        return Ghosts(
            frozenset(piece.id for piece in solids), "only scenery", "trees: only scenery"
        )
    if ask in _ABOUT_BASES:
        passable = frozenset(piece.id for piece in solids if not piece.is_obstacle)
        return Ghosts(passable, "does not stop a base", "trees stop no base")
    blockers = Blockers(models=False) if ask == "line" else asked.rules._optics.blockers
    models = _models(scene, blockers, ends) if ask in _ALONG_A_LINE else set()
    return _to_sight(blockers, _pieces(scene, blockers) | models)


def _to_sight(blockers: Blockers, ids: set[str]) -> Ghosts:
    """In a game with a rule for woods, a wood may block although its trees do not."""
    if "woods" in blockers.ignored_kinds:
        return Ghosts(frozenset(ids), trees_meaning="woods count by area")
    return Ghosts(frozenset(ids))


def _pieces(scene: Scene, blockers: Blockers) -> set[str]:
    """A wood with no solid is one of them, for the token trees that are drawn in it."""
    return {
        piece.id
        for piece in scene.terrain.values()
        if (not blockers.include(piece) if piece.solid else piece.kind == "woods")
    }


def _models(scene: Scene, blockers: Blockers, ends: list[str]) -> set[str]:
    models = on_table(scene)
    squads = set() if blockers.squadmates else {models[n].squad for n in ends if n in models}
    return {
        name
        for name, model in models.items()
        if not blockers.models or model.tags & blockers.ignored_tags or model.squad in squads
    } - set(ends)
