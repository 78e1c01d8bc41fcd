"""Eternal War's templates and deviation."""

from collections.abc import Iterator
from typing import ClassVar

from geom.games import (
    Aim,
    Caution,
    Covered,
    Deviation,
    Effect,
    Fact,
    Model,
    Reason,
    Throw,
    band,
    either,
    lazy,
    living,
    within,
)
from geom.games.eternal_war.rules import HEIGHT_BAND, EternalWar, is_climbing
from geom.games.eternal_war.shooting import fire_arc, is_hidden_from

_DIRECT, _RANGED = "Types of Direct Templates", "Types of Ranged Templates"
_TYPES = f"{_DIRECT}; {_RANGED}"
CLUSTER = Reason("cluster", "Only the {count} nearest the shooter can be hit.", "Cluster Effect")
OUT_OF_ARC = Caution("out-of-arc", "A direct template must point into the front firing arc.")
CANNOT_FIRE = Caution("cannot-fire", "A model that is engaged, prone or climbing may not fire.")
AT_THE_HIDDEN = Caution(
    "target-hidden", "A direct template catches a hidden model only if aimed at a visible one."
)


def layer(z: Fact) -> Fact:
    """The height band, where the ground counts as band 1 (Flying Models)."""
    return either(within(z, HEIGHT_BAND), 1, band(z, HEIGHT_BAND))


@EternalWar.ruling_for(Effect)
class EternalWarTemplate(Effect):
    rule = Reason("touched", "It hits each base that it touches.", _TYPES)
    out_of_reach = Reason("out-of-reach", "Too high, too low, or under a roof: {models}.", _TYPES)
    shelter = Reason(
        "shielded", "Wholly hidden by terrain, though no rule spares them: {models}.", _TYPES
    )
    named: ClassVar = {
        "LFT": {"teardrop": [6, 3]},
        "FT": {"teardrop": [10, 4]},
        "HFT": {"teardrop": [10, 5]},
        "LCH": {"teardrop": [7, 3]},
        "CH": {"teardrop": [7, 5]},
        "NS": {"teardrop": [10, 2]},
        "DS": {"teardrop": [5.75, 4.375]},
        "EX": {"blast": 2},
        "LEX": {"blast": 3},
    }
    known_traits = ("indirect", "smoke")
    has_clusters = True

    def reaches(self, under: Covered) -> Fact:
        """A roof keeps off indirect fire (Buildings and Structures)."""
        is_in_reach = self._reaches_band(under)
        return is_in_reach & ~under.is_roofed if "indirect" in self.traits else is_in_reach

    def _reaches_band(self, under: Covered) -> Fact:
        """It reaches the band that it bursts in. If direct, all from shooter's to target's, as
        far as its length goes."""
        own = layer(under.model.z)
        bands = own - layer(under.origin_z)
        is_in_band = bands * (own - layer(under.aimed_z)) <= 0
        if not self.shape.is_direct:
            return is_in_band
        height, by_bands = abs(under.model.z - under.origin_z), HEIGHT_BAND * abs(bands)
        slant = under.slant(either(height < by_bands, height, by_bands))
        return is_in_band & ((bands == 0) | within(slant, self.shape.reach))

    def heights(self, origin_z: float, aimed_z: float) -> tuple[float, float]:
        low, high = sorted(float(layer(z)) for z in (origin_z, aimed_z))
        return (low - 1) * HEIGHT_BAND, high * HEIGHT_BAND

    def shielded(self, caught: Covered) -> Fact:
        return caught.is_behind(self.walls())

    def hits(self, caught: Covered) -> Covered:
        """No rule lets a wall stop a template. A Cluster Effect takes the nearest first."""
        return caught.where(self.cluster is None or caught.nearer_the_shooter < self.cluster)

    def remarks(self, hit: Covered) -> Iterator[Reason]:
        if self.cluster is not None:
            yield CLUSTER.saying(count=self.cluster)

    def forbids(self, hit: Covered) -> Iterator[tuple[Fact, Caution]]:
        if self.shape.is_direct:
            off_facing = hit.firing.placed.off(self.shooter.facing)
            yield ~within(off_facing, fire_arc(self.shooter) / 2), OUT_OF_ARC
            referee, shooter = self.referee, self.shooter
            is_busy = bool(referee.engaged_with(shooter)) or is_climbing(referee.end_of(shooter))
            yield is_busy or shooter.pose == "prone", CANNOT_FIRE
            if self._hidden:
                yield hit.holding_any(self._hidden) & ~hit.holding_any(self._visible), AT_THE_HIDDEN

    @lazy
    def _hidden(self) -> list[Model]:
        enemies = living(self.referee.enemies_of(self.shooter))
        return [enemy for enemy in enemies if is_hidden_from(self.shooter, enemy)]

    @lazy
    def _visible(self) -> list[Model]:
        levels = self.referee.levels(self.shooter, living(self.referee.enemies_of(self.shooter)))
        return [m for m, level in levels.items() if level != "blocked" and m not in self._hidden]

    @property
    def deviates(self) -> bool:
        return deviates(self.traits)

    @property
    def aims_freely(self) -> bool:
        return self.shape.is_direct


@EternalWar.ruling_for(Aim)
class EternalWarAim(Aim):
    def _may_point_at(self, enemy: Model) -> bool:
        return not is_hidden_from(self._shooter, enemy)


def deviates(traits: frozenset[str]) -> bool:
    """Indirect fire loses damage instead, but for smoke, which has none (Ranged Template)."""
    return "indirect" not in traits or "smoke" in traits


@EternalWar.ruling_for(Deviation)
class EternalWarDeviation(Deviation):
    rule = Reason(
        "deviation",
        "It goes the way that the d20 points, by its units digit; damaging indirect fire does not.",
        "Deviation; Indirect Fire Damage",
    )
    takes = ("rolls", "bearing")

    @property
    def dice(self) -> tuple[str, ...]:
        return ("distance",)

    def throw(self, rolls: tuple[int, ...]) -> Throw:
        return Throw(self.start, rolls[0] % 10 if deviates(self.traits) else 0)
