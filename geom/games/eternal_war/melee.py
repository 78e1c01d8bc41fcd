"""Eternal War's close combat and countercharges."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from geom.games import (
    Bar,
    Blow,
    Charge,
    Countercharge,
    Melee,
    Model,
    Pair,
    Reason,
    Sight,
    Term,
    Trace,
    named,
    rounded_up,
    within,
)
from geom.games.eternal_war.charges import NO_BONUS, NO_VEHICLE_BONUS, is_crowded
from geom.games.eternal_war.murk import is_veiled
from geom.games.eternal_war.rules import (
    GROUND_LEVEL,
    HEIGHT_BAND,
    MINDLESS,
    TALL,
    EternalWar,
    bands_of,
    height_band,
    is_climbing,
    is_vtol,
)
from geom.games.eternal_war.shooting import MINIMAL_ARC, is_hidden_from

FRONT_ARC = 180
AT_PRONE, FROM_A_VTOL, FROM_A_CROUCH, IN_DARKNESS = 4, -4, -2, -1
FOR_A_CHARGE, FOR_A_DIVE, FOR_SURPRISE, AT_A_DIVER, AT_A_VEIL = 1, 4, 1, -1, -2

_FLYING, _REACH = "Flying Models: Close Combat", "Polearm / Reach Special Ability"
IN_ITS_BAND = Reason("same-band", "{source} meets {target} in a band that both reach.", _FLYING)
BY_REACH = Reason("reach", "{source} reaches {target}, and is not engaged by that.", _REACH)
FROM_BELOW = Reason(
    "from-below",
    "{source} is large enough to strike up from the foot of the terrain.",
    "Models at Raised Elevation",
)
TOO_FAR = Reason("out-of-reach", "{target} is out of the reach of {source}.", _REACH)
NO_AIRCRAFT = Reason("cannot-strike", "A flying vehicle makes no close combat attack.", _FLYING)
HELPLESS = Reason("cannot-strike", "{source} is prone, and helpless.", "Prone")
CLIMBING = Reason("cannot-strike", "{source} is climbing, and can do nothing else.", "Climb")
HIDDEN = Reason("target-hidden", "{target} is hidden, and must be spotted first.", "Spot")
CROWDED = Reason(
    "crowded", "There is no room for so many to fight {target}.", "Size and Close Combat"
)
STACKING = Reason(
    "outnumbered",
    "{target} is also engaged with {others}: {modifier:+} to hit and to damage.",
    "Multiple Attackers",
)
PRONE = Reason("prone", "{target} is prone: {modifier:+}.", "Prone")
VTOL = Reason("vtol", "{source} is a VTOL in the air: {modifier}.", _FLYING)
CROUCHED = Reason(
    "minimal-presence", "{source} is in Minimal Presence: {modifier}.", "Minimal Presence"
)
DARK = Reason("darkness", "They fight in darkness: {modifier}.", "Darkness")
VEILED = Reason("veil", "{target} is veiled in darkness: {modifier}.", "Aura of Darkness")
CHARGING = Reason("charge", "{source} charges: {modifier:+} to hit and to damage.", "Charge")
DIVING = Reason("dive", "{source} dives: {modifier:+} to hit, and +2 to damage.", "Dive Attacks")
MEETS_A_DIVE = Reason(
    "dive", "{source} countercharges a dive: {modifier} to hit and to damage.", "Dive Attacks"
)
SURPRISE = Reason("surprise", "{source} was hidden: {modifier:+} more.", "Charging While Hidden")
FROM_BEHIND = Reason("from-rear", "{target} starts in the rear arc of {source}.", "")
TRAMPLES = Reason("trample", "{source} is in the way of the trample, and may only dive.", "Wait")
LEAPS = Reason("leap", "A leap into close combat cannot be countercharged.", "Leap")
UNSEEN_CHARGER = Reason("target-hidden", "{target} is hidden, and gives no warning.", "")


@EternalWar.ruling_for(Melee)
class EternalWarMelee(Melee):
    _rules: EternalWar
    section = "Close Combat"
    has_reach = True

    def _find_blow(self, attacker: Model, reach: float) -> Blow | None:
        if self._what_disarms(attacker):
            return None
        pair = self._pair_from(attacker)
        own, theirs = bands_of(pair.source), bands_of(pair.target)
        if not pair.has_flyer:
            if blow := super()._find_blow(attacker, reach):
                return blow
            if _strikes_up(attacker, pair, own) and not self._has_floor_between(attacker, pair):
                return Blow(FROM_BELOW)
        elif self._rules.in_contact(pair):
            return Blow(IN_ITS_BAND)
        if reach and within(pair.horizontal, reach) and pair.seen_either_way:
            # It reaches a band if it goes an inch into it, counting from the foot of its own.
            more = int((attacker.size + reach) // HEIGHT_BAND)
            if own[0] - more <= theirs[-1] and theirs[0] <= max(own[-1], own[0] + more):
                return Blow(BY_REACH)
        return None

    def _why_not(self) -> Reason:
        return self._what_disarms(self._attacker) or TOO_FAR

    def _what_disarms(self, attacker: Model) -> Reason | None:
        if attacker.pose == "prone":
            return HELPLESS
        if attacker.propulsion == "flying":
            return NO_AIRCRAFT
        return CLIMBING if is_climbing(self._referee.end_of(attacker)) else None

    def _has_floor_between(self, attacker: Model, pair: Pair) -> bool:
        """Whether it is beneath what the target stands on, and not at its foot."""
        x, y, z = self._referee.position_of(attacker)
        overhead = self._referee.scene.blocked([[x, y, z + GROUND_LEVEL]], [[x, y, pair.target.z]])
        return bool(overhead[0] and not pair.seen_either_way)

    def _terms(self) -> Iterator[Term]:
        attacker, victim = self._attacker, self._victim
        yield from super()._terms()
        if attacker in self._engaged and is_crowded(self._referee, victim, self._engaged):
            yield self._bar(CROWDED)
        if is_hidden_from(attacker, victim):
            yield self._bar(HIDDEN)
        friends = [m for m in self._engaged if m is not attacker and attacker.is_friend(m)]
        yield from self._add("friends", len(friends), STACKING, others=named(friends))
        if victim.pose == "prone":
            yield from self._add("prone", AT_PRONE, PRONE)
        if "airborne" in attacker.tags and is_vtol(attacker):
            yield from self._add("vtol", FROM_A_VTOL, VTOL)
        if attacker.pose == "crouched":
            yield from self._add("minimal-presence", FROM_A_CROUCH, CROUCHED)
        if self._rules.is_dark(self._pair):
            yield from self._add("darkness", IN_DARKNESS, DARK)
        if is_veiled(self._pair):
            yield from self._add("veil", AT_A_VEIL, VEILED)
        if self._charged_from and attacker in self._engaged:
            yield from self._for_a_charge(self._charged_from[2])

    def _for_a_charge(self, from_z: float) -> Iterator[Term]:
        attacker, pair = self._attacker, self._pair
        flies = "airborne" in attacker.tags
        was_above = rounded_up(from_z / HEIGHT_BAND) > bands_of(pair.source)[0]
        if "diving" in self._victim.tags:
            yield from self._add("charge", AT_A_DIVER, MEETS_A_DIVE)
        elif "vehicle" in attacker.tags:
            yield self._note(NO_VEHICLE_BONUS)
        elif flies and was_above and not is_vtol(attacker):
            yield from self._add("charge", FOR_A_DIVE, DIVING)
        elif flies or within(pair.source.z - from_z, GROUND_LEVEL):
            yield from self._add("charge", FOR_A_CHARGE, CHARGING)
        else:
            yield self._note(NO_BONUS)
        if "hidden" in attacker.tags:
            yield from self._add("surprise", FOR_SURPRISE, SURPRISE)

    @property
    def _engaged(self) -> list[Model]:
        """To strike by reach or from below is not to be engaged."""
        return [m for m, blow in self._blows.items() if blow.reason not in (BY_REACH, FROM_BELOW)]


def _strikes_up(attacker: Model, pair: Pair, bands: range) -> bool:
    """From Size 4, touching the terrain that the target stands on: 1 in off, or at Size 5, 2 in."""
    source, target = pair.source, pair.target
    if attacker.size < TALL or within(target.z - source.z, GROUND_LEVEL):
        return False
    is_near = within(pair.horizontal, min(attacker.size + 1 - TALL, 2))
    shares_terrain = any(piece in target.touched_by_base for piece in source.touched_by_base)
    return bool(is_near and shares_terrain and height_band(target) <= bands[-1])


@EternalWar.ruling_for(Countercharge)
class EternalWarCountercharge(Countercharge):
    section = "Countercharge"

    def __init__(self, own: Charge, theirs: Charge, path: Sequence[Any] | None) -> None:
        """A diver comes down to its target's band before it charges, and is met there."""
        if (lower := theirs._first_goes_to) and not path:
            referee = theirs._referee.moved(theirs._model, lower)
            own, theirs = own._on(referee), theirs._on(referee)
        super().__init__(own, theirs, path)

    def _forbids(self) -> Iterator[Reason]:
        if "necroorganic" in self._waiter.tags:
            yield MINDLESS
        if self._manner == "trample" and self._is_in_its_way:
            yield TRAMPLES
        if self._manner == "leap" and self._lands_in_contact:
            yield LEAPS
        if "sense-presence" in self._waiter.tags:
            return
        if not self._is_in_arc(MINIMAL_ARC if self._waiter.pose == "crouched" else FRONT_ARC):
            yield FROM_BEHIND
        if "hidden" in self._charger.tags:
            yield UNSEEN_CHARGER
        elif not self._path:
            sight = self._rules.class_for(Sight)(self._referee, self._pair)
            if not sight.visible:
                yield _out_of_sight(sight.blockers)

    @property
    def _is_in_its_way(self) -> bool:
        """Whether it is on the trample's path, or straight on from the end of that."""
        if not self._path:
            return True
        mover = self._theirs._movement.mover
        trace = Trace(mover, self._path)
        (x, y, _), angle = trace.arrivals[-1], math.radians(trace.facing_at(trace.plan))
        more = math.dist((x, y), self._waiter.at[:2])
        beyond = self._referee.path([[x + more * math.cos(angle), y + more * math.sin(angle)]])
        incidents = Trace(mover, [*self._path, *beyond]).incidents
        return any(each.by is self._waiter and each.what == Bar.MODEL for each in incidents)

    @property
    def _lands_in_contact(self) -> bool:
        if not self._path:
            return True
        end = Trace(self._theirs._movement.mover, self._path).arrivals[-1]
        landed = self._referee.moved(self._charger, end)
        return bool(landed.engaged_with(landed.packed.by_id[self._charger.id]))


def _out_of_sight(blockers: list[str]) -> Reason:
    names = ", ".join(blockers).replace("{", "{{").replace("}", "}}")
    past = f" past {names}" if names else ""
    return Reason("not-seen", "{source} cannot see {target}" + f"{past}.", "")
