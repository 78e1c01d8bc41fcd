"""Warzone Eternal's indirect fire: any spot in range that is not close behind cover."""

from collections.abc import Iterator

from geom.games import Indirect, Reason, Term, Terrain, rounded_up, within
from geom.games.warzone_eternal.rules import WarzoneEternal

UNSEEN_SPOT = LONG_RANGE = -2

_INDIRECT = "Ranged Attacks, Indirect Fire"
SEEN = Reason("in-sight", "{source} can see {target}, and cover does not count.", _INDIRECT)
UNSEEN = Reason("not-seen", "{source} cannot see {target}: {modifier}.", _INDIRECT)
FAR = Reason("long-range", "{target} is at long range: {modifier}.", _INDIRECT)
ENCLOSED = Reason("enclosed", "{source} is inside {piece}, and {target} is not.", _INDIRECT)


@WarzoneEternal.ruling_for(Indirect)
class WarzoneEternalIndirect(Indirect):
    section = _INDIRECT
    minds_whole_height = True

    def _terms(self) -> Iterator[Term]:
        yield from self._as_for_any_shot("out-of-range", "shooter-engaged", "pinned")
        yield from self._out_of_shadow()
        for piece in self._enclosing:
            if piece not in self._inside["target"]:
                yield self._bar(ENCLOSED, piece=piece.id)
        if self._sight.visible:
            yield self._note(SEEN)
        else:
            yield from self._add("unseen", UNSEEN_SPOT, UNSEEN)
        if self.range_band == "long":
            yield from self._add("long-range", LONG_RANGE, FAR)

    @property
    def _enclosing(self) -> list[Terrain]:
        return [piece for piece in self._inside["source"] if piece.is_a("enclosed")]

    def _area_counts(self, piece: Terrain) -> bool:
        """Any cover, but for the enclosed piece that the shooter is firing within."""
        return piece.is_a("cover") and piece not in self._enclosing

    def _solid_counts(self, piece: Terrain) -> bool:
        """A wood is its zone, not its model trees (Terrain Traits, Zone)."""
        return self._area_counts(piece) and piece.kind != "woods"

    def _needed(self, height: float, end: str) -> float:
        """Only the spot must keep away, by half the height (Gameplay Basics, Rounding Up)."""
        return float(rounded_up(height / 2)) if end == "target" else 0

    def _is_clear(self, had: float, needed: float, end: str) -> bool:
        return not within(had, needed)
