"""Warzone's deployment: in a zone, in a building, and by special abilities."""

from collections.abc import Iterator

from geom.games import Breach, Deploy, Model, Reason, band, within
from geom.games.warzone import buildings
from geom.games.warzone.rules import HEIGHT_BAND, Warzone, height_band

FROM_ENEMIES, FROM_AN_EDGE = 12, 6
FLYER_ALTITUDE, GLIDER_ALTITUDE = 3, 18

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
NO_WAY_IN = Reason("no-way-in", "In an Area with no way in for its Size: {models}.", _BUILDINGS)
WRONG_ALTITUDE = Reason(
    "wrong-altitude",
    "In the air, but not at 3 in, or for a glider 18 in: {models}.",
    "General Rules for Flying Models; General Rules for Gliding Models",
)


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
        yield [*filter(self._is_at_the_wrong_altitude, force.models)], WRONG_ALTITUDE
        if self._rules.buildings and force.models:
            yield from self._in_buildings(force.models)

    def _in_buildings(self, models: list[Model]) -> Iterator[Breach]:
        """A squad deploys in one Area, which is its leader's, and one that it could get into."""
        referee = self._referee
        squad = referee.squad_of(models[0])
        leader = next((model for model in squad if "leader" in model.tags), squad[0])
        own = {model: referee.pair(model.id, model.id) for model in {leader, *models}}
        areas = {model: next(buildings.areas_of(pair)) for model, pair in own.items()}
        yield [model for model in models if areas[model] != areas[leader]], SPLIT
        if self._manner != "unseen-assailant":  # Nothing bars its way.
            largest, inside = referee.openings.largest_to_enter, [m for m in models if areas[m]]
            rooms = {model: int(own[model].source.room) for model in inside}
            yield [m for m in inside if largest.get(rooms[m], m.size) < m.size], NO_WAY_IN

    def _is_at_the_wrong_altitude(self, model: Model) -> bool:
        if "airborne" not in model.tags:
            return False
        altitude = GLIDER_ALTITUDE if "glider" in model.tags else FLYER_ALTITUDE
        own = height_band(self._referee.pair(model.id, model.id).source)
        return own not in (0, band(altitude, HEIGHT_BAND))
