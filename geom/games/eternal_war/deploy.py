"""Eternal War's deployment, its special kinds, and getting out of a transport."""

from collections.abc import Iterator

from geom.games import Breach, Caution, Deploy, Model, Reason, living, within
from geom.games.eternal_war.rules import EternalWar

RECON_AHEAD, FROM_ENEMIES, FROM_A_WRECK = 6, 12, 3
LANDING_ZONE = 2
"""The radius of the Explosion Template."""
FROM_TERRAIN, TALL_TERRAIN, FROM_VISIBLE_ENEMIES = 2, 1, 6
AT_AN_EXIT = 0.25
"""A base this near to an exit point is in contact with it."""

_OUTMANEUVER, _DROP, _TRANSPORTS = "Outmaneuver", "Para-deploy", "Armored Personnel Carriers"
TOO_FAR_AHEAD = Reason(
    "outside-zone", "Not in the zone or 6 in ahead of it: {models}.", "Reconnaissance Training"
)
IN_ENEMY_ZONE = Reason("in-enemy-zone", "In an enemy's deployment zone: {models}.", _OUTMANEUVER)
NEAR_ENEMY = Reason("near-enemy", "Within 12 in of an enemy: {models}.", _OUTMANEUVER)
EXPOSED = Reason("exposed", "In an enemy's sight with no cover: {models}.", _OUTMANEUVER)
NO_ROOM = Reason("off-table", "The Landing Zone round {models} is not all on the table.", _DROP)
NEAR_TERRAIN = Reason(
    "near-terrain", "The Landing Zone round {models} is under 2 in from tall terrain.", _DROP
)
DROPS_NEAR_ENEMY = Reason(
    "near-enemy", "A visible enemy is within 6 in of the Landing Zone round {models}.", _DROP
)
NOT_AT_HULL = Reason(
    "far-from-transport", "Not in contact with {transport}: {models}.", _TRANSPORTS
)
NOT_AT_EXIT = Reason("not-at-exit", "Not at an exit of {transport}: {models}.", _TRANSPORTS)
EXIT_BLOCKED = Reason("exit-blocked", "Another model is at the exit of {models}.", _TRANSPORTS)
FAR_FROM_WRECK = Reason("far-from-transport", "Over 3 in from {transport}: {models}.", _TRANSPORTS)
ANY_EXIT = Caution(
    "no-exit-point",
    "No exits are given, so all the hull counts, and none of it is blocked.",
)


@EternalWar.ruling_for(Deploy)
class EternalWarDeploy(Deploy):
    section = "Deployment Zones"
    manners = ("recon", "outmaneuver", "parachute", "wrecked", "embark")
    transport_section = _TRANSPORTS
    has_exits = True

    def _breaches(self) -> Iterator[Breach]:
        force, distance = self._formation, self._rules.distance
        if self._transport and self._manner == "embark":
            yield self._not_touching(self._transport), NOT_AT_HULL
            yield from self._kept_out_of(self._transport)
        elif self._transport:
            yield from self._out_of(self._transport)
        elif self._manner == "recon":
            yield force.outside_its_zone(ahead=RECON_AHEAD), TOO_FAR_AHEAD
        elif self._manner == "outmaneuver":
            yield force.in_an_enemy_zone(), IN_ENEMY_ZONE
            yield force.for_any_enemy(lambda v: within(distance(v), FROM_ENEMIES)), NEAR_ENEMY
            yield force.seen_at("clear"), EXPOSED
        elif self._manner == "parachute":  # Each model stands for the middle of a Landing Zone.
            yield force.near_the_edge(LANDING_ZONE), NO_ROOM
            yield force.near_terrain(LANDING_ZONE + FROM_TERRAIN, TALL_TERRAIN), NEAR_TERRAIN
            radius = LANDING_ZONE + FROM_VISIBLE_ENEMIES
            yield force.near_enemies(radius, lambda m: "hidden" not in m.tags), DROPS_NEAR_ENEMY
        else:
            yield from super()._breaches()

    def _seats(self, passenger: Model) -> float:
        """Capacity is in models of Size 2. It takes two of Size 1, or half of a Size 3."""
        return 2.0 ** (passenger.size - 2)

    def _out_of(self, transport: Model) -> Iterator[Breach]:
        """They get out one at a time, so some may be still aboard."""
        force = self._formation
        if not force.models:
            yield self._still_aboard
        if self._manner == "wrecked":
            yield force.far_from(transport, FROM_A_WRECK), FAR_FROM_WRECK
        else:
            yield self._not_touching(transport), NOT_AT_HULL
            yield from self._by_the_exits(transport) if self._exits else ()

    def _not_touching(self, transport: Model) -> list[Model]:
        at_hull = self._referee.touching(transport)
        return [model for model in self._formation.models if model not in at_hull]

    def _by_the_exits(self, transport: Model) -> Iterator[Breach]:
        referee, models = self._referee, self._formation.models
        near = living(referee.models_near(transport, AT_AN_EXIT))
        crowds = [
            [m for m in near if within(referee.pair(m.id, point).horizontal, AT_AN_EXIT)]
            for point in self._exits
        ]
        at_one = [model for model in models if any(model in crowd for crowd in crowds)]
        yield [model for model in models if model not in at_one], NOT_AT_EXIT
        yield [model for model in at_one if [model] not in crowds], EXIT_BLOCKED

    @property
    def _needs_a_zone(self) -> bool:
        return super()._needs_a_zone or self._manner == "recon"

    def _cautions(self) -> Iterator[Caution]:
        yield from super()._cautions()
        if self._transport and self._manner is None and not self._exits:
            yield ANY_EXIT
