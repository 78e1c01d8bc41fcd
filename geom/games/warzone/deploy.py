"""Warzone's deployment: in a zone, in a building, and by special abilities."""

from collections.abc import Iterator

from geom.games import Breach, Deploy, End, Fact, Formation, Reason, band, either, within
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
        yield force.where(_is_at_the_wrong_altitude(force.ends)), WRONG_ALTITUDE
        if self._rules.buildings and force.models:
            yield from self._in_buildings(force)

    def _in_buildings(self, force: Formation) -> Iterator[Breach]:
        """A squad deploys in one Area, which is its leader's, and one that it could get into."""
        leader = next((model for model in force.squad if "leader" in model.tags), force.squad[0])
        (led,) = _areas(force.of(leader))
        apart = force.where(area != led for area in _areas(force))
        yield [model for model in apart if model.id != leader.id], SPLIT
        if self._manner != "unseen-assailant":  # Nothing bars its way.
            yield force.too_large_for_its_room(), NO_WAY_IN


def _areas(force: Formation) -> Iterator[str | None]:
    for model, room, building in zip(force.models, force.rooms, force.buildings, strict=True):
        yield room or buildings.exposed_area(building, "airborne" in model.tags)


def _is_at_the_wrong_altitude(end: End) -> Fact:
    altitude, own = either(end.has_tag("glider"), GLIDER_ALTITUDE, FLYER_ALTITUDE), height_band(end)
    return end.has_tag("airborne") & (own != 0) & (own != band(altitude, HEIGHT_BAND))
