"""Deployment zones: how safe each is, and what it sees."""

from typing import NamedTuple

import shapely

from geom.core.errors import BadValue, quote
from geom.measure.thresholds import within
from geom.referee.answers import Caution
from geom.referee.formation import DEPLOYMENT
from geom.scene.region import Region
from geom.scene.scene import Scene
from geom.surveys.sampling import Samples, Troopers, grown, together

_PLACES, _LOOKOUTS, _FIRING_POSITIONS = 160, 30, 70
_BETWEEN_SAMPLES = 0.25
"""Added to a move, since a firing position is seldom straight ahead of a sampled place."""


class Zone(NamedTuple):
    id: str
    side: str
    safe: float
    """The share of its places at which no enemy can shoot in the first turn."""
    exposure: float
    """Of its places, to the enemy's firing positions at any range."""
    sees: float
    """The share of the table's places that are seen from somewhere in it."""
    sees_on_average: float
    """The share that is seen from one place in it."""
    hidden: float
    """The share of its own places that no other side's zone sees."""


class Camp:
    """The samples of one zone."""

    def __init__(self, troopers: Troopers, region: Region) -> None:
        self.id, self.side, self._troopers = region.id, side_of(region), troopers
        inside = grown(region.footprint, -troopers.radius)
        self.area = inside if inside.area else region.footprint
        """Where the centre of a base may be."""
        self.places = troopers.spread_over(self.area, _PLACES)
        if not len(self.places.at):
            raise BadValue(f"no model can stand in {quote(region.id)}. Move it, or enlarge it.")
        lookouts = troopers.spread_over(self.area, _LOOKOUTS)
        self.lookouts = lookouts if len(lookouts.at) else self.places
        move = troopers.first_move
        near = troopers.spread_over(grown(self.area, move), _FIRING_POSITIONS)
        near = near.where(within(shapely.distance(self.area, shapely.points(near.at[:, :2])), move))
        self.advanced = troopers.after_a_move(self.places, near, move + _BETWEEN_SAMPLES)
        """Where else its side may be when it shoots in the first turn."""

    def enemies_in(self, camps: list["Camp"]) -> list["Camp"]:
        return [camp for camp in camps if camp.side != self.side]

    def surveyed(self, camps: list["Camp"], table: Samples) -> Zone:
        troopers, enemies = self._troopers, self.enemies_in(camps)
        incoming = troopers.shots(firing_positions(enemies), self.places)
        is_hit = incoming.seen & within(incoming.distance, troopers.range)
        from_their_zones = incoming.seen[: sum(len(camp.lookouts.at) for camp in enemies)]
        seen = troopers.shots(self.lookouts, table).seen
        return Zone(
            id=self.id,
            side=self.side,
            safe=float(1 - is_hit.any(axis=0).mean()),
            exposure=incoming.exposure,
            sees=float(seen.any(axis=0).sum() / max(len(table.at), 1)),
            sees_on_average=float(seen.sum() / max(seen.size, 1)),
            hidden=float(1 - from_their_zones.any(axis=0).mean()),
        )


def firing_positions(camps: list[Camp]) -> Samples:
    """Where they may shoot from in the first turn. The lookouts come first."""
    return together([camp.lookouts for camp in camps] + [camp.advanced for camp in camps])


def deployed(scene: Scene) -> tuple[Scene, list[Caution]]:
    """The scene without models. If it lacks zones for two sides, each end's quarter is one."""
    empty, zones = scene.remove(*scene.models), regions_of(scene, DEPLOYMENT)
    if len({side_of(zone) for zone in zones}) > 1:
        return empty, []
    width, depth = scene.table
    quarters = []
    for name, y in ("south", 0), ("north", 0.75 * depth):
        outline = shapely.box(0, y, width, y + depth / 4).exterior.coords[:4]
        quarters.append({"id": f"({name})", "kind": DEPLOYMENT, "outline": outline})
    caution = Caution("no-zones", "It lacks zones for two sides, so each end's quarter is used.")
    return empty.remove(*(zone.id for zone in zones)).add(regions=quarters), [caution]


def regions_of(scene: Scene, kind: str) -> list[Region]:
    return [region for region in scene.regions.values() if region.kind == kind]


def side_of(zone: Region) -> str:
    return zone.side or zone.id
