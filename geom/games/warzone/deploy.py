"""Warzone's deployment: in a zone, in a building, and by special abilities."""

from collections.abc import Iterator

from geom.games import Breach, Deploy, Model, Reason, within
from geom.games.warzone.rules import Warzone

FROM_ENEMIES, FROM_AN_EDGE = 12, 6

_INFILTRATE, _PARACHUTE = "Special Abilities, Infiltrate", "Special Abilities, Parachute Deployment"
_BUILDINGS = "Units Deployed in Levels and Areas"
IN_ENEMY_ZONE = Reason("in-enemy-zone", "In an enemy's deployment zone: {models}.", _INFILTRATE)
NEAR_ENEMY = Reason("near-enemy", "Within 12 in of an enemy: {models}.", _INFILTRATE)
EXPOSED = Reason("exposed", "Neither prone, in cover nor out of sight: {models}.", _INFILTRATE)
FAR_FROM_EDGE = Reason("far-from-edge", "Not within 6 in of a table edge: {models}.", _PARACHUTE)
LANDS_NEAR_ENEMY = Reason("near-enemy", "Under 12 in from an enemy: {models}.", _PARACHUTE)
SPLIT = Reason(
    "split-squad", "Not in the same Area as the rest of the squad: {models}.", _BUILDINGS
)
NO_WAY_IN = Reason("no-way-in", "In a building with no opening of its Size: {models}.", _BUILDINGS)


@Warzone.ruling_for(Deploy)
class WarzoneDeploy(Deploy):
    _rules: Warzone
    section = "Deployment"
    manners = ("infiltrate", "parachute", "unseen-assailant")

    def _breaches(self) -> Iterator[Breach]:
        force, distance = self._formation, self._rules.distance
        if self._manner is None:
            yield from super()._breaches()
        elif self._manner == "infiltrate":
            yield force.in_an_enemy_zone(), IN_ENEMY_ZONE
            yield force.for_any_enemy(lambda v: within(distance(v), FROM_ENEMIES)), NEAR_ENEMY
            seen = force.seen_at("clear", "obscured")
            yield [model for model in seen if model.pose == "standing"], EXPOSED
        elif self._manner == "parachute":
            yield force.far_from_the_edges(FROM_AN_EDGE), FAR_FROM_EDGE
            too_near = force.for_any_enemy(lambda v: ~within(FROM_ENEMIES, distance(v)))
            yield too_near, LANDS_NEAR_ENEMY
        if self._rules.buildings and force.models:
            yield from self._in_buildings(force.models)

    def _in_buildings(self, models: list[Model]) -> Iterator[Breach]:
        """A squad deploys in one Area, which is its leader's, and one that it could get into."""
        referee = self._referee
        squad = referee.squad_of(models[0])
        leader = next((model for model in squad if "leader" in model.tags), squad[0])
        rooms = referee.measure(lambda view: view.target.room, leader, squad)
        yield [model for model in models if rooms[model] != rooms[leader]], SPLIT
        yield (
            [model for model in models if rooms[model] >= 0 and self._is_shut_out(model)],
            NO_WAY_IN,
        )

    def _is_shut_out(self, model: Model) -> bool:
        buildings = self._referee.pieces_round(self._referee.body_of(model), "building")
        sizes = [hole.size for building in buildings for hole in building.openings]
        return bool(buildings) and max(sizes, default=0) < model.size
