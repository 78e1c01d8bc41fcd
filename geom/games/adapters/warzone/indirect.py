"""Warzone's speculative fire: both ends keep clear of what the shot passes over."""

from collections.abc import Iterator

from geom.games.answers import Reason
from geom.games.rulings.indirect import Indirect
from geom.games.rulings.shot import Term
from geom.scene.terrain import Terrain

SPECULATIVE_FIRE = -3

SPECULATIVE = Reason(
    "speculative",
    "{source} cannot see {target}: a Leadership test, then {modifier}.",
    "Speculative Fire, Taking a Speculative Shot",
)
AIRBORNE = Reason(
    "target-airborne",
    "{target} is airborne, and safe from indirect fire.",
    "Flying Models, Ranged Combat",
)


class WarzoneIndirect(Indirect):
    section = "Speculative Fire, Weapon Trajectory"

    def _terms(self) -> Iterator[Term]:
        yield from self._as_for_any_shot("out-of-range", "shooter-engaged", "out-of-arc")
        yield from self._out_of_shadow()
        if self._victim and "airborne" in self._victim.tags:
            yield self._bar(AIRBORNE)
        if self._sight.visible:
            yield Term(self._sight.reasons[0], "cover", self._sight.modifier)
            yield from self._as_for_any_shot("size", "prone")
        else:
            yield from self._add("speculative", SPECULATIVE_FIRE, SPECULATIVE)

    def _solid_counts(self, piece: Terrain) -> bool:
        """A shot in sight may pass under a roof, as through a window (Speculative Fire)."""
        return not (self._is_a_roof(piece) and self._sight.visible)

    def _needed(self, height: float, end: str) -> float:
        """Half the height if thrown, and all of it if fired."""
        return height / 2 if self._lob.thrown else height
