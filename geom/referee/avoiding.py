"""What a caller asks a search to keep off, beyond what the game bars."""

from typing import NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, GeomError, UnknownName, inside, no_rule, quote, suggest
from geom.referee.referee import Referee
from geom.scene.terrain import KINDS, TRAITS, read_label

FALLS = "falls"


class Avoid(NamedTuple):
    ids: frozenset[str] = frozenset()
    """Of pieces and models."""
    falls: bool = False

    @staticmethod
    def read(referee: Referee, given: object) -> "Avoid":
        with inside("avoid"):
            names = [
                *map(parsing.text, parsing.one_or_more(() if given is None else given, "[water]"))
            ]
            if names and referee.rules.measured_in != "in":
                raise no_rule(referee.rules.title, "avoid")
            others = [name for name in names if parsing.folded(name) != FALLS]
            ids = frozenset().union(*(_ids_for(referee, name) for name in others))
            return Avoid(ids, len(others) < len(names))


def _ids_for(referee: Referee, name: str) -> set[str]:
    pieces, packed = referee.packed.terrain.by_id, referee.packed
    if name in packed.by_id or (name in pieces and name not in (*KINDS, *TRAITS)):
        return {name}
    try:
        label = read_label(name)
    except GeomError:
        if name in packed.regions:
            raise BadValue(f"{quote(name)} is a region. Add a piece with that area.") from None
        remedy = suggest(name, [FALLS, *KINDS, *TRAITS, *pieces, *packed.by_id])
        raise UnknownName(f"{quote(name)} is no kind, trait or id. {remedy}") from None
    return {piece.id for piece in pieces.values() if piece.is_a(label) or piece.id == name}
