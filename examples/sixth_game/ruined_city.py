"""Ruined City, an invented game in which any part of a model sees, and ruins block outright."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from geom.games import (
    Barred,
    Blockers,
    Breach,
    Charge,
    Coherency,
    Cost,
    Covered,
    Deploy,
    Effect,
    Fact,
    Melee,
    Model,
    Movement,
    Pace,
    PriceList,
    Reason,
    Rules,
    Slows,
    Term,
    Verdict,
    View,
    within,
)

COVER_REACH = 1
ENGAGEMENT = 1
VAULTING = 2
SAME_FLOOR = 1
LINK = 2
FROM_ENEMIES = 9

UNSEEN = Verdict("blocked", "not-seen", "No part of {source} sees any part of {target}.", "Sight")
IN_COVER = Verdict("cover", "cover", "{target} is close behind terrain.", "Cover", -1)
CLEAR = Verdict("clear", "clear", "{source} sees {target}, which has no cover.", "Sight")
ROUGH = Reason("rough", "Rough ground is crossed at half pace.", "Moving")
WADING = Reason("wading", "Water is waded at a quarter of the pace.", "Moving")
NO_SWIMMING = Reason("impassable", "A vehicle may not enter {by}.", "Moving")
VAULT = Reason("vault", "A low wall costs 2 in to vault.", "Moving")
NO_VAULT = Reason("obstacle", "A vehicle may not cross {by}.", "Moving")
CLIMB = Reason("climb", "A climb goes at half pace.", "Moving")


def either_is_inside(view: View) -> Fact:
    """For each ruin: a model in it sees out, and is seen."""
    ruins = view.pieces("ruins")
    return ruins.source.partly_within | ruins.target.partly_within


@dataclass(frozen=True, kw_only=True)
class RuinedCity(Rules):
    title = "Ruined City"
    levels = ("clear", "cover", "blocked")
    widest_contact = ENGAGEMENT

    def blockers(self) -> Blockers:
        return Blockers(footprints="ruins", sees_past=either_is_inside)

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield ~view.any_part_seen, UNSEEN
        terrain = view.pieces("cover")
        is_near = within(terrain.target.distance, COVER_REACH)
        yield terrain.any(terrain.hides & is_near), IN_COVER
        yield True, CLEAR

    def in_contact(self, view: View) -> Fact:
        return within(view.straight, ENGAGEMENT)


@RuinedCity.ruling_for(Movement)
class Walking(Movement):
    section = "Moving"
    forbids_by_melee_alone = True

    def prices(self) -> PriceList:
        ground: dict[str, Pace | Barred] = {
            "ruins": Pace(1),
            "water": Barred(NO_SWIMMING) if self.is_vehicle else Pace(0.25, reason=WADING),
            "rough": Pace(0.5, Slows.THAT_STRETCH, ROUGH),
        }
        if self.is_vehicle:
            return PriceList(ground=ground, wall=Barred(NO_VAULT))
        return PriceList(
            ground=ground,
            wall=Cost(flat=VAULTING, reason=VAULT),
            climb=Pace(0.5, reason=CLIMB),
            passes_through={"ruins"},
        )

    def may_pass(self, other: Model) -> bool:
        return self.model.is_friend(other) and "vehicle" not in other.tags

    def may_end_touching(self, other: Model) -> bool:
        return self.is_charge or self.model.is_friend(other)


@RuinedCity.ruling_for(Charge)
class AnyEnemy(Charge):
    section = "Charging"
    needs_nearest_seen = False
    forbids_by_melee_alone = True

    def _forbids(self) -> Iterator[Reason]:
        if self._movement.engaged_with:
            yield Reason("engaged", "{source} is already in a fight.", "Charging")


@RuinedCity.ruling_for(Melee)
class Fighting(Melee):
    section = "Fighting"

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        if self.from_rear:
            yield from self._add("rear", 1, Reason("rear", "From behind: +1.", "Fighting"))


@RuinedCity.ruling_for(Effect)
class Blast(Effect):
    rule = Reason("touched", "It hits each base under it, on its own floor.", "Blasts")
    out_of_reach = Reason("out-of-reach", "On another floor: {models}.", "Blasts")
    named: ClassVar = {"SMALL": {"blast": 1.5}, "LARGE": {"blast": 2.5}}

    def reaches(self, under: Covered) -> Fact:
        return within(abs(under.model.z - under.origin_z), SAME_FLOOR)


@RuinedCity.ruling_for(Coherency)
class Links(Coherency):
    rule = Reason("links", "Links of 2 in must join each model to its leader.", "Units")

    def _together(self) -> list[Model]:
        return self._referee.chain(self._link, self._leader, self._members)

    def _link(self, view: View) -> Fact:
        return within(view.straight, LINK)


@RuinedCity.ruling_for(Deploy)
class SettingUp(Deploy):
    section = "Setting Up"
    manners = ("reserves",)

    def _breaches(self) -> Iterator[Breach]:
        if self._manner == "reserves":
            too_near = self._formation.for_any_enemy(lambda v: within(v.horizontal, FROM_ENEMIES))
            yield too_near, Reason("near-enemy", "Within 9 in of an enemy: {models}.", "Reserves")
        else:
            yield from super()._breaches()
        yield self._stranded(), Reason("not-coherent", "Out of coherency: {models}.", "Units")
