"""Warzone Eternal's Threat Zones and Scatter."""

from collections.abc import Iterator

from geom.games import Caution, Covered, Deviation, Effect, Fact, Model, Placements, Reason, within
from geom.games.warzone_eternal.rules import WarzoneEternal

_AREAS = "Ranged Attacks, Area of Effect Weapons"
NO_PRIMARY_TARGET = Caution("no-primary-target", "The zone must hold an enemy that is in sight.")


@WarzoneEternal.ruling_for(Effect)
class ThreatZone(Effect):
    """Explosive or Cloud round the target, or Projected from the shooter's base."""

    rule = Reason(
        "threat-zone", "It takes each base partly inside, and all engaged with those.", _AREAS
    )
    out_of_reach = Reason("out-of-reach", "Above, below or beyond the zone: {models}.", _AREAS)
    shelter = Reason("shielded", "Wholly hidden by cover, and so spared: {models}.", _AREAS)
    known_traits = ("cloud",)

    def reaches(self, under: Covered) -> Fact:
        """Projected is as tall as its wielder, and tilts. The others spread alike all round."""
        if self.shape.is_direct:
            return under.is_in_slab(self.shooter.posed_height)
        return within(under.from_origin, self.shape.reach)

    def heights_of(self, placed: Placements) -> tuple[float, float] | None:
        if self.shape.is_direct:
            return placed.heights(self.shape.length, self.shooter.posed_height)
        return super().heights_of(placed)

    def heights(self, origin_z: float, aimed_z: float) -> tuple[float, float]:
        return max(origin_z - self.shape.reach, 0.0), origin_z + self.shape.reach

    def catches(self, reached: Covered) -> Covered:
        """A model that cover spares is not in the zone, so it draws in nobody."""
        return reached.joined_by(self.hits(reached), self._engaged_with)

    def shielded(self, caught: Covered) -> Fact:
        return "cloud" not in self.traits and caught.is_behind(self.walls())

    def forbids(self, hit: Covered) -> Iterator[tuple[Fact, Caution]]:
        if self.shape.is_direct:
            enemies = [m for m in dict.fromkeys(hit.models) if not self.shooter.is_friend(m)]
            levels = self.referee.levels(self.shooter, enemies)
            seen = [enemy for enemy in enemies if levels[enemy] != "blocked"]
            yield ~hit.holding_any(seen), NO_PRIMARY_TARGET

    @property
    def rolls_to_hit(self) -> bool:
        return True

    @property
    def aims_freely(self) -> bool:
        return self.shape.is_direct

    def _engaged_with(self, model: Model) -> list[Model]:
        referee = self.referee
        return referee.packed.keep((ThreatZone, model.id), lambda: referee.engaged_with(model))


@WarzoneEternal.ruling_for(Deviation)
class WarzoneEternalScatter(Deviation):
    rule = Reason(
        "scatter",
        "It goes the way that the d20 points, if a rule gives it a distance to go.",
        "Gameplay Basics, Scatter",
    )
