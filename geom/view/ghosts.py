"""Which pieces and models are drawn as ghosts, since they do not block in the game being ruled."""

from typing import NamedTuple

from geom.core.errors import UnknownName
from geom.formats.asking import Asked
from geom.games.registry import rules
from geom.scene.packed.blockers import Blockers
from geom.scene.scene import Scene, on_table

_ABOUT_BASES = ("stand", "places", "deploy", "move", "route", "reach", "charge", "countercharge")
_ALONG_A_LINE = "line", "sight", "shot"
_NO_BLOCK = "does not block sight"


class Ghosts(NamedTuple):
    ids: frozenset[str] = frozenset()
    """Pieces whose solids do not block, and such models. An area may still count."""
    meaning: str = _NO_BLOCK
    """Their name in the legend."""


def on_bare_table(scene: Scene, game: str | None = None) -> Ghosts:
    """A table can be drawn although its game is not installed."""
    try:
        blockers = rules(game or scene.game)._optics.blockers
    except UnknownName:
        blockers = Blockers()
    return _to_sight(scene, _pieces(scene, blockers))


def in_ruling(asked: Asked, ends: list[str]) -> Ghosts:
    """`ends` names the source and the target, which are never ghosts."""
    scene, ask = asked.scene, asked.declared.name
    solids = [piece for piece in scene.terrain.values() if piece.solid or piece.kind == "woods"]
    if ask != "line" and asked.rules.measured_in != "in":
        return Ghosts(frozenset(piece.id for piece in solids), "only scenery")
    if ask in _ABOUT_BASES:
        return Ghosts(frozenset(p.id for p in solids if not p.is_obstacle), "does not stop a base")
    blockers = Blockers(models=False) if ask == "line" else asked.rules._optics.blockers
    models = _models(scene, blockers, ends) if ask in _ALONG_A_LINE else set()
    return _to_sight(scene, _pieces(scene, blockers) | models)


def _to_sight(scene: Scene, ids: set[str]) -> Ghosts:
    """A wood's area may block where its trees do not, so the legend speaks only of the trees."""
    woods = {piece.id for piece in scene.terrain.values() if piece.kind == "woods"}
    return Ghosts(frozenset(ids), "trees do not block" if ids <= woods else _NO_BLOCK)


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
