"""Some models that are being set up. Each method picks out those that a rule would catch."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import compress

import numpy as np
import shapely

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.measure.body_batch import BodyBatch, wholly_within
from geom.measure.landmarks import EDGES, Landmark, swept
from geom.measure.rims import come_within
from geom.measure.thresholds import within
from geom.referee.radii import to_far_sides, to_near_sides
from geom.referee.referee import Measure, Referee, living
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import spots_at
from geom.scene.region import Region
from geom.sight.facts import View, every_pair

DEPLOYMENT, OBJECTIVE = "deployment", "objective"
"""The kinds of region that mean something here."""


class Formation:
    """The models are all of one side, and on the table."""

    def __init__(self, referee: Referee, models: Sequence[Model], side: str | None) -> None:
        self._referee, self.models, self._side = referee, list(models), side

    @lazy
    def zones(self) -> list[Region]:
        """Its side's deployment zones. One with no side is open to all."""
        return [zone for zone in self._regions(DEPLOYMENT) if zone.side in (None, self._side)]

    @lazy
    def enemy_zones(self) -> list[Region]:
        return [zone for zone in self._regions(DEPLOYMENT) if zone not in self.zones]

    def outside_its_zone(self, ahead: float = 0.0) -> list[Model]:
        """With any of the base outside it, once it is pushed so far towards the enemy."""
        if not self.zones:
            return []
        zone = self._referee.packed.keep((Formation, self._side, ahead), lambda: self._zone(ahead))
        return self._where(~wholly_within(zone.zones, self._referee.bodies_of(self.models)))

    def in_an_enemy_zone(self) -> list[Model]:
        """With any of the base in one. To touch its edge is not to be in it."""
        return self._near_any(self.enemy_zones, -2 * LIMIT)

    def touching_an_objective(self) -> list[Model]:
        """A counter is touched only from its own floor."""
        referee, found = self._referee, list[Model]()
        for region in self._regions(OBJECTIVE):
            landmark = Landmark.of(region, referee.packed.terrain)
            for model in self._near_any([region], CONTACT):
                z, slack = referee.position_of(model)[2], model.posed_height / 2
                found += [model] * (landmark.bottom - slack <= z <= landmark.top + slack)
        return list(dict.fromkeys(found))

    def far_from_the_edges(self, inches: float) -> list[Model]:
        """With any of the base more than so far from every edge of the table."""
        referee = self._referee
        edges = referee.packed.keep(
            (Landmark, referee.scene.table), lambda: Landmark.beyond(EDGES, referee.scene.table)
        )
        return self._where(~within(to_far_sides(referee, edges, self.models), inches))

    def far_from(self, other: Model, inches: float) -> list[Model]:
        """With none of the base within so far of a model."""
        distances = to_near_sides(self._referee, self._referee.body_of(other), self.models)
        return self._where(~within(distances, inches))

    def near_terrain(self, inches: float, taller_than: float) -> list[Model]:
        """With its centre nearer than so far, in plan, to a piece that rises so high above it.
        An area counts, but not a marker's."""
        terrain, found = self._referee.packed.terrain, []
        for x, y, z in self._referee.bodies_of(self.models)["at"].tolist():
            near = (
                piece for piece in terrain.index.near((x, y, x, y), inches) if not piece.is_marker
            )
            tall = [p for p in near if not within(p.bounds[1, 2] - z, taller_than)]
            gaps = shapely.distance([piece.footprint for piece in tall], shapely.Point(x, y))
            found.append(bool((gaps < inches - LIMIT).any()))
        return self._where(found)

    def near_the_edge(self, inches: float) -> list[Model]:
        """With its centre nearer than so far to an edge of the table."""
        at, table = self._referee.bodies_of(self.models)["at"][:, :2], self._referee.scene.table
        return self._where(np.minimum(at, table - at).min(axis=1) < inches - LIMIT)

    def near_enemies(self, inches: float, counts: Callable[[Model], bool]) -> list[Model]:
        """With its centre within so far, as the game measures, of a living enemy that counts."""
        referee, enemies = self._referee, [*filter(counts, self._enemies)]
        centres = referee.bodies_of(self.models)["at"]
        distances = (to_near_sides(referee, spots_at([at]), enemies) for at in centres)
        return self._where([within(each, inches).any() for each in distances])

    def for_any_enemy(self, holds: Measure) -> list[Model]:
        """Those for which a condition holds, in the view from some living enemy to the model."""
        view = self._from_enemies
        if not len(view.pairs):
            return []
        return self._where(
            map(any, view.outward(holds(view)).reshape(-1, len(self.models)).T.tolist())
        )

    def seen_at(self, *levels: str) -> list[Model]:
        """Those that some living enemy sees at one of these levels."""
        rules = self._referee.rules
        chosen = [rules.levels.index(level) for level in levels]
        return self.for_any_enemy(lambda view: np.isin(rules._judged(view)[0], chosen))

    @lazy
    def _from_enemies(self) -> View:
        referee, seats = self._referee, self._referee.packed.seats
        pairs = every_pair(*([seats[m.id] for m in each] for each in (self._enemies, self.models)))
        return referee.view(BodyBatch.of(referee.packed), pairs, 1)

    @lazy
    def _enemies(self) -> list[Model]:
        return living(self._referee.enemies_of(self.models[0])) if self.models else []

    def _zone(self, ahead: float) -> Landmark:
        outline = shapely.union_all([zone.footprint for zone in self.zones])
        if ahead:
            others = shapely.union_all([zone.footprint for zone in self.enemy_zones])
            goal = others if self.enemy_zones else shapely.box(0, 0, *self._referee.scene.table)
            way = np.subtract(goal.centroid.coords[0], outline.centroid.coords[0])
            outline = swept(outline, way * ahead / max(math.hypot(*way), LIMIT))
        return Landmark("its zone", outline)

    def _near_any(self, regions: Iterable[Region], inches: float) -> list[Model]:
        """With the base within so far of one in plan; or if that is negative, so far inside."""
        bodies, are_near = self._referee.bodies_of(self.models), np.zeros(len(self.models), bool)
        for region in regions:
            landmark = self._referee.landmark(region.id)
            assert landmark
            are_near |= come_within(landmark.zones.volumes, bodies, inches)
        return self._where(are_near)

    def _regions(self, kind: str) -> list[Region]:
        return [region for region in self._referee.packed.regions.values() if region.kind == kind]

    def _where(self, flags: Iterable[object]) -> list[Model]:
        return list(compress(self.models, flags))
