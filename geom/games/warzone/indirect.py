"""Warzone's speculative fire: both ends keep clear of what the shot passes over."""

from collections.abc import Iterator
from itertools import compress

from geom.games import Indirect, Model, Reason, Targets, Term, Terrain
from geom.games.warzone import buildings
from geom.games.warzone.engagement import milling_about
from geom.games.warzone.rules import Warzone

SPECULATIVE_FIRE = -3

_TAKING = "Speculative Fire, Taking a Speculative Shot"
IN_SIGHT = Reason("in-sight", "{source} can see {target}, so there is no penalty.", _TAKING)
ENEMY_IN_SIGHT = Reason(
    "enemy-in-sight", "No speculative fire while {enemy} is in sight and range.", _TAKING
)
SPECULATIVE = Reason(
    "speculative",
    "{source} cannot see {target}: a Leadership test, then {modifier}.",
    _TAKING,
)
AIRBORNE = Reason(
    "target-airborne",
    "{target} is airborne, and safe from indirect fire.",
    "Flying Models, Ranged Combat",
)


@Warzone.ruling_for(Indirect)
class WarzoneIndirect(Indirect):
    section = "Speculative Fire, Weapon Trajectory"

    def _terms(self) -> Iterator[Term]:
        if self._victim and "airborne" in self._victim.tags:
            yield self._bar(AIRBORNE)
        if self._is_ordinary:
            yield from self._ordinary_terms
            return
        yield from self._as_for_any_shot(
            "out-of-range", "shooter-engaged", "out-of-arc", "target-hidden", "moving"
        )
        in_reach = self._rules.class_for(Targets)(self._referee, self._shooter, self._weapon)
        if seen := in_reach.targets:
            yield self._bar(ENEMY_IN_SIGHT, enemy=seen[0])
        yield from self._out_of_shadow()
        if self._sight.visible:
            yield self._note(IN_SIGHT)
        else:
            yield from self._add("speculative", SPECULATIVE_FIRE, SPECULATIVE)

    def _endangered(self) -> list[Model]:
        return milling_about(self._referee, self._victim) if self._is_ordinary else []

    @property
    def _is_ordinary(self) -> bool:
        """At an enemy in sight it is a shot like any other (Firing Conditions)."""
        return bool(self._shooting.is_at_enemy) and self._sight.visible

    def _solid_counts(self, piece: Terrain) -> bool:
        """A shot at a spot in sight may pass under a roof, as through a window."""
        if self._is_ordinary:
            return False
        return not (self._is_a_roof(piece) and (self._sight.visible or self._has_a_way_in(piece)))

    def _has_a_way_in(self, piece: Terrain) -> bool:
        """Whether the line in plan goes through an open door or window between their two areas, as
        the rules for sight through it allow (Ranged Template Weapons)."""
        pair = self._pair
        if not len(pair.openings):
            return False
        is_open = ~buildings.shuts(pair) & pair.joins_their_rooms
        holes = (hole for hole in compress(pair.openings.each, is_open) if hole.piece == piece.id)
        return any(hole.is_crossed(pair.source.position, pair.target.position) for hole in holes)

    def _needed(self, height: float, end: str) -> float:
        """Half the height if thrown, and all of it if fired."""
        return height / 2 if self._lob.thrown else height
