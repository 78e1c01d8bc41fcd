"""Some models that are being set up. Each method picks out those that a rule would catch."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import compress

import numpy as np
import shapely

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.structs import Records
from geom.measure.body_batch import BodyBatch, Flags, wholly_within
from geom.measure.landmarks import EDGES, Landmark, swept
from geom.measure.rims import come_within
from geom.measure.shelter import buildings_round
from geom.measure.thresholds import within
from geom.referee.radii import to_far_sides, to_near_sides
from geom.referee.referee import Measure, Referee, living
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import spots_at
from geom.scene.region import Region
from geom.sight.ends import End
from geom.sight.facts import View, every_pair

DEPLOYMENT, OBJECTIVE = "deployment", "objective"
"""The kinds of region that mean something here."""


class Formation:
    """The models are all of one side, and on the table.

    Given `stand_ins`, they are copies of one model, one for each of those bodies. None of them
    meets another, or the model itself.
    """

    def __init__(
        self,
        referee: Referee,
        models: Sequence[Model],
        side: str | None,
        stand_ins: Records | None = None,
    ) -> None:
        self._referee, self.models, self._side = referee, list(models), side
        self._bodies = referee.bodies_of(models) if stand_ins is None else stand_ins
        self._are_real = stand_ins is None
        self._threads = 1 if self._are_real else None

    def of(self, model: Model) -> "Formation":
        """One model alone, where it is in the scene."""
        return Formation(self._referee, [model], self._side)

    def where(self, flags: Iterable[object]) -> list[Model]:
        return list(compress(self.models, flags))

    @lazy
    def squad(self) -> list[Model]:
        """All of the first one's that are on the table, where they are in the scene."""
        return self._referee.squad_of(self.models[0])

    @lazy
    def ends(self) -> End:
        """Its facts have a value for each model."""
        return End(BodyBatch(self._referee.packed, self._bodies), np.arange(len(self.models)))

    @lazy
    def rooms(self) -> list[str | None]:
        """The name of the one that each is in."""
        names = [*self._referee.openings.room_names, None]
        return [names[room] for room in self.ends.room.tolist()]

    @lazy
    def buildings(self) -> list[str | None]:
        """The id of the one whose outer walls are round each."""
        return buildings_round(self._referee.packed.terrain, self._bodies["at"])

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
        return self.where(~wholly_within(zone.zones, self._bodies))

    def in_an_enemy_zone(self) -> list[Model]:
        """With any of the base in one. To touch its edge is not to be in it."""
        return self.where(self._are_near(self.enemy_zones, -2 * LIMIT))

    def too_large_for_its_room(self) -> list[Model]:
        """In a room to which no way from outdoors has openings of its Size."""
        largest = self._referee.openings.largest_to_enter
        rooms = zip(self.models, self.ends.room.tolist(), strict=True)
        return [model for model, room in rooms if largest.get(room, model.size) < model.size]

    def hanging(self) -> list[Model]:
        """With nothing to stand on, but a wall to hold."""
        return self.where(self.ends.is_hanging)

    def touching_an_objective(self) -> list[Model]:
        """A counter is touched only from its own floor."""
        z, slack = self._bodies["at"][:, 2], self._bodies["height"] / 2
        touch = np.zeros(len(z), bool)
        for region in self._regions(OBJECTIVE):
            if (are_near := self._are_near([region], CONTACT)).any():
                landmark = Landmark.of(region, self._referee.packed.terrain)
                touch |= are_near & (landmark.bottom - slack <= z) & (z <= landmark.top + slack)
        return self.where(touch)

    def far_from_the_edges(self, inches: float) -> list[Model]:
        """With any of the base more than so far from every edge of the table."""
        referee = self._referee
        edges = referee.packed.keep(
            (Landmark, referee.scene.table), lambda: Landmark.beyond(EDGES, referee.scene.table)
        )
        return self.where(~within(to_far_sides(referee, edges, self.models, self._bodies), inches))

    def far_from(self, other: Model, inches: float) -> list[Model]:
        """With none of the base within so far of a model."""
        origin = self._referee.body_of(other)
        distances = to_near_sides(self._referee, origin, self.models, self._bodies)
        return self.where(~within(distances, inches))

    def near_terrain(self, inches: float, taller_than: float) -> list[Model]:
        """With its centre nearer than so far, in plan, to a piece that rises so high above it.
        An area counts, but not a marker's."""
        if not self.models:
            return []
        at, are_near = self._bodies["at"], np.zeros(len(self.models), bool)
        plan, points = at[:, :2], shapely.points(at[:, :2])
        bounds = *plan.min(axis=0), *plan.max(axis=0)
        for piece in self._referee.packed.terrain.index.near(bounds, inches):
            low, high = piece.bounds
            may_be = ((low[:2] - inches <= plan) & (plan <= high[:2] + inches)).all(axis=1)
            may_be &= ~are_near & ~within(high[2] - at[:, 2], taller_than)
            if may_be.any() and not piece.is_marker:
                gaps = shapely.distance(piece.footprint, points[may_be])
                are_near[may_be] = gaps < inches - LIMIT
        return self.where(are_near)

    def near_the_edge(self, inches: float) -> list[Model]:
        """With its centre nearer than so far to an edge of the table."""
        at, table = self._bodies["at"][:, :2], self._referee.scene.table
        return self.where(np.minimum(at, table - at).min(axis=1) < inches - LIMIT)

    def near_enemies(self, inches: float, counts: Callable[[Model], bool]) -> list[Model]:
        """With its centre within so far, as the game measures, of a living enemy that counts."""
        referee, packed = self._referee, self._referee.packed
        if not (seats := [packed.seats[enemy.id] for enemy in filter(counts, self._enemies)]):
            return []
        batch = BodyBatch.of(packed).joined_by(spots_at(self._bodies["at"]))
        centres = np.arange(len(packed.models), len(batch.bodies))
        view = referee.view(batch, every_pair(centres, seats), self._threads)
        distances = view.outward(referee.rules.distance(view)).reshape(-1, len(seats))
        return self.where(within(distances, inches).any(axis=1))

    def for_any_enemy(self, holds: Measure) -> list[Model]:
        """Those for which a condition holds, in the view from some living enemy to the model."""
        view = self._from_enemies
        if not len(view.pairs):
            return []
        held = view.outward(holds(view)).reshape(-1, len(self.models))
        return self.where(np.asarray(held.any(axis=0)))

    def seen_at(self, *levels: str) -> list[Model]:
        """Those that some living enemy sees at one of these levels."""
        rules = self._referee.rules
        chosen = [rules.levels.index(level) for level in levels]
        return self.for_any_enemy(lambda view: np.isin(rules._judged(view)[0], chosen))

    @lazy
    def _from_enemies(self) -> View:
        packed = self._referee.packed
        batch, rows = BodyBatch.of(packed), self._bodies["seat"]
        if not self._are_real:
            batch, rows = batch.joined_by(self._bodies), len(packed.models) + np.arange(len(rows))
        pairs = every_pair([packed.seats[enemy.id] for enemy in self._enemies], rows)
        return self._referee.view(batch, pairs, self._threads)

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

    def _are_near(self, regions: Iterable[Region], inches: float) -> Flags:
        """With the base within so far of one in plan; or if that is negative, so far inside."""
        are_near = np.zeros(len(self.models), bool)
        for region in regions:
            landmark = self._referee.landmark(region.id)
            assert landmark
            are_near |= come_within(landmark.zones.volumes, self._bodies, inches)
        return are_near

    def _regions(self, kind: str) -> list[Region]:
        return [region for region in self._referee.packed.regions.values() if region.kind == kind]
